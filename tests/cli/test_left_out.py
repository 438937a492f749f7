"""A gate can fail, but cannot pass, on a figure of which reading left something out."""

import gzip
import json
import os
import shutil
import sqlite3

import pytest
from test_logs import mlflow_run
from test_metrics import write_events
from written_databases import mlflow_tables, save_tables
from written_logs import lines, wandb_file, write
from written_traces import steps_of

STATUS = {"passed": 0, "failed": 1, "not_judged": 2}
GOOD = [2.0] * 12
EXPLODED = [2.0] * 6 + [200.0] * 6


def log_of(losses, start=0):
    return "step,loss\n" + "".join(f"{s},{loss}\n" for s, loss in enumerate(losses, start))


@pytest.fixture
def gate(runlens, tmp_path):
    """Holds a gate on the folder `after` to a verdict, and on its stored record too."""
    write(tmp_path / "before", {"log.csv": log_of(GOOD)})

    def judge(verdict, limit="loss>+5%"):
        runlens("report", tmp_path / "after", "--output", tmp_path / "after.json")
        reasons = set()
        for after in ("after", "after.json"):
            flags = [tmp_path / "before", tmp_path / after, "--fail-if", limit, "--format=json"]
            (found,) = json.loads(runlens("diff", *flags, status=STATUS[verdict]).stdout)["gates"]
            reasons.add(found["reason"])
        (reason,) = reasons
        return reason

    return judge


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("seed1/log.csv", "seed2/log.csv"),
        ("log_1.csv", "log_2.csv"),
        ("rank0/log.csv", "rank1/log.csv"),
        ("version_0/metrics.csv", "version_1/metrics.csv"),
    ],
)
def test_another_seed_or_rank_keeps_a_gate_from_passing(gate, tmp_path, first, second):
    read, other = (first, second) if "rank" in first else (second, first)
    write(tmp_path / "after", {read: log_of(GOOD), other: log_of(EXPLODED)})
    assert "left out" in gate("not_judged")
    write(tmp_path / "after", {read: log_of(EXPLODED), other: log_of(GOOD)})
    gate("failed")
    write(tmp_path / "after", {read: log_of(GOOD), other: log_of(GOOD)})
    gate("passed")


def test_the_other_ranks_of_a_metric_log_are_ranks_of_one_log(gate, tmp_path):
    write(tmp_path / "after", {"log.csv": log_of(EXPLODED), "rank-1/log.csv": log_of(GOOD)})
    gate("failed")
    write(tmp_path / "after", {"log.csv": log_of(GOOD), "rank-1/log.csv": log_of(EXPLODED)})
    assert "rank-1/log.csv" in gate("not_judged")


def test_a_log_that_only_ends_like_another_is_no_copy(gate, tmp_path):
    write(tmp_path / "after", {"a/log.csv": log_of(GOOD), "b/log.csv": log_of([*EXPLODED[1:], 2])})
    assert "several logs" in gate("not_judged")


def test_two_seeds_event_files_in_one_folder(gate, tmp_path):
    write_events(tmp_path / "after/events.out.tfevents.1", enumerate(EXPLODED))
    write_events(tmp_path / "after/events.out.tfevents.2", enumerate(GOOD))
    assert "another run" in gate("not_judged")


@pytest.mark.parametrize(("first", "second", "start"), [("seed1", "seed2", 5), ("run1", "run2", 1)])
def test_a_seed_that_starts_a_little_later_resumes_nothing(gate, tmp_path, first, second, start):
    files = {f"{first}/log.csv": log_of(EXPLODED), f"{second}/log.csv": log_of(GOOD, start)}
    write(tmp_path / "after", files)
    assert "left out" in gate("not_judged")


def rows_of(losses, start=0):
    return lines(*({"step": step, "loss": loss} for step, loss in enumerate(losses, start)))


