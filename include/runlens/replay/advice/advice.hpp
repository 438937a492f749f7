#pragma once

/// @file
/// What `advise` finds.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// Gains are for one step, with this piece of advice alone.
struct piece_of_advice {
    std::string kind{};      ///< It is the `advice_rule::kind` of the rule that gave it.
    std::string text{};      ///< The evidence.
    std::string remedy{};    ///< It says what to do, and may hold lines of code to paste.
    nanoseconds gain_ns = 0; ///< The replayed step is this much shorter; it is never negative.
    nanoseconds least_gain_ns = 0; ///< If the remedy works half as well as assumed.
    std::string assumption{};      ///< It says what the remedy is taken to achieve.
    std::string change{};          ///< What was replayed, as `parse_changes` reads it.
};

/// It says what came of trying one rule.
enum class check_outcome {
    advised,       ///< The rule's suggestion is among the advice.
    too_small,     ///< It found something that gains too little to mention.
    nothing_found, ///< It looked, and the job does not have the problem.
    cannot_tell    ///< The traces lack what it needs, or the replay declined.
};

/// It records that a rule was tried, so that silence is not taken for a pass.
struct advice_check {
    std::string kind{};                                 ///< It is the rule's `advice_rule::kind`.
    check_outcome outcome = check_outcome::cannot_tell; ///< Only `cannot_tell` comes with a reason.
    std::optional<std::string> reason{};                ///< Why it cannot tell.
};

/// It holds the advice for a job, and what was checked to find it.
struct job_advice {
    int schema = schema_version;           ///< It tells a reader of the JSON which form to expect.
    std::int64_t steps = 0;                ///< The times are means over this many steps.
    nanoseconds step_ns = 0;               ///< It is the mean step, replayed with no change.
    std::vector<piece_of_advice> advice{}; ///< Greatest gain first. The gains overlap.
    /// The gain of replaying all the advice at once, if there are several pieces.
    std::optional<nanoseconds> combined_gain_ns{};
    std::vector<advice_check> checks{}; ///< One for each rule.
    std::vector<std::string> caveats{}; ///< They say what the replay had to assume or leave out.
    /// They come from reading the traces and building the graph.
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens
