#pragma once

/// @file
/// `map_traces` returns its results in this form.

#include <runlens/core/diagnostic.hpp>
#include <runlens/job/rank.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// The result for one trace.
template <class Result>
struct rank_result {
    std::int64_t rank = 0;                      ///< Several traces may have the same one.
    rank_origin rank_from = rank_origin::order; ///< How far the number can be trusted.
    std::string file{};       ///< Several ranks share the path if the file holds several processes.
    Result result{};          ///< The caller's analysis returned this.
    std::int64_t capture = 0; ///< Which of several recordings of the same ranks, from 0.
};

/// A result for each trace of a job.
template <class Result>
struct job_result {
    /// The greatest world size that any trace states; unknown if none does.
    std::optional<std::int64_t> world_size{};
    std::vector<rank_result<Result>> ranks{}; ///< By rank, then path. Every file keeps its row.
    /// Faults in finding, reading and numbering the files.
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens
