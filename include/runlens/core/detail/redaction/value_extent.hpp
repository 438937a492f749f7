#pragma once

// Where a name, a quotation or a value ends, in text that may be shell, JSON, YAML or Python.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace runlens::detail {

constexpr bool is_name_char(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.';
}

inline std::string_view leading_name(std::string_view text) {
    auto const end =
        std::find_if_not(text.begin(), text.end(), [](char c) { return is_name_char(c); });
    return text.substr(0, static_cast<std::size_t>(end - text.begin()));
}

/// `text` from its first character that is none of `skipped`.
inline std::string_view after_any(std::string_view text, std::string_view skipped) {
    return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

/// `text` less a leading `[0]`.
inline std::string_view after_index(std::string_view text) {
    auto const digits = text.starts_with('[') ? leading_digits(text.substr(1)).size() : 0;
    return digits > 0 && text.substr(digits + 1).starts_with(']') ? text.substr(digits + 2) : text;
}

/// Whether `text` starts with a quotation mark, or with a backslash that may escape one.
inline bool starts_with_mark(std::string_view text) {
    return text.starts_with('"') || text.starts_with('\'') || text.starts_with('\\');
}

/// One character, with the backslashes that escape it.
struct text_unit {
    std::size_t size = 1;
    std::string_view
        quote{}; ///< The value's end, if that is a quotation mark: `"`, `\"`, `\\\"`, `'\''`.
};

/// Each level of quoting doubles the backslashes before a mark and adds one, so their number tells
/// the level that the mark belongs to. `text` must not be empty.
inline text_unit first_unit(std::string_view text) {
    auto const escaped = after_any(text, "\\");
    auto const backslashes = text.size() - escaped.size();
    // These are the two ways to write an apostrophe inside a shell's single quotes.
    for (std::string_view const apostrophe : {"'\\''", "'\"'\"'"}) {
        if (escaped.starts_with(apostrophe)) {
            return {backslashes + apostrophe.size(), backslashes == 0 ? apostrophe : ""};
        }
    }
    if (!escaped.starts_with('"') && !escaped.starts_with('\'')) {
        bool const is_blank =
            backslashes % 2 == 1 && escaped.substr(0, 1).find_first_of("nrt ") == 0;
        return {std::max<std::size_t>(backslashes + (is_blank ? 1 : 0), 1)};
    }
    std::size_t quote_size = 1;
    for (auto left = backslashes; left % 2 == 1; left /= 2) {
        quote_size *= 2;
    }
    return {backslashes + 1, text.substr(backslashes + 1 - quote_size, quote_size)};
}

struct quotation {
    std::string_view quote{}; ///< Empty if the text starts with none.
    std::string_view inside{};
    std::size_t size = 0; ///< With its marks; 0 if it is never closed.
};

/// A search fails only for the last mark of its kind, so searching at every mark takes linear time.
inline quotation leading_quotation(std::string_view text) {
    auto const open = text.empty() ? text_unit{} : first_unit(text);
    for (auto at = open.size; !open.quote.empty() && at < text.size();) {
        auto const rest = text.substr(at);
        auto const unit = starts_with_mark(rest) ? first_unit(rest) : text_unit{.size = 1};
        at += unit.size;
        if (unit.quote == open.quote) {
            return {open.quote, text.substr(open.size, at - open.quote.size() - open.size), at};
        }
    }
    return {open.quote};
}

inline std::string_view without_quotes(std::string_view value) {
    auto const quoted = leading_quotation(value);
    return quoted.size != 0 && quoted.size == value.size() ? quoted.inside : value;
}

/// Whether `text` starts with punctuation that ends an item of a list, such as the comma of `,b=2`.
/// A password may hold the same characters, so what follows them decides.
inline bool starts_with_item_end(std::string_view text) {
    auto const next = text.substr(1);
    bool const is_closer = starts_with_any_of(text, {")", "]", "}"});
    if (!is_closer && !starts_with_any_of(text, {",", ";", "&"})) {
        return false;
    }
    if (next.empty() || is_space(next.front())) {
        return true;
    }
    if (is_closer) {
        return starts_with_any_of(next, {",", ";", ")", "]", "}"});
    }
    // A name in a connection string may hold spaces, as `User Id` does.
    auto const name_end = std::find_if_not(next.begin(), next.end(), [&](char c) {
        return is_name_char(c) || (c == ' ' && text.starts_with(';'));
    });
    auto const name_size = static_cast<std::size_t>(name_end - next.begin());
    return name_size == 0 ? !first_unit(next).quote.empty()
                          : starts_with_any_of(next.substr(name_size), {"=", ":"});
}

enum class value_end { at_space, at_space_or_item_end };

/// The value that `text` starts with. Quotes and brackets hold it together; if the one that it
/// starts with is never closed, it is all of `text`.
inline std::string_view leading_value(std::string_view text, value_end end) {
    bool const may_span_lines = starts_with_any_of(text, {"{", "["});
    std::size_t depth = 0;
    std::size_t at = 0;
    while (at < text.size()) {
        auto const rest = text.substr(at);
        char const c = rest.front();
        bool const is_end =
            is_space(c) || (end == value_end::at_space_or_item_end && starts_with_item_end(rest));
        if ((is_end && depth == 0) || (c == '\n' && !may_span_lines)) {
            break;
        }
        auto const quoted = leading_quotation(rest);
        if (at == 0 && !quoted.quote.empty() && quoted.size == 0) {
            return text;
        }
        if (contains("([{", {&c, 1})) {
            ++depth;
        } else if (depth > 0 && contains(")]}", {&c, 1})) {
            --depth;
        }
        at += std::max(quoted.size, first_unit(rest).size);
    }
    return text.substr(0, at);
}

/// The rest of a line of YAML, with the lines that lie under its key, which is at `indent`.
inline std::string_view leading_block(std::string_view text, std::size_t indent) {
    auto end = text.find('\n');
    while (end != std::string_view::npos) {
        auto const next = text.substr(end + 1);
        auto const content = after_any(next, " \t");
        auto const depth = next.size() - content.size();
        bool const is_under = depth > indent || (depth == indent && content.starts_with("- "));
        if (!is_under && !starts_with_any_of(content, {"\n", "\r", "#"})) {
            break;
        }
        end = text.find('\n', end + 1);
    }
    return text.substr(0, end);
}

/// A value of an ODBC or ADO.NET connection string. It may hold spaces; in quotes or braces it may
/// hold `;` too, and its closing character doubled.
inline std::string_view leading_connection_value(std::string_view text) {
    std::size_t at = 0;
    if (starts_with_any_of(text, {"{", "'", "\""})) {
        char const close = text.front() == '{' ? '}' : text.front();
        at = text.find(close, 1);
        while (at < text.size() - 1 && text[at + 1] == close) {
            at = text.find(close, at + 2);
        }
    }
    return text.substr(0, text.find_first_of(";\r\n", at));
}

} // namespace runlens::detail
