#pragma once

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>

#include <algorithm>
#include <string>

namespace runlens::detail {
namespace deepspeed {

inline constexpr char const* experts_switch = "expert_parallel.enabled";

/// Frameworks such as GPT-NeoX mix DeepSpeed's keys with degrees of their own, which would be read
/// as 1.
inline bool has_foreign_degree(config const& settings) {
    auto const keys = settings.keys();
    return std::any_of(keys.begin(), keys.end(), [&](std::string const& key) {
        auto const& value = settings.value().at(key);
        return contains(key, "parallel") && value.is_int64() && value.get_int64() > 1 &&
               !is_any_of(key, {"sequence_parallel_size", "data_parallel_size"});
    });
}

/// Many programs have a `train_batch_size`, so it counts only beside DeepSpeed's other keys, or
/// beside no foreign one.
inline bool recognise(config const& settings) {
    if (has_foreign_degree(settings)) {
        return false;
    }
    if (first_present(settings, {"train_micro_batch_size_per_gpu", "zero_optimization",
                                 "tensor_parallel.autotp_size", "expert_parallel.autoep_size"})) {
        return true;
    }
    auto const keys = settings.keys();
    bool const has_only_sizes = std::all_of(keys.begin(), keys.end(), [](std::string const& key) {
        return is_any_of(key, {"train_batch_size", "gradient_accumulation_steps",
                               "sequence_parallel_size", "data_parallel_size"});
    });
    return settings.contains("train_batch_size") &&
           (has_only_sizes ||
            first_present(settings, {"fp16.enabled", "bf16.enabled", "optimizer.params",
                                     "steps_per_print", "wall_clock_breakdown"}));
}

/// DeepSpeed reads `data_parallel_size` only to make a mesh with `sequence_parallel_size`.
inline bool has_mesh(config const& settings) {
    return settings.contains("data_parallel_size") && settings.contains("sequence_parallel_size");
}

inline void interpret(config const& settings, parallel_layout& layout) {
    if (layout.tp == 0) { // This turns tensor parallelism off.
        layout.tp = 1;
    }
    if (has_mesh(settings)) {
        layout.dp = degree_at(settings, "data_parallel_size", {});
    }
    if (!any_is_set(settings, {"train_micro_batch_size_per_gpu", "gradient_accumulation_steps"})) {
        layout.micro_batch_count = 1;
    }
    if (!is_switched_on(settings, experts_switch)) {
        layout.ep = 1;
    }
    if (layout.ep > 1) {
        layout.expert_tp = layout.expert_tp.value_or(1);
        if (is_switched_on(settings, "use_data_before_expert_parallelism")) {
            layout.pp_before_dp.reset(); // The experts are spread in an order of their own.
        }
    }
}

/// ZeRO shards over the sequence's ranks too. MiCS shards within groups of a size of its own.
inline void refine(config const& settings, parallel_layout& layout) {
    auto const stage = setting_at<std::int64_t>(settings, "zero_optimization.stage", 0);
    auto const mics = setting_at<std::int64_t>(settings, "zero_optimization.mics_shard_size", {});
    if (stage == 3 && mics > 0) {
        layout.optimizer_shards = mics;
    } else if (stage) {
        layout.optimizer_shards = stage == 0 ? 1 : checked_product(layout.dp, layout.cp);
    }
}

inline void store(config& settings, parallel_layout const& after, parallel_layout& wanted) {
    auto const stated = settings.resolved();
    if (has_mesh(stated)) {
        change_degree(settings, "data_parallel_size", after.dp,
                      degree_at(stated, "data_parallel_size", {}));
    }
    if (wanted.ep > 1 && !is_switched_on(stated, experts_switch)) {
        settings.set(experts_switch, true);
    }
}

} // namespace deepspeed

/// DeepSpeed's sequence parallelism divides the world, as context parallelism does elsewhere.
inline layout_dialect deepspeed_dialect() {
    using key = layout_key;
    return {.name = "deepspeed",
            .paths = {{key::tp, {"tensor_parallel.autotp_size"}},
                      {key::cp, {"sequence_parallel_size"}},
                      {key::ep, {"expert_parallel.autoep_size"}},
                      {key::expert_tp, {"expert_parallel.expert_tensor_parallel_size"}},
                      {key::micro_batch_count, {"gradient_accumulation_steps"}},
                      {key::micro_batch_size, {"train_micro_batch_size_per_gpu"}},
                      {key::global_batch_size, {"train_batch_size"}}},
            .refine = deepspeed::refine,
            .recognise = deepspeed::recognise,
            .interpret = deepspeed::interpret,
            .store = deepspeed::store};
}

} // namespace runlens::detail