@pytest.mark.parametrize(
    "files",
    [
        {"log.jsonl": "Starting run 3\n" + rows_of(GOOD)},
        {"log.jsonl": rows_of(EXPLODED) + '{"step": 12, "lo\n' + rows_of(GOOD[5:], 5)},
        {"log.jsonl": rows_of(EXPLODED) + '{"step": 12, "lo' + rows_of(GOOD[5:], 5)},
        {"version_9/metrics.csv": log_of(EXPLODED), "version_10/metrics.csv": log_of(GOOD[5:], 5)},
    ],
    ids=["banner", "killed", "killed and appended to", "lightning"],
)
def test_what_a_healthy_run_leaves_does_not_stop_a_gate(gate, tmp_path, files):
    write(tmp_path / "after", files)
    gate("passed")


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        ([{"step": s // 2, "gpu": s % 2, "loss": 2 + s % 2 + s / 99} for s in range(24)], "gpu_0"),
        ([{"step": s, "dataset": "ab"[s % 2], "loss": 2} for s in range(24)], "a"),
    ],
)
def test_labels_are_found_by_what_they_do(run_json, tmp_path, rows, name):
    names = run_json("metrics", write(tmp_path, {"log.jsonl": lines(*rows)}))["runs"][0]["metrics"]
    assert f"{name}/loss" in names
    assert "loss" not in names


def test_an_abandoned_branch_is_not_left_out_data(gate, tmp_path):
    write(tmp_path / "after", {"log_1.csv": log_of(EXPLODED), "log_2.csv": log_of(GOOD[5:], 5)})
    gate("passed")


@pytest.mark.parametrize("column", ["dataset", "benchmark", "language"])
def test_labels_keep_series_apart(gate, tmp_path, column):
    for folder, second in (("before", 0.8), ("after", 0.4)):
        rows = "".join(f"{step},squad,{second}\n{step},glue,0.8\n" for step in range(8))
        write(tmp_path / folder, {"log.csv": f"step,{column},acc\n{rows}"})
    assert "squad/acc" in gate("not_judged", "acc<-0.01")
    gate("failed", "squad/acc<-0.01")
    gate("passed", "glue/acc<-0.01")


@pytest.mark.parametrize(
    "files",
    [
        {"log.csv": log_of(GOOD) + "12,diverged\n13,2.0\n"},
        {"log.csv": log_of(GOOD) + "12,200,7,7\n13,2.0\n"},
        {"log.jsonl": lines(*({"step": s, "loss": 2} for s in range(12))) + '{"step": 12, "lo'},
        {"log_1.csv": log_of(GOOD), "log_2.csv": b"\x00\x01"},
    ],
    ids=["text", "bad row", "cut row", "unreadable part"],
)
def test_a_log_that_was_read_in_part(gate, tmp_path, files):
    write(tmp_path / "after", files)
    assert "left out" in gate("not_judged")


def test_an_unreadable_trace_keeps_only_the_traces_gates_from_passing(gate, tmp_path):
    for folder in ("before", "after"):
        write(tmp_path / folder, {"log.csv": log_of(GOOD)})
        steps_of([1000, 1004, 998, 1002]).save(tmp_path / folder / "rank0.json")
    gate("passed", "step_time>+5%")
    write(tmp_path / "after", {"rank1.json": b"\0" * 64})
    assert "rank1.json" in gate("not_judged", "step_time>+5%")
    gate("passed")


def database_with_newer_rows(tmp_path):
    """A copy made while MLflow still had it open."""
    live = save_tables(tmp_path / "live.db", mlflow_tables())
    connection = sqlite3.connect(live)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("INSERT INTO metrics VALUES ('loss', 200, 6000, 'latelate', 2, 0)")
    connection.commit()
    (tmp_path / "run").mkdir()
    for suffix in ("", "-wal"):
        shutil.copy(f"{live}{suffix}", tmp_path / f"run/mlflow.db{suffix}")
    connection.close()
    return tmp_path / "run"


def test_a_write_ahead_log_is_read_and_left_as_it_was(run_json, tmp_path):
    folder = database_with_newer_rows(tmp_path)
    files = {path: path.read_bytes() for path in folder.iterdir()}
    assert run_json("metrics", folder, "--strict")["runs"][-1]["metrics"] == {"loss": 200}
    assert run_json("report", folder)["metrics"][0]["last"] == 200
    assert {path: path.read_bytes() for path in folder.iterdir()} == files


def test_a_write_ahead_log_beside_a_compressed_database_is_named(run_json, tmp_path):
    path = database_with_newer_rows(tmp_path) / "mlflow.db"
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert run_json("metrics", path)["diagnostics"][0]["code"] == "log_not_read"


def test_a_deleted_mlflow_run_is_not_the_run(run_json, tmp_path):
    files = mlflow_run("a" * 32, 1700000900000, 1) | mlflow_run("b" * 32, 1700000000000, 2)
    files[f"mlruns/0/{'a' * 32}/meta.yaml"] += "lifecycle_stage: deleted\n"
    write(tmp_path, files)
    assert [run["metrics"]["loss"] for run in run_json("metrics", tmp_path)["runs"]] == [2]
    loss = run_json("report", tmp_path, "--strict")["metrics"][0]
    assert (loss["last"], loss["left_out"]) == (2, None)


def test_wandbs_summary_gives_metrics_and_its_tables_no_settings(run_json, tmp_path):
    table = {"_type": "table-file", "path": "media/table/a.json", "nrows": 3}
    log = wandb_file([{"_step": 0, "loss": 2, "samples": table}], {"loss": 9, "test_acc": 0.5})
    record = run_json("report", write(tmp_path, {"run-a.wandb": log}))
    assert {m["name"]: m["last"] for m in record["metrics"]} == {"loss": 2, "test_acc": 0.5}
    assert record["dimensions"] == {"lr": "0.1"}


@pytest.mark.parametrize(
    ("earlier", "verdict"), [(EXPLODED, "not_judged"), (EXPLODED[:8], "passed"), (GOOD, "passed")]
)
def test_a_finished_run_in_the_same_file_was_not_abandoned(gate, tmp_path, earlier, verdict):
    write(tmp_path / "after", {"log.csv": log_of(earlier) + log_of(GOOD).partition("\n")[2]})
    gate(verdict)


def state_of(losses):
    history = [{"step": step, "loss": loss} for step, loss in enumerate(losses, 1)]
    return json.dumps({"global_step": len(losses), "log_history": history})


@pytest.mark.parametrize(
    ("current", "verdict"), [(EXPLODED, "failed"), ([2.01] * 12, "not_judged"), (GOOD, "passed")]
)
def test_a_checkpoint_left_from_a_longer_run_is_not_the_run(gate, tmp_path, current, verdict):
    stale = "checkpoint-20/trainer_state.json"
    write(
        tmp_path / "after", {stale: state_of([2.0] * 20), "trainer_state.json": state_of(current)}
    )
    os.utime(tmp_path / "after" / stale, (0, 0))
    gate(verdict)


def test_a_comma_at_the_end_of_a_row_loses_nothing(gate, tmp_path):
    rows = "".join(f'{{"step": {step}, "loss": 2.0,}},\n' for step in range(12))
    write(tmp_path / "after", {"log.jsonl": rows})
    gate("passed")
