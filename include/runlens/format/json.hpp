#pragma once

/// @file
/// Writes any supported value as JSON.

// Boost.JSON's serializer prints 0.1 as 1E-1, passes bad UTF-8 on, and treats NaN differently from
// version to version, so runlens prints the tree itself.

#include <runlens/format/to_value.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <limits>
#include <string>
#include <type_traits>

namespace runlens {

/// These options set the layout of the text, and what becomes of NaN.
struct json_options {
    /// Spaces per level; 0 puts the whole document on one line, with no spaces.
    std::size_t indent = 2;
    /// JSON has no NaN or infinity. They are an error unless this is set.
    bool non_finite_as_null = false;
    /// A list or an object that lies inside this many others goes on one line.
    std::size_t one_line_from_depth = std::numeric_limits<std::size_t>::max();
};

namespace detail {

/// Whether each item of a list or an object at that depth has a line of its own.
bool is_spread(json_options const& options, std::size_t container_depth);

void break_line(std::string& out, json_options const& options, std::size_t container_depth,
                std::size_t depth);

std::string print_json(boost::json::value const& value, json_options const& options,
                       std::size_t depth);

} // namespace detail

/// Any supported value as JSON in valid UTF-8, with no final newline. Doubles are written in their
/// shortest exact form.
template <class T>
std::string to_json(T const& object, json_options options = {}) {
    if constexpr (std::is_same_v<T, boost::json::value>) {
        return detail::print_json(object, options, 0); // It needs no copy.
    } else {
        return detail::print_json(runlens::to_value(object), options, 0);
    }
}

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/json.ipp>
#endif
