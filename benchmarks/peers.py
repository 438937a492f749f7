"""Runs runlens and each peer in turn on the same files, and checks that they agree."""

import argparse
import sys
from pathlib import Path

import peer_configs
import peer_metrics
import peer_traces

PARTS = ["traces", "configs", "metrics"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="searched for *.json.gz traces and *.yaml configs"
    )
    parser.add_argument("--runs", type=int, default=21, help="of runlens and of the floors")
    parser.add_argument("--peer-runs", type=int, default=3, help="of Holistic Trace Analysis")
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    parts = arguments.only or PARTS

    disagreements = []
    if "traces" in parts:
        traces = sorted(arguments.folder.rglob("*.json.gz"))
        disagreements += peer_traces.report(traces, arguments.runs, arguments.peer_runs)
    if "configs" in parts:
        disagreements += peer_configs.report(sorted(arguments.folder.rglob("*.yaml")))
    if "metrics" in parts:
        disagreements += peer_metrics.report()
    if disagreements:
        sys.exit("runlens and its peer disagree on: " + ", ".join(disagreements))


if __name__ == "__main__":
    main()
