#pragma once

// The reasons that gates give.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/run/compare/gate.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace runlens::detail::gate_words {

inline constexpr char const* no_such_figure = "neither run has a figure of that name";
inline constexpr char const* in_one_run = "only one of the runs has it";
inline constexpr char const* not_finite = "its value is not finite";
inline constexpr char const* was_zero =
    "it was 0, so its change has no percentage; give an absolute limit";
inline constexpr char const* too_few_steps =
    "too few steps to tell; it takes three in each run, unless noise is ignored";
inline constexpr char const* needs_phase = "it needs batches of that phase in both runs";
inline constexpr char const* phases_differ =
    "the runs have other shares of prefill and decode; use prefill_time or decode_time";
inline constexpr char const* needs_history =
    "two runs cannot show its noise; gate it with `runlens trend`";
inline constexpr char const* needs_steps = "it needs traces with steps from both runs";
inline constexpr char const* needs_device_events = "a run has no device events";
inline constexpr char const* needs_allocations =
    "it needs memory snapshots, or traces recorded with profile_memory, from both runs";
inline constexpr char const* needs_snapshots = "it needs memory snapshots from both runs";
inline constexpr char const* needs_stacks = "it needs snapshots with stacks from both runs";
inline constexpr char const* ran_out = "the second run ran out of memory before its peak";
inline constexpr char const* lost_snapshots = "the second run has snapshots of fewer devices";
inline constexpr char const* no_step_in_snapshot = "the second run's snapshot has no whole step";
inline constexpr char const* read_differently =
    "the traces of the two runs were read with different flags";
inline constexpr char const* baseline_is_cut = "a trace of the first run is cut short";
inline constexpr char const* lost_its_end = "a trace of the second run has lost its end";
inline constexpr char const* lost_ranks =
    "the second run lacks the trace of a rank that the first has";
inline constexpr char const* lost_device_events =
    "the traces of the second run lack some of its device events";
inline constexpr char const* long_step_left_out =
    "a long step of the second run was left out, as its like in the first is cut short";
inline constexpr char const* old_gaps =
    "an older record lacks the time between each two steps; make it again from its traces";
inline constexpr char const* old_record =
    "a record from an older runlens has only host ranges, and the host ran ahead of the device; "
    "make the record again";
inline constexpr char const* no_step_times =
    "the record has no step times for it, so its noise is not known, unless noise is ignored";

inline constexpr char const* in_no_run = "no run has a figure of that name";
inline constexpr char const* not_in_newest = "the newest run has no finite value of it";
inline constexpr char const* too_few_runs = "it takes six earlier runs to know the noise";

inline std::string run_unread(std::string_view name) {
    return fmt::format("the run {} could not be read", name);
}

inline std::string against_runs(std::int64_t count) {
    return " from the level of the " + counted(count, "run") + " before";
}

inline std::string left_out(std::string_view which_run, std::string_view what) {
    return fmt::format("in the {} run {}", which_run, what);
}

inline std::string several_logs(std::string_view example) {
    return fmt::format("several logs of one run have that name, such as {}", example);
}

inline std::string with_a_prefix(std::set<std::string_view> const& names) {
    constexpr std::size_t longest_list = 100;
    return "; did you mean " + fit(fmt::format("{}", fmt::join(names, " or ")), longest_list) + '?';
}

inline std::string logged_as_text(std::string_view text) {
    constexpr std::size_t longest_sample = 40;
    return fmt::format("it is logged as text, such as '{}'; log a plain number",
                       fit(text, longest_sample));
}

inline std::string no_such_work(std::string_view noun, std::string_view text) {
    return fmt::format("no {} with device time in a step has '{}' in its name", noun, text);
}

inline std::string holds_nothing(std::string_view what) {
    return fmt::format("no kind, file or line called '{}' holds memory at the second run's peak",
                       what);
}

inline std::string over_several(std::int64_t count, std::string_view noun) {
    return count > 1 ? " over " + counted(count, noun) : "";
}

inline std::string at_steps(std::int64_t before, std::int64_t after) {
    return before == after ? "" : fmt::format(" (step {} against step {})", before, after);
}

inline std::string went_non_finite(std::int64_t points) {
    return "in the second run it is not finite at " + counted(points, "point");
}

inline std::string stale(std::int64_t last_step, std::int64_t end_of_run) {
    return fmt::format("the second run last logs it at step {}, and goes on to step {}", last_step,
                       end_of_run);
}

inline constexpr char const* ended_early =
    "the second run ends early; if it was meant to, compare the average or the median";

inline char const* wrong_unit(gate_unit wanted) {
    switch (wanted) {
    case gate_unit::time:
        return "give the limit in %, or with a unit such as ms";
    case gate_unit::bytes:
        return "give the limit in %, or with a unit such as MB";
    default:
        return "give the limit in %, or in the metric's own unit with no suffix";
    }
}

inline std::string size(double amount, gate_unit unit) {
    switch (unit) {
    case gate_unit::percent:
        return format_percent(amount / 100);
    case gate_unit::time:
        return format_duration(amount);
    case gate_unit::bytes:
        return format_bytes(amount);
    default:
        return fmt::format("{:.6g}", amount);
    }
}

inline std::string signed_size(double amount, gate_unit unit) {
    constexpr double least_shown_percent = 0.05;
    if (unit == gate_unit::percent && std::abs(amount) < least_shown_percent) {
        amount = 0;
    }
    return (amount < 0 ? "-" : "+") + size(std::abs(amount), unit);
}

inline std::string the_change_is(double amount, gate_unit unit) {
    return "the change is " + signed_size(amount, unit);
}

inline std::string but(std::string const& doubt) {
    return ", but " + doubt;
}

inline std::string could_have_seen(double margin, gate_unit unit) {
    return margin > 0
               ? "; the least that would have stood out from the noise is " + size(margin, unit)
               : "; no noise could have hidden a change";
}

inline constexpr char const* beyond_noise = ", beyond the noise";

inline std::string within_noise(double margin, gate_unit unit, char const* remedy) {
    return ", past the limit, but noise alone could give " + size(margin, unit) + "; " + remedy;
}

inline constexpr char const* without_long_steps = "without the few long steps";
inline constexpr char const* where_it_occurs = "in the steps where it occurs";

inline std::string in_some_steps(double change, gate_unit unit, std::string_view which) {
    return fmt::format(", and {} {}", signed_size(change, unit), which);
}

} // namespace runlens::detail::gate_words
