#pragma once

// Which threads matter, and how the others take turns with the main one.

#include <runlens/replay/detail/build/device_waits.hpp>
#include <runlens/replay/detail/build/host_collective_waits.hpp>
#include <runlens/replay/detail/build/thread_plan.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Python frames are left out, since the outermost last as long as their thread, busy or not.
inline bool shows_activity(trace const& source, event_row row) {
    return is_host_range(source.events.kind[row]) &&
           source.events.kind[row] != event_kind::python_frame &&
           !has_role(source, row, event_role::host_collective);
}

/// The thread of the steps; else the one with the most ranges outside the backward pass.
inline std::optional<std::uint32_t> find_main_lane(interpreted_trace const& facts) {
    auto const& source = facts.source;
    if (!facts.steps.ranges().empty()) {
        return facts.steps.ranges().front().track;
    }
    std::vector<std::int64_t> weights(source.tracks.size());
    for (event_row row = 0; row < event_count(source); ++row) {
        auto& weight = weights[source.events.track[row]];
        if (shows_activity(source, row)) {
            weight = facts.host().roles(row).in_backward_node ? std::max<std::int64_t>(weight, 1)
                                                              : weight + 2;
        }
    }
    auto const most = std::max_element(weights.begin(), weights.end());
    if (most == weights.end() || *most == 0) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(most - weights.begin());
}

/// When each thread that the plan has, or that runs a backward pass, is in some range.
inline std::map<std::uint32_t, std::vector<interval>>
active_stretches(interpreted_trace const& facts, host_plan const& plan) {
    auto const& source = facts.source;
    std::vector<std::vector<interval>> ranges(source.tracks.size());
    std::vector<bool> runs_backward(source.tracks.size());
    for (event_row row = 0; row < event_count(source); ++row) {
        auto const parent = facts.host().parent(row);
        if (shows_activity(source, row) &&
            (parent == no_event || !shows_activity(source, parent))) {
            ranges[source.events.track[row]].push_back(interval_at(source, row));
        }
        if (has_role(source, row, event_role::backward)) {
            runs_backward[source.events.track[row]] = true;
        }
    }
    std::map<std::uint32_t, std::vector<interval>> stretches;
    for (std::uint32_t lane = 0; lane < ranges.size(); ++lane) {
        if (!ranges[lane].empty() && (runs_backward[lane] || plan.threads.contains(lane))) {
            stretches[lane] = merge_in_place(std::move(ranges[lane]));
        }
    }
    return stretches;
}

/// A stretch of another thread's work, gaps and all.
struct burst {
    std::uint32_t lane = 0;
    interval span{};
};

/// `worker` begins once the main thread has got to `span.start`, and is idle from `idle_since`.
inline void plan_burst(host_plan& plan, burst worker, std::optional<nanoseconds> idle_since) {
    auto const start = worker.span.start;
    auto& thread = plan.threads[worker.lane];
    plan.threads[plan.main_lane].cuts.push_back(start);
    thread.waits.push_back(
        {.span = {idle_since.value_or(start), start}, .threads = {{plan.main_lane, start}}});
    thread.cuts.push_back(worker.span.end);
}

/// Nothing says that the main thread waits while the autograd thread runs. It is taken to wait for
/// whatever another thread does wholly within a stretch in which its own innermost range stays the
/// same. Other work runs beside it.
inline void plan_other_threads(interpreted_trace const& facts, host_plan& plan) {
    auto const stretches = active_stretches(facts, plan);
    std::map<nanoseconds, host_wait> main_waits; // By the start of the main thread's stretch.
    for (auto const& [lane, spans] : stretches) {
        if (lane == plan.main_lane) {
            auto& cuts = plan.threads[lane].cuts;
            cuts.insert(cuts.end(), {spans.front().start, spans.back().end});
            continue;
        }
        std::optional<nanoseconds> idle_since;
        for (auto next = spans.begin(); next != spans.end();) {
            auto span = *next++;
            auto const [row, still] = facts.host().stretch_at(plan.main_lane, span.start);
            bool const is_awaited =
                span.end <= still.end &&
                (row == no_event || facts.source.events.kind[row] != event_kind::runtime_call);
            if (is_awaited) {
                for (; next != spans.end() && next->end <= still.end; ++next) {
                    span.end = next->end;
                }
                auto& wait = main_waits.try_emplace(still.start, host_wait{span}).first->second;
                wait.span = {std::min(wait.span.start, span.start),
                             std::max(wait.span.end, span.end)};
                wait.threads.push_back({lane, span.end});
                plan.threads[lane].for_main_thread.push_back(span);
            }
            plan_burst(plan, {lane, span}, std::exchange(idle_since, span.end));
        }
    }
    for (auto& [start, wait] : main_waits) {
        plan.threads[plan.main_lane].waits.push_back(std::move(wait));
    }
}

/// With `by_steps`, the edges of the steps' ranges are cuts.
inline host_plan plan_threads(interpreted_trace const& facts, work_index const& index,
                              bool by_steps) {
    host_plan plan{.handed_over = std::vector<nanoseconds>(index.work.size())};
    auto const main_lane = find_main_lane(facts);
    if (!main_lane) {
        return plan;
    }
    plan.main_lane = *main_lane;
    plan.threads.try_emplace(plan.main_lane);
    if (facts.source.device_events.empty()) {
        plan_host_collectives(facts, index, plan);
    } else {
        device_wait_planner{facts, index, plan}.plan();
    }
    for (auto const& step : by_steps ? facts.steps.ranges() : std::vector<step_range>{}) {
        auto& cuts = plan.threads[step.track].cuts;
        cuts.insert(cuts.end(), {step.span.start, step.span.end});
    }
    plan_other_threads(facts, plan);
    return plan;
}

} // namespace runlens::detail
