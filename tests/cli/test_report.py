import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def write_events(folder, tag, values, first_step=0):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "events.out.tfevents.1.host").open("wb") as file:
        for step, value in enumerate(values, first_step):
            event = Event(step=step)
            event.summary.value.add(tag=tag, simple_value=value)
            RecordWriter(file).write(event.SerializeToString())


@pytest.fixture
def record(runlens):
    return lambda *flags: json.loads(runlens("report", *flags, "--format", "json").stdout)


def last_values(found):
    return {metric["name"]: metric["last"] for metric in found["metrics"]}


def paths_by_role(found):
    return {(group["role"], group["reason"]): group["paths"] for group in found["files"]}


def codes(found):
    return [entry["code"] for entry in found["diagnostics"]]


def test_torchtitan_has_a_capture_for_each_iteration_and_a_log_for_each_start(
    record, simulate_run, tmp_path
):
    source, out = simulate_run("source", "steps=1"), tmp_path / "outputs"
    for step in (10, 20, 30):
        for rank in (0, 1):
            text = gzip.decompress((source / f"traces/rank-{rank}.json.gz").read_bytes()).decode()
            path = out / f"profile_trace/iteration_{step}/rank{rank}_trace.json"
            write(path, text.replace("ProfilerStep#1", f"ProfilerStep#{step}"))
    write_events(out / "tb/20260101-0900", "loss", [5, 4])
    write_events(out / "tb/20260102-1000", "loss", [3, 2], first_step=2)
    write(out / "llama.toml", "[parallelism]\ndata_parallel_shard_degree = -1\n")
    write(out / "checkpoint/step-10/__0_0.distcp", "weights")
    event = {"step": 1, "pid": 7, "log_type_name": "step_end"}
    write(out / "structured_logs/training.global_rank_0.20260101-090000-AB12CD.jsonl", event)

    found = record(out, "--strict")
    assert last_values(found) == {"loss": 2}
    assert [step["step"] for step in found["profile"]["steps"]] == [10, 20, 30]
    assert [len(rank["cells"]) for rank in found["profile"]["ranks"]] == [3, 3]
    assert found["metrics"][0]["curve"] == [[0, 5], [1, 4], [2, 3], [3, 2]]
    assert (found["world_size"], found["layout"]["dp"]) == (2, 2)
    skipped = paths_by_role(found)["skipped", "no part of a run record"]
    assert [path.split("/")[0] for path in skipped] == ["checkpoint", "structured_logs"]


def test_maxtext_logs_one_metric_twice_under_a_folder_named_for_the_run(record, tmp_path):
    write_events(tmp_path / "tensorboard/run7", "learning/loss", [0.3, 0.2, 0.1])
    for first in (0, 2):
        lines = [json.dumps({"step": float(s), "learning/loss": (3 - s) / 10}) for s in (0, 1, 2)]
        name = f"metrics/metrics_step_{first:06}_to_step_{first + 1:06}.txt"
        write(tmp_path / name, "\n".join(lines[first : first + 2]) + "\n")
    assert last_values(record(tmp_path, "--strict")) == {"learning/loss": 0.1}


def test_of_lightnings_versions_the_last_is_read(record, tmp_path):
    for version in (9, 10):
        folder = tmp_path / f"lightning_logs/version_{version}"
        write(folder / "hparams.yaml", f"width: {version}\nhf_token: abc\n")
        write(folder / "metrics.csv", f"epoch,step,loss,val_acc\n0,49,{version},\n0,49,,0.5\n")
    found = record(tmp_path)
    assert found["config"] == {"width": 10, "hf_token": "REDACTED"}
    assert last_values(found) == {"epoch": 0, "loss": 10, "val_acc": 0.5}
    assert codes(found) == ["several_runs"]
    assert len(paths_by_role(found)["skipped", "of another run"]) == 2


