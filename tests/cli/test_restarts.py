"""Every command and every aggregate leaves out the branch that a restart abandoned."""

import json
import random
import statistics

import pytest
from test_logs import codes
from test_metrics import Value, write_events
from written_logs import lines, write


def as_csv(folder, points):
    write(folder, {"log.csv": "step,loss\n" + "".join(f"{s},{v}\n" for s, v in points)})


def starts_of(points):
    starts = [i for i, point in enumerate(points) if i == 0 or point[0] <= points[i - 1][0]]
    return [points[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def as_numbered_files(folder, points):
    for number, part in enumerate(starts_of(points), 9):
        rows = ({"step": step, "loss": value} for step, value in part)
        write(folder, {f"log_{number}.jsonl": lines(*rows)})


def as_json_lines(folder, points):
    write(folder, {"log.jsonl": lines(*({"step": s, "loss": v} for s, v in points))})


def as_dated_folders(folder, points):
    names = [
        "Jan31_23-00-00_podx",
        "Feb01_02-00-00_poda",
        "Feb01_09-00-00_podq",
        "Mar02_00-00-00_b",
    ]
    for name, part in zip(names, starts_of(points), strict=False):
        write_events(folder / "runs" / name / "events.out.tfevents.1", part)


def as_events(folder, points):
    write_events(folder / "events.out.tfevents.1", points)


def as_mlflow(folder, points):
    text = "".join(f"{1700000000000 + i} {v} {s}\n" for i, (s, v) in enumerate(points))
    write(folder, {"meta.yaml": "run_id: a\n", "metrics/loss": text})


def restarted_run(seed):
    """What is logged by a run that falls back to checkpoints, and the points that stand."""
    generator = random.Random(seed)
    logged, standing, start = [], {}, 1
    for _ in range(generator.randint(2, 4)):
        standing = {step: value for step, value in standing.items() if step < start}
        length = generator.randint(6, 30)
        for step in range(start, start + length):
            standing[step] = generator.randint(1, 999) / 8
            logged.append((step, standing[step]))
        start += generator.randint(2, length - 2)
    return logged, list(standing.values())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "save", [as_csv, as_json_lines, as_numbered_files, as_dated_folders, as_events, as_mlflow]
)
def test_all_commands_count_the_points_that_stand(run_json, tmp_path, save, seed):
    logged, standing = restarted_run(seed)
    folder = tmp_path / ("a" * 32)
    save(folder, logged)
    record = run_json("report", folder)
    assert codes(record) == ["steps_replaced"]
    for aggregate, expected in [
        ("last", standing[-1]),
        ("average", statistics.mean(standing)),
        ("median", statistics.median(standing)),
    ]:
        result = run_json("metrics", folder, "--aggregate", aggregate)
        assert codes(result) == ["steps_replaced"]
        assert result["runs"][0]["metrics"]["loss"] == pytest.approx(expected)
        assert record["metrics"][0][aggregate] == pytest.approx(expected)


@pytest.mark.parametrize("first_file", [23, 20])
def test_a_sparse_series_loses_its_abandoned_points_too(run_json, tmp_path, first_file):
    rows = [{"step": step, "loss": 1} for step in [*range(1, 21), 11, 12, 13]]
    rows[9]["acc"], rows[19]["acc"] = 0.5, 0.1
    write(tmp_path, {"1.jsonl": lines(*rows[:first_file]), "2.jsonl": lines(*rows[first_file:])})
    assert run_json("report", tmp_path)["metrics"][0]["last"] == 0.5
    for flags in ([], ["--include", "acc"]):
        assert run_json("metrics", tmp_path, *flags)["runs"][0]["metrics"]["acc"] == 0.5


def test_checkpoints_that_are_scored_afterwards_are_no_restart(run_json, tmp_path):
    rows = [{"step": s, "loss": s} | ({"val": s} if s % 20 == 0 else {}) for s in range(1, 101)]
    write(tmp_path, {"log.jsonl": lines(*rows, {"step": 40, "val": 4}, {"step": 60, "val": 6})})
    result = run_json("metrics", tmp_path, "--strict")
    assert result["runs"][0]["metrics"] == {"loss": 100, "val": 100, "step": 100}


@pytest.mark.parametrize("steps", [[1, 2, 4, 3, 5, 6], [6, 5, 4, 3, 2, 1], [4, 1, 6, 2, 5, 3, 0]])
def test_rows_out_of_order_are_no_restart(run_json, tmp_path, steps):
    as_csv(tmp_path, [(step, step) for step in steps])
    result = run_json("metrics", tmp_path, "--aggregate=average", "--strict")
    assert result["runs"][0]["metrics"]["loss"] == statistics.mean(steps)


def test_an_earlier_runs_validation_is_not_shown_in_silence(run_json, tmp_path):
    first = [(step, Value(tag=tag, simple_value=1)) for step in range(5) for tag in ("loss", "val")]
    write_events(tmp_path / "events.out.tfevents.1", first)
    write_events(tmp_path / "events.out.tfevents.2", [(0, 3), (1, 2)])
    for command in ("metrics", "report"):
        assert "several_runs" in codes(run_json(command, tmp_path))


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--include", "train/"], {"train/loss": 1.5}),
        (["--include", "val/loss"], {"val/loss": 3.5}),
        (["--exclude", "val", "--exclude", "step"], {"train/loss": 1.5}),
        (["--exclude", "loss", "--exclude", "step"], {"train/loss": 1.5, "val/loss": 3.5}),
    ],
)
def test_filters_see_the_final_names_and_change_no_value(run_json, tmp_path, flags, kept):
    write(tmp_path, {"log.csv": "step,split,loss\n1,train,1\n2,train,2\n2,val,3\n4,val,4\n"})
    assert (
        run_json("metrics", tmp_path, "--aggregate=average", *flags)["runs"][0]["metrics"] == kept
    )


@pytest.mark.parametrize("rows", [50, 5000])  # The longer logs outgrow a glance at their heads.
@pytest.mark.parametrize("flags", [[], ["--include", "loss"]])
def test_numbered_folders_are_joined_only_where_they_go_on(runlens, tmp_path, rows, flags):
    for version, first in enumerate([0, 0, rows, 0]):
        lines = [f"{step},{version}.25,0.5\n" for step in range(first, first + rows)]
        (tmp_path / f"version_{version}").mkdir()
        (tmp_path / f"version_{version}/metrics.csv").write_text("step,loss,acc\n" + "".join(lines))
    command = ["metrics", tmp_path, "--aggregate", "average", "--format", "json", *flags]
    runs = json.loads(runlens(*command).stdout)["runs"]
    assert [run["metrics"]["loss"] for run in runs] == [0.25, 1.75, 3.25]
    assert all(("acc" in run["metrics"]) == (not flags) for run in runs)
