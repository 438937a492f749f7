import json
from pathlib import Path

import pytest
from written_traces import Trace, job_of, save_job, steps_of

STATUS = {"passed": 0, "failed": 1, "not_judged": 2}
STEADY = [1000, 1004, 998, 1002, 996, 1001]
FIXTURES = Path(__file__).parents[1] / "fixtures"


def scaled(times, factor):
    return [time * factor for time in times]


@pytest.fixture
def reason(runlens, tmp_path):
    """Holds a gate to a verdict, and gives its reason. A run is a path, or a trace to save."""

    def judge(before, after, gate, verdict, *flags):
        runs = [
            run if isinstance(run, Path) else run.save(tmp_path / name)
            for run, name in ((before, "a.json"), (after, "b.json"))
        ]
        flags = ["--fail-if", gate, "--format=json", *flags]
        (result,) = json.loads(runlens("diff", *runs, *flags, status=STATUS[verdict]).stdout)[
            "gates"
        ]
        assert result["verdict"] == verdict
        return result["reason"]

    return judge


SHAPES = {
    "steady": STEADY,
    "long first step": [9000, *STEADY],
    "accumulation": [time * (3 if i % 4 == 3 else 1) for i, time in enumerate(STEADY * 2)],
    "cut last step": [*STEADY, 60],
    "uneven batches": [700, 1900, 1100, 2500, 900, 1400],
}


@pytest.mark.parametrize("host_ahead", [False, True])
@pytest.mark.parametrize("times", SHAPES.values(), ids=SHAPES.keys())
def test_what_both_runs_share_is_not_noise(reason, times, host_ahead):
    before = steps_of(times, host_ahead)
    again = [time + i % 3 for i, time in enumerate(times)]
    slower = steps_of(scaled(again, 1.1), host_ahead)
    assert "beyond the noise" in reason(before, slower, "step_time>+5%", "failed")
    assert "would have stood out" in reason(
        before, steps_of(again, host_ahead), "step_time>+5%", "passed"
    )


def test_past_the_limit_and_within_the_noise_is_not_judged(reason):
    noisy = steps_of([700, 1900, 800, 1000, 1500, 900])
    assert "record more steps" in reason(steps_of(STEADY), noisy, "step_time>+5%", "not_judged")


def test_a_stall_in_the_first_run_hides_no_regression(reason):
    before, after = steps_of([*STEADY, 4000, *STEADY]), steps_of(scaled(STEADY * 2, 1.1))
    assert "without the few long steps" in reason(before, after, "step_time>+5%", "failed")


def test_the_summary_begins_with_the_change_that_a_stall_hides(runlens, tmp_path):
    before = steps_of([*STEADY, 4000, *STEADY]).save(tmp_path / "a.json")
    after = steps_of(scaled(STEADY * 2, 1.1)).save(tmp_path / "b.json")
    result = json.loads(runlens("diff", before, after, "--format=json").stdout)
    assert result["summary"][0].startswith("Without the few long steps, step time rose")
    assert result["ordinary_step_time"]["relative"] == pytest.approx(0.1, abs=0.002)
    assert result["summary"][1].startswith("Step time fell")
    steady = json.loads(runlens("diff", after, after, "--format=json").stdout)
    assert steady["ordinary_step_time"] is None


def test_a_trace_that_lost_its_end_does_not_pass(reason, tmp_path):
    whole = steps_of(STEADY * 2).save(tmp_path / "whole.json")
    cut = tmp_path / "cut.json"
    cut.write_text(whole.read_text()[:-3000])
    assert "lost its end" in reason(whole, cut, "step_time>+5%", "not_judged")
    assert "first run" in reason(cut, whole, "step_time>+5%", "not_judged")


@pytest.mark.parametrize(
    ("gate", "verdict"),
    [
        ("kernel:softmax>+10%", "failed"),
        ("kernel:soft>+20us", "failed"),
        ("operator:aten::softmax>+10%", "failed"),
        ("kernel:gemm>+10%", "passed"),
        ("operator:aten::mm>+10%", "passed"),
        ("kernel:absent>+10%", "not_judged"),
    ],
)
def test_a_gate_on_a_kernel_or_an_operator(reason, gate, verdict):
    after = steps_of(STEADY)
    for event in after.events:
        event["dur"] *= 1.2 if event["name"] == "softmax" else 1
    reason(steps_of(STEADY), after, gate, verdict)


