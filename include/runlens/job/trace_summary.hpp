#pragma once

// What `runlens trace` finds out about a job.

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/job/rank.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

struct rank_summary {
    std::int64_t rank = 0;
    rank_origin rank_from = rank_origin::order;
    std::string file{};
    std::vector<device_info>
        hardware{};         ///< The devices with events, where the file describes them.
    bool simulated = false; ///< The file says that it is no recording.
    launch_coverage coverage{};
    std::vector<device_breakdown> devices{};
    std::vector<kernel_statistics> kernel_types{};
    std::vector<kernel_statistics> kernels{};
};

struct trace_summary {
    int schema = schema_version;
    std::optional<std::int64_t> world_size{};
    std::vector<rank_summary> ranks{}; ///< By rank.
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens
