"""When the world fails, the tool ends clearly and leaves no damaged file."""

import os
import resource
import signal
import subprocess
import time

import pytest

WRITERS = {
    "record": lambda run: ["report", run, "--output"],
    "page": lambda run: ["report", run, "--html"],
    "comparison": lambda run: ["diff", run, run, "--html"],
    "export": lambda run: ["trace", run / "traces/rank-0.json.gz", "--export"],
    "config": lambda run: ["config", run / "config.toml", "--output"],
    "description": lambda run: ["describe", "--output"],
}


@pytest.fixture(params=WRITERS)
def writer(request, simulate_run):
    return WRITERS[request.param](simulate_run("run", "steps=1"))


@pytest.fixture
def old_file(tmp_path):
    path = tmp_path / "out/old.json"
    path.parent.mkdir()
    path.write_text("old")
    yield path
    assert path.read_text() == "old"
    assert os.listdir(path.parent) == ["old.json"]


def test_a_disk_that_fills_up_in_mid_write(runlens, writer, old_file):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    message = runlens(*writer, old_file, status=2, preexec_fn=little_room).stderr
    assert f"{old_file}: cannot write: File too large" in message


def test_running_out_of_memory_names_the_input_and_the_limit(runlens, build, tmp_path):
    if "-fsanitize" in (build / "compile_commands.json").read_text():
        pytest.skip("a sanitizer cannot start under a cap on address space")
    config = tmp_path / "c.json"
    config.write_text("[" + "0," * 20_000_000 + "0]")

    def little_memory():
        resource.setrlimit(resource.RLIMIT_AS, (100_000_000, 100_000_000))

    message = runlens("config", config, status=2, preexec_fn=little_memory).stderr
    assert f"{config}: out of memory: the limit on address space (ulimit -v) is 100 MB" in message


def test_an_unwritable_folder(runlens, writer):
    # Not even root may make a file there.
    assert "/sys/new.json: cannot write" in runlens(*writer, "/sys/new.json", status=2).stderr


def test_a_loop_of_links(runlens, writer, tmp_path):
    loop = tmp_path / "loop.json"
    loop.symlink_to(loop)
    assert "Too many levels of symbolic links" in runlens(*writer, loop, status=2).stderr
    assert loop.is_symlink()


def test_a_loop_of_links_among_the_inputs(runlens, simulate_run):
    run = simulate_run("run")
    (run / "traces/up").symlink_to(run)
    (run / "loop").symlink_to(run / "loop")
    finished = runlens("report", run)
    assert "2 ranks" in finished.stdout
    assert "Too many levels of symbolic links" in finished.stderr
    assert "Too many levels of symbolic links" in runlens("trace", run / "loop", status=2).stderr


def test_a_closed_pipe(runlens, simulate_run, tmp_path):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    command = ["report", simulate_run("run"), "--output", tmp_path / "r.json"]
    assert runlens(*command, stdout=writing_end, status=-signal.SIGPIPE).stderr == ""
    runlens("report", tmp_path / "r.json", "--strict")
    ignoring = runlens(*command, stdout=writing_end, status=2, restore_signals=False)
    assert "cannot write the result: Broken pipe" in ignoring.stderr


def has_file_open_in(pid, folder):
    try:
        targets = [os.readlink(link) for link in os.scandir(f"/proc/{pid}/fd")]
    except FileNotFoundError:  # One was closed meanwhile.
        return False
    return any(target.startswith(str(folder)) for target in targets)


def test_ctrl_c_in_mid_write(build, simulate_run, old_file):
    try:
        os.close(os.open(old_file.parent, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no nameless files")
    trace = simulate_run("run", "ranks=1", "steps=600") / "traces/rank-0.json.gz"
    with subprocess.Popen(
        [build / "examples/cli/runlens", "trace", trace, "--export", old_file],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as tool:
        while not has_file_open_in(tool.pid, old_file.parent):
            assert tool.poll() is None
            time.sleep(0.001)
        tool.send_signal(signal.SIGINT)
        assert (tool.wait(), tool.stderr.read()) == (-signal.SIGINT, "\nerror: interrupted\n")
