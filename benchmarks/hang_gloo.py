"""Hangs real Gloo jobs of eight ranks on purpose, and asks `runlens hang` who it was.

    hang_gloo.py [JOBS]

Half of the jobs write their dumps from a watchdog while they hang, and half after the timeout.
"""

import contextlib
import datetime
import multiprocessing
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import torch
import torch.distributed as dist
from measure import answer, print_table

RANKS = 8
FAULTS = ["stalls", "dies", "other_operation", "other_order", "skips", "healthy"]
PROGRESS = [time.monotonic() + 1e6]  # When this process last began a call.


def train(rank: int, fault: str, at: tuple[int, int], timeout: datetime.timedelta) -> None:
    def own_group(name: str, lists: list[range]) -> dist.ProcessGroup:
        made = [dist.new_group(list(ranks), timeout, group_desc=name) for ranks in lists]
        return next(group for group, ranks in zip(made, lists, strict=True) if rank in ranks)

    tensor = own_group("tensor", [range(first, first + 2) for first in range(0, RANKS, 2)])
    data = own_group("data", [range(first, RANKS, 2) for first in range(2)])
    for step in range(6):
        groups = [tensor, data, dist.group.WORLD, tensor, data]
        step_at_fault, place = at
        if step == step_at_fault and fault == "other_order":
            groups[place : place + 2] = groups[place + 1], groups[place]
        for i, group in enumerate(groups):
            PROGRESS[0] = time.monotonic()
            deed = fault if (step, i) == at else ""
            if deed == "stalls":
                time.sleep(1.5)
                return
            if deed == "dies":
                os._exit(1)
            if deed == "other_operation":
                dist.barrier(group)
            elif deed != "skips":
                dist.all_reduce(torch.ones(64), group=group)


def run_rank(rank: int, fault: str, at: tuple[int, int], folder: Path, watches: bool) -> None:
    def dump() -> None:
        (folder / f"trace_rank_{rank}").write_bytes(torch._C._distributed_c10d._dump_fr_trace())

    timeout = datetime.timedelta(seconds=3 if watches else 0.8)
    store = dist.FileStore(str(folder.parent / "store"), RANKS)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=RANKS, timeout=timeout)
    worker = threading.Thread(
        target=quietly_train, args=(rank, fault, at, timeout, folder), daemon=True
    )
    worker.start()
    while worker.is_alive() and not (watches and time.monotonic() > PROGRESS[0] + 1):
        worker.join(0.05)
    dump()
    time.sleep(0.5)
    os._exit(0)


def quietly_train(
    rank: int, fault: str, at: tuple[int, int], timeout: datetime.timedelta, folder: Path
) -> None:
    with contextlib.suppress(RuntimeError):
        train(rank, fault, at, timeout)
        (folder.parent / f"finished_{rank}").touch()


def outcome(fault: str, seed: int) -> str:
    chance = random.Random(f"{fault} {seed}")
    guilty, at = chance.randrange(RANKS), (chance.randrange(1, 5), chance.randrange(4))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "dumps")
        folder.mkdir()
        ranks = [
            multiprocessing.get_context("fork").Process(
                target=run_rank, args=(rank, fault * (rank == guilty), at, folder, seed % 2 == 0)
            )
            for rank in range(RANKS)
        ]
        for process in ranks:
            process.start()
        for process in ranks:
            process.join()
        found = answer("hang", folder, f"--world-size={RANKS}")
        has_hung = len(list(folder.parent.glob("finished_*"))) < RANKS
    named = [culprit["rank"] for culprit in found["culprits"]]
    expected = [guilty] if has_hung else []  # Some swaps of two calls do no harm.
    if set(named) - set(expected):
        return "an innocent named"
    return (
        "cannot tell"
        if found["verdict"] == "unknown"
        else "exact"
        if named == expected
        else "missed"
    )


def main() -> None:
    os.environ |= {"TORCH_FR_BUFFER_SIZE": "2000", "GLOO_SOCKET_IFNAME": "lo"}
    jobs = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    columns = ["exact", "cannot tell", "missed", "an innocent named"]
    rows = []
    for fault in FAULTS:
        counts = Counter(outcome(fault, seed) for seed in range(jobs))
        rows.append([fault, *(str(counts[column]) for column in columns)])
    print_table(["fault", *columns], rows)


if __name__ == "__main__":
    main()
