"""Each function gives what its command gives, as objects."""

import math
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import runlens
from simulator.dumps import Job
from simulator.snapshots import Training
from written_traces import Trace, steps_of

pytestmark = pytest.mark.filterwarnings("ignore::runlens.DiagnosticWarning")


def test_results_are_the_tools(tool_json, simulate_run):
    run, slower = simulate_run("a"), simulate_run("b", "straggler=1", "slowdown=0.3")
    traces = run / "traces"
    summary = runlens.summarize(traces, show=["all", "critical_path"], steps=range(1, 4))
    assert summary.to_dict() == tool_json(
        "trace", traces, "--show=all,critical_path", "--steps=1-3"
    )
    assert runlens.advise(traces).to_dict() == tool_json("advise", traces)
    predicted = runlens.predict(traces, "communication=0.5")
    assert predicted.to_dict() == tool_json("predict", traces, "--change=communication=0.5")
    assert runlens.metrics(run, series=True).to_dict() == tool_json("metrics", run, "--series")
    assert runlens.report(run).to_dict() == tool_json("report", run)
    assert runlens.diff(run, slower).to_dict() == tool_json("diff", run, slower)


def test_every_field_is_an_attribute_of_the_annotated_type(simulate_run):
    def check(result, plain):
        if isinstance(result, runlens.Result):
            assert set(plain) <= set(dir(result))
            for key, value in plain.items():
                check(getattr(result, key), value)
        elif isinstance(plain, list):
            for item, value in zip(result, plain, strict=True):
                check(item, value)
        elif isinstance(plain, dict):
            for key, value in plain.items():
                check(result[key], value)
        else:
            assert result == plain

    run = simulate_run("a", "steps=3")
    for result in runlens.summarize(run / "traces", show="all"), runlens.report(run):
        check(result, result.to_dict())


def test_a_misspelt_field_is_an_error(sample):
    with pytest.raises(AttributeError, match="'RankSummary' object has no attribute 'kernel'"):
        _ = runlens.summarize(sample / "traces").ranks[0].kernel


def test_gates_and_saved_records(tmp_path):
    before = runlens.report(steps_of([1000] * 8).save(tmp_path / "a.json"))
    before.save(tmp_path / "record.json")
    after = steps_of([1400] * 8).save(tmp_path / "b.json")
    assert (
        runlens.diff(tmp_path / "record.json", after, fail_if="step_time>+5%").verdict == "failed"
    )
    assert runlens.diff(before, before, fail_if="step_time>+5%").verdict == "passed"
    assert runlens.diff(before, after, fail_if="loss>+5%").verdict == "not_judged"
    assert runlens.diff(before, after).verdict is None
    with pytest.raises(runlens.ArgumentError, match="made from this file"):
        before.save(tmp_path / "a.json")


def test_a_config(tmp_path):
    (tmp_path / "a.yaml").write_text("optim: {lr: 1e-4, clip: .inf}\nitems: [{a: '${optim.lr}'}]\n")
    config = runlens.load_config(tmp_path / "a.yaml", "optim.lr=0.5", resolve=True)
    assert (config.optim.lr, config.optim.clip, config["items"][0].a) == (0.5, math.inf, 0.5)
    assert dict(config.optim) == config.to_dict()["optim"]
    assert pickle.loads(pickle.dumps(config)) == config


def test_names_stay_text_in_a_terminal_and_a_notebook(tmp_path):
    trace = Trace()
    trace.kernel("<img src=x>\x1b[2J", 10, 20, 5, "<img src=x>")
    path = trace.save(tmp_path / "a.json")
    summary = runlens.summarize(path)
    events = runlens.read_trace(path).device_events
    for shown in summary, summary.ranks[0].kernels, events, runlens.report(path):
        assert "\x1b" not in repr(shown)
        assert "src=x" in shown._repr_html_() and "<img" not in shown._repr_html_()
    assert "<img src=x>\\x1b[2J" in repr(events)


def test_errors_are_exceptions_with_our_messages(sample, tmp_path):
    traces = sample / "traces"
    with pytest.raises(OSError, match="absent.json"):
        runlens.summarize(tmp_path / "absent.json")
    with pytest.raises(ValueError, match="^show: 'idel' is not one of"):
        runlens.summarize(traces, show="idel")
    with pytest.raises(TypeError, match="expected the path of a file or a folder, not Trace"):
        runlens.hang(runlens.read_trace(traces))
    with pytest.raises(TypeError, match="Report cannot be pickled"):
        pickle.dumps(runlens.report(traces))
    with pytest.raises(TypeError, match="stepmarker"):
        runlens.advise(traces, stepmarker="step")
    with pytest.raises(TypeError, match="^threads"):
        runlens.advise(traces, threads=-1)
    with pytest.raises(ValueError, match="chooses nothing"):
        runlens.read_trace(traces, ranks=[])
    (tmp_path / "a.yaml").write_text("a: [1")
    with pytest.raises(runlens.Error, match="a.yaml:") as raised:
        runlens.load_config(tmp_path / "a.yaml")
    assert raised.value.code == "syntax"


def test_damage_is_a_warning_or_with_strict_an_error(tmp_path):
    path = steps_of([1000] * 4).save(tmp_path / os.fsdecode(b"not utf-8 \xff.json"))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.warns(runlens.DiagnosticWarning) as warned:
        (first, *_) = runlens.read_trace(path).diagnostics
    assert first.message in str(warned[0].message) and warned[0].filename == __file__
    with pytest.raises(runlens.Error):
        runlens.read_trace(path, strict=True)


def test_other_threads_run_meanwhile(tmp_path):
    """The trace comes through a pipe from a Python thread, which needs the GIL to write it."""
    text = steps_of([1000] * 2000).save(tmp_path / "a.json").read_text()
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[text], daemon=True).start()
    assert len(runlens.read_trace(tmp_path / "pipe").device_events) == 4000


def test_ctrl_c_ends_a_call_that_would_never_return(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    script = """if True:
        import runlens, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try: runlens.summarize("pipe")
        except KeyboardInterrupt: print("interrupted")"""
    command = [sys.executable, "-c", script]
    with (
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as child,
        open(tmp_path / "pipe", "w"),  # This returns once the child is reading.
    ):
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0] == b"interrupted\n"
    assert child.returncode == 0


def test_the_command_keeps_its_exit_statuses_and_ends_quietly_in_a_pipe(sample):
    assert subprocess.run(["runlens", "trace"], capture_output=True).returncode == 2
    line = f"runlens trace {sample}/traces --show host_events --format csv | head -1"
    finished = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert finished.stdout.startswith("rank,event,name") and finished.stderr == ""


def test_the_types_catch_a_mistake(tmp_path):
    (tmp_path / "use.py").write_text(
        "import runlens\n"
        "rank = runlens.summarize('a', step_marker='step').ranks[0]\n"
        "busy: int = rank.devices[0].busy_ns\n"
        "rank.devices[0].busy\n"
    )
    printed = subprocess.run(
        ["mypy", "use.py"], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert 'use.py:4: error: "DeviceBreakdown" has no attribute' in printed
    assert "Found 1 error" in printed


def test_the_wheel_needs_only_glibc_and_libstdcxx():
    folder = Path(runlens.__file__).parents[1]
    binaries = [*folder.glob("runlens/*.so"), *folder.glob("runlens.libs/*")]
    dynamic = subprocess.check_output(["readelf", "--dynamic", *binaries], text=True)
    needed = {line.split("[")[1].rstrip("]") for line in dynamic.splitlines() if "NEEDED" in line}
    system = {name.split(".")[0] for name in needed - {binary.name for binary in binaries}}
    glibc = {"libc", "libm", "libdl", "libpthread", "librt", "ld-linux-x86-64"}
    assert {"libc"} <= system <= glibc | {"libstdc++", "libgcc_s"}


def test_every_function_takes_the_selection(simulate_run, tool_json):
    run = simulate_run("a", "ranks=4")
    chosen = {"ranks": [0, 2], "steps": range(2, 5)}
    flags = ["--ranks=0,2", "--steps=2-4"]
    for function in runlens.advise, runlens.predict, runlens.report:
        command = function.__name__
        assert function(run / "traces", **chosen).to_dict() == tool_json(
            command, run / "traces", *flags
        )
        with pytest.raises(runlens.ArgumentError, match="whole steps"):
            function(run / "traces", window="0:5")
        with pytest.raises(runlens.ArgumentError, match="^steps: expected N"):
            function(run / "traces", steps="x")
    assert not runlens.diff(runlens.report(run, **chosen), run, **chosen).differs
    with pytest.raises(runlens.ArgumentError, match="the whole job"):
        runlens.diff(runlens.report(run), run, **chosen)


def test_memory_hangs_and_trends(tool_json, simulate_run, tmp_path):
    snapshot = Training().build().run(3).save(tmp_path / "snapshot.pickle")
    found = runlens.memory(snapshot, "batch=2", fit=2**31, batch_size=8)
    flags = ["--change=batch=2", "--fit=2GiB", "--batch-size=8"]
    assert found.to_dict() == tool_json("memory", snapshot, *flags)
    assert found.devices[0].kinds[0].kind == "parameters"
    job = Job()
    job.plant("host_stalls", 3, random.Random(0))
    dumps = job.run().save(tmp_path / "dumps")
    assert runlens.hang(dumps).to_dict() == tool_json("hang", dumps)
    assert runlens.hang(dumps).culprits[0].rank == 3
    runs = [simulate_run(f"runs/{night}", f"seed={night}") for night in range(7)]
    assert runlens.trend(runs).to_dict() == tool_json("trend", tmp_path / "runs")
    assert runlens.trend(runs, fail_if="step_time>+50%").verdict == "passed"


def test_the_packaged_tool_records(tmp_path):
    command = [sys.executable, "-m", "runlens", "record", "--", sys.executable, "-c", "exit(3)"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 3
    assert "did not import PyTorch" in finished.stderr
