"""`runlens trace` beside `gzip -t`, inflating alone, and Holistic Trace Analysis (HTA)."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import INFLATE, RUNLENS, SIMULATE, Command, compare, print_table

LEAST_JSON_BYTES = 10e6
TOLERANCE = 0.01  # HTA counts a host event that has a `stream` argument as device work.
RUN_HTA = Path(__file__).with_name("run_hta.py")
HEADER = "trace, JSON MB, CPU ms, of `gzip -t`, of inflating, peak MB, HTA wall s, times as fast"
HEADER += ", times less CPU, times less memory, difference"


def difference_from_hta(folder: Path) -> float | None:
    """In the whole trace's busy time, with HTA's rounding off; nothing if HTA fails."""
    finished = subprocess.run(
        [sys.executable, RUN_HTA, folder, "--whole"],
        env=os.environ | {"HTA_DISABLE_NS_ROUNDING": "1"},
        capture_output=True,
        check=False,
    )
    if finished.returncode != 0:
        return None
    theirs = json.loads(finished.stdout.splitlines()[-1])
    command: list[str | Path] = [RUNLENS, "trace", *folder.iterdir(), "--format=json"]
    (ours,) = json.loads(subprocess.check_output(command))["ranks"][0]["devices"]
    their_busy = theirs["kernel_time(us)"] - theirs["idle_time(us)"]
    return float(abs(ours["busy_ns"] / 1000 / their_busy - 1))


def measure(trace: Path, label: str, runs: int, peer_runs: int) -> tuple[list[str], bool]:
    """A row of the table, and whether the two agree."""
    size = int(subprocess.check_output([INFLATE, trace]))
    commands: dict[str, Command] = {
        "gzip": ["gzip", "-t", trace],
        "inflate": [INFLATE, trace],
        "runlens": [RUNLENS, "trace", "--threads=1", trace],
    }
    costs = compare(commands, runs)
    ours = costs["runlens"]
    row = [label, f"{size / 1e6:.0f}", f"{ours.cpu_seconds * 1000:.0f}"]
    row += [f"{ours.cpu_seconds / costs[floor].cpu_seconds:.2f}" for floor in ("gzip", "inflate")]
    row.append(f"{ours.peak_megabytes:.0f}")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, trace.name).symlink_to(trace.resolve())
        difference = difference_from_hta(Path(scratch))
        if difference is None:
            return [*row, "fails", "", "", "", ""], True
        both: dict[str, Command] = {
            "hta": [sys.executable, RUN_HTA, scratch],
            "runlens": [RUNLENS, "trace", trace],
        }
        hta, ours = compare(both, peer_runs, warm_up=False).values()
    row += [f"{hta.wall_seconds:.1f}", f"{hta.wall_seconds / ours.wall_seconds:.0f}"]
    row += [
        f"{hta.cpu_seconds / ours.cpu_seconds:.0f}",
        f"{hta.peak_megabytes / ours.peak_megabytes:.0f}",
    ]
    return [*row, f"{difference:.2%}"], difference <= TOLERANCE


def report(traces: list[Path], runs: int, peer_runs: int) -> list[str]:
    """Prints real and simulated traces apart, and returns those on which the two disagree."""
    large = [
        path for path in traces if int(subprocess.check_output([INFLATE, path])) >= LEAST_JSON_BYTES
    ]
    real = [measure(path, path.name.removesuffix(".json.gz"), runs, peer_runs) for path in large]
    print_table(HEADER.split(", "), [row for row, _ in real])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([SIMULATE, folder, "ranks=2", "steps=1000"], check=True)
        simulated = measure(Path(folder, "traces/rank-0.json.gz"), "simulated", runs // 4 + 1, 1)
    print_table(HEADER.split(", "), [simulated[0]])
    return [row[0] for row, agrees in [*real, simulated] if not agrees]
