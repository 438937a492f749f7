#pragma once

// The names and cells of the tables of events.

#include <runlens/trace/event_details.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/trace.hpp>

#include <optional>
#include <string_view>

namespace runlens::detail {

/// A field's name as a column's, without the `_` that keeps `operator` from being a keyword.
constexpr std::string_view event_column_name(std::string_view field) {
    return field.ends_with('_') ? field.substr(0, field.size() - 1) : field;
}

inline std::optional<std::string_view> name_view_if_any(trace const& source, event_row row) {
    return row == no_event ? std::nullopt : std::optional{name_at(source, row)};
}

/// `row` has the role `module`.
inline std::string_view module_name_at(trace const& source, event_row row) {
    auto const& names = source.internal.module_names;
    auto const found = names.find(source.events.name[row]);
    return found == names.end() ? name_at(source, row) : source.symbols[found->second];
}

inline std::optional<std::string_view> shapes_text_at(trace const& source, event_row row) {
    auto const* const index = source.shape_of.find(row);
    return index == nullptr ? std::nullopt
                            : std::optional{source.symbols[source.shapes[*index].text]};
}

} // namespace runlens::detail
