#pragma once

// The statements of a TOML text, which must have passed `read_toml`.

#include <runlens/format/detail/editing/outline.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/detail/toml/toml_reader.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A `[header]`, a `[[header]]` or a `key = value`.
struct toml_statement {
    key_path path;             ///< From the root, with a number for each table of a list.
    std::size_t section_depth; ///< So many steps of `path` come from a header.
    std::size_t begin;
    std::size_t end;
    std::optional<outline> value{};
};

/// Reads a dotted key, and moves `at` to the `=` or `]` after it.
inline key_path take_toml_key(std::string_view text, std::size_t& at) {
    auto const begin = at;
    while (text.at(at) != '=' && text[at] != ']') {
        at = toml_lexeme_end(text, at);
    }
    auto const parsed = toml::parse(std::string{text.substr(begin, at - begin)} + "=0");
    key_path steps;
    for (auto const* table = &parsed; table != nullptr; table = table->begin()->second.as_table()) {
        steps.push_back({std::string{table->begin()->first.str()}});
    }
    return steps;
}

inline outline outline_toml_value(std::string_view text, std::size_t at) {
    auto const token_from = [&](std::size_t from) {
        return next_token(text, from, file_format::toml);
    };
    outline node{.begin = at, .entry_begin = at};
    if (text.at(at) != '[' && text[at] != '{') {
        node.end = toml_scalar_end(text, at);
        return node;
    }
    bool const is_list = text[at] == '[';
    node.kind = is_list ? outline_kind::list : outline_kind::mapping;
    for (at = token_from(at + 1); text.at(at) != ']' && text[at] != '}';) {
        auto const entry_begin = at;
        auto const key = is_list ? key_path(1) : take_toml_key(text, at);
        auto child = outline_toml_value(text, is_list ? at : token_from(at + 1));
        child.entry_begin = entry_begin;
        child.key = key.front().key;
        node.kind = key.size() > 1 ? outline_kind::whole : node.kind;
        at = token_from(child.end);
        at = text.at(at) == ',' ? token_from(at + 1) : at;
        node.children.push_back(std::move(child));
    }
    node.end = at + 1;
    return node;
}

/// `list_sizes` counts the tables so far of each list, by its path.
inline key_path toml_header_path(key_path const& keys, bool adds_table,
                                 std::map<std::string, std::size_t>& list_sizes) {
    key_path path;
    for (auto const& key : keys) {
        path.push_back(key);
        if (adds_table && &key == &keys.back()) {
            ++list_sizes[path_text(path)];
        }
        if (auto const list = list_sizes.find(path_text(path)); list != list_sizes.end()) {
            path.push_back({std::to_string(list->second - 1), true});
        }
    }
    return path;
}

inline std::vector<toml_statement> outline_toml(std::string_view text) {
    std::vector<toml_statement> statements;
    std::map<std::string, std::size_t> list_sizes;
    key_path section;
    for (auto at = next_token(text, 0, file_format::toml); at < text.size();
         at = next_token(text, statements.back().end, file_format::toml)) {
        auto const begin = at;
        if (text[at] == '[') {
            std::size_t const brackets = text.substr(at).starts_with("[[") ? 2 : 1;
            at += brackets;
            section = toml_header_path(take_toml_key(text, at), brackets == 2, list_sizes);
            statements.push_back({section, section.size(), begin, at + brackets});
            continue;
        }
        auto path = section;
        auto const keys = take_toml_key(text, at);
        path.insert(path.end(), keys.begin(), keys.end());
        auto value = outline_toml_value(text, after_spaces(text, at + 1));
        statements.push_back({std::move(path), section.size(), begin, value.end, std::move(value)});
    }
    return statements;
}

} // namespace runlens::detail
