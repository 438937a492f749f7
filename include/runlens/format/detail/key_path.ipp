#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/key_path.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace runlens::detail {

RUNLENS_INLINE std::string path_with_key(std::string path, std::string_view key) {
    path += path.empty() ? "" : ".";
    if (!key.empty() && key.find_first_of(".[]\"'=") == std::string_view::npos) {
        return path.append(key);
    }
    path += '"';
    for (char const c : key) {
        if (c == '"' || c == '\\') {
            path += '\\';
        }
        path += c;
    }
    return path + '"';
}

RUNLENS_INLINE std::string path_with_index(std::string const& path, std::size_t index) {
    return path + '[' + std::to_string(index) + ']';
}

RUNLENS_INLINE std::string path_text(key_path_view steps, std::string path) {
    for (auto const& step : steps) {
        path = step.is_index ? path + '[' + step.key + ']' : path_with_key(path, step.key);
    }
    return path;
}

RUNLENS_INLINE key_path key_path_parser::parse(bool stop_at_equals) {
    std::string_view const enders = stop_at_equals ? ".[=" : ".[";
    key_path steps;
    while (!rest_.empty() && !(stop_at_equals && rest_.front() == '=')) {
        if (take('[')) {
            steps.push_back(at_quote() ? path_step{quoted()} : path_step{index(), true});
            expect(take(']'), "a closing ]");
        } else {
            expect(steps.empty() || take('.'), "a . or [ between keys");
            steps.push_back({at_quote() ? quoted() : bare(enders)});
        }
    }
    return steps;
}

RUNLENS_INLINE void key_path_parser::expect(bool found, char const* what) const {
    if (!found) {
        throw error{error_code::invalid_argument,
                    "'" + std::string{text_} + "' is no key path: expected " + what};
    }
}

RUNLENS_INLINE bool key_path_parser::take(char wanted) {
    bool const found = rest_.starts_with(wanted);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
}

RUNLENS_INLINE std::string key_path_parser::quoted() {
    char const quote = rest_.front();
    rest_.remove_prefix(1);
    std::string key;
    for (; !take(quote); rest_.remove_prefix(1)) {
        take('\\');
        expect(!rest_.empty(), "a closing quote");
        key += rest_.front();
    }
    return key;
}

RUNLENS_INLINE std::string key_path_parser::bare(std::string_view enders) {
    std::string key{rest_.substr(0, rest_.find_first_of(enders))};
    expect(!key.empty(), "a key");
    rest_.remove_prefix(key.size());
    return key;
}

RUNLENS_INLINE std::string key_path_parser::index() {
    auto digits = bare("]");
    expect(parse_integer<std::size_t>(digits).has_value(),
           "a number from 0, or a key in quotes, inside [ ]");
    return digits;
}

RUNLENS_INLINE key_path parse_key_path(std::string_view text) {
    return key_path_parser{text}.parse(false);
}

} // namespace runlens::detail
