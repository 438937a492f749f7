"""Works out the fitted numbers of include/runlens/analysis/detail/coefficients.hpp again.

The argument is the folder of public traces that real_pairs.py takes. No trace of a pair has a part
in the numbers of the operators' models.
"""

import statistics
import sys
from pathlib import Path
from typing import Any

from measure import answer, print_table
from real_pairs import PUBLIC_PAIRS, all_outcomes, fit_powers

ELEMENT_BYTES = {"fp64": 8, "fp32": 4, "tf32": 4, "fp16": 2, "bf16": 2}


def shortest_kernel(rank: Any) -> float | None:
    kernels = [row for row in rank["kernels"] if not row["name"].startswith("Mem")]
    return min((row["total_ns"] / row["count"] for row in kernels), default=None)


def intensity(rank: Any) -> float | None:
    """All the products' and convolutions' operations over all the elements that they move."""
    rows = [
        row
        for row in rank["efficiency"]
        if row["category"] in ("matmul", "convolution")
        and row["flops"]
        and row["bytes"]
        and row["dtype"] in ELEMENT_BYTES
    ]
    elements = sum(row["bytes"] / ELEMENT_BYTES[row["dtype"]] for row in rows)
    return sum(row["flops"] for row in rows) / elements if rows else None


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    folder = Path(sys.argv[1])
    paired = {folder / name for pair in PUBLIC_PAIRS for name in (pair.before, pair.after)}
    ranks = [
        answer("trace", trace, "--show=kernels,efficiency")["ranks"][0]
        for trace in sorted(set((folder / "traces").iterdir()) - paired)
    ]
    rows = []
    for name, measure in [("shortest_kernel", shortest_kernel), ("usual_intensity", intensity)]:
        values = [value for rank in ranks if rank["devices"] and (value := measure(rank))]
        spread = f"the median of {len(values)} traces, from {min(values):.0f} to {max(values):.0f}"
        rows.append([name, f"{statistics.median(values):.0f}", spread])
    outcomes, _ = all_outcomes([folder])
    for name, power in zip(["least_power", "most_power"], fit_powers(outcomes), strict=True):
        rows.append([name, f"{power:.2f}", "the real pairs"])
    print_table(["coefficient", "value", "from"], rows)


if __name__ == "__main__":
    main()
