#pragma once

/// @file
/// Adds to the prediction for another batch whether that batch would fit.

#include <runlens/core/limits.hpp>
#include <runlens/replay/predict.hpp>

#include <filesystem>
#include <vector>

namespace runlens {

inline namespace RUNLENS_DETAIL_FEATURES {

/// Looks for memory snapshots in the folders among `paths`, and sets `result.memory`. For a larger
/// batch that none can judge, adds a caveat. Does nothing if the batch is not among the changes.
void predict_fit(prediction& result, replay_graph const& graph,
                 std::vector<std::filesystem::path> const& paths, limits const& bounds = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/memory/predict_fit.ipp>
#endif
