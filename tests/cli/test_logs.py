"""Logs as trainers, trackers and spreadsheets really leave them, in `metrics` and in `report`."""

import gzip
import json
import sys

import pytest
from test_metrics import Value, write_events
from written_databases import mlflow_tables, nsight_tables, save_tables
from written_logs import lines, wandb_file, write


def codes(result):
    return [found["code"] for found in result["diagnostics"]]


@pytest.fixture
def both(run_json, tmp_path):
    """The last values that `metrics` and `report` agree on, and the diagnostics of `report`."""

    def read(files, folder=""):
        path = write(tmp_path, files) / folder
        (run,) = run_json("metrics", path)["runs"]
        record = run_json("report", path)
        values = {metric["name"]: metric["last"] for metric in record["metrics"]}
        known = {name: value for name, value in values.items() if value is not None}
        assert known.items() <= run["metrics"].items()
        return values, codes(record)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("any.csv", "step,loss\n1,2.5\n2000,1234.75\n"),
        ("any.tsv", "step\tloss\n1\t2.5\n2000\t1234.75\n"),
        ("any.txt", "step|loss\n1|2.5\n2000|1234.75"),
        ("any.csv", "step,loss\r1,2.5\r2000,1234.75\r"),
        ("any.csv", "sep=;\nstep;loss\n1;2,5\n2.000;1.234,75\n"),
        ("any.csv", 'step,loss\n1,2.5\n"2,000","1,234.75"\n'),
        ("any.csv", 'step,loss\n1,"2,5"\n2000,"1234,75"\n'),
        ("any.csv", "step;loss\n1;2,5\n2\u00a0000;1\u202f234,75\n"),
        ("any.csv", "step;loss\n1;2.5\n2'000;1'234.75\n"),
        ("any.csv", "Run 12,,\nepoch,10,\n,,\nGlobal Step,loss,\n1,2.5,\n,,\n2000,1234.75,\n"),
        ("any.csv", 'step,note,loss\n1,"a\n\nstep,b",2.5\n2000,"c\r\nd",1234.75\n'),
        ("any.csv", "step,loss\n1,2.5\nloss,note,step\n1234.75,x,2000\n"),
        ("any.csv", ",train/global_step,loss\n0,1,2.5\n1,2000,1234.75\n"),
        ("any.csv", "loss,time/total_timesteps\n2.5,1\n1234.75,2000\n"),
        ("any.csv", "Step,Metric,Value\n1,loss,2.5\n2000,loss,1234.75\n"),
        ("any.jsonl", lines({"Step": 1, "loss": 2.5}, {"Step": 2000, "loss": 1234.75})),
        ("any.jsonl", lines({"step": "1", "loss": "2.5"}, {"step": "2000", "loss": "1.23475e3"})),
        ("any.jsonl", lines({"iter": 2000, "tag": "loss", "value": 1234.75})),
        ("any.jsonl", '{"step": 1, "loss": 2.5}\r{"step": 2000, "loss": 1234.75}\r'),
        ("any.jsonl", json.dumps([{"step": 1, "loss": 2.5}, {"step": 2000, "loss": 1234.75}])),
        ("any.jsonl", lines({"step": "2000/2400", "loss": "1234.75%"})),
        ("any.csv", "step/max_steps;loss\n1/2400;2,5%\n2000 / 2400;1234,75 %\n"),
        ("any.json", json.dumps([{"step": 2000, "loss": 1234.75}], indent=1)),
        ("trainer_state.json", json.dumps({"log_history": [{"step": 2000, "loss": 1234.75}]})),
    ],
)
def test_every_form_of_a_log_gives_the_same_point(both, run_json, tmp_path, name, text):
    assert both({name: text}) == ({"loss": 1234.75}, [])
    series = run_json("metrics", tmp_path / name, "--series")["runs"][0]["series"]
    assert series["loss"][-1]["step"] == 2000


def test_a_quoted_field_may_be_longer_than_a_part(both):
    note = "line\n" * 100_000
    assert both({"log.csv": f'step,note,loss\n1,a,2\n2,"{note}",1\n'}) == ({"loss": 1}, [])


def test_a_column_twice_is_kept_twice(both):
    assert both({"a.csv": "step,x,x\n1,2,3\n"}) == ({"x": 2, "x#2": 3}, ["column_repeated"])


def test_rows_for_each_metric_keep_their_split(both):
    text = "epoch,split,metric,value\n0,train,loss,1\n0,val,loss,2\n"
    assert both({"a.csv": text})[0] == {"epoch": 0, "train/loss": 1, "val/loss": 2}


