#pragma once

// Notices that two runs do work of different sizes, such as another batch or more accumulation.

#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

struct own_shapes {
    std::vector<operand_shape> rows{}; ///< Those that the other run lacks.
    std::size_t comparable = 0;        ///< All whose operator the other run calls too.
};

/// Graphs and fused kernels hide operators, so only those of both runs can be compared.
inline own_shapes shapes_only_in(std::span<operand_shape const> run,
                                 std::span<operand_shape const> other) {
    own_shapes own;
    for (auto const& row : run) {
        if (std::ranges::count(other, row.name, &operand_shape::name) > 0) {
            ++own.comparable;
            if (std::ranges::count(other, row) == 0) {
                own.rows.push_back(row);
            }
        }
    }
    return own;
}

/// The ratio of the one size that differs. The last of several is a width, and not a count of
/// samples.
inline std::optional<double> factor_between(operand_shape const& before,
                                            operand_shape const& after) {
    auto const [a, b] = std::ranges::mismatch(before.sizes, after.sizes);
    if (before.name != after.name || before.sizes.size() != after.sizes.size() ||
        a == before.sizes.end() || (a + 1 == before.sizes.end() && before.sizes.size() > 1) ||
        *a <= 0 || *b <= 0 || !std::equal(a + 1, before.sizes.end(), b + 1)) {
        return std::nullopt;
    }
    return static_cast<double>(*b) / static_cast<double>(*a);
}

/// Nothing if no two shapes are of one operator and rank.
inline std::optional<shape_change> pair_shapes(own_shapes const& first, own_shapes const& second) {
    auto const fewer = std::min(first.rows.size(), second.rows.size());
    std::map<double, std::vector<shape_change>> by_factor;
    std::optional<shape_change> found;
    for (auto const& a : first.rows) {
        std::set<double> counted_factors;
        for (auto const& b : second.rows) {
            if (auto const factor = factor_between(a, b);
                factor && counted_factors.insert(*factor).second) {
                by_factor[*factor].push_back({a.name, a.sizes, b.sizes, factor});
            }
            if (!found && a.name == b.name && a.sizes.size() == b.sizes.size()) {
                found = {a.name, a.sizes, b.sizes};
            }
        }
    }
    auto const commonest = std::ranges::max_element(
        by_factor, {}, [](auto const& entry) { return entry.second.size(); });
    if (commonest == by_factor.end() || 2 * commonest->second.size() <= fewer) {
        return found;
    }
    // The shape with the smallest leading size is the likeliest to show the batch itself.
    return std::ranges::min(commonest->second, {}, [](auto const& one) {
        return std::pair{one.before.front() == one.after.front(), one.before.front()};
    });
}

/// Another kernel for the same work changes only a few shapes.
inline bool are_many(own_shapes const& own) {
    return !own.rows.empty() && 4 * own.rows.size() >= own.comparable;
}

/// A step's work is that of a pass, which the shapes show, times the passes. `slowdown` is the
/// later step's time over the earlier one's.
inline std::optional<workload_change> compare_workloads(step_workload const& before,
                                                        step_workload const& after,
                                                        std::optional<double> slowdown) {
    auto const first = shapes_only_in(before.shapes, after.shapes);
    auto const second = shapes_only_in(after.shapes, before.shapes);
    workload_change change;
    if (are_many(first) && are_many(second)) {
        change.shapes = pair_shapes(first, second);
        change.work_factor = change.shapes.value_or(shape_change{}).factor;
    } else if (first.comparable > 0) {
        change.work_factor = 1;
    }
    if (before.backward_passes > 0 && after.backward_passes > 0 &&
        before.backward_passes != after.backward_passes) {
        change.passes = {*before.backward_passes, *after.backward_passes};
    }
    if (change.work_factor && change.passes) {
        *change.work_factor *=
            static_cast<double>(change.passes->after) / static_cast<double>(change.passes->before);
    }
    if (change.work_factor && slowdown > 0.0) {
        change.throughput = *change.work_factor / *slowdown - 1;
    }
    return change.shapes || change.passes ? std::optional{change} : std::nullopt;
}

/// By the steps that were timed with no profiler, if both runs have those.
inline std::optional<double> slowdown_of_step(run_profile const& before, run_profile const& after,
                                              std::optional<time_change> const& step_time) {
    if (before.unprofiled_step_ns && after.unprofiled_step_ns) {
        return ratio(*after.unprofiled_step_ns, *before.unprofiled_step_ns);
    }
    return step_time ? ratio(step_time->after_ns, step_time->before_ns) : std::nullopt;
}

} // namespace runlens::detail
