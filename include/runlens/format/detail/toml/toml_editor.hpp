#pragma once

// Plans edits to the text of a TOML file, where the statements of one table may lie far apart.

#include <runlens/core/limits.hpp>
#include <runlens/format/detail/editing/edit_plan.hpp>
#include <runlens/format/detail/toml/toml_outline.hpp>
#include <runlens/format/detail/toml/toml_writer.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The statements at or below a path of `depth` steps, in text order.
struct toml_part {
    std::size_t depth = 0;
    std::vector<toml_statement const*> statements{};
};

inline std::string toml_dotted_name(key_path_view steps) {
    std::string name;
    for (auto const& step : steps) {
        name = step.is_index ? name : toml_key(name, step.key);
    }
    return name;
}

inline void remove_toml_part(text_editor& editor, toml_part const& part) {
    for (auto const* const statement : part.statements) {
        editor.edits.push_back(without_lines(editor.text, statement->begin, statement->end));
    }
}

/// `lines` each end in `\n`, and go to the start of a line or to the end of the text.
inline void insert_toml_lines(text_editor& editor, std::size_t at, std::string_view lines) {
    auto const line_break = line_break_of(editor.text);
    text_edit edit{at, at, line_begin(editor.text, at) == at ? "" : line_break};
    for (char const c : lines) {
        edit.replacement += c == '\n' ? line_break : std::string(1, c);
    }
    editor.edits.push_back(std::move(edit));
}

/// A table or a list of tables becomes a section at the end of the part. Any other member follows
/// the last line that belongs to the table itself.
inline void add_toml_child(text_editor& editor, toml_part const& part, node_ref parent,
                           std::size_t index) {
    auto const text = editor.text;
    auto const& all = part.statements;
    auto const path = all.empty() ? key_path_view{} : key_path_view{all[0]->path}.first(part.depth);
    auto const name = toml_dotted_name(path);
    auto const part_end = part.depth == 0 ? text.size() : next_line_begin(text, all.back()->end);
    auto const child = child_at(parent, index);
    std::string lines;
    if (parent.value->is_array()) {
        lines = "\n[[" + name + "]]\n";
        append_toml_table(lines, name, child);
        insert_toml_lines(editor, part_end, lines);
        return;
    }
    auto const key = key_at(*parent.value, index);
    auto const own = std::find_if(all.rbegin(), all.rend(), [&](toml_statement const* statement) {
        return statement->section_depth <= part.depth;
    });
    bool const is_dotted = own != all.rend() && (*own)->section_depth < part.depth;
    if (!is_dotted && can_be_toml_section(*child.value)) {
        document member{boost::json::object{}};
        put_child(member.value, member.notes, key, copy_of(child));
        append_toml_table(lines, name, root_of(member));
        insert_toml_lines(editor, part_end, '\n' + lines);
        return;
    }
    auto const prefix = is_dotted ? toml_dotted_name(path.subspan((*own)->section_depth)) : "";
    append_dotted_toml(lines, toml_key(prefix, key), child);
    if (own != all.rend()) {
        insert_toml_lines(editor, next_line_begin(text, (*own)->end), lines);
    } else if (part.depth == 0) {
        insert_toml_lines(editor, all.empty() ? text.size() : 0, lines);
    } else {
        insert_toml_lines(editor, part_end, "\n[" + name + "]\n" + lines);
    }
}

/// A part that cannot become the wanted value is removed, and the next round adds that.
inline void plan_toml_part(text_editor& editor, toml_part const& part, node_ref old,
                           edit_goal const& goal) {
    auto const& wanted = *goal.wanted.value;
    if (needs_no_edit(old, goal.wanted, goal.is_first_round)) {
        return;
    }
    std::map<std::string, toml_part> below;
    for (auto const* const statement : part.statements) {
        if (statement->path.size() > part.depth) {
            auto& child = below[statement->path[part.depth].key];
            child.depth = part.depth + 1;
            child.statements.push_back(statement);
        } else if (statement->value) {
            plan_node(editor, *statement->value, old, goal, true);
            return;
        }
    }
    if (old.value->kind() != wanted.kind() || !can_be_toml_section(wanted)) {
        auto const* const items = old.value->is_array() ? wanted.if_array() : nullptr;
        if (items != nullptr && std::any_of(items->begin(), items->end(),
                                            [](auto const& item) { return item.is_object(); })) {
            throw error{error_code::unsupported, "a list of [[tables]] can take only tables"};
        }
        remove_toml_part(editor, part);
        return;
    }
    auto const edits_before = editor.edits.size();
    auto const matches = matching_children(old, goal);
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (auto const match = matches[i]) {
            auto const key = step_to_child(*old.value, *match).key;
            plan_toml_part(editor, below.at(key), child_at(old, *match), goal_for_child(goal, i));
            below.erase(key);
        }
    }
    for (auto const& entry : below) {
        remove_toml_part(editor, entry.second);
    }
    // Additions wait for a round in which the lines around them stay. Plain keys go first, as a
    // section's header would take them in.
    for (bool const as_section : {false, true}) {
        bool const is_settled = editor.edits.size() == edits_before;
        for (std::size_t i = 0; is_settled && i < matches.size(); ++i) {
            if (!matches[i] && can_be_toml_section(*child_at(goal.wanted, i).value) == as_section) {
                add_toml_child(editor, part, goal.wanted, i);
            }
        }
    }
}

/// TOML has no null, so such members are left out. format_losses.hpp reports them.
inline void drop_null_members(boost::json::value& value, annotation& notes) {
    notes.children.resize(child_count(value));
    for (auto i = child_count(value); i-- > 0;) {
        auto* const members = value.if_object();
        auto& child = members != nullptr ? members->begin()[i].value() : value.get_array()[i];
        if (members != nullptr && child.is_null()) {
            members->stable_erase(members->begin() + i);
            notes.children.erase(notes.children.begin() + static_cast<std::ptrdiff_t>(i));
        } else {
            drop_null_members(child, notes.children[i]);
        }
    }
}

inline edit_round plan_toml_edits(std::string_view text, std::size_t /*document*/,
                                  limits const& bounds, edit_goal const& goal) {
    auto tree = read_toml({text, nullptr}, bounds);
    auto const statements = outline_toml(text);
    toml_part whole;
    for (auto const& statement : statements) {
        whole.statements.push_back(&statement);
    }
    auto wanted = copy_of(goal.wanted);
    drop_null_members(wanted.value, wanted.notes);
    text_editor editor{text, file_format::toml};
    plan_toml_part(editor, whole, root_of(tree),
                   {.wanted = root_of(wanted), .is_first_round = goal.is_first_round});
    return {std::move(tree), std::move(editor.edits)};
}

} // namespace runlens::detail
