#pragma once

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// `; did you mean 'x'?`, or nothing if no candidate is near.
template <class Names>
std::string did_you_mean(std::string_view wanted, Names const& candidates) {
    constexpr std::size_t longest_compared = 100;
    constexpr std::size_t shortest_shared_part = 3;
    constexpr std::size_t characters_per_slip = 3;
    auto const most_slips = (wanted.size() + 1) / characters_per_slip;
    std::string hint;
    std::size_t best = longest_compared;
    for (std::string_view const name : candidates) {
        if (std::max(name.size(), wanted.size()) > longest_compared) {
            continue;
        }
        auto const distance = edit_distance(wanted, name);
        bool const extends = std::min(name.size(), wanted.size()) >= shortest_shared_part &&
                             (contains(name, wanted) || contains(wanted, name));
        if (distance < best && (extends || distance <= most_slips)) {
            best = distance;
            hint = "; did you mean '" + std::string{name} + "'?";
        }
    }
    return hint;
}

/// Puts the separator between the names, as in `a, b, c`.
template <class Names>
std::string joined(Names const& names, std::string_view separator = ", ") {
    std::string text;
    bool is_first = true;
    for (std::string_view const name : names) {
        text.append(is_first ? "" : separator).append(name);
        is_first = false;
    }
    return text;
}

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/suggest.ipp>
#endif
