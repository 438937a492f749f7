#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/host_time.hpp>
#include <runlens/analysis/sink_kind.hpp>
#include <runlens/analysis/steps.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/table.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/report/text/detail/devices_text.hpp>
#include <runlens/report/text/detail/efficiency_text.hpp>
#include <runlens/report/text/detail/host_text.hpp>
#include <runlens/report/text/detail/kernels_text.hpp>
#include <runlens/report/text/detail/readable_table.hpp>
#include <runlens/report/text/detail/straggler_text.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/report/text/trace_tables.hpp>
#include <runlens/report/text/trace_text.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <set>
#include <string>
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
    auto line = ranks.size() == 1 ? fmt::format("Rank {}", *ranks.begin())
                                  : counted(std::ssize(ranks), "rank");
    if (summary.world_size > std::ssize(ranks)) {
        line += " of " + format_count(*summary.world_size);
    }
    if (summary.ranks.size() > ranks.size()) {
        line += " in " + counted(std::ssize(summary.ranks), "file");
    }
    if (!models.empty()) {
        line += " on " + (models.size() > 2 ? counted(std::ssize(models), "device model")
                                            : fmt::format("{}", fmt::join(models, " and ")));
    }
    auto const events = total_of(all_devices(summary)).events;
    line += ": " + (events == 0 ? "no device events" : counted(events, "device event"));
    return line + (simulated ? " (simulated, not a recording)\n" : "\n");
}

inline std::string candidates_line(std::vector<std::string> const& candidates) {
    constexpr std::size_t name_width = 60;
    std::vector<std::string> names;
    for (auto const& name : candidates) {
        names.push_back('\'' + fit(name, name_width) + '\'');
    }
    return names.empty() ? ""
                         : wrapped("No steps are marked. These ranges repeat, and could be given "
                                   "as --step-marker: " +
                                       joined(names) + '.',
                                   "");
}

/// The parts of the time that findings are of.
inline time_parts judged_parts(trace_summary const& summary) {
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

/// The steps of the first rank that has some, in one line.
inline std::string steps_line(trace_summary const& summary) {
    auto const rank = std::find_if(summary.ranks.begin(), summary.ranks.end(),
                                   [](auto const& row) { return row.median_step_ns.has_value(); });
    if (rank == summary.ranks.end()) {
        return summary.ranks.empty() ? "" : candidates_line(summary.ranks.front().step_candidates);
    }
    auto const cut = std::ranges::count_if(rank->steps, &step_breakdown::cut_short);
    auto const outliers = std::ranges::count_if(rank->steps, &step_breakdown::outlier);
    auto const whole = std::ssize(rank->steps) - cut;
    auto const median = rank->median_step_ns.value_or(0);
    auto line = counted(whole, "step");
    line += summary.ranks.size() > 1 ? fmt::format(" on rank {}", rank->rank) : "";
    line += ", median " + format_duration(median);
    line += outliers > 0 ? ", " + counted(outliers, "outlier") : "";
    line += cut > 0 ? fmt::format(", and {} more that the profiler cut short", cut) : "";
    if (rank->events_outside_steps > 0) {
        line += "; " + counted(rank->events_outside_steps, "device event") + " in no step";
    }
    line += '.' + std::string{how_steps_were_found(rank->steps_from)};
    if (auto const parts = judged_parts(summary); !rank->devices.empty()) {
        auto const share = [&](nanoseconds part) {
            return format_percent(ratio(part, sum_of(parts)));
        };
        line += fmt::format(" Of the steps' time, {} is compute and {} is idle.",
                            share(parts.compute_ns), share(parts.idle_ns));
    }
    return wrapped(line, "") + serving_text(rank->serving);
}

/// Nothing for a single file.
inline std::string straggler_text(trace_summary const& summary) {
    if (summary.ranks.size() < 2 || summary.captures.empty()) {
        return {};
    }
    auto const which = summary.captures.size() > 1
                           ? fmt::format("Capture {} (of {}, from 0): ", summary.straggler.capture,
                                         summary.captures.size())
                           : "";
    return wrapped(which + verdict_text(summary.straggler), summary.straggler.rank ? "! " : "- ");
}

inline std::string findings_text(trace_summary const& summary) {
    auto out = straggler_text(summary);
    for (auto const& found : summary.findings) {
        out += wrapped(
            fmt::format("{} (--show {})", found.text, enum_name(found.view).value_or("")), "* ");
    }
    for (auto const& caveat : summary.caveats) {
        out += wrapped(caveat, "? ");
    }
    if (summary.findings.empty() && !all_devices(summary).empty()) {
        out += wrapped(nothing_found_sentence(judged_parts(summary)), "- ");
    }
    return out.empty() ? out : '\n' + out;
}

/// The overview of a job with no device events, over all ranks and threads.
inline std::string host_overview(trace_summary const& summary, std::size_t rows) {
    host_times phases;
    host_times ranges;
    for (auto const& rank : summary.ranks) {
        add_phases(phases, rank.host_phases.value_or(std::vector<host_phase_time>{}));
        for (auto const& row : rank.host_ranges.value_or(std::vector<host_range_time>{})) {
            ranges[row.name] = saturating_add(ranges[row.name], row.own_ns);
        }
    }
    return steps_line(summary) + host_text(phases, ranges, "total", 1, rows);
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

inline std::string view_text(trace_summary const& summary, trace_view view, std::size_t rows,
                             std::size_t name_width) {
    bool const needs_devices = view == trace_view::devices || view == trace_view::kernel_types ||
                               view == trace_view::kernels || view == trace_view::categories;
    if (needs_devices && all_devices(summary).empty()) {
        return {};
    }
    switch (view) {
    case trace_view::devices:
        return '\n' + devices_text(summary, rows) + steps_line(summary);
    case trace_view::kernel_types:
        return '\n' + kernel_types_text(summary);
    case trace_view::kernels:
        return '\n' + kernels_text(summary, rows, name_width);
    case trace_view::categories:
        return '\n' + categories_text(summary);
    case trace_view::efficiency:
        return efficiency_text(summary, rows);
    default:
        auto const data = view_table(summary, view, rows);
        auto const title = enum_name(view).value_or("");
        return data.rows.empty() ? fmt::format("\n{}: none in this trace\n", title)
                                 : fmt::format("\n{}:\n{}", title, readable_text(data, 60));
    }
}

} // namespace detail

RUNLENS_INLINE std::string to_text(trace_summary const& summary,
                                   trace_text_options const& options) {
    constexpr std::size_t overview_rows = 8;
    constexpr std::size_t overview_name_width = 54;
    bool const is_overview = options.views.empty();
    auto const rows =
        options.top.value_or(is_overview ? overview_rows : std::numeric_limits<std::size_t>::max());

    auto out = detail::headline(summary);
    std::vector const overview{trace_view::devices, trace_view::categories, trace_view::kernels};
    auto const name_width = is_overview ? overview_name_width : detail::last_column_width;
    auto views = is_overview ? overview : options.views;
    if (detail::all_devices(summary).empty()) {
        std::ranges::transform(views, views.begin(), detail::view_of_host);
        out += is_overview ? detail::host_overview(summary, rows) : "";
    }
    std::set<trace_view> shown;
    for (auto const view : views) {
        if (shown.insert(view).second) {
            out += detail::view_text(summary, view, rows, name_width);
        }
    }
    return is_overview ? out + detail::findings_text(summary) : out;
}

} // namespace runlens
