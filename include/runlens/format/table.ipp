#pragma once

#include <runlens/format/table.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE void table_builder::add_row(boost::json::value const& row) {
    rows_.emplace_back();
    add_cells(row);
}

RUNLENS_INLINE table table_builder::finish() && {
    for (auto& row : rows_) {
        row.resize(names_.size());
    }
    return {std::move(names_), std::move(rows_)};
}

RUNLENS_INLINE void table_builder::add_cells(boost::json::value const& value) {
    if (value.is_object()) {
        for (auto const& member : value.get_object()) {
            path_.emplace_back(member.key());
            add_cells(member.value());
            path_.pop_back();
        }
    } else if (!value.is_null() || !has_columns_below_path()) {
        auto const index = column();
        rows_.back().resize(names_.size());
        rows_.back()[index] = value;
    }
}

RUNLENS_INLINE bool table_builder::has_columns_below_path() const {
    auto const next = indices_.upper_bound(path_);
    return next != indices_.end() && next->first.size() > path_.size() &&
           std::equal(path_.begin(), path_.end(), next->first.begin());
}

RUNLENS_INLINE std::size_t table_builder::column() {
    auto const [entry, is_new] = indices_.try_emplace(path_, names_.size());
    if (is_new) {
        auto const plain = path_.empty() ? "value" : flatten_column_name(path_);
        auto name = plain;
        for (int copy = 2; !taken_.insert(name).second; ++copy) {
            name = flatten_column_name({plain, std::to_string(copy)});
        }
        names_.push_back(name);
    }
    return entry->second;
}

} // namespace runlens::detail
