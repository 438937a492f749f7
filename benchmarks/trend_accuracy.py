"""How often `runlens trend` places a shift at the right run, on seeded simulated histories.

The benchmark fails if under 95 of 100 shifts are placed, or over 2 of 100 steady histories get a
change. It also times 1,000 records.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, SIMULATE, answer, compare, print_table

HISTORIES = 100
NOISE = 0.01


def changes_found(
    runs: int, shift_at: int | None, has_bad_night: bool, chance: random.Random
) -> list[str]:
    shift = 5 * NOISE * chance.choice([-1, 1])
    bad_night = chance.randrange(runs) if has_bad_night else None
    with tempfile.TemporaryDirectory() as scratch:
        for run in range(runs):
            level = 1 + (shift if shift_at is not None and run >= shift_at else 0)
            value = chance.gauss(level + (0.3 if run == bad_night else 0), NOISE)
            Path(scratch, f"{run}.jsonl").write_text(json.dumps({"step": 1, "loss": value}) + "\n")
        (figure,) = answer("trend", Path(scratch))["figures"]
    return [change["run"] for change in figure["changes"]]


def count_right(runs: int, shifts: bool, has_bad_night: bool) -> int:
    right = 0
    for seed in range(HISTORIES):
        chance = random.Random(f"{runs} {shifts} {has_bad_night} {seed}")
        at = chance.randrange(3, runs - 2) if shifts else None
        right += changes_found(runs, at, has_bad_night, chance) == ([str(at)] if shifts else [])
    return right


def time_records() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run, history = Path(scratch, "run"), Path(scratch, "history")
        subprocess.run([SIMULATE, run, "whole_run=true"], check=True)
        history.mkdir()
        subprocess.run(
            [RUNLENS, "report", run, "--output", run / "record.json"],
            check=True,
            capture_output=True,
        )
        record = (run / "record.json").read_bytes()
        for night in range(1000):
            (history / f"{night}.json").write_bytes(record)
        cost = compare({"trend": [RUNLENS, "trend", history]}, runs=1)["trend"]
    figures = (
        f"{cost.wall_seconds:.1f} s",
        f"{cost.cpu_seconds:.1f} s",
        f"{cost.peak_megabytes:.0f} MB",
    )
    print_table(
        ["records", "wall", "CPU", "memory"], [[f"1,000 of {len(record) // 1000} kB", *figures]]
    )


def main() -> None:
    rows, has_failed = [], False
    for runs in (12, 30, 90):
        for has_bad_night in (False, True):
            placed, steady = (count_right(runs, shifts, has_bad_night) for shifts in (True, False))
            rows.append(
                [str(runs), "yes" if has_bad_night else "no", str(placed), str(HISTORIES - steady)]
            )
            has_failed |= (runs >= 30 and not has_bad_night and placed < 95) or steady < 98
    print_table(["runs", "one bad night", "shifts placed", "steady with a change"], rows)
    time_records()
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
