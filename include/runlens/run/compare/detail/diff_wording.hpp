#pragma once

// The sentences of a comparison. diff_summary.hpp and diff_warnings.hpp choose among them.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

inline std::string signed_duration(nanoseconds change) {
    return (change > 0 ? "+" : "") + format_duration(change);
}

inline std::string signed_percent(std::optional<double> share) {
    return share ? fmt::format("{:+.1f}%", *share * 100) : "-";
}

inline std::string with_spaces(std::string_view name) {
    std::string text{name};
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

namespace diff_words {

inline constexpr std::size_t longest_name = 70;
inline constexpr std::size_t longest_metric_name = 50;
inline constexpr std::size_t most_named = 3;

inline char const* direction(double change) {
    return change > 0 ? "rose" : "fell";
}

inline constexpr char const* step_time = "Step time";
inline constexpr char const* ordinary_step_time = "Without the few long steps, step time";
inline constexpr char const* span = "With no steps to compare, the span of the capture";

/// `subject` is one of the three above.
inline std::string time_changed(char const* subject, time_change const& time) {
    auto text = fmt::format("{} {}", subject, direction(static_cast<double>(time.change_ns)));
    if (time.relative) {
        text += ' ' + format_percent(std::abs(*time.relative));
    }
    text += fmt::format(", from {} to {}", format_duration(time.before_ns),
                        format_duration(time.after_ns));
    if (time.margin_ns) {
        text += fmt::format(" (95% confidence interval {} to {})",
                            signed_duration(saturating_add(time.change_ns, -*time.margin_ns)),
                            signed_duration(saturating_add(time.change_ns, *time.margin_ns)));
    }
    if (time.certainty == certainty::too_few_steps) {
        text += "; too few steps to tell";
    } else if (time.certainty == certainty::within_noise) {
        text += ", which is within the noise";
    }
    return text + '.';
}

/// What a change in time is mostly made of.
struct main_cause {
    bool is_extra_time = false;
    time_change part{};
    bool is_most = false;
    char const* work_noun = "kernel";
    std::optional<work_change> work{}; ///< What changed most within the part.
};

inline std::string caused_by(main_cause const& cause) {
    char const* const amount = cause.is_most ? "Most" : "The greatest part";
    char const* const kind = cause.is_extra_time ? "extra" : "saved";
    auto text = fmt::format("{} of the {} time is {} ({})", amount, kind,
                            with_spaces(cause.part.name), signed_duration(cause.part.change_ns));
    if (cause.work) {
        text += fmt::format("; of that, the {} that changed most is {} ({})", cause.work_noun,
                            fit(cause.work->short_name, longest_name),
                            signed_duration(cause.work->change_ns));
    }
    return text + '.';
}

inline std::string range_changed(work_change const& range, time_basis basis) {
    char const* const verb = range.change_ns > 0 ? "grew" : "shrank";
    return fmt::format("The range that {} most is {}, from {} to {}{}.", verb,
                       fit(range.name, longest_name), format_duration(range.before_ns),
                       format_duration(range.after_ns), basis == time_basis::step ? " a step" : "");
}

inline std::string memory_changed(metric_change const& peak) {
    return fmt::format("Peak memory {} from {} to {} ({}).", direction(peak.change.value_or(0)),
                       format_bytes(peak.before.value_or(0)), format_bytes(peak.after.value_or(0)),
                       signed_percent(peak.relative));
}

inline std::string times_the_work(double factor) {
    return factor == 1 ? "the same work" : fmt::format("{:.3g} times the work", factor);
}

inline std::string workload_changed(workload_change const& change) {
    std::string text;
    if (auto const& shapes = change.shapes) {
        text = fmt::format("The shapes changed, as from [{}] to [{}] in {}",
                           fmt::join(shapes->before, ", "), fmt::join(shapes->after, ", "),
                           fit(shapes->name, longest_name));
    }
    if (auto const& passes = change.passes) {
        text += fmt::format("{} backward passes of a step went from {} to {}",
                            text.empty() ? "The" : ", and the", passes->before, passes->after);
    }
    return text +
           (change.work_factor ? ": a step does " + times_the_work(*change.work_factor) : "") + '.';
}

inline std::string throughput_changed(double work_factor, double relative) {
    return fmt::format("Throughput {} {}: a step does {} in {:.3g} times the time.",
                       direction(relative), format_percent(std::abs(relative)),
                       times_the_work(work_factor), work_factor / (1 + relative));
}

inline std::string hung(bool is_first) {
    return fmt::format("The {} run hung.", is_first ? "first" : "second");
}

inline std::string ran_out(bool is_first) {
    return fmt::format("The {} run ran out of memory.", is_first ? "first" : "second");
}

/// The first few, and how many more there are.
inline std::string first_few(std::vector<std::string> items) {
    if (items.size() <= most_named) {
        return joined(items);
    }
    auto const more = items.size() - most_named;
    items.resize(most_named);
    return fmt::format("{} and {} more", joined(items), more);
}

inline std::string one_change(config_change const& change) {
    constexpr std::size_t longest_values = 40;
    auto const path = fit(change.path, longest_name);
    if (change.kind != change_kind::changed) {
        return fmt::format("{} ({})", path, enum_name(change.kind).value_or(""));
    }
    auto const values = describe_value(change.before) + " to " + describe_value(change.after);
    return values.size() <= longest_values ? path + " (" + values + ")" : path;
}

inline constexpr char const* config_changed = "The config changed";
inline constexpr char const* settings_changed = "The logged settings changed";
inline constexpr char const* setup_changed = "The runs differ in";

/// `opening` is one of the three above.
inline std::string changes(char const* opening, std::vector<config_change> const& all) {
    std::vector<std::string> named;
    for (auto const& change : all) {
        named.push_back(one_change(change));
    }
    return fmt::format("{} {}.", opening, first_few(named));
}

inline char const* which_run(bool is_first) {
    return is_first ? "first" : "second";
}

inline std::string straggler_in_one_run(std::string_view rank, bool is_first) {
    return fmt::format("Rank {} is a straggler in the {} run only.", rank, which_run(is_first));
}

inline std::string metrics_changed(std::int64_t in_both, std::int64_t in_one,
                                   std::vector<metric_change> const& worse) {
    auto text = counted(in_both, "metric") + " changed";
    if (in_one > 0) {
        text += fmt::format(", and only one run has {} more", in_one);
    }
    std::vector<std::string> named;
    for (auto const& row : worse) {
        auto const how = row.after ? signed_percent(row.relative) : "not finite";
        named.push_back(fmt::format("{} ({})", fit(row.name, longest_metric_name), how));
    }
    return named.empty() ? text + '.' : text + "; for the worse: " + first_few(named) + '.';
}

// Why two runs are not like for like.

inline constexpr char const* read_differently = "The traces were read with different flags; a "
                                                "saved record keeps those that it was made with.";
inline constexpr char const* host_ranges =
    "One record is from an older runlens, whose step times are host ranges, so the host ranges of "
    "both runs are compared.";
inline constexpr char const* phases_differ = "The runs have other shares of prefill and decode, so "
                                             "compare each phase, and not the mean step.";
inline constexpr char const* one_is_simulated = "One run is simulated, and the other is recorded.";
inline constexpr char const* one_has_steps =
    "Only one run has steps, so whole captures are compared, which may differ in length.";
inline constexpr char const* one_has_device_events = "Only one run has device events.";

inline std::string ranks_differ(run_profile const& before, run_profile const& after) {
    auto const ranks = [](run_profile const& profile) {
        return profile.ranks.size() == 1 ? fmt::format("rank {}", profile.ranks.front().rank)
                                         : counted(std::ssize(profile.ranks), "rank");
    };
    return fmt::format("The traces are of different ranks: {} against {}.", ranks(before),
                       ranks(after));
}

inline std::string work_differs(std::optional<double> share) {
    return fmt::format("The work differs: {} of one run's device time is in operators that the "
                       "other never calls.",
                       format_percent(share));
}

inline std::string event_counts_differ(double before, double after) {
    return fmt::format("No steps are marked, and a device has {:.0f} events before and {:.0f} "
                       "after: the recordings may hold different amounts of work.",
                       before, after);
}

inline std::string essential_differs(config_change const& change) {
    constexpr std::size_t longest_value = 80;
    auto const side = [](boost::json::value const& value) {
        return value.is_null() ? "unknown" : fit(scalar_text(value), longest_value);
    };
    return fmt::format("The {} {}: {} against {}.", with_spaces(change.path),
                       change.kind == change_kind::changed ? "differs" : "may differ",
                       side(change.before), side(change.after));
}

inline std::string part_in_one_run(std::string_view part, bool is_first) {
    return fmt::format("Only the {} run has {}.", which_run(is_first), part);
}

inline std::string metrics_end_apart(std::int64_t before, std::int64_t after) {
    return fmt::format("The metrics end at different steps: {} against {}.", before, after);
}

// Diagnostics.

inline constexpr char const* of_first_run = "first run: ";
inline constexpr char const* of_second_run = "second run: ";
inline constexpr char const* of_both_runs = "both runs: ";

inline std::string warm_up_left_out(std::int64_t steps, nanoseconds before, nanoseconds after) {
    return fmt::format("both runs begin with {} ({} against {}), which the comparison leaves out",
                       counted(steps, "long step"), format_duration(before),
                       format_duration(after));
}

} // namespace diff_words
} // namespace runlens::detail
