#pragma once

// A Boost.JSON tree, and beside it what the tree cannot hold: places and spellings.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/json.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Scalars whose text matters as well as their value.
enum class spelling_kind : std::uint8_t {
    none,
    ambiguous_yaml, ///< YAML 1.1, and so PyYAML, reads it as something else: `no`, `010`.
    toml_date,      ///< Held as a string.
    plain_yaml,     ///< A YAML file has it without quotes.
    tagged_real,    ///< A YAML file has it after `!!float`.
    json_or_toml,   ///< It is a number from such a file.
    alias_cycle,    ///< It is a YAML alias that leads back to what holds it, held as null.
};

/// What the tree has made of a YAML tag.
enum class tag_form : std::uint8_t {
    beside, ///< It has nothing of the tag, or there is none.
    name,   ///< It has the NAME of `KIND:NAME` as a string.
    object, ///< It has `KIND: NAME` as the first member of the mapping.
    call,   ///< It has the mapping `{KIND: NAME, args: VALUE}`.
};

/// How much of a struct's default value a node replaces.
enum class coverage : std::uint8_t {
    whole,
    part, ///< A list or a mapping that was made only to hold an override, as by `layers[2].dim=64`.
    nothing, ///< An item of such a list that comes before the one that was set.
};

/// `children` follow the items or members of the value, in order. Any of them may be missing.
struct annotation {
    std::shared_ptr<std::string const> file{};
    std::uint32_t line = 0; ///< Of the key, for a member. 0 if the value came from no file.
    std::uint32_t column = 0;
    spelling_kind spelled = spelling_kind::none;
    bool plain_key = false; ///< A YAML key such as `1` or `on`, to be written without quotes.
    std::string spelling{};
    std::vector<annotation> children{};
    coverage covers = coverage::whole;
    tag_form tagged = tag_form::beside;
    /// An item's place, from 1, before its list lost any. It is 0 until then.
    std::uint32_t item_number = 0;
    std::shared_ptr<std::string const> tag{}; ///< Of a `KIND:NAME` tag, it is the KIND.
};

struct document {
    boost::json::value value{};
    annotation notes{};
};

struct node_ref {
    boost::json::value const* value;
    annotation const* notes = nullptr;
};

inline node_ref root_of(document const& source) {
    return {&source.value, &source.notes};
}

inline coverage coverage_of(node_ref node) {
    return node.notes != nullptr ? node.notes->covers : coverage::whole;
}

inline tag_form tag_form_of(node_ref node) {
    return node.notes != nullptr ? node.notes->tagged : tag_form::beside;
}

inline document copy_of(node_ref node) {
    return {*node.value, node.notes != nullptr ? *node.notes : annotation{}};
}

inline std::size_t child_count(boost::json::value const& value) {
    if (value.is_object()) {
        return value.get_object().size();
    }
    return value.is_array() ? value.get_array().size() : 0;
}

inline node_ref child_at(node_ref parent, std::size_t index) {
    node_ref child{parent.value->is_object() ? &parent.value->get_object().begin()[index].value()
                                             : &parent.value->get_array()[index]};
    if (parent.notes != nullptr && index < parent.notes->children.size()) {
        child.notes = &parent.notes->children[index];
    }
    return child;
}

inline std::string_view key_at(boost::json::value const& object, std::size_t index) {
    return object.get_object().begin()[index].key();
}

/// The step that leads to a child: a member's key, or an item's index.
inline path_step step_to_child(boost::json::value const& parent, std::size_t index) {
    if (parent.is_object()) {
        return {std::string{key_at(parent, index)}};
    }
    return {std::to_string(index), true};
}

inline std::vector<std::string_view> keys_of(boost::json::value const& value) {
    std::vector<std::string_view> keys;
    for (std::size_t i = 0; value.is_object() && i < child_count(value); ++i) {
        keys.push_back(key_at(value, i));
    }
    return keys;
}

