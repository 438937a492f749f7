#pragma once

// A job's summary as flat tables, for CSV.

#include <runlens/format/table.hpp>
#include <runlens/job/trace_summary.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

namespace runlens {

enum class trace_view { devices, kernel_types, kernels };

/// The rows that `rows_of(rank_summary)` gives for every rank, behind a `rank` column:
/// `table_by_rank(summary, &rank_summary::devices)`.
template <class RowsOf>
table table_by_rank(trace_summary const& summary, RowsOf rows_of) {
    using rows = std::remove_cvref_t<std::invoke_result_t<RowsOf, rank_summary const&>>;
    rows all;
    std::vector<std::int64_t> ranks;
    for (auto const& rank : summary.ranks) {
        auto const& own = std::invoke(rows_of, rank);
        all.insert(all.end(), own.begin(), own.end());
        ranks.resize(all.size(), rank.rank);
    }
    auto result = to_table(all);
    result.columns.insert(result.columns.begin(), "rank");
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        result.rows[i].emplace(result.rows[i].begin(), ranks[i]);
    }
    return result;
}

/// One view, with a row per rank and item.
inline table view_table(trace_summary const& summary, trace_view view) {
    switch (view) {
    case trace_view::devices:
        return table_by_rank(summary, &rank_summary::devices);
    case trace_view::kernel_types:
        return table_by_rank(summary, &rank_summary::kernel_types);
    default:
        return table_by_rank(summary, &rank_summary::kernels);
    }
}

} // namespace runlens
