#pragma once

#include <runlens/core/detail/suggest.hpp>
#include <runlens/run/detail/diff_summary.hpp>
#include <runlens/run/run_diff.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// What a gate needs to know of a time or of a metric.
struct gated_figure {
    std::string name;
    bool is_time;
    std::optional<double> change;
    std::optional<double> relative;
    runlens::certainty certainty;
    std::string obstacle{}; ///< Why there is no change to judge.
    std::string remark{};
};

/// The times come first, so that they win over a metric of the same name.
inline std::vector<gated_figure> gated_figures(run_diff const& result,
                                               std::vector<metric_change> const& metrics) {
    std::vector<gated_figure> figures;
    bool const read_alike =
        std::none_of(result.setup.begin(), result.setup.end(),
                     [](auto const& change) { return change.path.starts_with("trace_reading."); });
    if (result.step_time && read_alike) {
        for (auto const& time : all_times(result)) {
            figures.push_back({time.name, true, static_cast<double>(time.change_ns), time.relative,
                               time.certainty});
        }
    }
    for (auto const& row : metrics) {
        figures.push_back(
            {row.name, false, row.change, row.relative, row.certainty,
             row.direction == metric_direction::not_finite ? "its value is not finite"
                                                           : "only one of the runs has it",
             row.before_step && row.after_step && row.before_step != row.after_step
                 ? fmt::format(" (step {} against step {})", *row.before_step, *row.after_step)
                 : ""});
    }
    for (char const* name :
         {"step_time", "compute", "exposed_communication", "exposed_memory", "idle"}) {
        figures.push_back({name,
                           true,
                           {},
                           {},
                           certainty::too_few_steps,
                           !read_alike ? "the traces of the two runs were read with different flags"
                           : result.step_time ? "a run has no device events"
                                              : "it needs traces with steps from both runs"});
    }
    return figures;
}

inline gate_result judge_figure(gate const& rule, gated_figure const& figure, bool ignore_noise) {
    auto const unjudged = [&](std::string const& reason) {
        return gate_result{rule.text, gate_verdict::not_judged, reason};
    };
    if (!figure.change) {
        return unjudged(figure.obstacle);
    }
    bool const in_percent = rule.unit == gate_unit::percent;
    if (!in_percent && figure.is_time != (rule.unit == gate_unit::time)) {
        return unjudged(figure.is_time
                            ? "give the limit in %, or with a unit such as ms"
                            : "give the limit in %, or in the metric's own unit with no suffix");
    }
    if (figure.certainty == certainty::too_few_steps && !ignore_noise) {
        return unjudged(
            "too few steps to tell; it takes three in each run, unless noise is ignored");
    }
    if (in_percent && !figure.relative && figure.change != 0) {
        return unjudged("it was 0, so its change has no percentage; give an absolute limit");
    }
    double const change = in_percent ? figure.relative.value_or(0) * 100 : *figure.change;
    auto const shown = "the change is " +
                       (in_percent       ? signed_percent(figure.relative.value_or(0))
                        : figure.is_time ? (change > 0 ? "+" : "") + format_duration(change)
                                         : fmt::format("{:+.6g}", change)) +
                       figure.remark;
    if (rule.above ? change <= rule.limit : change >= rule.limit) {
        return {rule.text, gate_verdict::passed, shown};
    }
    // A limit that no change at all would break, as in `throughput<+5%`, demands a gain. Noise is
    // no excuse for lacking one.
    bool const demands_change = rule.above ? rule.limit < 0 : rule.limit > 0;
    if (figure.certainty == certainty::within_noise && !ignore_noise && !demands_change) {
        return {rule.text, gate_verdict::passed, shown + ", which is within the noise"};
    }
    return {rule.text, gate_verdict::failed,
            shown + (figure.certainty == certainty::beyond_noise ? ", beyond the noise" : "")};
}

inline gate_result judge_gate(gate const& rule, std::vector<gated_figure> const& figures,
                              bool ignore_noise) {
    for (auto const& figure : figures) {
        if (figure.name.starts_with(rule.name + '@') &&
            std::none_of(figures.begin(), figures.end(), [&](auto const& other) {
                return other.name == rule.name && other.change;
            })) {
            return {rule.text, gate_verdict::not_judged,
                    "several logs of one run have that name, such as " + figure.name};
        }
    }
    std::vector<std::string_view> names;
    for (auto const& figure : figures) {
        if (figure.name == rule.name) {
            return judge_figure(rule, figure, ignore_noise);
        }
        names.push_back(figure.name);
    }
    return {rule.text, gate_verdict::not_judged,
            "neither run has a figure of that name" + did_you_mean(rule.name, names)};
}

} // namespace runlens::detail
