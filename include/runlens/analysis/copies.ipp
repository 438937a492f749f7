#pragma once

#include <runlens/analysis/copies.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

RUNLENS_INLINE std::optional<std::int64_t> copied_bytes(trace const& source,
                                                        device_event const& work) {
    for (auto const row : {work.row, work.launch}) {
        if (auto const* const bytes = source.internal.copied_bytes.find(row)) {
            return *bytes;
        }
    }
    return std::nullopt;
}

} // namespace detail

RUNLENS_INLINE std::vector<copy_statistics> copy_table(trace_context const& context) {
    auto const& facts = context.interpreted();
    using key = std::pair<std::string, std::optional<bool>>;
    std::map<key, copy_statistics> rows;
    std::map<key, nanoseconds> sized_time;
    for (auto const& work : facts.events) {
        if (facts.type_of(work.row) != kernel_type::memory) {
            continue;
        }
        auto const name = name_at(facts.source, work.row);
        auto const duration = facts.source.events.duration[work.row];
        key const kind{copy_kind(name), detail::is_pageable(name)};
        auto& row = rows.try_emplace(kind, copy_statistics{kind.first, kind.second}).first->second;
        ++row.count;
        row.total_ns = detail::saturating_add(row.total_ns, facts.counted_time(work.row));
        if (auto const bytes = detail::copied_bytes(facts.source, work)) {
            row.bytes = detail::saturating_add(row.bytes.value_or(0), *bytes);
            sized_time[kind] = detail::saturating_add(sized_time[kind], duration);
            row.gigabytes_per_second = detail::ratio(*row.bytes, sized_time[kind]);
        }
    }
    return detail::ranked_values(std::move(rows), &copy_statistics::total_ns);
}

RUNLENS_INLINE std::vector<memory_peak> peak_memory(trace_context const& context) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    auto const& changes = source.internal.memory_changes;
    auto by_time = changes.rows;
    std::stable_sort(by_time.begin(), by_time.end(), [&](auto a, auto b) {
        return source.events.start[a] < source.events.start[b];
    });

    std::map<std::int64_t, std::int64_t> growth;
    std::map<std::int64_t, memory_peak> peaks;
    for (auto const row : by_time) {
        auto const& [device, bytes, allocated, reserved] = *changes.find(row);
        growth[device] = detail::saturating_add(growth[device], bytes);
        if (facts.in_scope(row)) {
            auto& peak = peaks[device];
            peak = {device, std::max(peak.allocated_bytes, allocated.value_or(growth[device])),
                    std::max(peak.reserved_bytes, reserved), !allocated};
        }
    }
    return detail::ranked_values(std::move(peaks), &memory_peak::allocated_bytes);
}

} // namespace runlens
