#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/job/collectives/detail/log_collectives.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/replay/detail/build/build_rank.hpp>
#include <runlens/replay/detail/build/order_nodes.hpp>
#include <runlens/replay/detail/first_steps.hpp>
#include <runlens/replay/detail/fit_profiler_cost.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/replay_wording.hpp>
#include <runlens/replay/detail/scaling.hpp>
#include <runlens/replay/detail/walk_path.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/read_options.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE replay_digest digest_for_replay(trace_context const& context, std::size_t files,
                                               limits const& bounds) {
    constexpr std::size_t fewest = 5;
    auto const digest = [](trace_context const& whole) {
        return replay_digest{build_rank_graph(whole.interpreted()), log_collectives(whole)};
    };
    auto options = context.options();
    auto const scope = std::exchange(options.scope, {});
    if (auto const part = first_steps_of(
            context.interpreted(),
            std::max(bounds.replayed_steps / std::max<std::size_t>(files, 1), fewest))) {
        auto cut = digest({*part, std::move(options)});
        cut.graph.lacks_later_steps = true;
        return cut;
    }
    return scope.steps.empty() && !scope.window && scope.annotation.empty()
               ? digest(context)
               : digest({context.source(), std::move(options)});
}

RUNLENS_INLINE std::vector<path_row> measure_path(schedule const& times,
                                                  step_numbers const& measured, nanoseconds step) {
    auto const runs = runs_of_steps(times, measured);
    auto rows = path_within_steps(times, runs).rows(times.job(), std::ssize(measured));
    if (step != mean_step_time(runs, replayed_time)) {
        for (auto& row : rows) {
            row.time_ns = std::llround(row.share * static_cast<double>(step));
        }
    }
    return rows;
}

RUNLENS_INLINE step_figures measure_steps(schedule const& times, step_numbers const& measured,
                                          nanoseconds step) {
    step_figures figures{.time = step,
                         .parts = mean_step_parts(times, runs_of_steps(times, measured), step),
                         .path = measure_path(times, measured, step)};
    for (auto const& row : figures.path) {
        figures.unexplained_share += row.kind == path_kind::unexplained ? row.share : 0;
    }
    return figures;
}

inline std::vector<std::string> caveats_of(job_replay const& replay) {
    auto const ranks = replay.job.ranks();
    auto const& summary = replay.summary;
    std::vector<std::string> caveats;
    auto const add_if = [&](bool holds, std::string text) {
        if (holds) {
            caveats.push_back(std::move(text));
        }
    };
    constexpr double most_from_before = 0.02;
    double from_before = 0;
    for (auto const& row : replay.unchanged.path) {
        from_before += row.kind == path_kind::earlier_work ? row.share : 0;
    }
    bool const lacks_ranks = summary.world_size > std::ssize(ranks);
    add_if(summary.captures.size() > 1,
           replay_wording::several_captures(std::ssize(summary.captures)));
    add_if(lacks_ranks,
           replay_wording::ranks_missing(std::ssize(ranks), summary.world_size.value_or(0)));
    add_if(!lacks_ranks && replay.lone.unjoined > 0,
           replay_wording::collectives_alone(replay.lone.unjoined));
    add_if(replay.lone.paired > 0, replay_wording::paired_by_ends(replay.lone.paired));
    add_if(std::ranges::none_of(ranks, &rank_graph::has_marked_steps), replay_wording::no_steps);
    add_if(std::ranges::any_of(ranks, &rank_graph::has_python_frames),
           replay_wording::python_frames);
    add_if(std::ranges::any_of(ranks, &rank_graph::lacks_later_steps),
           replay_wording::first_steps_only);
    add_if(from_before > most_from_before, replay_wording::work_from_before(from_before));
    return caveats;
}

inline std::int64_t first_capture(trace_summary const& summary) {
    return std::ranges::min_element(summary.ranks, {}, &rank_summary::capture)->capture;
}

/// The ranks of the first capture that have work.
inline void join_first_capture(job_replay& replay, std::vector<replay_digest> digests) {
    auto& summary = replay.summary;
    auto const first = first_capture(summary);
    capture_logs capture{.world_size = summary.world_size};
    std::vector<rank_graph> graphs;
    for (std::size_t i = 0; i < digests.size(); ++i) {
        auto const& rank = summary.ranks[i];
        if (rank.capture == first && digests[i].graph.steps.empty()) {
            summary.diagnostics.push_back(replay_wording::rank_left_out(rank.file));
        } else if (rank.capture == first) {
            graphs.emplace_back(std::move(digests[i].graph)).rank = rank.rank;
            capture.logs.push_back(&digests[i].log);
            capture.ranks.push_back(rank.rank);
        }
    }
    if (graphs.empty()) {
        throw error{error_code::wrong_format,
                    "there is nothing to replay: no device events and no host ranges",
                    {.file = summary.ranks.front().file}};
    }
    replay.job = join_ranks(std::move(graphs), capture, replay.lone);
}

RUNLENS_INLINE job_replay assemble_replay(trace_summary summary, std::vector<replay_digest> digests,
                                          summary_options const& options) {
    job_replay replay{std::move(summary)};
    join_first_capture(replay, std::move(digests));
    replay.job.short_names = options.analysis.short_names;
    if (auto const dropped = order_nodes(replay.job); dropped > 0) {
        replay.summary.diagnostics.push_back(replay_wording::cycle(dropped));
    }
    if (options.job.read.strict) {
        throw_if_any(replay.summary.diagnostics);
    }
    auto steps = replay.summary.steps;
    auto last = std::numeric_limits<std::int64_t>::max();
    for (auto const& graph : replay.job.ranks()) {
        if (graph.lacks_later_steps && !graph.steps.empty()) {
            last = std::min(last, graph.steps.back().number);
        }
    }
    std::erase_if(steps, [&, first = first_capture(replay.summary)](run_step const& step) {
        return step.capture != first || step.step > last;
    });
    auto const [measured, start_up] =
        steps_to_measure(replay.job, std::move(steps), !options.analysis.scope.steps.empty());
    replay.measured = measured;
    if (replay.measured.empty()) {
        throw error{error_code::invalid_argument, "no trace has any of the chosen steps"};
    }
    schedule const times{replay.job, unchanged(replay.job)};
    auto const runs = runs_of_steps(times, replay.measured);
    replay.recorded = mean_step_time(runs, recorded_time);
    replay.unchanged = measure_steps(times, replay.measured, mean_step_time(runs, replayed_time));
    if (auto const timed = unprofiled_step_of(replay.summary)) {
        fit_profiler_cost(replay, *timed);
    }
    replay.caveats = caveats_of(replay);
    if (!start_up.empty()) {
        replay.caveats.push_back(replay_wording::start_up(*start_up.begin(), *start_up.rbegin()));
    }
    return replay;
}

} // namespace runlens::detail
