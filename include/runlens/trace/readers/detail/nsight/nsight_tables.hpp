#pragma once

// The tables of Nsight Systems' SQLite export. Those that hold the environment and the command line
// are not read.

#include <runlens/trace/readers/detail/database_rows.hpp>
#include <runlens/trace/readers/detail/nsight/nsight_names.hpp>
#include <runlens/trace/readers/detail/process_traces.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace runlens::detail {

inline bool is_nsight_export(database const& source) {
    return std::ranges::any_of(source.tables(), [](auto const& table) {
        return table.first.starts_with("CUPTI_ACTIVITY_KIND_") ||
               is_any_of(table.first, {"StringIds", "NVTX_EVENTS"});
    });
}

class nsight_tables {
public:
    nsight_tables(database& source, process_traces& processes, read_options const& options)
        : source_{&source}, processes_{&processes}, options_{&options}, strings_{source,
                                                                                 "StringIds",
                                                                                 "value"} {}

    void read() {
        read_kernels();
        read_copies();
        read_calls();
        read_ranges();
        read_synchronization();
        read_thread_names();
        read_devices();
        source_->select("TARGET_INFO_SESSION_START_TIME", {}, {"utcEpochNs"},
                        [&](database_row row) {
                            for (auto& [key, process] : processes_->all()) {
                                process.store().base_time = row.number(0);
                            }
                        });
    }

private:
    // A global id has the thread in its lowest bits, the process above that, and then the machine.
    static constexpr int id_bits = 24;
    static constexpr std::int64_t id_mask = (1 << id_bits) - 1;

    process_trace& process_of(std::optional<std::int64_t> global_id) {
        auto const key = global_id.value_or(0) >> id_bits;
        return processes_->at(key, key & id_mask);
    }

    process_trace* known_process(std::optional<std::int64_t> global_id) {
        auto const entry = processes_->all().find(global_id.value_or(0) >> id_bits);
        return entry == processes_->all().end() ? nullptr : &entry->second;
    }

    /// `describe(row, work)` fills in what is the table's own, from the columns of `more`, which
    /// start at 6.
    template <class Describe>
    void read_work(std::string const& kind, std::array<std::string_view, 4> more,
                   Describe describe) {
        source_->select("CUPTI_ACTIVITY_KIND_" + kind, {"start", "end", "deviceId", "streamId"},
                        {"globalPid", "correlationId", more[0], more[1], more[2], more[3]},
                        [&](database_row row) {
                            auto& process = process_of(row.number(4));
                            auto const span = span_of(row);
                            if (!span) {
                                process.builder.draft().log.note(trace_fault::bad_row);
                                return;
                            }
                            device_work_record work{.span = *span,
                                                    .device = row.number(2).value_or(0),
                                                    .stream = row.number(3).value_or(0),
                                                    .correlation = row.number(5)};
                            describe(row, work);
                            process.add_work(work);
                        });
    }

    void read_kernels() {
        read_work("KERNEL", {"demangledName", "shortName", "mangledName"},
                  [&](database_row row, device_work_record& work) {
                      for (int column = own_columns; column < own_columns + 3 && work.name.empty();
                           ++column) {
                          work.name = strings_[row.number(column)];
                      }
                      work.name = work.name.empty() ? "(unnamed kernel)" : work.name;
                  });
        // Unless its nodes were traced, a graph's launch is one record.
        read_work("GRAPH_TRACE", {"graphId"}, [&](database_row row, device_work_record& work) {
            work.name = scratch_ =
                "CUDA graph " + std::to_string(row.number(own_columns).value_or(0));
        });
    }

    void read_copies() {
        read_work("MEMCPY", {"bytes", "copyKind", "srcKind", "dstKind"},
                  [&](database_row row, device_work_record& work) {
                      work.kind = event_kind::copy;
                      work.bytes = row.number(own_columns);
                      work.name = scratch_ =
                          nsight_copy_name(row.number(own_columns + 1), row.number(own_columns + 2),
                                           row.number(own_columns + 3));
                  });
        read_work("MEMSET", {"bytes"}, [&](database_row row, device_work_record& work) {
            work.kind = event_kind::copy;
            work.bytes = row.number(own_columns);
            work.name = "Memset (Device)";
        });
    }

    /// Some versions record a call twice, with and without its suffix, under one id.
    void read_calls() {
        std::tuple<std::optional<std::int64_t>, std::optional<std::int64_t>, std::string_view> last;
        for (auto const* const table :
             {"CUPTI_ACTIVITY_KIND_RUNTIME", "CUPTI_ACTIVITY_KIND_DRIVER"}) {
            source_->select(
                table, {"start", "end", "globalTid", "nameId"}, {"correlationId"},
                [&](database_row row) {
                    auto const thread = row.number(2);
                    auto const name = without_api_version(strings_[row.number(3)]);
                    auto const correlation = row.number(4);
                    bool const repeats = std::exchange(last, {thread, correlation, name}) ==
                                         std::tuple{thread, correlation, name};
                    if (auto const span = span_of(row); !span) {
                        process_of(thread).builder.draft().log.note(trace_fault::bad_row);
                    } else if (!repeats || !correlation) {
                        process_of(thread).add_range(thread.value_or(0) & id_mask, name,
                                                     event_kind::runtime_call, *span, correlation);
                    }
                });
        }
    }

