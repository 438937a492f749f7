#pragma once

// What a YAML tag says: a plain type, or the name of a class or a function.

#include <runlens/core/detail/ascii.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

/// `!!int` for the tag that libyaml spells out as `tag:yaml.org,2002:int`.
inline std::string short_tag(std::string const& tag) {
    constexpr std::string_view standard_prefix = "tag:yaml.org,2002:";
    return tag.starts_with(standard_prefix) ? "!!" + tag.substr(standard_prefix.size()) : tag;
}

/// The standard type that a tag stands for: `int` for `!!int`, and `seq` for `!!python/tuple`.
inline std::optional<std::string> plain_type_of(std::string const& tag) {
    auto const name = short_tag(tag);
    if (is_any_of(name,
                  {"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge"})) {
        return name.substr(2);
    }
    for (auto const& [other, type] : {std::pair{"!", "str"},
                                      {"!!python/str", "str"},
                                      {"!!python/unicode", "str"},
                                      {"!!python/int", "int"},
                                      {"!!python/long", "int"},
                                      {"!!python/float", "float"},
                                      {"!!python/bool", "bool"},
                                      {"!!python/none", "null"},
                                      {"!!python/tuple", "seq"},
                                      {"!!python/list", "seq"},
                                      {"!!python/dict", "map"}}) {
        if (name == other) {
            return type;
        }
    }
    return std::nullopt;
}

/// Whether a value, as runlens writes it, has that type without the tag.
inline bool is_implied_tag(std::string const& tag) {
    return plain_type_of(tag) && (!contains(tag, "python/") || plain_type_of(tag) == "float");
}

/// A tag of the form `KIND:NAME`, such as PyYAML's `!!python/object:argparse.Namespace`.
struct naming_tag {
    std::string kind;
    std::string name;
};

inline std::optional<naming_tag> naming_tag_of(std::string const& tag) {
    auto const text = short_tag(tag);
    auto const colon = text.find(':');
    if (!text.starts_with('!') || colon == std::string::npos || colon + 1 == text.size()) {
        return std::nullopt;
    }
    return naming_tag{text.substr(0, colon), text.substr(colon + 1)};
}

} // namespace runlens::detail
