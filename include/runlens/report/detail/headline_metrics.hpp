#pragma once

#include <runlens/run/compare/detail/diff_metrics.hpp>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

namespace runlens::detail {

/// Where only `shown` of the rows will be, those that measure quality or speed come first, and of
/// those the plainest names: `test/loss` before `test/per_class/3/recall`.
template <class Row>
std::vector<Row> headline_metrics_first(std::vector<Row> rows, std::size_t shown) {
    auto const obscurity = [](Row const& row) {
        return std::tuple{!is_more_better(row.name).has_value(),
                          std::count(row.name.begin(), row.name.end(), '/'),
                          words_of_name(row.name).size()};
    };
    if (rows.size() > shown) {
        std::stable_sort(rows.begin(), rows.end(),
                         [&](Row const& a, Row const& b) { return obscurity(a) < obscurity(b); });
    }
    return rows;
}

} // namespace runlens::detail
