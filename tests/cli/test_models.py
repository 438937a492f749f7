"""Changes that models of the operators predict, and the replay's monotonicity."""

import json
import random

import pytest
from test_advise import ELEMENTWISE, busy_with
from test_efficiency import A100, one_call
from written_traces import Trace

SGEMM = "ampere_sgemm_128x64_nn"
HALF_GEMM = "ampere_bf16_s16816gemm"
UPDATE = "Optimizer.step#AdamW.step"


@pytest.fixture
def predict(runlens, tmp_path):
    def run(job, change, *flags, status=0):
        path = job.save(tmp_path / "t.json") if isinstance(job, Trace) else job
        done = runlens("predict", path, "--change", change, *flags, "--format=json", status=status)
        return json.loads(done.stdout) if done.stdout else done.stderr

    return run


def computing(result):
    return result["after"]["compute_ns"] / 1000


def test_a_product_gains_what_its_roofline_does(predict):
    def speed_up(sizes):
        trace = one_call("aten::mm", sizes, ["float", "float"], time=8000)
        return 8000 / computing(predict(trace, "precision=bf16"))

    assert 14 < speed_up([[8192, 8192], [8192, 8192]]) < 16  # As the peaks of an A100.
    assert 2 < speed_up([[1, 8192], [8192, 8192]]) < 2.2  # As the bytes.


def test_tf32_gains_less_than_bf16_and_needs_no_casts(predict):
    trace = busy_with(*[SGEMM] * 4)
    tf32, bf16 = (computing(predict(trace, f"precision={name}")) for name in ("tf32", "bf16"))
    assert bf16 < tf32 < 200


def test_autocast_loses_time_where_the_host_is_the_limit(predict):
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 2000)
    for i in range(20):
        trace.kernel(SGEMM, 95 + 100 * i, 98 + 100 * i, 10)
    assert predict(trace, "precision=bf16")["gain_ns"] < -2e6
    assert predict(trace, "precision=tf32")["gain_ns"] >= 0


def test_light_kernels_are_halved_until_one_needs_fp32(predict):
    def light_time(*kernels):
        return computing(predict(busy_with(SGEMM, *kernels), "precision=bf16")) - computing(
            predict(busy_with(SGEMM), "precision=bf16")
        )

    assert light_time(ELEMENTWISE, ELEMENTWISE) == pytest.approx(100, abs=3)
    assert light_time("at::native::layer_norm_kernel", ELEMENTWISE) == pytest.approx(200, abs=1)


def test_compiling_joins_runs_of_light_kernels_and_their_launches(predict):
    run = [HALF_GEMM, *[ELEMENTWISE] * 4]
    assert computing(predict(busy_with(*run, *run), "compile")) == 400
    trace = Trace()
    trace.step(0, 0, 1000)
    for i, name in enumerate(run * 2):
        trace.kernel(name, 99 + 100 * i, 103 + 100 * i, 5)
    assert predict(trace, "compile")["gain_ns"] == pytest.approx(600_000, rel=0.02)


def test_fused_attention_keeps_only_the_products(predict):
    trace = busy_with(HALF_GEMM, ELEMENTWISE, "softmax_warp_forward", HALF_GEMM, ELEMENTWISE)
    assert computing(predict(trace, "attention=fused")) == 300


def test_a_batch_scales_all_but_the_update(predict):
    trace = busy_with(HALF_GEMM, ELEMENTWISE)
    trace.host(UPDATE, 5.5, 2, "user_annotation")
    assert computing(predict(trace, "batch=4")) == pytest.approx(500, abs=10)


def test_another_device_scales_by_its_peaks(predict):
    assert computing(predict(busy_with(ELEMENTWISE), "device=H100")) == pytest.approx(
        100 * 1555 / 3350, abs=2
    )
    assert computing(predict(busy_with(HALF_GEMM), "device=A100")) == 100


def test_joined_changes_give_the_same_in_any_order(predict):
    trace = busy_with(SGEMM, ELEMENTWISE, ELEMENTWISE, SGEMM)
    one, other = (
        predict(trace, change)["predicted_ns"]
        for change in ("compile + precision=bf16 + batch=2", "batch=2 + precision=bf16 + compile")
    )
    assert one == other < predict(trace, "batch=2 + compile")["predicted_ns"]


