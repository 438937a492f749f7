"""`runlens metrics` on 5 million points, beside TensorBoard's Python reader on a tenth of them."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, Command, compare, print_table
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

TENTH = 500_000
READ_WITH_TENSORBOARD = """
import json, sys
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
events = LegacyEventFileLoader(sys.argv[1]).Load()
last = {value.tag: value.simple_value for event in events for value in event.summary.value}
json.dump(last, open(sys.argv[2], "w"))
"""


def write_points(path: Path, count: int) -> None:
    with path.open("wb") as file:
        writer = RecordWriter(file)
        for point in range(count):
            event = Event(wall_time=1.7e9 + point, step=point // 10)
            event.summary.value.add(tag=f"train/metric_{point % 10}", simple_value=1 / (point + 1))
            writer.write(event.SerializeToString())


def report() -> list[str]:
    """Prints the table, and returns the metrics on which the two disagree."""
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = Path(folder, "tenth"), Path(folder, "whole")
        write_points(tenth, TENTH)
        whole.write_bytes(tenth.read_bytes() * 10)

        python: Command = [sys.executable, "-c", READ_WITH_TENSORBOARD, tenth, f"{folder}/last"]
        peer = (
            compare({"tensorboard": python}, runs=1, warm_up=False)["tensorboard"].cpu_seconds * 10
        )
        theirs = json.loads(Path(folder, "last").read_text())
        ours = json.loads(subprocess.check_output([RUNLENS, "metrics", tenth, "--format=json"]))
        rows = [["TensorBoard (a tenth, times ten)", f"{peer:.0f}", "1", "", ""]]
        for how in ("last", "average", "median"):
            runs: dict[str, Command] = {
                path.name: [RUNLENS, "metrics", path, "--aggregate", how] for path in (tenth, whole)
            }
            costs = compare(runs, runs=5)
            seconds = costs["whole"].cpu_seconds
            peaks = [f"{cost.peak_megabytes:.0f}" for cost in costs.values()]
            rows.append([f"runlens, {how}", f"{seconds:.2f}", f"{peer / seconds:.0f}", *peaks])
    print_table(["reader", "CPU s", "times as fast", "peak MB, a tenth", "peak MB, all"], rows)
    return [tag for tag in theirs if ours["runs"][0]["metrics"].get(tag) != theirs[tag]]