def test_a_column_named_value_beside_others_is_a_metric(both):
    assert both({"a.csv": "step,name,value,loss\n1,ppo,2,3\n"})[0] == {"value": 2, "loss": 3}


def test_a_time_for_each_step_is_no_counter(both):
    text = "time/step,epoch,loss\n9,0,2\n3,1,1\n"
    assert both({"a.csv": text})[0] == {"time/step": 3, "epoch": 1, "loss": 1}


def test_a_number_in_text_that_never_changes_stays_a_setting(run_json, tmp_path):
    write(tmp_path, {"a": lines(*({"step": s, "job": "0042", "loss": str(s)} for s in (1, 2)))})
    assert run_json("metrics", tmp_path / "a")["runs"][0]["dimensions"] == {"job": "0042"}


@pytest.mark.parametrize(
    ("last_rows", "loss", "diagnostic"),
    [
        ([{"loss": None, "lr": None, "epoch": 1}], 1, "closing_row"),
        ([{"loss": None, "lr": 0.1}], None, "metric_left_out"),
        ([{"loss": None}], None, "metric_left_out"),
        ([{"loss": None, "lr": None}] * 2, None, "metric_left_out"),
    ],
)
def test_only_one_row_of_nulls_closes_a_log(both, last_rows, loss, diagnostic):
    rows = [{"loss": 2, "lr": 0.1, "epoch": 0}, {"loss": 1, "lr": 0.1, "epoch": 0}, *last_rows]
    values, found = both({"log.jsonl": lines(*({"step": s} | r for s, r in enumerate(rows)))})
    assert (values["loss"], found[0]) == (loss, diagnostic)


def test_a_counter_that_goes_back_to_its_first_value_begins_a_pass(both):
    assert both({"a.csv": "step,loss\n5,9\n6,8\n7,7\n5,3\n"})[0] == {"loss": 3}
    assert both({"a.csv": "step,loss\n5,9\n7,7\n6,3\n"})[0] == {"loss": 7}


def test_steps_that_start_again_in_each_epoch_are_numbered_on(both, run_json, tmp_path):
    text = "epoch,iter,loss\n1,1,9\n1,50,8\n1,100,7\n2,50,6\n2,100,5\n3,50,4\n"
    assert both({"a.csv": text}) == ({"epoch": 3, "loss": 4}, ["steps_continued"])
    points = run_json("metrics", tmp_path, "--series")["runs"][0]["series"]["loss"]
    assert [point["step"] for point in points] == [1, 50, 100, 150, 200, 250]


@pytest.mark.parametrize(
    ("table", "is_one"),
    [
        ("1,0.14943\n2,0.12368\n", True),
        ("1,0.15\n2,0.12\n", True),
        ("1,0.14943\n2,0.12372\n", False),
    ],
)
def test_a_rounded_copy_is_the_same_metric(run_json, tmp_path, table, is_one):
    write_events(tmp_path / "events.out.tfevents.1", [(0, 0.1494312), (1, 0.1236789)])
    write(tmp_path, {"results.csv": "step,loss\n" + table})
    recorded = {
        metric["name"]: metric["last"] for metric in run_json("report", tmp_path)["metrics"]
    }
    assert (recorded == {"loss": pytest.approx(0.1236789)}) == is_one


def test_what_add_hparams_repeats_gives_way_to_the_series(run_json, tmp_path):
    write_events(tmp_path / "events.out.tfevents.1", [(1, 3), (2, 1), (3, 2)])
    write_events(tmp_path / "1700000000.25/events.out.tfevents.2", [(0, 1)])
    write_events(
        tmp_path / "1700000000.25/events.out.tfevents.3", [(0, Value(tag="best", simple_value=1))]
    )
    result = run_json("diff", tmp_path, tmp_path, "--fail-if", "loss>+1%")
    assert result["gates"][0]["verdict"] == "passed"
    metrics = run_json("report", tmp_path)["metrics"]
    assert {row["name"]: row["last"] for row in metrics} == {"best": 1, "loss": 2}


def test_ludwigs_training_statistics(both):
    splits = {"training": {"y": {"loss": [2, 1]}}, "validation": {"y": {"loss": [3, 2.5]}}}
    text = json.dumps({"evaluation_frequency": {"frequency": 1}, "test": {}} | splits, indent=4)
    expected = {"training/y/loss": 1, "validation/y/loss": 2.5}
    assert both({"training_statistics.json": text}) == (expected, [])


