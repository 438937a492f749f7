"""Writes flight-recorder dumps of a simulated job with data, tensor, pipeline and expert groups.

Each rank's host enqueues its program up to the next point at which it synchronises. Its device runs
the calls in order, and a call ends once all its members have reached it. A fault is planted in the
programs, and the job is run until nothing moves.
"""

import json
import pickle
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

FAULTS = {
    "host_stalls": "never_joined",
    "device_error": "stopped_on_device",
    "kernel_hangs": "stopped_on_device",
    "dies": "no_dump",
    "other_operation": "other_collective",
    "other_size": "other_collective",
    "other_order": "other_order",
}


@dataclass(frozen=True, eq=False)  # A job has each once, and hashing its ranks would be slow.
class Group:
    name: str
    description: str
    ranks: tuple[int, ...]


@dataclass(frozen=True)
class Call:
    group: Group
    operation: str
    line: int
    size: int = 4096
    peer: int | None = None


@dataclass
class Rank:
    program: list[Call]
    host_limit: int = 1 << 30  # The host makes no call from this one on.
    device_limit: int = 1 << 30  # The device starts none.
    seen_limit: int = 1 << 30  # Completions from this one on are not noticed.
    enqueued: int = 0
    done: int = 0
    keys: list[tuple[Any, ...]] = field(default_factory=list)  # What each call is matched by.


