"""Each framework's layout is read by that framework's rules, and is written back by them."""

import json

import pytest
import yaml

TITAN = "training: {local_batch_size: 8}\nparallelism: {pipeline_parallel_degree: 4}"
AXOLOTL = "base_model: m\nmicro_batch_size: 2\ngradient_accumulation_steps: 4\n"
MAXTEXT = "base_config: base.yml\nper_device_batch_size: 2\n"


def megatron(**flags):
    named = {"--" + name.replace("_", "-"): value for name, value in flags.items()}
    return yaml.safe_dump({"MODEL_ARGS": named})


def titan(training=None, **degrees):
    return yaml.safe_dump({"training": training or {}, "parallelism": degrees})


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.yaml"


@pytest.fixture
def layout(runlens, config):
    """Gives the layout of a config's text as JSON, or else the message that refuses it."""

    def run(text, *flags, world=None, status=0):
        config.write_text(text)
        size = ["--world-size", world] if world else []
        finished = runlens("layout", config, *size, *flags, "--format", "json", status=status)
        return finished.stderr if status else json.loads(finished.stdout)

    return run


def assert_has(found, expected):
    assert {key: found[key] for key in expected} == expected


def batches(count, size, total):
    return {"micro_batch_count": count, "micro_batch_size": size, "global_batch_size": total}


READINGS = {
    "titan splits the local batch": (TITAN, 8, batches(8, 1, 16) | {"advice": []}),
    "titan accumulates whole passes": (
        titan(
            {"local_batch_size": 8, "global_batch_size": 64},
            pipeline_parallel_degree=2,
            pipeline_parallel_microbatch_size=2,
        ),
        4,
        batches(16, 2, 64),
    ),
    "titan ignores the split without a pipeline": (
        titan({"local_batch_size": 8}, pipeline_parallel_microbatch_size=2),
        2,
        batches(1, 8, 16),
    ),
    "old titan has a micro-batch for each stage": (
        "training: {batch_size: 8}\nexperimental: {pipeline_parallel_degree: 2}",
        4,
        batches(2, 4, 16),
    ),
    "new titan counts tokens": (
        titan(
            {"num_tokens_per_microbatch_per_dp_rank": 100, "num_tokens_per_train_step": 1600},
            pipeline_parallel_degree=2,
            num_pp_microbatches=4,
        ),
        4,
        batches(8, None, None),
    ),
    "titan shards over cp": (
        titan(data_parallel_shard_degree=4, context_parallel_degree=2),
        None,
        {"dp": 4, "optimizer_shards": 8},
    ),
    "titan loops over two stages": (
        titan(pipeline_parallel_degree=2, pipeline_parallel_schedule="Interleaved1F1B"),
        None,
        {"vpp": 2},
    ),
    "megatron derives vpp and shards": (
        megatron(
            pipeline_model_parallel_size=2,
            context_parallel_size=2,
            num_layers=11,
            account_for_loss_in_pipeline_split=True,
            num_layers_per_virtual_pipeline_stage=2,
            use_distributed_optimizer=True,
            sequence_parallel=True,
        ),
        8,
        {"vpp": 3, "optimizer_shards": 4, "sequence_parallel": False},
    ),
    "megatron's own classes keep the batch under train": (
        "model: {tensor_model_parallel_size: 2}\n"
        "train: {micro_batch_size: 1, global_batch_size: 8}",
        4,
        batches(4, 1, 8),
    ),
    "mindformers resets its degrees in data-parallel mode": (
        "parallel: {parallel_mode: 0}\nparallel_config: {data_parallel: 1, model_parallel: 4}\n"
        "runner_config: {batch_size: 2}",
        8,
        {"dp": 8, "tp": 1, "global_batch_size": 16},
    ),
    "deepspeed divides the world by the sequence": (
        "{train_batch_size: 4, train_micro_batch_size_per_gpu: 1, gradient_accumulation_steps: 2,"
        " sequence_parallel_size: 4, zero_optimization: {stage: 3}}",
        None,
        {"dp": 2, "cp": 4, "world_size": 8, "optimizer_shards": 8},
    ),
    "deepspeed's MiCS shards within a group": (
        "{train_batch_size: 16, zero_optimization: {stage: 3, mics_shard_size: 4}}",
        16,
        {"dp": 16, "optimizer_shards": 4},
    ),
    "axolotl's FSDP may not shard": (
        AXOLOTL + "fsdp_config: {fsdp_sharding_strategy: NO_SHARD}",
        16,
        {"optimizer_shards": 1},
    ),
    "axolotl's FSDP may shard within a node": (
        AXOLOTL + "fsdp: [hybrid_shard]",
        16,
        {"optimizer_shards": None},
    ),
    "deepspeed does not accumulate unasked": ("train_batch_size: 32", 4, batches(1, 8, 32)),
    "deepspeed's experts are on": (
        "expert_parallel: {enabled: true, autoep_size: 4}",
        8,
        {"ep": 4},
    ),
    "deepspeed's experts are off": ("expert_parallel: {autoep_size: 4}", 8, {"ep": 1}),
    "axolotl with no degrees": (AXOLOTL, 8, {"dialect": "axolotl"} | batches(4, 2, 64)),
    "axolotl's shards leave the replicas open": (AXOLOTL + "dp_shard_size: 2", None, {"dp": None}),
    "axolotl's mesh": (
        AXOLOTL + "dp_shard_size: 2\ndp_replicate_size: 3\ntensor_parallel_size: 2\n"
        "sequence_parallel_degree: 2",
        None,
        {"dp": 6, "tp": 2, "cp": 2, "world_size": 24, "optimizer_shards": 4},
    ),
    "axolotl's experts read their own data": (
        AXOLOTL + "dp_shard_size: 2\ndp_replicate_size: 2\nexpert_parallel_size: 2",
        None,
        {"dp": 8, "ep": 2, "world_size": 8},
    ),
    "maxtext multiplies its levels": (
        MAXTEXT
        + "ici_tensor_parallelism: 4\ndcn_pipeline_parallelism: 2\nici_expert_parallelism: 2",
        32,
        {"dialect": "maxtext", "dp": 4, "tp": 4, "pp": 2, "ep": 2} | batches(2, 8, 64),
    ),
    "maxtext's slices are not in the file": ("ici_fsdp_parallelism: 4", None, {"dp": None}),
    "maxtext's slices are stated": ("ici_fsdp_parallelism: 4\nnum_slices: 2", None, {"dp": 8}),
    "maxtext's batch is a fraction": (
        "ici_tensor_parallelism: 4\nper_device_batch_size: 0.25\ngradient_accumulation_steps: 3",
        8,
        batches(3, 1, 6),
    ),
    "maxtext inherits from an unread file": (
        "base_config: mine.yml\nici_fsdp_parallelism: 4",
        None,
        {"tp": None, "pp": None},
    ),
}