def mlflow_run(run_id, start, loss):
    files = {
        "meta.yaml": f"experiment_id: '0'\nrun_id: {run_id}\nstart_time: {start}\n",
        "metrics/loss": f"{start} 9.0 0\n{start + 1} {loss} 1\n",
        "metrics/metrics/map": f"{start} 0.5 1 data 0a1b\n",
        "params/optimizer/name": "adam",
        "params/hub_token": "placeholder",
        "tags/mlflow.user": "me",
    }
    return {f"mlruns/0/{run_id}/{name}": text for name, text in files.items()}


def test_mlflows_folder(both, run_json, tmp_path):
    files = mlflow_run("a" * 32, 1700000900000, 1) | mlflow_run("b" * 32, 1700000000000, 2)
    assert both(files, "mlruns/0/" + "b" * 32) == ({"loss": 2, "metrics/map": 0.5}, [])
    result = run_json("metrics", tmp_path, "--strict")
    assert [run["metrics"]["loss"] for run in result["runs"]] == [1, 2]
    record = run_json("report", tmp_path)
    assert (record["metrics"][0]["last"], codes(record)) == (1, ["several_runs"])
    assert record["dimensions"] == {"hub_token": "REDACTED", "optimizer/name": "adam"}
    assert record["config"] is None


@pytest.mark.parametrize("is_compressed", [False, True])
def test_mlflows_database(run_json, tmp_path, is_compressed):
    path = save_tables(tmp_path / "mlflow.db", mlflow_tables())
    if is_compressed:
        path.write_bytes(gzip.compress(path.read_bytes()))
    runs = run_json("metrics", tmp_path, "--strict")["runs"]
    assert [(run["dimensions"]["mlflow.runName"], run["metrics"]) for run in runs] == [
        ("early", {"loss": 3.5}),
        ("late", {"loss": 1}),
    ]
    record = run_json("report", tmp_path)
    assert (record["metrics"][0]["last"], codes(record)) == (1, ["several_runs"])
    assert record["dimensions"] == {"hub_token": "REDACTED", "lr": "0.1", "mlflow.runName": "late"}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("value", "is_nan"), [(0, 1), (sys.float_info.max, 0)])
def test_a_loss_that_mlflow_stored_as_a_stand_in_has_no_value(run_json, tmp_path, value, is_nan):
    tables = mlflow_tables()
    last = {"run_uuid": "latelate", "step": 2, "value": value, "is_nan": is_nan}
    tables["metrics"].append(tables["metrics"][0] | last)
    result = run_json("metrics", save_tables(tmp_path / "any.sqlite", tables))
    assert [run["metrics"] for run in result["runs"]] == [{"loss": 3.5}, {}]
    assert "metric_left_out" in codes(result)


def test_a_database_that_is_not_mlflows_is_named_as_such(runlens, tmp_path):
    path = save_tables(tmp_path / "run.sqlite", nsight_tables())
    assert "a SQLite database, but not MLflow's" in runlens("metrics", path, status=2).stderr


def test_wandbs_folder(both, run_json, tmp_path):
    data = wandb_file([{"_step": s, "_runtime": s, "loss": 3000 - s} for s in range(3000)])
    run = "wandb/run-20260102_000000-abc"
    files = {
        f"{run}/run-abc.wandb": data,
        f"{run}/files/wandb-summary.json": '{"loss": 1, "best": 7, "_runtime": 9}',
        f"{run}/files/config.yaml": "_wandb:\n  value: {}\nlr:\n  value: 0.1\n",
        "wandb/offline-run-20260101_000000-old/run-old.wandb": wandb_file([{"loss": 5}]),
    }
    assert both(files, run) == ({"best": 7, "loss": 1}, [])
    record = run_json("report", tmp_path)
    assert (record["config"], record["dimensions"]) == ({"lr": 0.1}, {"lr": "0.1"})
    assert (record["metrics"][1]["points"], codes(record)) == (3000, ["several_runs"])

    for damaged, code in (
        (data[:-3], "truncated"),
        (data[:900] + b"?" + data[901:], "bad_checksum"),
    ):
        write(tmp_path, {"damaged": damaged})
        result = run_json("metrics", tmp_path / "damaged")
        assert codes(result) == [code]
        assert result["runs"][0]["metrics"]["loss"] <= 2


