"""Measures what PyTorch's profiler adds to the host for each event that it records.

The cost is given beside the time of a quick event of that kind, which shows how fast the host is.
It needs PyTorch, and no GPU: the tensors are so small that the host's own work is all there is.
"""

import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import torch
from measure import print_table

STEPS = 10
ROUNDS = 9
QUICK_SHARE = 0.1

Durations = dict[str, list[float]]  # Nanoseconds, by category.


def training_step() -> Callable[[], None]:
    layers = [
        layer
        for _ in range(24)
        for layer in (torch.nn.Linear(8, 8), torch.nn.LayerNorm(8), torch.nn.GELU())
    ]
    model = torch.nn.Sequential(*layers)
    optimizer = torch.optim.AdamW(model.parameters())

    def step() -> None:
        model(torch.ones(4, 8)).sum().backward()
        optimizer.step()
        optimizer.zero_grad()

    return step


def quickest(step: Callable[[], None]) -> int:
    """CPU time, so that other processes matter less."""
    times = []
    for _ in range(STEPS):
        start = time.thread_time_ns()
        step()
        times.append(time.thread_time_ns() - start)
    return min(times)


def profiled(step: Callable[[], None], stacks: bool, shapes: bool) -> tuple[int, Durations]:
    """The step's time, and the events of all steps."""
    times = []
    for _ in range(ROUNDS):
        with torch.profiler.profile(record_shapes=shapes, with_stack=stacks) as profiler:
            times.append(quickest(step))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "trace.json")
        profiler.export_chrome_trace(str(path))
        events = json.loads(path.read_text())["traceEvents"]
    durations: Durations = defaultdict(list)
    for event in events:
        durations[event.get("cat")].append(1000 * event.get("dur", 0))
    return min(times), durations


def row(name: str, added: int, durations: list[float]) -> list[str]:
    cost = added * STEPS / len(durations)
    quick = sorted(durations)[int(QUICK_SHARE * len(durations))]
    return [name, f"{cost:.0f}", f"{quick:.0f}", f"{cost / quick:.2f}"]


def main() -> None:
    torch.set_num_threads(1)
    step = training_step()
    alone = min(quickest(step) for _ in range(ROUNDS))
    plain, events = profiled(step, stacks=False, shapes=False)
    with_shapes, shaped = profiled(step, stacks=False, shapes=True)
    with_stacks, framed = profiled(step, stacks=True, shapes=False)
    rows = [
        row("an operator", plain - alone, events["cpu_op"]),
        row("an operator with shapes", with_shapes - alone, shaped["cpu_op"]),
        row("a Python frame", with_stacks - plain, framed["python_function"]),
    ]
    print_table(["event", "cost ns", "a quick event's ns", "ratio"], rows)
    print(f"PyTorch {torch.__version__}; a step takes {alone / 1e6:.2f} ms with no profiler")


if __name__ == "__main__":
    main()
