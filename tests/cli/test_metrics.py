"""Event files are written and read by TensorBoard's own code."""

import gzip
import hashlib
import json
import math
import os
import random
import struct
from fractions import Fraction

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_file_loader import EventFileLoader
from tensorboard.compat.proto import event_pb2, summary_pb2, tensor_pb2
from tensorboard.plugins.hparams import summary_v2 as hparams
from tensorboard.summary.writer.record_writer import RecordWriter
from tensorboard.util import tensor_util

Value = summary_pb2.Summary.Value
DTYPES = "float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool".split()
FIELDS = {
    "float16": "half_val",
    "float32": "float_val",
    "float64": "double_val",
    "int64": "int64_val",
}
FIELDS |= {"uint32": "uint32_val", "uint64": "uint64_val", "bool": "bool_val"}


def plugin(name):
    return {"plugin_data": {"plugin_name": name}}


def write_events(path, steps):
    """`steps` are pairs of a step and a Value, or of a step and a number for the tag `loss`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        writer = RecordWriter(file)
        writer.write(event_pb2.Event(file_version="brain.Event:2").SerializeToString())
        for step, value in steps:
            value = value if isinstance(value, Value) else Value(tag="loss", simple_value=value)
            event = event_pb2.Event(wall_time=1e9 + step, step=step, summary={"value": [value]})
            writer.write(event.SerializeToString())
    return path


def tensorboard_series(path):
    series = {}
    for event in EventFileLoader(str(path)).Load():
        for value in event.summary.value:
            number = float(tensor_util.make_ndarray(value.tensor).item())
            point = {"step": event.step, "value": number if math.isfinite(number) else None}
            series.setdefault(value.tag, []).append(point | {"wall_time": event.wall_time})
    return series


@pytest.fixture
def metrics(runlens):
    def run(*arguments, **options):
        return json.loads(runlens("metrics", *arguments, "--format", "json", **options).stdout)

    return run


def values(result):
    return [run["metrics"] for run in result["runs"]]


def codes(result):
    return [found["code"] for found in result["diagnostics"]]


def test_every_dtype_restarts_nan_and_metadata_once_agree_with_tensorboard(metrics, tmp_path):
    steps = []
    for index, (step, number) in enumerate([(1, 100), (2, -3), (3, 0), (2, 1.5), (4, math.nan)]):
        for dtype in DTYPES:
            fits = "float" in dtype or (number == number and (number >= 0 or dtype[0] == "i"))
            array = np.array(number if fits else 7).astype(dtype)
            kind = tensor_util.make_tensor_proto(array).dtype if dtype[:4] != "uint" else None
            kind = kind or {"uint8": 4, "uint16": 17, "uint32": 22, "uint64": 23}[dtype]
            listed = array.view("uint16") if dtype == "float16" else array
            tensors = {"raw": {"tensor_content": array.tobytes()}}
            if dtype not in ("uint32", "uint64"):  # TensorBoard cannot read their lists.
                tensors["listed"] = {FIELDS.get(dtype, "int_val"): [listed.item()]}
            for form, fields in tensors.items():
                tensor = tensor_pb2.TensorProto(dtype=kind, **fields)
                metadata = plugin("scalars") if index == 0 else None
                steps.append((step, Value(tag=f"{dtype}/{form}", tensor=tensor, metadata=metadata)))
        steps.append((step, number))
    path = write_events(tmp_path / "events", steps)
    assert metrics(path, "--series")["runs"][0]["series"] == tensorboard_series(path)


def test_what_tensorboard_cannot_read_back(metrics, tmp_path):
    tensors = {
        "bfloat16": {"dtype": 14, "half_val": [0xC040]},
        "uint32": {"dtype": 22, "uint32_val": [2**32 - 1]},
        "uint64": {"dtype": 23, "uint64_val": [2**63]},
        "no_value": {"dtype": 1, "tensor_shape": {"dim": [{"size": 1}]}},
        "vector": {"dtype": 1, "tensor_shape": {"dim": [{"size": 2}]}, "float_val": [1, 2]},
    }
    steps = [(0, Value(tag=k, tensor=v, metadata=plugin("scalars"))) for k, v in tensors.items()]
    result = metrics(write_events(tmp_path / "events", steps))
    assert values(result) == [{"bfloat16": -3, "uint32": 2**32 - 1, "uint64": 2**63, "no_value": 0}]
    assert codes(result) == ["bad_record"]


def test_text_and_hparams_are_dimensions(metrics, tmp_path):
    def text(words, metadata):
        return Value(tag="note", tensor={"dtype": 7, "string_val": words}, metadata=metadata)

    settings = hparams.hparams_pb({"lr": 0.5, "optimizer": "adam", "tied": True}).value[0]
    image = Value(tag="image", tensor={"dtype": 1, "float_val": [1]}, metadata=plugin("images"))
    steps = [text([b"old"], plugin("text")), text([b"new", b"x"], None), settings, image]
    run = metrics(write_events(tmp_path / "events", enumerate(steps)))["runs"][0]
    assert run["dimensions"] == {"note": "new", "lr": "0.5", "optimizer": "adam", "tied": "true"}
    assert run["metrics"] == {}


def test_a_folder_is_a_run_and_a_resume_has_a_policy(metrics, tmp_path):
    write_events(tmp_path / "train/events.out.tfevents.1", [(1, 8), (2, 4), (3, 6), (4, 6)])
    write_events(tmp_path / "train/events.out.tfevents.2", [(2, 1), (2, 2)])
    write_events(tmp_path / "valid/events.out.tfevents.1", [(10, 1), (10, 2)])
    assert values(metrics(tmp_path)) == [{"loss": 2}, {"loss": 2}]
    for flags, loss in [
        ("--aggregate=median", 2),
        ("--resume=keep_all", 6),
        ("--resume=keep_all --aggregate=average", 4.5),
        ("--resume=keep_all --aggregate=median", 5),
        ("--resume=keep_all --aggregate=average --warmup-steps=3", 6),
        ("--resume=replace", 2),
        ("--resume=replace --aggregate=average", 5),
    ]:
        assert values(metrics(tmp_path, *flags.split()))[0] == {"loss": loss}


def test_non_finite_points_are_counted_and_left_out(metrics, tmp_path):
    path = write_events(tmp_path / "events", enumerate([1, math.nan, 3, math.inf]))
    for how in ("average", "median"):
        result = metrics(path, "--aggregate", how)
        assert (values(result), result["diagnostics"][0]["count"]) == ([{"loss": 2}], 2)
    assert values(metrics(path)) == [{}]
    assert "ends at inf" in metrics(path)["diagnostics"][0]["message"]


def test_the_average_is_exact(metrics, tmp_path):
    dice = random.Random(1)
    large = [dice.uniform(-1, 1) * 10.0 ** dice.randrange(-320, 309) for _ in range(500)]
    for numbers in (large, [*large, -0.1, *(-x for x in large)], [1.7e308] * 3, [5e-324] * 3):
        (tmp_path / "log").write_text("".join(json.dumps({"x": x}) + "\n" for x in numbers))
        exact = float(sum(map(Fraction, numbers)) / len(numbers))
        found = values(metrics(tmp_path / "log", "--aggregate", "average"))[0]["x"]
        assert abs(found - exact) <= math.ulp(exact) and found != 0


def test_a_cut_tail_and_a_bad_checksum_differ(metrics, tmp_path):
    path = write_events(tmp_path / "events.out.tfevents.1", [(1, 1), (2, 2), (3, 6)])
    whole = path.read_bytes()
    last = len(whole) - (len(whole) - 16 - struct.unpack("Q", whole[:8])[0]) // 3
    middle = 2 * last - len(whole)

    def read(data, *flags):
        path.write_bytes(data)
        return metrics(path, "--aggregate", "average", *flags)

    def flipped(at):
        return whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]

    for size in (last + 1, last + 12, len(whole) - 1):
        result = read(whole[:size])
        assert (values(result), codes(result)) == ([{"loss": 1.5}], ["truncated"])
        assert f"byte {last}" in result["diagnostics"][0]["message"]
    for at in (middle + 5, middle + 20):
        result = read(flipped(at))
        assert (values(result), codes(result)) == ([{"loss": 3.5}], ["bad_checksum"])
        assert f"byte {middle}" in result["diagnostics"][0]["message"]
    assert values(read(flipped(last - 1), "--ignore-checksums")) == [{"loss": 3}]
    assert values(read(flipped(9))) == [{"loss": 3}]
    assert values(read(gzip.compress(whole))) == [{"loss": 3}]
    assert values(read(b"")) == [{}]


def test_patterns_match_from_the_start_and_exclude_wins(runlens, metrics, tmp_path):
    path = tmp_path / "log"
    path.write_text('{"loss": 1, "loss_scale": 2, "train": {"loss": 3}, "lossy": "text"}')
    run = metrics(path, "--include", "loss", "--exclude", ".*scale")["runs"][0]
    assert (run["metrics"], run["dimensions"]) == ({"loss": 1}, {"lossy": "text"})
    assert "look-around" in runlens("metrics", path, "--include", "(?!a)", status=2).stderr


def test_a_trainers_json_lines(metrics, tmp_path):
    lines = [
        '{"config": {"name": "a", "tied": true, "gone": null}}',
        '{"step": 2.0, "loss": 1, "grad": NaN}',
        "",
        "Traceback (most recent call last):",
        '{"step": 1, "loss": 9, "grad": 5}',
        '{"eval": {"loss": 0.30000000000000004}}',
        '{"step": 3, "lo',
    ]
    (tmp_path / "log").write_text("\r\n".join(lines), encoding="utf-8-sig")
    result = metrics(tmp_path / "log", "--series")
    assert values(result) == [{"step": 2, "loss": 1, "eval/loss": 0.1 + 0.2}]
    assert result["runs"][0]["dimensions"] == {"config/name": "a", "config/tied": "true"}
    assert result["runs"][0]["series"]["eval/loss"][0]["step"] == 1
    assert [found["message"].split(":")[1] for found in result["diagnostics"][:2]] == ["4", "7"]


@pytest.mark.parametrize(
    ("losses", "scores", "last_loss"),
    [
        ([3, 2, None, None], [1, 1, 1, 1], None),  # Diverged.
        ([3, 2, None, None], [None, None, None, 1], None),  # Diverged, then evaluated.
        ([3, 2, 1, None], [None, None, None, 1], 1),  # A closing row of other columns.
        ([3, None, 2, None], [None, 1, None, 1], 2),  # Rows of two kinds in turn.
        ([3, None, None, None], [1, 1, 1, 1], 3),  # Logged once.
    ],
)
def test_a_series_that_turns_null_ends_at_nan(metrics, tmp_path, losses, scores, last_loss):
    rows = enumerate(zip(losses, scores, strict=True))
    lines = [json.dumps({"step": step, "loss": row[0], "score": row[1]}) for step, row in rows]
    (tmp_path / "log").write_text("\n".join(lines))
    result = metrics(tmp_path / "log")
    assert values(result)[0].get("loss") == last_loss
    codes = [found["code"] for found in result["diagnostics"]]
    assert ("metric_left_out" in codes) == (last_loss is None)


def test_what_holds_no_metrics_is_refused(runlens, tmp_path):
    for text in (
        "",
        "hello, this is text",
        "version https://git-lfs.github.com/spec/v1",
        '{\n "pretty": 1\n}',
    ):
        (tmp_path / "events.out.tfevents.lfs").write_text(text or "\n" * 20)
        assert "no metrics" in runlens("metrics", tmp_path, status=2).stderr


@pytest.fixture
def benchmark(tmp_path):
    """A run's folder, with a config that has every field."""
    folder = tmp_path / "run (1)"
    write_events(
        folder / "tb/a/events.out.tfevents.1",
        [(1, 9), (2, 9), (3, Value(tag="lr", simple_value=1))],
    )
    write_events(folder / "tb/a/events.out.tfevents.2", [(3, 3)])
    write_events(folder / "tb/a/other", [(9, 100)])
    lines = [{"metrics": {"loss": 1}, "dimensions": {"chips": 8}}, {"metrics": {"speed": 2}}]
    (folder / "runs.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "config.yaml").write_text("""
        json_lines: {file_location: '${BASE_OUTPUT_PATH}/runs.jsonl'}
        tensorboard_summary:
          file_location: tb/.*/events.out.tfevents.*
          use_regex_file_location: true
          aggregation_strategy: AVERAGE
          include_tag_patterns: [l]
          exclude_tag_patterns: [lr]
        use_runtime_generated_gcs_folder: true
        dataset_name: benchmark_dataset""")
    return folder


def test_a_config_is_executed_and_exported(metrics, benchmark, tmp_path):
    flags = ["--config", tmp_path / "config.yaml", "--run-folder", benchmark]
    variables = os.environ | {"BASE_OUTPUT_PATH": str(benchmark)}
    result = metrics(*flags, "--export", tmp_path, "--job-id", "abc", env=variables)
    assert values(result) == [{"loss": 1, "loss@events.out.tfevents.1": 7}, {"speed": 2}]
    assert codes(result) == ["bad_line", "name_clash"]

    def rows(table):
        return [
            *map(
                json.loads, (tmp_path / f"benchmark_dataset.{table}.json").read_text().splitlines()
            )
        ]

    first, second = (hashlib.sha256(text).hexdigest() for text in (b"abc0", b"abc1"))
    assert rows("metric_history")[-1] == {
        "job_uuid": second,
        "metric_key": "speed",
        "metric_value": 2,
    }
    assert rows("metadata_history") == [
        {"job_uuid": first, "metadata_key": "chips", "metadata_value": "8"}
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            "json_lines: {file_location: '${BASE_OUTPUT_PATH}/x'}",
            "BASE_OUTPUT_PATH}, which is not set",
        ),
        (
            "tensorboard_summary: {file_location: tb/x.*, use_regex_file_location: true}",
            "no file matches",
        ),
        (
            "tensorboard_summary: {file_location: tb, include_tag_patterns: loss}",
            "expected a list",
        ),
        ("tensorboard_summary: {file_location: runs.jsonl}", "is not tensorboard_summary"),
        (
            "{json_lines: {file_location: runs.jsonl}, profile: {file_locations: [p]}}",
            "1 profiles and 2",
        ),
        ("{}", "names no json_lines"),
    ],
)
def test_a_config_that_cannot_be_executed(runlens, benchmark, config, message):
    (benchmark / "c.yaml").write_text(config)
    assert message in runlens("metrics", "--config", "c.yaml", cwd=benchmark, status=2).stderr


def test_text_and_csv(runlens, tmp_path):
    path = write_events(tmp_path / "events", [(7, 0.25)])
    assert runlens("metrics", path).stdout.endswith("1 metric (last)\n  loss  0.25\n")
    assert runlens("metrics", path, "--format", "csv").stdout.endswith("0,metric,loss,0.25\n")
    assert runlens("metrics", path, "--format", "csv", "--series").stdout.endswith(
        "7,0.25,1000000007.0\n"
    )


def test_csv_fields_may_hold_quotes_and_separators(metrics, tmp_path):
    path = tmp_path / "metrics.csv"
    path.write_text('\ufeffstep,"loss, total",note,empty\r\n1, 0.5 ,"a ""b"", c",""\r\n')
    (run,) = metrics(path)["runs"]
    assert run["metrics"] == {"step": 1, "loss, total": 0.5}
    assert run["dimensions"] == {"note": 'a "b", c'}
