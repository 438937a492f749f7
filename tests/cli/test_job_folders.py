"""Which of the files in a folder are ranks, and which rank each is."""

import itertools
import json
from pathlib import Path

import pytest
from written_traces import Trace, job_of, save_job, steps_of


def slow_job(ranks, slow):
    """Its traces do not state their ranks."""
    traces = job_of(lambda rank, *_: 700 if rank == slow else 300, ranks=ranks)
    for trace in traces:
        trace.members = {}
    return traces


def roster(result):
    return {Path(rank["file"]).name: rank["rank"] for rank in result["ranks"]}


def codes(result):
    return [found["code"] for found in result["diagnostics"]]


@pytest.fixture
def record(runlens):
    return lambda path: json.loads(runlens("report", path, "--format", "json").stdout)


NAMES = {
    "brackets": [f"lmdeploy_rank[{rank}].json" for rank in range(12)],
    "tensor ranks": [f"llama_pp2_tp8-1700.5-TP-{tp}-DECODE.trace.json" for tp in range(12)],
    "stages": [f"1700-TP-{tp}-PP-{pp}.trace.json" for pp in range(2) for tp in range(3)],
    "replicas and stages": [
        f"1700-TP-{tp}-DP-{dp}-PP-{pp}.trace.json"
        for dp, pp, tp in itertools.product(range(2), repeat=3)
    ],
    "replicas within the tensor group": [
        f"1700-TP-{tp}-DP-{tp // 2}-EP-{tp}.trace.json" for tp in range(4)
    ],
    "a rank within each replica": [
        f"dp{dp}_pp{pp}_tp{tp}_dcp0_ep0_rank{2 * pp + tp}.17.pt.trace.json"
        for dp, pp, tp in itertools.product(range(2), repeat=3)
    ],
    "places alone": [f"dp0_pp{pp}_tp{tp}.json" for pp in range(2) for tp in range(2)],
}


@pytest.mark.parametrize("case", NAMES)
def test_ranks_come_from_names(summary, record, tmp_path, case):
    names = NAMES[case]
    for trace, name in zip(slow_job(len(names), slow=2), names, strict=True):
        trace.save(tmp_path / name)
    result = summary(tmp_path, "--strict")
    assert roster(result) == {name: rank for rank, name in enumerate(names)}
    assert result["straggler"]["rank"] == record(tmp_path)["profile"]["straggler"]["rank"] == 2


def test_a_degree_in_a_name_is_no_rank(summary, tmp_path):
    for name in ("dp2_pp2_tp8.json", "dp2_pp2_tp16.json"):
        steps_of([1000]).save(tmp_path / name)
    result = summary(tmp_path)
    assert roster(result) == {"dp2_pp2_tp8.json": 0, "dp2_pp2_tp16.json": 1}
    assert codes(result) == ["rank_assumed"] * 2


def test_ranks_from_an_incomplete_layout_are_called_assumed(summary, tmp_path):
    for name in ("TP-0-PP-0.json", "TP-1-PP-1.json"):
        steps_of([1000]).save(tmp_path / name)
    result = summary(tmp_path)
    assert roster(result) == {"TP-0-PP-0.json": 0, "TP-1-PP-1.json": 3}
    assert codes(result) == ["rank_assumed", "ranks_missing"]


def test_files_without_a_rank_are_in_the_order_of_their_numbers(summary, record, tmp_path):
    for number, trace in enumerate(slow_job(11, slow=2)):
        trace.save(tmp_path / f"worker{number}/trace.json")
    assert summary(tmp_path)["straggler"]["rank"] == 2
    assert record(tmp_path)["profile"]["straggler"]["rank"] == 2


def front_end(_traces):
    trace = Trace()
    trace.host("engine.py(1): step", 1000, 9000, "python_function")
    return trace


def merged(traces):
    whole = Trace(distributedInfo={"rank": 0, "world_size": len(traces)})
    for rank, trace in enumerate(traces):
        whole.events += [{**e, "pid": f"[TP{rank:02}] {e['pid']}"} for e in trace.events]
    return whole


def merged_with_own_correlations(traces):
    whole = merged(traces)
    for event in whole.events:
        if "correlation" in event["args"]:
            own = event["args"]["correlation"] + 1000 * int(event["pid"][3:5])
            event["args"] = {**event["args"], "correlation": own}
    return whole


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a_host.async_llm.pt.trace.json", front_end, "front end"),
        ("merged-1700.trace.json", merged, "merges"),
        ("all.json", merged, "merges"),
        ("all.json", merged_with_own_correlations, "merges"),
    ],
)
def test_a_trace_that_is_no_rank_changes_nothing(summary, record, tmp_path, name, make, reason):
    traces = slow_job(4, slow=1)
    for number, trace in enumerate(traces):
        trace.save(tmp_path / f"host_{number}.json")
    before, recorded = summary(tmp_path), record(tmp_path)
    make(traces).save(tmp_path / name)

    after = summary(tmp_path)
    skipped = after["diagnostics"].pop(0)
    assert (skipped["code"], reason in skipped["message"]) == ("file_skipped", True)
    assert after == before
    assert record(tmp_path)["profile"] == recorded["profile"]
    assert record(tmp_path)["files"][-1]["paths"] == [name]
    assert list(roster(summary(tmp_path / name))) == [name]


def test_a_merged_trace_alone_is_read_with_a_warning(summary, tmp_path):
    merged(slow_job(2, slow=1)).save(tmp_path / "all.json")
    assert "ranks_merged" in codes(summary(tmp_path))


