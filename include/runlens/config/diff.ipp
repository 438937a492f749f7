#pragma once

#include <runlens/config/detail/tree_edits.hpp>
#include <runlens/config/diff.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/key_path.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace runlens {
namespace detail {

inline void collect_changes(boost::json::value const& before, boost::json::value const& after,
                            std::string const& path, std::vector<config_change>& changes) {
    if (!before.is_structured() || before.kind() != after.kind()) {
        if (!same_value(before, after)) {
            changes.push_back({path, change_kind::changed, before, after});
        }
        return;
    }
    auto const counterpart = [](boost::json::value const& from, std::size_t index,
                                boost::json::value const& in) {
        return find_child(in, step_to_child(from, index).key);
    };
    for (std::size_t i = 0; i < child_count(before); ++i) {
        auto const& old = *child_at({&before}, i).value;
        if (auto const other = counterpart(before, i, after)) {
            collect_changes(old, *child_at({&after}, *other).value, child_path(path, before, i),
                            changes);
        } else {
            changes.push_back({child_path(path, before, i), change_kind::removed, old, nullptr});
        }
    }
    for (std::size_t i = 0; i < child_count(after); ++i) {
        if (!counterpart(after, i, before)) {
            changes.push_back({child_path(path, after, i), change_kind::added, nullptr,
                               *child_at({&after}, i).value});
        }
    }
}

} // namespace detail

RUNLENS_INLINE std::vector<config_change> diff(config const& before, config const& after) {
    std::vector<config_change> changes;
    detail::collect_changes(before.value(), after.value(), {}, changes);
    return changes;
}

} // namespace runlens
