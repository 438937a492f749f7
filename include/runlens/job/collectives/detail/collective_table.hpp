#pragma once

#include <runlens/core/detail/ranking.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>
#include <runlens/job/collectives/detail/collective_waits.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

/// nccl-tests' ratio of bus bandwidth to algorithm bandwidth among `size` ranks.
inline std::optional<double> bus_factor(std::string_view any_spelling, std::int64_t size) {
    auto const kind = letters_of(any_spelling);
    auto const others = ratio(size - 1, size);
    if (others && contains(kind, "allreduce")) {
        return 2 * *others;
    }
    if (contains_any_of(kind, {"gather", "scatter", "alltoall"})) {
        return others;
    }
    return contains_any_of(kind, {"broadcast", "reduce", "send", "recv"}) ? std::optional{1.0}
                                                                          : std::nullopt;
}

/// Whether it is an all-to-all whose size differs from rank to rank, and so from call to call.
inline bool is_uneven_exchange(participants const& members) {
    auto const kind = letters_of(members.front().series->kind);
    auto const differs = [&](participant const& member) {
        return member.call->bytes != members.front().call->bytes;
    };
    return contains(kind, "alltoallv") ||
           (contains(kind, "alltoall") && std::ranges::any_of(members, differs));
}

class collective_table {
public:
    void add(participants const& members, std::optional<collective_waits> const& outcome) {
        bool const is_uneven = is_uneven_exchange(members);
        for (std::size_t i = 0; i < members.size(); ++i) {
            auto const& [member, series, call] = members[i];
            auto const size = is_uneven && call->bytes ? std::optional{any_size} : call->bytes;
            auto& row = rows_[{series->group, series->kind, size}];
            if (row.calls++ == 0) {
                row = {.calls = 1,
                       .bytes = call->bytes,
                       .group_size = series->group_size,
                       .group = series->group.empty() ? std::nullopt : std::optional{series->group},
                       .kind = series->kind};
            }
            row.total_ns = saturating_add(row.total_ns, call->duration);
            row.exposed_ns = saturating_add(row.exposed_ns, call->exposed);
            row.total_bytes =
                call->bytes
                    ? std::optional{saturating_add(row.total_bytes.value_or(0), *call->bytes)}
                    : std::nullopt;
            if (outcome) {
                auto const wait = outcome->waits[i];
                row.wait_ns = saturating_add(row.wait_ns.value_or(0), wait);
                row.transfer_ns =
                    saturating_add(row.transfer_ns.value_or(0), call->duration - wait);
            } else {
                ++row.unmatched;
            }
        }
    }

    /// Greatest total first.
    std::vector<collective_statistics> finish(std::int64_t capture) && {
        for (auto& [key, row] : rows_) {
            row.capture = capture;
            if (std::get<2>(key) == any_size) {
                row.bytes = row.total_bytes.value_or(0) / row.calls;
            }
            auto const per_call = row.transfer_ns
                                      ? ratio(*row.transfer_ns, row.calls - row.unmatched)
                                      : ratio(row.total_ns, row.calls);
            if (row.bytes && per_call > 0) {
                row.algorithm_gbps = static_cast<double>(*row.bytes) / *per_call;
                if (auto const factor =
                        row.group_size > 0 ? bus_factor(row.kind, *row.group_size) : std::nullopt) {
                    row.bus_gbps = *row.algorithm_gbps * *factor;
                }
            }
        }
        return ranked_values(std::move(rows_), &collective_statistics::total_ns);
    }

private:
    /// Stands for the size in the key of the one row that a group's uneven exchanges share.
    static constexpr std::int64_t any_size = -1;

    std::map<std::tuple<std::string_view, std::string_view, std::optional<std::int64_t>>,
             collective_statistics>
        rows_;
};

} // namespace runlens::detail