@pytest.mark.parametrize("case", READINGS)
def test_a_layout_is_read_by_its_frameworks_rules(layout, case):
    text, world, expected = READINGS[case]
    assert_has(layout(text, world=world), expected)


@pytest.mark.parametrize("case", READINGS)
def test_a_layout_that_is_written_back_reads_the_same(layout, config, case):
    text, world, _ = READINGS[case]
    read = layout(text, world=world)
    names = "tp pp cp ep vpp expert_tp micro_batch_count micro_batch_size optimizer_shards".split()
    changes = [f"--set={name}={read[name]}" for name in names if read[name] is not None]
    written = config.with_stem("written")
    assert layout(text, *changes, "--output", written, world=world) == read
    assert layout(written.read_text(), world=world) == read


@pytest.mark.parametrize(
    "text",
    [
        "gradient_accumulation_steps: 4\nlearning_rate: 0.1",
        "train_batch_size: 4\ngradient_accumulation_steps: 4\nresolution: 512",
        "train_micro_batch_size_per_gpu: 4\npipe_parallel_size: 4",
        "trainer: {devices: 8, num_nodes: 2}",
        "training: {batch_size: 8}",
        "base_model: m\ntrainer: {gradient_accumulation_steps: 8}",
    ],
)
def test_a_key_that_many_programs_share_picks_no_dialect(layout, text):
    assert "no parallel layout" in layout(text, status=2)


@pytest.mark.parametrize(
    ("text", "world", "message"),
    [
        (
            titan(data_parallel_replicate_degree=4, expert_parallel_degree=4),
            8,
            "shards x cp x tp = 2 is not a multiple of ep 4",
        ),
        (
            titan(
                tensor_parallel_degree=4, expert_parallel_degree=2, expert_tensor_parallel_degree=2
            ),
            8,
            "expert_tp must be 1 or tp",
        ),
        (
            titan(
                {"local_batch_size": 8},
                pipeline_parallel_degree=2,
                pipeline_parallel_microbatch_size=3,
            ),
            2,
            "the local batch 8 is not a multiple of micro_batch_size 3",
        ),
        (
            titan({"local_batch_size": 8, "global_batch_size": 12}, pipeline_parallel_degree=2),
            2,
            "12 is not a multiple of dp 1 x the local batch 8",
        ),
        (
            megatron(tensor_model_parallel_size=2, expert_model_parallel_size=4),
            4,
            "ep 4 x expert_tp 2",
        ),
        (
            megatron(
                pipeline_model_parallel_size=2,
                expert_model_parallel_size=2,
                use_tp_pp_dp_mapping=True,
            ),
            8,
            "with pp before dp",
        ),
        (AXOLOTL + "dp_shard_size: 4", 6, "dp_shard_size 4"),
        (MAXTEXT + "ici_fsdp_parallelism: 4", 6, "its stated axes 4"),
    ],
)
def test_what_a_framework_refuses_is_refused(layout, text, world, message):
    assert message in layout(text, world=world, status=2)


EXPERTS = {"tensor_model_parallel_size": 2, "expert_model_parallel_size": 2}


