#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/subtree_totals.hpp>
#include <runlens/analysis/sequences.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/trace.hpp>

#include <map>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<kernel_sequence> frequent_sequences(trace_context const& context,
                                                               call_tree const& tree) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    auto const& wanted = facts.options.sequence_operator;
    auto const is_operator = [&](event_row row) { return tree.operators[row] == row; };
    auto const is_wanted = [&](event_row row) {
        return is_host_range(source.events.kind[row]) &&
               detail::contains(name_at(source, row), wanted);
    };
    auto const owners = wanted.empty()
                            ? detail::enclosing(tree, detail::nesting::outermost, is_operator)
                            : detail::enclosing(tree, detail::nesting::innermost, is_wanted);
    std::map<event_row, std::vector<event_row>> by_call;
    for (auto const& work : facts.events) {
        if (owners[work.row] != no_event) {
            by_call[owners[work.row]].push_back(work.row);
        }
    }

    std::map<std::vector<symbol>, kernel_sequence> sequences;
    for (auto const& [call, rows] : by_call) {
        if (rows.size() < 2) {
            continue;
        }
        std::vector key{source.events.name[call]};
        nanoseconds device_time = 0;
        for (auto const row : rows) {
            key.push_back(source.events.name[row]);
            device_time = detail::saturating_add(device_time, facts.counted_time(row));
        }
        auto& sequence = sequences[key];
        if (sequence.count++ == 0) {
            sequence.name = name_at(source, call);
            for (auto const row : rows) {
                sequence.kernels.emplace_back(facts.kernel_label(row));
            }
        }
        sequence.device_ns = detail::saturating_add(sequence.device_ns, device_time);
        sequence.host_ns = detail::saturating_add(sequence.host_ns, source.events.duration[call]);
    }
    return detail::ranked_values(std::move(sequences), &kernel_sequence::count);
}

} // namespace runlens
