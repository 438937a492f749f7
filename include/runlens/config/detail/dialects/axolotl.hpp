#pragma once

// In axolotl dp = replicas x shards x ep, since the ranks of an expert group read different data.

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>

#include <boost/json/serialize.hpp>

#include <string>

namespace runlens::detail {
namespace axolotl {

inline constexpr char const* shards_path = "dp_shard_size";
inline constexpr char const* replicas_path = "dp_replicate_size";

/// Ludwig has a `base_model` too, but keeps its batch sizes under `trainer`.
inline bool recognise(config const& settings) {
    bool const has_mesh = first_present(settings, {shards_path, replicas_path}).has_value();
    bool const has_size =
        first_present(settings, {"micro_batch_size", "gradient_accumulation_steps",
                                 "tensor_parallel_size", "context_parallel_size"})
            .has_value();
    return settings.contains("base_model") ? has_mesh || has_size
                                           : has_mesh && settings.contains("micro_batch_size");
}

/// A size of 1 is as good as none: the ranks that are left over go to that axis.
inline degree fixed_size(config const& settings, char const* path) {
    auto const size = degree_at(settings, path, {});
    return size > 1 ? size : std::nullopt;
}

inline void interpret(config const& settings, parallel_layout& layout) {
    layout.dp = checked_product(
        checked_product(fixed_size(settings, shards_path), fixed_size(settings, replicas_path)),
        layout.ep);
    if (any_is_set(settings, {"batch_size"}) &&
        !any_is_set(settings, {"gradient_accumulation_steps"})) {
        layout.micro_batch_count.reset(); // Whether `batch_size` sets it depends on the release.
    }
    if (layout.ep > 1) {
        layout.expert_tp = layout.tp;
        if (layout.cp != 1) {
            layout.pp_before_dp
                .reset(); // Here ep counts faster than cp, and the rest of dp slower.
        }
    }
}

/// In lower case. It may stand in the list `fsdp`, or in `fsdp_config`.
inline std::string sharding_strategy(config const& settings) {
    std::string named;
    for (auto const* const path :
         {"fsdp", "fsdp_config.fsdp_sharding_strategy", "fsdp_config.sharding_strategy"}) {
        named += to_lower(boost::json::serialize(raw_setting(settings, path)));
    }
    return named;
}

/// FSDP shards over cp too. Under DeepSpeed the shards are a matter for DeepSpeed's own config.
inline void refine(config const& settings, parallel_layout& layout) {
    auto shards = fixed_size(settings, shards_path);
    auto const rest = quotient({"dp", layout.dp},
                               {{replicas_path, fixed_size(settings, replicas_path).value_or(1)},
                                {shards_path, shards.value_or(1)},
                                {"ep", layout.ep}});
    if (any_is_set(settings, {"deepspeed"}) || layout.ep != 1) {
        return;
    }
    auto const strategy = sharding_strategy(settings);
    if (!shards && contains(strategy, "hybrid_shard")) {
        return; // The job shards within a node, whose size the config does not hold.
    }
    if (!shards && any_is_set(settings, {"fsdp", "fsdp_config"}) &&
        !contains(strategy, "no_shard")) {
        layout.optimizer_shards = checked_product(rest, layout.cp);
    } else {
        layout.optimizer_shards = shards ? checked_product(shards, layout.cp) : 1;
    }
}

/// A config that fixes no shards takes its dp from the launcher, and stays so.
inline void store(config& settings, parallel_layout const& after, parallel_layout& wanted) {
    auto const stated = settings.resolved();
    auto const old_shards = fixed_size(stated, shards_path);
    auto const old_replicas = fixed_size(stated, replicas_path);
    if (!old_shards) {
        return;
    }
    auto const both = exact_quotient(after.dp, after.ep);
    auto shards = exact_quotient(wanted.optimizer_shards, after.cp);
    if (shards && old_replicas) {
        change_degree(settings, replicas_path, exact_quotient(both, shards), old_replicas);
    } else if (!shards && (old_replicas || !exact_quotient(both, old_shards))) {
        shards = exact_quotient(both, old_replicas.value_or(1));
    }
    change_degree(settings, shards_path, shards, old_shards);
}

} // namespace axolotl

inline layout_dialect axolotl_dialect() {
    using key = layout_key;
    return {
        .name = "axolotl",
        .paths = {{key::tp, {"tensor_parallel_size"}},
                  {key::cp,
                   {"context_parallel_size", "context_parallel.size", "sequence_parallel_degree"}},
                  {key::ep, {"expert_parallel_size"}},
                  {key::micro_batch_count, {"gradient_accumulation_steps"}},
                  {key::micro_batch_size, {"micro_batch_size"}}},
        .refine = axolotl::refine,
        .recognise = axolotl::recognise,
        .interpret = axolotl::interpret,
        .store = axolotl::store};
}

} // namespace runlens::detail
