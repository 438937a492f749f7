import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))  # For its simulators.


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["RUNLENS_BUILD"])


@pytest.fixture(scope="session")
def runlens(build):
    """Runs the tool, and checks its exit status."""

    def run(*arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        command = [build / "examples/cli/runlens", *map(str, arguments)]
        finished = subprocess.run(command, check=False, **options)
        assert finished.returncode == status, finished.stderr
        return finished

    return run


@pytest.fixture
def run_json(runlens):
    return lambda *arguments: json.loads(runlens(*arguments, "--format=json").stdout)


@pytest.fixture
def summary(runlens):
    """The JSON of `runlens trace`."""
    return lambda *flags: json.loads(runlens("trace", *flags, "--format", "json").stdout)


@pytest.fixture
def simulate_run(build, tmp_path):
    """Writes a small simulated run, with a config and metrics, and gives its folder."""

    def run(name, *settings):
        command = [build / "benchmarks/simulator/simulate", tmp_path / name, "whole_run=true"]
        subprocess.run([*command, "ranks=2", "layers=2", *settings], check=True)
        return tmp_path / name

    return run


@pytest.fixture(scope="session")
def sample(build, tmp_path_factory):
    """A simulated job of two ranks."""
    folder = tmp_path_factory.mktemp("sample")
    subprocess.run(
        [build / "benchmarks/simulator/simulate", folder, "ranks=2", "layers=2"], check=True
    )
    return folder


@pytest.fixture(scope="session")
def compile_errors(build):
    """Checks C++ source with the flags that the build gives a user of the library.

    It uses clang, which is quicker at this. The build itself holds g++ to the same warnings.
    """
    entries = json.loads((build / "compile_commands.json").read_text())
    words = shlex.split(next(e["command"] for e in entries if "summarize_job" in e["file"]))
    flags = [
        word for word in words[: words.index("-MD")] if "ccache" not in word and "color" not in word
    ]
    flags[0] = "clang++"
    flags += [
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Wconversion",
        "-Wshadow",
        "-Werror",
    ]

    def check(source, *more):
        """Without `source`, the flags name the file."""
        command = [*flags, *more, *(["-fsyntax-only", "-x", "c++", "-"] if source else [])]
        return subprocess.run(
            command, input=source, cwd=build, capture_output=True, text=True, check=False
        ).stderr

    return check
