#pragma once

// Which ranks of a job its timeline shows.

#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/trace_summary.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <system_error>
#include <vector>

namespace runlens::detail {

enum class rank_role { straggler, typical, other };

struct shown_rank {
    rank_summary const* summary = nullptr;
    rank_role role = rank_role::other;
};

/// A rank that works longer waits less, so either figure puts the ranks in order.
inline nanoseconds workload_of(rank_summary const& rank) {
    return rank.devices.empty() ? -rank.collective_wait_ns.value_or(0)
                                : rank.devices.front().compute_ns;
}

/// The greatest stragglers, the rank of median work, and then those with the most and the least.
/// The ranks are of one capture, and their files can be read again.
inline std::vector<shown_rank> choose_ranks(trace_summary const& summary) {
    constexpr std::uint64_t large_file_bytes = std::uint64_t{128} << 20U;
    auto const& late = summary.straggler;
    std::vector<rank_summary const*> candidates;
    bool has_large_file = false;
    for (auto const& rank : summary.ranks) {
        std::error_code absent;
        if (rank.capture == late.capture && std::filesystem::is_regular_file(rank.file, absent)) {
            candidates.push_back(&rank);
            has_large_file |= candidate_at(rank.file, false).bytes > large_file_bytes;
        }
    }
    if (std::ranges::any_of(candidates, [](auto* rank) { return !rank->devices.empty(); })) {
        std::erase_if(candidates, [](auto* rank) { return rank->devices.empty(); });
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](auto* a, auto* b) { return workload_of(*a) < workload_of(*b); });

    std::size_t const most = has_large_file ? 2 : 4; // All that are shown are in memory at once.
    std::vector<shown_rank> shown;
    auto const show = [&](auto place, rank_role role) {
        shown.push_back({*place, role});
        candidates.erase(place);
    };
    for (auto const& one : late.stragglers) {
        auto const place = std::ranges::find(candidates, one.rank, &rank_summary::rank);
        if (place != candidates.end() && shown.size() < most / 2) {
            show(place, rank_role::straggler);
        }
    }
    auto const is_straggler = [&](rank_summary const* rank) {
        return std::ranges::count(late.stragglers, rank->rank, &straggler::rank) > 0;
    };
    std::erase_if(candidates, is_straggler);
    if (!candidates.empty()) {
        bool const is_alone = shown.empty() && candidates.size() == 1;
        show(candidates.begin() + (std::ssize(candidates) - 1) / 2,
             is_alone ? rank_role::other : rank_role::typical);
    }
    while (!candidates.empty() && shown.size() < most) {
        show(shown.size() % 2 == 0 ? candidates.end() - 1 : candidates.begin(), rank_role::other);
    }
    return shown;
}

} // namespace runlens::detail
