"""Each kind of advice, on a job with that fault planted and on one without it."""

import json
from pathlib import Path

import pytest
from test_efficiency import A100, HALF, one_call
from written_traces import ALL_REDUCE, Trace, job_of, save_job

ELEMENTWISE = "void at::native::vectorized_elementwise_kernel<4, add>"
KINDS = "mixed_precision data_loader cuda_graphs fusion fused_optimizer fused_attention alignment"
KINDS += " synchronization pinned_memory host_stall overlap slow_communication straggler"


@pytest.fixture
def advise(runlens, tmp_path):
    def run(job, *flags):
        path = job.save(tmp_path / "t.json") if isinstance(job, Trace) else job
        result = json.loads(runlens("advise", path, *flags, "--format=json").stdout)
        for piece in result["advice"]:  # Each gain can be had again from `predict`.
            again = runlens("predict", path, "--change", piece["change"], "--format=json")
            assert max(json.loads(again.stdout)["unprofiled"]["gain_ns"], 0) == piece["gain_ns"]
            assert piece["least_gain_ns"] <= piece["gain_ns"] <= piece["most_gain_ns"]
        return result

    return run


def kinds_in(result):
    return [piece["kind"] for piece in result["advice"]]


def outcome(result, kind):
    return next(check["outcome"] for check in result["checks"] if check["kind"] == kind)


def busy_with(*kernels, operator=None):
    """The host launches them all at once, and they run back to back, each for 100."""
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 5 * len(kernels))
    for i, name in enumerate(kernels):
        trace.kernel(name, 2 + 4 * i, 3 + 100 * i, 100, operator)
    return trace


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        ("data_loader", "loader_stall_us=5000"),
        ("synchronization", "blocking_item_us=400"),
        ("pinned_memory", "pageable_copy_us=3000"),
        ("overlap", "transfer_pace=4"),
        ("straggler", "straggler=1 slowdown=0.5 steps=12"),
    ],
)
def test_a_planted_fault_comes_first(advise, simulate_run, kind, fault):
    quiet = ["layers=8", "transfer_pace=0.05"]
    assert kinds_in(advise(simulate_run("a", *quiet, *fault.split()) / "traces"))[0] == kind
    assert kind not in kinds_in(advise(simulate_run("b", *quiet) / "traces"))


@pytest.mark.parametrize(
    ("kind", "faulty", "healthy"),
    [
        ("mixed_precision", ["ampere_sgemm_128x64_nn"] * 4, ["ampere_bf16_s16816gemm"] * 4),
        ("fusion", [ELEMENTWISE] * 10, ["triton_poi_fused_add_0"] * 10),
        (
            "fused_attention",
            ["bf16_gemm", ELEMENTWISE, "softmax_warp_forward", "bf16_gemm"],
            ["bf16_gemm", "softmax_warp_forward", "nll_loss_forward", "bf16_gemm"],
        ),
    ],
)
def test_advice_on_kernels(advise, kind, faulty, healthy):
    assert kinds_in(advise(busy_with(*faulty))) == [kind]
    assert outcome(advise(busy_with(*healthy)), kind) == "nothing_found"


def test_tiny_kernels_call_for_fusing_or_a_graph(advise, simulate_run):
    quiet = ["layers=8", "transfer_pace=0.05"]
    found = kinds_in(advise(simulate_run("a", *quiet, "tiny_kernels=600") / "traces"))
    assert found[:2] == ["fusion", "cuda_graphs"]
    assert "cuda_graphs" not in kinds_in(advise(simulate_run("b", *quiet) / "traces"))


def test_an_optimizer_that_is_not_fused(advise):
    def result(*functors, optimizer="AdamW"):
        kernels = [f"at::native::multi_tensor_apply_kernel<{name}>" for name in functors] * 3
        trace = busy_with(*kernels)
        trace.host(f"Optimizer.step#{optimizer}.step", 1, 4 * len(kernels), "user_annotation")
        return advise(trace)

    eager = ["multiplies", "plus", "sqrt", "divides"]
    assert "fused=True" in result(*eager)["advice"][0]["remedy"]
    assert outcome(result(*eager, optimizer="Shampoo"), "fused_optimizer") == "cannot_tell"
    assert kinds_in(result(*["FusedAdamMathFunctor"] * 4)) == []


