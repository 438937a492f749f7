"""`runlens trend` on histories with a planted change, and with none."""

import json
import random
import shutil

import pytest
from simulator.snapshots import MIB, Training


@pytest.fixture
def history(tmp_path):
    """Writes a run for each value of the loss, with 1% of noise."""

    def write(levels, name="night{}"):
        chance = random.Random(len(levels))
        for i, level in enumerate(levels, 1):
            run = tmp_path / "runs" / name.format(i)
            run.mkdir(parents=True)
            (run / "metrics.jsonl").write_text(
                json.dumps({"step": 1, "loss": level * chance.gauss(1, 0.01)}) + "\n"
            )
            (run / "config.yaml").write_text(f"lr: {level}\n")
        return tmp_path / "runs"

    return write


def changes_of(found, name="loss"):
    (figure,) = [one for one in found["figures"] if one["name"] == name]
    return [change["run"] for change in figure["changes"]]


@pytest.mark.parametrize(
    "levels, changes",
    [
        ([1] * 20, []),
        ([1] * 9 + [2] + [1] * 9, []),
        ([2] + [1] * 12 + [2], []),
        ([1] * 11 + [1.08] * 9, ["night12"]),
        ([1] * 12 + [1.2] * 2, ["night13"]),
        ([1] * 8 + [1.2] * 5 + [3] + [1.2] * 2 + [0.9] * 8, ["night9", "night17"]),
    ],
)
def test_changes_of_level(run_json, history, levels, changes):
    folder = history(levels)
    assert changes_of(run_json("trend", folder)) == changes
    assert changes_of(run_json("trend", *sorted(folder.iterdir()))) == changes


def test_a_drift_is_not_blamed_on_one_run(runlens, run_json, history):
    folder = history([1 + 0.02 * night for night in range(20)])
    (figure,) = run_json("trend", folder)["figures"]
    assert figure["changes"] and all(change["is_drift"] for change in figure["changes"])
    assert "gradual" in runlens("trend", folder).stdout


def test_a_newest_run_with_no_figures_is_named(runlens, history):
    folder = history([1] * 8)
    (folder / "night8/metrics.jsonl").unlink()
    assert "The newest run lacks loss." in runlens("trend", folder).stdout


def test_too_few_runs(runlens, history):
    folder = history([1, 1, 2, 2])
    assert "Cannot tell" in runlens("trend", folder).stdout
    assert "six earlier runs" in runlens("trend", folder, "--fail-if=loss>+5%", status=2).stderr


def test_what_came_with_a_change(runlens, run_json, simulate_run, tmp_path):
    for i in range(10):
        run = simulate_run(f"runs/{i}", f"seed={i}", f"loader_stall_us={3000 * (i >= 6)}")
        (run / "description.json").write_text(
            json.dumps({"runlens_version": "0.3.0", "config": {"workers": 0 if i >= 6 else 4}})
        )
        Training(activation=(30 if i < 4 else 40) * MIB).build().run(2).save(run / "m.pickle")
        runlens("report", run, "--output", tmp_path / f"{i}.json")
    found = run_json("trend", tmp_path / "runs")
    assert (changes_of(found, "step_time"), changes_of(found, "peak_memory")) == (["6"], ["4"])
    (slower,), (larger,) = (figure["changes"] for figure in found["figures"][:2])
    assert [one["path"] for one in slower["settings"]] == ["config.workers"]
    assert slower["parts"][0]["kind"] == "idle"
    assert {part["name"] for part in larger["parts"]} == {"model.py:8", "model.py:9", "model.py:10"}
    assert run_json("trend", *sorted(tmp_path.glob("*.json"))) == found


@pytest.mark.parametrize("newest, status", [(1, 0), (1.2, 1), (0.8, 0)])
def test_a_gate_on_the_newest_run(runlens, history, newest, status):
    folder = history([0.5] * 6 + [1] * 8 + [newest])
    assert (
        "the 8 runs before" in runlens("trend", folder, "--fail-if=loss>+5%", status=status).stdout
    )


@pytest.mark.parametrize("damaged", ["night4", "night12"])
def test_a_run_that_cannot_be_read_keeps_a_gate_from_passing(runlens, history, damaged):
    folder = history([1] * 12)
    shutil.rmtree(folder / damaged)
    (folder / f"{damaged}.json").write_text('{"kind": "runlens_run_record", ')
    (folder / "README.md").write_text("notes")
    assert f"Could not be read: {damaged}." in runlens("trend", folder).stdout
    assert damaged in runlens("trend", folder, "--fail-if=loss>+5%", status=2).stderr


def test_names_stay_text(runlens, history):
    folder = history([1] * 6 + [2] * 6, "=</script>\x1b{}")
    assert "\x1b" not in runlens("trend", folder).stdout
    assert runlens("trend", folder, "--format=html").stdout.count("</script>") == 2
    assert ",=<" not in runlens("trend", folder, "--format=csv").stdout


