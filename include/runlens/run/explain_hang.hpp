#pragma once

/// @file
/// A hang, with its culprits placed by the rank table and the config that lie with the dumps.

#include <runlens/hang/hang_options.hpp>
#include <runlens/hang/hang_results.hpp>

#include <filesystem>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// As `diagnose_hang`, but the paths may also name or hold a rank table, a config or a description.
/// Those give the world size and each culprit's place. Logs and traces are not read.
hang_report explain_hang(std::vector<std::filesystem::path> const& paths,
                         hang_options const& options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/explain_hang.ipp>
#endif