def test_no_mixed_precision_without_matrix_units(advise):
    trace = busy_with("maxwell_sgemm_128x64_nn")
    trace.members["deviceProperties"] = [{"id": 0, "computeMajor": 6, "computeMinor": 1}]
    assert outcome(advise(trace), "mixed_precision") == "nothing_found"
    del trace.members["deviceProperties"]
    assert outcome(advise(trace), "mixed_precision") == "cannot_tell"


@pytest.mark.parametrize(
    ("rows", "columns", "expected"), [(4096, 50257, "advised"), (4095, 50304, "nothing_found")]
)
def test_only_the_contiguous_dimensions_must_be_aligned(advise, rows, columns, expected):
    trace = one_call("aten::mm", [[rows, 768], [768, columns]], HALF, time=8000)
    trace.events[0]["dur"] = 10
    assert outcome(advise(trace), "alignment") == expected


def test_the_length_of_a_sequence_is_not_to_be_padded(advise):
    trace = one_call("aten::bmm", [[96, 197, 64], [96, 64, 197]], HALF, time=8000)
    trace.events[0]["dur"] = 10
    assert outcome(advise(trace), "alignment") == "nothing_found"


def test_a_long_pause_of_the_host(advise):
    trace = Trace()
    trace.step(0, 0, 9000)
    trace.kernel("gemm", 2, 5, 100)
    trace.host("save_checkpoint", 10, 8000, "user_annotation")
    trace.kernel("gemm", 8020, 8024, 100)
    assert advise(trace)["advice"][0]["change"] == "host:save_checkpoint=0"


@pytest.mark.parametrize(("time", "expected"), [(50_000, "advised"), (500, "nothing_found")])
def test_a_collective_far_below_the_others(advise, tmp_path, time, expected):
    traces = [Trace(distributedInfo={"rank": rank, "world_size": 2}) for rank in range(2)]
    for trace in traces:
        trace.step(0, 0, 20)
        for launched, start, length, elements in [(2, 5, 1000, 2**24), (6, 1005, time, 2**22)]:
            sizes = {"In msg nelems": elements, "dtype": "Float", "Collective name": "allreduce"}
            trace.kernel(ALL_REDUCE, launched, start, length, args=sizes)
    assert outcome(advise(save_job(traces, tmp_path / "job")), "slow_communication") == expected


def test_a_slow_rank_and_the_loader_that_slows_it_are_one_piece(advise, simulate_run):
    result = advise(
        simulate_run("a", "ranks=4", "straggler=1", "stall_us=9000", "steps=12") / "traces"
    )
    assert kinds_in(result)[0] == "straggler"
    assert "data_loader" not in kinds_in(result)
    assert "num_workers" in result["advice"][0]["remedy"]


def test_the_plan_gives_each_gain_after_those_before_it(advise):
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 4000)
    for i in range(40):
        trace.kernel("ampere_sgemm_128x64_nn", 95 + 100 * i, 98 + 100 * i, 60)
    result = advise(trace)
    graphs, precision = result["advice"]
    assert (graphs["kind"], precision["kind"]) == ("cuda_graphs", "mixed_precision")
    assert precision["gain_ns"] == 0  # Its casts are more launches for a host that is the limit.
    assert "By itself, this would add" in precision["text"]
    assert precision["further_gain_ns"] > 1_500_000
    assert result["combined_gain_ns"] == graphs["gain_ns"] + precision["further_gain_ns"]


