"""How often a planted 5% straggler is named, and a healthy job accused, in simulated jobs."""

import json
import random
import subprocess
import tempfile

from measure import RUNLENS, SIMULATE, print_table

JOBS_OF_EACH_KIND = 100
SHAPES = [(4, 1), (8, 1), (8, 2), (16, 4)]  # Ranks, and the size of their tensor-parallel groups.


def named_straggler(seed: int, ranks: int, tp: int, straggler: int) -> object:
    settings = f"seed={seed} ranks={ranks} tp={tp} straggler={straggler} slowdown=0.05"
    settings += " noise=0.01 clock_offset_us=5000 steps=5 gzip=false"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([SIMULATE, folder, *settings.split()], check=True)
        result = subprocess.check_output([RUNLENS, "trace", f"{folder}/traces", "--format", "json"])
    return json.loads(result)["straggler"]["rank"]


def main() -> None:
    found = accused = 0
    for seed in range(JOBS_OF_EACH_KIND):
        ranks, tp = SHAPES[seed % len(SHAPES)]
        planted = random.Random(seed).randrange(ranks)
        found += named_straggler(seed, ranks, tp, planted) == planted
        accused += named_straggler(seed + JOBS_OF_EACH_KIND, ranks, tp, -1) is not None
    rows = [
        ["with a straggler", str(JOBS_OF_EACH_KIND), f"{found} named rightly"],
        ["healthy", str(JOBS_OF_EACH_KIND), f"{accused} accused"],
    ]
    print_table(["simulated jobs", "count", "result"], rows)


if __name__ == "__main__":
    main()
