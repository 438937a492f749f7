#pragma once

#include <runlens/config/detail/argument_list.hpp>
#include <runlens/config/detail/override_value.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

/// A path may hold a `=`, as the folders of a sweep do.
inline bool names_config_file(std::string const& argument) {
    std::error_code absent;
    bool const removes_key = argument.starts_with('~') && !contains(argument, "/");
    return (!contains(argument, "=") && !removes_key) ||
           std::filesystem::is_regular_file(argument, absent);
}

/// `batch-size` for `batch_size`. The keys of a map may have dashes of their own, which stay.
inline std::string key_as_declared(std::string_view typed, config const& defaults) {
    auto steps = parse_key_path(typed);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        auto const as_typed = steps[i].key;
        std::replace(steps[i].key.begin(), steps[i].key.end(), '-', '_');
        if (!defaults.contains(path_text(std::span{steps}.first(i + 1)))) {
            steps[i].key = as_typed;
        }
    }
    return path_text(steps);
}

/// Whether `--key` takes the argument after it. A switch does so only for a truth value.
inline bool takes_next(std::string const& key, std::string_view next, config const& defaults) {
    if (defaults.contains(key) && defaults.at(key).value().is_bool()) {
        return plain_scalar_value(next).is_bool() || old_yaml_boolean(next).has_value();
    }
    return !next.starts_with("--");
}

RUNLENS_INLINE argument_list sort_arguments(std::span<std::string const> arguments,
                                            config const& defaults) {
    argument_list sorted;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        std::string_view argument = arguments[i];
        bool const is_flag = argument.starts_with("--");
        if (!is_flag && argument.starts_with('-')) {
            throw error{error_code::invalid_argument, "expected a file, KEY=VALUE or --KEY, not '" +
                                                          arguments[i] + "'; see --help"};
        }
        if (!is_flag && names_config_file(arguments[i])) {
            sorted.files.push_back(arguments[i]);
            continue;
        }
        if (!override_prefix(argument).empty()) {
            sorted.overrides.push_back(arguments[i]);
            continue;
        }
        argument.remove_prefix(is_flag ? 2 : 0);
        key_path_parser parser{argument};
        auto const key = key_as_declared(path_text(parser.parse(true)), defaults);
        std::string value = "true";
        if (!parser.rest().empty()) {
            value = parser.rest().substr(1);
        } else if (i + 1 < arguments.size() && takes_next(key, arguments[i + 1], defaults)) {
            value = arguments[++i];
        } else if (defaults.contains(key) && !defaults.at(key).value().is_bool() &&
                   !defaults.at(key).value().is_null()) {
            throw error{error_code::invalid_argument, arguments[i] + " needs a value"};
        }
        if (is_flag && key == "config" && !defaults.contains(key)) {
            sorted.files.push_back(value);
        } else {
            sorted.overrides.push_back(std::string{key}.append("=").append(value));
        }
    }
    return sorted;
}

} // namespace runlens::detail