def test_one_process_that_profiled_several_times_is_one_rank(record, simulate_run, tmp_path):
    source = simulate_run("source", "ranks=1", "steps=1") / "traces/rank-0.json.gz"
    trace = json.loads(gzip.decompress(source.read_bytes()))
    del trace["distributedInfo"]
    out = tmp_path / "out"
    for stage, step in (("training", 2), ("training", 7), ("validation", 2), ("test", 3)):
        path = out / f"fit-[Strategy]SingleDeviceStrategy.{stage}_step.{step}.pt.trace.json"
        write(path, json.dumps(trace).replace("ProfilerStep#1", f"ProfilerStep#{step}"))
    found = record(out, "--strict")
    assert [rank["rank"] for rank in found["profile"]["ranks"]] == [0]
    assert [step["step"] for step in found["profile"]["steps"]] == [2, 7]
    assert len(paths_by_role(found)["skipped", "is not of training"]) == 2

    shutil.copy(next(out.glob("*training_step.2*")), out / "other.pt.trace.json")
    assert len(record(out)["profile"]["ranks"]) > 1


def test_arguments_logged_as_json_are_compared_key_by_key(runlens, record, tmp_path):
    for name, rate in (("a", 0.1), ("b", 0.2)):
        arguments = {"notes": "x" * 600, "optim": {"lr": rate}, "hub_token": name, "tags": [1]}
        line = {"metrics": {"loss": 1}, "dimensions": {"args": json.dumps(arguments)}}
        write(tmp_path / name / "metrics.jsonl", line)
    settings = record(tmp_path / "a")["dimensions"]
    assert (settings["args/hub_token"], settings["args/tags"]) == ("REDACTED", "[1]")
    result = json.loads(runlens("diff", tmp_path / "a", tmp_path / "b", "--format=json").stdout)
    assert [(row["before"], row["after"]) for row in result["dimensions"]] == [("0.1", "0.2")]
    assert "args/optim/lr" in result["summary"][0]


def test_a_change_in_the_middle_of_long_logged_text_is_seen(runlens, tmp_path):
    for name in ("a", "b"):
        prompt = "x" * 1000 + name + "x" * 1000
        write(tmp_path / name / "metrics.jsonl", {"metrics": {}, "dimensions": {"prompt": prompt}})
    result = json.loads(runlens("diff", tmp_path / "a", tmp_path / "b", "--format=json").stdout)
    (change,) = result["dimensions"]
    assert change["path"] == "prompt"
    assert len(change["after"]) < 520


def test_a_short_list_of_metrics_starts_with_those_that_matter(runlens, tmp_path):
    details = {f"class_{number}": {"recall": 1, "count": 2} for number in range(20)}
    write(tmp_path / "results.json", details | {"val_loss": 3})
    assert runlens("report", tmp_path).stdout.splitlines()[3].startswith("val_loss")


def test_ludwigs_splits_keep_their_names(record, tmp_path):
    description = {"ludwig_version": "0.10", "command": "ludwig --token abc", "config": {"a": 1}}
    write(tmp_path / "description.json", description)
    write(tmp_path / "model/model_hyperparameters.json", {"a": 2})
    write(tmp_path / "test_statistics.json", {"y": {"accuracy": 0.75, "confusion": [[1]]}})
    write_events(tmp_path / "model/logs/training", "y/loss", [1])
    write_events(tmp_path / "model/logs/validation", "y/loss", [2])
    found = record(tmp_path, "--strict")
    assert last_values(found) == {
        "test/y/accuracy": 0.75,
        "training/y/loss": 1,
        "validation/y/loss": 2,
    }
    assert (found["config"], found["description"]["command"]) == (
        {"a": 1},
        "ludwig --token REDACTED",
    )


def test_parts_that_contradict_each_other(runlens, record, simulate_run):
    run = simulate_run("run")
    write(run / "config.toml", "[parallelism]\ndata_parallel_shard_degree = 64\n")
    gpus = {"0": {"gpu_type": "H100"}}
    described = {"parallelism": {"data_parallel_shard_degree": 32}}
    write(
        run / "description.json",
        {"ludwig_version": "1", "config": described, "compute": {"devices": gpus}},
    )
    messages = " ".join(entry["message"] for entry in record(run)["diagnostics"])
    assert "the config is for a world of 32, but the traces are from a world of 2" in messages
    assert "the traces are from Simulated GPU, but the description lists H100" in messages
    assert "config.toml sets parallelism.data_parallel_shard_degree to 64" in messages
    assert "! The parts of this run disagree" in runlens("report", run).stdout
    assert "parts_disagree" in runlens("report", run, "--strict", status=2).stderr


