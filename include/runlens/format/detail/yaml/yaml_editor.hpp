#pragma once

// Plans edits to the text of a YAML file.

#include <runlens/core/limits.hpp>
#include <runlens/format/detail/editing/edit_plan.hpp>
#include <runlens/format/detail/editing/outline.hpp>
#include <runlens/format/detail/yaml/yaml_events.hpp>
#include <runlens/format/detail/yaml/yaml_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A block scalar takes in the line breaks after it, though only `|+` makes them a part of it.
inline std::size_t scalar_end(yaml_item const& item, std::string_view text) {
    auto end = item.end;
    if (item.text.ends_with("\n\n") && text[end - 1] == '\n') {
        return end - (text[end - 2] == '\r' ? 2 : 1);
    }
    while (end > item.begin && is_space(text[end - 1])) {
        --end;
    }
    return end;
}

/// The text must have passed `yaml_reader`, which bounds the recursion.
inline outline outline_yaml(yaml_events& events, yaml_item const& item, std::string_view text) {
    outline node{.begin = item.begin, .end = item.end, .entry_begin = item.begin};
    if (item.type == YAML_ALIAS_EVENT) {
        node.kind = outline_kind::alias;
        return node;
    }
    node.anchor = item.anchor;
    if (item.type == YAML_SCALAR_EVENT) {
        node.end = scalar_end(item, text);
        return node;
    }
    bool const is_list = item.type == YAML_SEQUENCE_START_EVENT;
    node.kind = is_list ? outline_kind::list : outline_kind::mapping;
    node.is_block = !item.is_flow;
    // libyaml starts a list that is not indented after its first dash, and any other before it.
    auto done = is_list && !text.substr(item.end).starts_with('-') ? item.end - 1 : item.end;
    auto next = events.next();
    for (; next.type != YAML_MAPPING_END_EVENT && next.type != YAML_SEQUENCE_END_EVENT;
         next = events.next()) {
        auto child = outline_yaml(events, is_list ? next : events.next(), text);
        child.entry_begin = node.is_block ? next_token(text, done, file_format::yaml) : next.begin;
        if (!is_list) {
            child.key = next.text;
            child.key_end = next.end;
            child.is_merge = next.is_plain && next.text == "<<";
        }
        done = child.end;
        node.children.push_back(std::move(child));
    }
    node.end = node.is_block ? done : next.end;
    if (item.is_flow && next.begin == next.end) {
        // The pair in `[a: 1]`, which has no brackets of its own.
        node.kind = outline_kind::whole;
        node.end = done;
    }
    return node;
}

inline outline outline_yaml_document(std::string_view text, std::size_t index) {
    yaml_events events{{text, nullptr}};
    for (std::size_t started = 0; started <= index;) {
        if (events.next().type == YAML_DOCUMENT_START_EVENT) {
            ++started;
        }
    }
    return outline_yaml(events, events.next(), text);
}

/// An alias whose anchor is edited away is replaced by what it stood for.
inline void write_out_orphans(text_editor& editor, yaml_document const& parsed) {
    auto const planned = editor.edits;
    auto const is_edited = [&](std::size_t at) {
        return std::any_of(planned.begin(), planned.end(), [at](text_edit const& edit) {
            return edit.begin <= at && at < edit.end;
        });
    };
    for (auto const& alias : parsed.aliases) {
        if (!editor.kept_anchors.contains(alias.anchor_begin) && is_edited(alias.anchor_begin) &&
            !is_edited(alias.begin)) {
            auto const value = root_of(parsed.anchored.at(alias.anchor_begin));
            editor.edits.push_back(
                {alias.begin, alias.end, one_line_text(editor.format, value, true)});
        }
    }
}

/// The first entries of a document that has none. `at` is where the document ends.
inline text_edit first_entries(std::string_view text, std::size_t at, node_ref wanted) {
    auto const line_break = line_break_of(text);
    text_edit edit{at, at, line_begin(text, at) == at ? "" : line_break};
    append_block_yaml(edit.replacement, wanted, line_break);
    edit.replacement += line_break;
    return edit;
}

inline edit_round plan_yaml_edits(std::string_view text, std::size_t index, limits const& bounds,
                                  edit_goal const& goal) {
    auto documents = yaml_reader{{text, nullptr}, bounds}.read_all();
    bool const is_absent = documents.empty();
    auto parsed = is_absent ? yaml_document{.end = text.size()} : std::move(documents.at(index));
    auto const root = is_absent ? outline{.begin = text.size(), .end = text.size()}
                                : outline_yaml_document(text, index);
    text_editor editor{text, file_format::yaml};
    if (parsed.tree.value.is_null() && *goal.wanted.value == boost::json::object{}) {
        parsed.tree.value.emplace_object();
    } else if (root.begin == root.end && !goal.wanted.value->is_null()) {
        editor.edits.push_back(first_entries(text, root.begin, goal.wanted));
    } else {
        plan_node(editor, root, root_of(parsed.tree), goal, false);
        write_out_orphans(editor, parsed);
    }
    return {std::move(parsed.tree), std::move(editor.edits), parsed.begin, parsed.end};
}

} // namespace runlens::detail
