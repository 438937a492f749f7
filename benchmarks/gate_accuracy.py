"""How often `--fail-if 'step_time>+5%'` trips on seeded pairs of simulated runs."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import RUNLENS, SIMULATE, print_table

PAIRS = 100
# Attention is 18.5% of a simulated step, so this makes the step 10% slower.
PLANTED = "slower_attention=0.54"


def compare_pair(pair: int, common: str, second_only: str = "") -> tuple[bool, Any]:
    with tempfile.TemporaryDirectory() as folder:
        runs = [Path(folder, "before"), Path(folder, "after")]
        for run, seed, own in zip(runs, (pair, PAIRS + pair), ("", second_only), strict=True):
            settings = f"seed={seed} ranks=2 gzip=false {common} {own}"
            subprocess.run([SIMULATE, run, *settings.split()], check=True)
        command: list[str | Path] = [RUNLENS, "diff", *runs, "--fail-if", "step_time>+5%"]
        finished = subprocess.run([*command, "--format=json"], stdout=subprocess.PIPE, check=False)
    if finished.returncode not in (0, 1):
        raise SystemExit("a gate could not be judged")
    return finished.returncode == 1, json.loads(finished.stdout)


def main() -> None:
    calm, noisy = "step_noise=0.03 steps=20", "step_noise=0.15 steps=6"
    cases = [
        ("unchanged, 3% noise, 20 steps", calm, "", range(3)),
        ("10% slower, 3% noise, 20 steps", calm, PLANTED, range(95, PAIRS + 1)),
        ("unchanged, 15% noise, 6 steps", noisy, "", range(6)),
    ]
    rows, missed = [], False
    for label, common, planted, allowed in cases:
        results = [compare_pair(pair, common, planted) for pair in range(PAIRS)]
        tripped = [diff for trips, diff in results if trips]
        named = sum("flash_kernel" in diff["kernels"][0]["name"] for diff in tripped)
        change = statistics.mean(diff["step_time"]["relative"] for _, diff in results)
        rows.append([label, f"{change:+.1%}", str(len(tripped)), str(named) if planted else ""])
        missed |= (named if planted else len(tripped)) not in allowed
    print_table([f"{PAIRS} pairs", "mean change", "tripped", "planted kernel first"], rows)
    sys.exit("the gate misses its accuracy" if missed else 0)


if __name__ == "__main__":
    main()
