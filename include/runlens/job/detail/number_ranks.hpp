#pragma once

// Turns what became of each file into a job: its traces by rank, and what is odd about them.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/job/detail/non_ranks.hpp>
#include <runlens/job/detail/rank_roster.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/job/job_result.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

[[noreturn]] inline void throw_no_traces(std::vector<std::filesystem::path> const& paths,
                                         std::vector<diagnostic> const& skipped) {
    if (paths.empty()) {
        throw error{error_code::invalid_argument, "no trace file or folder was given"};
    }
    std::string message =
        paths.size() > 1 ? "no trace found here or in the other folders" : "no trace found";
    if (!skipped.empty()) {
        message += " (" + std::to_string(skipped.size()) + " skipped, such as " +
                   skipped.front().message + ")";
    }
    throw error{error_code::wrong_format, message, {.file = paths.front().string()}};
}

/// `paths` are those that the user gave, and `diagnostics` those of listing them.
template <class Result>
job_result<Result> number_ranks(std::vector<file_outcome<Result>> outcomes,
                                std::vector<diagnostic> diagnostics,
                                std::vector<std::filesystem::path> const& paths) {
    job_result<Result> job{.diagnostics = std::move(diagnostics)};
    std::vector<rank_claim> claims;
    set_aside_non_ranks(outcomes);
    if (std::ranges::any_of(outcomes, [](auto const& one) { return !one.traces.empty(); })) {
        std::erase_if(outcomes, [](auto const& one) { return one.is_expected; });
    }
    for (auto& outcome : outcomes) {
        if (outcome.set_aside) {
            job.diagnostics.push_back(
                {diagnostic_code::file_skipped,
                 outcome.file + ": " + *outcome.set_aside + "; skipped, so name it to read it"});
        }
        if (outcome.failure) {
            job.diagnostics.push_back(
                {diagnostic_code::file_skipped, outcome.failure->message + "; skipped"});
        }
        for (auto& [claim, result, noted] : outcome.traces) {
            job.diagnostics.insert(job.diagnostics.end(), noted.begin(), noted.end());
            claims.push_back(claim);
            job.ranks.push_back({.file = claim.file, .result = std::move(result)});
        }
    }
    if (claims.empty()) {
        throw_no_traces(paths, job.diagnostics);
    }
    std::error_code ignored;
    // Someone who names one file, or a few ranks, knows that the others are not there.
    bool const is_chosen_by_name =
        paths.size() == 1 && !std::filesystem::is_directory(expand_home(paths.front()), ignored);
    bool const expects_all =
        !is_chosen_by_name && std::ranges::count(job.diagnostics, diagnostic_code::ranks_not_read,
                                                 &diagnostic::code) == 0;
    job.world_size = settle_ranks(claims, expects_all, job.diagnostics);
    for (std::size_t i = 0; i < claims.size(); ++i) {
        job.ranks[i].rank = claims[i].rank;
        job.ranks[i].rank_from = claims[i].origin;
        job.ranks[i].capture = claims[i].capture;
    }
    std::stable_sort(job.ranks.begin(), job.ranks.end(),
                     [](auto const& a, auto const& b) { return a.rank < b.rank; });
    return job;
}

} // namespace runlens::detail
