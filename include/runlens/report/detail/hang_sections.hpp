#pragma once

// What is said of a hang: who stopped the job, and who waits for whom.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/rank_gaps.hpp>
#include <runlens/hang/hang_results.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/detail/straggler_text.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `rank 3`, `ranks 1, 4-6`, or with their count if some are left out.
inline std::string named_ranks(std::vector<std::int64_t> const& ranks) {
    auto const ranges = rank_ranges(ranks, 8);
    return (ranges.ends_with('.') ? counted(std::ssize(ranks), "rank") + ": "
            : ranks.size() == 1   ? "rank "
                                  : "ranks ") +
           ranges;
}

inline std::string group_phrase(recorded_call const& call) {
    bool const is_described = !is_any_of(call.group_description, {"", "undefined"});
    return is_described ? fit(call.group_description, 60) : "group " + fit(call.group, 20);
}

inline std::string line_of_call(recorded_call const& call) {
    return call.file ? fmt::format("{}:{}", base_name(*call.file), call.line.value_or(0)) : "";
}

/// `all_reduce #10 of data ([4096] Float, at train.py:17 in sync)`.
inline std::string call_phrase(recorded_call const& call) {
    std::vector<std::string> details;
    if (!call.shapes.empty()) {
        details.push_back(call.shapes);
    }
    if (call.file) {
        details.push_back("at " + line_of_call(call) + " in " + call.function.value_or(""));
    }
    return fmt::format("{} #{} of {}{}", call.operation, call.sequence, group_phrase(call),
                       details.empty() ? "" : " (" + joined(details) + ')');
}

/// What the culprits did, and what to do.
inline std::pair<std::string, std::string> words_for_cause(hang_culprit const& one) {
    auto const awaited = call_phrase(one.awaited);
    auto const own = one.own ? call_phrase(*one.own) : "";
    switch (one.cause) {
    case hang_cause::never_joined:
        return {(starts_with_any_of(one.awaited.operation, {"send", "recv"}) ? "never answered "
                                                                             : "never joined ") +
                    awaited,
                (one.own ? "The last call was " + own + ". " : "") +
                    "The host stopped: look at its log, or run py-spy dump on it."};
    case hang_cause::stopped_on_device:
        return {"stopped on the device, at " + awaited,
                "Look for a CUDA error in its log and for an Xid in dmesg, and take the GPU out."};
    case hang_cause::no_dump:
        return {"left no usable dump, and the waits end there, in " + awaited,
                "If the dump was only not gathered, fetch it. Else the process died: look at its "
                "log and its machine."};
    case hang_cause::other_collective:
        return {"called " + own, "The others called " + awaited + '.'};
    case hang_cause::other_order:
        break;
    }
    return {"went on to " + own, "Most ranks first call " + awaited + ", where others wait."};
}

/// Culprits with one cause and one sort of call share a remark, unless they are few and located.
inline std::vector<remark> culprit_remarks(hang_report const& report) {
    constexpr std::size_t most_remarks = 4;
    std::map<std::pair<hang_cause, std::string>, std::vector<std::int64_t>> alike;
    std::map<std::int64_t, hang_culprit const*> by_rank;
    for (auto const& one : report.culprits) {
        bool const stands_alone =
            report.culprits.size() <= most_remarks && (one.server || one.coordinates);
        auto const sort = stands_alone ? std::to_string(one.rank)
                                       : one.awaited.group_description + one.awaited.operation;
        alike[{one.cause, sort}].push_back(one.rank);
        by_rank[one.rank] = &one;
    }
    std::vector<std::vector<std::int64_t>> sets;
    for (auto const& [sort, ranks] : alike) {
        sets.push_back(ranks);
    }
    std::ranges::sort(sets);
    std::vector<remark> remarks;
    for (std::size_t i = 0; i < std::min(sets.size(), most_remarks); ++i) {
        auto const& first = *by_rank[sets[i].front()];
        auto const [deed, advice] = words_for_cause(first);
        auto who = named_ranks(sets[i]) + (sets[i].size() == 1 ? place_text(first) : "");
        who.front() = who.front() == 'r' ? 'R' : who.front();
        remarks.push_back({remark_kind::problem, who + ' ' + deed + '.', "", advice});
    }
    if (sets.size() > most_remarks) {
        remarks.push_back({remark_kind::problem, "The JSON has the causes of the other culprits."});
    }
    if (report.shared_server) {
        remarks.push_back(
            {remark_kind::problem,
             "All the culprits are on " + *report.shared_server + ": take that server out."});
    }
    return remarks;
}

