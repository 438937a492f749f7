#pragma once

// Notices that two runs do work of different sizes, such as another batch.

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

/// Nothing unless a quarter of each run's comparable shapes are its own. Another kernel for the
/// same work changes only a few. `slowdown` is the later step's time over the earlier one's.
inline std::optional<shape_change> compare_shapes(std::span<operand_shape const> before,
                                                  std::span<operand_shape const> after,
                                                  std::optional<double> slowdown) {
    auto const first = shapes_only_in(before, after);
    auto const second = shapes_only_in(after, before);
    auto const fewer = std::min(first.rows.size(), second.rows.size());
    if (fewer == 0 || 4 * first.rows.size() < first.comparable ||
        4 * second.rows.size() < second.comparable) {
        return std::nullopt;
    }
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
    auto change = std::ranges::min(commonest->second, {}, [](auto const& one) {
        return std::pair{one.before.front() == one.after.front(), one.before.front()};
    });
    if (slowdown > 0.0) {
        change.throughput = commonest->first / *slowdown - 1;
    }
    return change;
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