    /// Rows with no end are marks, names of threads and domains, or ranges that were never closed.
    void read_ranges() {
        source_->select("NVTX_EVENTS", {"start", "end", "globalTid"}, {"text", "textId"},
                        [&](database_row row) {
                            auto const text =
                                row.text(3).empty() ? strings_[row.number(4)] : row.text(3);
                            auto const span = span_of(row);
                            if (!span) {
                                note_rank(row.number(2), text);
                                return;
                            }
                            auto& process = process_of(row.number(2));
                            auto const label = read_nvtx_label(text);
                            auto const added = process.add_range(
                                row.number(2).value_or(0) & id_mask, label.name, label.kind, *span);
                            if (label.sequence && options_->keep_links) {
                                process.add_number(added, "Sequence number", *label.sequence);
                            }
                            if (!label.sizes.empty() && options_->keep_shapes) {
                                std::erase(scratch_ = label.sizes, ' ');
                                process.add_text(added, "Input Dims", scratch_);
                            }
                        });
    }

    /// With `--trace mpi`, Nsight names each process's first thread after its rank.
    void note_rank(std::optional<std::int64_t> thread, std::string_view name) {
        constexpr std::string_view prefix = "MPI Rank ";
        if (!name.starts_with(prefix)) {
            return;
        }
        auto const rank = parse_integer<std::int32_t>(name.substr(prefix.size())).value_or(-1);
        if (auto* const process = known_process(thread); process != nullptr && rank >= 0) {
            process->builder.set_rank(rank);
        }
    }

    /// A stream's wait names an event, whose latest record before it names the awaited stream.
    void read_synchronization() {
        using event_key = std::tuple<process_trace const*, std::int64_t,
                                     std::int64_t>; // The call's id, and the record's.
        std::map<event_key, std::int64_t> recorded_on;
        source_->select("CUPTI_ACTIVITY_KIND_CUDA_EVENT", {},
                        {"globalPid", "eventId", "correlationId", "streamId"},
                        [&](database_row row) {
                            recorded_on[{known_process(row.number(0)), row.number(1).value_or(-1),
                                         row.number(2).value_or(0)}] = row.number(3).value_or(-1);
                        });
        source_->select(
            "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", {},
            {"start", "end", "globalPid", "deviceId", "streamId", "correlationId", "eventId"},
            [&](database_row row) {
                auto* const process = known_process(row.number(2));
                auto const span = span_of(row);
                if (process == nullptr || !span) {
                    return;
                }
                bool const names_stream = is_nsight_id(row.number(4));
                bool const names_event = is_nsight_id(row.number(6));
                device_work_record const wait{nsight_sync_name(names_stream, names_event),
                                              event_kind::device_sync,
                                              *span,
                                              row.number(3).value_or(0),
                                              row.number(4).value_or(0),
                                              row.number(5)};
                auto const added = process->add_work(wait);
                auto const event = row.number(6).value_or(-1);
                auto const later =
                    recorded_on.lower_bound({process, event, wait.correlation.value_or(0)});
                if (!names_stream || !names_event || later == recorded_on.begin()) {
                    return;
                }
                if (auto const& [key, stream] = *std::prev(later);
                    std::get<0>(key) == process && std::get<1>(key) == event) {
                    process->add_number(added, "device", wait.device);
                    process->add_number(added, "stream", wait.stream);
                    process->add_number(added, "wait_on_stream", stream);
                    process->add_number(added, "wait_on_cuda_event_record_corr_id",
                                        std::get<2>(key));
                }
            });
    }

    void read_thread_names() {
        source_->select("ThreadNames", {}, {"globalTid", "nameId"}, [&](database_row row) {
            if (auto* const process = known_process(row.number(0))) {
                process->name_thread(row.number(0).value_or(0) & id_mask, strings_[row.number(1)]);
            }
        });
    }

    /// The list has every adapter of the machine. Newer exports say which a process knows by each
    /// number.
    void read_devices() {
        std::map<std::int64_t, boost::json::object> adapters;
        source_->select("TARGET_INFO_GPU", {},
                        {"id", "name", "totalMemory", "smCount", "computeMajor", "computeMinor"},
                        [&](database_row row) {
                            if (row.number(4) != 0 && row.number(0)) {
                                auto& properties = adapters[*row.number(0)] = {
                                    {"id", *row.number(0)}, {"name", row.text(1)}};
                                int column = 2;
                                for (auto const* const key :
                                     {"totalGlobalMem", "numSms", "computeMajor", "computeMinor"}) {
                                    properties[key] = row.number(column++).value_or(-1);
                                }
                            }
                        });
        std::map<std::int64_t, std::map<std::int64_t, std::int64_t>> adapter_by_number; // By pid.
        source_->select(
            "TARGET_INFO_CUDA_DEVICE", {}, {"pid", "cudaId", "gpuId"}, [&](database_row row) {
                adapter_by_number[row.number(0).value_or(-1)][row.number(1).value_or(0)] =
                    row.number(2).value_or(-1);
            });
        for (auto& [key, process] : processes_->all()) {
            auto const& own = adapter_by_number[key & id_mask];
            std::set<std::int64_t> used;
            for (auto const& work : process.store().device_events) {
                used.insert(work.device);
            }
            for (auto const number : used) {
                if (auto const adapter =
                        adapters.find(own.contains(number) ? own.at(number) : number);
                    adapter != adapters.end()) {
                    adapter->second["id"] = number;
                    process.describe_device(adapter->second);
                }
            }
        }
    }

    static constexpr int own_columns = 6;

    database* source_;
    process_traces* processes_;
    read_options const* options_;
    string_table strings_;
    std::string scratch_;
};

} // namespace runlens::detail
