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

/// `step` is what the pieces before it leave.
inline std::string outlook_of(piece_of_advice const& piece, nanoseconds step, bool is_first) {
    auto const further = piece.further_gain_ns.value_or(piece.gain_ns);
    if (piece.gain_ns <= 0 && further <= 0) {
        return {};
    }
    return further <= 0
               ? fmt::format("It adds nothing to the advice above. Replayed as: {}", piece.change)
               : fmt::format("The step would {}take {} if {}. Replayed as: {}",
                             is_first ? "" : "then ", format_duration(step - further),
                             piece.assumption, piece.change);
}

inline section parts_section(job_advice const& result) {
    section_table data{{{"time"},
                        {"share"},
                        words_column("on"),
                        {"what", column_kind::name, 40},
                        {"where", column_kind::name, 40},
                        words_column("advice")}};
    for (auto const& part : result.parts) {
        std::vector<std::string> numbers;
        for (auto const place : part.advice) {
            numbers.push_back(std::to_string(place + 1));
        }
        data.rows.push_back(cells{duration_cell(part.time_ns),
                                  {format_percent(part.share)},
                                  {std::string{enum_name(part.kind).value_or("")}},
                                  {part.name},
                                  {place_phrase(part.where)},
                                  {numbers.empty() ? "none" : joined(numbers)}});
    }
    auto part = section_of("What the step waits for", std::move(data));
    part.has_title_in_text = true;
    return part;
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
    auto const unprofiled = result.step_ns - result.profiler_ns;
    if (result.unprofiled_step_ns) {
        shown.headline +=
            " Timed with no profiler: " + format_duration(*result.unprofiled_step_ns) + '.';
    } else if (format_duration(unprofiled) != format_duration(result.step_ns)) {
        shown.headline += fmt::format(" With no profiler: about {}.", format_duration(unprofiled));
    }
    if (result.advice.empty()) {
        shown.headline += checked_any ? " Nothing found among what could be checked."
                                      : " Cannot tell what to change.";
    }
    auto step = unprofiled;
    for (auto const& piece : result.advice) {
        auto point = detail::advice_remark(piece, unprofiled);
        point.outlook = detail::outlook_of(piece, step, shown.sections.empty());
        point.number = shown.sections.size() + 1;
        step -= piece.further_gain_ns.value_or(0);
        detail::add_remark(shown.sections.emplace_back(), std::move(point));
    }
    if (result.combined_gain_ns) {
        detail::add_paragraph(shown.sections.emplace_back(),
                              fmt::format("With all of it, the step would go from {} to {}.",
                                          format_duration(unprofiled), format_duration(step)));
    }
    if (!result.parts.empty()) {
        shown.sections.push_back(detail::parts_section(result));
    }
    shown.sections.push_back(detail::checks_section(result.checks));
    detail::add_caveats(shown.sections.back(), result.caveats);
    return shown;
}

RUNLENS_INLINE std::string to_text(job_advice const& result) {
    return to_text(present(result));
}

} // namespace runlens