def test_a_broken_part_is_skipped_and_the_rest_is_read(runlens, record, simulate_run, tmp_path):
    run = simulate_run("run")
    write(run / "config.toml", "not = = toml")
    write(run / "hccl.json", {"status": "initializing"})
    write(run / "traces/rank2_trace.json", "version https://git-lfs.github.com/spec/v1\n")
    found = record(run)
    assert codes(found) == ["file_skipped"] * 3
    assert (found["config"], len(found["profile"]["ranks"])) == (None, 2)
    assert any("Git LFS pointer" in (group["reason"] or "") for group in found["files"])
    assert "not = = toml" in runlens("report", run / "config.toml", status=2).stderr
    (tmp_path / "empty").mkdir()
    assert "no description, config" in runlens("report", tmp_path / "empty", status=2).stderr
    assert "cannot open" in runlens("report", tmp_path / "absent", status=2).stderr


def test_a_saved_record_stands_in_for_its_folder(runlens, simulate_run, tmp_path):
    before, after = simulate_run("before"), simulate_run("after", "tp=2", "seed=2")
    pages = [tmp_path / "folder.html", tmp_path / "record.html"]
    text = runlens("report", before, "--output", tmp_path / "r.json", "--html", pages[0]).stdout
    formats = ["text", "json", "csv", "markdown", "html"]
    diffs = [runlens("diff", before, after, "--format", name).stdout for name in formats]
    shutil.rmtree(before)
    assert runlens("report", tmp_path / "r.json", "--html", pages[1]).stdout == text
    whole, outline = (
        json.loads(re.search('type="application/json">(.*?)</script>', page.read_text())[1])
        for page in pages
    )
    assert whole["timeline"] and outline["timeline"] is None
    for page in whole, outline:
        page["sections"] = [part for part in page["sections"] if part["title"] != "Timeline"]
    assert whole["sections"] == outline["sections"]
    assert diffs == [
        runlens("diff", tmp_path / "r.json", after, "--format", f).stdout for f in formats
    ]


def test_an_output_never_replaces_an_input(runlens, simulate_run):
    run = simulate_run("run")
    before = (run / "metrics.jsonl").read_text()
    assert (
        "part of the input"
        in runlens("report", run, "--output", run / "metrics.jsonl", status=2).stderr
    )
    assert (run / "metrics.jsonl").read_text() == before
    for _ in range(2):
        runlens(
            "report", run, "--output", run / "record.json", "--html", run / "page.html", "--strict"
        )


def test_steps_agree_with_the_trace_command(runlens, record, simulate_run):
    run = simulate_run("run", "ranks=4", "steps=6", "straggler=2", "slowdown=0.2")
    ranks = json.loads(runlens("trace", run / "traces", "--format", "json").stdout)["ranks"]
    profile = record(run)["profile"]
    for index, step in enumerate(profile["steps"]):
        assert step["time_ns"] == max(rank["steps"][index]["time_ns"] for rank in ranks)
        assert sum(step["parts"].values()) == step["time_ns"]
    for rank, row in zip(ranks, profile["ranks"], strict=True):
        assert [cell[1] for cell in row["cells"]] == [step["compute_ns"] for step in rank["steps"]]
        assert sum(cell[4] for cell in row["cells"]) == rank["collective_wait_ns"]
    assert profile["timeline_rank"] == 2


