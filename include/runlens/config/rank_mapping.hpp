#pragma once

/// @file
/// From a rank to its place in a parallel layout, and back.

#include <runlens/config/parallel_layout.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace runlens {

/// One of the ways in which a job is divided.
enum class parallel_axis {
    tp, ///< The ranks along it share each layer's tensors.
    cp, ///< The ranks that share each sequence.
    dp, ///< The replicas, with different data.
    pp, ///< The stages of one pipeline.
    ep  ///< The ranks with different experts, drawn from those of one stage.
};

/// How ranks are numbered, where that differs from what the layout implies.
struct rank_order {
    /// The four dense axes, fastest first. Left as they are, they follow the layout's
    /// `pp_before_dp`.
    std::array<parallel_axis, 4> axes{parallel_axis::tp, parallel_axis::cp, parallel_axis::dp,
                                      parallel_axis::pp};
    /// The tensor parallelism of expert layers. By default the layout's; if that has none, tp, or 1
    /// where tp leaves no room for ep.
    std::optional<std::int64_t> expert_tp{};
};

/// A rank's index along each axis, from 0.
struct rank_coordinates {
    std::int64_t tp = 0; ///< The place in the tensor-parallel group.
    std::int64_t cp = 0; ///< The place in the context-parallel group.
    std::int64_t dp = 0; ///< The replica that the rank belongs to.
    std::int64_t pp = 0; ///< The rank's pipeline stage.
    std::int64_t ep = 0; ///< Follows from the others.

    /// Compares all five indices, `ep` included.
    friend bool operator==(rank_coordinates const&, rank_coordinates const&) = default;
};

/// The layout's dp, tp, pp, cp and ep must be known, or follow from its other fields.
rank_coordinates coordinates_of(parallel_layout const& layout, std::int64_t rank,
                                rank_order const& order = {});

/// The inverse of `coordinates_of`; `place.ep` is not used.
std::int64_t rank_at(parallel_layout const& layout, rank_coordinates const& place,
                     rank_order const& order = {});

/// The ranks that differ from `rank` only along `axis`, itself included, in order.
std::vector<std::int64_t> group_of(parallel_layout const& layout, std::int64_t rank,
                                   parallel_axis axis, rank_order const& order = {});

/// Where a rank is, and which ranks it communicates with.
struct rank_place {
    rank_coordinates coordinates{}; ///< As `coordinates_of` gives them.
    std::map<parallel_axis, std::vector<std::int64_t>>
        groups{}; ///< The rank's group along each axis.
};

/// Joins `coordinates_of` with `group_of` for all five axes.
rank_place place_of(parallel_layout const& layout, std::int64_t rank, rank_order const& order = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/rank_mapping.ipp>
#endif
