#pragma once

// Tells which of the traces in a folder are no ranks of its job. docs/definitions/files.md gives
// the rules.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/rank_names.hpp>
#include <runlens/discover/detail/twins.hpp>
#include <runlens/job/detail/rank_claim.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/job/rank.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace runlens::detail {

/// A merged file keeps the `distributedInfo` of its first part, so only its name can clear it.
inline bool is_merged(rank_claim const& claim) {
    auto const name = std::filesystem::path{claim.file}.filename().string();
    bool const is_named_so =
        contains(to_lower(name), "merged") && !rank_in_name(name) && !tensor_rank_in_name(name);
    return claim.has_several_processes || is_named_so;
}

inline std::optional<std::string> why_no_worker(rank_claim const& claim) {
    if (is_merged(claim)) {
        return "merges the traces of several ranks";
    }
    if (!claim.is_worker && claim.origin == rank_origin::order && !claim.place.tensor) {
        return "has no rank, device work or collective, like a server's front end";
    }
    return std::nullopt;
}

/// Twins are read only where they fell to different processes of a team.
template <class Result>
void set_aside_twins(std::vector<file_outcome<Result>>& files) {
    read_twins twins;
    for (auto const& file : files) {
        if (!file.traces.empty()) {
            twins.add(file.file);
        }
    }
    for (auto& file : files) {
        if (!file.was_named && (file.failure || !file.traces.empty())) {
            if (auto const reason = twins.why_needless(file.file)) {
                file = {.set_aside = reason, .file = file.file};
            }
        }
    }
}

/// A rank that serves batches in one trace was only starting in another that has none.
template <class Result>
void set_aside_start_ups(std::vector<file_outcome<Result>>& files) {
    auto const seat_of = [](rank_claim const& claim) {
        return std::tuple{claim.rank, claim.place.replica, claim.place.stage, claim.place.tensor};
    };
    std::set<decltype(seat_of({}))> serving;
    for (auto const& file : files) {
        for (auto const& one : file.traces) {
            if (one.claim.serves) {
                serving.insert(seat_of(one.claim));
            }
        }
    }
    for (auto& file : files) {
        if (!file.was_named && file.traces.size() == 1 && !file.traces.front().claim.serves &&
            serving.contains(seat_of(file.traces.front().claim))) {
            file = {.set_aside = "has none of the server's batches, like a warm-up",
                    .file = file.file};
        }
    }
}

/// A file that the user named always stays. Twins go first, so that no trace gives way to one that
/// is itself set aside.
template <class Result>
void set_aside_non_ranks(std::vector<file_outcome<Result>>& files) {
    set_aside_twins(files);
    bool const has_single_worker = std::ranges::any_of(files, [](auto const& file) {
        return std::ranges::any_of(file.traces, [](auto const& one) {
            return one.claim.is_worker && !is_merged(one.claim);
        });
    });
    for (auto& file : files) {
        if (has_single_worker && !file.was_named && file.traces.size() == 1) {
            if (auto const reason = why_no_worker(file.traces.front().claim)) {
                file = {.set_aside = reason, .file = file.file};
            }
        }
    }
    set_aside_start_ups(files);
}

} // namespace runlens::detail