def shaped_trace(path, batch, step_us, hidden=(), passes=0, nodes=("Mean", "Gelu", "Gelu")):
    calls = {"aten::embedding": [batch, 128], "aten::view": [batch * 128, 512], "aten::add_": [512]}
    calls |= {"aten::gelu": [batch, 128, 2048]}
    events = []
    for step in range(4):
        place = {"ph": "X", "pid": 1, "tid": 1, "ts": step * step_us}
        events.append(
            place | {"cat": "user_annotation", "name": f"ProfilerStep#{step}", "dur": step_us}
        )
        for i, (name, sizes) in enumerate(calls.items()):
            shapes = {"Input Dims": [sizes], "Input type": ["float"]}
            call = {
                "cat": "cpu_op",
                "name": name,
                "ts": step * step_us + 10 * i + 1,
                "dur": 5,
                "args": shapes,
            }
            events += [] if name in hidden else [place | call]
        for i, node in enumerate(passes * nodes):
            done, place_in_pass = divmod(i, len(nodes))
            call = {
                "cat": "cpu_op",
                "name": f"autograd::engine::evaluate_function: {node}Backward",
                "ts": step * step_us + 100 + 10 * i,
                "dur": 5,
                "args": {"Sequence number": 1000 * step + 10 * (done + 1) - place_in_pass},
            }
            events.append(place | call)
    path.write_text(json.dumps({"traceEvents": events}))
    return path


def test_a_compiled_graph_is_no_other_work(run_json, tmp_path):
    def launched_by(operator):
        events = [
            {"cat": "cpu_op", "name": operator, "ts": 10, "dur": 20},
            {"cat": "cuda_runtime", "name": "cudaLaunchKernel", "ts": 12, "dur": 2},
            {"cat": "kernel", "name": "gemm", "ts": 20, "dur": 90, "pid": 0, "tid": 7},
        ]
        common = {"ph": "X", "pid": 9, "tid": 9, "args": {"correlation": 1}}
        file = tmp_path / f"{operator}.json"
        file.write_text(json.dumps({"traceEvents": [common | event for event in events]}))
        return file

    eager = launched_by("aten::mm")
    assert run_json("diff", eager, launched_by("CompiledFunction"))["warnings"] == []
    assert "work differs" in run_json("diff", eager, launched_by("aten::conv2d"))["warnings"][0]


def test_diff_notices_another_batch(run_json, tmp_path):
    small = shaped_trace(tmp_path / "small.json", 4, 1000)
    found = run_json("diff", small, shaped_trace(tmp_path / "large.json", 32, 4000))
    change = found["workload"]
    assert list(change["shapes"].values()) == ["aten::embedding", [4, 128], [32, 128], 8]
    assert (change["work_factor"], change["throughput"]) == (8, 1)
    assert found["summary"][0].startswith("Throughput rose 100")
    graphs = shaped_trace(tmp_path / "graphs.json", 4, 500, ["aten::gelu", "aten::view"])
    assert run_json("diff", small, graphs)["workload"] is None


@pytest.mark.parametrize(("batch", "work"), [(32, "4 times the work"), (8, "the same work")])
def test_diff_counts_accumulated_passes_as_work(run_json, tmp_path, batch, work):
    whole = shaped_trace(tmp_path / "whole.json", 32, 1000, passes=1)
    found = run_json("diff", whole, shaped_trace(tmp_path / "parts.json", batch, 2000, passes=4))
    assert found["workload"]["passes"] == {"before": 1, "after": 4}
    assert found["summary"][0].endswith(f"a step does {work} in 2 times the time.")
    assert run_json("diff", whole, whole)["workload"] is None


def test_compiled_graphs_are_no_passes(run_json, tmp_path):
    eager = shaped_trace(tmp_path / "eager.json", 8, 1000, passes=1)
    graphs = shaped_trace(
        tmp_path / "graphs.json", 8, 900, passes=1, nodes=3 * ["CompiledFunction"]
    )
    assert run_json("diff", eager, graphs)["workload"] is None


def test_passes_without_shapes_give_no_throughput(run_json, tmp_path):
    operators = ["aten::embedding", "aten::view", "aten::add_", "aten::gelu"]
    runs = [shaped_trace(tmp_path / f"{n}.json", 8, 1000, operators, passes=n) for n in (2, 4)]
    found = run_json("diff", *runs)
    assert found["workload"]["work_factor"] is None
    assert "The backward passes of a step went from 2 to 4." in found["warnings"]


def test_a_trend_notices_another_batch(run_json, tmp_path):
    for night in range(10):
        batch = 64 if night > 5 else 16
        shaped_trace(tmp_path / f"{night}.json", batch, 50 * batch + night % 3)
    (change,) = run_json("trend", tmp_path)["figures"][0]["changes"]
    assert (change["run"], change["workload"]["work_factor"], change["is_drift"]) == ("6", 4, False)
