"""CPU time and peak memory of `runlens trace --threads 1`, beside `gzip -t` on the same file."""

import argparse
import gzip
import subprocess
import tempfile
from pathlib import Path

from measure import RUNLENS, SIMULATE, Command, compare, print_table


def json_megabytes(trace: Path) -> float:
    with gzip.open(trace) as text:
        return sum(len(block) for block in iter(lambda: text.read(1 << 20), b"")) / 1e6


def measure_file(trace: Path, label: str, runs: int) -> list[str]:
    summary: Command = [RUNLENS, "trace", "--threads", "1", trace]
    commands: dict[str, Command] = {
        "gzip": ["gzip", "-t", trace],
        "runlens": summary,
        "all": [*summary, "--show", "all"],
    }
    costs = compare(commands, runs)
    ours, floor = costs["runlens"], costs["gzip"]
    return [
        label,
        f"{json_megabytes(trace):.1f}",
        f"{floor.cpu_seconds * 1000:.0f}",
        f"{ours.cpu_seconds * 1000:.0f}",
        f"{ours.cpu_seconds / floor.cpu_seconds:.2f}",
        f"{ours.peak_megabytes:.0f}",
        f"{costs['all'].cpu_seconds / ours.cpu_seconds:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="*", type=Path, help="gzipped traces; default: simulated")
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()

    rows = [measure_file(trace, trace.name, arguments.runs) for trace in arguments.traces]
    if not rows:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([SIMULATE, folder, "ranks=2", "steps=1000"], check=True)
            trace = Path(folder, "traces/rank-0.json.gz")
            rows.append(measure_file(trace, "simulated", arguments.runs))
    print_table(
        ["trace", "JSON MB", "`gzip -t` ms", "runlens ms", "ratio", "peak MB", "all views"], rows
    )


if __name__ == "__main__":
    main()
