#pragma once

#include <runlens/analysis/counters.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/subtree_totals.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// By start. A runtime call and the driver call inside it are one launch.
inline std::vector<event_row> kernel_launches(trace const& source) {
    auto rows = host_events_with(source, event_role::launch);
    std::set<std::int64_t> seen;
    std::erase_if(rows, [&](event_row row) {
        auto const id = correlation_at(source, row);
        return id && !seen.insert(*id).second;
    });
    return rows;
}

/// Nothing for text that is no finite decimal number.
inline std::optional<double> decimal_in(std::string_view text) {
    auto const value = parse_double(text);
    bool const is_decimal = text.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
    return is_decimal && std::isfinite(value) ? std::optional{value} : std::nullopt;
}

/// CUPTI ends the name of such a counter with what it is divided by.
inline bool is_rate_counter(std::string_view name) {
    return contains_any_of(name, {".pct", ".per_", ".ratio"});
}

inline void add_counters(trace const& source, event_row row, std::map<std::string, double>& sums) {
    auto const& arguments = source.arguments;
    for (auto at = first_entry(arguments.row, row);
         at < arguments.row.size() && arguments.row[at] == row; ++at) {
        auto value = std::optional{static_cast<double>(arguments.value[at])};
        if (arguments.is_text[at]) {
            value = decimal_in(source.symbols[static_cast<symbol>(arguments.value[at])]);
        }
        if (value) {
            sums[std::string{source.symbols[arguments.key[at]]}] += *value;
        }
    }
}

} // namespace detail

RUNLENS_INLINE std::vector<counter_totals>
hardware_counters(counter_grouping grouping, trace_context const& context, call_tree const& tree) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    std::vector<event_row> ranges;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (source.events.kind[row] == event_kind::counter_range) {
            ranges.push_back(row);
        }
    }
    if (ranges.empty()) {
        return {};
    }
    std::stable_sort(ranges.begin(), ranges.end(), [&](auto a, auto b) {
        return source.events.start[a] < source.events.start[b];
    });
    auto const launches = detail::kernel_launches(source);

    std::map<std::pair<std::optional<std::string>, std::optional<std::string>>, counter_totals>
        totals;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        bool const paired = launches.size() == ranges.size();
        if (!facts.scope.admits(source.events.start[paired ? launches[i] : ranges[i]])) {
            continue;
        }
        auto const owner =
            detail::name_if_any(source, paired ? tree.operators[launches[i]] : no_event);
        auto const kernel = grouping == counter_grouping::by_kernel
                                ? std::optional{std::string{facts.kernel_label(ranges[i])}}
                                : std::nullopt;
        auto& row =
            totals.try_emplace({owner, kernel}, counter_totals{0, owner, kernel}).first->second;
        ++row.count;
        detail::add_counters(source, ranges[i], row.counters);
    }
    for (auto& [key, row] : totals) {
        for (auto& [name, value] : row.counters) {
            value /= detail::is_rate_counter(name) ? static_cast<double>(row.count) : 1;
        }
    }
    return detail::ranked_values(std::move(totals), &counter_totals::count);
}

} // namespace runlens
