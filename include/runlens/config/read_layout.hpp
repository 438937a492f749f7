#pragma once

/// @file
/// Finds the parallel layout in a framework's config.

#include <runlens/config/config.hpp>
#include <runlens/config/layout_dialect.hpp>
#include <runlens/config/layout_keys.hpp>
#include <runlens/config/parallel_layout.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens {

/// These options supply what a config does not say about its layout.
struct layout_options {
    /// The number of processes, which most configs do not say.
    std::optional<std::int64_t> world_size{};
    /// `find_dialect` chooses among these.
    std::vector<layout_dialect> dialects = builtin_dialects();
};

/// Of the dialects for which the config holds evidence, the one with the most of its keys there.
std::optional<layout_dialect>
find_dialect(config const& settings,
             std::vector<layout_dialect> const& dialects = builtin_dialects());

namespace detail {

layout_dialect required_dialect(config const& settings, layout_options const& options);

} // namespace detail

/// The layout that a config describes, completed and checked.
parallel_layout read_layout(config const& settings, layout_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/read_layout.ipp>
#endif
