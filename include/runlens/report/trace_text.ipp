#pragma once

#include <runlens/format/escape.hpp>
#include <runlens/job/caveat.hpp>
#include <runlens/job/detail/job_steps.hpp>
#include <runlens/report/detail/device_sections.hpp>
#include <runlens/report/detail/efficiency_sections.hpp>
#include <runlens/report/detail/job_wording.hpp>
#include <runlens/report/detail/reflected_table.hpp>
#include <runlens/report/detail/straggler_text.hpp>
#include <runlens/report/text/trace_tables.hpp>
#include <runlens/report/trace_text.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline std::string headline(trace_summary const& summary) {
    std::set<std::string> models;
    std::set<std::int64_t> ranks;
    bool simulated = false;
    for (auto const& rank : summary.ranks) {
        for (auto const& device : rank.hardware) {
            if (device.name) {
                models.insert(fit(*device.name, 40));
            }
        }
        ranks.insert(rank.rank);
        simulated = simulated || rank.simulated;
    }
    auto line = ranks_phrase(ranks, summary.world_size);
    if (summary.ranks.size() > ranks.size()) {
        line += " in " + counted(std::ssize(summary.ranks), "file");
    }
    if (!models.empty()) {
        line += " on " + (models.size() > 2 ? counted(std::ssize(models), "device model")
                                            : fmt::format("{}", fmt::join(models, " and ")));
    }
    auto const events = total_of(all_devices(summary)).events;
    line += ": " + (events == 0 ? "no device events" : counted(events, "device event"));
    return simulated ? line + simulated_note : line;
}

inline std::string candidates_line(std::vector<std::string> const& candidates) {
    constexpr std::size_t name_width = 60;
    std::vector<std::string> names;
    for (auto const& name : candidates) {
        names.push_back('\'' + fit(name, name_width) + '\'');
    }
    return names.empty()
               ? ""
               : "No steps are marked. These ranges repeat, and could be given as --step-marker: " +
                     joined(names) + '.';
}

/// The parts of the mean step; or else of the time that findings are of.
inline time_parts judged_parts(trace_summary const& summary) {
    if (auto const of_steps = mean_step(whole_ones(summary.steps)).parts) {
        return *of_steps;
    }
    time_parts parts;
    for (auto const& rank : summary.ranks) {
        parts.compute_ns = saturating_add(parts.compute_ns, rank.judged_ns);
        for (auto const& sink : rank.time_sinks) {
            bool const is_copy =
                sink.kind == sink_kind::pageable_copies || sink.kind == sink_kind::other_copies;
            auto& part = sink.kind == sink_kind::communication ? parts.exposed_communication_ns
                         : is_copy                             ? parts.exposed_memory_ns
                                                               : parts.idle_ns;
            auto const time = sink.kind == sink_kind::edge_gap ? 0 : sink.time_ns;
            part = saturating_add(part, time);
            parts.compute_ns -= time;
        }
    }
    return parts;
}

inline std::string steps_sentences(trace_summary const& summary, rank_summary const& rank) {
    auto const whole = whole_ones(summary.steps);
    auto const cut = std::ssize(summary.steps) - std::ssize(whole);
    std::set<step_key> outliers;
    std::int64_t outside = 0;
    for (auto const& one : summary.ranks) {
        outside += one.events_outside_steps;
        for (auto const& step : one.steps) {
            if (step.outlier) {
                outliers.emplace(one.capture, step.step);
            }
        }
    }
    auto line =
        counted(std::ssize(whole), "step") + " of " + format_duration(mean_step(whole).time_ns);
    line += outliers.empty() ? "" : ", " + counted(std::ssize(outliers), "outlier");
    line += cut > 0 ? fmt::format(", and {} more that the profiler cut short", cut) : "";
    line += outside > 0 ? "; " + counted(outside, "device event") + " in no step" : "";
    auto const parts = judged_parts(summary);
    auto const share = [&](nanoseconds part) { return format_percent(ratio(part, sum_of(parts))); };
    return sentences({line + '.', how_steps_were_found(rank.steps_from),
                      rank.devices.empty()
                          ? ""
                          : fmt::format("Of the steps' time, {} is compute and {} is idle.",
                                        share(parts.compute_ns), share(parts.idle_ns))});
}

/// The first rank that has steps says how they were found, and gives a server's phases.
inline void add_steps(section& part, trace_summary const& summary) {
    auto const rank = std::ranges::find_if(
        summary.ranks, [](auto const& row) { return row.median_step_ns.has_value(); });
    if (rank != summary.ranks.end() && !whole_ones(summary.steps).empty()) {
        add_paragraph(part, steps_sentences(summary, *rank));
        add_serving(part, rank->serving);
    } else if (!summary.ranks.empty()) {
        add_paragraph(part, candidates_line(summary.ranks.front().step_candidates));
    }
}

