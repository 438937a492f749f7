"""`trace --show events` and `host_events`."""

import csv
import io
import json

from written_traces import Trace, job_of, save_job, steps_of


def rows_of(runlens, *arguments, view="events", **options):
    printed = runlens("trace", *arguments, "--show", view, "--format=csv", **options).stdout
    return list(csv.DictReader(io.StringIO(printed)))


def test_a_row_has_its_launch_operator_shapes_and_step(runlens, tmp_path):
    trace = Trace()
    trace.step(7, 100, 100)
    trace.host("forward", 101, 50, "user_annotation")
    trace.host("aten::linear", 105, 20)
    trace.host("aten::mm", 109, 5, **{"Input Dims": [[2, 3], [3, 4]]})
    trace.kernel("=gemm", 110, 120.001, 30.5)
    trace.kernel("stray", None, 300, 1)
    path = trace.save(tmp_path / "a.json")
    first, second = rows_of(runlens, path)
    assert first == {
        "rank": "0", "event": "5", "name": "'=gemm", "type": "computation", "category": "matmul",
        "device": "0", "stream": "7", "start_ns": "120001", "duration_ns": "30500", "step": "7",
        "correlation": "1", "launch": "cudaLaunchKernel", "launch_event": "4",
        "launch_start_ns": "110000", "launch_duration_ns": "1000", "operator": "aten::mm",
        "operator_event": "3", "shapes": "[[2,3],[3,4]]", "annotation": "forward", "bytes": "",
        "phase": "forward", "module": "", "file": "", "line": "",
    }  # fmt: skip
    assert [second[key] for key in ("step", "launch", "operator", "shapes")] == [""] * 4
    host = rows_of(runlens, path, view="host_events")
    assert [row["parent_event"] for row in host] == ["", "0", "1", "2", "3"]
    assert {(row["step"], row["device_ns"]) for row in host} == {("7", "30500")}


def test_an_event_is_placed_in_the_users_own_code(runlens, tmp_path):
    trace = Trace()
    frames = [
        "train.py(40): main",
        "nn.Module: Block_0",
        "models/block.py(12): forward",
        "torch/nn/modules/linear.py(124): forward",
        "/opt/lib/python3.12/site-packages/peft/lora.py(7): forward",
        "<built-in function linear>",
    ]
    for depth, name in enumerate(frames):
        trace.host(name, 10 + depth, 100 - 2 * depth, "python_function")
    trace.kernel("gemm", 30, 200, 5, "aten::mm")
    (row,) = rows_of(runlens, trace.save(tmp_path / "a.json"))
    assert (row["module"], row["file"], row["line"]) == ("Block_0", "models/block.py", "12")


def test_ranks_come_in_order_and_can_be_chosen(runlens, tmp_path):
    folder = save_job(job_of(lambda *_: 100, steps=3, ranks=12), tmp_path)
    assert [int(row["rank"]) for row in rows_of(runlens, folder)[::6]] == list(range(12))
    chosen = rows_of(runlens, folder, "--ranks=10", "--steps=1")
    assert [(row["rank"], row["step"]) for row in chosen] == [("10", "1")] * 2
    assert (
        "chosen ranks" in runlens("trace", folder, "--show=events", "--ranks=12", status=2).stderr
    )


def test_many_rows_in_each_format_and_from_a_pipe(runlens, tmp_path):
    path = steps_of([1000] * 4096).save(tmp_path / "a.json")
    rows = rows_of(runlens, "-", input=path.read_text())
    whole = json.loads(runlens("trace", path, "--show=events", "--format=json").stdout)
    assert [str(row["start_ns"]) for row in whole["events"]] == [row["start_ns"] for row in rows]
    assert len(rows) == 8192 and whole["diagnostics"] == []
    assert "no step 9999" in runlens("trace", path, "--show=events", "--steps=9999").stderr
    assert "and 8189 more" in runlens("trace", path, "--show=events", "--top=3").stdout
    assert "no other view" in runlens("trace", path, "--show=events,idle", status=2).stderr


def test_a_copy_has_its_bytes(runlens, tmp_path):
    trace = Trace()
    trace.kernel("Memcpy HtoD (Pinned -> Device)", 1, 5, 2, args={"bytes": 4096})
    assert rows_of(runlens, trace.save(tmp_path / "a.json"))[0]["bytes"] == "4096"