def test_the_page_for_1024_ranks_is_under_5_mb(runlens, tmp_path):
    def event(name, category, ts, dur):
        return {"ph": "X", "name": name, "cat": category, "pid": 0, "tid": 1, "ts": ts, "dur": dur}

    events = [event(f"ProfilerStep#{s}", "user_annotation", s * 1e6, 987654.321) for s in range(64)]
    for offset, name in enumerate(["gemm", "ncclKernel", "Memcpy"]):
        events += [event(name, "kernel", s * 1e6 + offset * 3e5 + 1, 234567.891) for s in range(64)]
    for rank in range(1024):
        write(tmp_path / f"run/rank{rank}.json", events)
    runlens("report", tmp_path / "run", "--html", tmp_path / "page.html", stdout=subprocess.DEVNULL)
    assert 1e6 < (tmp_path / "page.html").stat().st_size < 5e6


def test_hugging_faces_trainer_state_is_a_log_and_a_dataset_is_not(record, tmp_path):
    for step in (50, 100):
        state = {"train_batch_size": 8, "log_history": [{"step": step, "loss": 100 / step}]}
        write(tmp_path / f"checkpoint-{step}/trainer_state.json", state)
    write(tmp_path / "eval_results.json", {"eval_f1": 0.5})
    write(tmp_path / "dialogs.jsonl", '{"id": 1, "text": "private"}\n' * 2)
    found = record(tmp_path, "--strict")
    assert (last_values(found), found["config"]) == ({"eval_f1": 0.5, "loss": 1}, None)
    assert "private" not in json.dumps(found)


def test_secrets_stay_out_of_the_record(record, tmp_path):
    config = {"wandb": {"key": "SECRET"}, "alerts": "https://hooks.slack.com/services/SECRET"}
    write(
        tmp_path / "description.json",
        {"ludwig_version": "1", "dataset": "s3://a:SECRET@b/c", "config": config},
    )
    logged = {"step": 1, "credentials": {"pw": "SECRET"}, "table": "|lr|1|\n|api_key|SECRET|"}
    write(tmp_path / "metrics.jsonl", logged)
    found = record(tmp_path)
    assert "SECRET" not in json.dumps(found)
    assert "|lr|1|" in found["dimensions"]["table"]


def test_a_choice_among_files_is_never_silent(runlens, record, tmp_path):
    for name, text in {"config.yaml": "", "a.yaml": "x: 1", "b.yaml": "x: 2"}.items():
        write(tmp_path / "configs" / name, text)
    found = record(tmp_path / "configs")
    assert (found["config"], codes(found)) == ({"x": 2}, ["file_skipped", "part_guessed"])
    for name in ("adam", "sgd"):
        write(tmp_path / "runs" / name / "hparams.yaml", "x: 1")
    assert "such as adam and sgd; name one" in runlens("report", tmp_path / "runs", status=2).stderr


def test_captures_with_the_same_steps_are_told_apart_by_folder(record, simulate_run, tmp_path):
    runs = [simulate_run("both/a"), simulate_run("both/b", "seed=2", "loader_stall_us=900")]
    apart = [step["time_ns"] for run in runs for step in record(run)["profile"]["steps"]]
    together = [step["time_ns"] for step in record(tmp_path / "both")["profile"]["steps"]]
    assert sorted(together) == sorted(apart)


def test_a_last_step_that_was_cut_short_is_pointed_out(record, tmp_path):
    steps = [(1, 0, 9000), (2, 9000, 50)]
    events = [
        {"ph": "X", "name": f"ProfilerStep#{n}", "ts": ts, "dur": dur} for n, ts, dur in steps
    ]
    write(tmp_path / "trace.json", events)
    assert "short_last_step" in codes(record(tmp_path / "trace.json"))


def test_a_record_whose_keys_were_reordered_still_opens(run_json, tmp_path):
    stored = Path(__file__).parents[1] / "fixtures" / "record_schema_3.json"
    reordered = tmp_path / "record.json"
    reordered.write_text(json.dumps(dict(reversed(json.loads(stored.read_text()).items()))))
    assert run_json("report", reordered)["profile"] == run_json("report", stored)["profile"]


def test_a_stored_record_of_a_run_that_died_opens_whole(run_json):
    stored = Path(__file__).parents[1] / "fixtures" / "record_schema_3_died.json"
    opened = run_json("report", stored)
    for part in ("memory", "hang"):
        assert opened[part] == json.loads(stored.read_text())[part]
