#pragma once

// What is said of a run in words.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/report/detail/advice_remark.hpp>
#include <runlens/report/detail/hang_sections.hpp>
#include <runlens/report/detail/job_wording.hpp>
#include <runlens/report/detail/memory_remarks.hpp>
#include <runlens/report/detail/straggler_text.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/detail/hardware.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::string steps_phrase(run_profile const& profile) {
    auto const whole = whole_steps(profile);
    if (whole.steps.empty()) {
        return profile.steps.empty() ? "no steps marked" : "no step recorded whole";
    }
    return counted(std::ssize(whole.steps), "step") + " of " +
           format_duration(mean_of(whole).time_ns) +
           (profile.unprofiled_step_ns
                ? " (" + format_duration(*profile.unprofiled_step_ns) + " with no profiler)"
                : "");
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
    std::set<std::int64_t> ranks;
    for (auto const& row : profile.ranks) {
        ranks.insert(row.rank);
    }
    auto const& chosen = profile.reading.selection;
    return ranks_phrase(ranks, run.world_size) + place + ", " + steps_phrase(profile) +
           (chosen.empty() ? "" : " (only " + chosen + ')') +
           (profile.simulated ? simulated_note : "");
}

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
    if (auto const how = how_steps_were_found(profile.steps_from); !how.empty()) {
        remarks.push_back({remark_kind::caveat, how});
    }
}

/// Where there is little room, only the first piece has its evidence.
inline void add_advice_remarks(std::vector<remark>& remarks, run_profile const& profile,
                               bool has_room) {
    std::size_t const most = has_room ? 20 : 3;
    auto const whole = whole_steps(profile);
    auto const step = profile.advice_step_ns.value_or(
        mean_of(whole.steps.empty() ? whole_capture(profile) : whole).time_ns);
    for (std::size_t i = 0; profile.advice && i < std::min(profile.advice->size(), most); ++i) {
        auto point = advice_remark((*profile.advice)[i], step,
                                   whole.steps.empty() ? "over the trace" : "a step");
        if (!has_room && i > 0) {
            point.evidence.clear();
        }
        remarks.push_back(std::move(point));
    }
}

inline void add_profile_remarks(std::vector<remark>& remarks, run_profile const& profile,
                                bool verbose) {
    if (profile.straggler.rank) {
        remarks.push_back({.kind = remark_kind::problem,
                           .text = verdict_text(profile.straggler),
                           .moment = "straggler"});
    }
    for (auto const& found : profile.findings) {
        remarks.push_back({.text = found.text, .moment = name_of_choice(found.kind)});
    }
    if (profile.findings.empty() && profile.parts && (!profile.advice || profile.advice->empty())) {
        remarks.push_back({remark_kind::all_clear, nothing_found_sentence(checked_parts(profile))});
    }
    if (!profile.straggler.rank && profile.ranks.size() > 1) {
        remarks.push_back({profile.straggler.reason ? remark_kind::caveat : remark_kind::all_clear,
                           verdict_text(profile.straggler)});
    }
    if (!profile.parts) {
        remarks.push_back({remark_kind::caveat,
                           "The traces hold no device events, so only the host's time is shown."});
    }
    for (auto const& sentence : profile.advice_caveats) {
        remarks.push_back({remark_kind::caveat, "Of the advice: " + sentence});
    }
    for (auto const& sentence : profile.caveats) {
        if (verbose || std::ranges::count(profile.minor_caveats, sentence) == 0) {
            remarks.push_back({remark_kind::caveat, sentence});
        }
    }
}

/// What ended the run comes first, then advice, and then the gravest.
inline section findings_section(run_record const& run, bool has_room, bool verbose) {
    constexpr std::size_t most_problems = 5;
    std::vector<remark> remarks;
    for (auto const& found : run.diagnostics) {
        if (found.code == diagnostic_code::parts_disagree) {
            remarks.push_back({remark_kind::problem, "The parts of this run disagree: " +
                                                         std::string{found.message} + "."});
        } else if (is_any_of(found.code,
                             {diagnostic_code::short_last_step, diagnostic_code::several_runs,
                              diagnostic_code::steps_replaced})) {
            remarks.push_back(
                {remark_kind::caveat, "Note that " + std::string{found.message} + "."});
        }
    }
    for (auto const& metric : run.metrics) {
        if (!metric.last && remarks.size() < most_problems) {
            remarks.push_back({remark_kind::problem,
                               fit(metric.name, 80) + " ends at a value that is not finite."});
        }
    }
    if (run.profile) {
        add_advice_remarks(remarks, *run.profile, has_room);
        add_profile_remarks(remarks, *run.profile, verbose);
        add_step_remarks(remarks, *run.profile);
    }
    std::vector<remark> fatal;
    if (run.memory) {
        auto const& device = gravest_device(run.memory->devices);
        bool const has_died = device.failure && !device.failure->went_on;
        for (auto const& point : memory_remarks(device)) {
            (has_died && point.kind <= remark_kind::problem ? fatal : remarks).push_back(point);
        }
    }
    if (run.hang) {
        auto const said = hang_remarks(*run.hang);
        auto& list =
            run.hang->verdict == hang_verdict::hung || run.hang->stuck_call ? fatal : remarks;
        list.insert(list.end(), said.begin(), said.end());
    }
    std::ranges::stable_sort(remarks, {}, &remark::kind);
    remarks.insert(remarks.begin(), fatal.begin(), fatal.end());
    return {"Findings", {remarks.begin(), remarks.end()}};
}

} // namespace runlens::detail