def test_datasets_and_our_own_outputs_are_no_logs(runlens, run_json, simulate_run):
    run = simulate_run("run")
    before = run_json("metrics", run)["runs"], run_json("report", run)["metrics"]
    outputs = {
        "series.csv": runlens("metrics", run, "--series", "--format=csv").stdout,
        "metrics.json": runlens("metrics", run, "--format=json").stdout,
        "steps.csv": runlens("trace", run / "traces", "--show=steps", "--format=csv").stdout,
        "results.csv": runlens("report", run, "--format=csv").stdout,
        "train.csv": "id,text\n1,private\n",
        "train.jsonl": lines({"id": 1, "text": "private"}),
    }
    write(run, outputs)
    runlens("metrics", run, "--export", run)
    runlens("report", run, "--output", run / "results.json", "--html", run / "log.html")
    assert (
        run_json("metrics", run)["runs"],
        run_json("report", run, "--strict")["metrics"],
    ) == before


def test_logged_secrets_are_neither_printed_nor_exported(runlens, tmp_path):
    row = {"step": 1, "loss/token": 0.5, "hub_token": "hidden", "db": {"password": 987654}}
    row |= {"args": json.dumps({"api_key": "hidden"}), "url": "https://me:hidden@host/x"}
    write(
        tmp_path, {"run/log.jsonl": lines(row), "run/b.csv": "step,api_key\n1,hidden\n2,987654\n"}
    )
    finished = runlens(
        "metrics", tmp_path / "run", "--series", "--format=json", "--export", tmp_path
    )
    texts = [
        finished.stdout,
        finished.stderr,
        *(path.read_text() for path in tmp_path.glob("*.json")),
    ]
    assert len(texts) == 4
    assert not any("hidden" in text or "987654" in text for text in texts)
    assert json.loads(finished.stdout)["runs"][0]["metrics"]["loss/token"] == 0.5


def test_a_long_series_is_printed_whole(runlens, run_json, tmp_path):
    write(tmp_path, {"a.csv": "epoch,x\n" + "".join(f"{i},{i}\n" for i in range(5000))})
    text = runlens("metrics", tmp_path, "--series", "--format=json").stdout
    assert text == json.dumps(json.loads(text), indent=2) + "\n"
    assert len(json.loads(text)["runs"][0]["series"]["x"]) == 5000
    rows = runlens("metrics", tmp_path, "--series", "--format=csv").stdout.splitlines()
    assert len(set(rows)) == len(rows) == 10_001


def test_a_config_as_xlml_writes_it_today(runlens, run_json, tmp_path):
    write_events(tmp_path / "tb/events.out.tfevents.1", [(1, 2)])
    summary = {"file_location": str(tmp_path / "tb"), "use_vertex_tensorboard": True}
    write(tmp_path, {"c.json": json.dumps({"tensorboard_summary": summary})})
    assert codes(run_json("metrics", "--config", tmp_path / "c.json")) == ["aggregation_assumed"]
    profile = {"profile": {"file_location": str(tmp_path / "tb")}}
    write(
        tmp_path, {"c.json": json.dumps(profile), "tb/a/1.xplane.pb": "x", "tb/b/2.xplane.pb": "x"}
    )
    failure = runlens("metrics", "--config", tmp_path / "c.json", status=2).stderr
    assert "a/1.xplane.pb: its content is not profile" in failure


@pytest.mark.parametrize("order", [1, -1])
def test_splits_that_share_a_column_are_kept_apart(both, order):
    rows = [("train", 2, ""), ("val", 3, 0.5)][::order]
    text = "".join(f"{e},{name},{loss / e},{acc}\n" for e in (1, 2) for name, loss, acc in rows)
    text = text.replace("2,val", "2,Val")
    expected = {"epoch": 2, "train/loss": 1, "val/loss": 1.5, "acc": 0.5}
    assert both({"log.csv": "epoch,phase,loss,acc\n" + text}) == (expected, [])


def test_a_split_that_turns_null_ends_at_nan(both):
    losses = {"train": [3, 2, None], "val": [4, 3, 2]}
    rows = [
        {"step": i, "split": name, "loss": losses[name][i]} for i in range(3) for name in losses
    ]
    assert both({"log.jsonl": lines(*rows)})[0] == {"train/loss": None, "val/loss": 2}


def test_phases_that_follow_each_other_are_one_series(both):
    text = lines(
        {"step": 1, "phase": "warmup", "loss": 2}, {"step": 2, "phase": "train", "loss": 1}
    )
    assert both({"log.jsonl": text}) == ({"loss": 1}, [])


