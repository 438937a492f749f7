#pragma once

// The graph of one trace: its threads, its queued work, the edges between them, and its steps.

#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/detail/peaks_in_use.hpp>
#include <runlens/replay/detail/build/plan_threads.hpp>
#include <runlens/replay/detail/build/stream_waits.hpp>
#include <runlens/replay/detail/build/thread_chains.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Without launches no device event belongs to a step, so the steps' ranges say nothing of them.
inline graph_draft draft_for(interpreted_trace const& facts) {
    auto const& source = facts.source;
    graph_draft draft;
    auto& graph = draft.graph;
    auto const unlaunched = count_without_launch(source);
    auto const all = std::ssize(source.device_events);
    // Steps tell the work from before the recording apart. Without them, most must have a launch.
    graph.lacks_launches =
        facts.steps.ranges().empty() ? 2 * unlaunched > all : all > 0 && unlaunched == all;
    graph.has_marked_steps = !facts.steps.ranges().empty() && !graph.lacks_launches;
    graph.has_python_frames = std::ranges::count(source.events.kind, event_kind::python_frame) > 0;
    graph.serves = std::ranges::any_of(
        facts.steps.ranges(), [](step_range const& step) { return step.batch.has_value(); });
    auto const device = device_in_use(facts);
    graph.peaks = peaks_in_use(facts);
    graph.relative_peaks = graph.peaks.bandwidth ? graph.peaks : peaks_of_architecture(device);
    graph.predates_matrix_units = predates_matrix_units(device);
    return draft;
}

class rank_graph_builder {
public:
    explicit rank_graph_builder(interpreted_trace const& facts)
        : facts_{&facts}, draft_{draft_for(facts)}, labels_{facts, draft_.graph},
          index_{index_work(facts)}, plan_{plan_threads(facts, index_,
                                                        draft_.graph.has_marked_steps)} {}

    rank_graph build() && {
        draft_.graph.graph_launch = labels_.add_host("(graph launch)");
        draft_.graph.usual_launch = plan_.usual_launch;
        thread_chains const threads{*facts_, index_, plan_, labels_, draft_};
        add_work(threads);
        for (auto const& [wait, node] : threads.waits()) {
            for (auto const id : wait->work) {
                draft_.edges.push_back({last_node_[id], node, wait->kind});
            }
            for (auto const moment : wait->threads) {
                draft_.edges.push_back({threads.node_until(moment), node});
            }
        }
        for (auto const& wait : find_stream_waits(*facts_, index_)) {
            draft_.edges.push_back({last_node_[wait.awaited], first_node(wait.waiter), wait.kind});
        }
        if (draft_.graph.has_marked_steps) {
            add_steps(threads);
        } else {
            add_one_step_for_all(threads);
        }
        labels_.take_out_profiler();
        return finish_graph(std::move(draft_), facts_->options.kernel_wait_limit);
    }

private:
    /// A collective has two nodes, so that the other ranks can come between arrival and transfer.
    [[nodiscard]] node_id first_node(work_id id) const {
        return last_node_[id] - (index_[id].communicates ? 1 : 0);
    }

    [[nodiscard]] node_id launch_node(thread_chains const& threads, work_id id) const {
        return threads.node_until(
            {facts_->source.events.track[index_[id].event.launch], plan_.handed_over[id]});
    }

    [[nodiscard]] std::uint32_t step_of(queued_work const& work) const {
        if (!draft_.graph.has_marked_steps) {
            return 0;
        }
        auto const* const step = facts_->step_of(work.event);
        return step == nullptr ? no_step
                               : static_cast<std::uint32_t>(facts_->steps.place_of(*step));
    }

    void add_work(thread_chains const& threads) {
        std::set<std::int64_t> devices_seen;
        for (work_id id = 0; id < index_.work.size(); ++id) {
            auto const& work = index_[id];
            if (work.communicates) {
                auto const arrival = draft_.add_node({work.span.start, work.span.start});
                draft_.edges.push_back({arrival, arrival + 1});
                draft_.graph.transfers.emplace_back(work.event.row, arrival + 1);
            }
            last_node_.push_back(draft_.add_node(work.span, step_of(work)));
            draft_.add_part(labels_.of_work(work), length(work.span));
            if (work.previous != no_work) {
                draft_.edges.push_back(
                    {last_node_[work.previous], first_node(id), edge_kind::stream});
            }
            bool const is_first_on_device = devices_seen.insert(work.event.device).second;
            if (work.event.launch != no_event) {
                draft_.edges.push_back(
                    {launch_node(threads, id), first_node(id), edge_kind::launch});
                if (is_first_on_device && !facts_->source.device_events.empty()) {
                    hold_behind_unrecorded_work(id);
                }
            }
        }
        std::sort(draft_.graph.transfers.begin(), draft_.graph.transfers.end());
    }

    /// A device's first event may have been queued behind work from before the recording.
    void hold_behind_unrecorded_work(work_id id) {
        auto const start = index_[id].span.start;
        if (start - plan_.handed_over[id] > facts_->options.kernel_wait_limit) {
            draft_.edges.push_back({draft_.add_node({start, start}), first_node(id)});
        }
    }

    /// For each step, the last node of each queue that it gave work to.
    [[nodiscard]] std::map<std::uint32_t, std::vector<node_id>> last_work_by_step() const {
        std::map<std::pair<std::uint32_t, std::uint32_t>, node_id> by_queue;
        for (work_id id = 0; id < facts_->source.device_events.size(); ++id) {
            by_queue[{draft_.graph.nodes[last_node_[id]].step, index_[id].queue}] = last_node_[id];
        }
        std::map<std::uint32_t, std::vector<node_id>> by_step;
        for (auto const& [key, node] : by_queue) {
            by_step[key.first].push_back(node);
        }
        return by_step;
    }

    void add_steps(thread_chains const& threads) {
        auto& steps = draft_.graph.steps;
        auto last_work = last_work_by_step();
        draft_.graph.earlier_work = mark_earlier_work();
        draft_.graph.opening = find_opening(threads);
        for (auto const& range : facts_->steps.ranges()) {
            auto const lane = range.track;
            auto& before_end = last_work[static_cast<std::uint32_t>(steps.size())];
            before_end.push_back(threads.node_until({lane, range.span.end}));
            if (!steps.empty()) {
                before_end.push_back(steps.back().ended);
            }
            steps.push_back({range.number, length(range.time),
                             draft_.add_mark_after({threads.node_until({lane, range.span.start})}),
                             draft_.add_mark_after(before_end), range.follows_directly});
        }
    }

    std::optional<node_id> mark_earlier_work() {
        auto const opened = facts_->steps.ranges().front().span.start;
        auto const started = facts_->steps.ranges().front().time.start;
        std::vector<node_id> nodes;
        for (auto const& queue : index_.queues) {
            auto const last = index_.last_where(queue, [&](queued_work const& work) {
                return work.issued < opened && work.span.end <= started;
            });
            if (last != no_work) {
                nodes.push_back(last_node_[last]);
            }
        }
        return nodes.empty() ? std::nullopt : std::optional{draft_.add_mark_after(nodes)};
    }

    [[nodiscard]] std::optional<first_launch> find_opening(thread_chains const& threads) const {
        auto first = no_work;
        for (work_id id = 0; id < facts_->source.device_events.size(); ++id) {
            if (draft_.graph.nodes[last_node_[id]].step == 0 &&
                (first == no_work || index_[id].span.start < index_[first].span.start)) {
                first = id;
            }
        }
        if (first == no_work) {
            return std::nullopt;
        }
        auto const launch = launch_node(threads, first);
        auto const call_end = interval_at(facts_->source, index_[first].event.launch).end;
        return first_launch{launch, call_end - draft_.ends[launch], first_node(first)};
    }

    /// From the first launch or device event to the end of the last; without any, all the host's.
    void add_one_step_for_all(thread_chains const& threads) {
        auto const& nodes = draft_.graph.nodes;
        if (nodes.empty()) {
            return;
        }
        std::vector<node_id> last_nodes = std::move(last_work_by_step()[0]);
        auto start = std::ranges::min(nodes, {}, &graph_node::start).start;
        if (last_nodes.empty()) {
            auto const last = std::max_element(draft_.ends.begin(), draft_.ends.end());
            last_nodes.push_back(static_cast<node_id>(last - draft_.ends.begin()));
        } else {
            start = std::ranges::min(index_.work, {}, [](auto const& work) {
                        return work.span.start;
                    }).span.start;
        }
        bool const opens_with_launch = !facts_->source.device_events.empty() &&
                                       !index_.by_launch.empty() &&
                                       plan_.handed_over[index_.by_launch.front()] <= start;
        auto const opened =
            opens_with_launch
                ? draft_.add_mark_after({launch_node(threads, index_.by_launch.front())})
                : draft_.add_node({start, start});
        auto const ended = draft_.add_mark_after(last_nodes);
        draft_.graph.steps.push_back({0, draft_.ends[ended] - draft_.ends[opened], opened, ended});
    }

    interpreted_trace const* facts_;
    graph_draft draft_;
    label_table labels_;
    work_index index_;
    host_plan plan_;
    std::vector<node_id> last_node_; // By work.
};

/// Takes in the whole trace, whatever the scope. The graph has no steps if the trace has no work at
/// all.
inline rank_graph build_rank_graph(interpreted_trace const& facts) {
    return rank_graph_builder{facts}.build();
}

} // namespace runlens::detail
