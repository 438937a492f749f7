#pragma once

/// @file
/// What a job's step would take after some changes.

#include <runlens/analysis/time_parts.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/replay/replay_graph.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// The same job with no profiler, whose cost is estimated.
struct unprofiled_prediction {
    nanoseconds step_ns = 0;      ///< With no change.
    nanoseconds predicted_ns = 0; ///< With the changes.
    nanoseconds gain_ns = 0;      ///< The first less the second, as `advise` gives it.
};

/// Whether a changed batch fits the device, by the run's memory snapshots.
struct batch_fit {
    std::int64_t peak_reserved_bytes = 0;       ///< With that batch, on the fullest device.
    std::optional<std::int64_t> device_bytes{}; ///< The least memory of the traced devices.
    /// Unknown without `device_bytes`, within 5% of it, or if the snapshots lack a whole step.
    std::optional<bool> fits{};
};

/// Times are those of the mean step, as a profiler would see it.
struct prediction {
    int schema = schema_version;        ///< The version of the JSON's form.
    std::vector<std::string> changes{}; ///< Each is written as `parse_change` reads it.
    std::int64_t steps = 0;             ///< The means are over this many steps.
    nanoseconds recorded_ns = 0;        ///< The traces show this time.
    nanoseconds replayed_ns = 0;        ///< With no change.
    /// The step time with the changes; unknown if the replay declined.
    std::optional<nanoseconds> predicted_ns{};
    /// `replayed_ns` less `predicted_ns`, so negative for a loss.
    std::optional<nanoseconds> gain_ns{};
    std::optional<unprofiled_prediction> unprofiled{}; ///< Unknown if the replay declined.
    /// The part of `replayed_ns` that is waiting for nothing that the trace shows.
    nanoseconds unexplained_ns = 0;
    std::optional<std::string> declined{}; ///< Why a prediction would mean nothing.
    /// The parts of `replayed_ns`; unknown without device events.
    std::optional<time_parts> before{};
    /// The parts of `predicted_ns`; unknown if that or `before` is.
    std::optional<time_parts> after{};
    /// The changed job's critical path, greatest first; if declined, that of the recording.
    std::vector<path_row> limits{};
    std::vector<std::string> caveats{}; ///< What the replay had to assume or leave out.
    /// Faults in reading the traces and building the graph.
    std::vector<diagnostic> diagnostics{};
    std::optional<batch_fit> memory{}; ///< Unknown until `predict_fit` finds snapshots.
};

/// Throws if a change matches nothing, and then names what it could have matched.
prediction predict(replay_graph const& graph, std::vector<job_change> const& changes = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/predict.ipp>
#endif
