#pragma once

#include <runlens/discover/detail/files_of_content.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/memory/detail/memory_wording.hpp>
#include <runlens/memory/predict_fit.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <system_error>
#include <vector>

namespace runlens {
namespace detail {

inline std::optional<batch_fit> judge_batch_fit(std::vector<device_memory> const& devices,
                                                trace_summary const& summary) {
    batch_fit fit;
    bool is_lower_bound = false;
    for (auto const& device : devices) {
        auto const predicted = device.prediction.value_or(memory_prediction{});
        if (!predicted.peak_reserved_bytes) {
            return std::nullopt;
        }
        fit.peak_reserved_bytes = std::max(fit.peak_reserved_bytes, *predicted.peak_reserved_bytes);
        is_lower_bound |= predicted.is_lower_bound;
    }
    for (auto const& rank : summary.ranks) {
        for (auto const& device : rank.hardware) {
            if (device.memory_bytes &&
                (!fit.device_bytes || device.memory_bytes < fit.device_bytes)) {
                fit.device_bytes = device.memory_bytes;
            }
        }
    }
    auto const margin = fit.peak_reserved_bytes / 20;
    if (fit.device_bytes && fit.peak_reserved_bytes - margin > *fit.device_bytes) {
        fit.fits = false;
    } else if (fit.peak_reserved_bytes + margin < fit.device_bytes && !is_lower_bound) {
        fit.fits = true;
    }
    return devices.empty() ? std::nullopt : std::optional{fit};
}

} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE void predict_fit(prediction& result, replay_graph const& graph,
                                std::vector<std::filesystem::path> const& paths,
                                limits const& bounds) {
    double factor = 1;
    for (auto const& text : result.changes) {
        auto const change = parse_change(text);
        factor *= change.kind == job_change_kind::batch ? change.factor : 1;
    }
    if (factor == 1) {
        return;
    }
    auto folders = paths;
    std::erase_if(folders, [](auto const& path) {
        std::error_code absent;
        return !is_directory(detail::expand_home(path), absent);
    });
    detail::file_search const search{detail::decode_with<decoded_source>, bounds};
    auto folder = detail::list_unopened(folders, search);
    memory_options const options{.changes = {{memory_change_kind::batch, factor}},
                                 .limits = bounds};
    result.memory = detail::judge_batch_fit(detail::explain_snapshots(folder, search, options),
                                            graph.summary());
    if (!result.memory && factor > 1) {
        result.caveats.emplace_back(detail::memory_words::fit_unknown);
    }
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