inline section findings_section(trace_summary const& summary, bool verbose) {
    section part{"Findings"};
    if (summary.ranks.size() > 1 && !summary.captures.empty()) {
        auto const which =
            summary.captures.size() > 1
                ? fmt::format("Capture {} (of {}, from 0): ", summary.straggler.capture,
                              summary.captures.size())
                : "";
        add_remark(part, {summary.straggler.rank ? remark_kind::problem : remark_kind::all_clear,
                          which + verdict_text(summary.straggler)});
    }
    for (auto const& found : summary.findings) {
        add_remark(part, {remark_kind::finding,
                          fmt::format("{} (--show {})", found.text, name_of_choice(found.view))});
    }
    for (auto const& flaw : caveats_of(summary)) {
        if (verbose || !flaw.is_minor) {
            add_remark(part, {remark_kind::caveat, to_string(flaw)});
        }
    }
    if (summary.findings.empty() && !all_devices(summary).empty()) {
        add_remark(part, {remark_kind::all_clear, nothing_found_sentence(judged_parts(summary))});
    }
    return part;
}

/// The overview of a job with no device events, over all ranks and threads.
inline void add_host_overview(presentation& shown, trace_summary const& summary, std::size_t rows) {
    host_times phases;
    host_times ranges;
    for (auto const& rank : summary.ranks) {
        add_phases(phases, rank.host_phases.value_or(std::vector<host_phase_time>{}));
        for (auto const& row : rank.host_ranges.value_or(std::vector<host_range_time>{})) {
            ranges[row.name] = saturating_add(ranges[row.name], row.own_ns);
        }
    }
    add_steps(shown.sections.emplace_back(section{"Steps"}), summary);
    add_host_sections(shown, phases, ranges, {"total", 1}, rows);
}

/// With no device events, the views of device time by code give way to those of the host's time.
constexpr trace_view view_of_host(trace_view view) {
    switch (view) {
    case trace_view::operators:
    case trace_view::annotations:
        return trace_view::host_ranges;
    case trace_view::phases:
        return trace_view::host_phases;
    default:
        return view;
    }
}

/// For a view with no layout of its own.
inline section reflected_section(trace_summary const& summary, trace_view view, std::size_t rows) {
    auto const data = view_table(summary, view, rows);
    section part{.title = name_of_choice(view), .has_title_in_text = !data.rows.empty()};
    add_known_columns(part, reflected_table(data));
    add_paragraph(part, data.rows.empty() ? part.title + ": none in this trace" : "");
    return part;
}

inline void add_view(presentation& shown, trace_summary const& summary, trace_view view,
                     std::size_t rows, std::size_t name_width) {
    auto& sections = shown.sections;
    switch (view) {
    case trace_view::devices:
        if (auto const devices = all_devices(summary); !devices.empty()) {
            sections.push_back(devices_section(devices, rows));
            add_paragraph(sections.emplace_back(), idle_sentences(total_of(devices)));
            add_steps(sections.back(), summary);
        }
        break;
    case trace_view::kernel_types:
        sections.push_back(kernel_types_section(summary));
        break;
    case trace_view::kernels:
        sections.push_back(kernels_section(summary, rows, name_width));
        break;
    case trace_view::categories:
        sections.push_back(categories_section(summary));
        break;
    case trace_view::efficiency:
        add_efficiency_sections(shown, summary, rows);
        break;
    default:
        sections.push_back(reflected_section(summary, view, rows));
    }
}

} // namespace detail

RUNLENS_INLINE presentation present(trace_summary const& summary,
                                    trace_text_options const& options) {
    constexpr std::size_t overview_rows = 8;
    constexpr std::size_t overview_name_width = 54;
    bool const is_overview = options.views.empty();
    auto const rows = options.top.value_or(is_overview ? overview_rows : detail::all_rows);

    presentation shown{"Where the time went", detail::headline(summary)};
    std::vector const overview{trace_view::devices, trace_view::categories, trace_view::kernels};
    auto const name_width = is_overview ? overview_name_width : detail::last_column_width;
    auto views = is_overview ? overview : options.views;
    if (detail::all_devices(summary).empty()) {
        std::ranges::transform(views, views.begin(), detail::view_of_host);
        if (is_overview) {
            detail::add_host_overview(shown, summary, rows);
        }
    }
    std::set<trace_view> added;
    for (auto const view : views) {
        if (added.insert(view).second) {
            detail::add_view(shown, summary, view, rows, name_width);
        }
    }
    if (is_overview) {
        shown.sections.push_back(detail::findings_section(summary, options.verbose));
    }
    return shown;
}

RUNLENS_INLINE std::string to_text(trace_summary const& summary,
                                   trace_text_options const& options) {
    return to_text(present(summary, options));
}

} // namespace runlens