def test_a_gate_on_peak_memory(reason, runlens, tmp_path):
    def peaking_at(size):
        trace = steps_of(STEADY)
        args = {"Device Type": 1, "Device Id": 0, "Bytes": size, "Total Allocated": size}
        place = {"pid": 100, "tid": 1, "ts": 1500}
        trace.events.append({"ph": "i", "name": "[memory]", **place, "args": args})
        return trace

    small, large = peaking_at(10**9), peaking_at(12 * 10**8)
    reason(small, large, "peak_memory>+10%", "failed")
    reason(small, large, "peak_memory>+150MB", "failed")
    reason(small, large, "peak_memory>+1GB", "passed")
    assert "profile_memory" in reason(small, steps_of(STEADY), "peak_memory>+10%", "not_judged")
    same = small.save(tmp_path / "same.json")
    peak = json.loads(runlens("diff", same, same, "--format=json").stdout)["peak_memory"]
    assert (peak["direction"], peak["is_better"]) == ("unchanged", None)


def losses(count=100):
    return [{"step": i, "lr": 0.1, "loss": 1.5 + 0.001 * (i * i % 7)} for i in range(count)]


@pytest.mark.parametrize(
    ("rows", "verdict", "words"),
    [
        (losses(), "passed", "no noise could have hidden"),
        ([*losses(99), {"step": 99, "loss": 900}], "failed", "beyond the noise"),
        ([*losses(50), {"step": 99, "lr": 0.1}], "not_judged", "last logs it at step 49"),
        ([*losses(98), {"step": 98, "loss": "nan"}, losses()[-1]], "not_judged", "not finite"),
        (losses(40), "not_judged", "ends early"),
        ([*losses(), *[row | {"loss": row["loss"] * 2} for row in losses(95)]], "failed", ""),
    ],
    ids=["same", "explodes", "stale", "NaN behind a later line", "ends early", "restarted"],
)
def test_a_last_value_passes_only_if_it_is_the_runs(reason, tmp_path, rows, verdict, words):
    for name, lines in (("a.jsonl", losses()), ("b.jsonl", rows)):
        (tmp_path / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert words in reason(tmp_path / "a.jsonl", tmp_path / "b.jsonl", "loss>+10%", verdict)


def test_an_old_record_is_compared_by_host_ranges(runlens, reason, tmp_path):
    # The first release made both records, from these same steps.
    waiting, ahead = (FIXTURES / f"record_schema_1_host_{how}.json" for how in ("waits", "ahead"))
    reason(waiting, steps_of(STEADY), "step_time>+5%", "passed")
    reason(waiting, steps_of(scaled(STEADY, 1.1)), "step_time>+5%", "failed")
    slower = steps_of(scaled(STEADY, 1.4), host_ahead=True)
    assert "make the record again" in reason(ahead, slower, "step_time>+5%", "not_judged")
    assert "host ranges" in runlens("diff", ahead, tmp_path / "b.json").stdout


@pytest.mark.parametrize("factor", [1, 0.8])
def test_a_stall_in_one_run_is_told_from_the_cycle_of_both(reason, factor):
    cycles = [1000, 1002, 998, 4000] * 2
    reason(steps_of([20_000, *cycles]), steps_of(scaled(cycles, factor)), "step_time>+5%", "passed")


def test_a_cut_step_is_told_by_its_place_in_the_cycle(reason):
    def accumulating(pace, last_share):
        trace, now = Trace(), 1000
        for number, kernels in enumerate([20, 20, 60, 20, 20, int(60 * last_share)]):
            trace.step(number, now, kernels * pace + number % 2)
            for i in range(kernels):
                trace.kernel("gemm", now + i * pace, now + i * pace + 1, pace - 1)
            now += kernels * pace + 1
        return trace

    reason(accumulating(100, 1), accumulating(110, 0.4), "step_time>+5%", "failed")
    reason(accumulating(100, 0.4), accumulating(100, 1), "step_time>+5%", "passed")


def test_lost_device_events_do_not_pass(reason, tmp_path):
    def without(trace, is_lost):
        trace.events = [e for e in trace.events if e["cat"] != "kernel" or not is_lost(e)]
        return trace

    def job():
        return job_of(lambda rank, step, part: 1000 + step % 3, collectives=2)

    whole = save_job(job(), tmp_path / "whole")
    holed = [without(trace, lambda e: e["args"]["correlation"] % 4 == 1) for trace in job()]
    holed = save_job(holed, tmp_path / "holed")
    blind = save_job([without(job()[0], lambda e: True), *job()[1:]], tmp_path / "blind")
    for after in (holed, blind):
        assert "lack some" in reason(whole, after, "compute>+5%", "not_judged")
    reason(holed, holed, "compute>+5%", "passed")


def test_a_lost_rank_does_not_pass(reason, tmp_path):
    traces = job_of(lambda rank, step, part: 1000 + step % 3)
    whole, partial = save_job(traces, tmp_path / "a"), save_job(traces[1:], tmp_path / "b")
    assert "lacks the trace" in reason(whole, partial, "kernel:gemm>+5%", "not_judged")


@pytest.mark.parametrize(
    ("before", "after"),
    [([9, 3, 2, 1.6, 1.5], [9, 3, 2, 1.6, 2.2]), ([1.5, 2.4] * 9, [1.8, 2.88] * 9)],
    ids=["the same until the last point", "a shared sawtooth"],
)
def test_what_two_curves_share_is_not_noise(reason, tmp_path, before, after):
    for name, values in (("a.jsonl", before), ("b.jsonl", after)):
        lines = [json.dumps({"step": step, "loss": value}) for step, value in enumerate(values)]
        (tmp_path / name).write_text("\n".join(lines))
    reason(tmp_path / "a.jsonl", tmp_path / "b.jsonl", "loss>+10%", "failed")


def test_a_margin_does_not_depend_on_which_run_comes_first(runlens, tmp_path):
    noisy = steps_of([9000, 12000, 8000, 11000, 10000, 9500, 11500]).save(tmp_path / "a.json")
    quick = steps_of([1000] * 7).save(tmp_path / "b.json")
    margins = {
        json.loads(runlens("diff", *pair, "--format=json").stdout)["step_time"]["margin_ns"]
        for pair in [(noisy, quick), (quick, noisy)]
    }
    assert len(margins) == 1 and margins.pop() > 1_000_000


def cycles(count, phase):
    return [STEADY[i % 6] * (4 if (i + phase) % 8 == 7 else 1) for i in range(count)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([30_000, 1000, 1002], [30_000, 1400, 1403]),
        ([9000, 5000, 1000, 1002], [9000, 5000, 1200, 1203]),
        ([*STEADY, 60_000, *STEADY], [*scaled(STEADY, 1.15), 60_000, *scaled(STEADY, 1.15)]),
        ([6000, *STEADY * 4], scaled([*STEADY * 2, 6000, *STEADY * 2], 1.1)),
        (cycles(14, 5), scaled(cycles(14, 0), 1.1)),
    ],
    ids=["warm-up", "two warm-ups", "checkpoint", "a pause in each", "under two cycles"],
)
def test_long_steps_that_both_runs_have_hide_no_regression(reason, before, after):
    reason(steps_of(before), steps_of(after), "step_time>+5%", "failed")
    reason(steps_of(before), steps_of([time + 1 for time in before]), "step_time>+5%", "passed")


