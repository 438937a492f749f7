#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/rank_gaps.hpp>
#include <runlens/job/detail/rank_roster.hpp>
#include <runlens/job/rank.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// As a key, it orders paths so that their digits compare as numbers.
inline std::filesystem::path with_padded_numbers(std::string_view file) {
    constexpr std::size_t width = 20;
    std::string padded;
    while (!file.empty()) {
        auto const digits = leading_digits(file);
        if (digits.empty()) {
            padded += file.front();
        } else {
            padded += fmt::format("{:0>{}}", digits, width);
        }
        file.remove_prefix(std::max<std::size_t>(digits.size(), 1));
    }
    return padded;
}

RUNLENS_INLINE bool are_captures_of_one_process(std::vector<rank_claim> const& claims) {
    std::map<std::int64_t, rank_claim const*> owners;
    return claims.size() > 1 && std::ranges::all_of(claims, [&](rank_claim const& claim) {
               auto const is_its_own = [&](std::int64_t step) {
                   return owners.try_emplace(step, &claim).first->second == &claim;
               };
               return claim.origin == rank_origin::order && !claim.place.tensor &&
                      !claim.steps.empty() && std::ranges::all_of(claim.steps, is_its_own);
           });
}

RUNLENS_INLINE void assign_free_ranks(std::vector<rank_claim>& claims,
                                      std::vector<diagnostic>& diagnostics) {
    std::set<std::int64_t> taken;
    std::multimap<std::filesystem::path, rank_claim*> unnumbered;
    for (auto& claim : claims) {
        if (claim.origin == rank_origin::order) {
            unnumbered.emplace(with_padded_numbers(claim.file), &claim);
        } else {
            taken.insert(claim.rank);
        }
    }
    std::int64_t next = 0;
    for (auto const& entry : unnumbered) {
        auto& claim = *entry.second;
        while (taken.contains(next)) {
            ++next;
        }
        claim.rank = next++;
        if (claims.size() > 1) {
            diagnostics.push_back(
                {"rank_assumed", fmt::format("{}: neither the file nor its path gives a rank; "
                                             "it is shown as rank {}",
                                             claim.file, claim.rank)});
        }
    }
}

RUNLENS_INLINE void report_repeated_ranks(std::vector<rank_claim> const& claims,
                                          std::vector<diagnostic>& diagnostics) {
    std::map<std::int64_t, std::string const*> first_files;
    for (auto const& claim : claims) {
        if (auto const [first, is_new] = first_files.emplace(claim.rank, &claim.file); !is_new) {
            diagnostics.push_back(
                {"rank_repeated", fmt::format("{}: rank {} is also that of {}; each keeps its row",
                                              claim.file, claim.rank, *first->second)});
        }
    }
}

RUNLENS_INLINE void report_merged_traces(std::vector<rank_claim> const& claims,
                                         std::vector<diagnostic>& diagnostics) {
    for (auto const& claim : claims) {
        if (claim.has_several_processes) {
            diagnostics.push_back(
                {"ranks_merged", claim.file + ": several processes launch work in it, and are read "
                                              "as one rank; give each rank's own file"});
        }
    }
}

RUNLENS_INLINE std::optional<std::int64_t>
greatest_world_size(std::vector<rank_claim> const& claims) {
    std::optional<std::int64_t> greatest;
    for (auto const& claim : claims) {
        greatest = std::max(greatest, claim.world_size);
    }
    return greatest;
}

RUNLENS_INLINE void report_missing_ranks(std::vector<rank_claim> const& claims,
                                         std::vector<diagnostic>& diagnostics) {
    std::vector<std::int64_t> ranks;
    ranks.reserve(claims.size());
    for (auto const& claim : claims) {
        ranks.push_back(claim.rank);
    }
    std::sort(ranks.begin(), ranks.end());
    if (auto const missing =
            describe_missing_ranks(ranks, greatest_world_size(claims).value_or(ranks.back()))) {
        diagnostics.push_back({"ranks_missing", "no trace for " + *missing});
    }
}

} // namespace runlens::detail