@pytest.mark.parametrize(("step", "values"), [(1, {"a/loss": 3, "b/loss": 4}), (2, {"loss": 4})])
def test_a_log_of_several_runs_is_told_from_a_resumed_one(both, step, values):
    assert both({"log.csv": f"run,step,loss\na,1,3\nb,{step},4\n"}) == (values, [])


@pytest.mark.parametrize(
    ("end", "loss", "found"), [("1", 1.95, ["truncated"]), ("1.90", 1.9, []), ("1\n", 1, [])]
)
def test_a_number_that_the_end_of_the_file_cut_is_not_counted(both, end, loss, found):
    text = "step,loss\n" + "".join(f"{step},1.95\n" for step in range(12)) + "12," + end
    assert both({"log.csv": text}) == ({"loss": loss}, found)


SORTED_AS_TEXT = sorted(f"{step},{200 / step}\n" for step in range(10, 201, 10))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.csv", "Step,loss\n1/2,2\n2/2,1\n"),
        ("log.csv", "step,loss\n1,tensor(2.5)\n2,\"tensor(1., device='cuda:0')\"\n"),
        ("log.jsonl", lines({"step": 1, "loss": "np.float32(1.0)"})),
        ("log.csv", "step;loss\n500;3\n1.000;2\n1.500;1\n"),
        ("log.csv", "step,loss\n" + "".join(SORTED_AS_TEXT)),
        ("log.csv", "\ufeffstep,loss\n1,2\n\ufeffloss,step\n1,2\n"),
        ("log.jsonl", '\ufeff{"step": 1, "loss": 2}\n\ufeff{"step": 2, "loss": 1}\n'),
        ("frame.json", '{"step":{"0":10,"1":20,"2":30},"loss":{"0":2.0,"1":1.0,"2":null}}'),
    ],
)
def test_what_python_and_the_shell_make_of_a_log(both, name, text):
    assert both({name: text}) == ({"loss": 1}, [])


def test_a_resumed_run_need_not_log_the_same_steps_again(run_json, tmp_path):
    path = write(tmp_path, {"log.csv": "step,loss\n10,3\n20,2\n30,1\n40,1\n25,5\n35,6\n"})
    (loss,) = run_json("report", path)["metrics"]
    assert (loss["last"], loss["last_step"]) == (6, 35)


def test_a_spreadsheets_error_is_no_number(both):
    assert both({"log.csv": "step,loss,lr\n1,2,1\n2,#NUM!,1\n"})[0] == {"loss": None, "lr": 1}


def test_a_step_that_cannot_be_read_is_quoted(runlens, tmp_path):
    path = write(tmp_path, {"log.csv": "step,loss\n500,2\n1k,1\n"})
    assert "its step, '1k', is no whole number" in runlens("metrics", path).stderr


def test_a_secret_in_a_row_of_its_own_is_not_quoted(runlens, tmp_path):
    path = write(tmp_path, {"log.csv": "step,name,value\n1,hf_token,s3cr3t\n1,loss,2\n"})
    finished = runlens("report", path, "--format=json", "--strict")
    assert "s3cr3t" not in finished.stdout + finished.stderr


def test_jupyters_copy_of_a_log_is_no_second_log(both):
    files = {
        "log.csv": "step,loss\n1,1\n",
        ".ipynb_checkpoints/log-checkpoint.csv": "step,loss\n1,5\n",
    }
    assert both(files) == ({"loss": 1}, [])


def test_of_trainers_states_the_furthest_is_read(run_json, tmp_path):
    steps = {"checkpoint-90": 90, "checkpoint-200": 200, "checkpoint-best": 120}
    states = {
        f"{folder}/trainer_state.json": json.dumps(
            {"global_step": step, "log_history": [{"step": step, "loss": 1 / step}]}, indent=2
        )
        for folder, step in steps.items()
    }
    assert run_json("report", write(tmp_path, states))["metrics"][0]["last_step"] == 200


def test_other_parts_of_a_run_are_no_fault_among_logs(run_json, tmp_path):
    device = {"device_id": "0", "rank_id": "0"}
    table = {"server_list": [{"server_id": "10.0.0.1", "device": [device]}]}
    kernels = "Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp\nKERNEL_DISPATCH,1,k,1,2\n"
    files = {"rank_table.json": json.dumps(table), "1_kernel_trace.csv": kernels}
    write(tmp_path, files | {"metrics.jsonl": '{"step": 1, "loss": 2}\n'})
    found = run_json("metrics", tmp_path)
    assert (found["runs"][0]["metrics"]["loss"], codes(found)) == (2, [])
