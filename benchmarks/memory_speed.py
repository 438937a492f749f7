"""`runlens memory` beside a bare `pickle.load`, on a snapshot and on repeats of it up to 1 GB.

    memory_speed.py [SNAPSHOT.pickle.gz]...

Without a file, a simulated one is used.
"""

import gzip
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import RUNLENS, compare, print_table
from simulator.snapshots import Training

LOAD = "import pickle, sys; data = pickle.load(open(sys.argv[1], 'rb')); import os; os._exit(0)"


def repeated(snapshot: dict[str, Any], times: int) -> dict[str, Any]:
    """The events again and again, less the blocks that do not live and die within them. Frames are
    shared, and so is the list of them between the two events of a free, as in PyTorch's files."""
    events = next(trace for trace in snapshot["device_traces"] if trace)
    alive: dict[int, list[int]] = {}
    whole: list[int] = []
    for i, event in enumerate(events):
        if event["action"] == "alloc":
            alive[event["addr"]] = [i]
        elif event["action"].startswith("free") and event["addr"] in alive:
            alive[event["addr"]].append(i)
            whole += alive.pop(event["addr"]) if event["action"] == "free_completed" else []
    longer: list[dict[str, Any]] = []
    for _ in range(times - 1):
        for event in (events[i] for i in sorted(whole)):
            shares = event["action"] == "free_completed"
            frames = longer[-1]["frames"] if shares else list(event["frames"])
            longer.append(event | {"frames": frames, "addr": event["addr"] + (1 << 50)})
    return snapshot | {"device_traces": [events + longer]}


def measure(name: str, snapshot: dict[str, Any], file: Path) -> list[list[str]]:
    size = len(pickle.dumps(snapshot))
    rows = []
    for wanted in (size, 100e6, 1.1e9):
        file.write_bytes(pickle.dumps(repeated(snapshot, round(wanted / size)), protocol=4))
        subprocess.run(["sync", file], check=True)
        costs = compare(
            {"runlens": [RUNLENS, "memory", file], "python": [sys.executable, "-c", LOAD, file]},
            runs=1 if wanted > 1e9 else 5,
        )
        ours, theirs = costs["runlens"], costs["python"]
        rows.append(
            [
                name,
                f"{file.stat().st_size / 1e6:.0f} MB",
                f"{ours.cpu_seconds:.3f} s",
                f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}",
                f"{ours.peak_megabytes:.0f} MB",
                f"{ours.peak_megabytes / theirs.peak_megabytes:.2f}",
            ]
        )
    return rows


def main() -> None:
    snapshots = {
        Path(p).name: pickle.loads(gzip.decompress(Path(p).read_bytes())) for p in sys.argv[1:]
    }
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, snapshot in (
            snapshots or {"simulated": Training().build().run(50).snapshot()}
        ).items():
            rows += measure(name, snapshot, Path(scratch) / "snapshot.pickle")
    print_table(["snapshot", "size", "CPU", "of pickle.load's", "memory", "of pickle.load's"], rows)


if __name__ == "__main__":
    main()
