"""`runlens hang` beside PyTorch's `fr_trace`, on simulated dumps of 2,000 entries a rank."""

import os
import random
import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, Command, Cost, answer, compare, print_table
from simulator.dumps import Job


def hung_job(folder: Path, dp: int, pp: int) -> int:
    """A rank stalls halfway, when every ring is full. Gives that rank."""
    job = Job(tp=8, dp=dp, pp=pp, steps=270)
    guilty = len(job.ranks) // 3
    job.plant("host_stalls", guilty, random.Random(0))
    job.run().save(folder)
    return guilty


def row_for(ranks: int, name: str, costs: dict[str, Cost]) -> list[str]:
    cost, ours = costs[name], costs["runlens"]
    return [
        f"{ranks:,}",
        name,
        f"{cost.cpu_seconds:.2f} s",
        f"{cost.cpu_seconds / ours.cpu_seconds:.0f}",
        f"{cost.wall_seconds:.2f} s",
        f"{cost.wall_seconds / ours.wall_seconds:.0f}",
        f"{cost.peak_megabytes:.0f} MB",
    ]


def main() -> None:
    rows = []
    for dp, pp in ((16, 1), (128, 4)):
        with tempfile.TemporaryDirectory() as scratch:
            guilty = hung_job(Path(scratch), dp, pp)
            assert [one["rank"] for one in answer("hang", Path(scratch))["culprits"]] == [guilty]
            commands: dict[str, Command] = {"runlens": [RUNLENS, "hang", scratch]}
            if pp == 1:
                peer = Path(sys.executable).with_name("torchfrtrace")
                commands["fr_trace"] = [peer, scratch, "--prefix", "trace_rank_"]
            os.sync()
            costs = compare(commands, runs=3 if pp == 1 else 1)
            rows += [row_for(8 * dp * pp, name, costs) for name in costs]
    header = ["ranks", "tool", "CPU", "times runlens'", "wall", "times runlens'", "memory"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