def test_the_plan_is_no_quicker_than_its_loader(advise):
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 10_000)
    trace.host("enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", 1, 6000)
    trace.kernel("ampere_sgemm_128x64_nn", 6005, 6010, 3000)
    trace.host("cudaDeviceSynchronize", 6008, 3004, "cuda_runtime")
    result = advise(trace)
    assert kinds_in(result)[:2] == ["data_loader", "mixed_precision"]
    assert result["step_ns"] - result["combined_gain_ns"] == pytest.approx(5e6, rel=0.01)


@pytest.mark.parametrize(("steps", "expected"), [(1, "advised"), (3, "cannot_tell")])
def test_an_operator_that_is_long_in_every_step_is_no_start_up(advise, steps, expected):
    trace = Trace()
    for step in range(steps):
        trace.step(step, 3000 * step, 3000)
        trace.host("aten::unflatten", 3000 * step + 1, 2000)
        trace.kernel("gemm", 3000 * step + 2010, 3000 * step + 2014, 900)
    assert outcome(advise(trace), "host_stall") == expected


def with_function(pauses_after_launch=False):
    """A function of the user's, under one of PyTorch's, takes 3,000 of a step of 5,000."""
    trace = Trace()
    trace.step(0, 0, 5000)
    trace.host("train.py(7): step", 1, 4990, "python_function")
    trace.host("data/prepare.py(40): augment", 2, 3000, "python_function")
    if pauses_after_launch:
        trace.kernel("fill", 10, 14, 2)
    else:
        trace.host("torch/functional.py(9): unique", 3, 2990, "python_function")
    trace.kernel("f7_gemm", 3010, 3014, 1990)
    return trace


@pytest.mark.parametrize("launches", [False, True])
def test_advice_names_the_users_own_line(advise, launches):
    first = advise(with_function(launches))["advice"][0]
    assert (first["where"]["file"], first["where"]["line"]) == ("data/prepare.py", 40)
    assert first["gain_ns"] == pytest.approx(3e6, rel=0.02)


@pytest.mark.parametrize(("function", "phrase"), [("main", "main"), ("<module>", "top level")])
def test_the_line_that_started_the_profiler_is_not_blamed(
    runlens, advise, tmp_path, function, phrase
):
    trace = Trace()
    trace.host(f"train.py(19): {function}", 0, 5020, "python_function")
    trace.host("torch/autograd/profiler.py(398): _start_trace", 1, 5, "python_function")
    trace.step(0, 10, 5000)
    trace.host("torch/serialization.py(945): save", 12, 3000, "python_function")
    trace.kernel("f7_gemm", 3020, 3024, 1980)
    first = advise(trace)["advice"][0]
    assert (first["where"]["line"], first["where"]["function"]) == (None, function)
    assert "checkpoints" in first["remedy"]
    text = runlens("advise", trace.save(tmp_path / "t.json")).stdout
    assert f"Where: {phrase} of train.py." in " ".join(text.split())


def test_what_has_no_remedy_is_still_mentioned(advise):
    parts = advise(with_function())["parts"]
    assert [(part["name"], part["advice"]) for part in parts] == [
        ("data/prepare.py(40): augment", [0]),
        ("matmul", []),
    ]
    assert parts[1]["where"]["file"] == "train.py"
    assert sum(part["share"] for part in parts) > 0.99


def test_time_by_line(runlens, tmp_path):
    path = with_function().save(tmp_path / "t.json")
    rank = json.loads(runlens("trace", path, "--show=lines", "--format=json").stdout)["ranks"][0]
    assert [(row["line"], row["host_ns"], row["device_ns"]) for row in rank["lines"]] == [
        (7, 1_990_000, 1_990_000),
        (40, 3_000_000, 0),
    ]


def test_modules_of_one_class_add_up(runlens, tmp_path):
    trace = Trace()
    for i, name in enumerate(["Linear_0", "Linear_12", "Conv2d_0"]):
        trace.host(f"nn.Module: {name}", 100 * i, 50, "python_function")
        trace.kernel("gemm", 100 * i + 2, 100 * i + 5, 10)
    printed = runlens(
        "trace", trace.save(tmp_path / "t.json"), "--show=module_classes", "--format=json"
    )
    rows = json.loads(printed.stdout)["ranks"][0]["module_classes"]
    assert [(row["name"], row["own_ns"]) for row in rows] == [
        ("Linear", 20_000),
        ("Conv2d", 10_000),
    ]


