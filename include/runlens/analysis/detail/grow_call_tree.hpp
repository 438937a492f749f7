#pragma once

// Ties device events to their launches, and backward operators to their forward ones.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Where a thread of the runtime makes the launches, as on Ascend, only a link ties a device event
/// to its operator.
inline void hang_linked_work(trace const& source, host_timeline const& host, call_tree& tree) {
    std::map<std::pair<std::uint32_t, nanoseconds>, event_row> operators;
    for (auto const& [from, to] : source.internal.operator_to_work) {
        operators[{to.track, to.time}] = host.innermost_at(from.track, from.time);
    }
    for (auto const& work : source.device_events) {
        if (auto const owner =
                operators.find({source.events.track[work.row], source.events.start[work.row]});
            owner != operators.end()) {
            tree.parent[work.row] = owner->second;
        }
    }
}

/// A backward node was made by the last outermost operator that had its number.
inline void tie_backward_by_number(trace const& source, host_timeline const& host,
                                   call_tree& tree) {
    auto const& numbers = source.internal.autograd_numbers;
    std::map<std::int64_t, event_row> forward_by_number;
    std::vector<std::pair<event_row, std::int64_t>> backward;
    for (std::size_t i = 0; i < numbers.rows.size(); ++i) {
        auto const row = numbers.rows[i];
        auto const number = numbers.values[i];
        auto const* const outer_number = numbers.find(host.parent(row));
        if (source.events.kind[row] != event_kind::host_operator || number < 0 ||
            (outer_number != nullptr && *outer_number == number)) {
            continue;
        }
        if (!host.roles(row).in_backward_node) {
            auto& latest = forward_by_number.try_emplace(number, row).first->second;
            if (source.events.start[row] > source.events.start[latest]) {
                latest = row;
            }
        } else if (!host.roles(host.parent(row)).in_backward_node) {
            backward.emplace_back(row, number);
        }
    }
    for (auto const& [row, number] : backward) {
        if (auto const forward = forward_by_number.find(number);
            forward != forward_by_number.end()) {
            tree.forward[row] = forward->second;
        }
    }
}

/// For the backward nodes that their numbers did not tie.
inline void tie_backward_by_link(trace const& source, host_timeline const& host, call_tree& tree) {
    for (auto const& [from, to] : source.internal.forward_to_backward) {
        auto node = host.innermost_at(to.track, to.time);
        if (node != no_event && host.roles(host.parent(node)).in_backward_node) {
            node = host.parent(node); // The engine puts a range of its own around each node.
        }
        if (node != no_event && tree.forward[node] == no_event) {
            tree.forward[node] = host.innermost_at(from.track, from.time);
        }
    }
}

inline void hang_autograd_threads(trace const& source, host_timeline const& host, call_tree& tree) {
    auto const& events = source.events;
    std::map<std::uint32_t, std::uint32_t> forward_threads;
    for (event_row row = 0; row < tree.forward.size(); ++row) {
        if (tree.forward[row] != no_event) {
            forward_threads.emplace(events.track[row], events.track[tree.forward[row]]);
        }
    }
    for (event_row row = 0; row < tree.parent.size(); ++row) {
        if (tree.parent[row] != no_event || !host.roles(row).in_backward_node ||
            !forward_threads.contains(events.track[row])) {
            continue;
        }
        auto const outer = host.innermost_at(forward_threads[events.track[row]], events.start[row]);
        if (!host.roles(outer)
                 .in_backward_node) { // Backward work under backward work could make a cycle.
            tree.parent[row] = outer;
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
            if (tree.forward[child] == no_event) {
                tree.forward[child] = tree.forward[row];
            }
            pending.push_back(child);
        }
    }
}

inline call_tree grow_call_tree(trace const& source, host_timeline const& host) {
    auto const count = event_count(source);
    call_tree tree{.parent = std::vector<event_row>(count),
                   .forward = std::vector<event_row>(count, no_event)};
    for (event_row row = 0; row < count; ++row) {
        tree.parent[row] = host.parent(row);
    }
    for (auto const& work : source.device_events) {
        tree.parent[work.row] = work.launch;
    }
    hang_linked_work(source, host, tree);
    tie_backward_by_number(source, host, tree);
    tie_backward_by_link(source, host, tree);
    hang_autograd_threads(source, host, tree);
    order_tree(source, tree);
    tree.operators = enclosing(tree, nesting::innermost,
                               [&](event_row row) { return host.roles(row).is_operator; });
    return tree;
}

} // namespace runlens::detail
