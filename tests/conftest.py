import os
import subprocess
from pathlib import Path

import pytest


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
