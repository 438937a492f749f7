"""Steps and phases are found one way, and every command gives the same figures for them."""

import json
import random
import statistics
from collections import Counter
from pathlib import Path

import pytest
from test_events import rows_of
from written_traces import Trace, job_of, save_job, steps_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


def loop(pause=0, name=None, optimizer=False, kernels=("gemm", "softmax", "adam"), steps=6):
    """Each step takes 1000, and then the host pauses. `name` is a format for its range."""
    trace = Trace()
    for step in range(steps):
        start = 1000 + step * (1000 + pause)
        if name:
            trace.host(name.format(step + 1), start, 1000, "user_annotation")
        for place, kernel in enumerate(kernels):
            trace.kernel(kernel, start + 2 + 10 * place, start + 10 + 300 * place, 300)
        if optimizer:
            trace.host("Optimizer.step#Adam.step", start + 20, 9, "user_annotation")
    return trace


@pytest.fixture
def rank_of(summary, tmp_path):
    return lambda trace, *flags: summary(trace.save(tmp_path / "t.json"), *flags)["ranks"][0]


@pytest.mark.parametrize(
    ("trace", "source"),
    [
        (loop(500, "ProfilerStep#{}", optimizer=True), "profiler"),
        (loop(500, "iteration {}", optimizer=True), "numbered_range"),
        (loop(500, "layer {}", optimizer=True), "optimizer"),
        (loop(500), "launch_period"),
    ],
)
def test_steps_are_found_from_what_repeats(rank_of, trace, source):
    rank = rank_of(trace)
    assert rank["steps_from"] == source
    assert [step["device_events"] for step in rank["steps"]] == [3] * 6
    assert [step["time_ns"] for step in rank["steps"][1:]] == [1_500_000] * 5


def test_one_pass_through_like_layers_has_no_steps(rank_of):
    trace = loop()
    trace.kernel("embedding", 900, 910, 50)
    assert rank_of(trace)["steps_from"] is None
    assert rank_of(loop(kernels=["add"]))["steps_from"] is None
    assert rank_of(loop(steps=2))["steps_from"] is None


def test_without_steps_the_ranges_that_repeat_are_offered(runlens, tmp_path):
    path = loop(name="train", steps=2).save(tmp_path / "t.json")
    assert "--step-marker: 'train'." in runlens("trace", path).stdout


def test_numbered_ranges_with_unlike_work_are_no_steps(rank_of):
    trace = Trace()
    for number in range(6):
        trace.host(f"Conv2d_{number}", 1000 * number, 900, "user_annotation")
        trace.kernel(f"conv{number}", 1000 * number + 5, 1000 * number + 10, 800)
    assert rank_of(trace)["steps_from"] is None


def test_start_up_steps_are_left_out_of_a_prediction_and_named(run_json, tmp_path):
    path = steps_of([9000, 1000, 1000, 1000]).save(tmp_path / "t.json")
    prediction = run_json("predict", path)
    assert prediction["recorded_ns"] == 1_000_000
    assert any(caveat.startswith("Step 0 is left out") for caveat in prediction["caveats"])
    assert run_json("predict", path, "--steps=0-3")["recorded_ns"] > 2_900_000


def test_a_rank_without_steps_does_not_count_as_one_long_step(run_json, tmp_path):
    traces = job_of(lambda rank, step, part: 890, ranks=2)
    traces[1].events = [event for event in traces[1].events if "Step" not in event["name"]]
    traces[1].kernel("cleanup", 9500, 9510, 10)
    recorded = run_json("predict", save_job(traces, tmp_path))["recorded_ns"]
    assert recorded == pytest.approx(1_000_000, rel=0.01)


def test_steps_that_the_profiler_skipped_are_not_counted_as_a_pause(rank_of):
    rank = rank_of(loop(500, "ProfilerStep#{}0"))
    assert {step["time_ns"] for step in rank["steps"][1:]} == {1_000_000}


def test_a_server_that_waits_for_requests_is_no_slower(rank_of):
    rank = rank_of(loop(500, "step[DECODE bs=8]"))
    assert {step["time_ns"] for step in rank["steps"][1:]} == {1_000_000}


def test_steps_that_overlap_keep_their_own_threads_work(rank_of):
    trace = Trace()
    for thread, start in enumerate([1000, 1100], 1):
        first = len(trace.events)
        trace.host("request", start, 500, "user_annotation")
        for launch in (start + 10, start + 200):
            trace.kernel("gemm", launch, launch + 5, 20)
        for event in trace.events[first:]:
            event["tid"] = thread if event["cat"] != "kernel" else event["tid"]
    steps = rank_of(trace, "--step-marker=request")["steps"]
    assert [step["device_events"] for step in steps] == [2, 2]


