#pragma once

// Gloo says only that a call returned. The other members' dumps tell whether it failed.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/hang/detail/job_groups.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <vector>

namespace runlens::detail {

struct call_findings {
    bool has_sure_wait = false;
    /// Some rank is past a collective that another has yet to call.
    bool spans_moments = false;
    std::set<std::int64_t>
        guessed_ranks{}; ///< Ranks whose last calls are only thought to have failed.
};

using calls_by_sequence = std::map<std::int64_t, std::vector<dumped_call*>>;

inline calls_by_sequence collectives_of(job_group const& group) {
    calls_by_sequence all;
    for (auto const& member : group.present) {
        for (auto& call : member.own->calls) {
            if (call.is_collective()) {
                all[call.shown.sequence].push_back(&call);
            }
        }
    }
    return all;
}

/// A rank that came to a call after another had given it up for good never joined it.
inline void drop_late_calls(job_group const& group) {
    std::map<std::int64_t, std::int64_t> deadlines;
    for (auto const& [sequence, calls] : collectives_of(group)) {
        auto const& first = **std::ranges::min_element(calls, {}, &dumped_call::time_ns);
        if (first.state == call_state::returned && first.is_last &&
            first.form == call_form::joint && first.time_ns > 0) {
            deadlines[sequence] = first.time_ns + first.timeout_ns;
        }
    }
    for (auto const& member : group.present) {
        auto& calls = member.own->calls;
        auto const late = std::ranges::find_if(calls, [&](dumped_call const& call) {
            return deadlines.contains(call.shown.sequence) &&
                   call.time_ns > deadlines[call.shown.sequence];
        });
        if (late != calls.end()) {
            member.own->last_enqueued = late->shown.sequence - 1;
            calls.erase(late, calls.end());
        }
    }
}

/// An all-to-all may have had nothing to exchange with some member.
inline bool needed_everyone(dumped_call const* call) {
    return !call->is_unfinished() && call->form == call_form::joint &&
           !contains(call->signature, "all_to_all");
}

/// A call has failed if a member never made it, or made another. One that all made alike, and that
/// has returned for some, is only slow to be marked in the rest.
inline void settle_calls(job_group const& group, call_findings& found) {
    // A member with no entry of the group may have finished it all, or lost them.
    auto least = std::numeric_limits<std::int64_t>::max();
    auto least_seen = least;
    for (auto const& member : group.present) {
        auto const last = member.own->last_enqueued;
        least = std::min(least, last);
        least_seen = last > 0 ? std::min(least_seen, last) : least_seen;
    }
    for (auto const& [sequence, calls] : collectives_of(group)) {
        bool const has_failed =
            sequence > least ||
            std::ranges::any_of(calls, [first = calls.front()](auto const* call) {
                return call->signature != first->signature;
            });
        bool const is_over =
            !has_failed && group.missing.empty() && !group.may_have_strangers &&
            std::ranges::count(calls, call_state::returned, &dumped_call::state) > 0;
        for (auto* const call : calls) {
            if (is_over) {
                call->state = call_state::returned;
            } else if (has_failed && call->state == call_state::returned && call->may_have_failed) {
                call->state = call_state::enqueued;
            }
            found.has_sure_wait |= call->is_unfinished();
        }
        found.spans_moments |= sequence > least_seen && std::ranges::any_of(calls, needed_everyone);
    }
}

/// Where all known members stopped at one call, it may have failed for want of another member.
inline void guess_failed_calls(job_group const& group, call_findings& found) {
    if (group.missing.empty() && !(group.may_have_strangers && found.has_sure_wait)) {
        return;
    }
    auto const all = collectives_of(group);
    if (all.empty() || !std::ranges::all_of(all.rbegin()->second, &dumped_call::is_last)) {
        return;
    }
    for (auto const& member : group.present) {
        for (auto& call : member.own->calls) {
            if (call.state == call_state::returned && call.shown.sequence == all.rbegin()->first) {
                call.state = call_state::enqueued;
                found.guessed_ranks.insert(member.dump->rank);
            }
        }
    }
}

/// Makes the calls that failed unfinished again.
inline call_findings reopen_failed_calls(std::vector<job_group> const& groups) {
    call_findings found;
    for (auto const& group : groups) {
        drop_late_calls(group);
        settle_calls(group, found);
    }
    for (auto const& group : groups) {
        guess_failed_calls(group, found);
    }
    return found;
}

} // namespace runlens::detail
