#pragma once

// Turns each thread's plan into a chain of nodes, whose parts are its working time by range.

#include <runlens/replay/detail/build/graph_draft.hpp>
#include <runlens/replay/detail/build/label_table.hpp>
#include <runlens/replay/detail/build/thread_plan.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The place of the step whose host range holds `time`, or `no_step`.
inline std::uint32_t step_place_at(interpreted_trace const& facts, rank_graph const& graph,
                                   nanoseconds time) {
    if (!graph.has_marked_steps) {
        return 0;
    }
    auto const* const step = facts.steps.step_at(time);
    return step == nullptr ? no_step : static_cast<std::uint32_t>(facts.steps.place_of(*step));
}

/// Where a graph would be launched: at the first launch of each step, and at the first after each
/// synchronising wait. In order.
inline std::vector<nanoseconds> graph_launch_times(interpreted_trace const& facts,
                                                   work_index const& index, host_plan const& plan) {
    std::vector<nanoseconds> breaks;
    for (auto const& step : facts.steps.ranges()) {
        breaks.push_back(step.span.start);
    }
    for (auto const& [lane, thread] : plan.threads) {
        for (auto const& wait : thread.waits) {
            if (wait.kind == edge_kind::synchronization) {
                breaks.push_back(wait.span.end);
            }
        }
    }
    std::sort(breaks.begin(), breaks.end());
    std::vector<nanoseconds> times;
    auto passed = breaks.begin();
    for (auto const id : index.by_launch) {
        auto const launched = facts.source.events.start[index[id].event.launch];
        auto const before = std::exchange(passed, std::upper_bound(passed, breaks.end(), launched));
        if (times.empty() || passed != before) {
            times.push_back(plan.handed_over[id]);
        }
    }
    std::sort(times.begin(), times.end());
    return times;
}

class thread_chains {
public:
    /// Adds the nodes, and the edges within each thread. `plan` must outlive it.
    thread_chains(interpreted_trace const& facts, work_index const& index, host_plan& plan,
                  label_table& labels, graph_draft& draft)
        : facts_{&facts}, labels_{&labels}, draft_{&draft}, main_lane_{plan.main_lane},
          graph_launches_{graph_launch_times(facts, index, plan)} {
        for (auto& [lane, thread] : plan.threads) {
            add_chain(lane, thread);
        }
    }

    /// The node that ends at a cut; for a cut within a wait, the one before that.
    [[nodiscard]] node_id node_until(thread_moment moment) const {
        auto const [first, last] = nodes_of_lane_.at(moment.lane);
        auto const& ends = draft_->ends;
        auto const at = std::lower_bound(ends.begin() + first, ends.begin() + last, moment.time);
        auto const node = static_cast<node_id>(at - ends.begin());
        return node == first || (node < last && *at == moment.time) ? node : node - 1;
    }

    /// Each wait, with the node that follows it.
    [[nodiscard]] auto const& waits() const { return waits_; }

private:
    void add_chain(std::uint32_t lane, thread_plan& thread) {
        auto& cuts = thread.cuts;
        sort_runs(cuts, std::less<>{});
        sort_runs(thread.waits, [](host_wait const& a, host_wait const& b) {
            return std::pair{a.span.start, a.span.end} < std::pair{b.span.start, b.span.end};
        });
        auto now = std::min(cuts.empty() ? greatest_time : cuts.front(),
                            thread.waits.empty() ? greatest_time : thread.waits.front().span.start);
        auto const first = static_cast<node_id>(draft_->ends.size());
        host_wait const* just_waited = nullptr;
        auto const add_node_until = [&](nanoseconds end) {
            auto const node = add_working_time(lane, thread, {std::exchange(now, end), end});
            if (node > first) {
                draft_->edges.push_back({node - 1, node});
            }
            if (auto const* const wait = std::exchange(just_waited, nullptr)) {
                waits_.emplace_back(wait, node);
                draft_->graph.nodes[node].waited_in = labels_->of_range(wait->call);
            }
        };
        auto cut = cuts.begin();
        auto const work_until = [&](nanoseconds end) {
            for (; cut != cuts.end() && *cut < end; ++cut) {
                if (*cut >= now && (cut == cuts.begin() || *cut != *std::prev(cut))) {
                    add_node_until(*cut);
                }
            }
            add_node_until(std::max(end, now));
        };
        for (auto const& wait : thread.waits) {
            // A node with no edge stays at its recorded time, which suits only the main thread.
            if (lane == main_lane_ || &wait != &thread.waits.front()) {
                work_until(wait.span.start);
            }
            now = std::max(now, wait.span.end);
            just_waited = &wait;
        }
        work_until(cuts.empty() ? now : cuts.back());
        nodes_of_lane_[lane] = {first, static_cast<node_id>(draft_->ends.size())};
    }

    node_id add_working_time(std::uint32_t lane, thread_plan const& thread, interval span) {
        auto const node = draft_->add_node(span, step_place_at(*facts_, draft_->graph, span.start));
        auto const outermost = label_around(thread, span.start);
        if (lane == main_lane_ || outermost != no_label) {
            draft_->graph.pacing_nodes.push_back(node);
        }
        facts_->host().for_each_part(lane, span, [&](event_row row, interval part) {
            draft_->add_part(labels_->of_range(row, outermost), length(part));
        });
        if (length(span) > 0 && std::ranges::binary_search(graph_launches_, span.end)) {
            draft_->add_part(draft_->graph.graph_launch, 0);
        }
        return node;
    }

    /// What a thread does for the main one lies within the ranges in which that one waits.
    label_id label_around(thread_plan const& thread, nanoseconds time) {
        auto const& awaited = thread.for_main_thread;
        auto const next = std::partition_point(awaited.begin(), awaited.end(),
                                               [&](interval span) { return span.end <= time; });
        return next == awaited.end() || next->start > time
                   ? no_label
                   : labels_->of_range(facts_->host().innermost_at(main_lane_, time));
    }

    interpreted_trace const* facts_;
    label_table* labels_;
    graph_draft* draft_;
    std::uint32_t main_lane_;
    std::vector<nanoseconds> graph_launches_;
    std::map<std::uint32_t, std::pair<node_id, node_id>> nodes_of_lane_;
    std::vector<std::pair<host_wait const*, node_id>> waits_;
};

} // namespace runlens::detail
