#pragma once

/// @file
/// A dialect says where one framework's config keeps the parts of a parallel layout.

#include <runlens/config/config.hpp>
#include <runlens/config/parallel_layout.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace runlens {

/// A part of a layout that a config may hold under a key of its own.
enum class layout_key {
    dp,                 ///< The data-parallel degree.
    dp_replicate,       ///< With this key, `dp` counts the shards, and the degree is their product.
    tp,                 ///< The tensor-parallel degree.
    pp,                 ///< The number of pipeline stages.
    cp,                 ///< The context-parallel degree.
    ep,                 ///< The expert-parallel degree.
    vpp,                ///< The number of virtual stages on each pipeline rank.
    micro_batch_count,  ///< The micro-batches of one optimizer step.
    accumulation_steps, ///< Stands for `micro_batch_count` when there is no pipeline.
    micro_batch_size,   ///< The samples of one micro-batch on one replica.
    micro_batch_interleave, ///< MindFormers' further factor of the global batch.
    sequence_parallel,      ///< A truth value, false if absent.
    optimizer_shards,       ///< The number of ranks that share the optimizer's state.
    global_batch_size,      ///< The samples of one optimizer step, over all replicas.
    nodes,                  ///< Times `devices_per_node`, the world size.
    devices_per_node,       ///< A count, or a list of device ids.
    expert_tp,              ///< The tensor-parallel degree of expert layers.
    pp_before_dp,           ///< The order of ranks; see `parallel_layout::pp_before_dp`.
};

/// Each of the functions is optional.
struct layout_dialect {
    std::string name{}; ///< Messages call the framework by it.
    /// The key paths that may hold each part. The first that a config has is used; if it has none,
    /// the first is the one to add.
    std::map<layout_key, std::vector<std::string>> paths{};
    /// Fills in what other settings imply, once the arithmetic is done, and may refuse the result.
    std::function<void(config const&, parallel_layout&)> refine{};
    /// Tells whether a config is this framework's. Without it, any one of `paths` is evidence.
    std::function<bool(config const&)> recognise{};
    /// Reads the parts that no single key holds, before the arithmetic. It also sees configs that
    /// are half written, so refusals belong in `refine`.
    std::function<void(config const&, parallel_layout&)> interpret{};
    /// Writes the parts of `wanted` that no single key holds, and empties those that must not go to
    /// `paths` as well. `after` is the config's layout with `wanted` laid over it.
    std::function<void(config&, parallel_layout const& after, parallel_layout& wanted)> store{};
    /// False where a process drives several devices, so that a launcher's world is not the
    /// layout's.
    bool has_process_per_device = true;
};

} // namespace runlens
