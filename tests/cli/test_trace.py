import csv
import gzip
import io
import json
import os
import pty
import subprocess
import time

import pytest


def test_json_is_the_simulators_truth(runlens, sample):
    finished = runlens("trace", sample / "traces", "--format", "json", "--strict")
    result = json.loads(finished.stdout)
    assert (result["schema"], result["diagnostics"], finished.stderr) == (1, [], "")
    truths = json.loads((sample / "truth.json").read_text())["ranks"]
    for rank, truth in zip(result["ranks"], truths, strict=True):
        found = rank | rank["devices"][0]
        shared = truth.keys() & found.keys()
        assert len(shared) == 10
        assert {key: found[key] for key in shared} == {key: truth[key] for key in shared}


def test_text_is_labelled_as_simulated(runlens, sample):
    text = runlens("trace", sample / "traces").stdout
    assert "simulated" in text.splitlines()[0]
    assert "cutlass::Kernel2<" in text


def test_csv_holds_the_chosen_view(runlens, sample):
    def rows(*flags):
        text = runlens("trace", sample / "traces", "--format", "csv", *flags).stdout
        return list(csv.DictReader(io.StringIO(text)))

    assert [row["rank"] for row in rows()] == ["0", "1"]
    assert "idle_host_wait_ns" in rows()[0]
    assert rows("--show", "kernels")[0]["name"].endswith(")")
    assert not rows("--show", "kernels", "--names", "short")[0]["name"].endswith(")")
    assert rows("--communication", "cutlass") != rows()
    assert {row["idle_kernel_wait_ns"] for row in rows("--kernel-wait", "0")} == {"0"}


def test_standard_input(runlens, sample):
    with open(sample / "traces/rank-1.json.gz", "rb") as packed:
        rank = json.loads(runlens("trace", "-", "--format", "json", stdin=packed).stdout)["ranks"][
            0
        ]
    assert (rank["rank"], rank["file"]) == (1, "standard input")


def test_a_cut_file_warns_or_in_strict_mode_fails(runlens, sample, tmp_path):
    cut = tmp_path / "cut.json.gz"
    cut.write_bytes((sample / "traces/rank-0.json.gz").read_bytes()[:4000])
    assert "[truncated]" in runlens("trace", cut).stderr
    refused = runlens("trace", cut, "--strict", status=2)
    assert "cut.json.gz" in refused.stderr
    assert refused.stdout == ""


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["absent.json"], "absent.json: cannot open"),
        (["--format", "xml"], "text, json, csv"),
        (["--threads", "0"], "--threads"),
        (["--threads", "-1"], "--threads"),
        (["--show", "everything"], "devices"),
        (["--show", "devices,kernels", "--format", "csv"], "one table"),
        (["--kernel-wait", "soon"], "microseconds"),
        (["--limit", "size=1"], "record_bytes"),
        (["--limit", "events_per_trace=5"], "events_per_trace = 5"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_wrong_usage(runlens, sample, flags, message):
    assert message in runlens("trace", sample / "traces/rank-0.json.gz", *flags, status=2).stderr


def test_help_and_no_command(runlens):
    assert "Example: runlens trace" in runlens("trace", "--help").stdout
    assert "trace" in runlens(status=2).stderr


def test_a_full_disk_is_an_error(runlens, sample):
    with open("/dev/full", "w") as full:
        assert "cannot write" in runlens("trace", sample / "traces", stdout=full, status=2).stderr


def test_progress_is_drawn_on_a_terminal(build):
    terminal, device = pty.openpty()
    os.set_blocking(terminal, False)
    command = [build / "examples/cli/runlens", "trace", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=device, bufsize=0
    ) as tool:
        tool.stdin.write(b'{"traceEvents": [')
        drawn = b""
        for _ in range(1000):
            tool.stdin.write(b" " * 1000)
            time.sleep(0.02)
            if drawn := read_if_ready(terminal):
                break
    assert b"0/1 files" in drawn


def read_if_ready(descriptor):
    try:
        return os.read(descriptor, 4096)
    except BlockingIOError:
        return b""


def test_every_view_in_every_format(runlens, sample):
    traces = sample / "traces"
    rank = json.loads(runlens("trace", traces, "--show", "all", "--format", "json").stdout)[
        "ranks"
    ][0]
    assert [name for name, value in rank.items() if value is None] == ["unprofiled_step_ns"]
    idle_in_steps = rank["judged_ns"] - rank["devices"][0]["busy_ns"]
    assert sum(entry["idle_ns"] for entry in rank["idle"]) == idle_in_steps
    text = runlens("trace", traces, "--show", "all").stdout
    for view in ("steps", "idle", "gaps", "operators", "phases", "queues", "copies", "counters"):
        assert f"\n{view}:" in text
        table = runlens("trace", traces, "--show", view, "--ranks", 0, "--format", "csv").stdout
        assert len(list(csv.DictReader(io.StringIO(table)))) == len(rank[view])


def test_scope_flags(runlens, sample):
    def steps(*flags):
        result = json.loads(runlens("trace", sample / "traces", "--format", "json", *flags).stdout)
        return [step["step"] for step in result["ranks"][0]["steps"] if step["device_events"]]

    assert steps("--steps", "1,3-4") == [1, 3, 4]
    assert steps("--window", ":0.5") == [1]
    assert steps("--step-marker", "Optimizer.step") == [0, 1, 2, 3]
    assert "[nothing_selected]" in runlens("trace", sample / "traces", "--annotation", "x").stderr
    for flag, value in (("--steps", "3-1"), ("--window", "5"), ("--ranks", "9")):
        runlens("trace", sample / "traces", flag, value, status=2)


def test_an_export_is_valid_and_never_its_input(runlens, sample, tmp_path):
    text = gzip.decompress((sample / "traces/rank-0.json.gz").read_bytes())
    broken = tmp_path / "broken.json"
    broken.write_bytes(text.replace(b"aten::mm", b'say("\xff")')[:-500])
    (tmp_path / "link.json").symlink_to(broken)
    assert (
        "overwrite" in runlens("trace", broken, "--export", tmp_path / "link.json", status=2).stderr
    )

    assert "[bare_quote]" in runlens("trace", broken, "--export", tmp_path / "out.json").stderr
    events = json.loads((tmp_path / "out.json").read_text())["traceEvents"]
    assert any(event["name"] == 'say("\ufffd")' and "Ev Idx" in event["args"] for event in events)
    last = {event["name"]: event["args"] for event in events if event["ph"] == "C"}
    assert (last["Queue depth"], last["Memcpy HtoD bandwidth"]) == ({"launches": 0}, {"MB/s": 0})
    before, after = (
        runlens("trace", path, "--format", "csv") for path in (broken, tmp_path / "out.json")
    )
    assert (after.stdout, after.stderr) == (before.stdout, "")


def test_the_simulators_own_run_gives_no_warning(runlens, simulate_run):
    assert runlens("trace", simulate_run("job") / "traces", "--show=all", "--strict").stderr == ""
