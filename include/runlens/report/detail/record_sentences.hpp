#pragma once

// What the text and the HTML report both say of a run in words.

#include <runlens/report/advice_text.hpp>
#include <runlens/report/text/detail/straggler_text.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/detail/hardware.hpp>
#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

namespace runlens::detail {

inline std::string steps_phrase(run_profile const& profile) {
    auto const whole = whole_steps(profile);
    if (whole.steps.empty()) {
        return profile.steps.empty() ? "no steps marked" : "no step recorded whole";
    }
    return counted(std::ssize(whole.steps), "step") + " of " +
           format_duration(mean_of(whole).time_ns);
}

/// `4 ranks of 8 on NVIDIA H100, 20 steps of 28.6 ms`.
inline std::string record_headline(run_record const& run) {
    auto const hardware = hardware_name(run);
    auto const place = hardware.empty() ? "" : " on " + fit(hardware, 80);
    if (!run.profile || run.profile->ranks.empty()) {
        return (run.world_size ? counted(*run.world_size, "rank") + place + ", " : "") +
               "no traces, " + counted(std::ssize(run.metrics), "metric");
    }
    auto const& profile = *run.profile;
    auto const ranks = std::ssize(profile.ranks);
    auto line =
        ranks == 1 ? fmt::format("Rank {}", profile.ranks.front().rank) : counted(ranks, "rank");
    if (run.world_size > ranks) {
        line += " of " + format_count(*run.world_size);
    }
    line += place + ", " + steps_phrase(profile);
    return profile.simulated ? line + " (simulated, not a recording)" : line;
}

enum class remark_kind { problem, advice, finding, caveat, all_clear };

struct remark {
    remark_kind kind;
    std::string text;
    std::string moment{}; ///< The key of the timeline's moment that shows it, if one may.
    // A page has room for these two in place of a piece of advice's text.
    std::string evidence{};
    std::string remedy{};
};

/// The parts of the mean step; or else of the span, less the edge gaps that findings leave out.
/// There must be parts.
inline time_parts checked_parts(run_profile const& profile) {
    if (auto const of_steps = mean_of(whole_steps(profile)).parts) {
        return *of_steps;
    }
    auto parts = profile.parts.value_or(time_parts{});
    parts.idle_ns -= std::clamp<nanoseconds>(profile.edge_gap_ns, 0, parts.idle_ns);
    return parts;
}

inline void add_step_remarks(std::vector<remark>& remarks, run_profile const& profile) {
    if (profile.steps_are_host_ranges && !profile.steps.empty()) {
        remarks.push_back({remark_kind::caveat,
                           "This record is from an older runlens. Its step times are host ranges, "
                           "which are wrong where the host ran ahead of the device."});
    }
    constexpr double least_time_between = 0.01;
    if (profile.step_times_are_estimated &&
        ratio(profile.between_steps_ns.value_or(0), mean_of(whole_steps(profile)).time_ns) >
            least_time_between) {
        remarks.push_back({remark_kind::caveat,
                           "This record is from an older runlens, which kept only the mean time "
                           "between steps, so its step times are estimates."});
    }
    if (auto const how = trim(how_steps_were_found(profile.steps_from)); !how.empty()) {
        remarks.push_back({remark_kind::caveat, std::string{how}});
    }
}

inline void add_advice_remarks(std::vector<remark>& remarks, run_profile const& profile,
                               std::size_t most) {
    auto const whole = without_start_up(whole_steps(profile));
    auto const step = mean_of(whole.steps.empty() ? whole_capture(profile) : whole).time_ns;
    for (std::size_t i = 0; profile.advice && i < std::min(profile.advice->size(), most); ++i) {
        auto const& piece = (*profile.advice)[i];
        std::string_view remedy = piece.remedy;
        remedy = remedy.substr(0, remedy.find('\n')).substr(remedy.starts_with("# ") ? 2 : 0);
        auto const gain =
            gain_phrase(piece, step, whole.steps.empty() ? "over the trace" : "a step");
        remarks.push_back({remark_kind::advice,
                           printable(fmt::format("{} {}: {}", piece.kind, gain, remedy)),
                           "advice:" + piece.kind,
                           fmt::format("{} {}. {}", piece.kind, gain, piece.text), piece.remedy});
    }
}

inline void add_profile_remarks(std::vector<remark>& remarks, run_profile const& profile) {
    if (profile.straggler.rank) {
        remarks.push_back({remark_kind::problem, verdict_text(profile.straggler), "straggler"});
    }
    for (auto const& found : profile.findings) {
        remarks.push_back({remark_kind::finding, printable(found.text),
                           std::string{enum_name(found.kind).value_or("")}});
    }
    if (profile.findings.empty() && profile.parts && (!profile.advice || profile.advice->empty())) {
        remarks.push_back({remark_kind::all_clear, nothing_found_sentence(checked_parts(profile))});
    }
    if (!profile.straggler.rank && profile.ranks.size() > 1) {
        remarks.push_back({profile.straggler.reason ? remark_kind::caveat : remark_kind::all_clear,
                           printable(verdict_text(profile.straggler))});
    }
    if (!profile.parts) {
        remarks.push_back({remark_kind::caveat,
                           "The traces hold no device events, so only the host's time is shown."});
    }
    for (auto const& caveat : profile.caveats) {
        remarks.push_back({remark_kind::caveat, printable(caveat)});
    }
}

/// Advice comes first, and then the gravest.
inline std::vector<remark> record_remarks(run_record const& run, std::size_t most_advice = 3) {
    constexpr std::size_t most_problems = 5;
    std::vector<remark> remarks;
    for (auto const& found : run.diagnostics) {
        if (found.code == "parts_disagree") {
            remarks.push_back({remark_kind::problem, "The parts of this run disagree: " +
                                                         printable(found.message) + "."});
        } else if (is_any_of(found.code, {"short_last_step", "several_runs", "steps_replaced"})) {
            remarks.push_back({remark_kind::caveat, "Note that " + printable(found.message) + "."});
        }
    }
    for (auto const& metric : run.metrics) {
        if (!metric.last && remarks.size() < most_problems) {
            remarks.push_back({remark_kind::problem,
                               fit(metric.name, 80) + " ends at a value that is not finite."});
        }
    }
    if (run.profile) {
        add_advice_remarks(remarks, *run.profile, most_advice);
        add_profile_remarks(remarks, *run.profile);
        add_step_remarks(remarks, *run.profile);
    }
    std::vector<remark> ordered;
    for (auto const kind : {remark_kind::advice, remark_kind::problem, remark_kind::finding,
                            remark_kind::caveat, remark_kind::all_clear}) {
        std::ranges::copy_if(remarks, std::back_inserter(ordered),
                             [&](remark const& one) { return one.kind == kind; });
    }
    return ordered;
}

} // namespace runlens::detail
