#pragma once

// Replaces, removes and adds entries in the text of a document, and leaves every other byte alone.

#include <runlens/core/error.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/editing/outline.hpp>
#include <runlens/format/detail/json/json_writer.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/toml/toml_writer.hpp>
#include <runlens/format/detail/yaml/yaml_writer.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct text_editor {
    std::string_view text;
    file_format format;
    std::vector<text_edit> edits{};
    std::set<std::size_t> kept_anchors{}; ///< Where the replaced nodes begin whose anchors stay.
};

/// A link back to what holds it has no value in the tree, so its text cannot be made anew.
inline void require_writable(node_ref node) {
    if (node.notes != nullptr && node.notes->spelled == spelling_kind::alias_cycle) {
        throw error{error_code::unsupported, "an alias that forms a cycle cannot be copied"};
    }
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        require_writable(child_at(node, i));
    }
}

inline std::string one_line_text(file_format format, node_ref node, bool in_brackets) {
    require_writable(node);
    std::string out;
    if (format == file_format::json) {
        append_json(out, node, {});
    } else if (format == file_format::toml) {
        append_inline_toml(out, node);
    } else {
        out = flow_yaml(node, in_brackets);
    }
    return out;
}

/// A child of `parent`, with its key, as it stands between brackets.
inline std::string bracketed_entry(file_format format, node_ref parent, std::size_t index) {
    auto const child = child_at(parent, index);
    std::string out;
    if (parent.value->is_object()) {
        auto const key = key_at(*parent.value, index);
        if (format == file_format::json) {
            append_quoted(out, key);
            out += ": ";
        } else {
            out = format == file_format::toml ? toml_key({}, key) + " = "
                                              : yaml_key(key, child, true, " ") + ' ';
        }
    }
    return out + one_line_text(format, child, true);
}

inline text_edit without_lines(std::string_view text, std::size_t begin, std::size_t end) {
    return {line_begin(text, begin), next_line_begin(text, end)};
}

/// The anchor stays, so that its aliases follow. An alias is replaced alone.
inline void replace_node(text_editor& editor, outline const& node, node_ref value,
                         bool in_brackets) {
    auto const text = editor.text;
    text_edit edit{node.begin, node.end, one_line_text(editor.format, value, in_brackets)};
    if (!node.anchor.empty()) {
        edit.replacement.insert(0, '&' + node.anchor + ' ');
        editor.kept_anchors.insert(node.begin);
    }
    if (node.is_block && node.entry_begin < node.children.front().entry_begin &&
        starts_its_line(text, node.children.front().entry_begin)) {
        // The value moves up to its key or its dash, before any comment there.
        edit.begin = node.key_end > 0 ? text.find(':', node.key_end) + 1
                                      : std::min(node.entry_begin + 1, node.begin);
        auto const key_line = text.substr(0, line_end(text, edit.begin));
        edit.end = before_spaces(text, std::min(key_line.find('#', edit.begin), key_line.size()));
        if (node.begin > key_line.size() && node.begin < node.children.front().entry_begin) {
            editor.edits.push_back(without_lines(text, node.begin, node.begin));
        }
        for (auto const& child : node.children) {
            editor.edits.push_back(without_lines(text, child.entry_begin, child.end));
        }
    }
    if (editor.format == file_format::yaml && edit.begin > 0 &&
        (text[edit.begin - 1] == ':' || text[edit.begin - 1] == '-')) {
        edit.replacement.insert(0, " ");
    }
    editor.edits.push_back(edit);
}

inline std::optional<std::size_t> comma_after(text_editor const& editor, outline const& entry) {
    auto const next = next_token(editor.text, entry.end, editor.format);
    return editor.text.substr(next).starts_with(',') ? std::optional{next} : std::nullopt;
}

/// The end of the line, if only a comment lies between `at` and it.
inline std::optional<std::size_t> free_line_end(text_editor const& editor, std::size_t at) {
    auto const text = editor.text;
    at = after_spaces(text, after_comment(text, after_spaces(text, at), editor.format));
    return at == text.size() || is_space(text[at]) ? std::optional{at} : std::nullopt;
}

