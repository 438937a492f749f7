#pragma once

// Orders a table's rows, and gives each its share of the total.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time.hpp>

#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

template <class Key, class Row>
std::vector<Row> with_shares(std::map<Key, Row> rows, nanoseconds Row::*time) {
    nanoseconds total = 0;
    for (auto const& [key, row] : rows) {
        total = saturating_add(total, row.*time);
    }
    for (auto& [key, row] : rows) {
        row.share = ratio(row.*time, total);
    }
    return ranked_values(std::move(rows), time);
}

} // namespace runlens::detail
