#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/messages.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/value_extent.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The value that a message shows at the start of `text`, if any: a text in double quotes or
/// backticks, a reference, or a number too long to be a count. Keys stand in single quotes.
inline std::string_view leading_shown_value(std::string_view text) {
    constexpr std::size_t shortest_number = 4;
    if (text.starts_with('"')) {
        auto const size = leading_quotation(text).size;
        return size == 0 ? text : text.substr(0, size);
    }
    if (starts_with_any_of(text, {"`", "${"})) {
        auto const end = text.find(text.starts_with('`') ? '`' : '}', 1);
        return end == std::string_view::npos ? text : text.substr(0, end + 1);
    }
    auto const word = leading_name(text);
    bool const is_number =
        word.size() >= shortest_number && (is_digit(word[0]) || is_digit(word[1]));
    return is_number ? word : std::string_view{};
}

/// A message is led by its place, as in `c.yaml:3:1: db.password: expected ...`. If that is a
/// secret's key, the values on the rest of the line are the secret.
inline void find_values_of_secret_key(std::string_view line, std::vector<found_secret>& found) {
    std::string_view level;
    while (level.empty() && contains(line, ": ")) {
        auto const place = line.substr(0, line.find(": "));
        line.remove_prefix(place.size() + 2);
        bool const is_file =
            place.substr(0, place.find('"')).find_first_of("/: ") != std::string_view::npos;
        level = is_file ? std::string_view{} : secret_level_of(place);
    }
    while (!level.empty() && !line.empty()) {
        auto const value = leading_shown_value(line);
        if (is_secret_value(level, without_quotes(value))) {
            found.push_back({value});
        }
        line.remove_prefix(std::max({value.size(), leading_name(line).size(), std::size_t{1}}));
    }
}

RUNLENS_INLINE std::string redact_message(std::string_view message) {
    std::vector<found_secret> values;
    for (auto rest = message; !rest.empty();) {
        auto const line = rest.substr(0, rest.find('\n'));
        find_values_of_secret_key(line, values);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    return redact_text(redact_secrets(message, values), text_kind::message);
}

} // namespace runlens::detail
