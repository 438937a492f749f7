#pragma once

// Replaces the secrets in a config or another tree of values.

#include <runlens/core/detail/redaction/arguments.hpp>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

/// Keeps apart the names that redaction has made alike, by numbering all but the first.
class name_redactor {
public:
    std::string operator()(std::string_view name, bool is_secret = false) {
        auto shown = is_secret ? std::string{redacted} : redact_text(name, text_kind::label);
        auto const count = shown == name && !contains(name, redacted) ? 1 : ++counts_[shown];
        return count == 1 ? shown : shown + " (" + std::to_string(count) + ")";
    }

private:
    std::map<std::string, std::size_t> counts_;
};

/// Where a value stands in its tree.
struct tree_place {
    std::string_view key{};
    std::string_view secret_name{}; ///< The nearest name above that stands for a secret, if any.
    text_kind kind = text_kind::settings;
};

inline tree_place place_of_member(boost::json::object const& members, std::string_view key,
                                  tree_place const& owner) {
    // Kubernetes writes a variable as `{name: X, value: Y}`, and others in much the same way.
    auto name = key;
    for (char const* const label : {"name", "Name", "key", "Key"}) {
        auto const* const given =
            is_any_of(key, {"value", "Value"}) ? members.if_contains(label) : nullptr;
        name =
            given != nullptr && given->is_string() ? std::string_view{given->get_string()} : name;
    }
    // `wandb: {key: X}` is as secret as `wandb_key: X`.
    bool const is_owners_key =
        is_any_of(key, {"key", "keys"}) && is_secret_name(std::string{owner.key} + "_key");
    auto const level = is_owners_key ? key : secret_level_of(name);
    return {key, level.empty() ? owner.secret_name : level, owner.kind};
}

/// A mapping under a secret's name may go from secrets to their owners. Such a key is longer than
/// a word, and is not written as a setting is.
inline bool is_secret_key(std::string_view key, tree_place const& owner) {
    constexpr std::size_t shortest = 16;
    bool const is_setting = contains_any_of(key, {"_", "."}) &&
                            key.find_first_of("0123456789") == std::string_view::npos;
    return !owner.secret_name.empty() && key.size() >= shortest && !is_setting;
}

inline void redact_value(boost::json::value& value, tree_place const& place = {});

inline void redact_members(boost::json::object& members, tree_place const& owner) {
    for (auto& member : members) {
        redact_value(member.value(), place_of_member(members, member.key(), owner));
    }
    name_redactor names;
    boost::json::object renamed;
    for (auto& member : members) {
        renamed[names(member.key(), is_secret_key(member.key(), owner))] =
            std::move(member.value());
    }
    members = std::move(renamed);
}

/// The strings of a list are read as the arguments of a command.
inline void redact_value(boost::json::value& value, tree_place const& place) {
    auto const is_secret = [&](std::string_view text) {
        return !place.secret_name.empty() && is_secret_value(place.secret_name, text);
    };
    if (auto const* const text = value.if_string()) {
        value = is_secret(*text) ? std::string{redacted} : redact_text(*text, place.kind);
    } else if (value.is_number() && !place.secret_name.empty()) {
        if (is_secret(boost::json::serialize(value))) {
            value = redacted;
        }
    } else if (auto* const items = value.if_array()) {
        argument_redactor arguments{false};
        for (auto& item : *items) {
            if (!place.secret_name.empty() || item.is_structured()) {
                redact_value(item, place);
            } else if (item.is_string()) {
                item = arguments(item.get_string());
            } else if (!arguments.secrets_in_next(boost::json::serialize(item)).empty()) {
                item = redacted;
            }
        }
    } else if (auto* const members = value.if_object()) {
        redact_members(*members, place);
    }
}

} // namespace runlens::detail
