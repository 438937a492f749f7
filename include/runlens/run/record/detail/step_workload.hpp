#pragma once

// How much work a trace's steps do: the sizes of their tensors, and their backward passes.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline bool starts_in_whole_step(interpreted_trace const& facts, event_row row) {
    return facts.in_scope(row) && is_whole(facts.steps.step_at(facts.source.events.start[row]));
}

/// Shapes that vary from step to step say nothing of the run's settings, and are left out. So are
/// operators with very many, such as views, which would crowd out the rest.
inline std::vector<operand_shape> steady_shapes(interpreted_trace const& facts) {
    constexpr std::size_t most = 300;
    auto const& source = facts.source;
    boost::unordered_flat_map<std::pair<symbol, std::size_t>, std::int64_t> calls;
    for (std::size_t i = 0; i < source.shape_of.rows.size(); ++i) {
        if (auto const row = source.shape_of.rows[i]; starts_in_whole_step(facts, row)) {
            ++calls[{source.events.name[row], source.shape_of.values[i]}];
        }
    }
    auto const steps = std::ranges::count_if(facts.steps.ranges(),
                                             [](auto const& step) { return !step.cut_short; });
    std::map<std::string_view, std::set<std::vector<std::int64_t>>> by_name;
    for (auto const& [call, count] : calls) {
        auto const& inputs = source.shapes[call.second].inputs;
        if (count >= steps && !inputs.empty() && !inputs.front().tensors.empty() &&
            !inputs.front().tensors.front().empty()) {
            by_name[source.symbols[call.first]].insert(inputs.front().tensors.front());
        }
    }
    std::vector<operand_shape> shapes;
    for (auto const& [name, all] : by_name) {
        for (auto const& sizes : all) {
            if (shapes.size() < most && all.size() <= most / 10) {
                shapes.push_back({std::string{name}, sizes});
            }
        }
    }
    return shapes;
}

struct backward_node {
    interval span{};
    std::int64_t number = 0; ///< Autograd numbers the nodes in the order of the forward pass.
    symbol name = 0;
};

/// A pass runs its nodes from the highest number down, and runs each of them. Either fact alone can
/// count too many: each thread has numbers of its own, and all compiled graphs have one name.
inline std::int64_t passes_among(std::vector<backward_node>& nodes) {
    std::ranges::sort(nodes, {}, [](auto const& node) {
        return std::pair{node.span.start, -node.span.end};
    });
    boost::unordered_flat_map<symbol, std::int64_t> calls;
    std::int64_t passes = 0;
    backward_node const* last = nullptr;
    for (auto const& node : nodes) {
        if (bool const is_nested = last != nullptr && node.span.start < last->span.end;
            !is_nested) {
            passes += last == nullptr || node.number >= last->number ? 1 : 0;
            ++calls[node.name];
            last = &node;
        }
    }
    for (auto const& [name, count] : calls) {
        passes = std::min(passes, count);
    }
    return passes;
}

/// Nothing unless the steps that have a backward pass agree.
inline std::optional<std::int64_t> count_backward_passes(interpreted_trace const& facts) {
    auto const& source = facts.source;
    auto const& numbers = source.internal.autograd_numbers;
    std::map<step_range const*, std::vector<backward_node>> nodes_by_step;
    for (std::size_t i = 0; i < numbers.rows.size(); ++i) {
        auto const row = numbers.rows[i];
        if (has_role(source, row, event_role::backward) && starts_in_whole_step(facts, row)) {
            auto const span = interval_at(source, row);
            nodes_by_step[facts.steps.step_at(span.start)].push_back(
                {span, numbers.values[i], source.events.name[row]});
        }
    }
    std::set<std::int64_t> passes;
    for (auto& [step, nodes] : nodes_by_step) {
        passes.insert(passes_among(nodes));
    }
    return passes.size() == 1 ? std::optional{*passes.begin()} : std::nullopt;
}

} // namespace runlens::detail
