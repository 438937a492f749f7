"""Holds `runlens predict` against the changed job itself, simulated.

With a folder of traces as its argument, it also replays each of them with no change.
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import SIMULATE, answer, print_table

GREATEST_SIMULATED_ERROR = 0.02

SIMULATED_JOBS = {
    "data parallel": "ranks=4 clock_offset_us=3000",
    "with tensor parallel": "ranks=8 tp=2",
    "sharded": "ranks=4 sharded=true",
    "pipelined": "ranks=8 pp=4 layers=2 clock_offset_us=3000",
    "launch bound": "ranks=2 layers=2 tiny_kernels=600",
}


@dataclass(frozen=True)
class Pair:
    """`before` and `after` are settings of the simulator."""

    changes: str
    before: str
    after: str


SIMULATED_PAIRS = [
    Pair("kernel:flash_kernel=0.2", "", "slower_attention=-0.8"),
    Pair("category:attention=3", "", "slower_attention=2"),
    Pair("communication=0.25", "", "transfer_pace=0.25"),
    Pair("communication=4", "", "transfer_pace=4"),
    Pair("host:ProfilerStep=0.5", "", "host_pace=0.5"),
    Pair("host:ProfilerStep=8", "", "host_pace=8"),
    Pair("host:DataLoader=0.036", "loader_stall_us=4820", ""),
    Pair("rank:1=typical", "straggler=1 slowdown=0.3 stall_us=2000", ""),
    Pair("no_sync:item", "blocking_item_us=300", "blocking_item_us=300 synchronizes=false"),
    Pair("communication=2 kernel:flash=0.5", "", "transfer_pace=2 slower_attention=-0.5"),
]


def predict(traces: Path, changes: str = "") -> dict[str, float]:
    flags = [f"--change={change}" for change in changes.split()]
    result: dict[str, float] = answer("predict", traces, *flags)
    return result


def simulated_times(job: str, pair: Pair) -> tuple[float, float, float]:
    """The step time before the change, as predicted, and as simulated with the change."""
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "before"), Path(scratch, "after")
        for folder, settings in [(before, pair.before), (after, pair.after)]:
            subprocess.run(
                [SIMULATE, folder, "steps=6", *job.split(), *settings.split()], check=True
            )
        result = predict(before / "traces", pair.changes)
        return (
            result["recorded_ns"],
            result["predicted_ns"],
            predict(after / "traces")["recorded_ns"],
        )


def report_simulated() -> list[float]:
    errors, rows = [], []
    for pair in SIMULATED_PAIRS:
        times = [simulated_times(job, pair) for job in SIMULATED_JOBS.values()]
        effects = [after / before - 1 for before, _, after in times]
        errors.append(max(abs(predicted / after - 1) for _, predicted, after in times))
        effect = f"{min(effects):+.0%} to {max(effects):+.0%}"
        rows.append([f"`{pair.changes}`", effect, f"{errors[-1]:.2%}"])
    print_table(["change", f"its effect on {len(SIMULATED_JOBS)} jobs", "worst error"], rows)
    return errors


def report_unchanged(folder: Path) -> None:
    rows = []
    for trace in sorted(folder.iterdir()):
        result = predict(trace)
        recorded = result["recorded_ns"]
        shares = [result["replayed_ns"] / recorded - 1, result["unexplained_ns"] / recorded]
        rows.append(
            [trace.name.split(".")[0], f"{recorded / 1e6:.4g}", *(f"{s:.2%}" for s in shares)]
        )
    print_table(["trace", "step ms", "replay's error", "unexplained"], rows)


def main() -> None:
    worst = max(report_simulated())
    for folder in map(Path, sys.argv[1:]):
        report_unchanged(folder)
    print(f"Worst simulated error {worst:.2%}")
    if worst > GREATEST_SIMULATED_ERROR:
        raise SystemExit("the predictions miss their goal")


if __name__ == "__main__":
    main()
