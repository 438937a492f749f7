import json

import pytest
from written_traces import Trace, steps_of


@pytest.fixture
def rank_of(summary, tmp_path):
    return lambda trace, *flags: summary(trace.save(tmp_path / "t.json"), *flags)["ranks"][0]


def times(rank, key="time_ns"):
    return [step[key] / 1000 for step in rank["steps"]]


def test_a_step_lasts_until_its_device_events_end(runlens, rank_of, tmp_path):
    rank = rank_of(steps_of([900, 900, 3000, 900, 900], host_ahead=True))
    assert times(rank) == [893, 900, 3000, 900, 900]
    assert times(rank, "host_ns") == [100] * 5
    assert [step["outlier"] for step in rank["steps"]] == [False, False, True, False, False]
    assert rank["median_step_ns"] == 900_000

    record = json.loads(runlens("report", tmp_path / "t.json", "--format=json").stdout)
    step = record["profile"]["steps"][1]
    assert (step["time_ns"], step["host_ns"]) == (900_000, 100_000)
    assert (step["parts"]["compute_ns"], step["parts"]["idle_ns"]) == (890_000, 10_000)


@pytest.mark.parametrize("launched", [500, None], ids=["by launch", "by correlation id"])
def test_the_first_step_starts_when_earlier_work_ends(rank_of, launched):
    trace = Trace()
    trace.kernel("earlier", launched, 900, 4100)
    trace.step(1, 1000, 100)
    trace.kernel("gemm", 1050, 5000, 700)
    assert times(rank_of(trace)) == [700]


def test_the_first_step_does_not_count_its_time_in_a_queue(rank_of):
    trace = Trace()
    trace.step(1, 1000, 100)
    trace.kernel("gemm", 1049, 5000, 700)
    assert times(rank_of(trace)) == [750]


def test_time_between_steps_belongs_to_the_later_one(rank_of):
    trace = Trace()
    for number in range(3):
        trace.step(number, 1000 + 500 * number, 200)
        trace.kernel("gemm", 1010 + 500 * number, 1011 + 500 * number, 50)
    rank = rank_of(trace)
    assert (times(rank), rank["between_steps_ns"]) == ([200, 500, 500], 600_000)


def test_a_cut_step_is_listed_and_left_out_of_the_median(rank_of):
    rank = rank_of(steps_of([1000, 1200, 40]))
    assert [step["cut_short"] for step in rank["steps"]] == [False, False, True]
    assert rank["median_step_ns"] == (993_000 + 1_200_000) / 2
    accumulating = rank_of(steps_of([1000, 3000, 1000, 3000, 1000]))
    assert not any(step["cut_short"] for step in accumulating["steps"])


@pytest.mark.parametrize(
    "name", ["execute_context_0(0)_generation_8(8)", "step[DECODE bs=8]"], ids=["vLLM", "SGLang"]
)
def test_a_servers_batches_are_steps(rank_of, name):
    trace = steps_of([5000, 5000, 400], host_ahead=True)
    for event in trace.events:
        event["name"] = name if event["name"].startswith("ProfilerStep") else event["name"]
    rank = rank_of(trace)
    assert times(rank) == [4993, 5000, 400]
    assert not rank["steps"][-1]["cut_short"]


def test_the_marker_holds_in_every_view(summary, tmp_path):
    trace = steps_of([1000] * 3)
    for event in trace.events:
        event["cat"] = "cpu_op" if event["cat"] == "user_annotation" else event["cat"]
    usual = summary(trace.save(tmp_path / "t.json"), "--show=all")
    (tmp_path / "t.json").write_text((tmp_path / "t.json").read_text().replace("Profiler", "My"))
    marked = summary(tmp_path / "t.json", "--show=all", "--step-marker=MyStep")
    assert marked["ranks"][0]["steps_from"] == "marker"
    marked["ranks"][0]["steps_from"] = "profiler"
    assert json.dumps(marked).replace("MyStep", "ProfilerStep") == json.dumps(usual)


def test_a_batch_with_a_range_around_it_is_one_step(rank_of):
    trace = Trace()
    trace.host("execute_8_context_0(0)_generation_8(8)", 1000, 9000, "user_annotation")
    trace.host("step[DECODE bs=8]", 9000, 900, "user_annotation")
    trace.host("step[DECODE bs=8] sample", 9500, 100, "user_annotation")
    trace.kernel("gemm", 9009, 9010, 2000)
    assert times(rank_of(trace)) == [2010]
