#pragma once

// Runs any analysis over the trace files of a job, several at once.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/core/worker_pool.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/read_ahead_source.hpp>
#include <runlens/job/detail/progress_meter.hpp>
#include <runlens/job/detail/rank_roster.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/trace/read_trace.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens {

template <class Result>
struct rank_result {
    std::int64_t rank = 0;
    rank_origin rank_from = rank_origin::order;
    std::string file{};
    Result result{};
};

template <class Result>
struct job_result {
    std::optional<std::int64_t> world_size{};
    std::vector<rank_result<Result>> ranks{}; ///< By rank, then path. Every file keeps its row.
    std::vector<diagnostic> diagnostics{};
};

namespace detail {

template <class Result>
struct file_outcome {
    std::optional<Result> result{}; ///< Empty if the file was skipped.
    rank_claim claim{};
    std::vector<diagnostic> diagnostics{};
};

inline rank_claim claim_of(trace const& source, std::filesystem::path const& path) {
    rank_claim claim{.file = source.source, .world_size = source.world_size};
    if (auto const rank = source.rank || path == "-" ? source.rank : rank_in_path(path)) {
        claim.rank = *rank;
        claim.origin = source.rank ? rank_origin::distributed_info : rank_origin::path;
    }
    return claim;
}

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

template <class Result>
job_result<Result> gather(std::vector<file_outcome<Result>> outcomes,
                          std::vector<diagnostic> diagnostics,
                          std::vector<std::filesystem::path> const& paths) {
    job_result<Result> job{.diagnostics = std::move(diagnostics)};
    std::vector<rank_claim> claims;
    for (auto& outcome : outcomes) {
        job.diagnostics.insert(job.diagnostics.end(), outcome.diagnostics.begin(),
                               outcome.diagnostics.end());
        if (outcome.result) {
            claims.push_back(outcome.claim);
            job.ranks.push_back({.file = outcome.claim.file, .result = std::move(*outcome.result)});
        }
    }
    if (claims.empty()) {
        throw_no_traces(paths, job.diagnostics);
    }
    assign_free_ranks(claims, job.diagnostics);
    report_repeated_ranks(claims, job.diagnostics);
    std::error_code ignored;
    // Someone who names one file knows that the other ranks are not in it.
    if (paths.size() > 1 || std::filesystem::is_directory(expand_home(paths.front()), ignored)) {
        report_missing_ranks(claims, job.diagnostics);
    }
    job.world_size = greatest_world_size(claims);
    for (std::size_t i = 0; i < claims.size(); ++i) {
        job.ranks[i].rank = claims[i].rank;
        job.ranks[i].rank_from = claims[i].origin;
    }
    std::stable_sort(job.ranks.begin(), job.ranks.end(),
                     [](auto const& a, auto const& b) { return a.rank < b.rank; });
    return job;
}

/// Whether inflating the file on a second thread would save time. A pipe has no size, so it is
/// never chosen.
inline bool is_worth_reading_ahead(candidate_file const& file) {
    constexpr std::uint64_t least_bytes = std::uint64_t{256} << 10U;
    auto const extension = to_lower(file.path.extension().string());
    return file.bytes >= least_bytes && (extension == ".gz" || extension == ".zst");
}

inline trace read_on_two_threads(byte_source& text, std::string const& name,
                                 read_options const& options) {
    std::optional<read_ahead_source> ahead;
    try {
        ahead.emplace(text);
    } catch (std::system_error const&) { // The system has no more threads to give.
        return read_decoded_trace(text, name, options);
    }
    return read_decoded_trace(*ahead, name, options);
}

template <class Analyse, class Result = std::invoke_result_t<Analyse const&, trace&>>
std::vector<file_outcome<Result>> read_files(std::vector<candidate_file> const& files,
                                             Analyse const& analyse, job_options const& options,
                                             decoder decode) {
    std::vector<file_outcome<Result>> outcomes(files.size());
    progress_meter meter{files, options};
    bool const has_spare_threads =
        2 * files.size() <= (options.threads > 0 ? options.threads : usable_resources().cores);

    auto const process = [&](std::size_t index) {
        auto const& file = files[index];
        auto& outcome = outcomes[index];
        auto unreported = file.bytes;
        std::optional<trace> source;
        try {
            metered_file bytes{file.path, meter, unreported};
            auto const text = decode(bytes, input_name(file.path), options.read.limits);
            auto const read = has_spare_threads && is_worth_reading_ahead(file)
                                  ? read_on_two_threads
                                  : read_decoded_trace;
            source = read(*text, input_name(file.path), options.read);
        } catch (error const& failure) {
            if (file.was_named || failure.code() == error_code::strict) {
                throw;
            }
            outcome.diagnostics.push_back(
                {"file_skipped", failure.what() + std::string{"; skipped"}});
        }
        if (source) {
            outcome.claim = claim_of(*source, file.path);
            outcome.result = analyse(*source);
            outcome.diagnostics = std::move(source->diagnostics);
        }
        meter.advance(unreported, 1);
    };
    auto const workers = options.threads > 0 || files.size() <= 1
                             ? options.threads
                             : worker_count(files.size(), memory_per_worker(files));
    parallel_for(files.size(), workers, process);

    return outcomes;
}

} // namespace detail

inline namespace RUNLENS_DETAIL_CODECS {

/// Reads the files that `paths` name or hold (`-` is standard input), and keeps of each only
/// `analyse(trace)`, so that memory follows the largest file times the workers. `analyse` is called
/// from several threads. A named file that cannot be read is an error; one found in a folder is
/// skipped with a diagnostic.
template <class Analyse, class Result = std::invoke_result_t<Analyse const&, trace&>>
job_result<Result> map_traces(std::vector<std::filesystem::path> const& paths,
                              Analyse const& analyse, job_options const& options = {}) {
    std::vector<diagnostic> diagnostics;
    auto const files = detail::find_candidates(paths, diagnostics);
    auto job = detail::gather(
        detail::read_files(files, analyse, options, detail::decode_with<decoded_source>),
        std::move(diagnostics), paths);
    if (options.read.strict) {
        throw_if_any(job.diagnostics);
    }
    return job;
}

} // namespace RUNLENS_DETAIL_CODECS
} // namespace runlens
