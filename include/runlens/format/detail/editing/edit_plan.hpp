#pragma once

// Finds the edits that bring a text nearer to a wanted tree. One round need not get there: the
// text is read again, and planned for again, until it says what the tree does.

#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/editing/outline.hpp>
#include <runlens/format/detail/editing/text_editor.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct edit_goal {
    node_ref wanted;
    /// The path that was set. Aliases off it follow their anchors, whatever `wanted` has for them.
    key_path_view focus{};
    bool is_off_focus = false;
    /// Until the text has been edited, the notes of `wanted` can be held against the text's.
    bool is_first_round = true;
};

/// What a text says, and the edits that it needs next.
struct edit_round {
    document tree{};
    std::vector<text_edit> edits{};
    std::size_t begin = 0; ///< The document's part of the text, comments included.
    std::size_t end = std::string::npos;
};

inline edit_goal goal_for_child(edit_goal goal, std::size_t index) {
    if (!goal.focus.empty()) {
        goal.is_off_focus =
            goal.is_off_focus || find_child(*goal.wanted.value, goal.focus.front().key) != index;
        goal.focus = goal.focus.subspan(1);
    }
    goal.wanted = child_at(goal.wanted, index);
    return goal;
}

/// Whether the same value was asked for in other words: `1.10` for `1.1`, or `"no"` for `no`.
inline bool is_respelled(node_ref old, node_ref wanted) {
    annotation const none;
    auto const& was = old.notes != nullptr ? *old.notes : none;
    auto const& is = wanted.notes != nullptr ? *wanted.notes : none;
    return was.spelling != is.spelling &&
           (!is.spelling.empty() || was.spelled == spelling_kind::ambiguous_yaml);
}

inline bool is_same_scalar(node_ref old, node_ref wanted) {
    auto const& a = *old.value;
    auto const& b = *wanted.value;
    if (a.is_double() && b.is_double()) {
        return shortest_text(a.get_double()) == shortest_text(b.get_double());
    }
    // Bytes that are not UTF-8 are compared as they are written.
    return a.is_string() && b.is_string()
               ? a == b || json_scalar_text(old) == json_scalar_text(wanted)
               : a.is_double() == b.is_double() && a == b;
}

inline bool needs_no_edit(node_ref old, node_ref wanted, bool compares_spellings) {
    auto const& a = *old.value;
    auto const& b = *wanted.value;
    if (!a.is_structured() || a.kind() != b.kind() || child_count(a) != child_count(b)) {
        return is_same_scalar(old, wanted) && !(compares_spellings && is_respelled(old, wanted));
    }
    for (std::size_t i = 0; i < child_count(a); ++i) {
        auto const other = a.is_object() ? find_child(b, key_at(a, i)) : i;
        if (!other ||
            !needs_no_edit(child_at(old, i), child_at(wanted, *other), compares_spellings)) {
            return false;
        }
    }
    return true;
}

/// For each child of the wanted collection, the child of `old` that it stands for, if any.
inline std::vector<std::optional<std::size_t>> matching_children(node_ref old,
                                                                 edit_goal const& goal) {
    std::vector<std::optional<std::size_t>> matches;
    std::size_t number = 0;
    for (std::size_t i = 0; i < child_count(*goal.wanted.value); ++i) {
        if (old.value->is_object()) {
            matches.push_back(find_child(*old.value, key_at(*goal.wanted.value, i)));
            continue;
        }
        auto const* const notes = child_at(goal.wanted, i).notes;
        number = std::max<std::size_t>(
            number + 1, goal.is_first_round && notes != nullptr ? notes->item_number : 0);
        matches.push_back(number <= child_count(*old.value) ? std::optional{number - 1}
                                                            : std::nullopt);
    }
    return matches;
}

inline void plan_node(text_editor& editor, outline const& node, node_ref old, edit_goal const& goal,
                      bool in_brackets);

struct entry_changes {
    std::vector<bool> goes;           ///< A flag for each written entry.
    std::vector<std::size_t> added{}; ///< Places among the children of the wanted collection.
};

