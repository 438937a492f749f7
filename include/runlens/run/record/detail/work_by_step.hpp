#pragma once

// The time of each kernel and operator in each step, from which a gate on it learns its noise.

#include <runlens/analysis/detail/operator_totals.hpp>
#include <runlens/analysis/detail/work_categories.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A table keeps no more figures than this, which is about 150 kB of JSON.
inline constexpr std::size_t most_step_figures = 20'000;

struct work_by_step {
    std::vector<std::int64_t> numbers{};                     ///< Of the steps, in order.
    std::map<std::string, std::vector<nanoseconds>> times{}; ///< By name; they follow `numbers`.
};

/// For the names with the most time. `name_of` gives the name that a device event counts towards.
template <class NameOf>
work_by_step tally_by_step(shared_indices const& shared, NameOf name_of) {
    auto const& source = shared.source;
    std::vector<std::int64_t> numbers;
    for (auto const& step : shared.steps.ranges()) {
        numbers.push_back(step.number);
    }
    std::sort(numbers.begin(), numbers.end());
    std::map<std::string_view, nanoseconds> totals;
    for (auto const& work : shared.events) {
        auto& total = totals[name_of(work)];
        total = saturating_add(total, shared.counted_time(work.row));
    }
    std::vector<std::pair<std::string_view, nanoseconds>> greatest{totals.begin(), totals.end()};
    std::ranges::stable_sort(greatest, std::greater{}, [](auto const& row) { return row.second; });
    greatest.resize(
        numbers.empty() ? 0 : std::min(greatest.size(), most_step_figures / numbers.size()));

    work_by_step tally{numbers};
    std::map<std::string_view, std::vector<nanoseconds>*> rows;
    for (auto const& [name, total] : greatest) {
        rows[name] = &tally.times.try_emplace(std::string{name}, numbers.size()).first->second;
    }
    for (auto const& work : shared.events) {
        auto const* const step = shared.steps.step_of(source, work);
        if (auto const row = rows.find(name_of(work)); step != nullptr && row != rows.end()) {
            auto const place = std::ranges::lower_bound(numbers, step->number) - numbers.begin();
            auto& time = (*row->second)[static_cast<std::size_t>(place)];
            time = saturating_add(time, shared.counted_time(work.row));
        }
    }
    return tally;
}

inline work_by_step kernels_by_step(shared_indices const& shared) {
    return tally_by_step(
        shared, [&](device_event const& work) { return name_at(shared.source, work.row); });
}

/// Each operator's own time.
inline work_by_step operators_by_step(shared_indices const& shared, call_tree const& tree) {
    auto const inner = enclosing(tree, nesting::innermost,
                                 [&](event_row row) { return is_operator(shared, row); });
    work_categories categories{shared};
    return tally_by_step(shared, [&](device_event const& work) {
        return inner[work.row] == no_event ? categories.in_place_of_operator(work)
                                           : name_at(shared.source, inner[work.row]);
    });
}

} // namespace runlens::detail
