"""`runlens record` leaves a command as it is. tests/remedies has the tests with PyTorch."""

import json
import os
import signal
import subprocess
import sys

import pytest


@pytest.fixture
def record(runlens, tmp_path):
    return lambda *command, **options: runlens(
        "record", "--output=run", "--", *command, cwd=tmp_path, **options
    )


def test_streams_arguments_and_status(record, tmp_path):
    script = 'cat; echo "$1" >&2; exit 7'
    finished = record("sh", "-c", script, "sh", "--token=[a,b]secret", input="in", status=7)
    assert finished.stdout == "in"
    assert finished.stderr.startswith("--token=[a,b]secret\n")
    assert "started no Python" in finished.stderr
    assert "secret" not in json.loads((tmp_path / "run/description.json").read_text())["command"]


def test_commands_that_cannot_run(record, runlens, tmp_path):
    assert "cannot run" in record("./absent", status=127).stderr
    assert "no command to record" in runlens("record", cwd=tmp_path, status=2).stderr


def test_a_command_that_cannot_start_leaves_no_run(runlens, tmp_path):
    mistyped = runlens("record", "--", "./absent", cwd=tmp_path, status=127)
    assert "no step was recorded" not in mistyped.stderr
    assert not list((tmp_path / "runlens-runs").iterdir())
    runlens("record", "--output", "run", "--", "./absent", cwd=tmp_path, status=127)
    runlens("record", "--output", "run", "--", "true", cwd=tmp_path)
    assert (tmp_path / "run/description.json").exists()
    assert not (tmp_path / "run-2").exists()


def test_the_users_start_up_hook_and_path_are_kept(record, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/sitecustomize.py").write_text("print('mine'); value = 1")
    code = "import sitecustomize, sys; print(sitecustomize.value, sys.path)"
    variables = os.environ | {
        "PYTHONPATH": str(tmp_path / "mine"),
        "TMPDIR": str(tmp_path / "mine"),
    }
    finished = record(sys.executable, "-Bc", code, env=variables)
    alone = subprocess.check_output([sys.executable, "-Bc", code], env=variables, text=True)
    assert finished.stdout == alone
    assert "did not import PyTorch" in finished.stderr
    assert os.listdir(tmp_path / "mine") == ["sitecustomize.py"]


def test_an_earlier_recording_is_kept(record, runlens, tmp_path):
    for word in ("first", "second"):
        record("echo", word)
    assert "first" in (tmp_path / "run/description.json").read_text()
    assert "second" in (tmp_path / "run-2/description.json").read_text()
    for _ in range(2):
        runlens("record", "--", "true", cwd=tmp_path)
    assert len(os.listdir(tmp_path / "runlens-runs")) == 2


def test_a_folder_that_cannot_be_made(runlens):
    finished = runlens("record", "--output=/dev/null/run", "--", "echo", "ran")
    assert finished.stdout == "ran\n"
    assert "could not start recording" in finished.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
@pytest.mark.parametrize("is_handled", [False, True])
def test_signals_reach_the_command(build, tmp_path, number, is_handled):
    action = "lambda *_: sys.exit(5)" if is_handled else "signal.SIG_DFL"
    # Python handles a signal that comes just before a blocking call only once that call returns.
    wait = "print(flush=True); [time.sleep(0.05) for _ in range(600)]"
    code = f"import signal, sys, time; signal.signal({number}, {action}); {wait}"
    command = [build / "examples/cli/runlens", "record", "--", sys.executable, "-c", code]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe) as running:
        running.stdout.readline()
        running.send_signal(number)
        assert running.wait(60) == (5 if is_handled else -number)
