#include "../support/same_store.hpp"
#include "targets.hpp"

#include <runlens/analysis/event_rows.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/detail/rank_digest.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/metrics/profile_metrics.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/predict.hpp>
#include <runlens/report/timeline/detail/build_timeline.hpp>
#include <runlens/report/trace_text.hpp>
#include <runlens/run/record/detail/profile_builder.hpp>
#include <runlens/trace/read_trace.hpp>
#include <runlens/trace/short_name.hpp>

namespace {

/// `summary` is of the trace twice.
void replay_twice(runlens::trace const& parsed, runlens::trace_summary const& summary,
                  runlens::run_profile profile) {
    auto const digest = runlens::detail::digest_for_replay(parsed, 1, {.replayed_steps = 5});
    runlens::replay_graph const graph{std::make_shared<runlens::detail::job_replay const>(
        runlens::detail::assemble_replay(summary, {digest, digest}, {}))};
    auto const path = find_critical_path(graph);
    runlens::nanoseconds total = 0;
    for (auto const& row : path.rows) {
        total += row.time_ns;
    }
    fuzz::require(total == path.total_ns, "the path's rows add up");
    fuzz::require(advise(graph).checks.size() == runlens::builtin_advice_rules().size(),
                  "every rule is tried");
    auto const result = predict(graph, {{runlens::job_change_kind::rank}, {.factor = 3}});
    fuzz::require(result.declined || result.predicted_ns >= 0, "a step takes no negative time");
    static_cast<void>(predict(graph, runlens::parse_changes("batch=2 + compile + precision=bf16")));
    profile.advice = advise(graph).advice;
    auto const context = std::make_shared<runlens::trace_context const>(parsed);
    auto const timeline = runlens::detail::build_timeline(
        {.summary = summary,
         .path = mark_critical_path(graph),
         .traces = {context, context},
         .shown = {{&summary.ranks.front()}, {&summary.ranks.back()}}},
        profile);
    fuzz::require(timeline.at("span_ns").as_int64() > 0, "a timeline has a length");
}

} // namespace

void fuzz::trace(std::string_view bytes) {
    runlens::memory_source source{bytes};
    auto parsed = runlens::read_trace(source, "input", {.limits = {.profile_bytes = 1U << 20U}});
    runlens::summary_options options;
    for (auto const& [view, name] : runlens::enumerators<runlens::trace_view>) {
        options.views.insert(view);
    }

    // The trace twice, as two ranks, so that collectives are matched too.
    auto const digest = runlens::detail::digest_rank(parsed, options, 1, parsed.diagnostics);
    runlens::detail::digested_files<runlens::detail::no_extra> const files{
        {.traces = {{.result = {digest}}, {.result = {digest}}}}};
    auto const summary = summarize_outcomes(files, {}, {"input"}, options).summary;
    for (auto const& device : summary.ranks.front().devices) {
        require(device.compute_ns + device.exposed_communication_ns + device.exposed_memory_ns +
                        device.idle_ns ==
                    device.span_ns,
                "the parts add up to the span");
    }
    auto const file = runlens::detail::profile_file(parsed);
    auto const profile = runlens::detail::profile_builder{summary, {file, file}}.build();
    require(profile.parts.has_value() != summary.ranks.front().devices.empty(),
            "device events give a breakdown");
    if (bytes.size() % 16 == 0) { // Printing takes far longer than all the rest.
        require(runlens::detail::is_valid_utf8(
                    to_text(summary) +
                    to_text(summary, {.views = {options.views.begin(), options.views.end()}})),
                "output is UTF-8");
    }
    require(measure_profile(parsed).device_count == std::ssize(summary.ranks.front().devices),
            "both count the same devices");
    auto const tree = build_call_tree(parsed);
    std::size_t rows = 0;
    for_each_device_event(parsed, tree, [&](auto const& /*row*/) { ++rows; });
    for_each_host_event(
        parsed, tree, [](auto const& row) { require(row.device_ns >= 0, "no time is negative"); });
    require(rows == parsed.device_events.size(), "each device event has a row");
    replay_twice(parsed, summary, profile);
}

void fuzz::parts(std::string_view bytes) {
    auto starts = test::likely_event_ends(bytes);
    std::erase_if(starts, [&](std::uint64_t start) { return (start + bytes.size()) % 3 != 0; });
    starts.resize(std::min<std::size_t>(starts.size(), 4));
    require(test::read_with_parts_at(bytes, starts) == test::read_with_parts_at(bytes, {}),
            "the parts give what the whole does");
}

void fuzz::names(std::string_view bytes) {
    require(!runlens::short_name(bytes).empty(), "a short name is never empty");
    require(!runlens::copy_kind(bytes).empty(), "a copy has a kind");
}