def test_a_long_step_does_not_pass_because_its_like_was_cut(reason):
    before, after = steps_of([*STEADY, 60]), steps_of([*STEADY, 20_000])
    assert "left out" in reason(before, after, "step_time>+5%", "not_judged")


def with_optimizer(steps, phase, time):
    trace = steps_of([1000] * steps)
    for step in range(phase, steps, 4):
        trace.kernel("adam", 1020 + 1000 * step, 1100 + 1000 * step, time + step % 3 / 100)
    return trace


@pytest.mark.parametrize(("steps_before", "steps_after"), [(10, 10), (9, 11), (6, 11)])
def test_a_small_kernel_has_a_cycle_of_its_own(reason, steps_before, steps_after):
    before = with_optimizer(steps_before, 0, 10)
    reason(before, with_optimizer(steps_after, 3, 13), "kernel:adam>+10%", "failed")
    reason(before, with_optimizer(steps_after, 3, 10), "kernel:adam>+10%", "passed")


@pytest.mark.parametrize(
    ("before", "after", "verdict", "words"),
    [
        ([0.91] * 9, [0.9] * 9, "passed", "-0.01"),
        ([0.91], [0.85], "failed", "-0.06"),
        ([0.91], [0.91], "passed", "+0"),
        (["91%"], ["85%"], "failed", "-6"),
        (["good"], ["poor"], "not_judged", "logged as text, such as 'good'"),
    ],
    ids=["at the limit", "logged once", "logged once and the same", "percent", "text"],
)
def test_a_gate_on_a_score(reason, tmp_path, before, after, verdict, words):
    for name, scores in (("a.csv", before), ("b.csv", after)):
        rows = "".join(f"{step},{score},1\n" for step, score in enumerate(scores))
        (tmp_path / name).write_text("step,acc,lr\n" + rows)
    assert words in reason(tmp_path / "a.csv", tmp_path / "b.csv", "acc<-0.01", verdict)
