#pragma once

// The ranks and coordinates that files' names give.

#include <runlens/core/detail/ascii.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

inline std::optional<std::int64_t> rank_in_name(std::string_view any_case) {
    constexpr std::string_view word = "rank";
    auto const name = to_lower(any_case);
    for (auto at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
        auto rest = std::string_view{name}.substr(at + word.size());
        rest.remove_prefix(starts_with_any_of(rest, {"-", "_", "["}) ? 1 : 0);
        if (auto const rank = parse_integer<std::int32_t>(leading_digits(rest))) {
            return *rank;
        }
    }
    return std::nullopt;
}

/// The number after the last `word` that starts a word of `name`, with or without a `-` or `_`
/// between. A prefix of the user's comes first, and may hold the word too.
inline std::optional<std::int64_t> coordinate_in_name(std::string_view name,
                                                      std::string_view word) {
    std::optional<std::int64_t> last;
    for (auto at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
        auto rest = name.substr(at + word.size());
        rest.remove_prefix(starts_with_any_of(rest, {"-", "_"}) ? 1 : 0);
        auto const number = parse_integer<std::int16_t>(leading_digits(rest));
        if (number && (at == 0 || !is_letter(name[at - 1]))) {
            last = *number;
        }
    }
    return last;
}

/// SGLang's `TP-N`.
inline std::optional<std::int64_t> tensor_rank_in_name(std::string_view name) {
    return coordinate_in_name(name, "TP-");
}

} // namespace runlens::detail
