#pragma once

#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/metrics/profile_metrics.hpp>

#include <cmath>
#include <optional>
#include <utility>

namespace runlens::detail {

/// Gives a profile's figures as a run, under XLML's names where it has names for them.
inline metric_run profile_run(trace const& source, tag_filter const& filter) {
    auto const figures = measure_profile(source);
    auto const percent = [](std::optional<double> share) {
        return share ? std::optional{*share * 100} : std::nullopt;
    };
    metric_run run{.sources = {{source.source, format_type::profile}}};
    for (auto const& [name, value] :
         {std::pair<char const*, std::optional<double>>{"profile/Device Core Count",
                                                        static_cast<double>(figures.device_count)},
          {"profile/Average Tensor Core Step Time (ms)", figures.average_step_ms},
          {"profile/Device Busy (%)", percent(figures.busy_share)},
          {"profile/TPU FLOPS Utilization (%): exclude_idle", percent(figures.flop_utilization)},
          {"profile/HBM Bandwidth Utilization (%): exclude_idle",
           percent(figures.bandwidth_utilization)}}) {
        if (value && std::isfinite(*value) && filter.admits(name)) {
            run.metrics[name] = *value;
        }
    }
    if (char const* const name = "profile/Device Type";
        figures.device_type && filter.admits(name)) {
        run.dimensions[name] = *figures.device_type;
    }
    return run;
}

} // namespace runlens::detail
