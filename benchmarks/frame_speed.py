"""frame_speed.py TRACE...: from a gzipped trace to polars frames, beside HTA's loader.

The last column is the CPU time of a report from Python, less the import, over the tool's.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import runlens
from measure import RUNLENS, Command, compare, print_table

LOAD_FRAME = Path(__file__).with_name("load_frame.py")
RUNS = 3


def medians_without_imports(commands: dict[str, Command]) -> list[list[float]]:
    """Seconds and megabytes, for each command."""

    def figures_of(command: Command) -> list[float]:
        printed = subprocess.check_output(["time", *command], stderr=subprocess.DEVNULL)
        return [float(word) for word in printed.splitlines()[-1].split()]

    rounds = [[figures_of(command) for command in commands.values()] for _ in range(RUNS)]
    return [
        [statistics.median(figure) for figure in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]


def report_over_the_tools(trace: Path) -> float:
    def from_python() -> float:
        began = time.process_time()
        runlens.report(trace, threads=1)
        return time.process_time() - began

    tool = compare({"tool": [RUNLENS, "report", trace, "--threads=1"]}, runs=7)["tool"]
    return statistics.median(from_python() for _ in range(7)) / tool.cpu_seconds


def measure(trace: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, trace.name).symlink_to(trace.resolve())
        commands: dict[str, Command] = {
            name: [sys.executable, LOAD_FRAME, name, folder] for name in ("hta", "runlens")
        }
        (their_seconds, their_memory), (seconds, memory) = medians_without_imports(commands)
        theirs, ours = compare(commands, 1, warm_up=False).values()
    return [
        trace.name.removesuffix(".json.gz"),
        f"{their_seconds:.1f}",
        f"{their_seconds / seconds:.0f}",
        f"{their_memory / memory:.1f}",
        f"{theirs.wall_seconds / ours.wall_seconds:.0f}",
        f"{theirs.peak_megabytes / ours.peak_megabytes:.1f}",
        f"{report_over_the_tools(trace):.2f}",
    ]


if __name__ == "__main__":
    header = ["trace", "HTA s", "times as fast", "times less memory"]
    header += ["with imports: times as fast", "times less memory", "report"]
    print_table(header, [measure(Path(path)) for path in sys.argv[1:]])
