#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/json/object.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens {

namespace detail {

RUNLENS_INLINE std::size_t first_entry(std::vector<event_row> const& rows, event_row row) {
    return static_cast<std::size_t>(std::lower_bound(rows.begin(), rows.end(), row) - rows.begin());
}

RUNLENS_INLINE std::optional<std::int64_t> argument_value(argument_table const& arguments,
                                                          symbol_table const& symbols,
                                                          event_row row, std::string_view key,
                                                          bool as_text) {
    for (auto at = first_entry(arguments.row, row);
         at < arguments.row.size() && arguments.row[at] == row; ++at) {
        if (arguments.is_text[at] == as_text && symbols[arguments.key[at]] == key) {
            return arguments.value[at];
        }
    }
    return std::nullopt;
}

} // namespace detail

RUNLENS_INLINE std::optional<std::int64_t> correlation_at(trace const& source, event_row row) {
    auto const& [rows, ids] = source.correlations;
    auto const at = detail::first_entry(rows, row);
    return at < rows.size() && rows[at] == row ? std::optional{ids[at]} : std::nullopt;
}

RUNLENS_INLINE std::optional<std::string_view> text_argument(trace const& source, event_row row,
                                                             std::string_view key) {
    auto const id = detail::argument_value(source.arguments, source.symbols, row, key, true);
    return id ? std::optional{source.symbols[static_cast<symbol>(*id)]} : std::nullopt;
}

RUNLENS_INLINE std::optional<std::int64_t> integer_argument(trace const& source, event_row row,
                                                            std::string_view key) {
    if (auto const number =
            detail::argument_value(source.arguments, source.symbols, row, key, false)) {
        return number;
    }
    auto const text = text_argument(source, row, key);
    return text ? detail::parse_integer(*text) : std::nullopt;
}

} // namespace runlens
