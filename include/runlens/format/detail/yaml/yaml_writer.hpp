#pragma once

// YAML that versions 1.1 and 1.2 read alike.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/number_spelling.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/escape.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Errs on the side of quotes: whatever starts like a number or an indicator gets them.
inline bool is_safe_plain_yaml(std::string_view text, bool in_flow) {
    if (text.empty() || printable(text) != text) {
        return false;
    }
    bool const starts_well = (is_identifier_char(text.front()) && !is_digit(text.front())) ||
                             starts_with_any_of(text, {"/", "$", "./", "../"}) ||
                             (text.size() > 2 && text.starts_with("--") && is_letter(text[2]));
    return starts_well && text.back() != ' ' && text.back() != ':' &&
           !contains_any_of(text, {": ", " #"}) &&
           !(in_flow && text.find_first_of(",[]{}:?") != std::string_view::npos) &&
           !is_any_of(to_lower(text),
                      {"y", "n", "yes", "no", "on", "off", "true", "false", "null"});
}

inline std::string yaml_string(std::string_view text, bool in_flow) {
    if (is_safe_plain_yaml(text, in_flow)) {
        return std::string{text};
    }
    std::string quoted;
    append_quoted(quoted, text);
    return quoted;
}

inline std::string yaml_scalar_text(node_ref node, bool in_flow) {
    auto const& value = *node.value;
    auto const spelled = node.notes != nullptr ? node.notes->spelled : spelling_kind::none;
    if (spelled == spelling_kind::ambiguous_yaml || spelled == spelling_kind::plain_yaml ||
        (spelled == spelling_kind::toml_date && contains(node.notes->spelling, "-"))) {
        auto const& typed = node.notes->spelling;
        // An override may give `1:`, which would be a key.
        if (!typed.ends_with(':') && printable(typed) == typed &&
            !(in_flow && typed.find_first_of(",[]{}?") != std::string::npos)) {
            return typed;
        }
    }
    if (auto const number = yaml_spelling(node)) {
        return *number;
    }
    if (value.is_string()) {
        return yaml_string(value.get_string(), in_flow);
    }
    if (!value.is_double()) {
        return value.is_null() ? "null" : scalar_text(value);
    }
    double const real = value.get_double();
    if (std::isnan(real)) {
        return ".nan";
    }
    if (std::isinf(real)) {
        return real > 0 ? ".inf" : "-.inf";
    }
    return pointed_text(real);
}

/// Writes a key with its colon. `line_break` must lead to the key's column.
inline std::string yaml_key(std::string_view key, node_ref member, bool in_flow,
                            std::string const& line_break) {
    // Parsers look only 1,024 characters ahead for the colon.
    constexpr std::size_t longest_simple_key = 1000;
    bool const as_written = member.notes != nullptr && member.notes->plain_key && !key.empty() &&
                            key.find_first_of(",[]{}:?\n") == std::string_view::npos;
    auto const text = as_written ? std::string{key} : yaml_string(key, in_flow);
    return text.size() > longest_simple_key ? "? " + text + line_break + ":" : text + ":";
}

inline std::string yaml_tag_text(std::string_view tag) {
    bool const is_short = tag.starts_with('!');
    std::size_t const handle = tag.starts_with("!!") ? 2 : 1;
    std::string out{is_short ? tag.substr(0, handle) : "!<"};
    for (char const c : tag.substr(is_short ? handle : 0)) {
        bool const is_safe = is_letter(c) || is_digit(c) || contains("-_./:;?@&=+$~*'()", {&c, 1});
        out += is_safe ? std::string(1, c) : '%' + to_hex(static_cast<unsigned char>(c), 2);
    }
    return is_short ? out : out + '>';
}

/// A node as YAML has it, where the tree has made data of its tag.
struct tagged_yaml {
    std::string tag; ///< Empty for a node that has none.
    node_ref content;
    std::size_t first_child = 0; ///< Any child before it is the tag.
};

inline tagged_yaml split_yaml_tag(node_ref node) {
    static boost::json::value const nothing = "";
    auto const& value = *node.value;
    if (node.notes == nullptr || !node.notes->tag) {
        return {{}, node};
    }
    auto const& kind = *node.notes->tag;
    auto const form = node.notes->tagged;
    if (form == tag_form::beside) {
        return {yaml_tag_text(kind), node};
    }
    if (form == tag_form::name) {
        return {yaml_tag_text(kind + ':' + scalar_text(value)), {&nothing}};
    }
    auto const* const name =
        find_child(value, kind) == 0U ? child_at(node, 0).value->if_string() : nullptr;
    if (name == nullptr || name->empty()) {
        return {{}, node};
    }
    auto const tag = yaml_tag_text(kind + ':' + std::string{name->subview()});
    if (form == tag_form::call && child_count(value) == 2 && key_at(value, 1) == "args") {
        auto const arguments = child_at(node, 1);
        auto const& given = *arguments.value;
        if (!given.is_object() && given != "" && split_yaml_tag(arguments).tag.empty()) {
            return {tag, arguments};
        }
    }
    return {tag, node, 1};
}

/// Writes a node on one line, with brackets around collections.
inline std::string flow_yaml(node_ref tagged, bool in_flow) {
    auto const [tag, node, first] = split_yaml_tag(tagged);
    auto out = tag.empty() ? tag : tag + ' ';
    if (!node.value->is_structured()) {
        return out + yaml_scalar_text(node, in_flow);
    }
    bool const is_object = node.value->is_object();
    out += is_object ? '{' : '[';
    for (auto i = first; i < child_count(*node.value); ++i) {
        auto const child = child_at(node, i);
        out += i == first ? "" : ", ";
        if (is_object) {
            out += yaml_key(key_at(*node.value, i), child, true, " ") + ' ';
        }
        out += flow_yaml(child, true);
    }
    return out + (is_object ? '}' : ']');
}

inline void append_block_yaml(std::string& out, node_ref tagged, std::string const& line_break);

/// Appends a child of `parent`, with its key or its dash.
inline void append_block_entry(std::string& out, node_ref parent, std::size_t index,
                               std::string const& line_break) {
    auto const child = child_at(parent, index);
    auto const deeper = line_break + "  ";
    if (parent.value->is_array()) {
        out += "- ";
    } else {
        out += yaml_key(key_at(*parent.value, index), child, false, line_break);
        out += child_count(*child.value) == 0 || !split_yaml_tag(child).tag.empty() ? " " : deeper;
    }
    append_block_yaml(out, child, deeper);
}

/// Appends a node whose first line is already indented, with no final line break.
inline void append_block_yaml(std::string& out, node_ref tagged, std::string const& line_break) {
    auto const [tag, node, first] = split_yaml_tag(tagged);
    if (child_count(*node.value) == first) {
        out += flow_yaml(tagged, false);
        return;
    }
    out += tag;
    for (auto i = first; i < child_count(*node.value); ++i) {
        out += i == first && tag.empty() ? "" : line_break;
        append_block_entry(out, node, i, line_break);
    }
}

inline std::string write_yaml(node_ref root) {
    std::string out;
    append_block_yaml(out, root, "\n");
    return out + '\n';
}

} // namespace runlens::detail
