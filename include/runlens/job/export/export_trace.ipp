#pragma once

#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/detail/memory_caps.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/io/detail/output_target.hpp>
#include <runlens/job/export/detail/export_times.hpp>
#include <runlens/job/export/detail/trace_writer.hpp>
#include <runlens/job/export/export_trace.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/read_trace.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_document.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/readers/detail/json/json_token.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// Calls `visit(event)` for each event of the file that `source` was read from, as valid JSON.
/// Device events whose time was lost are left out, as they are from `source`.
template <class Visit>
void for_each_raw_event(std::filesystem::path const& input, trace const& source,
                        limits const& bounds, decoder decode, Visit const& visit) {
    struct event_sink {
        Visit const* visit;
        bool has_lost_times;

        static void add_metadata(std::string const& /*key*/, json_token const& /*value*/) {}

        void add_event(raw_event const& event) const {
            if (!has_lost_times || !is_device_event_at_zero(event)) {
                (*visit)(event);
            }
        }
    };
    file_source bytes{input};
    auto const text = decode(bytes, source.source, bounds);
    trace_log already_reported{source.source};
    event_sink sink{&visit, has_lost_times(source)};
    chrome_document{*text, bounds, already_reported, sink}.read();
}

inline void finish_export(trace_writer& writer, trace const& source,
                          std::vector<trace_mark> const& marks) {
    writer.add_counters(source);
    for (auto const& mark : marks) {
        writer.add_mark(mark);
    }
    writer.commit();
}

/// Counters and other events that the store does not hold may come before its earliest. The export
/// is then written again, from the true origin.
inline void export_chrome_trace(std::filesystem::path const& input, trace const& source,
                                std::filesystem::path const& output, limits const& bounds,
                                decoder decode, std::vector<trace_mark> const& marks) {
    auto const copy_events = [&](trace_writer* writer) {
        std::optional<nanoseconds> earliest;
        for_each_raw_event(input, source, bounds, decode, [&](raw_event const& event) {
            auto const time = parse_microseconds(event.ts.text);
            if (time && event.ph.text != "M") {
                earliest = std::min(*time, earliest.value_or(greatest_time));
            }
            if (writer != nullptr) {
                writer->add_event(event, time);
            }
        });
        return earliest.value_or(0);
    };
    // What is written to a stream cannot be taken back.
    auto origin = is_stream(output) ? copy_events(nullptr) : earliest_start(source).value_or(0);
    for (bool is_sure = false;; is_sure = true) {
        trace_writer writer{output, source.metadata, source.base_time, origin};
        auto const earliest = copy_events(&writer);
        if (earliest == origin || is_sure) {
            return finish_export(writer, source, marks);
        }
        origin = earliest;
    }
}

inline void export_stored_trace(trace const& source, std::filesystem::path const& output,
                                std::vector<trace_mark> const& marks) {
    trace_writer writer{output, source.metadata, source.base_time,
                        earliest_start(source).value_or(0)};
    writer.add_stored_events(source, {}, 0);
    finish_export(writer, source, marks);
}

/// The processes of one file share a clock.
inline std::vector<diagnostic> export_processes(std::vector<trace> const& traces,
                                                std::filesystem::path const& output,
                                                std::vector<trace_mark> const& marks) {
    auto origin = greatest_time;
    std::vector<diagnostic> diagnostics;
    for (auto const& source : traces) {
        origin = std::min(origin, earliest_start(source).value_or(origin));
        diagnostics.insert(diagnostics.end(), source.diagnostics.begin(), source.diagnostics.end());
    }
    trace_writer writer{output, {}, traces.front().base_time, origin};
    for (auto const& source : traces) {
        writer.add_stored_events(source, "process " + std::to_string(source.process) + ": ", 0);
        writer.add_counters(source);
    }
    for (auto const& mark : marks) {
        writer.add_mark(mark);
    }
    writer.commit();
    return diagnostics;
}

} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE std::vector<diagnostic> export_trace(std::filesystem::path const& input,
                                                    std::filesystem::path const& output,
                                                    read_options const& options,
                                                    std::vector<trace_reader> const& readers,
                                                    std::vector<trace_mark> const& marks) {
    detail::check_export_paths(input, output);
    auto reading = options;
    reading.keep_shapes = false; // The export copies them from the file.
    auto traces = read_traces(input, reading, readers);
    if (traces.size() > 1) {
        return detail::export_processes(traces, output, marks);
    }
    auto const source = detail::only_trace(std::move(traces), input.string());
    detail::within_memory(source.source, [&] {
        if (source.format == detail::chrome_format) {
            detail::export_chrome_trace(input, source, output, options.limits,
                                        detail::decode_with<decoded_source>, marks);
        } else {
            detail::export_stored_trace(source, output, marks);
        }
    });
    return source.diagnostics;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
