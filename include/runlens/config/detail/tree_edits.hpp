#pragma once

// Comparing and changing documents.

#include <runlens/core/error.hpp>
#include <runlens/format/detail/binding/scalar_binding.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/key_path.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace runlens::detail {

/// Key order does not matter, 1 equals 1.0, and NaN equals NaN.
inline bool same_value(boost::json::value const& a, boost::json::value const& b) {
    if (a.is_double() && b.is_double()) {
        return a == b || (std::isnan(a.get_double()) && std::isnan(b.get_double()));
    }
    if (a.is_double() != b.is_double()) {
        return fitting_real<double>(a) == fitting_real<double>(b);
    }
    if (!a.is_structured() || a.kind() != b.kind() || child_count(a) != child_count(b)) {
        return a == b;
    }
    for (std::size_t i = 0; i < child_count(a); ++i) {
        auto const other = a.is_object() ? find_child(b, key_at(a, i)) : i;
        if (!other || !same_value(*child_at({&a}, i).value, *child_at({&b}, *other).value)) {
            return false;
        }
    }
    return true;
}

/// A node that can be changed. Its annotation has an entry for each child that has been reached.
struct node_slot {
    boost::json::value* value;
    annotation* notes;
};

inline node_slot slot_at(node_slot parent, std::size_t index) {
    parent.notes->children.resize(child_count(*parent.value));
    return {parent.value->is_object() ? &parent.value->get_object().begin()[index].value()
                                      : &parent.value->get_array()[index],
            &parent.notes->children[index]};
}

inline void fill_slot(node_slot slot, document content) {
    content.notes.plain_key = slot.notes->plain_key;
    content.notes.item_number = slot.notes->item_number;
    *slot.value = std::move(content.value);
    *slot.notes = std::move(content.notes);
}

/// Fills a list that only holds overrides with items that change nothing, up to the one at `key`.
inline void pad_overrides(node_slot list, std::string const& key) {
    constexpr std::size_t longest_list = 10'000;
    auto const index = parse_integer<std::size_t>(key).value_or(0);
    while (index <= longest_list && child_count(*list.value) < index) {
        put_child(*list.value, *list.notes, {}, {nullptr, {.covers = coverage::nothing}});
    }
}

/// What another loader makes of a value, such as a tuple or a class, stays when its content is
/// replaced. So does a loader's own tag on a text, such as `!ref`; a tag on no text, such as
/// `!PLACEHOLDER`, is itself the value.
inline void inherit_tag(document& content, node_slot slot) {
    auto const* const text = slot.value->if_string();
    bool const has_own_tag = slot.notes->tag && !slot.notes->tag->starts_with("!!");
    bool const keeps_meaning = content.value.is_structured() ||
                               slot.notes->tagged == tag_form::name ||
                               (has_own_tag && text != nullptr && !text->empty());
    if (!content.notes.tag && keeps_meaning && content.value.kind() == slot.value->kind()) {
        content.notes.tag = slot.notes->tag;
        content.notes.tagged = slot.notes->tagged;
    }
}

/// Makes the mappings and lists on the way, with the coverage `made_as`. A list grows by one at
/// most, unless both it and this change are partial.
inline void set_node(document& root, key_path_view path, document content,
                     coverage made_as = coverage::whole) {
    node_slot slot{&root.value, &root.notes};
    for (std::size_t depth = 0; depth < path.size(); ++depth) {
        auto const& step = path[depth];
        if (slot.value->is_null()) {
            *slot.value = step.is_index ? boost::json::value(boost::json::array_kind)
                                        : boost::json::value(boost::json::object_kind);
            slot.notes->covers = made_as;
            slot.notes->spelled = spelling_kind::none;
            slot.notes->tag = nullptr;
        }
        if (slot.value->is_array() && slot.notes->covers == coverage::part &&
            made_as == coverage::part) {
            pad_overrides(slot, step.key);
        }
        auto index = find_child(*slot.value, step.key);
        auto const size = child_count(*slot.value);
        if (!index && (slot.value->is_object() ||
                       (slot.value->is_array() && step.key == std::to_string(size)))) {
            put_child(*slot.value, *slot.notes, step.key, {});
            index = size;
        }
        if (!index) {
            throw error{error_code::missing_key,
                        "cannot set '" + step.key + "' in " + describe_value(*slot.value),
                        location_of(slot.notes, path_text(path.first(depth)))};
        }
        slot = slot_at(slot, *index);
    }
    inherit_tag(content, slot);
    fill_slot(slot, std::move(content));
}

/// `path` must exist, and must not be empty.
inline void erase_node(document& root, key_path_view path) {
    node_slot parent{&root.value, &root.notes};
    for (auto const& step : path.first(path.size() - 1)) {
        parent = slot_at(parent, find_child(*parent.value, step.key).value());
    }
    auto const index = find_child(*parent.value, path.back().key).value();
    auto& notes = parent.notes->children;
    notes.resize(child_count(*parent.value));
    std::uint32_t number = 0;
    for (auto& sibling : notes) {
        number = std::max(number + 1, sibling.item_number);
        sibling.item_number = number;
    }
    notes.erase(notes.begin() + static_cast<std::ptrdiff_t>(index));
    if (auto* const items = parent.value->if_array()) {
        items->erase(items->begin() + index);
    } else {
        parent.value->get_object().stable_erase(path.back().key);
    }
}

/// Calls `set(path, node)` for each change that merging `overlay` into `base` makes: mappings merge
/// key by key, and anything else replaces.
template <class Set>
void plan_merge(node_ref base, node_ref overlay, key_path& path, Set const& set) {
    if (!base.value->is_object() || !overlay.value->is_object()) {
        set(path, overlay);
        return;
    }
    for (std::size_t i = 0; i < child_count(*overlay.value); ++i) {
        path.push_back({std::string{key_at(*overlay.value, i)}});
        if (auto const existing = find_member(base, path.back().key)) {
            plan_merge(*existing, child_at(overlay, i), path, set);
        } else {
            set(path, child_at(overlay, i));
        }
        path.pop_back();
    }
}

/// Gives the nodes of `target` the places and the coverage that the same paths have in `source`.
inline void copy_places(node_slot target, std::optional<node_ref> source) {
    annotation const nowhere;
    auto const& from = source && source->notes != nullptr ? *source->notes : nowhere;
    target.notes->file = from.file;
    target.notes->line = from.line;
    target.notes->column = from.column;
    target.notes->covers = from.covers;
    for (std::size_t i = 0; i < child_count(*target.value); ++i) {
        auto const key = step_to_child(*target.value, i).key;
        auto const index = source ? find_child(*source->value, key) : std::nullopt;
        copy_places(slot_at(target, i),
                    index ? std::optional{child_at(*source, *index)} : std::nullopt);
    }
}

} // namespace runlens::detail
