#pragma once

#include <runlens/analysis/call_tree.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// For each row, the sum over itself and all below it.
inline std::vector<nanoseconds> subtree_totals(call_tree const& tree,
                                               std::vector<nanoseconds> totals) {
    for (auto row = tree.preorder.rbegin(); row != tree.preorder.rend(); ++row) {
        if (auto const parent = tree.parent[*row]; parent != no_event) {
            totals[parent] = saturating_add(totals[parent], totals[*row]);
        }
    }
    return totals;
}

inline std::optional<std::string> name_if_any(trace const& source, event_row row) {
    return row == no_event ? std::nullopt : std::optional{std::string{name_at(source, row)}};
}

} // namespace runlens::detail
