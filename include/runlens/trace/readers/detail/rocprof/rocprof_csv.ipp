#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/process_traces.hpp>
#include <runlens/trace/readers/detail/rocprof/csv_table.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_csv.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_events.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_builder.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

inline constexpr std::string_view rocprof_main_part = "kernel_trace";
inline constexpr auto rocprof_other_parts = std::to_array<std::string_view>(
    {"agent_info", "memory_copy_trace", "hip_api_trace", "marker_api_trace", "rccl_api_trace"});

/// The file of another part of the same recording, if `file` is named as `own_part` and that is
/// there.
inline std::optional<std::filesystem::path>
rocprof_part(trace_file const& file, std::string_view own_part, std::string_view other_part) {
    auto const name = file.path ? file.path->filename().string() : "";
    auto const at = name.rfind(std::string{own_part} + ".csv");
    for (auto const* const extension : {".csv", ".csv.gz", ".csv.zst"}) {
        std::error_code ignored;
        auto const path = file.path.value_or("").replace_filename(
            name.substr(0, at).append(other_part) + extension);
        if (at != std::string::npos && std::filesystem::is_regular_file(path, ignored)) {
            return path;
        }
    }
    return std::nullopt;
}

class rocprof_csv_parts {
public:
    explicit rocprof_csv_parts(process_trace& process) : process_{&process} {}

    /// It must come before the parts with device work. Agents include the CPUs, so GPU 0 is often
    /// agent 2.
    void read_agents(csv_table& table) {
        auto const id = table.needed_column("logical_node_id");
        auto const type = table.needed_column("agent_type");
        while (table.next()) {
            if (table.text(type) == "GPU") {
                auto const number =
                    gpu_numbers_.try_emplace(table.number(id).value_or(0), std::ssize(gpu_numbers_))
                        .first->second;
                process_->describe_device(
                    {{"id", number},
                     {"name", table.text(table.column("product_name"))},
                     {"numSms", table.number(table.column("cu_count")).value_or(-1)}});
            }
        }
    }

    void read_dispatches(csv_table& table) {
        auto const name = table.needed_column("kernel_name");
        auto const agent = table.needed_column("agent_id");
        auto const stream = table.column("stream_id");
        auto const queue = table.column("queue_id");
        for_each_event(table, [&](interval span, std::optional<std::int64_t> correlation) {
            // Such a row is no dispatch, but perhaps a total that a spreadsheet added.
            if (table.text(name).empty() && !trailing_integer(table.text(agent))) {
                process_->builder.draft().log.note(trace_fault::bad_row);
                return;
            }
            add_dispatch(*process_,
                         {.name = table.text(name),
                          .span = span,
                          .device = device_of(table.text(agent)),
                          .stream = table.number(stream).value_or(table.number(queue).value_or(0)),
                          .correlation = correlation});
        });
    }

    void read_copies(csv_table& table) {
        auto const direction = table.needed_column("direction");
        auto const from = table.column("source_agent_id");
        auto const to = table.column("destination_agent_id");
        auto const stream = table.column("stream_id");
        for_each_event(table, [&](interval span, std::optional<std::int64_t> correlation) {
            add_copy(*process_,
                     {.span = span,
                      .device = device_of(table.text(to)),
                      .stream = table.number(stream).value_or(0),
                      .correlation = correlation},
                     table.text(direction), device_of(table.text(from)));
        });
    }

    void read_calls(csv_table& table) {
        auto const domain = table.needed_column("domain");
        auto const name = table.needed_column("function");
        auto const thread = table.column("thread_id");
        for_each_event(table, [&](interval span, std::optional<std::int64_t> correlation) {
            add_host_record(*process_, table.text(domain), table.number(thread).value_or(0),
                            table.text(name), span, correlation);
        });
    }

private:
    template <class Add>
    void for_each_event(csv_table& table, Add add) {
        auto const start_column = table.needed_column("start_timestamp");
        auto const end_column = table.needed_column("end_timestamp");
        auto const correlation = table.column("correlation_id");
        while (table.next()) {
            auto const start = table.is_whole() ? table.time(start_column) : std::nullopt;
            if (auto const end = start ? table.time(end_column) : std::nullopt) {
                add({*start, *end}, table.number(correlation));
            } else {
                process_->builder.draft().log.note(trace_fault::bad_row);
            }
        }
    }

