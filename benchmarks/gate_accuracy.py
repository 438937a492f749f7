"""How gates judge seeded pairs of simulated runs, and real traces against scaled copies.

An unchanged pair must pass and a regression must trip, `FEWEST_RIGHT` times in 100. Where the noise
is too great for that, the goal is only that unchanged pairs seldom trip.

Usage: gate_accuracy [TRACE]...
"""

import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from measure import RUNLENS, SIMULATE, print_table

PAIRS = 100
FEWEST_RIGHT = 95
MOST_FALSE_TRIPS = 2
LIMIT = 0.05
STEP_GATE = "step_time>+5%"
VERDICTS = ["failed", "passed", "not_judged"]


@dataclass(frozen=True)
class Shape:
    """Settings of the simulator for both runs, for each alone, and for the 10% regression."""

    label: str
    both: str
    first: str = ""
    second: str = ""
    gate: str = STEP_GATE
    regression: str = "pace=1.1"
    is_decidable: bool = True


SHAPES = [
    Shape("3% noise, 20 steps", "steps=20"),
    Shape("2% noise, 6 steps", "steps=6 step_noise=0.02"),
    Shape("a first step 8 times as long", "steps=10 warm_up=8"),
    Shape("every fourth step long", "steps=20 accumulation=4"),
    Shape("the same, 18 steps against 23", "accumulation=4", "steps=18", "steps=23"),
    Shape("a cut last step", "steps=10 cut_last_step=true"),
    Shape("a stall in the first run only", "steps=12", first="warm_up=4"),
    Shape("the same, and every fourth step long", "steps=20 accumulation=4", first="warm_up=12"),
    Shape("a first step 1.5 times as long", "steps=10 warm_up=1.5"),
    Shape(
        "one kernel", "steps=20", gate="kernel:flash_kernel>+5%", regression="slower_attention=0.1"
    ),
    Shape(
        "one operator",
        "steps=20",
        gate="operator:FlashAttentionBackward0>+5%",
        regression="slower_attention=0.1",
    ),
    # The standard error of the change is 8.7%, so no test can find 10%.
    Shape("15% noise, 6 steps", "steps=6 step_noise=0.15", is_decidable=False),
]


def judge(before: Path, after: Path, gate: str) -> str:
    """The gate's verdict. It stops the benchmark if that is a pass over the limit."""
    command = [str(RUNLENS), "diff", str(before), str(after), "--fail-if", gate, "--format=json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    verdict = str(result["gates"][0]["verdict"])
    if verdict == "passed" and gate == STEP_GATE and result["step_time"]["relative"] > LIMIT:
        raise SystemExit(f"{before} against {after} passed over the limit")
    return verdict


def judge_simulated(shape: Shape, pair: int) -> tuple[str, str]:
    """The verdicts on an unchanged second run, and on a slower one."""
    with tempfile.TemporaryDirectory() as folder:

        def simulate(seed: int, own: str) -> Path:
            run = Path(folder, str(seed))
            settings = f"seed={seed} ranks=1 layers=2 gzip=false step_noise=0.03 {shape.both} {own}"
            subprocess.run([SIMULATE, run, *settings.split()], check=True)
            return run / "traces"

        before = simulate(pair, shape.first)
        unchanged = simulate(PAIRS + pair, shape.second)
        slower = simulate(2 * PAIRS + pair, f"{shape.second} {shape.regression}")
        return judge(before, unchanged, shape.gate), judge(before, slower, shape.gate)


def simulated_table() -> bool:
    """Prints it, and says whether the goals were met."""
    rows, met = [], True
    for shape in SHAPES:
        with ThreadPoolExecutor(2) as pool:
            pairs = list(pool.map(judge_simulated, [shape] * PAIRS, range(PAIRS)))
        unchanged, slower = (Counter(verdicts) for verdicts in zip(*pairs, strict=True))
        cells = [" / ".join(str(counts[v]) for v in VERDICTS) for counts in (unchanged, slower)]
        rows.append([shape.label, *cells])
        met &= unchanged["failed"] <= MOST_FALSE_TRIPS
        met &= min(unchanged["passed"], slower["failed"]) >= FEWEST_RIGHT or not shape.is_decidable
    print_table([f"{PAIRS} pairs: tripped / passed / not judged", "unchanged", "10% slower"], rows)
    return met


def write_loss(path: Path, seed: int, ending: str) -> None:
    """A falling loss beside a learning rate, with its last ten points spoiled as `ending` says."""
    noise = random.Random(seed)
    rows = [
        {"step": step, "lr": 1e-4, "loss": (2 + 8 / (step + 1)) * noise.gauss(1, 0.01)}
        for step in range(100)
    ]
    for row in rows[-10:]:
        if ending == "20% higher":
            row["loss"] *= 1.2
        elif ending == "explodes":
            row["loss"] *= 2 ** (row["step"] - 89)
        elif ending == "NaN, then one finite point" and row is not rows[-1]:
            row["loss"] = float("nan")
        elif ending == "no longer logged":
            del row["loss"]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def loss_table() -> bool:
    right_verdicts = {
        "unchanged": "passed",
        "20% higher": "failed",
        "explodes": "failed",
        "NaN, then one finite point": "not_judged",
        "no longer logged": "not_judged",
    }
    rows, met = [], True
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.jsonl"), Path(folder, "after.jsonl")
        for ending, right in right_verdicts.items():
            counts: Counter[str] = Counter()
            for pair in range(PAIRS):
                write_loss(before, pair, "unchanged")
                write_loss(after, PAIRS + pair, ending)
                counts[judge(before, after, "loss>+10%")] += 1
            rows.append([ending, *(str(counts[verdict]) for verdict in VERDICTS)])
            met &= counts[right] >= FEWEST_RIGHT
            met &= (
                counts["failed"] <= MOST_FALSE_TRIPS if right == "passed" else not counts["passed"]
            )
    print_table([f"`loss>+10%`, {PAIRS} pairs", "tripped", "passed", "not judged"], rows)
    return met


def scaled_text(trace: Path, factor: str) -> str:
    """The trace with every time and duration multiplied."""
    text = gzip.decompress(trace.read_bytes()).decode(errors="replace")
    return re.sub(
        r'("(?:ts|dur)":\s*)([0-9.]+)',
        lambda match: f"{match[1]}{Decimal(match[2]) * Decimal(factor):.3f}",
        text,
    )


def real_table(traces: list[Path]) -> bool:
    factors = ["1.0", "1.1", "1.4"]
    counts: dict[str, Counter[str]] = {factor: Counter() for factor in factors}
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "scaled.json")
        for trace in traces:
            for factor in factors:
                copy.write_text(scaled_text(trace, factor))
                counts[factor][judge(trace, copy, STEP_GATE)] += 1
    rows = [[f"times {f}", *(str(counts[f][verdict]) for verdict in VERDICTS)] for f in factors]
    print_table([f"{len(traces)} real traces", "tripped", "passed", "not judged"], rows)
    return counts["1.0"]["failed"] + counts["1.1"]["passed"] + counts["1.4"]["passed"] == 0


def main() -> None:
    traces = [Path(argument) for argument in sys.argv[1:]]
    results = [simulated_table(), loss_table(), real_table(traces) if traces else True]
    sys.exit(0 if all(results) else "the gates miss their accuracy")


if __name__ == "__main__":
    main()
