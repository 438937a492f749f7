#pragma once

#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/format/detail/value_forms.hpp>

#include <toml++/toml.h>

#include <algorithm>
#include <cstddef>
#include <locale>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The end of the string or comment that starts at `at`, or else `at + 1`.
inline std::size_t toml_lexeme_end(std::string_view text, std::size_t at) {
    if (text[at] == '#') {
        return std::min(text.find('\n', at), text.size());
    }
    if (text[at] != '"' && text[at] != '\'') {
        return at + 1;
    }
    std::string const triple_quote(3, text[at]);
    auto const quote =
        text.substr(at, text.substr(at).starts_with(triple_quote) ? triple_quote.size() : 1);
    bool const has_escapes = quote.front() == '"';
    for (at += quote.size(); at < text.size() && !text.substr(at).starts_with(quote); ++at) {
        if (has_escapes && text[at] == '\\') {
            ++at;
        }
    }
    // A string in three quotes may itself end in quotes.
    return quote.size() == 1 ? at + 1 : std::min(text.find_first_not_of(quote, at), text.size());
}

/// The end of the string, number, date or bare key that starts at `at`.
inline std::size_t toml_scalar_end(std::string_view text, std::size_t at) {
    if (text[at] == '"' || text[at] == '\'') {
        return toml_lexeme_end(text, at);
    }
    // A date may have a space in it.
    auto const end = std::min(text.find_first_of(",[]{}=#\"'\r\n", at), text.size());
    return at + trim(text.substr(at, end - at)).size();
}

/// The text of each word without quotes, by its line and column.
using toml_words = std::map<std::pair<std::size_t, std::size_t>, std::string_view>;

inline toml_words find_toml_words(source_text const& source) {
    toml_words words;
    line_counter lines{source};
    for (std::size_t at = 0; at < source.text.size();) {
        char const c = source.text[at];
        if (!is_digit(c) && !is_letter(c) && c != '+' && c != '-') {
            at = toml_lexeme_end(source.text, at);
            continue;
        }
        auto const place = lines.at(at);
        auto const end = toml_scalar_end(source.text, at);
        words[{place.line, place.column}] = source.text.substr(at, end - at);
        at = end;
    }
    return words;
}

/// toml++ bounds brackets but not dotted keys, and overflows the stack on a long run of those.
inline void check_toml_nesting(source_text const& source, limits const& bounds) {
    // This holds the depth inside each open bracket. Each dot of the current key adds a level.
    std::vector<std::size_t> enclosing{0};
    std::size_t dots = 0;
    for (std::size_t at = 0; at < source.text.size(); at = toml_lexeme_end(source.text, at)) {
        char const c = source.text[at];
        if (c == '[' || c == '{') {
            enclosing.push_back(enclosing.back() + std::exchange(dots, 0) + 1);
        } else if ((c == ']' || c == '}') && enclosing.size() > 1) {
            enclosing.pop_back();
        } else if (c == '\n' || c == ',') {
            dots = 0;
        } else if (c == '.') {
            ++dots;
        }
        if (enclosing.back() + dots > bounds.nesting_depth) {
            check_nesting(enclosing.back() + dots, bounds, line_counter{source}.at(at));
        }
    }
}

inline document toml_scalar(toml::node const& node, annotation place, toml_words const& words) {
    if (auto const* const text = node.as_string()) {
        return {string_value(text->get()), std::move(place)};
    }
    if (auto const word = words.find({node.source().begin.line, node.source().begin.column});
        word != words.end() && !node.is_boolean()) {
        place.spelled = spelling_kind::json_or_toml;
        place.spelling = word->second;
    }
    if (auto const* const integer = node.as_integer()) {
        return {integer->get(), std::move(place)};
    }
    if (auto const* const real = node.as_floating_point()) {
        return {real->get(), std::move(place)};
    }
    if (auto const* const truth = node.as_boolean()) {
        return {truth->get(), std::move(place)};
    }
    std::ostringstream date;
    date.imbue(std::locale::classic());
    if (auto const* const day = node.as_date()) {
        date << day->get();
    } else if (auto const* const time = node.as_time()) {
        date << time->get();
    } else if (auto const* const both = node.as_date_time()) {
        date << both->get();
    }
    place.spelled = spelling_kind::toml_date;
    place.spelling = place.spelling.empty() ? date.str() : place.spelling;
    return {string_value(place.spelling), place};
}

inline document toml_tree(toml::node const& node, toml::source_position at,
                          source_text const& source, toml_words const& words) {
    annotation place{source.file, at.line, at.column};
    if (auto const* const items = node.as_array()) {
        document list{boost::json::array{}, place};
        for (auto const& item : *items) {
            put_child(list.value, list.notes, {},
                      toml_tree(item, item.source().begin, source, words));
        }
        return list;
    }
    if (!node.is_table()) {
        return toml_scalar(node, std::move(place), words);
    }
    // toml++ sorts keys by name, so their order is recovered from their places.
    std::multimap<toml::source_position, toml::table::const_iterator> members;
    for (auto member = node.as_table()->begin(); member != node.as_table()->end(); ++member) {
        members.insert({member->first.source().begin, member});
    }
    document table{boost::json::object{}, place};
    for (auto const& [position, member] : members) {
        put_child(table.value, table.notes, member->first.str(),
                  toml_tree(member->second, position, source, words));
    }
    return table;
}

inline document read_toml(source_text const& source, limits const& bounds) {
    check_toml_nesting(source, bounds);
    try {
        return toml_tree(toml::parse(source.text), {1, 1}, source, find_toml_words(source));
    } catch (toml::parse_error const& failure) {
        auto const at = failure.source().begin;
        throw_syntax(source, {source.file, at.line, at.column},
                     "not valid TOML: " + std::string{failure.description()});
    }
}

} // namespace runlens::detail
