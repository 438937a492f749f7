#pragma once

#include <runlens/device/device_record.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/locate_stragglers.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// Applies `locate` to each straggler of each capture. It returns what to say if all share that.
template <class Locate>
void locate_each(trace_summary& summary, Locate locate) {
    auto captures = summary.captures;
    for (auto& report : captures) {
        std::vector<std::string> places;
        for (auto& found : report.stragglers) {
            places.push_back(locate(found));
        }
        if (places.size() > 1 && !places.front().empty() &&
            std::equal(places.begin() + 1, places.end(), places.begin())) {
            report.in_common.push_back(places.front());
        }
    }
    summary.captures = std::move(captures);
    summary.straggler = summary.captures.at(static_cast<std::size_t>(summary.straggler.capture));
}

} // namespace detail

RUNLENS_INLINE void locate_stragglers(trace_summary& summary, device_registry const& registry) {
    detail::locate_each(summary, [&](straggler& found) {
        auto const& device = registry.get(found.rank);
        found.server = device.server_ip;
        found.device_id = device.device_id;
        if (!device.server) {
            return std::string{};
        }
        auto const address = device.server_ip ? " (" + *device.server_ip + ")" : "";
        return "server " + std::to_string(*device.server) + address;
    });
}

RUNLENS_INLINE void locate_stragglers(trace_summary& summary, parallel_layout const& layout,
                                      rank_order const& order) {
    detail::locate_each(summary, [&](straggler& found) {
        found.coordinates = coordinates_of(layout, found.rank, order);
        return layout.pp > 1 ? "pipeline stage " + std::to_string(found.coordinates->pp) : "";
    });
}

} // namespace runlens
