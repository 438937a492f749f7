#pragma once

/// @file
/// A critical path and a prediction for a terminal. Both are safe on one.

#include <runlens/replay/critical_path.hpp>
#include <runlens/replay/predict.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// `top` is the most rows of each table.
std::string to_text(critical_path const& path, std::size_t top = 15);

/// `top` is the most rows of what limits the job.
std::string to_text(prediction const& result, std::size_t top = 8);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/text/replay_text.ipp>
#endif
