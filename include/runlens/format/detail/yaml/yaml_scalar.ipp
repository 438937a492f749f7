#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>

#include <boost/json/value.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE std::optional<bool> old_yaml_boolean(std::string_view text) {
    if (is_any_of(text, {"yes", "Yes", "YES", "on", "On", "ON"})) {
        return true;
    }
    return is_any_of(text, {"no", "No", "NO", "off", "Off", "OFF"}) ? std::optional{false}
                                                                    : std::nullopt;
}

RUNLENS_INLINE std::string_view without_sign(std::string_view text) {
    return text.substr(starts_with_any_of(text, {"-", "+"}) ? 1 : 0);
}

RUNLENS_INLINE std::string without_underscores(std::string_view text) {
    std::string digits{text};
    std::erase(digits, '_');
    return digits;
}

inline std::optional<boost::json::value> yaml_integer(std::string_view text) {
    auto const body = without_sign(text);
    int base = 10;
    if (body.starts_with("0x")) {
        base = 16;
    } else if (body.starts_with("0o")) {
        base = 8;
    }
    auto const digits = without_underscores(base == 10 ? body : body.substr(2));
    if (body.starts_with('_') || digits.starts_with('-')) {
        return std::nullopt;
    }
    if (text.starts_with('-')) {
        auto const negative = parse_integer('-' + digits, base);
        return negative ? std::optional{integer_value(*negative)} : std::nullopt;
    }
    auto const positive = parse_integer<std::uint64_t>(digits, base);
    return positive ? std::optional{integer_value(*positive)} : std::nullopt;
}

/// Text that overflows a double is no real: it is more likely to be a hash such as `12e45678`.
inline std::optional<double> yaml_real(std::string_view text) {
    double const sign = text.starts_with('-') ? -1 : 1;
    auto const body = without_sign(text);
    if (is_any_of(body, {".inf", ".Inf", ".INF"})) {
        return sign * std::numeric_limits<double>::infinity();
    }
    if (is_any_of(text, {".nan", ".NaN", ".NAN"})) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    auto const exponent = body.find_first_of("eE");
    auto const mantissa = body.substr(0, exponent);
    bool const starts_with_digit =
        !leading_digits(mantissa.substr(mantissa.starts_with('.') ? 1 : 0)).empty();
    bool const has_sound_mantissa = starts_with_digit && consists_of(mantissa, "0123456789_.") &&
                                    mantissa.find('.') == mantissa.rfind('.');
    bool const has_sound_exponent =
        exponent == std::string_view::npos ||
        consists_of(without_sign(body.substr(exponent + 1)), "0123456789");
    if (!has_sound_mantissa || !has_sound_exponent) {
        return std::nullopt;
    }
    double const size = parse_double(without_underscores(body));
    return std::isinf(size) ? std::nullopt : std::optional{sign * size};
}

/// Whether YAML 1.1 reads it as a boolean, or as a number in base 2, 8 or 60, where 1.2 does not.
inline bool is_ambiguous_yaml(std::string_view text) {
    auto const body = without_sign(text);
    bool const is_octal =
        body.size() > 1 && body.front() == '0' && consists_of(body, "0123456789_");
    bool const is_binary = body.starts_with("0b") && consists_of(body.substr(2), "01_");
    constexpr std::size_t longest_last_part = std::string_view{":59"}.size();
    bool const is_clock = consists_of(body, "0123456789:") && contains(body, ":") &&
                          body.front() >= '1' && body.front() <= '9' &&
                          body.size() - body.rfind(':') <= longest_last_part;
    return old_yaml_boolean(text).has_value() || is_octal || is_binary || is_clock;
}

RUNLENS_INLINE boost::json::value plain_scalar_value(std::string_view text) {
    if (is_any_of(text, {"", "~", "null", "Null", "NULL"})) {
        return nullptr;
    }
    if (is_any_of(text, {"true", "True", "TRUE", "false", "False", "FALSE"})) {
        return to_lower(text.front()) == 't';
    }
    if (is_digit(text.front()) || contains("+-.", text.substr(0, 1))) {
        if (auto integer = yaml_integer(text)) {
            return *integer;
        }
        if (auto const real = yaml_real(text)) {
            return *real;
        }
    }
    return string_value(text);
}

RUNLENS_INLINE document plain_scalar(std::string_view text, annotation place) {
    auto value = plain_scalar_value(text);
    if (is_ambiguous_yaml(text)) {
        place.spelled = spelling_kind::ambiguous_yaml;
    }
    // A string field that is given `1.10` or `007` gets just that.
    if (place.spelled != spelling_kind::none || value.is_number() || value.is_bool()) {
        place.spelling = text;
    }
    return {std::move(value), std::move(place)};
}

RUNLENS_INLINE bool pyyaml_reads_real(std::string_view text) {
    auto const exponent = text.find_first_of("eE");
    bool const signed_point = starts_with_any_of(text, {"-.", "+."}) && is_digit(text[2]);
    return contains(text, ".") && !signed_point &&
           (exponent == std::string_view::npos || !is_digit(text[exponent + 1]));
}

} // namespace runlens::detail
