#pragma once

// For the callers that want a job's traces themselves, and not a digest of each.

#include <runlens/core/error.hpp>
#include <runlens/job/job_result.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// An analysis that keeps the whole trace. Its diagnostics stay behind, for the job to collect.
inline std::shared_ptr<trace> take_trace(trace& source) {
    auto taken = std::make_shared<trace>(std::exchange(source, trace{}));
    source.diagnostics = taken->diagnostics;
    return taken;
}

[[noreturn]] inline void throw_no_chosen_rank() {
    throw error{error_code::unknown_rank, "no trace has any of the chosen ranks"};
}

/// Empty `ranks` stands for all.
template <class Result>
void keep_ranks(job_result<Result>& job, std::set<std::int64_t> const& ranks) {
    std::erase_if(job.ranks,
                  [&](auto const& row) { return !ranks.empty() && !ranks.contains(row.rank); });
    if (job.ranks.empty()) {
        throw_no_chosen_rank();
    }
}

/// One of the `traces` of a file that has been read for a second time.
inline trace process_of(std::vector<trace> traces, std::size_t process, std::string const& file) {
    if (process >= traces.size()) {
        throw error{error_code::io, "it has changed since it was first read", {.file = file}};
    }
    return std::move(traces[process]);
}

} // namespace runlens::detail
