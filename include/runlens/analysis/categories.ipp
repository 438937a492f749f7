#pragma once

#include <runlens/analysis/categories.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace runlens {
namespace detail {

RUNLENS_INLINE void category_tally::add(category_time const& more) {
    auto& row = rows_.at(static_cast<std::size_t>(more.category));
    row = {more.category, row.count + more.count, saturating_add(row.total_ns, more.total_ns)};
    total_ = saturating_add(total_, more.total_ns);
}

RUNLENS_INLINE std::vector<category_time> category_tally::rows() const {
    std::vector<category_time> used;
    for (auto const& row : rows_) {
        if (row.count > 0) {
            used.emplace_back(row).share = ratio(row.total_ns, total_).value_or(0);
        }
    }
    std::stable_sort(used.begin(), used.end(),
                     [](auto const& a, auto const& b) { return a.total_ns > b.total_ns; });
    return used;
}

} // namespace detail

RUNLENS_INLINE std::vector<category_time> device_time_by_category(trace_context const& context) {
    auto const& facts = context.interpreted();
    detail::category_tally tally;
    for (auto const& work : facts.events) {
        tally.add({facts.category_of(work), 1, facts.counted_time(work.row)});
    }
    return tally.rows();
}

} // namespace runlens
