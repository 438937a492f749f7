#pragma once

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/duration_tally.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// A row in the making.
struct kernel_tally {
    std::string name{};
    kernel_type type = kernel_type::computation;
    duration_tally durations{};
};

/// Greatest total first, ties by name.
inline std::vector<kernel_statistics> ranked(std::vector<kernel_tally> tallies) {
    nanoseconds total = 0;
    for (auto const& tally : tallies) {
        total = saturating_add(total, tally.durations.total);
    }
    auto const comes_first = [](kernel_tally const& a, kernel_tally const& b) {
        return std::tie(b.durations.total, a.name, a.type) <
               std::tie(a.durations.total, b.name, b.type);
    };
    // A table that was only regrouped is often still in order.
    if (!std::is_sorted(tallies.begin(), tallies.end(), comes_first)) {
        std::sort(tallies.begin(), tallies.end(), comes_first);
    }
    std::vector<kernel_statistics> rows;
    rows.reserve(tallies.size());
    for (auto& [name, type, durations] : tallies) {
        rows.push_back({std::move(name), type, durations.count, durations.total, mean(durations),
                        deviation(durations), durations.least, durations.greatest,
                        ratio(durations.total, total)});
    }
    return rows;
}

inline duration_tally tally_of(kernel_statistics const& row) {
    double const spread = row.stddev_ns.value_or(0);
    return {row.count, row.total_ns, row.min_ns, row.max_ns,
            spread * spread * static_cast<double>(row.count - 1)};
}

inline std::string label_of(kernel_statistics const& row, kernel_grouping grouping) {
    switch (grouping) {
    case kernel_grouping::type:
        return std::string{enum_name(row.type).value_or("")};
    case kernel_grouping::short_name:
        return short_kernel_name(row.name);
    case kernel_grouping::name:
        break;
    }
    return row.name;
}

} // namespace detail

RUNLENS_INLINE std::vector<kernel_statistics> kernel_table(trace_context const& context) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    std::vector<detail::kernel_tally> tallies;
    boost::unordered_flat_map<symbol, std::size_t> index;
    for (auto const& work : facts.events) {
        auto const [entry, is_new] =
            index.try_emplace(source.events.name[work.row], tallies.size());
        if (is_new) {
            tallies.push_back({std::string{name_at(source, work.row)}});
        }
        auto& tally = tallies[entry->second];
        tally.type = facts.type_of(work.row);
        add(tally.durations, facts.counted_time(work.row));
    }
    return detail::ranked(std::move(tallies));
}

RUNLENS_INLINE std::vector<kernel_statistics>
merge_kernel_tables(std::vector<std::span<kernel_statistics const>> const& tables,
                    kernel_grouping grouping) {
    std::vector<detail::kernel_tally> groups;
    boost::unordered_flat_map<std::pair<std::string, kernel_type>, std::size_t> index;
    for (auto const rows : tables) {
        for (auto const& row : rows) {
            auto label = detail::label_of(row, grouping);
            auto const [entry, is_new] = index.try_emplace({label, row.type}, groups.size());
            if (is_new) {
                groups.push_back({std::move(label), row.type});
            }
            merge(groups[entry->second].durations, detail::tally_of(row));
        }
    }
    return detail::ranked(std::move(groups));
}

RUNLENS_INLINE std::vector<kernel_statistics> group_kernels(std::span<kernel_statistics const> rows,
                                                            kernel_grouping grouping) {
    return merge_kernel_tables({rows}, grouping);
}

} // namespace runlens
