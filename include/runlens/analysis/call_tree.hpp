#pragma once

/// @file
/// The call tree ties each device event to the host ranges that led to it.

#include <runlens/trace/event_details.hpp>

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
    /// The innermost operator around each row, which for an operator is the row itself.
    std::vector<event_row> operators{};
};

namespace detail {

enum class nesting { innermost, outermost };

/// For each row, the innermost or the outermost of it and its ancestors that passes `test`.
template <class Test>
std::vector<event_row> enclosing(call_tree const& tree, nesting which, Test test) {
    std::vector<event_row> found(tree.parent.size(), no_event);
    for (auto const row : tree.preorder) {
        auto const above = tree.parent[row] == no_event ? no_event : found[tree.parent[row]];
        bool const may_replace = which == nesting::innermost || above == no_event;
        found[row] = may_replace && test(row) ? row : above;
    }
    return found;
}

} // namespace detail

} // namespace runlens
