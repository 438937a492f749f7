"""Runs commands in turn and reports medians, so that each meets the same machine."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any

BUILD = Path(os.environ.get("RUNLENS_BUILD", Path(__file__).resolve().parent.parent / "build"))
RUNLENS = BUILD / "examples/cli/runlens"
SIMULATE = BUILD / "benchmarks/simulator/simulate"
INFLATE = BUILD / "benchmarks/inflate"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def children_cpu_seconds() -> float:
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Command) -> Cost:
    """Peak memory comes from GNU time: a child of Python starts with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        cpu, wall = children_cpu_seconds(), time.perf_counter()
        finished = subprocess.run(
            ["time", "--format=%M", f"--output={report.name}", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        cpu, wall = children_cpu_seconds() - cpu, time.perf_counter() - wall
        if finished.returncode != 0:
            raise SystemExit(f"{command[0]} failed: {finished.stderr.decode(errors='replace')}")
        return Cost(cpu, wall, int(report.read()) * 1024 / 1e6)


def compare(commands: Mapping[str, Command], runs: int, warm_up: bool = True) -> dict[str, Cost]:
    """The median cost of each command. A first round, not counted, warms the page cache."""
    rounds = [
        {name: run_once(command) for name, command in commands.items()}
        for _ in range(runs + warm_up)
    ][warm_up:]
    return {
        name: Cost(
            statistics.median(costs[name].cpu_seconds for costs in rounds),
            statistics.median(costs[name].wall_seconds for costs in rounds),
            statistics.median(costs[name].peak_megabytes for costs in rounds),
        )
        for name in commands
    }


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def answer(command: str, traces: Path, *flags: str, check: bool = True) -> Any:
    """What the tool prints as JSON."""
    arguments = [str(RUNLENS), command, str(traces), "--format=json", *flags]
    return json.loads(subprocess.run(arguments, capture_output=True, check=check).stdout)