    /// `agent` is `2` or `Agent 2`; with `--agent-index type-relative`, it is `GPU 0`.
    [[nodiscard]] std::int64_t device_of(std::string_view agent) const {
        auto const number = trailing_integer(agent).value_or(0);
        auto const known =
            agent.starts_with("GPU") ? gpu_numbers_.end() : gpu_numbers_.find(number);
        return known == gpu_numbers_.end() ? number : known->second;
    }

    process_trace* process_;
    std::map<std::int64_t, std::int64_t> gpu_numbers_; // By agent.
};

/// A file that lacks one of the telling columns still counts, so that the error can name that.
inline bool is_rocprof_kernel_trace(trace_file const& file) {
    if (file.head.starts_with('{') || file.head.starts_with('[')) {
        return false;
    }
    word_list const telling{"kernel_name", "agent_id", "kind"};
    auto const header = header_with(file.head, telling, 2);
    bool const is_of_dispatches =
        count_columns(header, {"dispatch_id", "kernel_id", "kernel_name"}) > 0 ||
        contains(file.name, rocprof_main_part);
    return count_columns(header, telling) == telling.size() ||
           (is_of_dispatches && count_columns(header, {"start_timestamp"}) == 1 &&
            count_columns(header, {"counter_name"}) == 0);
}

inline bool is_other_rocprof_part(trace_file const& file) {
    return std::ranges::any_of(rocprof_other_parts, [&](std::string_view part) {
        return contains(file.name, part) && rocprof_part(file, part, rocprof_main_part);
    });
}

inline std::vector<trace> read_rocprof_csv(trace_file const& file, byte_source& bytes,
                                           read_options const& options, decoder decode) {
    if (!is_rocprof_kernel_trace(file)) {
        return {};
    }
    process_traces processes{file.name, options};
    auto& process = processes.at(0, 0);
    rocprof_csv_parts parts{process};
    auto const read = [&](byte_source& text, std::string const& name, std::string_view part) {
        csv_table table{text,
                        name,
                        {part == "agent_info" ? "agent_type" : "start_timestamp", "end_timestamp",
                         "kernel_name", "function", "direction", "node_id", "product_name"},
                        options.limits};
        if (part == "agent_info") {
            parts.read_agents(table);
        } else if (part == rocprof_main_part) {
            parts.read_dispatches(table);
        } else if (part == "memory_copy_trace") {
            parts.read_copies(table);
        } else {
            parts.read_calls(table);
        }
        if (text.fault()) {
            process.builder.draft().log.note(text.fault() == stream_fault::truncated
                                                 ? trace_fault::truncated
                                                 : trace_fault::corrupt_stream);
        }
    };
    for (auto const part : rocprof_other_parts) {
        if (auto const path = rocprof_part(file, rocprof_main_part, part)) {
            file_source raw{*path};
            read(*decode(raw, path->string(), options.limits), path->string(), part);
        }
    }
    read(bytes, file.name, rocprof_main_part);
    return std::move(processes).finish();
}

RUNLENS_INLINE trace_reader rocprof_csv_reader(decoder decode) {
    return {"rocprof-csv",
            [](trace_file const& file) {
                return is_rocprof_kernel_trace(file) || is_other_rocprof_part(file);
            },
            [decode](trace_file const& file, byte_source& bytes, read_options const& options) {
                return read_rocprof_csv(file, bytes, options, decode);
            },
            "kernel_trace.csv"};
}

} // namespace runlens::detail
