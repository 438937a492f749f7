"""Each command's CPU time on one thread, over that of `runlens trace`.

command_cost.py TRACE.json.gz...
"""

import gzip
import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, Command, compare, print_table


def row_for(trace: Path, scratch: Path) -> list[str]:
    def tool(command: str, *flags: str | Path) -> Command:
        return [RUNLENS, command, trace, "--threads=1", *flags]

    costs = compare(
        {
            "gzip": ["gzip", "-t", trace],
            "trace": tool("trace"),
            "page": tool("report", "--html", scratch / "page.html"),
            "export": tool("trace", "--export", scratch / "export.json"),
            "events": tool("trace", "--show=events", "--format=csv"),
            "report": tool("report"),
            "advise": tool("advise"),
        },
        runs=7,
    )
    floor, plain = costs.pop("gzip"), costs.pop("trace")
    megabytes = len(gzip.decompress(trace.read_bytes())) / 1e6
    return [
        trace.name.split(".")[0],
        f"{plain.cpu_seconds / floor.cpu_seconds:.2f}",
        *(f"{cost.cpu_seconds / plain.cpu_seconds:.1f}" for cost in costs.values()),
        f"{plain.peak_megabytes / megabytes:.0%}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row_for(Path(path), Path(scratch)) for path in sys.argv[1:]]
    header = ["trace", "`trace`, of `gzip -t`", "page", "export", "events", "`report`", "`advise`"]
    print_table([*header, "memory, of the JSON"], rows)


if __name__ == "__main__":
    main()
