#include "support/checks.hpp"
#include "support/configs.hpp"

#include <runlens/config/rank_mapping.hpp>
#include <runlens/config/write_layout.hpp>

using runlens::parallel_axis;
using runlens::parallel_layout;
using test::yaml;

namespace {

std::string const mindformers = R"(
parallel_config: {data_parallel: &dp 2, model_parallel: 4, pipeline_stage: 2, micro_batch_num: 8}
parallel: {enable_parallel_optimizer: true, dataset_strategy: [[*dp, 1]]}
runner_config: {batch_size: 3, gradient_accumulation_steps: 5})";

std::string const torchtitan = R"(
training: {local_batch_size: 2}
parallelism: {data_parallel_replicate_degree: 2, data_parallel_shard_degree: -1, tensor_parallel_degree: 8})";

std::string const nemo = R"(
trainer: {num_nodes: 4, devices: 8}
tp: 2
model: {tensor_model_parallel_size: '${tp}', pipeline_model_parallel_size: 4, virtual_pipeline_model_parallel_size: null,
        micro_batch_size: 1, global_batch_size: 64})";

std::string const deepspeed =
    "{train_batch_size: 64, train_micro_batch_size_per_gpu: 4, gradient_accumulation_steps: 2}";

using rank_list = std::vector<std::int64_t>;

} // namespace

TEST_CASE("each framework's layout is read and completed") {
    CHECK(read_layout(yaml(mindformers)) == parallel_layout{.dp = 2,
                                                            .tp = 4,
                                                            .pp = 2,
                                                            .micro_batch_count = 8,
                                                            .micro_batch_size = 3,
                                                            .sequence_parallel = false,
                                                            .optimizer_shards = 2,
                                                            .world_size = 16,
                                                            .global_batch_size = 48});
    CHECK(read_layout(yaml(torchtitan), {.world_size = 64}) ==
          parallel_layout{.dp = 8,
                          .tp = 8,
                          .micro_batch_count = 1,
                          .micro_batch_size = 2,
                          .sequence_parallel = true,
                          .optimizer_shards = 4,
                          .world_size = 64,
                          .global_batch_size = 16});
    CHECK(read_layout(yaml(nemo)) == parallel_layout{.dp = 4,
                                                     .tp = 2,
                                                     .pp = 4,
                                                     .micro_batch_count = 16,
                                                     .micro_batch_size = 1,
                                                     .sequence_parallel = false,
                                                     .world_size = 32,
                                                     .global_batch_size = 64});
    CHECK(read_layout(yaml(deepspeed)).world_size == 8);
    CHECK(
        read_layout(yaml("MODEL_ARGS: {--tensor-model-parallel-size: 2}"), {.world_size = 8}).dp ==
        4);
    CHECK(read_layout(yaml(mindformers + "\nmicro_batch_interleave_num: 2")).global_batch_size ==
          96);
}

TEST_CASE("-1, auto and an unknown world stay unknown") {
    for (auto const& text :
         {torchtitan,
          std::string{"{train_batch_size: auto, train_micro_batch_size_per_gpu: auto}"}}) {
        auto const layout = read_layout(yaml(text));
        CHECK_FALSE(layout.dp);
        CHECK_FALSE(layout.world_size);
        CHECK_FALSE(layout.global_batch_size);
    }
}

TEST_CASE("validation shows the arithmetic") {
    auto const fault = [](parallel_layout const& layout) {
        return std::string{test::error_from([&] { complete_layout(layout); }).what()};
    };
    CHECK(fault({.tp = 8, .world_size = 12}) ==
          "world_size 12 is not a multiple of tp 8 x pp 1 x cp 1 = 8");
    CHECK(fault({.dp = 2, .tp = 8, .world_size = 8}) ==
          "world_size 8 is not dp 2 x tp 8 x pp 1 x cp 1 = 16");
    CHECK(fault({.dp = 4, .micro_batch_size = 3, .global_batch_size = 32}) ==
          "global_batch_size 32 is not a multiple of dp 4 x micro_batch_size 3 = 12");
    CHECK(fault({.dp = 2, .ep = 4}) ==
          "ep 4 does not divide the ranks of a stage: dp 2 x tp 1 x cp 1 = 2");
    CHECK(fault({.tp = 0}) == "tp must be at least 1, not 0");
    CHECK_CONTAINS(fault({.dp = INT64_MAX, .tp = 2}), "64 bits");
    CHECK_CONTAINS(test::error_from([] { read_layout(yaml(nemo), {.world_size = 8}); }).what(),
                   "nodes x devices = 32");
    CHECK_CONTAINS(
        test::error_from([] { read_layout(yaml(torchtitan), {.world_size = 24}); }).what(),
        "dp 3 is not a multiple of replicas 2");
    CHECK_CONTAINS(test::error_from([] { read_layout(yaml("a: 1")); }).what(),
                   "no parallel layout");
    CHECK(runlens::layout_advice(
              {.tp = 3, .pp = 4, .cp = 2, .micro_batch_count = 2, .sequence_parallel = true})
              .size() == 3);
    CHECK(runlens::layout_advice({.tp = 2, .pp = 4}).empty());
}

