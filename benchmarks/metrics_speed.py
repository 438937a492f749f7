"""`runlens metrics` on 5 million points, beside TensorBoard's Python reader on a tenth of them."""

import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, Command, compare, print_table
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

TENTH = 500_000
READ_WITH_TENSORBOARD = """
import sys
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
events = LegacyEventFileLoader(sys.argv[1]).Load()
assert sum(len(event.summary.value) for event in events) == int(sys.argv[2])
"""


def write_points(path: Path, count: int) -> None:
    with path.open("wb") as file:
        writer = RecordWriter(file)
        for point in range(count):
            event = Event(wall_time=1.7e9 + point, step=point // 10)
            event.summary.value.add(tag=f"train/metric_{point % 10}", simple_value=1 / (point + 1))
            writer.write(event.SerializeToString())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = Path(folder, "tenth"), Path(folder, "whole")
        write_points(tenth, TENTH)
        whole.write_bytes(tenth.read_bytes() * 10)

        python: Command = [sys.executable, "-c", READ_WITH_TENSORBOARD, tenth, str(TENTH)]
        peer = compare({"tensorboard": python}, runs=1)["tensorboard"].cpu_seconds * 10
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


if __name__ == "__main__":
    main()
