#pragma once

#include <runlens/core/detail/suggest.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// `1, 4-6, 9`, and `...` after `most_runs` of those. The ranks must be in order.
inline std::string rank_ranges(std::vector<std::int64_t> const& ranks, std::size_t most_runs) {
    std::vector<std::string> runs;
    for (std::size_t first = 0, end = 1; first < ranks.size() && runs.size() <= most_runs;
         first = end++) {
        while (end < ranks.size() && ranks[end - 1] == ranks[end] - 1) {
            ++end;
        }
        runs.push_back(runs.size() == most_runs
                           ? "..."
                           : std::to_string(ranks[first]) +
                                 (end - first > 1 ? "-" + std::to_string(ranks[end - 1]) : ""));
    }
    return joined(runs);
}

/// Describes the ranks below `world` that the sorted `present` lacks, as in `3 ranks: 1, 4-5`.
/// Gives nothing if none is missing.
inline std::optional<std::string> describe_missing_ranks(std::vector<std::int64_t> present,
                                                         std::int64_t world) {
    constexpr std::size_t most_runs_shown = 12;
    std::erase_if(present, [&](auto rank) { return rank >= world; });
    present.push_back(world);

    std::vector<std::string> runs;
    std::int64_t missing = 0;
    std::int64_t first = 0;
    for (auto const rank : present) {
        if (first < rank) {
            missing += rank - first;
            runs.push_back(std::to_string(first) +
                           (first == rank - 1 ? "" : "-" + std::to_string(rank - 1)));
        }
        first = rank < world ? rank + 1 : rank;
    }
    if (runs.size() > most_runs_shown) {
        runs.resize(most_runs_shown);
        runs.emplace_back("...");
    }
    if (missing == 0) {
        return std::nullopt;
    }
    return std::to_string(missing) + (missing == 1 ? " rank: " : " ranks: ") + joined(runs);
}

} // namespace runlens::detail
