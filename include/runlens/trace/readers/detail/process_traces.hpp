#pragma once

// A trace for each process of a file, for the profilers that record a GPU runtime's calls and work.

#include <runlens/trace/readers/detail/spellings/interpret_events.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace_builder.hpp>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct device_work_record {
    std::string_view name{};
    event_kind kind = event_kind::kernel;
    interval span{};
    std::int64_t device = 0;
    std::int64_t stream = 0;
    std::optional<std::int64_t> correlation{};
    std::optional<std::int64_t> bytes{};
};

class process_trace {
public:
    process_trace(std::string const& file, std::int64_t pid, read_options const& options)
        : builder{file, options}, pid_{std::to_string(pid)} {
        store().metadata["deviceProperties"].emplace_array();
    }

    trace& store() { return builder.draft().store; }

    event_row add_range(std::int64_t thread, std::string_view name, event_kind kind, interval span,
                        std::optional<std::int64_t> correlation = {}) {
        auto const [entry, is_new] = threads_.try_emplace(thread);
        if (is_new) {
            entry->second = builder.add_track(pid_, std::to_string(thread));
        }
        return builder.add_event({.name = name,
                                  .span = span,
                                  .kind = kind,
                                  .track = entry->second,
                                  .correlation = correlation,
                                  .category = category_of(kind)});
    }

    event_row add_work(device_work_record const& work) {
        auto const [entry, is_new] = streams_.try_emplace({work.device, work.stream});
        if (is_new) {
            entry->second = builder.add_track("GPU " + std::to_string(work.device),
                                              "stream " + std::to_string(work.stream));
        }
        auto const row = builder.add_event({.name = work.name,
                                            .span = work.span,
                                            .kind = work.kind,
                                            .track = entry->second,
                                            .correlation = work.correlation,
                                            .device = work.device,
                                            .stream = work.stream,
                                            .category = category_of(work.kind)});
        if (work.bytes) {
            add_number(row, "bytes", *work.bytes);
        }
        return row;
    }

    /// Arguments are spelt as Kineto's are. `row` must be the latest, or `no_event`.
    void add_number(event_row row, std::string_view key, std::int64_t value) {
        if (row != no_event) {
            append_argument(store(), row, builder.intern(key), false, value);
        }
    }

    void add_text(event_row row, std::string_view key, std::string_view value) {
        if (row != no_event) {
            append_argument(store(), row, builder.intern(key), true, builder.intern(value));
        }
    }

    /// Does nothing for a thread that has no events.
    void name_thread(std::int64_t thread, std::string_view name) {
        if (auto const known = threads_.find(thread); known != threads_.end()) {
            store().tracks[known->second].thread_name = builder.intern(name);
        }
    }

    /// With the keys of Kineto's `deviceProperties`.
    void describe_device(boost::json::object properties) {
        store().metadata["deviceProperties"].get_array().push_back(std::move(properties));
    }

    trace_builder builder;

private:
    /// Kineto's, so that an export is read back as the same trace.
    static std::string_view category_of(event_kind kind) {
        switch (kind) {
        case event_kind::kernel:
            return "kernel";
        case event_kind::copy:
            return "gpu_memcpy";
        case event_kind::runtime_call:
            return "cuda_runtime";
        case event_kind::host_operator:
            return "cpu_op";
        case event_kind::device_sync:
            return "cuda_sync";
        default:
            return "user_annotation";
        }
    }

    std::string pid_;
    boost::unordered_flat_map<std::int64_t, std::uint32_t> threads_;
    boost::unordered_flat_map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> streams_;
};

class process_traces {
public:
    /// Both must outlive it.
    process_traces(std::string const& file, read_options const& options)
        : file_{&file}, options_{&options} {}

    /// `key` tells the file's processes apart, and `pid` is what a person sees.
    process_trace& at(std::int64_t key, std::int64_t pid) {
        constexpr std::size_t most_processes = 4096;
        if (processes_.size() > most_processes) {
            throw error{
                error_code::limit_exceeded, "it has over 4,096 processes", {.file = *file_}};
        }
        return processes_.try_emplace(key, *file_, pid, *options_).first->second;
    }

    [[nodiscard]] std::map<std::int64_t, process_trace>& all() { return processes_; }

    /// Each process with device work; if there is none, the one with the most events.
    std::vector<trace> finish() && {
        auto* busiest = &(processes_.empty() ? at(0, 0) : processes_.begin()->second);
        std::vector<trace> traces;
        auto const finish_one = [&](process_trace& process) {
            interpret_events(process.store());
            traces.push_back(std::move(process.builder).finish());
        };
        for (auto& [key, process] : processes_) {
            if (!process.store().device_events.empty()) {
                finish_one(process);
            } else if (traces.empty() &&
                       event_count(process.store()) > event_count(busiest->store())) {
                busiest = &process;
            }
        }
        if (traces.empty()) {
            finish_one(*busiest);
        }
        return traces;
    }

private:
    std::string const* file_;
    read_options const* options_;
    std::map<std::int64_t, process_trace> processes_;
};

} // namespace runlens::detail
