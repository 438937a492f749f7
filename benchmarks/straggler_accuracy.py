"""How often a planted straggler is named, and a healthy job accused, in simulated jobs.

Each kind of job states which outcomes are right. Any other outcome is a miss, whatever its cause.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from measure import RUNLENS, SIMULATE, print_table

JOBS = 100
FEWEST_RIGHT = 95
MOST_ACCUSED = 1
COMMON = "noise=0.01 rank_noise=0.005 step_noise=0.03 clock_offset_us=5000 layers=4 gzip=false"

# A job is `named` if exactly the planted ranks are, and `accused` if any other rank is.
OUTCOMES = {
    "named": "all named",
    "partly": "some named",
    "accused": "accused wrongly",
    "none": "cleared",
    "unknown": "cannot tell",
}
NAMED = ("named",)
NOT_CLEARED = ("named", "partly", "unknown")
CLEARED = ("none",)
NOT_ACCUSED = ("none", "unknown")


@dataclass(frozen=True)
class Layout:
    ranks: int
    settings: str = ""


@dataclass(frozen=True)
class Kind:
    """Jobs of these layouts, in turn, with the fault on `slow_ranks` neighbouring ranks."""

    label: str
    layouts: list[Layout]
    fault: str
    right: tuple[str, ...] = NAMED
    slow_ranks: int = 1


REPLICATED = [Layout(4), Layout(8), Layout(8, "tp=2"), Layout(16, "tp=4")]
SHARDED = [Layout(4, "sharded=true"), Layout(8, "sharded=true"), Layout(8, "sharded=true tp=2")]
PIPELINED = [Layout(4, "pp=4"), Layout(2, "pp=2"), Layout(8, "pp=4"), Layout(8, "pp=2 tp=2")]
TWO_SERVERS = [Layout(8), Layout(8, "sharded=true"), Layout(8, "tp=4")]
SMALL = [Layout(2), Layout(3), Layout(4)]
FOUR_STAGES = [Layout(4, "pp=4"), Layout(4, "pp=4 micro_batches=8")]
UNPIPELINED = REPLICATED + SHARDED
EVERY_LAYOUT = UNPIPELINED + PIPELINED

FAULTY = [
    Kind("one GPU 5% slower", REPLICATED, "slowdown=0.05"),
    Kind("one GPU 10% slower, sharded", SHARDED, "slowdown=0.1"),
    Kind("one GPU 15% slower, 3 steps", UNPIPELINED, "slowdown=0.15 steps=3"),
    Kind("the same, 6 steps and a late start", UNPIPELINED, "slowdown=0.15 late_start_us=60000"),
    Kind("a 6 ms stall once a step", UNPIPELINED, "slowdown=0 stall_us=6000"),
    # The last of four stages waits for three forward passes of under 5 ms, so no bubble hides this.
    Kind("a 30 ms stall once a step, pipelined", PIPELINED, "slowdown=0 stall_us=30000"),
    Kind("the slow rank's file lacks a step", UNPIPELINED, "slowdown=0.15 lost_steps=1"),
    Kind("one server of two 15% slower", TWO_SERVERS, "slowdown=0.15", slow_ranks=4),
    Kind("one stage 15% slower", PIPELINED, "slowdown=0.15"),
    Kind("three stages of four 15% slower", FOUR_STAGES, "slowdown=0.15", slow_ranks=3),
    # Each of the seven is 1.7% above the mean stage, which is less than it takes to be named.
    Kind("seven stages of eight 15% slower", [Layout(8, "pp=8")], "slowdown=0.15", NOT_CLEARED, 7),
]
HEALTHY = [
    Kind("replicated", REPLICATED, "", CLEARED),
    Kind("sharded", SHARDED, "", CLEARED),
    Kind("pipelined", PIPELINED, "", CLEARED),
    Kind("one rank begins 60 ms late", EVERY_LAYOUT, "late_start_us=60000", CLEARED),
    Kind("each rank's pace varies by 4% a step", EVERY_LAYOUT, "rank_noise=0.04", NOT_ACCUSED),
    Kind("the same by 6%, 2 to 4 ranks, 3 steps", SMALL, "rank_noise=0.06 steps=3", NOT_ACCUSED),
    Kind("the same by 6%, 2 steps", UNPIPELINED, "rank_noise=0.06 steps=2", NOT_ACCUSED),
    Kind("a random rank pauses in each step", UNPIPELINED, "pause_us=6000", NOT_ACCUSED),
]


def outcome(kind: Kind, seed: int) -> str:
    """One of `OUTCOMES`."""
    layout = kind.layouts[seed % len(kind.layouts)]
    settings = f"seed={seed} steps=6 ranks={layout.ranks} {COMMON} {layout.settings} {kind.fault}"
    planted: set[int] = set()
    if kind in FAULTY:
        stride = math.gcd(layout.ranks, kind.slow_ranks)
        first = random.Random(seed).randrange(0, layout.ranks - kind.slow_ranks + 1, stride)
        planted = set(range(first, first + kind.slow_ranks))
        settings += f" straggler={first} slow_ranks={kind.slow_ranks}"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([SIMULATE, folder, *settings.split()], check=True)
        command = [str(RUNLENS), "trace", f"{folder}/traces", "--format=json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    found = {straggler["rank"] for straggler in report["straggler"]["stragglers"]}
    if not found:
        return str(report["straggler"]["verdict"])
    if found - planted:
        return "accused"
    return "named" if found == planted else "partly"


def main() -> None:
    missed = []
    for title, kinds in (("faulty", FAULTY), ("healthy", HEALTHY)):
        rows = []
        for kind in kinds:
            with ThreadPoolExecutor(2) as pool:
                counts = Counter(pool.map(outcome, [kind] * JOBS, range(JOBS)))
            right = sum(counts[name] for name in kind.right)
            rows.append([kind.label, *(str(counts[name]) for name in OUTCOMES), str(JOBS - right)])
            if right < FEWEST_RIGHT or counts["accused"] > MOST_ACCUSED:
                missed.append(kind.label)
        print_table([f"{JOBS} {title} jobs", *OUTCOMES.values(), "misses"], rows)
    sys.exit("the straggler verdict misses its goal on: " + "; ".join(missed) if missed else 0)


if __name__ == "__main__":
    main()
