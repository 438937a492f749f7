"""What today's compilers, servers, runtimes and profilers write is read as they mean it."""

import json
import os

import pytest
from test_efficiency import HALF, one_call
from written_databases import nsight_tables, save_tables
from written_traces import Trace, job_of, save_job

FP8 = "c10::Float8_e4m3fn"


@pytest.fixture
def rank_of(summary, tmp_path):
    return lambda trace, *flags: summary(trace.save(tmp_path / "t.json"), *flags)["ranks"][0]


@pytest.mark.parametrize(
    ("operator", "kernel", "category"),
    [
        (None, "triton_poi_fused_addmm_gelu_3", "elementwise"),
        (None, "triton_red_fused__scaled_dot_product_flash_attention_sum_1", "reduction"),
        (None, "triton_per_fused_convolution_native_layer_norm_2", "normalization"),
        (None, "triton_tem_fused_mm_0", "matmul"),
        (None, "triton_poi_fused_all_reduce_0", "elementwise"),
        ("triton_red_fused_mm_sum_4", "triton_", "reduction"),
        ("triton_tem_fused_addmm_4", "triton__0d1d2d", "matmul"),
        ("LinearAttentionFunction", "nvjet_sm100_tst_128x256", "matmul"),
        ("vllm::unified_attention", "_fwd_kernel", "attention"),
        ("aten::cudnn_convolution", "sm90_xmma_gemm_bf16", "convolution"),
        (None, "sage_fwd", "attention"),
        (None, "sage_fwd_mxfp4", "attention"),
        (None, "void attention_softmax_kernel<half>", "normalization"),
        (None, "kernel_batched_gemm_softmax_gemm_xdl", "attention"),
        (None, "_matmul_ogs_NNT_bf16xbf16xmxfp4", "matmul"),
        (None, "dynamic_mxfp4_quant_kernel", "elementwise"),
        (None, "void tensorrt_llm::kernels::oneShotAllReduceKernel<half, 2>", "communication"),
        (None, "twoshot_allreduce_kernel", "communication"),
        (None, "block_all_reduce_sum", "reduction"),
    ],
)
def test_a_category_follows_the_evidence(rank_of, operator, kernel, category):
    trace = Trace()
    trace.kernel(kernel, 10, 20, 5, operator)
    assert [row["category"] for row in rank_of(trace)["categories"]] == [category]


def copy(trace, name, call, called, returned, ts, dur):
    link = {"correlation": next(trace.ids)}
    trace.host(call, called, returned - called, "cuda_runtime", **link)
    place = {"pid": 0, "tid": 7, "ts": ts, "dur": dur, "args": {"device": 0, "stream": 7, **link}}
    trace.events.append({"ph": "X", "cat": "gpu_memcpy", "name": name, **place})


def test_only_a_collectives_peer_copy_is_communication(rank_of):
    trace = Trace()
    trace.host("c10d::_allgather_base_", 10, 10)
    for start in (12, 112):
        copy(
            trace,
            "Memcpy PtoP (Device -> Device)",
            "cudaMemcpyAsync",
            start,
            start + 2,
            start + 5,
            50,
        )
    (device,) = rank_of(trace)["devices"]
    assert (device["communication_ns"], device["exposed_memory_ns"]) == (50_000, 50_000)


@pytest.mark.parametrize(("delay", "verdict"), [(400, "straggler"), (0, "none")])
def test_a_straggler_behind_a_servers_own_all_reduce(summary, tmp_path, delay, verdict):
    job = job_of(lambda rank, *_: 1000 + (delay if rank == 2 else 0), collectives=2)
    for trace in job:
        for event in trace.events:
            if event["name"].startswith("nccl"):
                event["name"] = "void tensorrt_llm::kernels::twoShotAllReduceKernel<half>"
    assert summary(save_job(job, tmp_path))["straggler"]["verdict"] == verdict


