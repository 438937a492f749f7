#pragma once

// Timed scopes as Chrome trace JSON, spelt as PyTorch's annotations are.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/logging/detail/log_file.hpp>
#include <runlens/logging/detail/scope_queues.hpp>
#include <runlens/logging/detail/tick_clock.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace runlens::detail {

inline std::string step_name(std::int64_t step) {
    return "ProfilerStep#" + std::to_string(step);
}

/// `rank-0.trace.json`, or if an earlier run left that, `rank-0.2.trace.json` and so on.
inline std::filesystem::path free_trace_path(std::filesystem::path const& folder,
                                             std::int64_t rank) {
    auto const stem = "rank-" + std::to_string(rank);
    auto path = expand_home(folder) / (stem + ".trace.json");
    std::error_code ignored; // Opening the file will report it.
    for (int copy = 2; std::filesystem::is_regular_file(path, ignored); ++copy) {
        path.replace_filename(stem + '.' + std::to_string(copy) + ".trace.json");
    }
    return path;
}

class scope_file {
public:
    scope_file(std::filesystem::path const& folder, std::int64_t rank,
               std::optional<std::int64_t> world_size, std::uint64_t most_bytes)
        : file_{free_trace_path(folder, rank)}, pid_{std::to_string(rank)}, bytes_left_{
                                                                                most_bytes} {
        auto const world = world_size ? R"(,"world_size":)" + std::to_string(*world_size) : "";
        file_.add(R"({"host_only":true,"distributedInfo":{"rank":)" + pid_ + world +
                  R"(},"baseTimeNanoseconds":)" + std::to_string(clock_.base_time()) +
                  ",\"traceEvents\":[\n" + R"({"ph":"M","name":"process_name","pid":)" + pid_ +
                  R"(,"args":{"name":"rank )" + pid_ + R"("}})");
    }

    void add(std::size_t thread, scope_record const& record) {
        auto const start = std::max<std::int64_t>(clock_.nanoseconds_at(record.start), 0);
        auto const end = std::max(clock_.nanoseconds_at(record.end), start);
        event_ = ",\n"
                 R"({"ph":"X","cat":"user_annotation","name":)";
        append_quoted(event_, record.is_step ? step_name(record.step)
                                             : std::string{record.name.data(), record.name_size});
        event_.append(R"(,"pid":)").append(pid_);
        event_.append(R"(,"tid":)").append(std::to_string(thread + 1));
        event_.append(R"(,"ts":)").append(microseconds(start));
        event_.append(R"(,"dur":)").append(microseconds(end - start)).append("}");
        if (left_out_ > 0 || event_.size() > bytes_left_) {
            ++left_out_;
            return;
        }
        bytes_left_ -= event_.size();
        file_.add(event_);
    }

    bool flush() { return file_.flush(); }

    /// A file that lacks some scopes is left open, so that readers warn of it and no gate passes
    /// it.
    void finish(std::int64_t dropped_earlier) {
        if (left_out_ == 0 && dropped_earlier == 0) {
            file_.add("\n]}\n");
        }
        file_.flush();
    }

    void report(std::vector<diagnostic>& diagnostics) const {
        file_.report(diagnostics);
        if (left_out_ > 0) {
            diagnostics.push_back({diagnostic_code::scopes_dropped,
                                   "a scope was left out, as the trace has reached most_file_bytes",
                                   left_out_});
        }
    }

private:
    static std::string microseconds(std::int64_t nanoseconds) {
        // The leading 1 keeps the zeros of the fraction, and gives way to the point.
        auto fraction = std::to_string(1000 + nanoseconds % 1000);
        fraction.front() = '.';
        return std::to_string(nanoseconds / 1000) + fraction;
    }

    tick_clock clock_;
    log_file file_;
    std::string pid_;
    std::uint64_t bytes_left_;
    std::int64_t left_out_ = 0;
    std::string event_;
};

} // namespace runlens::detail
