"""What `runlens record` costs a script outside the profiled steps, and how true its timed step is.

Each process compares steps after the recording with the same steps on an optimizer that is not
watched, in turn, so that both meet the same machine.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import RUNLENS, answer, print_table

SCRIPT = """
import inspect, statistics, sys, time, torch
torch.set_num_threads(1)
width = int(sys.argv[1])
model = torch.nn.Sequential(*(torch.nn.Linear(width, width) for _ in range(8)))
optimizer = torch.optim.SGD(model.parameters(), 1e-4)
watched = type(optimizer).step
bare = inspect.getclosurevars(watched).nonlocals["hooked"]
def step(update):
    start = time.perf_counter()
    model(torch.ones(32, width)).sum().backward()
    update(optimizer)
    optimizer.zero_grad()
    return time.perf_counter() - start
for _ in range(80):
    step(watched)
pairs = [(step(watched), step(bare)) for _ in range(int(sys.argv[2]))]
print(*(statistics.median(times) for times in zip(*pairs)))
"""


def main() -> None:
    rows = []
    for width, steps in ((32, 3000), (512, 300)):
        with tempfile.TemporaryDirectory() as scratch:
            command = [sys.executable, "-c", SCRIPT, str(width), str(steps)]
            printed = subprocess.run(
                [RUNLENS, "record", "--output", scratch, "--", *command],
                capture_output=True,
                check=True,
            ).stdout
            watched, bare = map(float, printed.split())
            advice = answer("advise", Path(scratch))
        times = (
            advice["step_ns"],
            advice["unprofiled_step_ns"],
            advice["step_ns"] - advice["profiler_ns"],
        )
        rows.append(
            [
                f"{bare * 1e3:.2f} ms",
                f"{watched / bare - 1:+.2%}",
                *(f"{t / 1e6:.2f} ms" for t in times),
            ]
        )
    print_table(
        ["step", "cost", "profiled", "timed by the hook", "replayed with no profiler"], rows
    )


if __name__ == "__main__":
    main()