def server(names, after=(), batches_a_step=0):
    """A batch takes 1000, of which the ranges that follow it launch the last 100 each."""
    trace = Trace()
    for number, name in enumerate(names):
        start = 1000 * (number + 1)
        if batches_a_step and number % batches_a_step == 0:
            trace.step(number // batches_a_step, start, 1000 * batches_a_step)
        trace.host(name, start, 50, "user_annotation")
        trace.kernel("gemm", start + 1, start + 2, 998 - 100 * len(after))
        for place, part in enumerate(after):
            trace.host(part, start + 60 + 10 * place, 9, "user_annotation")
            ts = start + 1000 - 100 * (len(after) - place)
            trace.kernel("argmax", start + 61 + 10 * place, ts, 100)
    return trace


@pytest.mark.parametrize(
    ("prefill", "decode", "after", "tokens"),
    [
        ("step[EXTEND bs=2 toks=64]", "step[DECODE bs=4]", ["step[DECODE bs=4] sample"], 12),
        ("step[EXTEND bs=2 toks=64]", "step[VERIFY bs=4]", ["step[DRAFT bs=4]"] * 2, None),
        (
            "[Executor] _forward_step 7: 2 ctx reqs, 64 ctx tokens, 0 gen reqs",
            "[Executor] _forward_step: 0 ctx reqs, 4 gen reqs",
            ["_sample_async"],
            12,
        ),
        ("execute_context_2(64)_generation_0(0)", "execute_context_0(0)_generation_4(4)", [], 12),
        ("execute_new_2_cached_0", "execute_new_0_cached_4", [], None),
    ],
)
@pytest.mark.parametrize("batches_a_step", [0, 1, 2])
def test_a_servers_batches(rank_of, prefill, decode, after, tokens, batches_a_step):
    rank = rank_of(server([prefill, decode, decode, decode], after, batches_a_step))
    first, second = rank["serving"]
    assert (first["phase"], first["batches"], first["mean_batch_size"]) == ("prefill", 1, 2)
    assert (second["phase"], second["batches"], second["tokens"]) == ("decode", 3, tokens)
    assert second["median_ns"] == pytest.approx(1e6, rel=0.01)
    assert rank["events_outside_steps"] == 0


@pytest.mark.parametrize(
    ("name", "has_batches"),
    [("a.json", False), ("graph_capture_profile/bs_4_rank0.json", True), ("warmup.json", True)],
)
def test_a_start_up_trace_gives_way_to_the_serving_one(run_json, tmp_path, name, has_batches):
    server(["step[DECODE bs=4]"] * 4).save(tmp_path / "serving.json")
    server(["step[DECODE bs=1]" if has_batches else "dummy_run"] * 9).save(tmp_path / name)
    (rank,) = run_json("trace", tmp_path)["ranks"]
    assert rank["serving"][0]["tokens"] == 16
    assert len(run_json("report", tmp_path)["profile"]["steps"]) == 4


@pytest.mark.parametrize(
    ("call", "name", "returns", "waits"),
    [
        ("cudaMemcpy", "Memcpy HtoD (Pageable -> Device)", 1012, True),
        ("cudaMemcpyAsync", "Memcpy HtoD (Pageable -> Device)", 1012, True),
        ("cudaMemcpyAsync", "Memcpy HtoD (Pageable -> Device)", 25, False),
        ("cudaMemcpy", "Memcpy HtoD (Pinned -> Device)", 1022, True),
        ("cudaMemcpyAsync", "Memcpy DtoH (Device -> Pageable)", 1022, True),
        ("cudaMemcpyAsync", "Memcpy DtoH (Device -> Pinned)", 25, False),
        ("cudaMemcpy", "Memcpy DtoD (Device -> Device)", 25, False),
        ("cudaMemset", "Memset (Pinned)", 1022, True),
        ("cudaGraphLaunch", "Memcpy DtoH (Device -> Pageable)", 1022, False),
    ],
)
def test_which_copies_block_the_host(run_json, tmp_path, call, name, returns, waits):
    """The host works long after the copy, so only a call that waits passes a kernel's gain on."""
    trace = Trace()
    for step in range(3):
        start = 10_000 * step
        trace.step(step, start, 10_000)
        trace.kernel("gemm", start + 2, start + 10, 1000)
        copy(trace, name, call, start + 20, start + returns, start + 1015, 5)
        trace.host("work", start + returns, 9000 - returns, "user_annotation")
        trace.kernel("tail", start + 9000, start + 9005, 5)
    gain = run_json("predict", trace.save(tmp_path / "t.json"), "--change=kernel:gemm=0.5")[
        "gain_ns"
    ]
    assert gain == pytest.approx(500_000 if waits else 0, abs=20_000)


def row_of(rank_of, *call, **more):
    return rank_of(one_call(*call, **more), "--show=efficiency")["efficiency"][0]


@pytest.mark.parametrize(("result", "width"), [("15", 2), ("6", 4), ("24", 1)])
def test_a_scaled_products_result_has_its_own_width(rank_of, result, width):
    dims, types = [[64, 32], [32, 128], *[[]] * 5], [FP8, FP8, "float", "float", "", "", "Scalar"]
    row = row_of(rank_of, "aten::_scaled_mm", dims, types, Concrete_Inputs=[""] * 6 + [result])
    assert row["bytes"] == 64 * 32 + 32 * 128 + 64 * 128 * width


@pytest.mark.parametrize(
    ("left", "right", "groups"),
    [
        ([64, 32], [8, 32, 16], 1),
        ([8, 64, 32], [8, 32, 16], 8),
        ([8, 64, 32], [32, 16], 1),
        ([64, 32], [32, 16], 1),
    ],
)
def test_a_grouped_product(rank_of, left, right, groups):
    row = row_of(rank_of, "aten::_grouped_mm", [left, right, [8]], [HALF, HALF, "int"])
    assert row["flops"] == 2 * 64 * 32 * 16 * groups


def test_a_recurrent_layer_counts_each_weight_at_each_position(rank_of):
    settings = [""] * 6 + ["2", "20", "0", "2", "False", "0.", "True", "True"]
    row = row_of(rank_of, "aten::_cudnn_rnn", [[5, 3, 10], *[[]] * 13], Concrete_Inputs=settings)
    weights = 2 * 4 * 20 * ((10 + 20) + (40 + 20))  # An LSTM of two layers, in both directions.
    assert row["flops"] == 2 * 5 * 3 * weights


def test_an_embedding_moves_only_the_rows_that_it_looks_up(rank_of):
    dims, types = [[50_000, 64], [], [100]], [HALF, "Scalar", "long int"]
    row = row_of(rank_of, "aten::index_select", dims, types, Concrete_Inputs=["", "0", ""])
    assert row["bytes"] == 100 * 8 + 2 * 100 * 64 * 2


@pytest.mark.parametrize(
    ("kind", "causal", "share"), [("flash", 4, 7 / 8), ("efficient", 6, 1 / 8)]
)
def test_a_causal_mask_over_more_keys_than_queries(rank_of, kind, causal, share):
    dims = [[1, 8, 1000, 64], [1, 8, 4000, 64], [1, 8, 4000, 64], *[[]] * 4]
    values = ["True" if place == causal else "" for place in range(7)]
    operator = f"aten::_scaled_dot_product_{kind}_attention"
    row = row_of(rank_of, operator, dims, Concrete_Inputs=values)
    assert row["tflops"] == pytest.approx(row["flops"] * share / 1e9)


@pytest.mark.parametrize(
    ("name", "multiprocessors", "peak"),
    [
        ("NVIDIA H100 80GB HBM3", 132, 989.5),
        ("NVIDIA H100 80GB HBM3", 60, None),
        ("NVIDIA H100", 114, None),
        ("NVIDIA H200 PCIe", 132, 835),
        ("NVIDIA GH200 480GB", 132, 989.5),
        ("NVIDIA H800 PCIe", 114, 756),
        ("NVIDIA H20", 78, 148),
        ("NVIDIA A10G", 80, 70),
        ("NVIDIA B300 SXM6 AC", 148, 2250),
        ("NVIDIA GB300", 152, 2500),
        ("AMD Instinct MI250X / MI250", 104, 181),
        ("AMD Instinct MI300X", 38, 1307.4 / 8),
        ("AMD Instinct MI300X", 80, None),
    ],
)
def test_a_peak_needs_the_cards_count_of_multiprocessors(rank_of, name, multiprocessors, peak):
    devices = [{"id": 0, "name": name, "numSms": multiprocessors}]
    trace = one_call("aten::mm", [[64, 64], [64, 64]], devices=devices)
    peaks = rank_of(trace, "--show=efficiency")["utilization"]["peaks"]
    assert peaks["bf16"] == pytest.approx(peak)


@pytest.mark.parametrize(("category", "pid"), [("HostToDevice", 3), ("async_npu", 1)])
def test_an_ascend_task_that_only_a_flow_ties_to_its_launch(summary, tmp_path, category, pid):
    names = {1: "Python", 2: "Ascend Hardware", 3: "CANN"}
    events = [
        {"ph": "M", "name": "process_name", "pid": key, "args": {"name": name}}
        for key, name in names.items()
    ]
    for phase, name, place, ts, more in [
        ("X", "ProfilerStep#1", 1, 100, {"cat": "cpu_op", "dur": 900}),
        ("X", "aten::mm", 1, 110, {"cat": "cpu_op", "dur": 20}),
        ("X", "AscendCL@aclnnMm", 3, 110, {"dur": 20}),
        ("X", "MatMulV2", 2, 150, {"dur": 50, "args": {"Task Type": "AI_CORE"}}),
        ("s", "flow", pid, 115, {"cat": category, "id": 9}),
        ("f", "flow", 2, 150, {"cat": category, "id": 9}),
    ]:
        events.append({"ph": phase, "name": name, "pid": place, "tid": 1, "ts": ts, **more})
    (tmp_path / "trace_view.json").write_text(json.dumps(events))
    assert summary(tmp_path / "trace_view.json")["ranks"][0]["steps"][0]["device_events"] == 1


def test_a_report_of_nsight_is_exported_by_the_nsys_on_the_path(runlens, tmp_path):
    """The program here stands in for Nsight's."""
    database = save_tables(tmp_path / "made" / "run.sqlite", nsight_tables())
    nsys = tmp_path / "made" / "nsys"
    nsys.write_text(f'#!/bin/sh\ntest -f "$6" && cp {database} "$5"\n')
    nsys.chmod(0o755)
    report, scratch = tmp_path / "-a $(b).nsys-rep", tmp_path / "scratch"
    report.write_bytes(b"NVIDIA Tegra Profiler Report 2026")
    scratch.mkdir()
    variables = {"PATH": f"{nsys.parent}:{os.environ['PATH']}", "TMPDIR": str(scratch)}
    flags = ["--show=kernels", "--format=csv"]
    printed = runlens("trace", report, *flags, env=variables).stdout
    assert printed == runlens("trace", database, *flags).stdout
    assert list(scratch.iterdir()) == []
    nsys.write_text("#!/bin/sh\nexit 1\n")
    assert "nsys export" in runlens("trace", report, env=variables, status=2).stderr
