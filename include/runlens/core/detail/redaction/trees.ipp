#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/arguments.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/trees.hpp>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE std::string name_redactor::operator()(std::string_view name, bool is_secret) {
    auto shown = is_secret ? std::string{redacted} : redact_text(name, text_kind::label);
    auto const count = shown == name && !contains(name, redacted) ? 1 : ++counts_[shown];
    return count == 1 ? shown : shown + " (" + std::to_string(count) + ")";
}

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

using hidden_texts = std::set<std::string, std::less<>>;

inline void redact_below(boost::json::value& value, tree_place const& place, hidden_texts& hidden);

inline void redact_members(boost::json::object& members, tree_place const& owner,
                           hidden_texts& hidden) {
    for (auto& member : members) {
        redact_below(member.value(), place_of_member(members, member.key(), owner), hidden);
    }
    name_redactor names;
    boost::json::object renamed;
    for (auto& member : members) {
        renamed[names(member.key(), is_secret_key(member.key(), owner))] =
            std::move(member.value());
    }
    members = std::move(renamed);
}

inline void redact_below(boost::json::value& value, tree_place const& place, hidden_texts& hidden) {
    auto const is_secret = [&](std::string_view text) {
        return !place.secret_name.empty() && is_secret_value(place.secret_name, text);
    };
    if (auto const* const text = value.if_string()) {
        if (is_secret(*text)) {
            hidden.emplace(*text);
        }
        value = is_secret(*text) ? std::string{redacted} : redact_text(*text, place.kind);
    } else if (value.is_number() && !place.secret_name.empty()) {
        if (is_secret(boost::json::serialize(value))) {
            value = redacted;
        }
    } else if (auto* const items = value.if_array()) {
        argument_redactor arguments{false};
        for (auto& item : *items) {
            if (!place.secret_name.empty() || item.is_structured()) {
                redact_below(item, place, hidden);
            } else if (item.is_string()) {
                item = arguments(item.get_string());
            } else if (!arguments.secrets_in_next(boost::json::serialize(item)).empty()) {
                item = redacted;
            }
        }
    } else if (auto* const members = value.if_object()) {
        redact_members(*members, place, hidden);
    }
}

inline void hide_copies(boost::json::value& value, hidden_texts const& hidden) {
    if (value.is_string() && hidden.contains(std::string_view{value.get_string()})) {
        value = redacted;
    } else if (auto* const items = value.if_array()) {
        for (auto& item : *items) {
            hide_copies(item, hidden);
        }
    } else if (auto* const members = value.if_object()) {
        for (auto& member : *members) {
            hide_copies(member.value(), hidden);
        }
    }
}

RUNLENS_INLINE void redact_value(boost::json::value& value, tree_place const& place) {
    constexpr std::size_t shortest_telling = 10; // A shorter text may recur by chance.
    hidden_texts hidden;
    redact_below(value, place, hidden);
    std::erase_if(hidden, [](std::string const& text) { return text.size() < shortest_telling; });
    if (!hidden.empty()) {
        hide_copies(value, hidden);
    }
}

} // namespace runlens::detail