inline std::string child_path(std::string const& path, boost::json::value const& parent,
                              std::size_t index) {
    return parent.is_object() ? path_with_key(path, key_at(parent, index))
                              : path_with_index(path, index);
}

inline std::optional<std::size_t> find_child(boost::json::value const& parent,
                                             std::string_view key) {
    if (auto const* const members = parent.if_object()) {
        auto const* const found = members->find(key);
        return found == members->end()
                   ? std::nullopt
                   : std::optional{static_cast<std::size_t>(found - members->begin())};
    }
    auto const index = parse_integer<std::size_t>(key);
    return index && *index < child_count(parent) ? index : std::nullopt;
}

inline std::optional<node_ref> find_member(node_ref parent, std::string_view key) {
    auto const index = parent.value->is_object() ? find_child(*parent.value, key) : std::nullopt;
    return index ? std::optional{child_at(parent, *index)} : std::nullopt;
}

struct walk_result {
    node_ref node;     ///< The last one that exists.
    std::size_t steps; ///< How many were taken to reach it.
};

inline walk_result walk(node_ref node, key_path_view path) {
    std::size_t steps = 0;
    for (; steps < path.size(); ++steps) {
        auto const index = find_child(*node.value, path[steps].key);
        if (!index) {
            break;
        }
        node = child_at(node, *index);
    }
    return {node, steps};
}

inline std::optional<node_ref> find_node(node_ref root, key_path_view path) {
    auto const reached = walk(root, path);
    return reached.steps == path.size() ? std::optional{reached.node} : std::nullopt;
}

inline location location_of(annotation const* notes, std::string path) {
    location where{.key_path = std::move(path)};
    if (notes != nullptr && notes->file) {
        where.file = *notes->file;
    }
    if (notes != nullptr && notes->line > 0) {
        where.line = notes->line;
        where.column = notes->column;
    }
    return where;
}

/// For messages: `a list`, `"fast"`, `1.5`.
inline std::string describe_value(boost::json::value const& value) {
    constexpr std::size_t longest = 60;
    if (value.is_structured()) {
        return value.is_object() ? "a mapping" : "a list of " + std::to_string(child_count(value));
    }
    if (value.is_string()) {
        auto const whole = redact_text(value.get_string()); // Half a login would not be found.
        std::string text;
        append_quoted(text, std::string_view{whole}.substr(0, longest));
        return whole.size() > longest ? text + "..." : text;
    }
    return value.is_null() ? "null" : scalar_text(value);
}

/// Why `walk` stopped short of `path`.
inline std::string explain_missing(walk_result const& reached, key_path_view path) {
    auto const& value = *reached.node.value;
    auto const& key = path[reached.steps].key;
    if (value.is_object()) {
        return "no key '" + key + "'" + did_you_mean(key, keys_of(value));
    }
    return "no '" + key + "' in " + describe_value(value);
}

/// Sets the member `key`, or the item at the end of a list, to `child`.
inline void put_child(boost::json::value& parent, annotation& notes, std::string_view key,
                      document child) {
    auto index = child_count(parent);
    if (parent.is_array()) {
        parent.get_array().push_back(std::move(child.value));
    } else {
        index = find_child(parent, key).value_or(index);
        parent.get_object()[key] = std::move(child.value);
    }
    notes.children.resize(child_count(parent));
    notes.children[index] = std::move(child.notes);
}

/// As `put_child`, for readers: the last of two equal keys wins, with a diagnostic.
inline void add_child(document& parent, std::string_view key, document child,
                      std::vector<diagnostic>& diagnostics) {
    if (auto const earlier = find_member(root_of(parent), key)) {
        diagnostics.push_back(
            {"duplicate_key",
             located(location_of(&child.notes, path_with_key({}, key)),
                     "this key is also on line " + std::to_string(earlier->notes->line) +
                         "; the last one wins")});
    }
    put_child(parent.value, parent.notes, key, std::move(child));
}

} // namespace runlens::detail
