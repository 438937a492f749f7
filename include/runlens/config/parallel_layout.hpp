#pragma once

/// @file
/// How a job is divided over its devices, and the arithmetic that ties the parts together.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// An empty field is not known, as `-1` or `auto` in a config is not.
///
///     world_size        = dp x tp x pp x cp
///     global_batch_size = dp x micro_batch_size x micro_batch_count x micro_batch_interleave
struct parallel_layout {
    std::optional<std::int64_t> dp{};   ///< This many replicas each take their own part of a batch.
    std::optional<std::int64_t> tp = 1; ///< Also called MP.
    std::optional<std::int64_t> pp = 1; ///< The layers are divided among this many pipeline stages.
    std::optional<std::int64_t> cp = 1; ///< Each sequence is divided among this many ranks.
    /// Experts share the other ranks, so this is no factor of the world.
    std::optional<std::int64_t> ep = 1;
    /// Each pipeline rank interleaves this many virtual stages.
    std::optional<std::int64_t> vpp = 1;
    std::optional<std::int64_t> micro_batch_count{}; ///< Per optimizer step.
    /// The number of samples of one micro-batch on one replica.
    std::optional<std::int64_t> micro_batch_size{};
    std::optional<std::int64_t> micro_batch_interleave = 1; ///< MindFormers' further factor.
    /// Whether the tensor-parallel ranks also divide activations by sequence.
    std::optional<bool> sequence_parallel{};
    /// The optimizer's state is divided among this many ranks.
    std::optional<std::int64_t> optimizer_shards{};
    std::optional<std::int64_t> world_size{}; ///< The number of devices of the whole job.
    /// The number of samples of one optimizer step, over all replicas.
    std::optional<std::int64_t> global_batch_size{};
    /// The tensor parallelism of expert layers.
    std::optional<std::int64_t> expert_tp{};
    /// Ranks count through tp, cp, dp and pp, fastest first; with this, through tp, cp, pp and dp.
    /// Empty where they follow neither order.
    std::optional<bool> pp_before_dp = false;

    /// Compares the fields as they stand, and derives none.
    friend bool operator==(parallel_layout const&, parallel_layout const&) = default;
};

namespace detail {

void require_positive(parallel_layout const& layout);

} // namespace detail

/// Derives what the known fields imply. A layout that cannot run is an error that shows the
/// arithmetic.
parallel_layout complete_layout(parallel_layout layout);

/// What can run but is usually a mistake. These are the rules by which hyper_parallel's search
/// passes a layout over.
std::vector<std::string> layout_advice(parallel_layout const& layout);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/parallel_layout.ipp>
#endif
