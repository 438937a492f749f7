#pragma once

// The tables of rocprofv3's rocpd database. Each recording in a file has a set of its own, whose
// names end alike; the names without that suffix are views.

#include <runlens/trace/readers/detail/database_rows.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_events.hpp>
#include <runlens/trace/time_interval.hpp>

#include <boost/json/parse.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::vector<std::string> rocpd_suffixes(database const& source) {
    constexpr std::string_view prefix = "rocpd_kernel_dispatch";
    std::vector<std::string> suffixes;
    for (auto const& [name, is_stored] : source.tables()) {
        if (is_stored && name.starts_with(prefix)) {
            suffixes.push_back(name.substr(prefix.size()));
        }
    }
    return suffixes;
}

class rocpd_tables {
public:
    rocpd_tables(database& source, process_traces& processes, std::string suffix)
        : source_{&source}, processes_{&processes}, suffix_{std::move(suffix)}, strings_{
                                                                                    source,
                                                                                    table("string"),
                                                                                    "string"} {}

    void read() {
        read_agents();
        read_events();
        read_dispatches();
        read_copies();
        read_regions();
        for (auto const& [pid, process] : own_processes_) {
            for (auto const& properties : devices_) {
                process->describe_device(properties);
            }
        }
    }

private:
    struct event_facts {
        std::optional<std::int64_t> correlation{};
        std::optional<std::int64_t> category{};
    };

    [[nodiscard]] std::string table(std::string_view name) const {
        return "rocpd_" + std::string{name} + suffix_;
    }

    /// Two recordings may have had one pid, on two machines.
    process_trace& process_of(std::optional<std::int64_t> pid) {
        auto& process = own_processes_[pid.value_or(0)];
        if (process == nullptr) {
            process = &processes_->at(std::ssize(processes_->all()), pid.value_or(0));
        }
        return *process;
    }

    [[nodiscard]] std::int64_t device_of(std::optional<std::int64_t> agent) const {
        auto const known = gpu_numbers_.find(agent.value_or(0));
        return known == gpu_numbers_.end() ? agent.value_or(0) : known->second;
    }

    void read_agents() {
        source_->select(
            table("info_agent"), {"id", "type", "type_index"}, {"product_name"},
            [&](database_row row) {
                if (row.text(1) == "GPU") {
                    gpu_numbers_[row.number(0).value_or(0)] = row.number(2).value_or(0);
                    devices_.push_back({{"id", row.number(2).value_or(0)}, {"name", row.text(3)}});
                }
            });
    }

    /// A launch and its work share a `stack_id`. A marker's text is in its event's `extdata`.
    void read_events() {
        source_->select(
            table("event"), {"id"}, {"stack_id", "category_id", "extdata"}, [&](database_row row) {
                auto const id = row.number(0).value_or(0);
                events_[id] = {row.number(1) == 0 ? std::nullopt : row.number(1), row.number(2)};
                if (strings_[row.number(2)].starts_with("MARKER")) {
                    std::error_code ignored;
                    auto const data = boost::json::parse(row.text(3), ignored);
                    auto const* const message =
                        data.is_object() ? data.get_object().if_contains("message") : nullptr;
                    if (message != nullptr && message->is_string()) {
                        messages_[id] = message->get_string();
                    }
                }
            });
    }

    [[nodiscard]] event_facts event_of(std::optional<std::int64_t> id) const {
        auto const known = id ? events_.find(*id) : events_.end();
        return known == events_.end() ? event_facts{} : known->second;
    }

    /// The row's first columns must be its start, its end and its process.
    std::optional<interval> span_in(database_row row) {
        auto const span = span_of(row);
        if (!span) {
            process_of(row.number(2)).builder.draft().log.note(trace_fault::bad_row);
        }
        return span;
    }

    void read_dispatches() {
        string_table const names{*source_, table("info_kernel_symbol"), "display_name"};
        source_->select(table("kernel_dispatch"), {"start", "end", "pid", "agent_id", "kernel_id"},
                        {"event_id", "stream_id", "queue_id"}, [&](database_row row) {
                            if (auto const span = span_in(row)) {
                                add_dispatch(
                                    process_of(row.number(2)),
                                    {.name = names[row.number(4)],
                                     .span = *span,
                                     .device = device_of(row.number(3)),
                                     .stream = row.number(6).value_or(row.number(7).value_or(0)),
                                     .correlation = event_of(row.number(5)).correlation});
                            }
                        });
    }

    void read_copies() {
        source_->select(table("memory_copy"), {"start", "end", "pid", "name_id"},
                        {"dst_agent_id", "src_agent_id", "event_id", "stream_id", "size"},
                        [&](database_row row) {
                            if (auto const span = span_in(row)) {
                                add_copy(process_of(row.number(2)),
                                         {.span = *span,
                                          .device = device_of(row.number(4)),
                                          .stream = row.number(7).value_or(0),
                                          .correlation = event_of(row.number(6)).correlation,
                                          .bytes = row.number(8)},
                                         strings_[row.number(3)], device_of(row.number(5)));
                            }
                        });
    }

    void read_regions() {
        source_->select(table("region"), {"start", "end", "pid", "tid", "name_id"}, {"event_id"},
                        [&](database_row row) {
                            if (auto const span = span_in(row)) {
                                auto const event = event_of(row.number(5));
                                auto const message = messages_.find(row.number(5).value_or(-1));
                                add_host_record(process_of(row.number(2)), strings_[event.category],
                                                row.number(3).value_or(0),
                                                message == messages_.end() ? strings_[row.number(4)]
                                                                           : message->second,
                                                *span, event.correlation);
                            }
                        });
    }

    database* source_;
    process_traces* processes_;
    std::string suffix_;
    string_table strings_;
    std::map<std::int64_t, process_trace*> own_processes_;
    std::map<std::int64_t, std::int64_t> gpu_numbers_; // By agent.
    std::vector<boost::json::object> devices_;
    boost::unordered_flat_map<std::int64_t, event_facts> events_;
    boost::unordered_flat_map<std::int64_t, std::string> messages_; // By event.
};

} // namespace runlens::detail
