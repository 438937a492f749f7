#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/rank_gaps.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/job/detail/assign_captures.hpp>
#include <runlens/job/detail/named_places.hpp>
#include <runlens/job/detail/rank_roster.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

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

inline bool have_other_steps(rank_claim const& a, rank_claim const& b) {
    return !a.steps.empty() && !b.steps.empty() && std::ranges::none_of(a.steps, [&](auto step) {
        return std::ranges::binary_search(b.steps, step);
    });
}

/// Hosts' clocks differ a little, and no job starts again within a second. Two clocks that count
/// from a boot, or from the profiler's start, cannot be compared.
inline bool are_of_other_times(rank_claim const& a, rank_claim const& b) {
    constexpr nanoseconds clock_error = 1'000'000'000;
    constexpr nanoseconds year_2001 = 1'000'000'000'000'000'000;
    return std::min(a.recorded.start, b.recorded.start) > year_2001 &&
           std::max(a.recorded.start, b.recorded.start) >
               saturating_add(std::min(a.recorded.end, b.recorded.end), clock_error);
}

/// The traces with no rank, in path order, in groups that can each be one recording of one job.
inline std::vector<std::vector<rank_claim*>>
captures_without_ranks(std::vector<rank_claim>& claims) {
    std::multimap<std::filesystem::path, rank_claim*> in_order;
    for (auto& claim : claims) {
        if (claim.origin == rank_origin::order) {
            in_order.emplace(with_padded_numbers(claim.file), &claim);
        }
    }
    std::vector<std::vector<rank_claim*>> captures;
    for (auto const& entry : in_order) {
        auto const& claim = *entry.second;
        auto const own = std::ranges::find_if(captures, [&](auto const& capture) {
            return capture.back()->file == claim.file ||
                   !(have_other_steps(*capture.front(), claim) ||
                     are_of_other_times(*capture.front(), claim));
        });
        (own == captures.end() ? captures.emplace_back() : *own).push_back(entry.second);
    }
    return captures;
}

/// Each capture takes the lowest numbers that no trace claims.
inline void assign_free_ranks(std::vector<rank_claim>& claims,
                              std::vector<diagnostic>& diagnostics) {
    std::set<std::int64_t> taken;
    for (auto const& claim : claims) {
        if (claim.origin != rank_origin::order) {
            taken.insert(claim.rank);
        }
    }
    auto const captures = captures_without_ranks(claims);
    for (auto const& capture : captures) {
        std::int64_t next = 0;
        for (auto* const claim : capture) {
            while (taken.contains(next)) {
                ++next;
            }
            claim->rank = next++;
            auto const& first = *captures.front().front();
            if (capture.size() > 1 || !taken.empty()) {
                diagnostics.push_back(
                    {diagnostic_code::rank_assumed,
                     fmt::format("{}: neither the file nor its path gives a rank; "
                                 "it is shown as rank {}",
                                 claim->file, claim->rank)});
            } else if (claim != &first && !have_other_steps(first, *claim) &&
                       are_of_other_times(first, *claim)) {
                diagnostics.push_back(
                    {diagnostic_code::rank_assumed,
                     fmt::format("{}: it has no rank, and was recorded at another time than {}; "
                                 "it is shown as another capture of rank 0, but may be another run",
                                 claim->file, first.file)});
            }
        }
    }
}

inline void report_repeated_ranks(std::vector<rank_claim> const& claims,
                                  std::vector<diagnostic>& diagnostics) {
    std::map<std::int64_t, std::string const*> first_files;
    for (auto const& claim : claims) {
        if (auto const [first, is_new] = first_files.emplace(claim.rank, &claim.file);
            !is_new && claim.origin != rank_origin::order) {
            diagnostics.push_back({diagnostic_code::rank_repeated,
                                   fmt::format("{}: rank {} is also that of {}; each keeps its row",
                                               claim.file, claim.rank, *first->second)});
        }
    }
}

inline void report_merged_traces(std::vector<rank_claim> const& claims,
                                 std::vector<diagnostic>& diagnostics) {
    for (auto const& claim : claims) {
        if (claim.has_several_processes) {
            diagnostics.push_back({diagnostic_code::ranks_merged,
                                   claim.file +
                                       ": several processes launch work in it, and are read "
                                       "as one rank; give each rank's own file"});
        }
    }
}

inline std::optional<std::int64_t> greatest_world_size(std::vector<rank_claim> const& claims) {
    std::optional<std::int64_t> greatest;
    for (auto const& claim : claims) {
        greatest = std::max(greatest, claim.world_size);
    }
    return greatest;
}

/// Without a world size, the ranks below the greatest are expected.
inline void report_missing_ranks(std::vector<rank_claim> const& claims,
                                 std::vector<diagnostic>& diagnostics) {
    std::vector<std::int64_t> ranks;
    ranks.reserve(claims.size());
    for (auto const& claim : claims) {
        ranks.push_back(claim.rank);
    }
    std::sort(ranks.begin(), ranks.end());
    if (auto const missing =
            describe_missing_ranks(ranks, greatest_world_size(claims).value_or(ranks.back()))) {
        diagnostics.push_back({diagnostic_code::ranks_missing, "no trace for " + *missing});
    }
}

RUNLENS_INLINE std::optional<std::int64_t> settle_ranks(std::vector<rank_claim>& claims,
                                                        bool expects_all,
                                                        std::vector<diagnostic>& diagnostics) {
    number_by_places(claims, diagnostics);
    assign_free_ranks(claims, diagnostics);
    assign_captures(claims);
    report_repeated_ranks(claims, diagnostics);
    report_merged_traces(claims, diagnostics);
    if (expects_all) {
        report_missing_ranks(claims, diagnostics);
    }
    return greatest_world_size(claims);
}

} // namespace runlens::detail
