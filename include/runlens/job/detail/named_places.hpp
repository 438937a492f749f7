#pragma once

// Ranks from names that give a place in a parallel layout, as SGLang's `TP-1-DP-0-PP-1` and vLLM's
// `dp1_pp0_tp1_dcp0_ep3_rank1` do. Only the names of all files together tell the degrees.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/job/detail/rank_claim.hpp>
#include <runlens/job/rank.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace runlens::detail {

/// A name such as `llama_tp8` states a degree. No degree is 0, so `tp0` shows that they are places.
inline void take_tensor_places(std::vector<rank_claim>& claims) {
    if (std::ranges::none_of(claims, [](auto const& claim) { return claim.place.tensor == 0; })) {
        return;
    }
    for (auto& claim : claims) {
        if (claim.origin == rank_origin::order && claim.place.tensor) {
            claim.rank = *claim.place.tensor;
            claim.origin = rank_origin::path;
        }
    }
}

/// Whether ranks start again in each replica. Under data-parallel attention they run on.
inline bool ranks_repeat_across_replicas(std::vector<rank_claim*> const& claims) {
    std::map<std::int64_t, std::int64_t> replica_of_rank;
    bool repeat = false;
    bool has_first_replica = false;
    for (auto const* const claim : claims) {
        if (auto const replica = claim->place.replica) {
            has_first_replica = has_first_replica || replica == 0;
            repeat = repeat ||
                     replica_of_rank.try_emplace(claim->rank, *replica).first->second != replica;
        }
    }
    return repeat && has_first_replica;
}

/// Lays blocks of ranks end to end, each as long as the greatest rank needs. Gives whether any
/// rank moved.
inline bool spread_blocks(std::vector<rank_claim*> const& claims,
                          std::optional<std::int64_t> named_place::*block) {
    std::int64_t block_size = 0;
    for (auto const* const claim : claims) {
        block_size = std::max(block_size, claim->rank + 1);
    }
    bool moved = false;
    for (auto* const claim : claims) {
        auto const index = (claim->place.*block).value_or(0);
        claim->rank += index * block_size;
        moved = moved || index > 0;
    }
    return moved;
}

/// Numbers by replica, then pipeline stage, then tensor rank.
inline void number_by_places(std::vector<rank_claim>& claims,
                             std::vector<diagnostic>& diagnostics) {
    take_tensor_places(claims);
    std::vector<rank_claim*> named;
    for (auto& claim : claims) {
        if (claim.origin == rank_origin::path) {
            named.push_back(&claim);
        }
    }
    bool const has_stages = spread_blocks(named, &named_place::stage);
    bool const has_replicas =
        ranks_repeat_across_replicas(named) && spread_blocks(named, &named_place::replica);
    std::set<std::int64_t> ranks;
    for (auto const* const claim : named) {
        ranks.insert(claim->rank);
    }
    if ((has_stages || has_replicas) && std::ssize(ranks) <= *ranks.rbegin()) {
        diagnostics.push_back(
            {diagnostic_code::rank_assumed,
             fmt::format("{}: ranks are worked out from the places in the files' names; some files "
                         "are missing, so the job may be wider and its ranks other than shown",
                         named.back()->file)});
    }
}

} // namespace runlens::detail
