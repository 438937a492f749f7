#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/rocprof_files.hpp>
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

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

class rocprof_csv_parts {
public:
    explicit rocprof_csv_parts(process_trace& process) : process_{&process} {}

    /// Must come before the parts with device work. Agents include the CPUs, so GPU 0 is often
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

inline std::vector<trace> read_rocprof_csv(trace_file const& file, byte_source& bytes,
                                           read_options const& options, decoder decode) {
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
    auto const read = [decode](trace_file const& file, byte_source& bytes,
                               read_options const& options) {
        return read_rocprof_csv(file, bytes, options, decode);
    };
    return {.name = "rocprof-csv", .read = read};
}

} // namespace runlens::detail
