#pragma once

// The one way from trace files to a job's summary, for `trace`, `report` and a team of processes.
//
//     files --digest_files--> an outcome for each --summarize_outcomes--> the summary
//
// The first half may run anywhere, since an outcome is small and reflected. A caller that wants
// more of each trace than its summary has passes an analysis, whose results come back beside the
// ranks.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/caveat.hpp>
#include <runlens/job/detail/chosen_files.hpp>
#include <runlens/job/detail/compare_ranks.hpp>
#include <runlens/job/detail/findings.hpp>
#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/detail/job_steps.hpp>
#include <runlens/job/detail/number_ranks.hpp>
#include <runlens/job/detail/rank_digest.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/job/detail/view_list.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens::detail {

template <class Extra>
struct trace_digest {
    rank_digest rank{};
    Extra extra{};
};

template <class Extra>
using digested_files = std::vector<file_outcome<trace_digest<Extra>>>;

template <class Extra>
struct summarized_job {
    trace_summary summary{};
    std::vector<Extra> extras{}; ///< One for each of `summary.ranks`.
};

struct no_extra {
    bool unused = false; // Reflection needs a field.
};

/// The files that `paths` name or hold, less those that `options.ranks` makes needless.
inline std::vector<candidate_file> files_to_digest(std::vector<std::filesystem::path> const& paths,
                                                   summary_options const& options, decoder decode,
                                                   std::vector<diagnostic>& diagnostics) {
    return chosen_files(find_candidates(paths, options.job, decode, diagnostics), options, decode,
                        diagnostics);
}

/// `options.job` says what is kept while reading.
template <class Analyse, class Extra = std::invoke_result_t<Analyse const&, trace_context const&>>
digested_files<Extra> digest_files(std::vector<candidate_file> const& files,
                                   summary_options const& options, decoder decode,
                                   Analyse const& analyse) {
    auto const threads = threads_for_each_of(files.size(), options.job);
    auto const digest = [&](trace& source) {
        // The analysis may keep a copy of its context.
        trace_context const context{take_trace(source), options.analysis};
        return trace_digest<Extra>{digest_rank(context, options, threads, source.diagnostics),
                                   analyse(context)};
    };
    return read_files(files, digest, options.job, decode);
}

/// The same for traces that are already read and numbered.
template <class Analyse, class Extra = std::invoke_result_t<Analyse const&, trace_context const&>>
job_result<trace_digest<Extra>> digest_job(job_result<std::shared_ptr<trace const>> const& job,
                                           summary_options const& options, Analyse const& analyse) {
    job_result<trace_digest<Extra>> digests{.world_size = job.world_size,
                                            .diagnostics = job.diagnostics};
    digests.ranks.resize(job.ranks.size());
    std::vector<std::vector<diagnostic>> notes(job.ranks.size());
    auto const threads = threads_for_each_of(job.ranks.size(), options.job);
    parallel_for(job.ranks.size(), threads_for_each_of(1, options.job), [&](std::size_t i) {
        auto const& row = job.ranks[i];
        trace_context const context{row.result, options.analysis};
        digests.ranks[i] = {row.rank,
                            row.rank_from,
                            row.file,
                            {digest_rank(context, options, threads, notes[i]), analyse(context)},
                            row.capture};
    });
    for (auto const& own : notes) {
        digests.diagnostics.insert(digests.diagnostics.end(), own.begin(), own.end());
    }
    return digests;
}

/// For the summary alone. Only what its views use is kept while reading.
inline digested_files<no_extra> digest_files(std::vector<candidate_file> const& files,
                                             summary_options options, decoder decode) {
    options.job.read = reading_for(options.views, options.job.read);
    return digest_files(files, options, decode, [](trace_context const&) { return no_extra{}; });
}

/// A figure is unknown if any rank's is.
inline std::optional<step_utilization> mean_utilization(std::vector<rank_summary> const& ranks) {
    auto mean = ranks.front().utilization;
    if (!mean) {
        return std::nullopt;
    }
    for (auto const figure :
         {&step_utilization::tflops, &step_utilization::peak_share,
          &step_utilization::counted_share, &step_utilization::modelled_share}) {
        std::optional<double> sum = 0;
        for (auto const& rank : ranks) {
            auto const own = rank.utilization ? *rank.utilization.*figure : std::nullopt;
            sum = sum && own ? std::optional{*sum + *own / static_cast<double>(ranks.size())}
                             : std::nullopt;
        }
        *mean.*figure = sum;
    }
    return mean;
}

inline void note_absent_ranks(trace_summary& summary, std::set<std::int64_t> absent) {
    for (auto const& rank : summary.ranks) {
        absent.erase(rank.rank);
    }
    if (!absent.empty()) {
        summary.diagnostics.push_back(
            {diagnostic_code::nothing_selected,
             "there is no trace of rank " + std::to_string(*absent.begin()), std::ssize(absent)});
    }
}

/// Ranks are compared before any is left out, so that choosing some does not change their waits.
template <class Extra>
summarized_job<Extra> summarize_digests(job_result<trace_digest<Extra>> job,
                                        summary_options const& options) {
    auto const is_chosen = [&](std::int64_t rank) {
        return options.ranks.empty() || options.ranks.contains(rank);
    };
    summarized_job<Extra> result{
        {.world_size = job.world_size, .diagnostics = std::move(job.diagnostics)}};
    auto& summary = result.summary;
    std::vector<collective_log const*> logs;
    for (auto& row : job.ranks) {
        auto& rank = summary.ranks.emplace_back(std::move(row.result.rank.summary));
        rank.rank = row.rank;
        rank.rank_from = row.rank_from;
        rank.capture = row.capture;
        logs.push_back(&row.result.rank.log);
        if (is_chosen(row.rank)) {
            result.extras.push_back(std::move(row.result.extra));
        }
    }
    auto const waiting = compare_ranks(summary, logs, options);
    note_absent_ranks(summary, options.ranks);
    if (options.job.read.strict) {
        auto faults = summary.diagnostics;
        std::erase_if(faults, [](auto const& found) {
            return found.code == diagnostic_code::ranks_not_read;
        });
        throw_if_any(faults);
    }
    std::erase_if(summary.ranks, [&](auto const& rank) { return !is_chosen(rank.rank); });
    if (summary.ranks.empty()) {
        throw_no_chosen_rank();
    }
    summary.steps = steps_of_job(summary.ranks, options.analysis.scope);
    summary.utilization = mean_utilization(summary.ranks);
    summary.findings = find_findings(summary, waiting);
    summary.caveats = find_caveats(summary);
    return result;
}

/// `paths` are those that the user gave, and `diagnostics` those of listing them.
template <class Extra>
summarized_job<Extra> summarize_outcomes(digested_files<Extra> outcomes,
                                         std::vector<diagnostic> diagnostics,
                                         std::vector<std::filesystem::path> const& paths,
                                         summary_options const& options) {
    return summarize_digests(number_ranks(std::move(outcomes), std::move(diagnostics), paths),
                             options);
}

} // namespace runlens::detail
