#pragma once

// What a YAML scalar without quotes means. The rules are YAML 1.2's, with `_` allowed in numbers.

#include <runlens/format/detail/document.hpp>

#include <boost/json/value.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// The words that are booleans in YAML 1.1 and strings in 1.2.
std::optional<bool> old_yaml_boolean(std::string_view text);

std::string_view without_sign(std::string_view text);

std::string without_underscores(std::string_view text);

boost::json::value plain_scalar_value(std::string_view text);

document plain_scalar(std::string_view text, annotation place = {});

/// Whether PyYAML takes the text of a real for one. It wants a point, a sign in any exponent, and
/// no sign before a leading point.
bool pyyaml_reads_real(std::string_view text);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/yaml/yaml_scalar.ipp>
#endif
