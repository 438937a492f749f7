import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

GLOO_JOB = Path(__file__).parents[1] / "fixtures/gloo_job"


@pytest.fixture
def simulate(build, tmp_path):
    def run(name, *settings):
        command = [
            build / "benchmarks/simulator/simulate",
            tmp_path / name,
            "noise=0.01",
            "layers=4",
        ]
        subprocess.run([*command, *settings], check=True)
        return tmp_path / name / "traces"

    return run


def test_a_recorded_job_with_a_planted_sleep(runlens, summary):
    result = summary(GLOO_JOB, "--strict")
    (found,) = result["straggler"]["stragglers"]
    assert (found["rank"], found["arrived_last"], found["collectives"]) == (2, 8, 8)
    assert found["causes"][0]["name"] == "load_batch"
    assert found["causes"][0]["time_ns"] == pytest.approx(8 * 50e6, rel=0.05)
    assert "! Rank 2 is a straggler" in runlens("trace", GLOO_JOB).stdout


def test_waits_are_followed_across_groups_to_a_located_root(summary, simulate, tmp_path):
    traces = simulate("job", "ranks=8", "tp=2", "straggler=5", "slowdown=0.1")
    devices = [{"device_id": rank, "rank_id": rank} for rank in range(8)]
    (tmp_path / "t.json").write_text(
        json.dumps({"server_list": [{"server_id": "s", "device": devices}]})
    )
    (tmp_path / "c.yaml").write_text("parallel_config: {model_parallel: 2}")
    result = summary(traces, "--rank-table", tmp_path / "t.json", "--config", tmp_path / "c.yaml")
    (found,) = result["straggler"]["stragglers"]
    assert (found["rank"], found["followers"], found["server"], found["device_id"]) == (
        5,
        [1, 3, 4, 7],
        "s",
        5,
    )
    assert (found["coordinates"]["tp"], found["coordinates"]["dp"]) == (1, 2)
    assert found["causes"][0]["name"].startswith("cutlass::Kernel2<")
    assert {row["group_size"] for row in result["collectives"]} == {2, 4}


def test_clocks_are_estimated_and_an_export_is_aligned(summary, simulate, tmp_path):
    traces = simulate("job", "ranks=4", "tp=2", "steps=2", "clock_offset_us=9000")
    truth = [
        r["clock_offset_ns"]
        for r in json.loads((traces.parent / "truth.json").read_text())["ranks"]
    ]
    assert [r["waits"][0]["clock_offset_ns"] for r in summary(traces)["ranks"]] == [
        t - truth[0] for t in truth
    ]

    summary(traces, "--ranks", "2-3", "--export", tmp_path / "out.json")
    events = json.loads((tmp_path / "out.json").read_text())["traceEvents"]
    names = {event["args"]["name"] for event in events if event["name"] == "process_name"}
    assert {name.split(":")[0] for name in names} == {"rank 2", "rank 3"}
    ends = {}
    for event in events:
        if event["name"].startswith("ncclDev"):
            ends.setdefault(event["pid"], event["ts"] + event["dur"])
    assert len(ends) == 2
    assert max(ends.values()) - min(ends.values()) < 0.01


def test_captures_are_told_apart_and_a_damaged_rank_spoils_nothing(summary, simulate, tmp_path):
    healthy = simulate("job/a", "ranks=4", "steps=6")
    assert summary(healthy)["straggler"]["verdict"] == "none"
    shutil.copytree(GLOO_JOB, tmp_path / "job/b")
    result = summary(tmp_path / "job")
    assert [capture["rank"] for capture in result["captures"]] in ([None, 2], [2, None])
    assert result["straggler"]["rank"] == 2

    slow = simulate("slow", "ranks=5", "steps=6", "straggler=1")
    (slow / "rank-3.json.gz").write_bytes((slow / "rank-3.json.gz").read_bytes()[:9000])
    (slow / "rank-4.json.gz").write_text("lost")
    result = summary(slow)
    assert result["straggler"]["rank"] == 1
    found = {diagnostic["code"] for diagnostic in result["diagnostics"]}
    assert found == {"truncated", "file_skipped", "ranks_missing"}


@pytest.fixture
def mpirun(build):
    if not (build / "examples/cli/runlens-mpi").exists():
        pytest.skip("needs Open MPI")
    local = (
        "--allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo -n 3"
    )
    # Open MPI's own start-up leaks.
    variables = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}

    def run(*flags, through=(), name="trace"):
        tool = build / "examples/cli/runlens"
        command = ["mpirun", *local.split(), *through, tool, name, *flags]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, env=variables)

    return run


@pytest.mark.parametrize("flags", [[], ["--show", "all", "--format", "json"]])
def test_three_processes_print_what_one_does(runlens, mpirun, simulate, flags):
    job = simulate("job", "ranks=4", "steps=3", "straggler=2").parent
    (job / "notes.txt").write_text("no trace")
    together, alone = mpirun(job, *flags), runlens("trace", job, *flags)
    assert (together.returncode, together.stdout) == (0, alone.stdout)
    assert together.stderr.count("notes.txt: it is no kind of file") == 1


@pytest.mark.parametrize(
    "words",
    [["advise"], ["predict", "--change=rank:2=typical"], ["trace", "--show=critical_path"]],
)
def test_three_processes_build_the_graph_that_one_does(runlens, mpirun, simulate, words):
    job = simulate("job", "ranks=4", "steps=4", "straggler=2")
    flags = [job, *words[1:], "--format=json"]
    together, alone = mpirun(*flags, name=words[0]), runlens(words[0], *flags)
    assert alone.stdout.startswith("{")
    assert (together.returncode, together.stdout) == (0, alone.stdout)


@pytest.mark.parametrize("call", ['"$@"', 'exec "$@"'])
def test_one_rank_of_another_program_works_alone(runlens, mpirun, sample, call):
    script = f'if [ "$OMPI_COMM_WORLD_RANK" = 1 ]; then {call}; fi'
    finished = mpirun(sample, through=["sh", "-c", script, "train"])
    assert (finished.returncode, finished.stdout) == (0, runlens("trace", sample).stdout)


def test_a_failure_in_one_process_ends_the_job(mpirun, tmp_path):
    shutil.copy(GLOO_JOB / "rank-0.json.gz", tmp_path / "a.json.gz")
    finished = mpirun(tmp_path / "a.json.gz", tmp_path / "absent.json")
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr.count("absent.json: cannot open") == 1
