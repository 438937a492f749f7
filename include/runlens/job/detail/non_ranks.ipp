#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/job/detail/non_ranks.hpp>
#include <runlens/job/detail/rank_names.hpp>
#include <runlens/job/rank.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

inline constexpr std::string_view xplane_suffix = ".xplane.pb";
inline constexpr std::string_view json_twin_suffix = ".trace.json";
/// rocprofv3 writes one recording in each format that is asked for. The first has the most in it.
inline constexpr auto rocprof_forms =
    std::to_array<std::string_view>({"_results.db", "_results.json", "_kernel_trace.csv"});

/// The path up to `suffix`, if the file's name has that.
inline std::optional<std::string> path_before(std::string const& file, std::string_view suffix) {
    if (!contains(std::filesystem::path{file}.filename().string(), suffix)) {
        return std::nullopt;
    }
    return file.substr(0, file.rfind(suffix));
}

/// A merged file keeps the `distributedInfo` of its first part, so only its name can clear it.
inline bool is_merged(rank_claim const& claim) {
    auto const name = std::filesystem::path{claim.file}.filename().string();
    bool const is_named_so =
        contains(to_lower(name), "merged") && !rank_in_name(name) && !tensor_rank_in_name(name);
    return claim.has_several_processes || is_named_so;
}

RUNLENS_INLINE void add_to_company(trace_company& company, rank_claim const& claim) {
    company.has_single_worker = company.has_single_worker || (claim.is_worker && !is_merged(claim));
    auto const profile = path_before(claim.file, xplane_suffix);
    if (profile) {
        company.xplane_profiles.insert(*profile);
    }
    for (std::size_t form = 0; form < rocprof_forms.size(); ++form) {
        if (auto const recording = path_before(claim.file, rocprof_forms.at(form))) {
            auto& best = company.best_rocprof_forms.try_emplace(*recording, form).first->second;
            best = std::min(best, form);
        }
    }
    if (profile || path_before(claim.file, json_twin_suffix)) {
        company.folders_with_profiles.insert(std::filesystem::path{claim.file}.parent_path());
    }
}

RUNLENS_INLINE std::optional<std::string> why_a_copy(rank_claim const& claim,
                                                     trace_company const& company) {
    std::filesystem::path const path{claim.file};
    auto const profile = path_before(claim.file, json_twin_suffix);
    bool const is_twin = profile && company.xplane_profiles.contains(*profile);
    bool const is_for_perfetto = path.filename().string().starts_with("perfetto_trace.json") &&
                                 company.folders_with_profiles.contains(path.parent_path());
    bool has_better_form = false;
    for (std::size_t form = 0; form < rocprof_forms.size(); ++form) {
        auto const recording = path_before(claim.file, rocprof_forms.at(form));
        has_better_form =
            has_better_form || (recording && company.best_rocprof_forms.at(*recording) < form);
    }
    if (is_twin || is_for_perfetto || has_better_form) {
        return "repeats the profile beside it";
    }
    return std::nullopt;
}

RUNLENS_INLINE std::optional<std::string> why_no_worker(rank_claim const& claim,
                                                        trace_company const& company) {
    if (!company.has_single_worker) {
        return std::nullopt;
    }
    if (is_merged(claim)) {
        return "merges the traces of several ranks";
    }
    if (!claim.is_worker && claim.origin == rank_origin::order && !claim.place.tensor) {
        return "has no rank, device work or collective, like a server's front end";
    }
    return std::nullopt;
}

} // namespace runlens::detail
