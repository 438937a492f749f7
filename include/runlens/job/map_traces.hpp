#pragma once

/// @file
/// Runs any analysis over the trace files of a job, several at once.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/job_result.hpp>
#include <runlens/trace/trace.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {
inline namespace RUNLENS_DETAIL_FEATURES {

/// `map_traces` with the type of the results erased, so that it is compiled once for all types.
job_result<std::shared_ptr<void>>
map_untyped(std::vector<std::filesystem::path> const& paths,
            std::function<std::shared_ptr<void>(trace&)> const& analyse, job_options options);

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

/// Reads the files that `paths` name or hold (`-` is standard input), and keeps of each only
/// `analyse(trace)`, so that memory follows the largest file times the workers. `analyse` is called
/// from several threads. A named file that cannot be read is an error; one found in a folder is
/// skipped with a diagnostic.
template <class Analyse, class Result = std::invoke_result_t<Analyse const&, trace&>>
job_result<Result> map_traces(std::vector<std::filesystem::path> const& paths,
                              Analyse const& analyse, job_options options = {}) {
    auto const analyse_untyped = [&](trace& source) -> std::shared_ptr<void> {
        return std::make_shared<Result>(analyse(source));
    };
    auto untyped = detail::map_untyped(paths, analyse_untyped, std::move(options));
    job_result<Result> job{.world_size = untyped.world_size,
                           .diagnostics = std::move(untyped.diagnostics)};
    for (auto& [rank, origin, file, result, capture] : untyped.ranks) {
        job.ranks.push_back({rank, origin, std::move(file),
                             std::move(*static_cast<Result*>(result.get())), capture});
    }
    return job;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/map_traces.ipp>
#endif