inline remark doubt_remark(hang_report const& report) {
    auto const call = report.stuck_call ? call_phrase(*report.stuck_call) : "a call";
    auto const said = [](std::string text, std::string advice, std::string code = "") {
        return remark{remark_kind::caveat, std::move(text), "Cannot tell.", std::move(advice),
                      std::move(code)};
    };
    switch (report.doubt.value_or(hang_doubt::nothing_recorded)) {
    case hang_doubt::nothing_recorded:
        return said("The dumps are empty.", "Turn the recorder on:", "TORCH_FR_BUFFER_SIZE=2000");
    case hang_doubt::evidence_lost:
        return said("The ring buffer has dropped calls that are unfinished.",
                    "Make it larger:", "TORCH_FR_BUFFER_SIZE=20000");
    case hang_doubt::dumps_missing:
        if (report.missing_ranks.empty()) {
            return said(report.stuck_call
                            ? "The waits end at " + call + ", whose other members are not known."
                            : "There is the dump of only one rank.",
                        "If the last ranks left no dump, give --world-size. Else look for a rank "
                        "that never used that group.");
        }
        return said(
            "There is no usable dump of " + named_ranks(report.missing_ranks) + '.',
            std::string{
                "Gather the dumps of all servers, and look at the logs of ranks that left none."} +
                (report.is_gloo ? "" : " To give every rank time to write its own, set"),
            report.is_gloo ? "" : "TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC=60000");
    case hang_doubt::lone_call:
        return said("Only " + named_ranks(report.suspects) + " called " + call +
                        ", and most ranks never did.",
                    "Look for a collective in a branch that only some ranks take. Else the others "
                    "all stopped.");
    case hang_doubt::sends_unrecorded:
        return said("The job sends and receives, and Gloo does not record that." +
                        (report.suspects.empty()
                             ? " No collective is unfinished."
                             : " Collectives wait for " + named_ranks(report.suspects) + '.'),
                    "If it hangs, run py-spy dump on the ranks, and look for one that is in no "
                    "send or receive.");
    case hang_doubt::all_joined:
        return said(
            "The waits end at " + call + ", which " + named_ranks(report.suspects) +
                " all joined alike. Suspect the network between them, or a kernel before it.",
            "Check their links, as with nccl-tests. To see which device never starts it, set",
            "TORCH_NCCL_ENABLE_TIMING=1");
    case hang_doubt::no_majority:
        return said("As many of " + named_ranks(report.suspects) + " called " + call +
                        " as something else.",
                    "Look for a branch in which those ranks take different ways.");
    case hang_doubt::circle:
        return said(
            report.suspects.empty() ? "The waits end at " + call + ", whose peer is not recorded."
                                    : "The waits go in a circle through " +
                                          named_ranks(report.suspects) + ", as at " + call + '.',
            "Look for sends and receives, or collectives, that ranks call in different orders.");
    case hang_doubt::different_moments:
        break;
    }
    return said(
        "Some dumps are from a later moment than others, or from another run.",
        "A job that moves is not hung. If it is, empty the folder and dump all ranks again.");
}

/// The verdict first.
inline std::vector<remark> hang_remarks(hang_report const& report) {
    if (report.verdict == hang_verdict::none) {
        return {{remark_kind::all_clear, "No hang: every rank has finished all that it began."}};
    }
    if (report.culprits.empty()) {
        return {doubt_remark(report)};
    }
    auto remarks = culprit_remarks(report);
    remarks.front().lead = "The job hung.";
    if (!report.suspects.empty()) {
        remarks.push_back(
            {remark_kind::caveat, "Not ruled out: " + named_ranks(report.suspects) + '.'});
    }
    return remarks;
}

inline section_table waits_table(hang_report const& report, std::size_t most_rows) {
    auto const ranks_cell = [](std::vector<std::int64_t> const& ranks) {
        auto const brief = rank_ranges(ranks, ranks.empty() || ranks.back() < 100 ? 5 : 3);
        return section_cell{.text = brief.ends_with('.')
                                        ? brief + " (" + format_count(std::ssize(ranks)) + ')'
                                        : brief,
                            .whole = rank_ranges(ranks, 200)};
    };
    auto const cells_of = [&](hang_wait const& wait) {
        auto const& call = wait.call;
        return cells{ranks_cell(wait.ranks),
                     ranks_cell(wait.awaits),
                     {call.operation.substr(0, call.operation.find(' '))},
                     {group_phrase(call)},
                     {call.file ? line_of_call(call) : unknown_figure}};
    };
    auto data = table_of({name_column("ranks", 32), name_column("wait for", 32),
                          name_column("in", 24), name_column("of", 32), name_column("at", 32)},
                         report.waits, cells_of, most_rows);
    drop_unknown_columns(data);
    return data;
}

} // namespace runlens::detail
