#pragma once

// Where each framework's config keeps the parts of a parallel layout.

#include <runlens/config/config.hpp>
#include <runlens/config/parallel_layout.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace runlens {

enum class layout_key {
    dp,
    dp_replicate, ///< With this key, `dp` counts the shards, and the degree is their product.
    tp,
    pp,
    cp,
    ep,
    vpp,
    micro_batch_count,
    accumulation_steps, ///< Stands for `micro_batch_count` when there is no pipeline.
    micro_batch_size,
    micro_batch_interleave,
    sequence_parallel,
    optimizer_shards,
    global_batch_size,
    nodes, ///< Times `devices_per_node`, the world size.
    devices_per_node,
};

struct layout_dialect {
    std::string name{};
    /// The key paths that may hold each part. The first that a config has is used; if it has none,
    /// the first is the one to add.
    std::map<layout_key, std::vector<std::string>> paths{};
    /// Optional: fills in what other settings imply, once the arithmetic is done.
    std::function<void(config const&, parallel_layout&)> refine{};
};

namespace detail {

inline layout_dialect mindformers_dialect() {
    using key = layout_key;
    auto const refine = [](config const& settings, parallel_layout& layout) {
        if (!layout.optimizer_shards) {
            layout.optimizer_shards =
                settings.get_or("parallel.enable_parallel_optimizer", false) ? layout.dp : 1;
        }
    };
    return {"mindformers",
            {{key::dp, {"parallel_config.data_parallel"}},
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
            refine};
}

/// Older releases kept the degrees under `training` and `experimental`.
inline layout_dialect torchtitan_dialect() {
    using key = layout_key;
    auto const anywhere = [](std::string const& name) {
        return std::vector{"parallelism." + name, "training." + name, "experimental." + name};
    };
    auto const refine = [](config const& settings, parallel_layout& layout) {
        if (layout.tp) {
            layout.sequence_parallel = layout.tp > 1;
        }
        auto const schedule =
            settings.get_or("parallelism.pipeline_parallel_schedule",
                            settings.get_or("experimental.pipeline_parallel_schedule", "1F1B"));
        if (layout.pp != 1 && !is_any_of(to_lower(schedule), {"1f1b", "gpipe"})) {
            layout.vpp.reset(); // The number of stages on a rank depends on the model.
        }
    };
    auto shards = anywhere("data_parallel_shard_degree");
    shards.emplace_back("training.data_parallel_degree");
    return {"torchtitan",
            {{key::dp, shards},
             {key::dp_replicate, anywhere("data_parallel_replicate_degree")},
             {key::tp, anywhere("tensor_parallel_degree")},
             {key::pp, anywhere("pipeline_parallel_degree")},
             {key::cp, anywhere("context_parallel_degree")},
             {key::ep, anywhere("expert_parallel_degree")},
             {key::micro_batch_size, {"training.local_batch_size", "training.batch_size"}},
             {key::global_batch_size, {"training.global_batch_size"}}},
            refine};
}

inline layout_dialect nemo_dialect() {
    using key = layout_key;
    return {"nemo",
            {{key::tp, {"model.tensor_model_parallel_size"}},
             {key::pp, {"model.pipeline_model_parallel_size"}},
             {key::cp, {"model.context_parallel_size"}},
             {key::ep, {"model.expert_model_parallel_size"}},
             {key::vpp, {"model.virtual_pipeline_model_parallel_size"}},
             {key::micro_batch_size,
              {"model.micro_batch_size", "model.data.train_ds.micro_batch_size"}},
             {key::sequence_parallel, {"model.sequence_parallel"}},
             {key::global_batch_size,
              {"model.global_batch_size", "model.data.train_ds.global_batch_size"}},
             {key::nodes, {"trainer.num_nodes"}},
             {key::devices_per_node, {"trainer.devices"}}}};
}

/// Megatron's flags, as its test configs list them.
inline layout_dialect megatron_dialect() {
    using key = layout_key;
    auto const refine = [](config const& settings, parallel_layout& layout) {
        if (settings.contains("MODEL_ARGS.--num-layers-per-virtual-pipeline-stage") &&
            layout.vpp == 1) {
            layout.vpp.reset();
        }
    };
    return {"megatron",
            {{key::tp, {"MODEL_ARGS.--tensor-model-parallel-size"}},
             {key::pp, {"MODEL_ARGS.--pipeline-model-parallel-size"}},
             {key::cp, {"MODEL_ARGS.--context-parallel-size"}},
             {key::ep, {"MODEL_ARGS.--expert-model-parallel-size"}},
             {key::vpp, {"MODEL_ARGS.--num-virtual-stages-per-pipeline-rank"}},
             {key::micro_batch_size, {"MODEL_ARGS.--micro-batch-size"}},
             {key::sequence_parallel, {"MODEL_ARGS.--sequence-parallel"}},
             {key::global_batch_size, {"MODEL_ARGS.--global-batch-size"}}},
            refine};
}

inline layout_dialect deepspeed_dialect() {
    using key = layout_key;
    auto const refine = [](config const& settings, parallel_layout& layout) {
        auto const stage = settings.get_or<boost::json::value>("zero_optimization.stage", 0);
        if (stage.is_int64()) {
            layout.optimizer_shards = stage == 0 ? 1 : layout.dp;
        }
    };
    return {"deepspeed",
            {{key::tp, {"tensor_parallel.autotp_size"}},
             {key::micro_batch_count, {"gradient_accumulation_steps"}},
             {key::micro_batch_size, {"train_micro_batch_size_per_gpu"}},
             {key::global_batch_size, {"train_batch_size"}}},
            refine};
}

} // namespace detail

/// MindFormers, torchtitan, NeMo, Megatron and DeepSpeed. Add your own to the list.
inline std::vector<layout_dialect> builtin_dialects() {
    return {detail::mindformers_dialect(), detail::torchtitan_dialect(), detail::nemo_dialect(),
            detail::megatron_dialect(), detail::deepspeed_dialect()};
}

} // namespace runlens
