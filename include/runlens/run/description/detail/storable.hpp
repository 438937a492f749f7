#pragma once

// Turns what JSON cannot hold into text.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/escape.hpp>

#include <boost/json/value.hpp>
#include <unistd.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace runlens::detail {

/// A training job must not fail over its description, so what JSON cannot hold becomes text.
inline void make_storable(boost::json::value& value, std::string const& path,
                          std::vector<diagnostic>& diagnostics) {
    if ((value.is_double() && !std::isfinite(value.get_double())) ||
        (value.is_string() && !is_valid_utf8(value.get_string()))) {
        value = printable(scalar_text(value));
        diagnostics.push_back(
            {diagnostic_code::value_lost,
             path + ": JSON cannot hold it, so it is recorded as " + describe_value(value)});
    }
    for (std::size_t i = 0; i < child_count(value); ++i) {
        make_storable(value.is_object() ? value.get_object().begin()[i].value()
                                        : value.get_array()[i],
                      child_path(path, value, i), diagnostics);
    }
}

} // namespace runlens::detail