@pytest.mark.parametrize(("direction", "is_safe"), [("HtoD", True), ("DtoH", False)])
def test_only_a_copy_to_the_device_is_left_unawaited(advise, direction, is_safe):
    trace = Trace()
    trace.step(0, 0, 2000)
    trace.kernel("gemm", 2, 5, 1000)
    trace.host("aten::to", 10, 1010)
    trace.kernel(f"Memcpy {direction}", 12, 1006, 4, call="cudaMemcpyAsync")
    trace.host("cudaStreamSynchronize", 14, 1000, "cuda_runtime")
    for i in range(30):
        trace.kernel("add", 1040 + 30 * i, 1044 + 30 * i, 3)
    remedy = next(one for one in advise(trace)["advice"] if one["kind"] == "synchronization")[
        "remedy"
    ]
    assert ("non_blocking" in remedy) == is_safe


def test_mending_what_only_the_profiler_causes_gains_little(advise):
    def result(frames):
        trace = Trace()
        trace.step(0, 0, 2000)
        for i in range(20):
            trace.kernel("gemm", 100 * i + 95, 100 * i + 98, 60)
            for j in range(frames):
                trace.host("torch/nn/module.py(3): f", 100 * i + 1 + j, 0.5, "python_function")
        return advise(trace)

    plain, framed = result(0), result(90)
    assert (plain["profiler_ns"], kinds_in(plain)) == (0, ["cuda_graphs"])
    assert framed["profiler_ns"] > 700_000
    assert gain_of(framed, "cuda_graphs") < gain_of(plain, "cuda_graphs") / 10


def test_nothing_found_says_what_was_checked_and_what_was_not(runlens, advise, tmp_path):
    result = advise(busy_with("bf16_gemm"))
    assert [check["kind"] for check in result["checks"]] == KINDS.split()
    text = runlens("advise", tmp_path / "t.json").stdout
    for words in [
        "Nothing found",
        "Checked, and not found: mixed_precision",
        "Could not check alignment",
        "Could not check straggler",
    ]:
        assert words in text


def test_a_trace_without_launches_is_not_cleared(runlens, tmp_path):
    trace = Trace()
    trace.kernel("sgemm", None, 5, 100)
    assert "Cannot tell" in runlens("advise", trace.save(tmp_path / "t.json")).stdout


def test_the_profiler_is_blamed_only_if_it_recorded_enough_to_matter(runlens, tmp_path):
    def text(frames):
        trace = Trace()
        for i in range(20):
            trace.kernel("add", 100 * i, 100 * i + 4, 5)
            for j in range(frames):
                trace.host("model.py(3): f", 100 * i + 10 + 2 * j, 1, "python_function")
        return runlens("trace", trace.save(tmp_path / "t.json")).stdout

    assert "The profiler itself" in text(40)
    assert "The profiler itself" not in text(1)


def test_the_report_leads_with_advice_and_keeps_it(runlens, simulate_run, tmp_path):
    run = simulate_run("a", "loader_stall_us=20000")
    fresh = runlens("report", run, "--output", tmp_path / "record.json").stdout
    assert fresh.splitlines()[2].startswith("> data_loader: saves")
    assert runlens("report", tmp_path / "record.json").stdout == fresh


def test_kernels_of_no_known_kind_clear_nothing(advise):
    opaque, known = advise(busy_with(*["f7"] * 4)), advise(busy_with(*["bf16_gemm"] * 4))
    for kind in ("mixed_precision", "fusion", "fused_attention"):
        assert (outcome(opaque, kind), outcome(known, kind)) == ("cannot_tell", "nothing_found")


def test_collectives_on_the_host_are_no_device_events(advise):
    result = advise(Path(__file__).parents[1] / "fixtures/gloo_job")
    assert outcome(result, "fusion") == outcome(result, "cuda_graphs") == "cannot_tell"


