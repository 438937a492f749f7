#pragma once

#include <runlens/config/detail/config_state.hpp>
#include <runlens/core/detail/rank_gaps.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/device/device_registry.hpp>
#include <runlens/format/detail/document.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE device_registry::device_registry(detail::table_entries entries) {
    add(std::move(entries));
}

RUNLENS_INLINE void device_registry::put(config const& server_list) {
    auto const& state = detail::config_access::state(server_list);
    auto grown = *this;
    grown.add(detail::read_server_list({root_of(state.tree), state.path}));
    *this = std::move(grown);
}

RUNLENS_INLINE std::vector<std::int64_t> device_registry::rank_ids() const {
    std::vector<std::int64_t> ranks;
    ranks.reserve(by_rank_.size());
    for (auto const& entry : by_rank_) {
        ranks.push_back(entry.first);
    }
    return ranks;
}

RUNLENS_INLINE device_record const& device_registry::get(std::int64_t rank) const {
    auto const entry = by_rank_.find(rank);
    if (entry == by_rank_.end()) {
        throw error{error_code::unknown_rank, "rank " + std::to_string(rank) +
                                                  " is not among the " +
                                                  std::to_string(by_rank_.size()) + " registered"};
    }
    return entry->second;
}

RUNLENS_INLINE std::vector<device_record>
device_registry::select(std::vector<std::int64_t> const& ranks) const {
    std::vector<device_record> records;
    records.reserve(ranks.size());
    for (auto const rank : ranks) {
        records.push_back(get(rank));
    }
    return records;
}

RUNLENS_INLINE std::int64_t device_registry::rank_of(device_key const& device) const {
    auto const first = by_device_.lower_bound({device.device_id, device.server, 0});
    auto const matches = [&](auto entry) {
        return entry != by_device_.end() && entry->id == device.device_id &&
               (!device.server || entry->server == device.server);
    };
    if (!matches(first)) {
        throw error{error_code::unknown_device, "no rank has " + name_of(device)};
    }
    if (!matches(std::next(first))) {
        return first->rank;
    }
    constexpr std::size_t most_listed = 16;
    std::vector<std::string> candidates;
    for (auto entry = first; matches(entry); ++entry) {
        if (candidates.size() == most_listed) {
            candidates.emplace_back("...");
            break;
        }
        candidates.push_back("rank " + std::to_string(entry->rank) + on_server(entry->server));
    }
    throw error{error_code::ambiguous_device, name_of(device) + " is ambiguous: it is " +
                                                  detail::joined(candidates) +
                                                  "; name the server too"};
}

RUNLENS_INLINE void device_registry::record_steps(std::map<device_key, std::int64_t> const& steps) {
    if (std::any_of(steps.begin(), steps.end(), [](auto const& entry) {
            return entry.first.device_id < 0 || entry.second < 0;
        })) {
        throw error{error_code::invalid_argument, "a device id or a step number is negative"};
    }
    if (by_rank_.empty() && steps.size() == 1) {
        auto const device = steps.begin()->first;
        insert({{.server = device.server.value_or(0), .device_id = device.device_id}, nullptr});
        server_count_ = static_cast<std::size_t>(device.server.value_or(0)) + 1;
    }
    std::map<std::int64_t, std::int64_t> steps_by_rank;
    for (auto const& [device, count] : steps) {
        steps_by_rank[rank_of(device)] = count;
    }
    for (auto const& [rank, count] : steps_by_rank) {
        by_rank_[rank].total_step_num = count;
    }
}

RUNLENS_INLINE void
device_registry::record_graph_names(std::map<std::int64_t, std::vector<std::string>> const& names) {
    // An unknown rank must throw before anything has changed.
    for (auto const& entry : names) {
        static_cast<void>(get(entry.first));
    }
    for (auto const& [rank, graphs] : names) {
        by_rank_[rank].graph_names = graphs;
    }
}

RUNLENS_INLINE std::vector<diagnostic> device_registry::diagnostics() const {
    auto found = diagnostics_;
    if (auto const gaps = detail::describe_missing_ranks(
            rank_ids(), by_rank_.empty() ? 0 : by_rank_.rbegin()->first)) {
        found.push_back({diagnostic_code::ranks_missing, "no device for " + *gaps});
    }
    return found;
}

RUNLENS_INLINE void device_registry::add(detail::table_entries entries) {
    for (auto& entry : entries.devices) {
        if (entry.record.server) {
            *entry.record.server += static_cast<std::int64_t>(server_count_);
        }
        insert(std::move(entry));
    }
    for (auto const& id : entries.server_ids) {
        if (id && !server_ids_.insert(*id).second) {
            diagnostics_.push_back({diagnostic_code::server_repeated,
                                    "server " + std::to_string(server_count_) +
                                        " has the same server_id as an earlier one, " + *id +
                                        "; they are kept apart"});
        }
        ++server_count_;
    }
    diagnostics_.insert(diagnostics_.end(), entries.diagnostics.begin(), entries.diagnostics.end());
}

RUNLENS_INLINE void device_registry::insert(detail::table_entry entry) {
    auto const rank = entry.record.rank_id;
    device_key const device{entry.record.server, entry.record.device_id};
    if (by_rank_.contains(rank)) {
        throw error{error_code::duplicate_rank,
                    "rank " + std::to_string(rank) + " is given to both " +
                        name_of(device_of(rank)) + " and " + name_of(device),
                    location_of(entry.place, {})};
    }
    auto const holder = by_device_.lower_bound({device.device_id, device.server, 0});
    if (device.server && holder != by_device_.end() && holder->id == device.device_id &&
        holder->server == device.server) {
        throw error{error_code::duplicate_device,
                    name_of(device) + " is given to both rank " + std::to_string(holder->rank) +
                        " and rank " + std::to_string(rank),
                    location_of(entry.place, {})};
    }
    by_device_.insert({device.device_id, device.server, rank});
    by_rank_.emplace(rank, std::move(entry.record));
}

} // namespace runlens
