#pragma once

#include <runlens/report/advice_text.hpp>
#include <runlens/report/detail/advice_remark.hpp>
#include <runlens/report/detail/cells.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline std::string outlook_of(piece_of_advice const& piece, nanoseconds step) {
    if (piece.gain_ns <= 0) {
        return {};
    }
    return fmt::format(
        "The step would take {} if {}; {} if that works half as well. Replayed as: {}",
        format_duration(step - piece.gain_ns), piece.assumption,
        format_duration(step - piece.least_gain_ns), piece.change);
}

inline section checks_section(std::vector<advice_check> const& checks) {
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
    section part{"Also checked"};
    for (auto const& [lead, kinds] : {std::pair{"Checked, and not found: ", &clear},
                                      {"Found, but worth too little: ", &small}}) {
        if (!kinds->empty()) {
            add_remark(part, {remark_kind::all_clear, lead + joined(*kinds) + '.'});
        }
    }
    for (auto const& [reason, kinds] : by_reason) {
        add_caveats(part, {fmt::format("Could not check {}: {}.", joined(kinds), reason)});
    }
    return part;
}

} // namespace detail

RUNLENS_INLINE presentation present(job_advice const& result) {
    bool const checked_any = std::ranges::any_of(result.checks, [](auto const& check) {
        return check.outcome != check_outcome::cannot_tell;
    });
    presentation shown{"Advice",
                       fmt::format("Mean of {}: {}.", detail::counted(result.steps, "step"),
                                   format_duration(result.step_ns))};
    if (result.advice.empty()) {
        shown.headline += checked_any ? " Nothing found among what could be checked."
                                      : " Cannot tell what to change.";
    }
    for (auto const& piece : result.advice) {
        auto point = detail::advice_remark(piece, result.step_ns);
        point.outlook = detail::outlook_of(piece, result.step_ns);
        point.number = shown.sections.size() + 1;
        detail::add_remark(shown.sections.emplace_back(), std::move(point));
    }
    if (result.combined_gain_ns) {
        detail::add_paragraph(
            shown.sections.emplace_back(),
            fmt::format("The gains overlap. Replayed together, they make the step {} at best.",
                        format_duration(result.step_ns - *result.combined_gain_ns)));
    }
    shown.sections.push_back(detail::checks_section(result.checks));
    detail::add_caveats(shown.sections.back(), result.caveats);
    return shown;
}

RUNLENS_INLINE std::string to_text(job_advice const& result) {
    return to_text(present(result));
}

} // namespace runlens
