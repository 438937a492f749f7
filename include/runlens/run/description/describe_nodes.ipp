#pragma once

#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/job/detail/gather_values.hpp>
#include <runlens/run/description/describe_nodes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// What nodes that should be alike have in common: `8 x NVIDIA H100 (81559 MiB), CUDA 12.4`.
inline std::string node_profile(node_description const& node) {
    constexpr std::int64_t bytes_a_mebibyte = 1 << 20;
    std::map<std::string, int> models;
    for (auto const& device : node.devices) {
        ++models[device.name.value_or("GPU") + " (" +
                 std::to_string(device.memory_bytes.value_or(0) / bytes_a_mebibyte) + " MiB)"];
    }
    std::vector<std::string> parts;
    for (auto const& [model, count] : models) {
        parts.push_back(std::to_string(count) + " x " + model);
    }
    return parts.empty() ? "no GPU"
                         : joined(parts) + ", CUDA " + node.cuda_driver_version.value_or("unknown");
}

/// The processes of one host may each see only some of its GPUs.
inline void record_nodes(run_description& run, std::vector<node_description> const& processes) {
    std::vector<node_description> nodes;
    std::map<std::string, std::size_t> places;
    for (auto const& process : processes) {
        auto const [place, is_new] = places.try_emplace(process.host, nodes.size());
        if (is_new) {
            nodes.push_back({process.host, process.cuda_driver_version});
        }
        auto& known = nodes[place->second].devices;
        for (auto const& device : process.devices) {
            if (std::none_of(known.begin(), known.end(), [&](auto const& other) {
                    return device.uuid ? other.uuid == device.uuid : other.id == device.id;
                })) {
                known.push_back(device);
            }
        }
    }
    std::map<std::string, int> profiles;
    for (auto const& node : nodes) {
        ++profiles[node_profile(node)];
    }
    auto const usual =
        std::max_element(profiles.begin(), profiles.end(), [](auto const& a, auto const& b) {
            return a.second < b.second;
        })->first;
    for (auto const& node : nodes) {
        if (node_profile(node) != usual) {
            run.diagnostics.push_back(
                {diagnostic_code::node_differs,
                 node.host + " has " + node_profile(node) + ", where others have " + usual});
        }
    }
    std::erase_if(run.diagnostics, [](auto const& found) {
        return found.code == diagnostic_code::node_count_assumed;
    });
    run.compute.num_nodes = std::ssize(nodes);
    run.compute.nodes = std::move(nodes);
}

} // namespace detail

RUNLENS_INLINE std::optional<run_description>
describe_nodes(process_team& team, run_description run, gpu_inventory const& gpus) {
    auto const processes = detail::gather_values<node_description>(team, [&] {
        return node_description{run.host.value_or("unknown"), gpus.driver_version, gpus.devices};
    });
    if (!processes) {
        return std::nullopt;
    }
    detail::record_nodes(run, *processes);
    return run;
}

} // namespace runlens
