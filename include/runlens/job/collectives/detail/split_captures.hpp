#pragma once

// Tells apart several recordings of the same ranks.

#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

/// True if each folder holds the same ranks, once each, as torchtitan's `iteration_N` do.
inline bool has_folder_per_capture(std::vector<rank_summary> const& ranks) {
    std::map<std::filesystem::path, std::vector<std::int64_t>> by_folder;
    for (auto const& rank : ranks) {
        by_folder[std::filesystem::path{rank.file}.parent_path()].push_back(rank.rank);
    }
    auto const& first = by_folder.begin()->second;
    return std::adjacent_find(first.begin(), first.end()) == first.end() &&
           std::all_of(by_folder.begin(), by_folder.end(),
                       [&](auto const& folder) { return folder.second == first; });
}

/// The indices of the files that were recorded together, earliest capture first. Where ranks
/// repeat, files are told apart by their folder, or else by their first step, and then by their
/// order in time within each rank.
inline std::vector<std::vector<std::size_t>>
split_captures(std::vector<rank_summary> const& ranks,
               std::vector<collective_log const*> const& logs) {
    std::vector<std::size_t> by_time(ranks.size());
    std::iota(by_time.begin(), by_time.end(), std::size_t{0});
    if (std::adjacent_find(ranks.begin(), ranks.end(), [](auto const& a, auto const& b) {
            return a.rank == b.rank;
        }) == ranks.end()) {
        return {by_time};
    }
    auto const began = [&](std::size_t i) {
        return saturating_add(logs[i]->base_time.value_or(0), logs[i]->span.start);
    };
    std::stable_sort(by_time.begin(), by_time.end(),
                     [&](auto a, auto b) { return began(a) < began(b); });

    using first_step = std::optional<std::int64_t>;
    std::map<std::pair<first_step, std::int64_t>, std::size_t> repeats;
    std::map<std::pair<first_step, std::size_t>, std::size_t> numbers;
    std::map<std::filesystem::path, std::size_t> folders;
    bool const by_folder = has_folder_per_capture(ranks);
    std::vector<std::vector<std::size_t>> captures;
    for (auto const i : by_time) {
        first_step const step =
            ranks[i].steps.empty() ? std::nullopt : std::optional{ranks[i].steps.front().step};
        auto const number =
            by_folder
                ? folders
                      .try_emplace(std::filesystem::path{ranks[i].file}.parent_path(),
                                   captures.size())
                      .first->second
                : numbers.try_emplace({step, repeats[{step, ranks[i].rank}]++}, captures.size())
                      .first->second;
        captures.resize(std::max(captures.size(), number + 1));
        captures[number].push_back(i);
    }
    for (auto& capture : captures) {
        std::sort(capture.begin(), capture.end());
    }
    return captures;
}

} // namespace runlens::detail
