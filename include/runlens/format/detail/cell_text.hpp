#pragma once

#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/json.hpp>

#include <boost/json/value.hpp>

#include <string>

namespace runlens::detail {

/// A table's cell before escaping: a list is one line of JSON, and null is empty.
inline std::string cell_text(boost::json::value const& cell) {
    return cell.is_structured() ? to_json(cell, {.indent = 0, .non_finite_as_null = true})
                                : scalar_text(cell);
}

} // namespace runlens::detail
