#pragma once

// Tells apart several recordings of the same ranks.

#include <runlens/job/detail/rank_claim.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::filesystem::path folder_of(rank_claim const& claim) {
    return std::filesystem::path{claim.file}.parent_path();
}

/// Whether each folder holds the same ranks, once each, as torchtitan's `iteration_N` do.
inline bool has_folder_per_capture(std::vector<rank_claim> const& claims) {
    std::map<std::filesystem::path, std::set<std::int64_t>> by_folder;
    for (auto const& claim : claims) {
        if (!by_folder[folder_of(claim)].insert(claim.rank).second) {
            return false;
        }
    }
    return std::ranges::all_of(
        by_folder, [&](auto const& folder) { return folder.second == by_folder.begin()->second; });
}

/// Numbers the captures from the earliest. Where ranks repeat, traces are told apart by their
/// folder, or else by their first step, and then by their order in time within each rank.
inline void assign_captures(std::vector<rank_claim>& claims) {
    std::set<std::int64_t> ranks;
    std::vector<rank_claim*> by_time;
    for (auto& claim : claims) {
        ranks.insert(claim.rank);
        by_time.push_back(&claim);
    }
    if (ranks.size() == claims.size()) {
        return;
    }
    std::ranges::stable_sort(by_time, {}, [](auto const* claim) { return claim->recorded.start; });

    using first_step = std::optional<std::int64_t>;
    using capture_key = std::tuple<std::filesystem::path, first_step, std::size_t>;
    bool const by_folder = has_folder_per_capture(claims);
    std::map<std::pair<first_step, std::int64_t>, std::size_t> repeats;
    std::map<capture_key, std::int64_t> numbers;
    for (auto* const claim : by_time) {
        auto const step = claim->steps.empty() ? first_step{} : claim->steps.front();
        auto const key = by_folder ? capture_key{folder_of(*claim), {}, 0}
                                   : capture_key{{}, step, repeats[{step, claim->rank}]++};
        claim->capture = numbers.try_emplace(key, std::ssize(numbers)).first->second;
    }
}

} // namespace runlens::detail
