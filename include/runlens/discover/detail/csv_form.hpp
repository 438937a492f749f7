#pragma once

// Tells from the start of a CSV log how it was saved.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/logged_number.hpp>
#include <runlens/discover/detail/counter_names.hpp>
#include <runlens/io/detail/csv_records.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace runlens::detail {

struct csv_row {
    std::vector<std::string> fields{};
    std::uint64_t line = 1;
};

inline std::vector<csv_row> rows_in(std::string_view head, char separator) {
    memory_source bytes{head};
    read_window input{bytes, head.size()};
    csv_records records{
        input, {}, {.record_bytes = std::numeric_limits<std::size_t>::max()}, separator};
    std::vector<csv_row> rows;
    for (std::vector<std::string> fields;
         records.read_filled(fields) && records.end() != record_end::inside_quotes;) {
        rows.push_back({fields, records.where().line.value_or(1)});
    }
    return rows;
}

struct csv_form {
    char separator = ',';
    csv_row header{};
    /// Unknown if the numbers that were seen could be read either way.
    std::optional<char> decimal_mark{};
    /// Whether a row with a step follows the header.
    bool has_steps = false;
};

/// The column that holds the step, or failing that the epoch, if `names` is a header.
inline std::optional<std::size_t> step_column(std::vector<std::string> const& names) {
    std::optional<std::size_t> column;
    std::size_t best = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (auto const found = counter_named(names[i]);
            found && (!column || found->preference < best)) {
            column = i;
            best = found->preference;
        }
    }
    return column;
}

inline bool is_number_either_way(std::string_view text) {
    return marked_number(text, '.') || marked_number(text, ',');
}

inline bool is_step_text(std::string_view text) {
    return is_number_either_way(text) || count_out_of_total(text);
}

/// Steps are whole, so the mark in a step of `1.500` parts thousands, and the other is decimal.
inline std::optional<char> decimal_mark_by_steps(std::span<csv_row const> rows,
                                                 std::size_t column) {
    for (auto const& row : rows) {
        auto const text = column < row.fields.size() ? row.fields[column] : "";
        auto const with_point = marked_number(text, '.');
        auto const with_comma = marked_number(text, ',');
        if (with_point && with_comma && *with_point != std::trunc(*with_point)) {
            return ',';
        }
        if (with_point && with_comma && *with_comma != std::trunc(*with_comma)) {
            return '.';
        }
    }
    return std::nullopt;
}

/// Where commas divide the fields, any number with a point settles it, since `"0,1"` may be a list.
inline std::optional<char> decimal_mark_of(std::span<csv_row const> rows, char separator) {
    bool has_points = false;
    bool has_commas = false;
    for (auto const& row : rows) {
        for (auto const& field : row.fields) {
            bool const with_point = marked_number(field, '.').has_value();
            bool const with_comma = marked_number(field, ',').has_value();
            has_points |= with_point && (!with_comma || (separator == ',' && contains(field, ".")));
            has_commas |= with_comma && !with_point;
        }
    }
    if (has_points) {
        return '.';
    }
    return has_commas ? std::optional{','} : std::nullopt;
}

/// A title or a list of settings may stand above the header, and may name a step too. So the header
/// is the first such row that has no numbers and is followed by a step, if there is one.
inline std::optional<csv_form> csv_form_with(std::string_view head, char separator) {
    constexpr std::size_t most_rows_above_header = 100;
    auto const rows = rows_in(head, separator);
    std::optional<csv_form> best;
    std::tuple<bool, bool> best_merit;
    for (std::size_t i = 0; i < std::min(rows.size(), most_rows_above_header); ++i) {
        auto const& names = rows[i].fields;
        auto const column = step_column(names);
        if (!column || names.size() < 2) {
            continue;
        }
        auto const below = std::span{rows}.subspan(i + 1);
        bool const has_steps = !below.empty() && below.front().fields.size() > *column &&
                               is_step_text(below.front().fields[*column]);
        std::tuple const merit{has_steps, std::ranges::none_of(names, is_number_either_way)};
        if (!best || merit > best_merit) {
            best = {separator, rows[i], decimal_mark_of(below, separator), has_steps};
            best_merit = merit;
            if (!best->decimal_mark && is_step_name(names[*column])) {
                best->decimal_mark = decimal_mark_by_steps(below, *column);
            }
        }
    }
    return best;
}

/// Nothing unless some row names a step or an epoch. `head` may end anywhere.
inline std::optional<csv_form> csv_form_of(std::string_view head) {
    std::optional<csv_form> best;
    auto const merit = [](csv_form const& form) {
        return std::tuple{form.has_steps, form.header.fields.size()};
    };
    for (char const separator : {',', ';', '\t', '|'}) {
        auto const form = csv_form_with(head, separator);
        if (form && (!best || merit(*form) > merit(*best))) {
            best = form;
        }
    }
    return best;
}

} // namespace runlens::detail
