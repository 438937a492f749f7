"""Holds `runlens predict` against real jobs that were run again with the change made.

The pairs on the CPU are in the repository. Those on GPUs are public traces, which
docs/performance.md lists; give the folder that has them as the argument.
"""

import math
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import answer, print_table

FIXTURES = Path(__file__).resolve().parent.parent / "tests/fixtures"
GOAL_MEDIAN_ERROR = 0.10
GOAL_WORST_ERROR = 0.25
GOAL_SHARE_IN_RANGE = 0.8
# A smaller predicted change says nothing of how far off a gain may be.
LEAST_EFFECT = 0.02
# Student's t for four in five, at the 10 to 20 degrees of freedom that the pairs give.
T_FOR_FOUR_IN_FIVE = 1.35
AS_ADVISED = "the loader's advice"


@dataclass(frozen=True)
class Pair:
    job: str
    change: str
    before: str
    after: str
    flags: tuple[str, ...] = ()


def gloo(change: str, before: str, after: str) -> Pair:
    return Pair("Gloo, 2 ranks", change, f"gloo_pairs/{before}", f"gloo_pairs/{after}")


def host(change: str, before: str, after: str) -> Pair:
    return Pair("MLP, CPU", change, f"host_pairs/{before}.json.gz", f"host_pairs/{after}.json.gz")


OWN_PAIRS = [
    gloo("host:load_batch=0", "sleep", "no_sleep"),
    gloo("host:load_batch=0.5", "sleep", "half_sleep"),
    gloo("host:load_batch=2", "half_sleep", "sleep"),
    gloo("rank:1=typical", "slow_rank", "half_sleep"),
    gloo("host:write_log=0", "slow_rank_and_log", "slow_rank"),
    gloo("host:decode=0", "slow_rank_and_log", "log"),
    host(AS_ADVISED, "no_workers", "three_workers"),
    host("host:write_checkpoint=0", "checkpoint", "plain"),
    host("host:weight_statistics=0", "statistics", "plain"),
]

PUBLIC_PAIRS = [
    Pair(
        "Transformer, A100",
        "precision=bf16",
        "pairs/cs336_bf16/before.sqlite.gz",
        "pairs/cs336_bf16/after.sqlite.gz",
    ),
    Pair(
        "Transformer, A100",
        "compile + graphs",
        "pairs/cs336_compile/before.sqlite.gz",
        "nsight/a100_cuda_graph.sqlite.gz",
    ),
    Pair(
        "GPT, RTX 3060",
        "graphs",
        "pairs/luatil_graphs/before.json.gz",
        "pairs/luatil_graphs/after.json.gz",
    ),
    Pair(
        "GPT, RTX 3060",
        "batch=8",
        "pairs/luatil_graphs/after.json.gz",
        "pairs/luatil_batch/after.json.gz",
    ),
    Pair("MLP, RTX 5080", "graphs", "traces/mlp_eager.json.gz", "traces/mlp_cuda_graph.json.gz"),
    Pair(
        "ResNet-50, V100",
        AS_ADVISED,
        "traces/resnet50_2021_no_workers.json.gz",
        "traces/resnet50_2021.json.gz",
    ),
    Pair(
        "MNIST, A100",
        AS_ADVISED,
        "pairs/mnist_workers/before.sqlite.gz",
        "pairs/mnist_workers/after.sqlite.gz",
        ("--step-marker=Batch",),
    ),
    Pair("BERT, H100", "device=MI300X", "traces/h100_bert.json.gz", "traces/mi300_bert.json.gz"),
    Pair("BERT, MI300X", "device=H100", "traces/mi300_bert.json.gz", "traces/h100_bert.json.gz"),
]


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    before: float
    predicted: float
    after: float

    def error(self) -> float:
        return self.predicted / self.after - 1

    def power(self) -> float | None:
        """The real speed-up is the predicted one to this power."""
        if abs(self.predicted / self.before - 1) < LEAST_EFFECT:
            return None
        return math.log(self.before / self.after) / math.log(self.before / self.predicted)


def outcome_of(folder: Path, pair: Pair) -> Outcome | None:
    """Nothing if runlens declines to predict."""
    change = pair.change
    if change == AS_ADVISED:
        advice = answer("advise", folder / pair.before, *pair.flags)["advice"]
        change = next(piece["change"] for piece in advice if piece["kind"] == "data_loader")
    result = answer("predict", folder / pair.before, f"--change={change}", *pair.flags, check=False)
    if result["declined"]:
        return None
    rerun = answer("predict", folder / pair.after, *pair.flags)
    if change.startswith("device="):  # The hosts differ too, and bound this job.
        parts = result["before"], result["after"], rerun["before"]
        return Outcome(pair, *(part["compute_ns"] for part in parts))
    return Outcome(pair, result["recorded_ns"], result["predicted_ns"], rerun["recorded_ns"])


def all_outcomes(folders: list[Path]) -> tuple[list[Outcome], list[Pair]]:
    """Those that are predicted, and the pairs that are declined."""
    places = [(folder, pair) for folder in folders for pair in PUBLIC_PAIRS]
    places += [(FIXTURES, pair) for pair in OWN_PAIRS]
    found = {pair: outcome_of(folder, pair) for folder, pair in places}
    return [one for one in found.values() if one], [pair for pair in found if not found[pair]]


def fit_powers(outcomes: list[Outcome]) -> tuple[float, float]:
    """The interval that should hold four in five new pairs. Advice never proposes another GPU."""
    advisable = [one for one in outcomes if not one.pair.change.startswith("device=")]
    powers = [power for one in advisable if (power := one.power()) is not None]
    margin = T_FOR_FOUR_IN_FIVE * statistics.stdev(powers) * math.sqrt(1 + 1 / len(powers))
    return statistics.mean(powers) - margin, statistics.mean(powers) + margin


def is_in_range(outcome: Outcome, others: list[Outcome]) -> bool:
    power = outcome.power()
    if power is None:
        return abs(outcome.after / outcome.before - 1) < LEAST_EFFECT
    least, most = fit_powers(others)
    return least <= power <= most


def main() -> None:
    outcomes, declined = all_outcomes([Path(folder) for folder in sys.argv[1:2]])
    hits = [is_in_range(one, [other for other in outcomes if other != one]) for one in outcomes]
    rows = [
        [
            one.pair.job,
            one.pair.change if one.pair.change == AS_ADVISED else f"`{one.pair.change}`",
            *(f"{time / 1e6:.4g}" for time in (one.before, one.predicted, one.after)),
            f"{one.error():+.1%}",
            "yes" if hit else "no",
        ]
        for one, hit in zip(outcomes, hits, strict=True)
    ]
    rows += [[pair.job, f"`{pair.change}`", "", "declined", "", "", "no"] for pair in declined]
    print_table(
        ["job", "change", "before ms", "predicted ms", "after ms", "error", "in range"], rows
    )
    errors = [abs(one.error()) for one in outcomes]
    print(f"Median error {statistics.median(errors):.1%}, for a goal of {GOAL_MEDIAN_ERROR:.0%}")
    print(f"Worst error {max(errors):.1%}, for a goal of {GOAL_WORST_ERROR:.0%}")
    print(f"In range: {sum(hits)} of {len(rows)}, for a goal of {GOAL_SHARE_IN_RANGE:.0%}")
    if statistics.median(errors) > GOAL_MEDIAN_ERROR:
        raise SystemExit("the median error misses its goal")
    if set(declined) & set(OWN_PAIRS):
        raise SystemExit("a pair on the CPU is declined")


if __name__ == "__main__":
    main()