def test_a_rank_that_recorded_no_device_work_stays(summary, tmp_path):
    steps_of([1000]).save(tmp_path / "rank0.json")
    front_end([]).save(tmp_path / "rank1.json")
    result = summary(tmp_path)
    assert (list(roster(result).values()), codes(result)) == ([0, 1], ["no_device_events"])


def test_our_own_outputs_are_not_read_back(runlens, summary, record, tmp_path):
    save_job(job_of(lambda rank, *_: 700 if rank == 1 else 300), tmp_path)
    before, recorded = summary(tmp_path), record(tmp_path)
    runlens("trace", tmp_path / "rank-1.json", "--export", tmp_path / "rank-7.json")
    runlens("trace", tmp_path, "--export", tmp_path / "job.json")
    runlens("report", tmp_path, "--html", tmp_path / "rank-8.html")
    (tmp_path / "rank-9.json").write_text(json.dumps(recorded))

    after = summary(tmp_path)
    assert after == before
    assert record(tmp_path) | {"files": []} == recorded | {"files": []}
    assert summary(tmp_path / "rank-7.json")["ranks"][0]["devices"] == before["ranks"][1]["devices"]


def test_a_few_ranks_of_many_are_read_alone(runlens, summary, tmp_path):
    folder = save_job(job_of(lambda rank, *_: 900 if rank == 11 else 500, ranks=20), tmp_path)
    cut = folder / "rank-3.json"
    cut.write_bytes(cut.read_bytes()[:-50])
    few, compared = (
        summary(folder, "--ranks=0,7", "--strict"),
        summary(folder, "--ranks=0,7", "--read-all"),
    )
    assert [found["code"] for found in few["diagnostics"]] == ["ranks_not_read"]
    assert "truncated" in [found["code"] for found in compared["diagnostics"]]
    assert [rank["devices"] for rank in few["ranks"]] == [
        rank["devices"] for rank in compared["ranks"]
    ]
    assert (few["straggler"]["verdict"], compared["straggler"]["rank"]) == ("unknown", 11)
    assert "chosen ranks" in runlens("trace", folder, "--ranks=99", status=2).stderr
    assert "ranks_not_read" not in runlens("trace", folder, "--ranks=0-9").stderr
    steps_of([1000] * 3).save(folder / "unnumbered.json")
    assert "ranks_not_read" not in runlens("trace", folder, "--ranks=0,7").stderr


def ranks_in(record):
    return [rank["rank"] for rank in record["profile"]["ranks"]]


@pytest.mark.parametrize(
    ("first_ns", "apart_ns", "ranks"),
    [
        (17 * 10**17, 60 * 10**9, [0, 0]),
        (17 * 10**17, 10**8, [0, 1]),  # The hosts' clocks may differ by that.
        (10**15, 60 * 10**9, [0, 1]),  # Times since two hosts' boots say nothing.
    ],
)
def test_files_without_a_rank_from_other_times_are_captures(
    summary, record, tmp_path, first_ns, apart_ns, ranks
):
    for number in range(2):
        trace = steps_of([1000] * 3)
        trace.members = {"baseTimeNanoseconds": first_ns + number * apart_ns}
        trace.save(tmp_path / f"host_{number}.json")
    result = summary(tmp_path)
    assert list(roster(result).values()) == ranks
    assert set(codes(result)) == {"rank_assumed"}
    assert ranks_in(record(tmp_path)) == sorted(set(ranks))


def test_each_capture_of_a_job_without_ranks_is_numbered_from_zero(summary, tmp_path):
    for hour in range(2):
        for number, trace in enumerate(slow_job(3, slow=2)):
            trace.members = {"baseTimeNanoseconds": 17 * 10**17 + hour * 3600 * 10**9}
            trace.save(tmp_path / f"host{number}.{hour}.json")
    result = summary(tmp_path)
    assert roster(result) == {f"host{n}.{hour}.json": n for n in range(3) for hour in range(2)}
    assert result["straggler"]["rank"] == 2


@pytest.mark.parametrize(
    ("names", "read"),
    [
        (["version_0/a.json", "version_1/b.json"], ["b.json"]),
        (["fit-training_step.1.json", "fit-validation_step.2.json"], ["fit-training_step.1.json"]),
        (["validation_step.1.json"], ["validation_step.1.json"]),
        (["node0/a.json", "node1/b.json"], ["a.json", "b.json"]),
    ],
)
def test_trace_and_report_read_the_same_files(summary, record, tmp_path, names, read):
    for name in names:
        path = steps_of([1000] * 3).save(tmp_path / name)
        (path.parent / "description.json").write_text('{"runlens_version": "0.2.0"}')
    assert list(roster(summary(tmp_path))) == read
    (traces,) = (group for group in record(tmp_path)["files"] if group["role"] == "trace")
    assert [Path(path).name for path in traces["paths"]] == read


def test_a_twin_is_read_when_the_better_one_is_damaged(summary, record, tmp_path):
    steps_of([1000] * 3).save(tmp_path / "host.trace.json")
    (tmp_path / "host.xplane.pb").write_text("damaged")
    assert list(roster(summary(tmp_path))) == ["host.trace.json"]
    assert ranks_in(record(tmp_path)) == [0]


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("notes.txt", "hello", "it is no kind of file that runlens knows"),
        ("train.yaml", "lr: 1", "it is a config, not a trace"),
        ("a.jsonl", '{"step": 1, "loss": 2}\n', "it is a log in JSON Lines, not a trace"),
    ],
)
def test_a_file_that_is_no_trace_is_told_what_it_is(runlens, tmp_path, name, text, told):
    (tmp_path / name).write_text(text)
    assert told in runlens("trace", tmp_path / name, status=2).stderr
    assert told in runlens("trace", tmp_path, status=2).stderr
