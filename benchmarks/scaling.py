"""How `runlens trace` grows with its input and its threads. Every trace here is simulated."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import INFLATE, RUNLENS, SIMULATE, Command, compare, print_table, run_once

Maker = Callable[[Path, int], None]


def event(name: str, category: str, span: tuple[int, int], tid: int, **args: int) -> str:
    place = {"pid": 0, "tid": tid, "ts": span[0] + 1, "dur": span[1] - span[0]}
    return json.dumps({"ph": "X", "cat": category, "name": name, **place, "args": args})


def launched_kernels(count: int, names: int = 1, streams: int = 1) -> Iterator[str]:
    for i in range(count):
        name = f"void kernel_{i % names}<float>(int)"
        yield event("cudaLaunchKernel", "cuda_runtime", (i * 100, i * 100 + 5), -1, correlation=i)
        yield event(name, "kernel", (i * 100 + 9, i * 100 + 50), i % streams, correlation=i)


def written(events: Callable[[int], Iterator[str]]) -> Maker:
    def make(folder: Path, scale: int) -> None:
        (folder / "traces").mkdir(parents=True)
        (folder / "traces/trace.json").write_text("[" + ",\n".join(events(20_000 * scale)) + "]")

    return make


def nested(count: int) -> Iterator[str]:
    """As deep as there are kernels, which are all launched from the innermost range."""
    for depth in range(count):
        yield event("aten::op", "cpu_op", (depth - count, count * 200 - depth), -1)
    yield from launched_kernels(count)


def damaged(count: int) -> Iterator[str]:
    for i, text in enumerate(launched_kernels(count)):
        yield text.replace('Kernel"', 'Kernel "x') if i % 4 else text[: len(text) // 2]


def simulated(settings: Callable[[int], str]) -> Maker:
    def make(folder: Path, scale: int) -> None:
        subprocess.run([SIMULATE, folder, *settings(scale).split()], check=True)

    return make


AXES: dict[str, Maker] = {
    "events": simulated(lambda scale: f"ranks=1 steps={300 * scale}"),
    "names": written(lambda count: launched_kernels(count, names=count)),
    "nesting": written(nested),
    "ranks": simulated(lambda scale: f"ranks={16 * scale} steps=20"),
    "streams": written(lambda count: launched_kernels(count, streams=count // 10)),
    "damage": written(damaged),
}


def tenfold(scratch: Path, runs: int) -> None:
    rows = []
    for axis, make in AXES.items():
        commands: dict[str, Command] = {}
        for scale in (1, 10):
            make(scratch / f"{axis}{scale}", scale)
            commands[str(scale)] = [
                RUNLENS,
                "trace",
                "--threads=1",
                scratch / f"{axis}{scale}/traces",
            ]
        once, ten_times = (cost.cpu_seconds for cost in compare(commands, runs).values())
        rows.append(
            [axis, f"{once * 1e3:.0f}", f"{ten_times * 1e3:.0f}", f"{ten_times / once:.1f}"]
        )
    print_table(["ten times the", "CPU ms before", "CPU ms after", "ratio"], rows)


def threads(scratch: Path, runs: int) -> None:
    """Two processes that each take half of the files show what the second core is worth."""
    subprocess.run([SIMULATE, scratch, "ranks=32", "steps=100"], check=True)
    in_halves = f'find {scratch}/traces -type f | xargs -n 16 -P 2 "$@"'
    commands: dict[str, Command] = {
        "one thread": [RUNLENS, "trace", scratch / "traces", "--threads=1"],
        "two threads": [RUNLENS, "trace", scratch / "traces", "--threads=2"],
        "two processes": ["sh", "-c", in_halves, "sh", RUNLENS, "trace", "--threads=1"],
    }
    costs = compare(commands, 3 * runs)
    alone = costs["one thread"].wall_seconds
    rows = [
        [name, f"{cost.wall_seconds:.2f}", f"{alone / cost.wall_seconds:.2f}"]
        for name, cost in costs.items()
    ]
    print_table(["32 files", "wall s", "times as fast"], rows)


def large(scratch: Path, _runs: int) -> None:
    rows = []
    for steps in (10_000, 45_000):
        subprocess.run([SIMULATE, scratch / "large", "ranks=1", f"steps={steps}"], check=True)
        trace = scratch / "large/traces/rank-0.json.gz"
        size = int(subprocess.check_output([INFLATE, trace]))
        cost = run_once([RUNLENS, "trace", trace])
        result = json.loads(subprocess.check_output([RUNLENS, "trace", trace, "--format=json"]))
        (truth,) = json.loads((scratch / "large/truth.json").read_text())["ranks"]
        (device,) = result["ranks"][0]["devices"]
        if any(device[key] != truth[key] for key in ("events", "span_ns", "compute_ns", "idle_ns")):
            raise SystemExit(f"the breakdown of {steps} steps is not the simulator's")
        share = cost.peak_megabytes * 1e6 / size
        rows.append(
            [
                f"{size / 1e9:.2f}",
                f"{cost.wall_seconds:.1f}",
                f"{cost.peak_megabytes:.0f}",
                f"{share:.1%}",
            ]
        )
    print_table(["JSON GB", "wall s", "peak MB", "of the JSON"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (tenfold, threads, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts), action="append")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()
