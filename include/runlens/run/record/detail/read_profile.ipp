#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/steps.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/job/detail/non_ranks.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/detail/rank_claim.hpp>
#include <runlens/job/detail/rank_digest.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/job/selection.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/metrics/detail/left_out_wording.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/metrics/readers/detail/profile_run.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/reason_to_decline.hpp>
#include <runlens/replay/replay_graph.hpp>
#include <runlens/run/record/detail/file_profile.hpp>
#include <runlens/run/record/detail/left_out.hpp>
#include <runlens/run/record/detail/profile_builder.hpp>
#include <runlens/run/record/detail/read_profile.hpp>
#include <runlens/run/record/record_options.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_reader.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What a record takes from each trace besides its summary.
struct recorded_trace {
    file_profile profile;
    metric_run figures; ///< Only an XPlane profile has any.
    replay_digest replay;
    std::shared_ptr<trace_context const> kept{};
};

inline recorded_trace record_trace(trace_context const& context, replay_digest replay, bool keeps) {
    bool const has_figures = context.source().format == xplane_format;
    return {profile_file(context), has_figures ? profile_run(context.source(), {}) : metric_run{},
            std::move(replay), keeps ? std::make_shared<trace_context const>(context) : nullptr};
}

/// Which ranks a timeline shows is known only once all are compared. A larger job does not fit in
/// memory, so its few shown ranks are read again.
inline bool keeps_traces(run_reading& run) {
    constexpr std::uint64_t most_bytes = std::uint64_t{32} << 20U;
    auto const files = run.folder.holding(file_content::trace);
    std::uint64_t bytes = 0;
    for (auto const* const file : files) {
        bytes += candidate_at(file->path, false).bytes;
    }
    return run.timeline != nullptr && (files.size() <= 2 || bytes <= most_bytes);
}

/// Nothing if some trace has no work to replay, or the replay declines.
inline std::optional<replay_graph> replay_of(summarized_job<recorded_trace>& job,
                                             summary_options const& options) {
    std::vector<replay_digest> digests;
    for (auto& extra : job.extras) {
        if (extra.replay.graph.steps.empty()) {
            return std::nullopt;
        }
        digests.push_back(std::move(extra.replay));
    }
    replay_graph const graph{std::make_shared<job_replay const>(
        assemble_replay(job.summary, std::move(digests), options))};
    auto const& replay = graph.internal();
    return reason_to_decline(replay, replay.unchanged) ? std::nullopt : std::optional{graph};
}

/// Whether the files of each rank begin at different steps, as a profiler's schedule makes them do.
inline bool repeats_are_scheduled(trace_summary const& summary) {
    std::set<std::pair<std::int64_t, std::optional<std::int64_t>>> first_steps;
    for (auto const& rank : summary.ranks) {
        auto const first =
            rank.steps.empty() ? std::nullopt : std::optional{rank.steps.front().step};
        first_steps.emplace(rank.rank, first);
    }
    return first_steps.size() == summary.ranks.size();
}

/// Marks the files that cannot be used, and those that are no ranks.
inline digested_files<recorded_trace>
digest_run_traces(run_reading& run, summary_options const& options, bool advises) {
    auto const found = run.folder.holding(file_content::trace);
    std::vector<candidate_file> candidates;
    for (auto const* const file : found) {
        candidates.push_back(candidate_at(file->path, run.folder.is_one_file, file->identity));
    }
    bool const keeps = keeps_traces(run);
    // A report without advice is better than none, so the graphs get half of the memory at most.
    constexpr std::int64_t bytes_a_node = 200;
    constexpr std::uint64_t unknown_memory = std::uint64_t{8} << 30U;
    std::atomic room =
        advises ? static_cast<std::int64_t>(
                      usable_resources().available_memory_bytes.value_or(unknown_memory) / 2)
                : 0;
    auto files =
        digest_files(candidates, options, run.decoders.decode, [&](trace_context const& context) {
            auto replay = room > 0 ? digest_for_replay(context, candidates.size(), run.bounds())
                                   : replay_digest{};
            room -= bytes_a_node * std::ssize(replay.graph.nodes);
            return record_trace(context, std::move(replay), keeps);
        });
    set_aside_non_ranks(files);
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (auto const failure = std::exchange(files[i].failure, std::nullopt)) {
            run.folder.skip_unusable(*found[i], *failure);
        } else if (auto reason = std::exchange(files[i].set_aside, std::nullopt)) {
            found[i]->skipped = std::move(reason);
        }
    }
    return files;
}

RUNLENS_INLINE std::optional<trace_summary> read_profile(run_reading& run, metric_joiner& metrics,
                                                         std::filesystem::path const& path) {
    summary_options options = run.options;
    require_whole_steps(options, "a record");
    options.job.read.strict = false;      // Which diagnostics stay is not yet known.
    options.analysis.short_names = false; // A record holds both names.
    bool const advises = run.options.advises;
    if (advises) {
        options.views.insert(trace_view::efficiency);
    }
    auto files = digest_run_traces(run, options, advises);
    if (std::ranges::all_of(files, [](auto const& file) { return file.traces.empty(); })) {
        return std::nullopt;
    }
    auto job = summarize_outcomes(std::move(files), {}, {path}, options);
    if (repeats_are_scheduled(job.summary)) {
        std::erase_if(job.summary.diagnostics, [](auto const& found) {
            return found.code == diagnostic_code::rank_repeated;
        });
    }
    auto left_out = left_out_file(run.folder, file_content::trace);
    left_out = left_out ? left_out : left_out_within("the traces", job.summary.diagnostics);
    bool const has_other_figures = std::ranges::any_of(job.extras, [&](auto const& extra) {
        return extra.figures.metrics != job.extras.front().figures.metrics;
    });
    metrics.add("profile", std::move(job.extras.front().figures), {}, false,
                has_other_figures ? left_out_words::other_profiles : left_out);
    run.note(job.summary.diagnostics);

    std::vector<file_profile> profiles;
    for (auto& extra : job.extras) {
        profiles.push_back(std::move(extra.profile));
        if (run.timeline != nullptr) {
            run.timeline->traces.push_back(std::move(extra.kept));
        }
    }
    run.record.profile = profile_builder{job.summary, profiles}.build();
    run.record.profile->left_out = left_out;
    if (auto const graph = replay_of(job, options)) {
        auto found = advise(*graph);
        run.record.profile->advice = std::move(found.advice);
        run.record.profile->advice_step_ns = found.step_ns - found.profiler_ns;
        run.record.profile->advice_caveats = std::move(found.caveats);
        if (run.timeline != nullptr) {
            run.timeline->path = mark_critical_path(*graph);
        }
    }
    run.record.profile->reading = {options.analysis.step_marker,
                                   options.analysis.rules.communication,
                                   options.analysis.kernel_wait_limit,
                                   options.job.read.clip_overruns, describe_selection(options)};
    run.record.profile->has_cut_file =
        std::ranges::count(caveats_of(job.summary), caveat_kind::cut_file, &caveat::kind) > 0;
    run.record.profile->minor_caveats = find_caveats(job.summary, true);
    return std::move(job.summary);
}

} // namespace runlens::detail
