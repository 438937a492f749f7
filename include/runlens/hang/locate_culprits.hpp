#pragma once

/// @file
/// Says where the culprits of a hang are.

#include <runlens/config/parallel_layout.hpp>
#include <runlens/config/rank_mapping.hpp>
#include <runlens/device/device_registry.hpp>
#include <runlens/hang/hang_results.hpp>

#include <optional>
#include <set>
#include <string>
#include <utility>

namespace runlens {

/// Sets each culprit's server and device, and `shared_server`. A rank that the registry lacks is an
/// `error`.
inline void locate_culprits(hang_report& report, device_registry const& registry) {
    auto culprits = report.culprits;
    std::set<std::optional<std::string>> servers;
    for (auto& culprit : culprits) {
        auto const& device = registry.get(culprit.rank);
        culprit.server = device.server_ip;
        culprit.device_id = device.device_id;
        servers.insert(culprit.server);
    }
    report.shared_server =
        culprits.size() > 1 && servers.size() == 1 ? *servers.begin() : std::nullopt;
    report.culprits = std::move(culprits);
}

/// Sets each culprit's coordinates, as `coordinates_of` gives them.
inline void locate_culprits(hang_report& report, parallel_layout const& layout,
                            rank_order const& order = {}) {
    auto culprits = report.culprits;
    for (auto& culprit : culprits) {
        culprit.coordinates = coordinates_of(layout, culprit.rank, order);
    }
    report.culprits = std::move(culprits);
}

} // namespace runlens