@dataclass
class Job:
    tp: int = 2
    dp: int = 4
    pp: int = 2
    steps: int = 3
    run_ahead: int = 6
    ring: int = 2000
    only_unfinished: bool = False
    timing: bool = False
    ranks: dict[int, Rank] = field(default_factory=dict)
    groups: dict[tuple[str, tuple[int, ...]], Group] = field(default_factory=dict)
    dead: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.world = self.group("default_pg", range(self.tp * self.dp * self.pp))
        self.ranks = {rank: Rank(self.program_of(rank)) for rank in self.world.ranks}

    def group(self, description: str, ranks: range) -> Group:
        key = description, tuple(ranks)
        return self.groups.setdefault(key, Group(str(len(self.groups)), *key))

    def program_of(self, rank: int) -> list[Call]:
        width = self.tp * self.dp
        stage, first = rank // width, rank // width * width
        tensor = self.group("tensor", range(rank - rank % self.tp, rank - rank % self.tp + self.tp))
        data = self.group("data", range(first + rank % self.tp, first + width, self.tp))
        half = width // 2
        expert = self.group("expert", range(rank - rank % half, rank - rank % half + half))
        pipeline = self.group("pipeline", range(rank % width, width * self.pp, width))

        def half_step(source: int, target: int, line: int) -> list[Call]:
            def transfer(verb: str, arrow: str, other: int) -> list[Call]:
                name = f"{verb} {stage}{arrow}{other}"
                peer = pipeline.ranks[other] if 0 <= other < self.pp else None
                return [] if peer is None else [Call(pipeline, name, line, peer=peer)]

            work = [
                Call(tensor, "_all_gather_base", line + 1),
                Call(expert, "all_to_all", line + 2, size=100 + rank),
                Call(tensor, "_reduce_scatter_base", line + 3),
            ]
            return transfer("recv", "<-", source) + work + transfer("send", "->", target)

        step = 2 * half_step(stage - 1, stage + 1, 10) + 2 * half_step(stage + 1, stage - 1, 20)
        step += [Call(data, "all_reduce", 30), Call(tensor, "broadcast", 31, size=1)]
        return self.steps * [*step, Call(self.world, "all_reduce", 32, size=1)]

    def plant(self, fault: str, rank: int, chance: random.Random) -> None:
        """In the middle step, at a call at which that fault can be told."""
        own = self.ranks[rank]
        length = len(own.program) // self.steps
        places = range(length * (self.steps // 2), length * (self.steps // 2 + 1))
        collectives = [i for i in places if own.program[i].peer is None]
        at = chance.choice(places if fault in ("host_stalls", "dies") else collectives)
        if fault in ("host_stalls", "dies"):
            own.host_limit = at
            self.dead |= {rank} if fault == "dies" else set()
        elif fault == "device_error":
            own.seen_limit, own.device_limit = at, at + chance.randrange(4, 8)
        elif fault == "kernel_hangs":
            own.device_limit, self.timing = at, True
        elif fault == "other_operation":
            own.program[at] = replace(own.program[at], operation="all_reduce_barrier", line=99)
        elif fault == "other_size":
            at = chance.choice([i for i in collectives if own.program[i].operation != "all_to_all"])
            own.program[at] = replace(own.program[at], size=777)
        else:
            at = chance.choice([i for i in collectives if own.program[i + 1].peer is None])
            own.program[at : at + 2] = own.program[at + 1], own.program[at]

    def run(self) -> "Job":
        for rank, own in self.ranks.items():
            counts: Counter[tuple[Any, ...]] = Counter()
            for call in own.program:
                is_send = call.operation.startswith("send")
                ends = () if call.peer is None else (rank, call.peer)[:: 1 if is_send else -1]
                counts[call.group.name, *ends] += 1
                kind = () if ends else (call.operation, "all_to_all" in call.operation or call.size)
                own.keys.append((call.group.name, *ends, counts[call.group.name, *ends], *kind))
        while self.advance():
            pass
        return self

    def advance(self) -> bool:
        arrived: dict[tuple[Any, ...], list[Rank]] = {}
        for own in self.ranks.values():
            seen = min(own.done, own.seen_limit + 8)
            next_sync = (seen // self.run_ahead + 1) * self.run_ahead
            own.enqueued = min(next_sync, own.host_limit, len(own.program))
            if own.done < min(own.enqueued, own.device_limit):
                arrived.setdefault(own.keys[own.done], []).append(own)
        has_moved = False
        for members in arrived.values():
            call = members[0].program[members[0].done]
            if len(members) == (len(call.group.ranks) if call.peer is None else 2):
                has_moved = True
                for own in members:
                    own.done += 1
        return has_moved

    def dump_of(self, rank: int) -> dict[str, Any]:
        own = self.ranks[rank]
        groups = sorted({call.group for call in own.program}, key=lambda group: group.description)
        counts: Counter[tuple[Group, bool]] = Counter()
        status: dict[str, dict[str, int]] = {}
        entries = []
        for i, call in enumerate(own.program[: own.enqueued]):
            is_transfer, is_done = call.peer is not None, i < min(own.done, own.seen_limit)
            counts[call.group, is_transfer] += 1
            number, local = counts[call.group, is_transfer], groups.index(call.group)
            seen = status.setdefault(str(local), {"last_completed_collective": -1})
            seen["last_enqueued_collective"] = number
            seen |= {"last_completed_collective": number} if is_done else {}
            is_started = self.timing and i == own.done < own.device_limit
            entries.append(
                {
                    "frames": frames_at(call.line),
                    "record_id": i,
                    "pg_id": local,
                    "process_group": (call.group.name, call.group.description),
                    "collective_seq_id": counts[call.group, False],
                    "p2p_seq_id": counts[call.group, True],
                    "op_id": number,
                    "profiling_name": "nccl:" + call.operation,
                    "time_created_ns": 1_800_000_000 * 10**9 + 1000 * i,
                    "input_sizes": [[call.size]],
                    "input_dtypes": ["BFloat16"],
                    "output_sizes": [[call.size]],
                    "output_dtypes": ["BFloat16"],
                    "state": "completed" if is_done else "started" if is_started else "scheduled",
                    "time_discovered_started_ns": None,
                    "time_discovered_completed_ns": None,
                    "retired": is_done,
                    "timeout_ms": 600_000,
                    "is_p2p": is_transfer,
                }
            )
        kept = [e for e in entries[-self.ring :] if not (self.only_unfinished and e["retired"])]
        config = {
            g.name: {"name": g.name, "desc": g.description, "ranks": str(list(g.ranks))}
            for g in groups
        }
        return {"version": "2.10", "pg_config": config, "pg_status": status, "entries": kept}

    def save(self, folder: Path, as_json: bool = False) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for rank in self.ranks.keys() - self.dead:
            dump = self.dump_of(rank)
            if as_json:
                dump["entries"] = [entry | {"frames": []} for entry in dump["entries"]]
                (folder / f"trace_rank_{rank}.json").write_text(json.dumps(dump, sort_keys=True))
            else:
                (folder / f"trace_rank_{rank}").write_bytes(pickle.dumps(dump, protocol=2))
        return folder


STACKS: dict[int, list[dict[str, Any]]] = {}


def frames_at(line: int) -> list[dict[str, Any]]:
    """A new list of shared frames, as PyTorch writes."""
    library = "/venv/site-packages/torch/distributed/distributed_c10d.py"
    frames = [
        {"name": "all_reduce", "filename": library, "line": 3068},
        {"name": "step", "filename": "/project/train.py", "line": line},
        {"name": "<module>", "filename": "/project/train.py", "line": 120},
    ]
    return list(STACKS.setdefault(line, frames))


def random_job(fault: str | None, seed: int) -> tuple[Job, list[int]]:
    """The job after it has stopped, and the ranks at fault.

    In one job of five, two hosts stall at the same call. Some swaps of two calls do no harm, so a
    fault is planted again until the job hangs.
    """
    chance = random.Random(f"{fault} {seed}")
    while True:
        job = Job(
            tp=chance.choice([2, 4]),
            dp=chance.choice([2, 4]),
            pp=chance.choice([1, 2, 4]),
            run_ahead=chance.choice([1, 4, 12]),
            ring=chance.choice([30, 2000]),
            only_unfinished=chance.random() < 0.3,
        )
        count = 0 if fault is None else 2 if fault == "host_stalls" and seed % 5 == 0 else 1
        stage = chance.randrange(job.pp) * job.tp * job.dp
        guilty = sorted(chance.sample(range(stage, stage + job.tp * job.dp), count))
        place = chance.random()
        for rank in guilty:
            job.plant(fault or "", rank, random.Random(place))
        if any(own.done < len(own.program) for own in job.run().ranks.values()) or not fault:
            return job, guilty
