#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/report/advice_text.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

RUNLENS_INLINE std::string gain_phrase(piece_of_advice const& piece, nanoseconds step,
                                       std::string_view period) {
    if (piece.gain_ns <= 0) {
        return "shows no gain in the replay";
    }
    return fmt::format("saves {} to {} {} ({} to {})", format_duration(piece.least_gain_ns),
                       format_duration(piece.gain_ns), period,
                       format_percent(ratio(piece.least_gain_ns, step)),
                       format_percent(ratio(piece.gain_ns, step)));
}

/// The remedy's lines are not wrapped, so that they can be pasted.
inline std::string piece_text(piece_of_advice const& piece, nanoseconds step, std::size_t number) {
    auto out =
        fmt::format("\n{}. {}: {}\n", number, printable(piece.kind), gain_phrase(piece, step)) +
        wrapped(printable(piece.text), "   ");
    for (std::string_view rest = piece.remedy; !rest.empty();) {
        auto const line = rest.substr(0, rest.find('\n'));
        out += "       " + printable(line) + '\n';
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    if (piece.gain_ns <= 0) {
        return out;
    }
    return out +
           wrapped(
               fmt::format(
                   "The step would take {} if {}; {} if that works half as well. Replayed as: {}",
                   format_duration(step - piece.gain_ns), printable(piece.assumption),
                   format_duration(step - piece.least_gain_ns), printable(piece.change)),
               "   ");
}

inline std::string checks_text(std::vector<advice_check> const& checks) {
    std::vector<std::string> clear;
    std::vector<std::string> small;
    std::map<std::string, std::vector<std::string>> by_reason;
    for (auto const& [kind, outcome, reason] : checks) {
        if (outcome == check_outcome::cannot_tell) {
            by_reason[reason.value_or("")].push_back(kind);
        } else if (outcome != check_outcome::advised) {
            (outcome == check_outcome::too_small ? small : clear).push_back(kind);
        }
    }
    std::string out;
    out += clear.empty()
               ? ""
               : wrapped(printable("Checked, and not found: " + joined(clear) + '.'), "- ");
    out += small.empty()
               ? ""
               : wrapped(printable("Found, but worth too little: " + joined(small) + '.'), "- ");
    for (auto const& [reason, kinds] : by_reason) {
        out +=
            wrapped(printable(fmt::format("Could not check {}: {}.", joined(kinds), reason)), "? ");
    }
    return out;
}

} // namespace detail

RUNLENS_INLINE std::string to_text(job_advice const& result) {
    bool const checked_any = std::ranges::any_of(result.checks, [](auto const& check) {
        return check.outcome != check_outcome::cannot_tell;
    });
    auto out = fmt::format("Mean of {}: {}.", detail::counted(result.steps, "step"),
                           format_duration(result.step_ns));
    if (result.advice.empty()) {
        out += checked_any ? " Nothing found among what could be checked."
                           : " Cannot tell what to change.";
    }
    out += '\n';
    for (std::size_t i = 0; i < result.advice.size(); ++i) {
        out += detail::piece_text(result.advice[i], result.step_ns, i + 1);
    }
    if (result.combined_gain_ns) {
        out +=
            fmt::format("\nThe gains overlap. Replayed together, they make the step {} at best.\n",
                        format_duration(result.step_ns - *result.combined_gain_ns));
    }
    out += '\n' + detail::checks_text(result.checks);
    for (auto const& caveat : result.caveats) {
        out += detail::wrapped(caveat, "? ");
    }
    return out;
}

} // namespace runlens
