#pragma once

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

/// The trace's host ranges and device events as a forest. Each vector is indexed by event row, and
/// holds `no_event` where there is nothing.
struct call_tree {
    /// A host range's is the range around it on its thread, and a device event's is its launch. The
    /// autograd thread's work hangs under what the forward thread was in at the time.
    std::vector<event_row> parent{};
    /// For a backward operator and all below it, the forward operator that it belongs to.
    std::vector<event_row> forward{};
    /// The rows of the forest, each before those below it.
    std::vector<event_row> preorder{};
};

namespace detail {

/// Calls `visit(start, end)` for each arrow of a category.
template <class Visit>
void for_each_flow(trace const& source, std::string_view category, Visit visit) {
    auto const wanted = source.symbols.find(category);
    std::map<std::int64_t, flow_point const*> starts;
    for (auto const& point : source.flow_starts) {
        if (point.category == wanted) {
            starts[point.id] = &point;
        }
    }
    for (auto const& point : source.flow_ends) {
        if (auto const start = point.category == wanted ? starts.find(point.id) : starts.end();
            start != starts.end()) {
            visit(*start->second, point);
        }
    }
}

/// Ascend launches from a thread of its own, and ties each task to its operator by an arrow.
inline void hang_ascend_tasks(shared_indices const& shared, call_tree& tree) {
    auto const& source = shared.source;
    std::map<std::pair<std::uint32_t, nanoseconds>, event_row> operators;
    for_each_flow(source, "async_npu", [&](flow_point const& from, flow_point const& to) {
        operators[{to.track, to.time}] = shared.host().innermost_at(from.track, from.time);
    });
    for (auto const& work : source.device_events) {
        if (auto const owner =
                operators.find({source.events.track[work.row], source.events.start[work.row]});
            owner != operators.end()) {
            tree.parent[work.row] = owner->second;
        }
    }
}

/// By sequence number: the node was made by the last outermost operator that had it. Where the
/// trace has arrows, they are surer.
inline void tie_backward_operators(shared_indices const& shared, call_tree& tree) {
    auto const& source = shared.source;
    auto const& host = shared.host();
    auto const sequence_of = [&](event_row row) {
        return row == no_event ? std::nullopt : integer_argument(source, row, "Sequence number");
    };
    std::map<std::int64_t, event_row> forward_by_sequence;
    std::vector<std::pair<event_row, std::int64_t>> backward;
    for (event_row row = 0; row < event_count(source); ++row) {
        auto const sequence =
            source.events.kind[row] == event_kind::host_operator ? sequence_of(row) : std::nullopt;
        if (sequence.value_or(-1) < 0 || sequence_of(host.parent(row)) == sequence) {
            continue;
        }
        if (!host.roles(row).backward) {
            auto& latest = forward_by_sequence.try_emplace(*sequence, row).first->second;
            latest = source.events.start[row] > source.events.start[latest] ? row : latest;
        } else if (!host.roles(host.parent(row)).backward) {
            backward.emplace_back(row, *sequence);
        }
    }
    for (auto const& [row, sequence] : backward) {
        if (auto const forward = forward_by_sequence.find(sequence);
            forward != forward_by_sequence.end()) {
            tree.forward[row] = forward->second;
        }
    }
    for_each_flow(source, "fwdbwd", [&](flow_point const& from, flow_point const& to) {
        auto node = host.innermost_at(to.track, to.time);
        if (node != no_event && host.roles(host.parent(node)).backward) {
            node = host.parent(node); // The `evaluate_function` around it.
        }
        if (node != no_event && tree.forward[node] == no_event) {
            tree.forward[node] = host.innermost_at(from.track, from.time);
        }
    });
}

inline void hang_autograd_threads(shared_indices const& shared, call_tree& tree) {
    auto const& events = shared.source.events;
    auto const& host = shared.host();
    std::map<std::uint32_t, std::uint32_t> forward_threads;
    for (event_row row = 0; row < tree.forward.size(); ++row) {
        if (tree.forward[row] != no_event) {
            forward_threads.emplace(events.track[row], events.track[tree.forward[row]]);
        }
    }
    for (event_row row = 0; row < tree.parent.size(); ++row) {
        auto const thread = tree.parent[row] == no_event && host.roles(row).backward
                                ? forward_threads.find(events.track[row])
                                : forward_threads.end();
        if (thread != forward_threads.end()) {
            auto const outer = host.innermost_at(thread->second, events.start[row]);
            tree.parent[row] =
                host.roles(outer).backward ? no_event : outer; // So there can be no cycle.
        }
    }
}

inline void order_tree(trace const& source, call_tree& tree) {
    std::vector<event_row> first_child(tree.parent.size(), no_event);
    std::vector<event_row> next_sibling(tree.parent.size(), no_event);
    std::vector<event_row> pending;
    for (event_row row = 0; row < tree.parent.size(); ++row) {
        if (tree.parent[row] != no_event) {
            next_sibling[row] = std::exchange(first_child[tree.parent[row]], row);
        } else if (is_host_range(source.events.kind[row]) ||
                   is_device_work(source.events.kind[row])) {
            pending.push_back(row);
        }
    }
    while (!pending.empty()) {
        auto const row = pending.back();
        pending.pop_back();
        tree.preorder.push_back(row);
        for (auto child = first_child[row]; child != no_event; child = next_sibling[child]) {
            tree.forward[child] =
                tree.forward[child] == no_event ? tree.forward[row] : tree.forward[child];
            pending.push_back(child);
        }
    }
}

/// For each row, the innermost or the outermost of it and its ancestors that passes `test`.
template <class Test>
std::vector<event_row> enclosing(call_tree const& tree, bool innermost, Test test) {
    std::vector<event_row> found(tree.parent.size(), no_event);
    for (auto const row : tree.preorder) {
        auto const above = tree.parent[row] == no_event ? no_event : found[tree.parent[row]];
        found[row] = (innermost || above == no_event) && test(row) ? row : above;
    }
    return found;
}

} // namespace detail

/// Of the whole trace, whatever the scope.
inline call_tree build_call_tree(trace_context const& context) {
    auto const& shared = context.indices();
    auto const count = event_count(shared.source);
    call_tree tree{.parent = std::vector<event_row>(count),
                   .forward = std::vector<event_row>(count, no_event)};
    for (event_row row = 0; row < count; ++row) {
        tree.parent[row] = shared.host().parent(row);
    }
    for (auto const& work : shared.source.device_events) {
        tree.parent[work.row] = work.launch;
    }
    hang_ascend_tasks(shared, tree);
    tie_backward_operators(shared, tree);
    hang_autograd_threads(shared, tree);
    detail::order_tree(shared.source, tree);
    return tree;
}

} // namespace runlens
