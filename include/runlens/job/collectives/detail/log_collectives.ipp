#pragma once

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/job/collectives/detail/collective_facts.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>
#include <runlens/job/collectives/detail/log_collectives.hpp>
#include <runlens/job/collectives/detail/own_work.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

class collective_logger {
public:
    explicit collective_logger(interpreted_trace const& facts) : facts_{&facts}, work_{facts} {}

    collective_log log() && {
        auto const& source = facts_->source;
        log_.base_time = source.base_time;
        log_.has_launches = count_without_launch(source) < std::ssize(source.device_events);
        if (source.device_events.empty()) {
            log_host();
        } else {
            log_devices();
        }
        log_.span = span_.value_or(interval{});
        join_stray_exchanges();
        for (auto& [key, series] : series_) {
            std::stable_sort(series.calls.begin(), series.calls.end(),
                             [](auto const& a, auto const& b) { return a.start < b.start; });
            log_.series.push_back(std::move(series));
        }
        if (!log_.series.empty()) {
            log_.activities = work_.greatest_activities();
            log_steps();
        }
        return std::move(log_);
    }

private:
    /// The group's name and ranks, the event's name, the kind, the pattern and the peer.
    using series_key =
        std::tuple<std::string_view, std::string_view, std::string_view, std::string_view,
                   collective_pattern, std::optional<std::int64_t>>;

    [[nodiscard]] collective_pattern pattern_of(device_event const& work, std::string_view kind) {
        auto const by_name = [&](std::string_view name) {
            auto const [entry, is_new] = patterns_.try_emplace(name);
            if (is_new) {
                entry->second = pattern_in_name(name);
            }
            return entry->second;
        };
        auto const stated = by_name(kind);
        return stated ? *stated
                      : pattern_by_launch(*facts_, work.launch,
                                          by_name(facts_->short_name_at(work.row)));
    }

    collective_series& series_of(device_event const& work, collective_details const& details) {
        auto const& source = facts_->source;
        auto const group = source.symbols[details.group_name];
        auto const members = source.symbols[details.group_ranks];
        auto const kind = source.symbols[details.operation];
        auto const name = name_at(source, work.row);
        auto const pattern = pattern_of(work, kind);
        std::optional<std::int64_t> peer;
        if (pattern == collective_pattern::send) {
            peer = details.destination_rank;
        } else if (pattern == collective_pattern::receive) {
            peer = details.source_rank;
        }
        auto const [entry, is_new] =
            series_.try_emplace({group, members, name, kind, pattern, peer});
        if (is_new) {
            entry->second = {std::string{trim(std::string{group} + ' ' + std::string{members})},
                             std::string{name},
                             kind.empty() ? facts_->short_name_at(work.row) : std::string{kind},
                             details.group_size,
                             pattern,
                             peer};
        }
        return entry->second;
    }

    /// Where nearly all `SendRecv` kernels are known to be all-to-alls, so are the few whose ranges
    /// the recording cut off.
    void join_stray_exchanges() {
        constexpr std::size_t least_majority = 4;
        std::erase_if(series_, [&](auto const& entry) {
            auto const& [key, stray] = entry;
            auto known_key = key;
            std::get<collective_pattern>(known_key) = collective_pattern::leave_together;
            auto const known = series_.find(known_key);
            if (stray.pattern != collective_pattern::send_or_receive || known == series_.end() ||
                known->second.calls.size() < least_majority * stray.calls.size()) {
                return false;
            }
            auto& calls = known->second.calls;
            calls.insert(calls.end(), stray.calls.begin(), stray.calls.end());
            return true;
        });
    }

    /// An event whose launch the trace lacks was launched before the recording began.
    [[nodiscard]] step_position position_of(device_event const& work) const {
        auto const& steps = facts_->steps;
        if (!steps.numbers_are_shared()) {
            return {};
        }
        auto const time =
            facts_->source.events
                .start[log_.has_launches && work.launch != no_event ? work.launch : work.row];
        auto const* const step = steps.latest_at(time);
        bool const is_left_over = log_.has_launches && work.launch == no_event &&
                                  time < steps.ranges().front().time.start;
        if (step == nullptr || is_left_over) {
            return {steps.ranges().front().number, step_side::before};
        }
        return {step->number, time < step->span.end ? step_side::inside : step_side::after};
    }

    /// `calls` are by start. On the host, a range stands in for the device event.
    void add_calls(std::vector<device_event> const& calls, coverage_index const& computing) {
        auto const& source = facts_->source;
        auto const uncovered = [&](interval span) {
            return length(span) - computing.covered(span);
        };
        auto earlier_end = -greatest_time;
        for (auto const& work : calls) {
            auto const details = details_of(*facts_, work);
            auto const span = interval_at(source, work.row);
            interval const beyond_earlier{std::clamp(earlier_end, span.start, span.end), span.end};
            earlier_end = std::max(earlier_end, span.end);
            series_of(work, details)
                .calls.push_back({span.start, length(span), uncovered(span),
                                  uncovered(beyond_earlier), details.bytes, details.sequence,
                                  position_of(work), work.row});
        }
    }

    void log_devices() {
        for (auto const events : split_by_device(facts_->events)) {
            std::vector<device_event> collectives;
            for (auto const& work : events) {
                widen(span_, interval_at(facts_->source, work.row));
                if (facts_->type_of(work.row) == kernel_type::communication) {
                    collectives.push_back(work);
                }
            }
            if (!collectives.empty()) {
                add_calls(collectives, coverage_index{computation_among(*facts_, events)});
            }
        }
        if (!series_.empty()) {
            work_.add_device_work();
        }
    }

    /// For collectives that run on the host. What counts is what the host did while none was
    /// running, since the ranks that wait spend that time in some call too.
    void log_host() {
        auto const& source = facts_->source;
        std::vector<device_event> calls;
        std::vector<interval> communicating;
        std::map<std::uint32_t, std::int64_t> operators_by_thread;
        for (auto const row : host_events_where(source, [](event_row) { return true; })) {
            if (!is_host_range(source.events.kind[row]) || !facts_->in_scope(row)) {
                continue;
            }
            widen(span_, interval_at(source, row));
            ++operators_by_thread[source.events.track[row]];
            if (has_role(source, row, event_role::host_collective)) {
                calls.push_back({.row = row});
                communicating.push_back(interval_at(source, row));
            }
        }
        if (calls.empty()) {
            return;
        }
        add_calls(calls, coverage_index{{}});
        auto const main_thread =
            std::max_element(operators_by_thread.begin(), operators_by_thread.end(),
                             [](auto a, auto b) { return a.second < b.second; })
                ->first;
        communicating.push_back({span_.value().start, span_.value().start});
        communicating.push_back({span_.value().end, span_.value().end});
        for (auto const stretch : gaps(communicating)) {
            work_.add_host_work(main_thread, stretch);
        }
    }

    void log_steps() {
        auto const& ranges = facts_->steps.ranges();
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            if (!ranges[i].cut_short && facts_->scope.admits(ranges[i].span.start)) {
                log_.steps.push_back({ranges[i].number, ranges[i].span.start, work_.by_step()[i]});
            }
        }
    }

    interpreted_trace const* facts_;
    own_work_tally work_;
    collective_log log_;
    std::optional<interval> span_;
    std::map<series_key, collective_series> series_;
    std::map<std::string_view, std::optional<collective_pattern>> patterns_; // By name.
};

RUNLENS_INLINE collective_log log_collectives(trace_context const& context) {
    return collective_logger{context.interpreted()}.log();
}

} // namespace runlens::detail