inline entry_changes plan_items(text_editor& editor, outline const& node, node_ref old,
                                edit_goal const& goal) {
    entry_changes changes{std::vector<bool>(node.children.size(), true)};
    auto const matches = matching_children(old, goal);
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (auto const match = matches[i]) {
            changes.goes.at(*match) = false;
            plan_node(editor, node.children.at(*match), child_at(old, *match),
                      goal_for_child(goal, i), !node.is_block);
        } else {
            changes.added.push_back(i);
        }
    }
    return changes;
}

/// A merged key is changed by writing it out, and removed by giving up the merge.
inline entry_changes plan_members(text_editor& editor, outline const& node, node_ref old,
                                  edit_goal const& goal) {
    auto const& wanted = *goal.wanted.value;
    std::map<std::string_view, outline const*> written;
    bool has_merge = false;
    for (auto const& child : node.children) {
        has_merge = has_merge || child.is_merge;
        if (!child.is_merge) {
            written[child.key] = &child;
        }
    }
    auto const old_keys = keys_of(*old.value);
    bool const ends_merge = !goal.is_off_focus && goal.focus.empty() &&
                            std::any_of(old_keys.begin(), old_keys.end(), [&](auto key) {
                                return !written.contains(key) && !find_child(wanted, key);
                            });
    entry_changes changes;
    for (auto const& child : node.children) {
        changes.goes.push_back(child.is_merge ? ends_merge : !find_child(wanted, child.key));
    }
    for (std::size_t i = 0; i < child_count(wanted); ++i) {
        auto const below = goal_for_child(goal, i);
        auto const was = find_member(old, key_at(wanted, i));
        if (auto const entry = written.find(key_at(wanted, i)); was && entry != written.end()) {
            plan_node(editor, *entry->second, *was, below, !node.is_block);
        } else if (!(has_merge && below.is_off_focus) &&
                   !(was && needs_no_edit(*was, below.wanted, goal.is_first_round))) {
            changes.added.push_back(i);
        }
    }
    return changes;
}

/// Whether the members that stand for a YAML tag, if there are any, stay as they are.
inline bool keeps_its_tag(node_ref old, node_ref wanted) {
    auto const form = tag_form_of(old);
    if (form != tag_form::object && form != tag_form::call) {
        return true;
    }
    auto const name = find_member(wanted, key_at(*old.value, 0));
    return name && *name->value == *child_at(old, 0).value &&
           (form == tag_form::object ||
            (child_count(*wanted.value) == 2 && find_child(*wanted.value, "args") == 1U));
}

/// `old` is what `node` is read as.
inline void plan_node(text_editor& editor, outline const& node, node_ref old, edit_goal const& goal,
                      bool in_brackets) {
    if ((node.kind == outline_kind::alias && goal.is_off_focus) ||
        needs_no_edit(old, goal.wanted, goal.is_first_round)) {
        return;
    }
    bool const has_same_tag = keeps_its_tag(old, goal.wanted);
    bool const is_call = has_same_tag && tag_form_of(old) == tag_form::call;
    auto const content = is_call ? child_at(old, 1) : old;
    auto const inner = is_call ? goal_for_child(goal, 1) : goal;
    bool const is_list = node.kind == outline_kind::list;
    if (!has_same_tag || (!is_list && node.kind != outline_kind::mapping) ||
        content.value->kind() != inner.wanted.value->kind()) {
        replace_node(editor, node, goal.wanted, in_brackets);
        return;
    }
    auto const [goes, added] = is_list ? plan_items(editor, node, content, inner)
                                       : plan_members(editor, node, content, inner);
    auto const going = static_cast<std::size_t>(std::count(goes.begin(), goes.end(), true));
    if (node.is_block && going == goes.size()) {
        replace_node(editor, node, goal.wanted, in_brackets);
    } else if (going > 0) {
        remove_entries(editor, node, goes);
    } else if (!added.empty()) {
        append_entries(editor, node, inner.wanted, added);
    }
}

} // namespace runlens::detail