/// An entry that has its lines to itself goes with them, and so with the comment after it.
inline void remove_bracketed_entry(text_editor& editor, outline const& entry, bool is_at_end) {
    auto const text = editor.text;
    auto end = entry.end;
    if (auto const comma = comma_after(editor, entry); comma == after_spaces(text, end)) {
        end = *comma + 1;
    } else if (comma) {
        editor.edits.push_back({*comma, *comma + 1});
    }
    auto const rest = free_line_end(editor, end);
    bool const is_first = starts_its_line(text, entry.entry_begin);
    if (rest && is_first) {
        editor.edits.push_back(without_lines(text, entry.entry_begin, *rest));
    } else if (is_at_end && !is_first) {
        editor.edits.push_back({before_spaces(text, entry.entry_begin), end});
    } else {
        editor.edits.push_back({entry.entry_begin, is_at_end ? end : after_spaces(text, end)});
    }
}

/// `goes` has a flag for each child. In a block, one child must stay.
inline void remove_entries(text_editor& editor, outline const& parent,
                           std::vector<bool> const& goes) {
    auto const text = editor.text;
    auto const& entries = parent.children;
    auto const kept_end =
        static_cast<std::size_t>(goes.rend() - std::find(goes.rbegin(), goes.rend(), false));
    for (std::size_t i = 0; i < entries.size(); ++i) {
        auto const& entry = entries[i];
        if (!goes[i]) {
            continue;
        }
        if (!parent.is_block) {
            remove_bracketed_entry(editor, entry, i >= kept_end);
        } else if (starts_its_line(text, entry.entry_begin)) {
            editor.edits.push_back(without_lines(text, entry.entry_begin, entry.end));
        } else {
            // The entry shares its line with a dash, to which the next entry moves up.
            auto const next = after_spaces(text, next_line_begin(text, entry.end));
            bool const moves_up = !goes[i + 1] && next == entries[i + 1].entry_begin;
            editor.edits.push_back(
                {entry.entry_begin, moves_up ? next : line_end(text, entry.end)});
        }
    }
    if (!parent.is_block && kept_end > 0 && !comma_after(editor, entries.back())) {
        if (auto const comma = comma_after(editor, entries[kept_end - 1])) {
            editor.edits.push_back({*comma, *comma + 1});
        }
    }
}

inline void append_block_entries(text_editor& editor, outline const& parent, node_ref wanted,
                                 std::vector<std::size_t> const& added) {
    auto const text = editor.text;
    auto const& last = parent.children.back();
    auto const line_break = line_break_of(text) +
                            std::string(last.entry_begin - line_begin(text, last.entry_begin), ' ');
    text_edit edit{line_end(text, last.end), line_end(text, last.end)};
    for (auto const index : added) {
        require_writable(child_at(wanted, index));
        edit.replacement += line_break;
        append_block_entry(edit.replacement, wanted, index, line_break);
    }
    editor.edits.push_back(edit);
}

/// Adds the children of `wanted` that `added` numbers, laid out as the last entry is.
inline void append_entries(text_editor& editor, outline const& parent, node_ref wanted,
                           std::vector<std::size_t> const& added) {
    if (parent.is_block) {
        append_block_entries(editor, parent, wanted, added);
        return;
    }
    auto const text = editor.text;
    auto const entries = [&](std::string const& separator) {
        std::string out;
        for (auto const index : added) {
            out += (out.empty() ? "" : separator) + bracketed_entry(editor.format, wanted, index);
        }
        return out;
    };
    if (parent.children.empty()) {
        editor.edits.push_back({parent.end - 1, parent.end - 1, entries(", ")});
        return;
    }
    auto const& last = parent.children.back();
    auto const comma = comma_after(editor, last);
    auto const rest = free_line_end(editor, comma ? *comma + 1 : last.end);
    if (!rest || !starts_its_line(text, last.entry_begin)) {
        editor.edits.push_back({last.end, last.end, ", " + entries(", ")});
        return;
    }
    auto const margin = line_begin(text, last.entry_begin);
    auto const line_break =
        line_break_of(text).append(text.substr(margin, last.entry_begin - margin));
    if (!comma) {
        editor.edits.push_back({last.end, last.end, ","});
    }
    editor.edits.push_back(
        {*rest, *rest, line_break + entries(',' + line_break) + (comma ? "," : "")});
}

} // namespace runlens::detail
