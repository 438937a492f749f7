#pragma once

// Reads the settings behind a layout, any of which may be unknown.

#include <runlens/config/config.hpp>
#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runlens::detail {

using key_paths = std::vector<std::string>;

inline std::optional<std::string> first_present(config const& settings, key_paths const& paths) {
    for (auto const& path : paths) {
        if (settings.contains(path)) {
            return path;
        }
    }
    return std::nullopt;
}

/// Null if the config lacks it. A number or a truth value in quotes is read as it is without them,
/// since launch scripts pass these settings on as text.
inline boost::json::value raw_setting(config const& settings, std::string_view path) {
    auto const value = settings.contains(path) ? settings.at(path).value() : boost::json::value();
    auto const bare = value.is_string() ? plain_scalar_value(trim(value.get_string())) : value;
    return bare.is_null() ? value : bare;
}

/// Whether one of the keys holds something other than null, false, an empty text or an empty list.
inline bool any_is_set(config const& settings, key_paths const& paths) {
    for (auto const& path : paths) {
        auto const value = raw_setting(settings, path);
        bool const is_empty = value.is_structured() && child_count(value) == 0;
        if (!value.is_null() && !is_empty && value != false && value != "") {
            return true;
        }
    }
    return false;
}

/// `-1`, `auto`, OmegaConf's `???` and a reference that leads nowhere are left to the launch.
inline bool is_left_open(boost::json::value const& value) {
    auto const text = to_lower(scalar_text(value));
    return is_any_of(text, {"-1", "auto", "???"}) || contains(text, "${");
}

template <class T>
std::optional<T> setting_at(config const& settings, std::string_view path,
                            std::optional<std::type_identity_t<T>> if_absent) {
    auto const value = raw_setting(settings, path);
    if (value.is_null()) {
        return if_absent;
    }
    if (is_left_open(value)) {
        return std::nullopt;
    }
    auto const read = scalar_from<T>(value);
    return read ? *read : settings.get<T>(path); // Binding words the fault.
}

inline bool is_switched_on(config const& settings, std::string_view path) {
    return setting_at<bool>(settings, path, false).value_or(false);
}

inline degree degree_at(config const& settings, std::string_view path, degree if_absent) {
    auto const value = setting_at<std::int64_t>(settings, path, if_absent);
    require_positive(path, value);
    return value;
}

/// Writes a known value, unless the config already gives it.
inline void change_degree(config& settings, std::string_view path, degree value, degree current) {
    if (value && value != current) {
        settings.set(path, *value);
    }
}

} // namespace runlens::detail
