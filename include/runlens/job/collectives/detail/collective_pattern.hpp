#pragma once

// Who waits for whom in a collective, by the name of its operation.

#include <runlens/core/detail/ascii.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Who must wait for whom.
enum class collective_pattern {
    leave_together, ///< No member ends before the last has arrived, as in an all-reduce.
    rooted,         ///< A member may end early, as in a broadcast.
    send,
    receive,
    send_or_receive, ///< The trace does not say which, or it is several at once.
};

constexpr bool is_point_to_point(collective_pattern pattern) {
    return pattern != collective_pattern::leave_together && pattern != collective_pattern::rooted;
}

/// `All_Reduce`, `allReduce` and `all-reduce` all give `allreduce`.
inline std::string letters_of(std::string_view name) {
    auto letters = to_lower(name);
    std::erase_if(letters, [](char c) { return !is_letter(c); });
    return letters;
}

/// Nothing for a name that does not tell.
inline std::optional<collective_pattern> pattern_in_name(std::string_view name) {
    auto const letters = letters_of(name);
    if (contains_any_of(letters, {"allreduce", "allgather", "reducescatter", "alltoall", "barrier",
                                  "crossdevicereduce"})) {
        return collective_pattern::leave_together;
    }
    if (contains_any_of(letters, {"broadcast", "reduce", "gather", "scatter"})) {
        return collective_pattern::rooted;
    }
    bool const receives = contains_any_of(letters, {"recv", "receive"});
    if (contains(letters, "send")) {
        return receives ? collective_pattern::send_or_receive : collective_pattern::send;
    }
    return receives ? std::optional{collective_pattern::receive} : std::nullopt;
}

} // namespace runlens::detail