def test_idle_time_before_a_steps_first_kernel_is_a_finding(summary, tmp_path):
    def findings(delay):
        trace = Trace()
        trace.step(1, 0, delay + 10_020)
        trace.host("data.py(7): decode", 1, delay, "python_function")
        trace.kernel("gemm", delay + 10, delay + 20, 10_000)
        return summary(trace.save(tmp_path / "t.json"))["findings"]

    assert findings(10) == []
    (found,) = findings(10_000)
    assert found["share"] == pytest.approx(0.5, abs=0.01)
    assert "data.py(7): decode" in found["text"]


@pytest.mark.parametrize(
    ("ranges", "phase"),
    [
        (["optimizer"], "optimizer"),
        (["update_kv_cache"], "forward"),
        (["load_batch"], "loading"),
        (["load_balancing_loss"], "forward"),
        (["Optimizer.step#LBFGS.step", "forward"], "forward"),
        (["Optimizer.step#LBFGS.step", "backward"], "backward"),
    ],
)
def test_the_innermost_range_gives_host_and_device_one_phase(rank_of, ranges, phase):
    trace = Trace()
    for depth, name in enumerate(ranges):
        trace.host(name, 10 + depth, 8 - 2 * depth, "user_annotation")
    trace.kernel("gemm", 14, 20, 100, "aten::mm")
    rank = rank_of(trace, "--show=phases,host_phases")
    assert [row["phase"] for row in rank["phases"]] == [phase]
    assert sum(row["total_ns"] for row in rank["host_phases"] if row["phase"] == phase) >= 3000


def test_a_range_named_for_loading_is_the_data_loader_in_every_view(run_json, tmp_path):
    trace = Trace()
    for step in range(4):
        start = 1000 + step * 5000
        trace.step(step, start, 5000)
        trace.host("load_batch", start + 1, 3000, "user_annotation")
        trace.kernel("gemm", start + 3010, start + 3020, 1900, "aten::mm")
    path = trace.save(tmp_path / "a.json")
    summary = run_json("trace", path, "--show=idle,host_phases,critical_path")
    (rank,) = summary["ranks"]
    assert rank["idle"][0]["cause"] == summary["findings"][0]["kind"] == "data_loader"
    assert summary["critical_path"]["rows"][0]["kind"] == "data_loader"
    assert rank["host_phases"][0]["phase"] == "loading"
    kinds = [piece["kind"] for piece in run_json("advise", path)["advice"]]
    assert kinds[0] == "data_loader"
    assert "host_stall" not in kinds


def test_a_gap_through_which_the_host_is_blocked_hides_work(rank_of):
    def first_cause(blocked):
        trace = Trace()
        trace.kernel("gemm", 1, 5, 100)
        trace.host("cudaDeviceSynchronize", 5, 100 + blocked, "cuda_runtime")
        trace.kernel("add", 106 + blocked, 110 + blocked, 100)
        return rank_of(trace, "--show=idle")["idle"][0]["cause"]

    assert (first_cause(50), first_cause(5000)) == ("synchronizing_call", "unrecorded_work")


def test_of_two_like_operators_the_inner_is_counted(rank_of):
    trace = Trace()
    for depth, rows in enumerate([64, 8]):
        shapes = {"Input Dims": [[rows, 4], [4, 4]], "Input type": ["float", "float"]}
        trace.host("aten::mm", 10 + depth, 10 - 2 * depth, **shapes)
    trace.kernel("gemm", 14, 20, 100)
    assert rank_of(trace, "--show=efficiency")["flops"]["matmul"] == 2 * 8 * 4 * 4


def test_files_with_no_rank_and_no_step_in_common_are_captures(run_json, tmp_path):
    for cycle in (1, 2):
        loop(name=f"ProfilerStep#{cycle}{{}}").save(tmp_path / f"host.{cycle}.json")
    ranks = run_json("trace", tmp_path)["ranks"]
    assert [(rank["rank"], rank["capture"]) for rank in ranks] == [(0, 0), (0, 1)]
    assert len(run_json("report", tmp_path)["profile"]["ranks"]) == 1


@pytest.mark.parametrize(("pause", "status"), [(500, 0), (0, 0), (700, 1)])
def test_a_baseline_of_schema_2_gains_its_time_between_steps(runlens, tmp_path, pause, status):
    """The fixture is of `loop(500, "ProfilerStep#{}")`."""
    run = loop(pause, "ProfilerStep#{}").save(tmp_path / "t.json")
    baseline = FIXTURES / "record_schema_2_pauses.json"
    runlens("diff", baseline, run, "--fail-if=step_time>+1%", "--ignore-noise", status=status)


def test_such_a_baseline_does_not_know_what_ran_between_its_steps(runlens, tmp_path):
    run = loop(500, "ProfilerStep#{}").save(tmp_path / "t.json")
    baseline = FIXTURES / "record_schema_2_pauses.json"
    assert (
        "older record" in runlens("diff", baseline, run, "--fail-if=compute>+2%", status=2).stderr
    )

    record = json.loads(baseline.read_text())
    record["profile"]["steps"][-1]["step"] += 10
    (tmp_path / "skips.json").write_text(json.dumps(record))
    runlens("diff", tmp_path / "skips.json", run, "--fail-if=step_time>+2%", status=2)


