#pragma once

#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>
#include <runlens/format/detail/scalar_text.hpp>

namespace runlens::detail {

/// In plain data-parallel mode MindFormers resets its degrees, and each device is a replica.
inline void interpret_mindformers(config const& settings, parallel_layout& layout) {
    auto const mode = to_lower(scalar_text(raw_setting(settings, "parallel.parallel_mode")));
    if (is_any_of(mode, {"0", "data_parallel"})) {
        layout = {.micro_batch_count = 1,
                  .micro_batch_size = layout.micro_batch_size,
                  .sequence_parallel = false,
                  .optimizer_shards = layout.optimizer_shards};
    }
}

inline void refine_mindformers(config const& settings, parallel_layout& layout) {
    if (!layout.optimizer_shards) {
        layout.optimizer_shards =
            is_switched_on(settings, "parallel.enable_parallel_optimizer") ? layout.dp : 1;
    }
}

inline layout_dialect mindformers_dialect() {
    using key = layout_key;
    return {.name = "mindformers",
            .paths = {{key::dp, {"parallel_config.data_parallel"}},
                      {key::tp, {"parallel_config.model_parallel"}},
                      {key::pp, {"parallel_config.pipeline_stage"}},
                      {key::cp, {"parallel_config.context_parallel"}},
                      {key::ep, {"parallel_config.expert_parallel"}},
                      {key::vpp, {"model.model_config.pp_interleave_num"}},
                      {key::micro_batch_count, {"parallel_config.micro_batch_num"}},
                      {key::accumulation_steps, {"runner_config.gradient_accumulation_steps"}},
                      {key::micro_batch_size, {"runner_config.batch_size"}},
                      {key::micro_batch_interleave, {"micro_batch_interleave_num"}},
                      {key::sequence_parallel, {"parallel_config.use_seq_parallel"}},
                      {key::optimizer_shards,
                       {"parallel.parallel_optimizer_config.optimizer_weight_shard_size"}}},
            .refine = refine_mindformers,
            .interpret = interpret_mindformers};
}

} // namespace runlens::detail
