"""How often `runlens hang` names exactly the planted ranks, in seeded simulated jobs.

Three jobs in ten dump only their unfinished calls. If two ranks of a group of two then disagree,
nothing says which is right. The benchmark fails if any other job is not exact.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from measure import answer, print_table
from simulator.dumps import FAULTS, random_job

JOBS = 100


def outcome(fault: str | None, seed: int) -> str:
    job, guilty = random_job(fault, seed)
    with tempfile.TemporaryDirectory() as scratch:
        found = answer("hang", job.save(Path(scratch), as_json=seed % 4 == 0))
    named = [culprit["rank"] for culprit in found["culprits"]]
    if set(named) - set(guilty):
        return "an innocent named"
    if found["verdict"] == "unknown":
        is_even = job.only_unfinished and found["doubt"] in ("no_majority", "circle")
        return "one against one" if is_even and len(found["suspects"]) == 2 else "cannot tell"
    return "exact" if named == guilty else "one missed"


def main() -> None:
    columns = ["exact", "one against one", "cannot tell", "one missed", "an innocent named"]
    counts = {
        fault: Counter(outcome(fault, seed) for seed in range(JOBS)) for fault in [*FAULTS, None]
    }
    rows = [[fault or "healthy", *(str(n[c]) for c in columns)] for fault, n in counts.items()]
    print_table(["fault", *columns], rows)
    sys.exit(any(n["exact"] + n["one against one"] < JOBS for n in counts.values()))


if __name__ == "__main__":
    main()
