#pragma once

// Megatron's flags, as its test configs list them, and NeMo, which is built on Megatron.

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>

namespace runlens::detail {
namespace megatron {

inline constexpr char const* stage_layers_path =
    "MODEL_ARGS.--num-layers-per-virtual-pipeline-stage";
inline constexpr char const* stage_list_path = "MODEL_ARGS.--pipeline-model-parallel-layout";

inline void default_expert_tp(config const& /*settings*/, parallel_layout& layout) {
    if (layout.ep > 1 && !layout.expert_tp) {
        layout.expert_tp = layout.tp;
    }
}

/// With the pipeline before dp, a stage has the same ranks for experts and for the other layers
/// only if both have the same dp.
inline void check_rank_order(config const& /*settings*/, parallel_layout const& layout) {
    auto const dense = checked_product(layout.tp, layout.cp);
    auto const experts = checked_product(layout.expert_tp, layout.ep);
    if (layout.pp_before_dp == true && layout.pp > 1 && layout.ep > 1 && dense && experts &&
        dense != experts) {
        throw_layout("with pp before dp, expert_tp x ep = " + std::to_string(*experts) +
                     " must equal tp x cp = " + std::to_string(*dense));
    }
}

/// The embedding and the loss may each count as a layer.
inline degree pipeline_layers(config const& settings) {
    auto const layers = setting_at<std::int32_t>(settings, "MODEL_ARGS.--num-layers", {});
    if (!layers) {
        return std::nullopt;
    }
    return std::int64_t{*layers} +
           (is_switched_on(settings, "MODEL_ARGS.--account-for-embedding-in-pipeline-split") ? 1
                                                                                             : 0) +
           (is_switched_on(settings, "MODEL_ARGS.--account-for-loss-in-pipeline-split") ? 1 : 0);
}

inline void refine(config const& settings, parallel_layout& layout) {
    check_rank_order(settings, layout);
    if (any_is_set(settings, {stage_layers_path})) {
        layout.vpp = quotient(
            {"the number of layers", pipeline_layers(settings)},
            {{"pp", layout.pp}, {"layers in a stage", degree_at(settings, stage_layers_path, {})}});
    } else if (any_is_set(settings, {stage_list_path})) {
        layout.vpp.reset();
    }
    if (layout.tp == 1) {
        layout.sequence_parallel = false;
    }
    if (is_switched_on(settings, "MODEL_ARGS.--use-distributed-optimizer")) {
        layout.optimizer_shards = quotient(
            {"dp x cp =", checked_product(layout.dp, layout.cp)},
            {{"optimizer instances",
              degree_at(settings, "MODEL_ARGS.--num-distributed-optimizer-instances", 1)}});
    }
}

/// Megatron takes only one of its three ways to give the virtual stages.
inline void store(config& settings, parallel_layout const& after, parallel_layout& wanted) {
    auto const stated = settings.resolved();
    if (any_is_set(stated, {stage_layers_path})) {
        change_degree(
            settings, stage_layers_path,
            exact_quotient(pipeline_layers(stated), checked_product(after.pp, wanted.vpp)),
            degree_at(stated, stage_layers_path, {}));
    }
    if (any_is_set(stated, {stage_layers_path, stage_list_path})) {
        wanted.vpp.reset();
    }
}

/// Any Lightning config has `trainer.devices`, so that is no evidence.
inline bool recognise_nemo(config const& settings) {
    return first_present(settings,
                         {"model.tensor_model_parallel_size", "model.pipeline_model_parallel_size",
                          "model.context_parallel_size", "model.expert_model_parallel_size",
                          "model.micro_batch_size", "model.data.train_ds.micro_batch_size"})
        .has_value();
}

} // namespace megatron

inline layout_dialect megatron_dialect() {
    using key = layout_key;
    return {.name = "megatron",
            .paths = {{key::tp, {"MODEL_ARGS.--tensor-model-parallel-size"}},
                      {key::pp, {"MODEL_ARGS.--pipeline-model-parallel-size"}},
                      {key::cp, {"MODEL_ARGS.--context-parallel-size"}},
                      {key::ep, {"MODEL_ARGS.--expert-model-parallel-size"}},
                      {key::expert_tp, {"MODEL_ARGS.--expert-tensor-parallel-size"}},
                      {key::vpp, {"MODEL_ARGS.--num-virtual-stages-per-pipeline-rank"}},
                      {key::pp_before_dp, {"MODEL_ARGS.--use-tp-pp-dp-mapping"}},
                      {key::micro_batch_size, {"MODEL_ARGS.--micro-batch-size"}},
                      {key::sequence_parallel, {"MODEL_ARGS.--sequence-parallel"}},
                      {key::global_batch_size, {"MODEL_ARGS.--global-batch-size"}}},
            .refine = megatron::refine,
            .interpret = megatron::default_expert_tp,
            .store = megatron::store};
}

/// The keys under `train` and `dist` are those of Megatron's own config classes.
inline layout_dialect nemo_dialect() {
    using key = layout_key;
    auto const batch = [](std::string const& name) {
        return key_paths{"model." + name, "model.data.train_ds." + name, "train." + name};
    };
    return {
        .name = "nemo",
        .paths = {{key::tp, {"model.tensor_model_parallel_size"}},
                  {key::pp, {"model.pipeline_model_parallel_size"}},
                  {key::cp, {"model.context_parallel_size"}},
                  {key::ep, {"model.expert_model_parallel_size"}},
                  {key::expert_tp, {"model.expert_tensor_parallel_size"}},
                  {key::vpp, {"model.virtual_pipeline_model_parallel_size"}},
                  {key::pp_before_dp, {"model.use_tp_pp_dp_mapping", "dist.use_tp_pp_dp_mapping"}},
                  {key::micro_batch_size, batch("micro_batch_size")},
                  {key::sequence_parallel, {"model.sequence_parallel"}},
                  {key::global_batch_size, batch("global_batch_size")},
                  {key::nodes, {"trainer.num_nodes"}},
                  {key::devices_per_node, {"trainer.devices"}}},
        .refine = megatron::check_rank_order,
        .recognise = megatron::recognise_nemo,
        .interpret = megatron::default_expert_tp};
}

} // namespace runlens::detail
