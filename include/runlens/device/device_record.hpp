#pragma once

/// @file
/// These types name and describe a device of a rank table.

#include <runlens/core/version.hpp>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// Device ids restart on every server, so an id alone does not name a device.
struct device_key {
    /// The server's place in the list, from 0. Unknown in a 2.0 table, which lists no servers.
    std::optional<std::int64_t> server{};
    std::int64_t device_id = 0; ///< Physical: it may have gaps, and is not the local rank.

    /// Orders by server and then by id, with an unknown server first.
    friend auto operator<=>(device_key const&, device_key const&) = default;
};

/// What is known of the device that one rank runs on.
struct device_record {
    std::int64_t rank_id = 0;             ///< Unique in the job.
    std::optional<std::int64_t> server{}; ///< As in `device_key::server`.
    /// The table's `server_ip`, else `host_ip`, else `server_id`.
    std::optional<std::string> server_ip{};
    std::int64_t device_id = 0; ///< The physical id, which is unique only on its server.
    /// As the table has it; `check_addresses` checks its form.
    std::optional<std::string> device_ip{};
    /// Empty until `device_registry::record_graph_names` sets it.
    std::vector<std::string> graph_names{};
    std::int64_t total_step_num = 0; ///< 0 until `device_registry::record_steps` sets it.

    /// The recorded steps and graph names must match too.
    friend bool operator==(device_record const&, device_record const&) = default;
};

} // namespace runlens