def test_long_pauses_in_untraced_code_are_not_cleared(advise):
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 20_000)
    for start in range(0, 20_000, 4000):
        trace.kernel("bf16_gemm", start + 2, start + 10, 1000)
    assert outcome(advise(trace), "host_stall") == "cannot_tell"


def test_a_program_that_is_not_pytorchs_is_first_told_in_its_own_terms(advise):
    def remedy(*kernels):
        result = advise(busy_with("Memcpy HtoD (Pageable -> Device)", *kernels))
        return next(one["remedy"] for one in result["advice"] if one["kind"] == "pinned_memory")

    assert remedy(ELEMENTWISE).startswith("# Add to your DataLoader")
    assert remedy("my_kernel").startswith("# Allocate host buffers with cudaMallocHost.")
    assert remedy("Cijk_Ailk_Bljk_BBS").startswith("# Allocate host buffers with hipHostMalloc.")


@pytest.mark.parametrize(
    ("gpu", "tool"),
    [("NVIDIA H100", "nvidia-smi"), ("AMD Instinct MI300X", "amd-smi"), ("Ascend910B", "npu-smi")],
)
def test_a_slow_device_is_checked_with_its_vendors_tool(advise, tmp_path, gpu, tool):
    job = job_of(lambda rank, *_: 1500 if rank == 2 else 1000)
    for trace in job:
        trace.members["deviceProperties"] = [{"id": 0, "name": gpu}]
    first = advise(save_job(job, tmp_path / "job"))["advice"][0]
    assert (first["kind"], first["remedy"].split()[0]) == ("straggler", tool)


def gain_of(result, kind):
    return next((piece["gain_ns"] for piece in result["advice"] if piece["kind"] == kind), 0)


@pytest.mark.parametrize(("fp32", "bf16", "gain"), [(500, 900, 0), (900, 200, 695_000)])
def test_only_the_kernels_that_the_job_waits_for_give_a_gain(advise, fp32, bf16, gain):
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 10)
    trace.kernel("ampere_sgemm_128x64_nn", 2, 5, fp32, args={"stream": 8})
    trace.kernel("ampere_bf16_s16816gemm", 4, 7, bf16)
    assert gain_of(advise(trace), "mixed_precision") == pytest.approx(gain, abs=1000)


def test_a_slow_collective_that_is_hidden_gets_no_advice(advise, tmp_path):
    traces = [Trace(distributedInfo={"rank": rank, "world_size": 2}) for rank in range(2)]
    sizes = {"dtype": "Float", "Collective name": "allreduce"}
    for trace in traces:
        trace.step(0, 0, 20)
        trace.kernel(ALL_REDUCE, 2, 5, 5000, args={**sizes, "In msg nelems": 2**22, "stream": 9})
        trace.kernel("gemm", 4, 7, 6000)
        trace.kernel(ALL_REDUCE, 6, 6008, 3000, args={**sizes, "In msg nelems": 2**27})
    assert outcome(advise(save_job(traces, tmp_path / "job")), "slow_communication") == "too_small"


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        (
            ["elementwise<exp_kernel_cuda>", "reduce_kernel<sum>", "elementwise<DivFunctor>"],
            "advised",
        ),
        (["elementwise<exp_kernel_cuda>", "reduce_kernel<sum>"], "nothing_found"),
        (["triton_red_fused_prepare_softmax_0", "triton_poi_fused_nll_loss_1"], "nothing_found"),
    ],
)
def test_a_softmax_written_out_is_attention_and_that_of_a_loss_is_not(advise, between, expected):
    result = advise(busy_with("bf16_gemm", *between, "bf16_gemm"))
    assert outcome(result, "fused_attention") == expected