@pytest.mark.parametrize(
    ("kernel", "device", "change", "words"),
    [
        ("CUDA graph 4", A100, "compile", "--cuda-graph-trace node"),
        ("f7", A100, "batch=2", "no known kind"),
        ("gemm", A100, "precision=bf16", "record_shapes"),
        (
            SGEMM,
            [{"id": 0, "name": "Tesla V100-SXM2"}],
            "precision=bf16",
            "no matrix units for bf16",
        ),
        (SGEMM, [{"id": 0, "name": "Unheard of"}], "device=H100", "--device-model"),
    ],
)
def test_what_cannot_be_predicted_gets_no_number(predict, kernel, device, change, words):
    trace = busy_with(kernel)
    trace.members["deviceProperties"] = device
    result = predict(trace, change, status=2)
    assert result["predicted_ns"] is None
    assert words in result["declined"]


@pytest.mark.parametrize(
    "change", ["precision=int4", "device=Z9", "batch=0", "attention=x", "compile=1"]
)
def test_a_change_that_is_not_well_formed(predict, change):
    assert change in predict(busy_with(SGEMM), change, status=2)


def test_a_model_that_finds_nothing_says_so(predict):
    result = predict(busy_with(HALF_GEMM), "precision=bf16")
    assert result["gain_ns"] == 0
    assert "no kernel that precision=bf16 would change" in " ".join(result["caveats"])


@pytest.mark.parametrize("seed", range(12))
def test_quicker_work_never_makes_a_step_longer(predict, simulate_run, seed):
    dice = random.Random(seed)
    shape = dice.choice(
        ["ranks=1", "ranks=3", "ranks=4 tp=2", "ranks=4 pp=2", "ranks=2 sharded=true"]
    )
    faults = ["late_start_us=9000", "warm_up=5", "pause_us=3000", "blocking_item_us=200"]
    faults += ["tiny_kernels=200", "rank_noise=0.2", "clock_offset_us=2000", "cut_last_step=true"]
    settings = [f"seed={seed}", f"steps={dice.randint(2, 5)}", "layers=2", *dice.sample(faults, 3)]
    traces = simulate_run("a", *shape.split(), *settings) / "traces"
    for subject in ["category:elementwise", "category:matmul", "host:aten::", "host:DataLoader"]:
        factors = sorted([1, dice.random(), dice.random(), 1 + dice.random(), 10 * dice.random()])
        results = [predict(traces, f"{subject}={factor}") for factor in factors]
        times = [result["predicted_ns"] for result in results]
        assert times == sorted(times), (subject, factors)
        assert times[factors.index(1)] == results[0]["replayed_ns"]
    assert predict(traces, "graphs")["gain_ns"] >= 0


def test_a_format_is_that_of_the_device_that_the_job_moves_to(predict):
    trace = busy_with(SGEMM)
    assert "bf16" in predict(trace, "device=V100 + precision=bf16", status=2)["declined"]
    trace.members["deviceProperties"] = [{"id": 0, "name": "Tesla V100-SXM2"}]
    moved, both = (predict(trace, f"device=H100{more}") for more in ("", " + precision=bf16"))
    assert computing(both) < computing(moved) < 100
    assert "cannot be joined" in predict(trace, "device=H100 + device=H200", status=2)


def test_an_unknown_device_can_be_named(predict):
    trace = busy_with(SGEMM)
    del trace.members["deviceProperties"]
    assert predict(trace, "precision=bf16", "--device-model=A100")["gain_ns"] > 0


def test_a_stall_does_not_go_with_the_launch_after_it(predict):
    trace = Trace()
    trace.step(0, 0, 20_100)
    trace.kernel(ELEMENTWISE, 10_000, 10_004, 2)
    trace.kernel(ELEMENTWISE, 20_000, 20_004, 2)
    assert predict(trace, "compile")["gain_ns"] < 600_000


def test_peaks_do_not_tell_what_short_kernels_take_on_another_device(predict):
    trace = Trace(deviceProperties=A100)
    trace.step(0, 0, 100)
    trace.kernel(HALF_GEMM, 2, 6, 5)
    assert "too short" in predict(trace, "device=H100", status=2)["declined"]


def test_a_format_that_only_the_new_device_has_changes_something(predict):
    trace = busy_with(SGEMM)
    trace.members["deviceProperties"] = [{"id": 0, "name": "Tesla V100-SXM2"}]
    assert "no kernel" not in " ".join(predict(trace, "device=H100 + precision=tf32")["caveats"])
