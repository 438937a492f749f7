#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/stragglers/detail/cause_wording.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace runlens::detail {

/// The first few, and how many more.
inline std::string first_ranks(std::vector<std::int64_t> ranks) {
    constexpr std::size_t most = 8;
    auto const more = ranks.size() > most ? fmt::format(" and {} more", ranks.size() - most) : "";
    ranks.resize(std::min(ranks.size(), most));
    return fmt::format("rank{} {}{}", ranks.size() == 1 ? "" : "s", fmt::join(ranks, ", "), more);
}

/// Of a straggler or a culprit.
std::string place_text(auto const& found) {
    std::vector<std::string> place;
    if (found.device_id) {
        place.push_back(fmt::format("device {}{}", *found.device_id,
                                    found.server ? " on " + printable(*found.server) : ""));
    }
    if (auto const& at = found.coordinates) {
        place.push_back(
            fmt::format("dp {}, tp {}, cp {}, stage {}", at->dp, at->tp, at->cp, at->pp));
    }
    return place.empty() ? "" : fmt::format(" ({})", fmt::join(place, "; "));
}

/// A rank that stalls once a step is last at few collectives, so its steps say more.
inline std::string recurrence_text(straggler const& found) {
    auto const steps = fmt::format("{} of {}", found.late_steps, counted(found.steps, "step"));
    if (found.is_slow_stage) {
        return "it had more to do than the other stages of the pipeline in " + steps;
    }
    if (found.steps > 0 && 2 * found.arrived_last < found.collectives) {
        return "it was late in " + steps;
    }
    return fmt::format("it arrived last at {} of {}", format_count(found.arrived_last),
                       counted(found.collectives, "collective"));
}

inline std::string causes_text(std::vector<rank_activity> const& causes) {
    std::string text;
    std::vector<std::string> spent;
    for (auto const& cause : causes) {
        if (cause.kind == activity_kind::late_start) {
            text = " It " + late_start_phrase(cause) + '.';
        } else {
            spent.push_back(time_spent_phrase(cause));
        }
    }
    if (!spent.empty()) {
        text += fmt::format(" Beyond its peers it spent {}.", fmt::join(spent, ", "));
    }
    return causes.empty() ? " Its trace does not show what held it up." : text;
}

inline std::string straggler_sentences(straggler const& found) {
    return fmt::format("Rank {}{} is a straggler: {} and cost the others {}, {} of their time.{}{}",
                       found.rank, place_text(found), recurrence_text(found),
                       format_duration(found.cost_ns), format_percent(found.share),
                       causes_text(found.causes),
                       found.followers.empty()
                           ? ""
                           : " Its delay is passed on by " + first_ranks(found.followers) + ".");
}

inline std::string verdict_text(straggler_report const& report) {
    if (report.stragglers.empty()) {
        return report.reason ? "Stragglers cannot be judged: " + *report.reason + "."
                             : "No rank is a straggler.";
    }
    auto text = straggler_sentences(report.stragglers.front());
    std::vector<std::int64_t> others;
    for (std::size_t i = 1; i < report.stragglers.size(); ++i) {
        others.push_back(report.stragglers[i].rank);
    }
    std::sort(others.begin(), others.end());
    text += others.empty() ? "" : " Also slow: " + first_ranks(others) + ".";
    if (!report.in_common.empty()) {
        text += printable(fmt::format(" They share {}.", fmt::join(report.in_common, " and ")));
    }
    if (report.ranks_unseen > 0) {
        text += fmt::format(" The traces that were read lack {}, which may be later still.",
                            counted(report.ranks_unseen, "rank"));
    }
    return text;
}

} // namespace runlens::detail