def test_graphs_are_not_credited_with_a_range_that_launches_nothing(advise):
    trace = Trace()
    trace.step(0, 0, 2900)
    trace.host("forward", 1, 1999, "user_annotation")
    for i in range(20):
        trace.kernel("gemm", 90 + 100 * i, 93 + 100 * i, 5)
    trace.host("tokenize", 2000, 900, "user_annotation")
    result = advise(trace)
    assert gain_of(result, "host_stall") == pytest.approx(900_000, abs=5000)
    assert gain_of(result, "cuda_graphs") == pytest.approx(2_000_000, abs=5000)


def test_copies_of_memory_that_may_be_pageable_are_not_cleared(advise):
    assert outcome(advise(busy_with("Memcpy HtoD", "gemm")), "pinned_memory") == "cannot_tell"
    pinned = busy_with("Memcpy HtoD (Pinned -> Device)", "gemm")
    assert outcome(advise(pinned), "pinned_memory") == "nothing_found"


def test_a_copy_to_the_host_gets_a_remedy_for_that_direction(advise):
    result = advise(busy_with("Memcpy DtoH (Device -> Pageable)", ELEMENTWISE))
    assert result["advice"][0]["remedy"].startswith("host = torch.empty(")


def test_graphs_that_hide_their_kernels_may_hide_collectives(advise, tmp_path):
    job = [busy_with("CUDA graph 3") for _ in range(2)]
    for rank, trace in enumerate(job):
        trace.members["distributedInfo"] = {"rank": rank, "world_size": 2}
    result = advise(save_job(job, tmp_path / "job"))
    assert {outcome(result, kind) for kind in ("overlap", "slow_communication")} == {"cannot_tell"}


@pytest.mark.parametrize(("delay", "has_total"), [(4, True), (1500, False)])
def test_a_plan_that_leaves_mostly_unexplained_waiting_has_no_total(advise, delay, has_total):
    trace = Trace()
    trace.step(0, 0, 10_200)
    trace.kernel("gemm", 2, 6, 10)
    trace.host("tokenize", 20, 5000, "user_annotation")
    trace.host("write_log", 5030, 5000, "user_annotation")
    trace.kernel("gemm", 10_100, 10_100 + delay, 100)
    result = advise(trace)
    assert kinds_in(result).count("host_stall") == 2
    assert (result["combined_gain_ns"] is not None) == has_total


def test_a_large_job_is_replayed_from_its_first_steps(runlens, simulate_run):
    traces = simulate_run("long", "steps=20", "loader_stall_us=5000") / "traces"
    whole, cut = (
        json.loads(runlens("advise", traces, "--format=json", *flags).stdout)
        for flags in ([], ["--limit", "replayed_steps=12"])
    )
    assert (whole["steps"], cut["steps"]) == (20, 6)
    assert any("first steps" in caveat for caveat in cut["caveats"])
    assert cut["advice"][0]["gain_ns"] == pytest.approx(whole["advice"][0]["gain_ns"], rel=0.02)


@pytest.mark.parametrize("command", [["advise"], ["predict", "--change=category:elementwise=0.5"]])
@pytest.mark.parametrize("timed_share", [1, 0.5, 0.1])
def test_profiled_steps_must_be_like_the_timed_ones(runlens, tmp_path, command, timed_share):
    trace = Trace(unprofiled_step_ns=int(5_000_000 * timed_share))
    trace.step(0, 0, 5000)
    trace.kernel(ELEMENTWISE, 2, 10, 4990)
    is_declined = command[0] == "predict" and timed_share == 0.1
    output = runlens(*command, trace.save(tmp_path / "t.json"), status=2 if is_declined else 0)
    text = " ".join(output.stdout.split())
    assert ("quiet machine" in text) == (timed_share < 1)
    assert ("may be too high" in text) == (timed_share == 0.5)


def test_a_report_on_many_traces_has_the_same_advice(run_json, simulate_run):
    run = simulate_run("large", "ranks=66", "steps=2", "layers=1", "loader_stall_us=5000")
    advice = run_json("advise", run / "traces")["advice"]
    assert advice[0]["kind"] == "data_loader"
    assert run_json("report", run / "traces")["profile"]["advice"] == advice
