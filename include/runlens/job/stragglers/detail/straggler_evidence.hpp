#pragma once

// Whether a capture in which no rank stands out could have shown one that did.

#include <runlens/job/stragglers/detail/late_members.hpp>
#include <runlens/job/stragglers/detail/straggler_wording.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// By the world size, the groups' sizes, and the numbers of the ranks that are here.
inline std::int64_t ranks_in_job(capture_logs const& capture, wait_ledger const& ledger) {
    auto count = capture.world_size.value_or(saturating_add(std::ranges::max(capture.ranks), 1));
    for (auto const& circle : ledger.circles) {
        count = std::max(count, circle.full_size);
    }
    return count;
}

/// Whether being last at every collective of some circle would have been too much for chance.
inline bool could_be_named(std::size_t member, wait_ledger const& ledger, double most_chance) {
    return std::ranges::any_of(ledger.circles, [&](wait_circle const& circle) {
        auto const part = circle.by_member.find(member);
        return part != circle.by_member.end() && has_quorum(circle) &&
               std::pow(1 / static_cast<double>(circle.members.size()),
                        static_cast<double>(part->second.matched)) <= most_chance;
    });
}

inline std::int64_t collectives_called(collective_log const& log) {
    std::int64_t calls = 0;
    for (auto const& series : log.series) {
        calls += is_point_to_point(series.pattern) || series.group_size == 1
                     ? 0
                     : std::ssize(series.calls);
    }
    return calls;
}

/// Without launch records, the time in which a stage's device runs nothing may be its host's doing,
/// and no comparison of work would show that.
inline bool has_unexplained_time(collective_log const& log, member_account const& account) {
    constexpr double least_explained_share = 0.9;
    double explained = 0;
    for (auto const& [step, stalled] : account.stalled) {
        explained += stalled;
    }
    for (auto const& step : log.steps) {
        explained += static_cast<double>(step.work);
    }
    return !log.has_launches &&
           explained < least_explained_share * static_cast<double>(length(log.span));
}

inline std::optional<std::string> gap_in_one_member(capture_logs const& capture,
                                                    wait_ledger const& ledger, double most_chance) {
    constexpr std::int64_t fewest_pipeline_steps = 4;
    std::int64_t most_steps = 0;
    for (auto const* const log : capture.logs) {
        most_steps = std::max<std::int64_t>(most_steps, std::ssize(log->steps));
    }
    // A rank may have been slow in just the steps that its trace lacks.
    constexpr std::int64_t steps_for_each_missing = 10;
    auto const most_missing = std::max<std::int64_t>(most_steps / steps_for_each_missing, 1);
    for (std::size_t member = 0; member < capture.logs.size(); ++member) {
        auto const& log = *capture.logs[member];
        auto const& account = ledger.accounts[member];
        if (!log.steps.empty() && most_steps - std::ssize(log.steps) > most_missing) {
            return unknown_because::steps_missing(capture.ranks[member], std::ssize(log.steps),
                                                  most_steps);
        }
        if (account.is_in_pipeline) {
            if (std::ssize(log.steps) < fewest_pipeline_steps) {
                return unknown_because::stages_need_steps(fewest_pipeline_steps);
            }
            if (has_unexplained_time(log, account)) {
                return unknown_because::stage_needs_launches(capture.ranks[member]);
            }
        } else if (2 * account.waits.matched < collectives_called(log)) {
            return unknown_because::mostly_unmatched(capture.ranks[member]);
        } else if (!could_be_named(member, ledger, most_chance)) {
            return unknown_because::too_few_collectives(capture.ranks[member],
                                                        account.waits.matched);
        }
    }
    return std::nullopt;
}

/// Why the ranks cannot be cleared; nothing if they can. `late` has no straggler.
inline std::optional<std::string> gap_in_evidence(capture_logs const& capture,
                                                  wait_ledger const& ledger,
                                                  std::vector<late_member> const& late,
                                                  std::optional<std::size_t> light_stage,
                                                  double most_chance) {
    auto const seen = std::ssize(capture.logs);
    if (seen == 1) {
        return unknown_because::one_rank;
    }
    if (std::ranges::none_of(ledger.accounts, &member_account::is_in_pipeline) &&
        std::ranges::none_of(ledger.circles, has_quorum)) {
        bool const has_matches = std::ranges::any_of(
            ledger.accounts, [](auto const& account) { return account.waits.matched > 0; });
        return has_matches ? unknown_because::no_quorum : unknown_because::nothing_matched;
    }
    late_member const* suspect = nullptr;
    for (auto const& one : late) {
        if (!is_by_schedule(one, ledger) && (suspect == nullptr || one.cost > suspect->cost)) {
            suspect = &one;
        }
    }
    if (suspect != nullptr) {
        return unknown_because::may_be_chance(capture.ranks[suspect->member], suspect->cost);
    }
    if (auto const all = ranks_in_job(capture, ledger); all > seen) {
        return unknown_because::ranks_missing(seen, all);
    }
    auto const gap = gap_in_one_member(capture, ledger, most_chance);
    return gap || !light_stage ? gap : unknown_because::light_stage(capture.ranks[*light_stage]);
}

} // namespace runlens::detail
