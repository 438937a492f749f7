#pragma once

// The kinds of device that a run used.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/format/units.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace runlens::detail {

/// ROCm's traces often give no name.
inline std::string model_name(device_info const& device) {
    return device.name.value_or(
        "an unnamed device" +
        (device.multiprocessors ? fmt::format(" with {} multiprocessors", *device.multiprocessors)
                                : ""));
}

inline void count_model(std::vector<device_model>& models, device_info const& device) {
    auto const known = std::find_if(models.begin(), models.end(), [&](auto const& model) {
        return model_name(model.device) == model_name(device);
    });
    if (known == models.end()) {
        models.push_back({device, 1});
    } else {
        ++known->count;
    }
}

inline std::set<std::string> traced_models(run_record const& run) {
    std::set<std::string> names;
    for (std::size_t i = 0; run.profile && i < run.profile->hardware.size(); ++i) {
        names.insert(model_name(run.profile->hardware[i].device));
    }
    return names;
}

inline std::set<std::string> described_models(run_record const& run) {
    std::set<std::string> names;
    if (run.description && run.description->compute.devices) {
        for (auto const& [id, device] : *run.description->compute.devices) {
            names.insert(model_name({.name = device.gpu_type}));
        }
    }
    return names;
}

/// By the traces, else by the description; empty if neither says.
inline std::string hardware_name(run_record const& run) {
    auto const traced = traced_models(run);
    return joined(traced.empty() ? described_models(run) : traced, " and ");
}

} // namespace runlens::detail
