#pragma once

// The kernel table: device events by name or by type.

#include <runlens/analysis/detail/duration_tally.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/short_name.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens {

struct kernel_statistics {
    std::string name{};
    kernel_type type = kernel_type::computation;
    std::int64_t count = 0;
    nanoseconds total_ns = 0;
    double mean_ns = 0;
    std::optional<double> stddev_ns{}; ///< Of the sample, so unknown for one event.
    nanoseconds min_ns = 0;
    nanoseconds max_ns = 0;
    /// Of the table's total, in which events that overlap each count in full.
    std::optional<double> share{};
};

enum class kernel_grouping { name, short_name, type };

namespace detail {

/// Greatest total first, ties by name.
inline std::vector<kernel_statistics> ranked(std::vector<kernel_statistics> rows) {
    nanoseconds total = 0;
    for (auto const& row : rows) {
        total = saturating_add(total, row.total_ns);
    }
    for (auto& row : rows) {
        row.share = ratio(row.total_ns, total);
    }
    std::sort(rows.begin(), rows.end(), [](auto const& a, auto const& b) {
        return std::tie(b.total_ns, a.name, a.type) < std::tie(a.total_ns, b.name, b.type);
    });
    return rows;
}

inline kernel_statistics statistics_of(std::string name, kernel_type type,
                                       duration_tally const& tally) {
    return {std::move(name),  type,        tally.count,   tally.total, mean(tally),
            deviation(tally), tally.least, tally.greatest};
}

inline duration_tally tally_of(kernel_statistics const& row) {
    double const spread = row.stddev_ns.value_or(0);
    return {row.count, row.total_ns, row.min_ns, row.max_ns,
            spread * spread * static_cast<double>(row.count - 1)};
}

} // namespace detail

/// Every device event by its full name; greatest total first, ties by name.
inline std::vector<kernel_statistics> kernel_table(trace_context const& context) {
    auto const& shared = context.indices();
    auto const& source = shared.source;
    std::map<symbol, std::pair<kernel_type, detail::duration_tally>> by_name;
    for (auto const& work : shared.events) {
        auto& [type, tally] = by_name[source.events.name[work.row]];
        type = shared.type_of(work.row);
        add(tally, source.events.duration[work.row]);
    }
    std::vector<kernel_statistics> rows;
    rows.reserve(by_name.size());
    for (auto const& [name, entry] : by_name) {
        rows.push_back(
            detail::statistics_of(std::string{source.symbols[name]}, entry.first, entry.second));
    }
    return detail::ranked(std::move(rows));
}

/// Merges rows, of one table or of many ranks' tables joined, into a table in the same order. The
/// statistics are those of the underlying events. Rows of different types stay apart.
template <class Rows>
std::vector<kernel_statistics> group_kernels(Rows&& rows, kernel_grouping grouping) {
    using tallies = std::map<std::pair<std::string, kernel_type>, detail::duration_tally>;
    tallies by_name; // First by full name, so that each is shortened once.
    for (kernel_statistics const& row : rows) {
        merge(by_name[{row.name, row.type}], detail::tally_of(row));
    }
    tallies groups;
    for (auto const& [key, tally] : by_name) {
        auto const& [name, type] = key;
        auto label = grouping == kernel_grouping::type ? std::string{enum_name(type).value_or("")}
                     : grouping == kernel_grouping::short_name ? short_name(name)
                                                               : name;
        merge(groups[{std::move(label), type}], tally);
    }
    std::vector<kernel_statistics> merged;
    merged.reserve(groups.size());
    for (auto const& [key, tally] : groups) {
        merged.push_back(detail::statistics_of(key.first, key.second, tally));
    }
    return detail::ranked(std::move(merged));
}

} // namespace runlens
