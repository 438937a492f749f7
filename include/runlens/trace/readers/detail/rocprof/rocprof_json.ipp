#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/process_traces.hpp>
#include <runlens/trace/readers/detail/rocprof/json_records.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_events.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_json.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_builder.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// One process. Its records refer to names by number, and are kept until all the names have been
/// read.
class rocprof_process {
public:
    /// `path` is from the process's own object.
    void take(std::string_view path, flat_record const& record) {
        if (path == ".metadata") {
            pid_ = record.integer({"pid"}).value_or(0);
        } else if (path == ".agents") {
            take_agent(record);
        } else if (path == ".kernel_symbols") {
            auto const formatted = record.text({"formatted_kernel_name"});
            kernel_names_[record.integer({"kernel_id"}).value_or(0)] =
                formatted.empty() ? record.text({"kernel_name"}) : formatted;
        } else if (path == ".strings.buffer_records") {
            domains_.emplace_back(record.text({"kind"}), record.texts({"operations"}));
        } else if (path == ".strings.marker_api") {
            messages_[record.integer({"key"}).value_or(0)] = record.text({"value"});
        } else {
            take_event(record, path.ends_with("kernel_dispatch"), path.ends_with("memory_copy"));
        }
    }

    [[nodiscard]] std::size_t events() const { return events_.size(); }

    void add_to(process_traces& processes) {
        auto& process = processes.at(std::ssize(processes.all()), pid_);
        for (auto const& properties : devices_) {
            process.describe_device(properties);
        }
        for (auto const& event : events_) {
            if (!event.span) {
                process.builder.draft().log.note(trace_fault::bad_row);
                continue;
            }
            device_work_record work{.span = *event.span,
                                    .device = device_of(event.agent),
                                    .stream = event.lane,
                                    .correlation = event.correlation,
                                    .bytes = event.bytes};
            auto const [domain, operation] = names_of(event);
            if (event.kernel) {
                work.name = kernel_names_[*event.kernel];
                add_dispatch(process, work);
            } else if (event.from_agent) {
                add_copy(process, work, operation, device_of(*event.from_agent));
            } else {
                auto const message = domain.starts_with("MARKER")
                                         ? messages_.find(event.correlation.value_or(0))
                                         : messages_.end();
                add_host_record(process, domain, event.lane,
                                message == messages_.end() ? operation : message->second,
                                *event.span, event.correlation);
            }
        }
    }

private:
    struct stored_event {
        std::optional<interval> span{};
        std::optional<std::int64_t> correlation{};
        std::int64_t domain = 0;
        std::int64_t operation = 0;
        std::int64_t lane = 0; ///< The event's stream, or its thread.
        std::int64_t agent = 0;
        std::optional<std::int64_t> kernel{};     ///< Only a dispatch has one.
        std::optional<std::int64_t> from_agent{}; ///< Only a copy has one.
        std::optional<std::int64_t> bytes{};
    };

    void take_agent(flat_record const& agent) {
        constexpr std::int64_t gpu_type = 2;
        if (agent.integer({"type"}) == gpu_type) {
            auto const number =
                agent.integer({"logical_node_type_id"}).value_or(std::ssize(devices_));
            gpu_numbers_[agent.integer({"id", "handle"}).value_or(0)] = number;
            devices_.push_back({{"id", number},
                                {"name", agent.text({"product_name"})},
                                {"numSms", agent.integer({"cu_count"}).value_or(-1)}});
        }
    }

    void take_event(flat_record const& record, bool is_dispatch, bool is_copy) {
        auto const start = record.integer({"start_timestamp"});
        auto const end = record.integer({"end_timestamp"});
        auto& event = events_.emplace_back(stored_event{
            start && end ? std::optional{interval{*start, *end}} : std::nullopt,
            record.integer({"correlation_id", "internal"}), record.integer({"kind"}).value_or(0),
            record.integer({"operation"}).value_or(0), record.integer({"thread_id"}).value_or(0)});
        if (is_dispatch || is_copy) {
            event.lane =
                record.integer({"stream_id", "handle"})
                    .value_or(record.integer({"dispatch_info", "queue_id", "handle"}).value_or(0));
        }
        if (is_dispatch) {
            event.agent = record.integer({"dispatch_info", "agent_id", "handle"}).value_or(0);
            event.kernel = record.integer({"dispatch_info", "kernel_id"}).value_or(0);
        } else if (is_copy) {
            event.agent = record.integer({"dst_agent_id", "handle"}).value_or(0);
            event.from_agent = record.integer({"src_agent_id", "handle"}).value_or(0);
            event.bytes = record.integer({"bytes"});
        }
    }

    [[nodiscard]] std::int64_t device_of(std::int64_t agent) const {
        auto const known = gpu_numbers_.find(agent);
        return known == gpu_numbers_.end() ? agent : known->second;
    }

    [[nodiscard]] std::pair<std::string_view, std::string_view>
    names_of(stored_event const& event) const {
        if (event.domain < 0 || event.domain >= std::ssize(domains_)) {
            return {};
        }
        auto const& [kind, operations] = domains_[static_cast<std::size_t>(event.domain)];
        auto const place = static_cast<std::size_t>(event.operation);
        return {kind, place < operations.size() ? std::string_view{operations[place]} : ""};
    }

    std::int64_t pid_ = 0;
    std::map<std::int64_t, std::int64_t> gpu_numbers_; // By agent.
    std::vector<boost::json::object> devices_;
    boost::unordered_flat_map<std::int64_t, std::string> kernel_names_;
    boost::unordered_flat_map<std::int64_t, std::string> messages_; // By correlation id.
    std::vector<std::pair<std::string, std::vector<std::string>>>
        domains_; // With their operations.
    std::deque<stored_event> events_;
};

inline std::vector<trace> read_rocprof_json(trace_file const& file, byte_source& bytes,
                                            read_options const& options) {
    constexpr std::string_view root = ".rocprofiler-sdk-tool";
    process_traces processes{file.name, options};
    rocprof_process process;
    json_record_sink const sink{
        [&](std::string_view path) {
            return path.starts_with(root) &&
                   is_any_of(path.substr(root.size()),
                             {".buffer_records.kernel_dispatch", ".buffer_records.hip_api",
                              ".buffer_records.memory_copy", ".buffer_records.marker_api",
                              ".buffer_records.rccl_api", ".kernel_symbols", ".agents", ".metadata",
                              ".strings.buffer_records", ".strings.marker_api"});
        },
        [&](std::string_view path, flat_record const& record) {
            process.take(path.substr(root.size()), record);
            if (process.events() > options.limits.events_per_trace) {
                throw_past_limit("events_per_trace", options.limits.events_per_trace,
                                 {.file = file.name});
            }
        },
        [&](std::string_view path) {
            if (path == root) {
                std::exchange(process, {}).add_to(processes);
            }
        }};
    trace_log log{file.name};
    if (!json_record_walker{bytes, sink, options.limits, log}.walk()) {
        process.add_to(processes);
    }
    for (auto& [key, one] : processes.all()) {
        for (auto const& found : log.diagnostics()) {
            one.builder.draft().log.append(found);
        }
    }
    return std::move(processes).finish();
}

RUNLENS_INLINE trace_reader rocprof_json_reader() {
    return {.name = "rocprof-json", .read = read_rocprof_json};
}

} // namespace runlens::detail
