#pragma once

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>

#include <optional>
#include <string>

namespace runlens::detail {
namespace torchtitan {

inline constexpr char const* micro_batch_size_path =
    "parallelism.pipeline_parallel_microbatch_size";

/// Older releases kept the degrees under `training` and `experimental`.
inline key_paths anywhere(std::string const& name) {
    return {"parallelism." + name, "training." + name, "experimental." + name};
}

inline key_paths local_batch_paths() {
    return {"training.local_batch_size", "training.batch_size"};
}

inline std::string local_batch_path(config const& settings) {
    return first_present(settings, local_batch_paths()).value_or(local_batch_paths().front());
}

inline bool has_experimental_pipeline(config const& settings) {
    return settings.contains("experimental.pipeline_parallel_degree");
}

/// The oldest and the newest releases state the number of micro-batches, and not their size.
inline std::optional<std::string> micro_batch_count_path(config const& settings) {
    if (has_experimental_pipeline(settings)) {
        return "experimental.pipeline_parallel_microbatches";
    }
    return first_present(settings, {"parallelism.num_pp_microbatches",
                                    "parallelism.pipeline_parallel_microbatches"});
}

/// One pass of the pipeline takes the local batch, as `count` micro-batches of `size`.
struct pipeline_pass {
    degree local_batch;
    degree count;
    degree size;
};

inline pipeline_pass pass_of(config const& settings, degree pp) {
    auto const local_batch = degree_at(settings, local_batch_path(settings), {});
    if (auto const path = micro_batch_count_path(settings)) {
        auto const count = degree_at(settings, *path, pp);
        return {local_batch, count, exact_quotient(local_batch, count)};
    }
    auto const size = degree_at(settings, micro_batch_size_path, 1);
    return {local_batch, exact_quotient(local_batch, size), size};
}

/// Many programs have a `training.batch_size`, so that is no evidence.
inline bool recognise(config const& settings) {
    for (std::string const axis :
         {"data_parallel_shard", "data_parallel_replicate", "data_parallel", "tensor_parallel",
          "pipeline_parallel", "context_parallel", "expert_parallel"}) {
        if (first_present(settings, anywhere(axis + "_degree"))) {
            return true;
        }
    }
    return settings.contains("training.local_batch_size") ||
           (settings.contains("training.batch_size") && settings.contains("model.flavor"));
}

inline void interpret(config const& settings, parallel_layout& layout) {
    if (layout.ep > 1) {
        layout.expert_tp = layout.expert_tp.value_or(1);
    }
    if (layout.pp != 1) {
        auto const pass = layout.pp ? pass_of(settings, layout.pp) : pipeline_pass{};
        layout.micro_batch_size = pass.size;
        // The count so far is that of the passes, which is unknown if a global batch decides it.
        layout.micro_batch_count = checked_product(layout.micro_batch_count, pass.count);
    }
}

/// Experts take their ranks from within one replica.
inline void check_experts(parallel_layout const& layout, degree shards) {
    if (layout.expert_tp != 1 && layout.tp && layout.expert_tp != layout.tp) {
        throw_layout("expert_tp must be 1 or tp in torchtitan, not " +
                     std::to_string(layout.expert_tp.value_or(0)));
    }
    quotient({"shards x cp x tp =", checked_product(shards, checked_product(layout.cp, layout.tp))},
             {{"ep", layout.ep}, {"expert_tp", layout.expert_tp}});
}

inline void check_batches(config const& settings, parallel_layout const& layout) {
    auto const pass = pass_of(settings, layout.pp);
    if (micro_batch_count_path(settings)) {
        quotient({"the local batch", pass.local_batch}, {{"micro-batches", pass.count}});
    } else {
        quotient({"the local batch", pass.local_batch}, {{"micro_batch_size", pass.size}});
    }
    quotient({"global_batch_size", layout.global_batch_size},
             {{"dp", layout.dp}, {"the local batch", pass.local_batch}});
}

/// A looped schedule has two stages on a rank, unless the config divides the model itself.
inline degree stages_on_a_rank(config const& settings) {
    auto const schedule_path = first_present(settings, anywhere("pipeline_parallel_schedule"));
    auto const schedule = schedule_path ? settings.get_or(*schedule_path, "1F1B") : "1F1B";
    if (is_any_of(to_lower(schedule), {"1f1b", "gpipe", "pipelineschedulesingle"})) {
        return 1;
    }
    bool const divides_model =
        any_is_set(settings, {"parallelism.pipeline_parallel_layers_per_stage",
                              "parallelism.pipeline_parallel_split_points",
                              "parallelism.module_fqns_per_model_part",
                              "parallelism.pipeline_parallel_module_fqns_per_model_part"});
    return divides_model || has_experimental_pipeline(settings) ? std::nullopt : degree{2};
}

/// The newest releases count a batch in tokens, which gives the micro-batches but not their size.
inline void count_token_batches(config const& settings, parallel_layout& layout) {
    auto const micro_batch =
        degree_at(settings, "training.num_tokens_per_microbatch_per_dp_rank", {});
    auto const step = degree_at(settings, "training.num_tokens_per_train_step", {});
    if (micro_batch || step) {
        layout.micro_batch_size.reset();
    }
    if (step) {
        layout.micro_batch_count = quotient({"num_tokens_per_train_step", step},
                                            {{"dp", layout.dp}, {"tokens", micro_batch}});
    }
}

inline void refine(config const& settings, parallel_layout& layout) {
    auto const shards = layout.optimizer_shards;
    if (layout.ep > 1) {
        check_experts(layout, shards);
    }
    layout.optimizer_shards = checked_product(shards, layout.cp);
    layout.sequence_parallel =
        setting_at<bool>(settings, "parallelism.enable_sequence_parallel", true);
    if (layout.tp == 1) {
        layout.sequence_parallel = false;
    }
    if (layout.pp > 1) {
        check_batches(settings, layout);
    }
    if (layout.pp != 1) {
        layout.vpp = stages_on_a_rank(settings);
    }
    count_token_batches(settings, layout);
}

/// A count goes into one pass, unless the config accumulates passes that already fill the pipeline.
inline void store_pass(config& settings, degree pp, parallel_layout const& wanted) {
    auto const stated = settings.resolved();
    auto const before = pass_of(stated, pp);
    auto const size = wanted.micro_batch_size ? wanted.micro_batch_size : before.size;
    auto const count_path = micro_batch_count_path(stated);
    auto count = count_path ? before.count : exact_quotient(before.local_batch, size);
    bool const has_step_size = degree_at(stated, "training.global_batch_size", {}) ||
                               degree_at(stated, "training.num_tokens_per_train_step", {});
    bool const accumulates =
        has_step_size && count >= pp && exact_quotient(wanted.micro_batch_count, count);
    if (wanted.micro_batch_count && !accumulates) {
        count = wanted.micro_batch_count;
    }
    if (count_path) {
        change_degree(settings, *count_path, count, before.count);
    } else {
        change_degree(settings, micro_batch_size_path, size, before.size);
    }
    change_degree(settings, local_batch_path(stated), checked_product(count, size),
                  before.local_batch);
}

inline void store(config& settings, parallel_layout const& after, parallel_layout& wanted) {
    wanted.optimizer_shards = exact_quotient(wanted.optimizer_shards, after.cp);
    if (after.pp > 1) {
        store_pass(settings, after.pp, wanted);
        wanted.micro_batch_size.reset();
    }
}

} // namespace torchtitan

inline layout_dialect torchtitan_dialect() {
    using key = layout_key;
    using torchtitan::anywhere;
    auto shards = anywhere("data_parallel_shard_degree");
    shards.emplace_back("training.data_parallel_degree");
    return {.name = "torchtitan",
            .paths = {{key::dp, shards},
                      {key::dp_replicate, anywhere("data_parallel_replicate_degree")},
                      {key::tp, anywhere("tensor_parallel_degree")},
                      {key::pp, anywhere("pipeline_parallel_degree")},
                      {key::cp, anywhere("context_parallel_degree")},
                      {key::ep, anywhere("expert_parallel_degree")},
                      {key::expert_tp, {"parallelism.expert_tensor_parallel_degree"}},
                      {key::micro_batch_size, torchtitan::local_batch_paths()},
                      {key::global_batch_size, {"training.global_batch_size"}}},
            .refine = torchtitan::refine,
            .recognise = torchtitan::recognise,
            .interpret = torchtitan::interpret,
            .store = torchtitan::store};
}

} // namespace runlens::detail
