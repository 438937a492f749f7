#pragma once

// Reads files in parallel, and keeps of each trace only what an analysis gives.

#include <runlens/core/detail/memory_caps.hpp>
#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/worker_pool.hpp>
#include <runlens/discover/detail/file_failure.hpp>
#include <runlens/discover/detail/twins.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/job/detail/progress_meter.hpp>
#include <runlens/job/detail/rank_claim.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens::detail {

template <class Result>
struct trace_outcome {
    rank_claim claim{};
    Result result{};
    std::vector<diagnostic> diagnostics{};
};

template <class Result>
struct file_outcome {
    std::vector<trace_outcome<Result>> traces{}; ///< One for each process in the file.
    std::optional<file_failure> failure{};       ///< Why a file that was not named is skipped.
    std::optional<std::string> set_aside{};      ///< Why a sound trace is no rank of the job.
    std::string file{};
    bool was_named = false;
    bool is_expected = false; ///< No rank, but a file that a run's folder has, so no fault either.
};

/// A file that was found among traces is another part of a run, or an output of runlens.
class other_run_file : public error {
public:
    using error::error;
};

std::size_t threads_for_each_of(std::size_t files, job_options const& options);

/// The indices of `files`, in the turns in which they are read.
std::map<int, std::vector<std::size_t>> turns_of(std::vector<candidate_file> const& files);

/// Nothing for an export of runlens' own that the user did not name.
std::optional<std::vector<trace>> read_candidate(candidate_file const& candidate, byte_source& raw,
                                                 job_options const& options, decoder decode,
                                                 std::size_t threads);

/// The outcomes follow `files`. A file is not read if a better twin of it has been.
template <class Analyse, class Result = std::invoke_result_t<Analyse const&, trace&>>
std::vector<file_outcome<Result>> read_files(std::vector<candidate_file> const& files,
                                             Analyse const& analyse, job_options const& options,
                                             decoder decode) {
    std::vector<file_outcome<Result>> outcomes(files.size());
    progress_meter meter{files, options};
    auto const threads_each = threads_for_each_of(files.size(), options);

    read_twins twins;
    auto const process = [&](std::size_t index) {
        auto const& file = files[index];
        auto& outcome = outcomes[index];
        outcome.file = input_name(file.path);
        outcome.was_named = file.was_named;
        outcome.set_aside = file.was_named ? std::nullopt : twins.why_needless(file.path);
        if (outcome.set_aside) {
            meter.advance(file.bytes, 1);
            return;
        }
        auto unreported = file.bytes;
        std::vector<trace> traces;
        try {
            metered_file bytes{file.path, meter, unreported};
            if (auto read = read_candidate(file, bytes, options, decode, threads_each)) {
                traces = std::move(*read);
                if (traces.empty() && file.was_named && files.size() == 1) {
                    throw_only_a_part(outcome.file);
                }
            } else {
                outcome.set_aside = "is an export of runlens";
                outcome.is_expected = true;
            }
        } catch (error const& failure) {
            if (file.was_named || failure.code() == error_code::strict) {
                throw;
            }
            outcome.failure = failure_of(failure);
            outcome.is_expected = dynamic_cast<other_run_file const*>(&failure) != nullptr;
        }
        for (auto& source : traces) {
            auto claim = claim_of(source, file.path);
            auto result = analyse(source);
            outcome.traces.push_back(
                {std::move(claim), std::move(result), std::move(source.diagnostics)});
        }
        meter.advance(unreported, 1);
    };
    auto const workers = options.threads > 0 || files.size() <= 1
                             ? options.threads
                             : worker_count(files.size(), memory_per_worker(files));
    for (auto const& entry : turns_of(files)) {
        auto const& turn = entry.second;
        // A sound rank that does not fit in memory ends the job, where a damaged file is skipped.
        parallel_for(turn.size(), workers, [&](std::size_t i) {
            within_memory(input_name(files[turn[i]].path), [&] { process(turn[i]); });
        });
        for (auto const index : turn) {
            if (!outcomes[index].traces.empty()) {
                twins.add(files[index].path);
            }
        }
    }
    return outcomes;
}

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/read_files.ipp>
#endif
