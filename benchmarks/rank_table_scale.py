"""Time per rank of `runlens ranks` as the table grows, beside Python's `json.load` alone."""

import json
import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, compare, print_table

DEVICES_PER_SERVER = 8


def table_of(ranks: int) -> dict[str, object]:
    servers = [
        {
            "server_id": f"server-{first}",
            "device": [
                {"device_id": str(i), "device_ip": f"192.168.{i}.1", "rank_id": str(first + i)}
                for i in range(DEVICES_PER_SERVER)
            ],
        }
        for first in range(0, ranks, DEVICES_PER_SERVER)
    ]
    return {"version": "1.0", "status": "completed", "server_list": servers}


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for ranks in (10_000, 100_000, 400_000):
            path = Path(folder, "table.json")
            path.write_text(json.dumps(table_of(ranks), indent=1))
            parse = "import json, sys; json.load(open(sys.argv[1]))"
            costs = compare(
                {
                    "runlens": [RUNLENS, "ranks", path, "--rank", "13"],
                    "python": [sys.executable, "-c", parse, path],
                },
                runs=5,
            )
            ours, peer = costs["runlens"].cpu_seconds, costs["python"].cpu_seconds
            rows.append(
                [
                    f"{ranks:,}",
                    f"{ours * 1e3:.0f}",
                    f"{ours / ranks * 1e6:.1f}",
                    f"{ours / peer:.1f}",
                ]
            )
    print_table(["ranks", "runlens ms", "µs per rank", "against `json.load`"], rows)


if __name__ == "__main__":
    main()
