#pragma once

#include <runlens/analysis/serving.hpp>
#include <runlens/config/config.hpp>
#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/parallel_layout.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/format/units.hpp>
#include <runlens/report/detail/headline_metrics.hpp>
#include <runlens/report/detail/record_sentences.hpp>
#include <runlens/report/text/detail/efficiency_text.hpp>
#include <runlens/report/text/detail/host_text.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/report/text/record_text.hpp>
#include <runlens/run/compare/detail/compared_steps.hpp>
#include <runlens/run/compare/detail/diff_setup.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/compare/detail/diff_wording.hpp>
#include <runlens/run/description/run_description.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace runlens {
namespace detail {

inline std::string recorded_host_text(run_profile const& profile) {
    constexpr std::size_t most_ranges = 8;
    bool const by_step = profile.host_steps > 0;
    host_times phases;
    host_times ranges;
    add_phases(phases, profile.host_phases);
    for (auto const& row : profile.host_ranges) {
        ranges[row.name] = by_step ? row.in_steps_ns : row.total_ns;
    }
    if (by_step) {
        return host_text(phases, ranges, "per step", profile.host_steps, most_ranges);
    }
    return host_text(phases, ranges, "per trace", profile.host_captures, most_ranges);
}

/// The greatest categories, the utilisation, and a server's phases.
inline std::string device_work_text(run_profile const& profile) {
    constexpr std::size_t most_categories = 5;
    nanoseconds total = 0;
    for (auto const& row : profile.categories) {
        total = saturating_add(total, row.total_ns);
    }
    std::vector<std::string> shares;
    for (std::size_t i = 0; i < std::min(profile.categories.size(), most_categories); ++i) {
        auto const& row = profile.categories[i];
        shares.push_back(printable(row.name) + ' ' + format_percent(ratio(row.total_ns, total)));
    }
    auto text = shares.empty() ? "" : "Device time: " + joined(shares) + ". ";
    text += profile.tflops ? rate_text(profile.tflops) + " TFLOP/s a device" : "";
    text += profile.peak_share ? ", " + format_percent(profile.peak_share) + " of its peak" : "";
    text += profile.tflops ? "." : "";
    return (text.empty() ? "" : '\n' + wrapped(trim(text), "")) +
           serving_text(summarize_serving(profile.steps));
}

inline std::string parts_text(run_profile const& profile) {
    auto const steps = whole_steps(profile);
    auto const mean = mean_of(steps.steps.empty() ? whole_capture(profile) : steps);
    if (!mean.parts) {
        return recorded_host_text(profile);
    }
    std::vector<text_row> lines{{steps.steps.empty() ? "of the span" : "of a step", "time", ""}};
    for (auto const& [name, part] : named_parts) {
        auto const share = ratio(*mean.parts.*part, mean.time_ns);
        lines.push_back({format_percent(share), format_duration(*mean.parts.*part),
                         with_spaces(name), stacked_bar({{"█", share.value_or(0)}}, 40)});
    }
    return '\n' + align_columns(lines, ">><<") + device_work_text(profile);
}

inline std::string recorded_metrics_text(std::vector<recorded_metric> const& all) {
    constexpr std::size_t most = 12;
    auto const metrics = headline_metrics_first(all, most);
    std::vector<text_row> lines{{"metric", "last", "at step"}};
    for (std::size_t i = 0; i < std::min(metrics.size(), most); ++i) {
        auto const& metric = metrics[i];
        auto const last = metric.last ? fmt::format("{:.6g}", *metric.last) : "not finite";
        auto const step = metric.last_step ? std::to_string(*metric.last_step) : "-";
        lines.push_back({fit(metric.name, 60), last, step});
    }
    auto const more = all.size() > most ? fmt::format("({} more)\n", all.size() - most) : "";
    return all.empty() ? "" : '\n' + align_columns(lines, "<>>") + more;
}

inline std::string files_text(file_group const& group) {
    auto text = fit(group.paths.empty() ? "" : group.paths.front(), 60);
    if (group.count > 1) {
        text += " and " + format_count(group.count - 1) + " more";
    }
    return group.reason ? text + ": " + fit(*group.reason, 100) : text;
}

constexpr char const* bullet_of(remark_kind kind) {
    switch (kind) {
    case remark_kind::problem:
        return "! ";
    case remark_kind::advice:
        return "> ";
    case remark_kind::finding:
        return "* ";
    case remark_kind::caveat:
        return "? ";
    case remark_kind::all_clear:
        break;
    }
    return "- ";
}

inline std::string contents_text(run_record const& run) {
    std::vector<text_row> lines;
    if (run.description && run.description->command) {
        lines.push_back({"command", fit(*run.description->command, 85)});
    }
    if (run.description && run.description->commit_hash) {
        lines.push_back(
            {"commit", printable(*run.description->commit_hash) +
                           (run.description->commit_dirty == true ? " with changes" : "")});
    }
    if (auto layout = run.layout) {
        lines.push_back(
            {"layout",
             joined(std::vector{factor_text({"dp", &layout->dp}), factor_text({"tp", &layout->tp}),
                                factor_text({"pp", &layout->pp}), factor_text({"cp", &layout->cp}),
                                factor_text({"global batch", &layout->global_batch_size})})});
    }
    for (auto const& group : run.files) {
        lines.push_back({with_spaces(enum_name(group.role).value_or("")), files_text(group)});
    }
    return '\n' + align_columns(lines, "<<");
}

} // namespace detail

RUNLENS_INLINE std::string to_text(run_record const& run) {
    auto out = printable(run.source) + ": " + detail::record_headline(run) + '\n';
    auto const remarks = detail::record_remarks(run);
    out += remarks.empty() ? "" : "\n";
    for (auto const& [kind, text, moment, evidence, remedy] : remarks) {
        out += detail::wrapped(text, detail::bullet_of(kind));
    }
    return out + (run.profile ? detail::parts_text(*run.profile) : "") +
           detail::recorded_metrics_text(run.metrics) + detail::contents_text(run);
}

RUNLENS_INLINE table record_table(run_record const& run) {
    table all{{"area", "name", "value"}};
    auto const setup = detail::setup_of(run);
    for (auto const& [name, value] : setup.value().get_object()) {
        all.rows.push_back({"setup", name, value});
    }
    if (run.profile && !run.profile->steps.empty()) {
        auto const mean = mean_of(detail::whole_steps(*run.profile));
        all.rows.push_back({"time", "step_time", mean.time_ns});
        for (auto const& [name, part] : detail::named_parts) {
            all.rows.push_back({"time", name, mean.parts ? to_value(*mean.parts.*part) : nullptr});
        }
    }
    if (run.profile && run.profile->peak_memory_bytes) {
        all.rows.push_back({"memory", "peak_memory", *run.profile->peak_memory_bytes});
    }
    for (auto const& metric : run.metrics) {
        all.rows.push_back({"metric", metric.name, to_value(metric.last)});
    }
    for (auto const& [name, text] : run.dimensions) {
        all.rows.push_back({"dimension", name, text});
    }
    return all;
}

} // namespace runlens
