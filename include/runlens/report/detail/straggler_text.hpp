#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/collective_results.hpp>
#include <runlens/report/detail/text_parts.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace runlens::detail {

/// The first few, and how many more.
inline std::string rank_list(std::vector<std::int64_t> ranks) {
    constexpr std::size_t most = 8;
    auto const more = ranks.size() > most ? fmt::format(" and {} more", ranks.size() - most) : "";
    ranks.resize(std::min(ranks.size(), most));
    return fmt::format("rank{} {}{}", ranks.size() == 1 ? "" : "s", fmt::join(ranks, ", "), more);
}

inline std::string straggler_sentences(straggler const& found) {
    std::vector<std::string> place;
    if (found.device_id) {
        place.push_back(fmt::format("device {}{}", *found.device_id,
                                    found.server ? " on " + printable(*found.server) : ""));
    }
    if (auto const& at = found.coordinates) {
        place.push_back(
            fmt::format("dp {}, tp {}, cp {}, stage {}", at->dp, at->tp, at->cp, at->pp));
    }
    auto text =
        fmt::format("Rank {}{} is a straggler: it arrived last at {} of {} and cost the others {}, "
                    "{} of their time.",
                    found.rank, place.empty() ? "" : fmt::format(" ({})", fmt::join(place, "; ")),
                    format_count(found.arrived_last), counted(found.collectives, "collective"),
                    format_duration(found.cost_ns), format_percent(found.share));
    std::vector<std::string> causes;
    for (auto const& cause : found.causes) {
        causes.push_back(fmt::format("{} in {}{}", format_duration(cause.time_ns),
                                     fit(cause.name, 50),
                                     cause.kind == activity_kind::host ? " on the host" : ""));
    }
    text += causes.empty() ? ""
                           : fmt::format(" Beyond its peers it spent {}.", fmt::join(causes, ", "));
    return text + (found.followers.empty()
                       ? ""
                       : " Its delay is passed on by " + rank_list(found.followers) + ".");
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
    text += others.empty() ? "" : " Also slow: " + rank_list(others) + ".";
    return text + (report.in_common.empty()
                       ? ""
                       : " They share " +
                             printable(fmt::format("{}.", fmt::join(report.in_common, " and "))));
}

} // namespace runlens::detail