def test_such_a_baseline_of_several_ranks_cannot_be_judged(runlens, tmp_path):
    record = json.loads((FIXTURES / "record_schema_2.json").read_text())
    record["profile"]["between_steps_ns"] = 5_000_000
    (tmp_path / "old.json").write_text(json.dumps(record))
    runlens("report", tmp_path / "old.json", "--output", tmp_path / "again.json")
    for name in ("old.json", "again.json"):
        runs = [tmp_path / name] * 2
        assert "older record" in runlens("diff", *runs, "--fail-if=step_time>+1%", status=2).stderr


@pytest.mark.parametrize("seed", range(6))
def test_every_command_gives_the_same_ranks_steps_idle_time_and_phases(
    runlens, run_json, simulate_run, seed
):
    generator = random.Random(seed)
    faults = ["loader_stall_us=3000", "blocking_item_us=500", "tiny_kernels=80", "step_noise=0.05"]
    settings = [f"seed={seed}", f"ranks={generator.randint(1, 4)}", *generator.sample(faults, 2)]
    run = simulate_run("run", *settings)
    summary = run_json("trace", run / "traces", "--show=idle,phases")
    ranks = summary["ranks"]
    profile = run_json("report", run)["profile"]

    assert [rank["rank"] for rank in profile["ranks"]] == [rank["rank"] for rank in ranks]
    by_step = zip(*(rank["steps"] for rank in ranks), strict=True)
    times = [max(step["time_ns"] for step in steps) for steps in by_step]
    assert [step["time_ns"] for step in profile["steps"]] == times
    assert profile["steps"] == summary["steps"]
    mean = pytest.approx(statistics.mean(times), abs=1)
    assert run_json("predict", run / "traces")["recorded_ns"] == mean
    assert run_json("advise", run / "traces")["step_ns"] == pytest.approx(mean.expected, rel=0.005)

    for rank, recorded in zip(ranks, profile["ranks"], strict=True):
        in_cells = sum(cell[5] - sum(cell[1:4]) for cell in recorded["cells"])
        assert sum(row["idle_ns"] for row in rank["idle"]) == in_cells
        assert rank["judged_ns"] == sum(step["time_ns"] for step in rank["steps"])
        assert sum(step["idle_ns"] for step in rank["steps"]) == in_cells
        by_phase = Counter()
        for event in rows_of(runlens, run / "traces", f"--ranks={rank['rank']}"):
            by_phase[event["phase"] or "unknown"] += int(event["duration_ns"])
        assert by_phase == {row["phase"]: row["total_ns"] for row in rank["phases"]}
        assert {"forward", "backward", "optimizer"} <= set(by_phase)


def test_a_path_alone_gets_the_command_for_what_it_holds(runlens, tmp_path):
    trace = steps_of([1000] * 4).save(tmp_path / "traces" / "a.json")
    log, config = tmp_path / "metrics.csv", tmp_path / "config.yaml"
    log.write_text("step,loss\n0,2.5\n1,2.0\n")
    config.write_text("lr: 0.1\n")
    for command, path in [
        ("trace", trace),
        ("trace", trace.parent),
        ("metrics", log),
        ("config", config),
        ("report", tmp_path),
    ]:
        assert runlens(path).stdout == runlens(command, path).stdout != ""
    assert json.loads(runlens(trace, "--format=json").stdout)["ranks"][0]["rank"] == 0
    assert "absent" in runlens(tmp_path / "absent", status=2).stderr


def test_ranks_of_unlike_pace_get_one_step_time_and_idle_share(runlens, run_json, tmp_path):
    for rank, time in enumerate([10_000, 30_000]):
        steps_of([time] * 5).save(tmp_path / f"rank{rank}.json")
    printed = " ".join(runlens("trace", tmp_path).stdout.split())
    assert "5 steps of 30.0 ms" in printed
    assert "33.4% is idle" in printed
    parts = run_json("report", tmp_path)["profile"]["steps"][2]["parts"]
    assert parts["idle_ns"] == pytest.approx(10e6, rel=0.01)
    assert run_json("predict", tmp_path)["before"] == pytest.approx(parts, abs=5000)


@pytest.mark.parametrize("flags", [[], ["--steps=0-3"]])
def test_a_records_advice_is_of_the_steps_that_advise_takes(run_json, tmp_path, flags):
    path = steps_of([50_000] + [1000] * 5).save(tmp_path / "a.json")
    advised, profile = run_json("advise", path, *flags), run_json("report", path, *flags)["profile"]
    assert profile["advice_step_ns"] == advised["step_ns"] - advised["profiler_ns"]
    assert profile["advice_caveats"] == advised["caveats"]
    assert (advised["step_ns"] < 2e6) == (flags == [])
