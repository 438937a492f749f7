#pragma once

#include <runlens/core/detail/logged_number.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/metrics/readers/detail/row_collector.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

inline std::string nested_name(std::string const& outer, std::string_view key) {
    return outer + (outer.empty() ? "" : "/") + std::string{key};
}

/// Adds a cell for each value under `name`. Nested keys are joined by `/`.
inline void add_cells(log_row& row, row_collector& log, boost::json::value const& value,
                      std::string_view name = {}) {
    if (value.is_object()) {
        for (auto const& member : value.get_object()) {
            if (name.empty()) { // Most keys are not nested, and need no copy.
                add_cells(row, log, member.value(), member.key());
            } else {
                add_cells(row, log, member.value(), nested_name(std::string{name}, member.key()));
            }
        }
        return;
    }
    auto& cell = row.emplace_back(log_cell{log.column(name)});
    if (value.is_number()) {
        cell.number = value.to_number<double>();
    } else if (auto const* const text = value.if_string();
               text != nullptr && number_in_repr(*text)) {
        cell.number = number_in_repr(*text);
    } else if (text != nullptr && log.counts(cell.column) && count_out_of_total(*text)) {
        cell.number = count_out_of_total(*text);
    } else if (!value.is_null()) {
        cell.text = cell_text(value);
        cell.number =
            value.is_string() ? plain_number(without_percent_sign(trim(*cell.text))) : std::nullopt;
        // JSON has no NaN or infinity, so writers that keep to it put them in strings.
        if (cell.number && !std::isfinite(*cell.number)) {
            cell.text.reset();
        }
    }
}

/// wandb logs a table, an image or a histogram as an object with a `_type`, whose fields say where
/// it is stored.
inline void drop_wandb_media(log_row& row, row_collector const& log) {
    constexpr std::string_view mark = "/_type";
    std::vector<std::string> media;
    for (auto const& cell : row) {
        if (auto const name = cell.text ? log.name_of(cell.column) : ""; name.ends_with(mark)) {
            media.push_back(name.substr(0, name.size() - mark.size() + 1));
        }
    }
    std::erase_if(row, [&](log_cell const& cell) {
        return std::ranges::any_of(media, [&](auto const& prefix) {
            return log.name_of(cell.column).starts_with(prefix);
        });
    });
}

inline log_row json_row(row_collector& log, boost::json::value const& value,
                        std::string const& name = {}) {
    log_row row;
    row.reserve(value.is_object() ? value.get_object().size() : 1);
    add_cells(row, log, value, name);
    return row;
}

} // namespace runlens::detail