@pytest.mark.parametrize(
    ("text", "group"),
    [
        (megatron(**EXPERTS), [1, 3]),
        (megatron(**EXPERTS, expert_tensor_parallel_size=1), [0, 1]),
        (titan(tensor_parallel_degree=2, expert_parallel_degree=2), [0, 1]),
        (
            "tensor_parallel: {autotp_size: 2}\nexpert_parallel: {enabled: true, autoep_size: 2}",
            [0, 1],
        ),
        (AXOLOTL + "tensor_parallel_size: 2\nexpert_parallel_size: 2", [1, 3]),
    ],
)
def test_experts_have_a_tensor_degree_of_their_own(layout, text, group):
    assert layout(text, "--rank", 1, world=8)["rank"]["groups"]["ep"] == group


def test_ranks_follow_the_configs_order(layout):
    text = megatron(
        tensor_model_parallel_size=2, pipeline_model_parallel_size=2, use_tp_pp_dp_mapping=True
    )
    groups = layout(text, "--rank", 2, world=8)["rank"]["groups"]
    assert (groups["pp"], groups["dp"]) == ([0, 2], [2, 6])
    assert "order of its own" in layout(MAXTEXT, "--rank", 2, world=8, status=2)


@pytest.mark.parametrize(
    ("text", "change", "written"),
    [
        (TITAN, "mbs=2", {"parallelism.pipeline_parallel_microbatch_size": 2}),
        (TITAN, "mb=16", {"training.local_batch_size": 16}),
        (titan(context_parallel_degree=2), "op=8", {"parallelism.data_parallel_shard_degree": 4}),
        (
            megatron(
                pipeline_model_parallel_size=2,
                num_layers=12,
                num_layers_per_virtual_pipeline_stage=2,
            ),
            "vpp=2",
            {"MODEL_ARGS.--num-layers-per-virtual-pipeline-stage": 3},
        ),
        (
            "zero_optimization: {stage: 1}",
            "ep=2",
            {"expert_parallel.enabled": True, "expert_parallel.autoep_size": 2},
        ),
        (AXOLOTL + "dp_shard_size: 2\ndp_replicate_size: 2", "dp=8", {"dp_shard_size": 4}),
        (MAXTEXT + "dcn_tensor_parallelism: 2", "tp=8", {"ici_tensor_parallelism": 4}),
        (MAXTEXT + "ici_tensor_parallelism: 4", "mbs=2", {"per_device_batch_size": 0.5}),
    ],
)
def test_a_change_goes_to_the_key_that_the_framework_reads(layout, config, text, change, written):
    layout(text, "--set", change, "--output", config, world=8)
    expected = yaml.safe_load(text)
    for path, value in written.items():
        section, _, key = path.rpartition(".")
        (expected.setdefault(section, {}) if section else expected)[key] = value
    assert yaml.safe_load(config.read_text()) == expected


def test_the_advice_on_micro_batches_keeps_the_global_batch(layout):
    text = titan(
        {"local_batch_size": 8}, pipeline_parallel_degree=4, pipeline_parallel_microbatch_size=4
    )
    assert "smaller micro-batches" in layout(text, world=8)["advice"][0]
    assert_has(layout(text, "--set", "mbs=2", world=8), batches(4, 2, 16) | {"advice": []})


def test_a_record_does_not_take_maxtexts_devices_for_ranks(runlens, config):
    config.write_text(MAXTEXT + "ici_fsdp_parallelism: 4\nnum_slices: 1")
    record = json.loads(runlens("report", config.parent, "--format", "json").stdout)
    assert (record["world_size"], record["layout"]["world_size"]) == (None, 4)


def test_a_degree_that_is_an_alias_of_the_one_set_stays(runlens, tmp_path):
    path = tmp_path / "config.yaml"
    degrees = "parallel_config:\n  data_parallel: {} 2\n  model_parallel: {}\nshards: *n\n"
    path.write_text(degrees.format("&n", "*n"))
    runlens("layout", path, "--set", "dp=8", "--output", path)
    assert path.read_text() == degrees.format("&n", "2").replace("&n 2", "&n 8")


def test_a_new_pipeline_keeps_the_global_batch(run_json, tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text(
        "parallel_config: {data_parallel: 4, pipeline_stage: 1, micro_batch_num: 1}\n"
        "runner_config: {batch_size: 2, gradient_accumulation_steps: 8}\n"
    )
    after = run_json("layout", path, "--set", "pp=4")
    assert (after["pp"], after["micro_batch_count"], after["global_batch_size"]) == (4, 8, 64)


def test_a_change_that_moves_the_global_batch_says_so(runlens, config):
    def warnings(*changes):
        config.write_text(titan({"local_batch_size": 4}, tensor_parallel_degree=1))
        flags = [f"--set={change}" for change in changes]
        return runlens("layout", config, "--world-size=16", *flags, "--output", config).stderr

    assert "the global batch goes from 64 to 16" in warnings("tp=4")
    assert warnings("tp=4", "global_batch_size=64") == ""
    assert warnings("tp=1") == ""
