#pragma once

// Writes Chrome trace JSON.

#include <runlens/analysis/copies.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/launches.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/path.hpp>
#include <runlens/discover/detail/own_marks.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/json.hpp>
#include <runlens/io/atomic_file.hpp>
#include <runlens/job/export/detail/event_copier.hpp>
#include <runlens/job/export/detail/export_times.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

/// For each kind of copy, when the rate of copying rises and falls. The rates are whole MB/s, so
/// that their sum returns to 0.
inline std::map<std::string, std::vector<queue_sample>>
copy_rate_changes(trace_context const& context, device_events_view events) {
    constexpr double megabytes_a_second_per_byte_a_nanosecond = 1000;
    constexpr double greatest_rate = 1e12;
    std::map<std::string, std::vector<queue_sample>> changes;
    for (auto const& work : events) {
        auto const span = interval_at(context.source(), work.row);
        auto const bytes = copied_bytes(context.source(), work);
        if (context.type_of(work) != kernel_type::memory || !bytes || length(span) == 0) {
            continue;
        }
        auto const rate = std::llround(std::min(ratio(*bytes, length(span)).value_or(0) *
                                                    megabytes_a_second_per_byte_a_nanosecond,
                                                greatest_rate));
        auto& own = changes[copy_kind(name_at(context.source(), work.row))];
        own.insert(own.end(), {{span.start, rate}, {span.end, -rate}});
    }
    return changes;
}

class trace_writer {
public:
    /// Times are written less `origin`, which `baseTimeNanoseconds` gains.
    trace_writer(std::filesystem::path const& path, boost::json::object const& metadata,
                 std::optional<nanoseconds> base_time, nanoseconds origin)
        : file_{path}, origin_{origin}, copier_{origin} {
        boost::json::object members{{export_mark, true}};
        members.insert(metadata.begin(), metadata.end());
        members["baseTimeNanoseconds"] = saturating_add(base_time.value_or(0), origin);
        text_ = to_json(members, {.indent = 0, .non_finite_as_null = true});
        text_.back() = ',';
        text_ += "\"traceEvents\":[";
    }

    /// `start` is the event's `ts`, if that is a time.
    void add_event(raw_event const& event, std::optional<nanoseconds> start) {
        copier_.append(event, start, next_event());
    }

    /// From the store, `shift` later. Its processes get new pids, and names that start with
    /// `label`.
    void add_stored_events(trace const& source, std::string const& label, nanoseconds shift) {
        auto const quoted = [&](symbol id) { return to_json(source.symbols[id]); };
        name_tracks(source, label);
        auto const& events = source.events;
        for (event_row row = 0; row < event_count(source); ++row) {
            if (events.kind[row] != event_kind::discarded) {
                write(fmt::format(
                    R"({{"ph":"{}","cat":{},"name":{},"pid":{},"tid":{},"ts":{},"dur":{}}})",
                    events.kind[row] == event_kind::instant ? 'i' : 'X',
                    quoted(events.category[row]), quoted(events.name[row]),
                    new_pids_[source.tracks[events.track[row]].pid], events.track[row],
                    time_text(saturating_add(events.start[row], shift)),
                    microseconds_text(events.duration[row])));
            }
        }
    }

    void add_counters(trace_context const& context) {
        auto const depths = queue_depths(context);
        for (auto const events : split_by_device(context.device_events())) {
            auto const pid = pid_of(context.source(), events.front().row);
            if (auto const depth = depths.find(events.front().device); depth != depths.end()) {
                write_counter("Queue depth", "launches", pid, depth->second);
            }
            for (auto& [kind, changes] : copy_rate_changes(context, events)) {
                write_counter(kind + " bandwidth", "MB/s", pid, running_sum(std::move(changes)));
            }
        }
    }