TEST_CASE("a change goes to the keys that hold it, and the rest follows") {
    auto const changed = [](std::string const& text, test::strings const& assignments) {
        auto settings = yaml(text);
        change_layout(settings, assignments);
        return settings;
    };
    CHECK(changed(mindformers, {"DP=4"}).get<int>("parallel.dataset_strategy[0][0]") == 4);
    CHECK(changed(mindformers, {"world_size=64"}).get<int>("parallel_config.data_parallel") == 8);
    CHECK(changed(mindformers, {"pp=1", "mb=7"})
              .get<int>("runner_config.gradient_accumulation_steps") == 7);
    CHECK(changed(mindformers, {"mp=4", "cp=1", "op=2"}) == yaml(mindformers));
    CHECK(changed(torchtitan, {"dp=6"}).get<int>("parallelism.data_parallel_shard_degree") == 3);
    CHECK(changed(torchtitan, {"dp=6", "mb=4"}).get<int>("training.global_batch_size") == 48);
    CHECK(changed(nemo, {"dp=8"}).get<int>("trainer.num_nodes") == 8);
    CHECK(read_layout(changed(nemo, {"tp=4"})).dp == 2);
    CHECK(changed(nemo, {"mb=8"}).get<int>("model.global_batch_size") == 32);
    CHECK(changed(deepspeed, {"dp=2"}).get<int>("train_batch_size") == 16);
    CHECK(changed(deepspeed, {"mbs=1"}).get<int>("train_batch_size") == 16);

    for (auto const& [text, assignment] : {std::pair{nemo, "tp=3"},
                                           {deepspeed, "pp=2"},
                                           {torchtitan, "dp=3"},
                                           {nemo, "dpp=1"},
                                           {nemo, "dp=0"}}) {
        auto settings = yaml(text);
        CHECK_THROWS_AS(change_layout(settings, {assignment}), runlens::error);
        CHECK(settings == yaml(text));
    }
    auto flags = yaml("MODEL_ARGS: {--tensor-model-parallel-size: 2}");
    CHECK_CONTAINS(change_layout(flags, {"dp=4"}).diagnostics.at(0).message,
                   "launching 8 processes");
}

TEST_CASE("writing some degrees keeps the others") {
    auto settings =
        yaml("parallel_config: {data_parallel: 2, model_parallel: 4, pipeline_stage: 2}");
    CHECK(write_layout(settings, {.dp = 8}).layout.world_size == 64);
    CHECK(test::compact(settings) ==
          R"({"parallel_config":{"data_parallel":8,"model_parallel":4,"pipeline_stage":2}})");
    CHECK(write_layout(settings, {.tp = 1}).layout.world_size == 16);
}

TEST_CASE("a degree in quotes is read") {
    auto const layout = read_layout(yaml("model: {tensor_model_parallel_size: '2', "
                                         "sequence_parallel: 'True'}\ntrainer: {devices: \"8\"}"));
    CHECK(layout.tp == 2);
    CHECK(layout.dp == 4);
    CHECK(layout.sequence_parallel == true);
    CHECK_CONTAINS(test::error_from([] {
                       read_layout(yaml("model: {tensor_model_parallel_size: two}"));
                   }).what(),
                   "expected an integer");
}

TEST_CASE("a layout moves from one framework to another") {
    auto const layout = read_layout(yaml(mindformers));
    for (auto const& text : {torchtitan, nemo}) {
        auto settings = yaml(text);
        write_layout(settings, layout);
        auto moved = read_layout(settings);
        moved.sequence_parallel = layout.sequence_parallel;
        moved.optimizer_shards = layout.optimizer_shards;
        CHECK(moved == layout);
    }
}

TEST_CASE("users add their own dialect") {
    runlens::layout_options options;
    options.dialects.push_back(
        {"mine", {{runlens::layout_key::dp, {"mesh[0]"}}, {runlens::layout_key::tp, {"mesh[1]"}}}});
    auto settings = yaml("mesh: [2, 4]");
    CHECK(read_layout(settings, options).world_size == 8);
    change_layout(settings, {"tp=2"}, options);
    CHECK(test::compact(settings) == R"({"mesh":[2,2]})");
}

TEST_CASE("ranks map to coordinates and groups, as in Megatron") {
    parallel_layout const layout{.tp = 2, .pp = 4, .world_size = 16};
    CHECK(coordinates_of(layout, 5) == runlens::rank_coordinates{.tp = 1, .dp = 0, .pp = 1});
    CHECK(group_of(layout, 5, parallel_axis::tp) == rank_list{4, 5});
    CHECK(group_of(layout, 5, parallel_axis::dp) == rank_list{5, 7});
    CHECK(group_of(layout, 5, parallel_axis::pp) == rank_list{1, 5, 9, 13});
    CHECK(group_of({.dp = 4, .tp = 2, .pp = 2, .ep = 2}, 13, parallel_axis::ep) ==
          rank_list{13, 15});
    CHECK(group_of({.dp = 2, .tp = 2, .ep = 4}, 1, parallel_axis::ep) == rank_list{0, 1, 2, 3});
    CHECK_THROWS_AS(coordinates_of(layout, 16), runlens::error);
    CHECK_THROWS_AS(rank_at(layout, {.tp = 2}), runlens::error);
    CHECK_CONTAINS(test::error_from([] { runlens::coordinates_of({.tp = 2}, 0); }).what(),
                   "dp is unknown");

    parallel_layout const full{.dp = 4, .tp = 2, .pp = 3, .cp = 2, .ep = 4};
    runlens::rank_order const pipeline_first{
        {parallel_axis::tp, parallel_axis::cp, parallel_axis::pp, parallel_axis::dp}};
    for (auto const& order : {runlens::rank_order{}, pipeline_first}) {
        for (std::int64_t rank = 0; rank < 48; ++rank) {
            auto const place = coordinates_of(full, rank, order);
            REQUIRE(rank_at(full, place, order) == rank);
            auto const experts = group_of(full, rank, parallel_axis::ep, order);
            REQUIRE(experts.at(static_cast<std::size_t>(place.ep)) == rank);
            REQUIRE(coordinates_of(full, experts.back(), order).pp == place.pp);
            REQUIRE(group_of(full, experts.back(), parallel_axis::ep, order) == experts);
        }
    }
}
