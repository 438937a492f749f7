#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE node_ref root_of(document const& source) {
    return {&source.value, &source.notes};
}

RUNLENS_INLINE coverage coverage_of(node_ref node) {
    return node.notes != nullptr ? node.notes->covers : coverage::whole;
}

RUNLENS_INLINE tag_form tag_form_of(node_ref node) {
    return node.notes != nullptr ? node.notes->tagged : tag_form::beside;
}

RUNLENS_INLINE document copy_of(node_ref node) {
    return {*node.value, node.notes != nullptr ? *node.notes : annotation{}};
}

RUNLENS_INLINE std::size_t child_count(boost::json::value const& value) {
    if (value.is_object()) {
        return value.get_object().size();
    }
    return value.is_array() ? value.get_array().size() : 0;
}

RUNLENS_INLINE node_ref child_at(node_ref parent, std::size_t index) {
    node_ref child{parent.value->is_object() ? &parent.value->get_object().begin()[index].value()
                                             : &parent.value->get_array()[index]};
    if (parent.notes != nullptr && index < parent.notes->children.size()) {
        child.notes = &parent.notes->children[index];
    }
    return child;
}

RUNLENS_INLINE std::string_view key_at(boost::json::value const& object, std::size_t index) {
    return object.get_object().begin()[index].key();
}

RUNLENS_INLINE path_step step_to_child(boost::json::value const& parent, std::size_t index) {
    if (parent.is_object()) {
        return {std::string{key_at(parent, index)}};
    }
    return {std::to_string(index), true};
}

RUNLENS_INLINE std::vector<std::string_view> keys_of(boost::json::value const& value) {
    std::vector<std::string_view> keys;
    for (std::size_t i = 0; value.is_object() && i < child_count(value); ++i) {
        keys.push_back(key_at(value, i));
    }
    return keys;
}

RUNLENS_INLINE std::string child_path(std::string const& path, boost::json::value const& parent,
                                      std::size_t index) {
    return parent.is_object() ? path_with_key(path, key_at(parent, index))
                              : path_with_index(path, index);
}

RUNLENS_INLINE std::optional<std::size_t> find_child(boost::json::value const& parent,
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

RUNLENS_INLINE std::optional<node_ref> find_member(node_ref parent, std::string_view key) {
    auto const index = parent.value->is_object() ? find_child(*parent.value, key) : std::nullopt;
    return index ? std::optional{child_at(parent, *index)} : std::nullopt;
}

RUNLENS_INLINE walk_result walk(node_ref node, key_path_view path) {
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

RUNLENS_INLINE std::optional<node_ref> find_node(node_ref root, key_path_view path) {
    auto const reached = walk(root, path);
    return reached.steps == path.size() ? std::optional{reached.node} : std::nullopt;
}

RUNLENS_INLINE location location_of(annotation const* notes, std::string path) {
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

RUNLENS_INLINE std::string describe_value(boost::json::value const& value) {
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

RUNLENS_INLINE std::string explain_missing(walk_result const& reached, key_path_view path) {
    auto const& value = *reached.node.value;
    auto const& key = path[reached.steps].key;
    if (value.is_object()) {
        return "no key '" + key + "'" + did_you_mean(key, keys_of(value));
    }
    return "no '" + key + "' in " + describe_value(value);
}

RUNLENS_INLINE void put_child(boost::json::value& parent, annotation& notes, std::string_view key,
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

RUNLENS_INLINE void add_child(document& parent, std::string_view key, document child,
                              std::vector<diagnostic>& diagnostics) {
    if (auto const earlier = find_member(root_of(parent), key)) {
        diagnostics.push_back(
            {diagnostic_code::duplicate_key,
             located(location_of(&child.notes, path_with_key({}, key)),
                     "this key is also on line " + std::to_string(earlier->notes->line) +
                         "; the last one wins")});
    }
    put_child(parent.value, parent.notes, key, std::move(child));
}

} // namespace runlens::detail
