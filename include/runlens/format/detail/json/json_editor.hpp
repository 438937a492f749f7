#pragma once

// Plans edits to the text of a JSON file.

#include <runlens/core/limits.hpp>
#include <runlens/format/detail/editing/edit_plan.hpp>
#include <runlens/format/detail/editing/outline.hpp>
#include <runlens/format/detail/json/json_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The text must have passed `read_json`, which bounds the recursion.
inline outline outline_json(std::string_view text, std::size_t at) {
    auto const token_from = [&](std::size_t from) {
        return next_token(text, from, file_format::json);
    };
    outline node{.begin = at, .entry_begin = at};
    if (text[at] != '[' && text[at] != '{') {
        node.end = text[at] == '"' ? json_lexeme_end(text, at)
                                   : std::min(text.find_first_of(" \t\r\n,]}/", at), text.size());
        return node;
    }
    node.kind = text[at] == '[' ? outline_kind::list : outline_kind::mapping;
    for (at = token_from(at + 1); text.at(at) != ']' && text[at] != '}';) {
        auto child = outline_json(text, at);
        if (node.kind == outline_kind::mapping) {
            auto const key = boost::json::parse(text.substr(at, child.end - at));
            child = outline_json(text, token_from(token_from(child.end) + 1));
            child.key = key.as_string().subview();
            child.entry_begin = at;
        }
        at = token_from(child.end);
        at = text.at(at) == ',' ? token_from(at + 1) : at;
        node.children.push_back(std::move(child));
    }
    node.end = at + 1;
    return node;
}

inline edit_round plan_json_edits(std::string_view text, std::size_t /*document*/,
                                  limits const& bounds, edit_goal const& goal) {
    std::vector<diagnostic> ignored;
    auto tree = read_json({text, nullptr}, bounds, ignored);
    text_editor editor{text, file_format::json};
    plan_node(editor, outline_json(text, next_token(text, 0, editor.format)), root_of(tree), goal,
              true);
    return {std::move(tree), std::move(editor.edits)};
}

} // namespace runlens::detail