    /// Each track is a process, with a thread for each rank. The mark is written `shift` later.
    void add_mark(trace_mark const& mark, nanoseconds shift = 0) {
        constexpr std::size_t first_pid = 2'000'000'000; // No system gives a process such an id.
        auto const [track, is_new] =
            mark_pids_.try_emplace(mark.track, first_pid + mark_pids_.size());
        auto const place = fmt::format(R"("pid":{},"tid":{})", track->second, mark.rank);
        auto const write_name = [&](char const* what, std::string const& text) {
            write(fmt::format(R"({{"ph":"M","name":"{}",{},"args":{{"name":{}}}}})", what, place,
                              to_json(text)));
        };
        if (is_new) {
            write_name("process_name", mark.track);
        }
        if (named_mark_threads_.insert(place).second) {
            write_name("thread_name", fmt::format("rank {}", mark.rank));
        }
        auto const start = std::max(saturating_add(mark.span.start, shift), origin_);
        auto const end = std::max(saturating_add(mark.span.end, shift), start);
        write(fmt::format(R"({{"ph":"X","cat":{},"name":{},{},"ts":{},"dur":{}}})",
                          to_json(mark.track), to_json(mark.name), place, time_text(start),
                          microseconds_text(saturating_add(end, -start))));
    }

    void commit() {
        file_.write(text_ + "\n]}\n");
        file_.commit();
    }

private:
    [[nodiscard]] std::string time_text(nanoseconds time) const {
        return microseconds_text(saturating_add(time, -origin_));
    }

    void name_tracks(trace const& source, std::string const& label) {
        auto const name_or_id = [&](symbol name, symbol id) {
            return std::string{source.symbols[name != 0 ? name : id]};
        };
        new_pids_.clear();
        for (std::size_t tid = 0; tid < source.tracks.size(); ++tid) {
            auto const& lane = source.tracks[tid];
            auto const write_name = [&](char const* what, std::string const& text) {
                write(fmt::format(
                    R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})", what,
                    new_pids_[lane.pid], tid, to_json(text)));
            };
            if (!new_pids_.contains(lane.pid)) {
                new_pids_[lane.pid] = ++last_pid_;
                auto const name = fmt::format("{} {}", name_or_id(lane.process_name, lane.pid),
                                              source.symbols[lane.process_label]);
                write_name("process_name", label + std::string{trim(name)});
            }
            write_name("thread_name", name_or_id(lane.thread_name, lane.tid));
        }
    }

    /// As JSON.
    [[nodiscard]] std::string pid_of(trace const& source, event_row row) const {
        auto const pid = source.tracks[source.events.track[row]].pid;
        if (new_pids_.contains(pid)) {
            return std::to_string(new_pids_.at(pid));
        }
        auto const text = source.symbols[pid];
        return parse_integer(text) ? std::string{text} : to_json(text);
    }

    void write_counter(std::string const& name, char const* unit, std::string const& pid,
                       std::vector<queue_sample> const& samples) {
        auto const opening =
            fmt::format(R"({{"ph":"C","name":{},"pid":{},"ts":)", to_json(name), pid);
        auto const middle = fmt::format(R"(,"args":{{"{}":)", unit);
        for (auto const& sample : samples) {
            auto& text = next_event() += opening;
            append_microseconds(text, saturating_add(sample.time, -origin_));
            text.append(middle).append(fmt::format_int{sample.depth}.c_str()).append("}}");
        }
    }

    void write(std::string const& event) { next_event() += event; }

    /// The text to append one more event to.
    std::string& next_event() {
        constexpr std::size_t batch_bytes = std::size_t{256} << 10U;
        if (text_.size() > batch_bytes) {
            file_.write(text_);
            text_.clear();
        }
        return text_ += std::exchange(separator_, ",\n");
    }

    atomic_file file_;
    nanoseconds origin_;
    std::string text_;
    event_copier copier_;
    std::string_view separator_ = "\n";
    std::map<symbol, int> new_pids_;
    int last_pid_ = 0;
    std::map<std::string, std::size_t> mark_pids_; // By track.
    std::set<std::string> named_mark_threads_;
};

inline void check_export_paths(std::filesystem::path const& input,
                               std::filesystem::path const& output) {
    auto const refuse = [](char const* why, std::filesystem::path const& file) {
        throw error{error_code::invalid_argument, why, {.file = file.string()}};
    };
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(expand_home(input), ignored)) {
        refuse("an export reads its input more than once, so that must be a file", input);
    }
    if (std::filesystem::equivalent(expand_home(input), expand_home(output), ignored)) {
        refuse("the export would overwrite its input; choose another name", output);
    }
    if (output.extension() == ".gz" || output.extension() == ".zst") {
        refuse("an export is plain JSON; name it .json", output);
    }
}

} // namespace runlens::detail
