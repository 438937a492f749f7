#pragma once

/// @file
/// What `advise` finds.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/replay/code_location.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/time.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// One change to make, and its gain. Gains are for one step with no profiler, and with this piece
/// alone unless the field says otherwise.
struct piece_of_advice {
    std::string kind{};      ///< The rule that gave it, such as `data_loader`.
    std::string text{};      ///< The evidence.
    std::string remedy{};    ///< What to do. It may hold lines of code to paste.
    code_location where{};   ///< Where the changes save the most time.
    nanoseconds gain_ns = 0; ///< The best estimate; never negative.
    /// The low end of the range in which four real reruns in five lie.
    nanoseconds least_gain_ns = 0;
    std::optional<nanoseconds> most_gain_ns{}; ///< The high end. Older records lack it.
    /// The gain after all the pieces before it have been followed. Older records lack it.
    std::optional<nanoseconds> further_gain_ns{};
    std::string assumption{}; ///< What the remedy is taken to achieve.
    std::string change{};     ///< What was replayed, in the form that `predict` takes.
};

/// One thing that the mean step waits for.
struct step_part {
    nanoseconds time_ns = 0;            ///< On the critical path.
    double share = 0;                   ///< Of the step.
    path_kind kind = path_kind::kernel; ///< What sort of thing it is.
    std::string name{};                 ///< A category of kernels, or a range of the host.
    code_location where{};              ///< Where the most of it is.
    std::vector<std::size_t> advice{};  ///< The places, from 0, of the pieces that shorten it.
};

/// What came of trying one rule.
enum class check_outcome {
    advised,       ///< The rule's suggestion is among the advice.
    too_small,     ///< The rule found something that gains too little to mention.
    nothing_found, ///< The rule looked, and the job does not have the problem.
    cannot_tell    ///< The traces lack what it needs, or the replay declined.
};

/// The record that a rule was tried, so that silence is not taken for a pass.
struct advice_check {
    std::string kind{};                                 ///< The rule's `advice_rule::kind`.
    check_outcome outcome = check_outcome::cannot_tell; ///< Only `cannot_tell` comes with a reason.
    std::optional<std::string> reason{};                ///< Why it cannot tell.
};

/// The advice for a job, and what was checked to find it.
struct job_advice {
    int schema = schema_version;           ///< The version of the JSON's form.
    std::int64_t steps = 0;                ///< The times are means over this many steps.
    nanoseconds step_ns = 0;               ///< The mean step, replayed with no change.
    nanoseconds profiler_ns = 0;           ///< The part of `step_ns` that only the profiler causes.
    std::vector<piece_of_advice> advice{}; ///< Greatest gain first, which is the order of the plan.
    /// The gain of following all the advice, if there are several pieces and the replay can tell.
    std::optional<nanoseconds> combined_gain_ns{};
    std::vector<step_part> parts{};     ///< All that take 5% of the step or more, greatest first.
    std::vector<advice_check> checks{}; ///< One for each rule.
    std::vector<std::string> caveats{}; ///< What the replay had to assume or leave out.
    /// Faults in reading the traces and building the graph.
    std::vector<diagnostic> diagnostics{};
    /// A step that was timed with the profiler off, to which `profiler_ns` is fitted.
    std::optional<nanoseconds> unprofiled_step_ns{};
};

} // namespace runlens
