#pragma once

// What a trace says about one collective: its details, and who waits for whom in it.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>

#include <optional>

namespace runlens::detail {

/// The first that passes `test` of the launch and the few ranges around it; else `no_event`.
template <class Test>
event_row around_launch(interpreted_trace const& facts, event_row launch, Test test) {
    constexpr int most_levels = 4;
    auto row = launch;
    for (int level = 0; row != no_event && level < most_levels; ++level) {
        if (test(row)) {
            return row;
        }
        row = facts.host().parent(row);
    }
    return no_event;
}

/// Some traces carry a collective's details only on the operator around its launch.
inline collective_details details_of(interpreted_trace const& facts, device_event const& work) {
    auto const& table = facts.source.collectives;
    auto const names_operation = [&](event_row row) {
        auto const* const details = table.find(row);
        return details != nullptr && details->operation != 0;
    };
    auto const outer =
        names_operation(work.row) ? no_event : around_launch(facts, work.launch, names_operation);
    auto const* const details = table.find(outer == no_event ? work.row : outer);
    return details == nullptr ? collective_details{} : *details;
}

/// For a call whose arguments do not tell. NCCL runs an all-to-all as a `SendRecv` kernel, and RCCL
/// has one kernel for everything, so for those the range around the launch decides.
inline collective_pattern pattern_by_launch(interpreted_trace const& facts, event_row launch,
                                            std::optional<collective_pattern> by_kernel) {
    auto const name = [&](event_row row) { return name_at(facts.source, row); };
    if (by_kernel == collective_pattern::send_or_receive) {
        auto const exchange = around_launch(facts, launch, [&](event_row row) {
            return contains(letters_of(name(row)), "alltoall");
        });
        return exchange == no_event ? *by_kernel : collective_pattern::leave_together;
    }
    if (by_kernel) {
        return *by_kernel;
    }
    auto const range = around_launch(facts, launch, [&](event_row row) {
        return has_role(facts.source, row, event_role::collective_call);
    });
    auto const by_range = range == no_event ? std::nullopt : pattern_in_name(name(range));
    return by_range.value_or(collective_pattern::leave_together);
}

} // namespace runlens::detail
