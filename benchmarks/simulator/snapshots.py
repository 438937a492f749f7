"""Writes memory snapshots as PyTorch does, from a simulated allocator and a simulated model."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MIB = 1 << 20
TORCH = "/venv/lib/python3.11/site-packages/torch/"

Frame = tuple[str, int, str]
Stack = Sequence[Frame]


class OutOfMemoryError(Exception):
    pass


@dataclass
class Block:
    address: int
    size: int
    requested: int = 0  # 0 while it is free.
    stack: Stack = ()


def rounded(size: int, unit: int) -> int:
    return -(-size // unit) * unit


@dataclass
class Device:
    """The caching allocator for one stream, in its plainest form."""

    capacity: int = 1 << 50
    segments: list[list[Block]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)
    frames: dict[Frame, dict[str, Any]] = field(default_factory=dict)
    next_address: int = 1 << 46
    reserved: int = 0
    allocated: int = 0
    peak_allocated: int = 0
    peak_reserved: int = 0

    def listed(self, stack: Stack) -> list[dict[str, Any]]:
        return [
            self.frames.setdefault(at, {"name": at[2], "filename": at[0], "line": at[1]})
            for at in stack
        ]

    def log(self, action: str, size: int, stack: Stack, **more: int) -> None:
        time = 1_800_000_000_000_000 + 10 * len(self.events)
        event = {"action": action, **more, "size": size, "stream": 0, "time_us": time}
        self.events.append(event | {"frames": self.listed(stack)})

    def empty_cache(self, stack: Stack = ()) -> None:
        for blocks in [s for s in self.segments if len(s) == 1 and not s[0].requested]:
            self.segments.remove(blocks)
            self.reserved -= blocks[0].size
            self.log("segment_free", blocks[0].size, stack, addr=blocks[0].address)

    def add_segment(self, size: int, stack: Stack) -> list[Block]:
        whole = 2 * MIB if size <= MIB else 20 * MIB if size < 10 * MIB else rounded(size, 2 * MIB)
        if self.reserved + whole > self.capacity:
            self.empty_cache(stack)
        if self.reserved + whole > self.capacity:
            self.log("oom", size, stack, device_free=self.capacity - self.reserved)
            raise OutOfMemoryError
        self.next_address -= whole
        self.reserved += whole
        self.peak_reserved = max(self.peak_reserved, self.reserved)
        self.log("segment_alloc", whole, stack, addr=self.next_address)
        self.segments.append([Block(self.next_address, whole)])
        return self.segments[-1]

    def allocate(self, requested: int, stack: Stack) -> Block:
        size = rounded(requested, 512)
        fitting = [
            (block.size, block.address, blocks, block)
            for blocks in self.segments
            if is_small(blocks) == (size <= MIB)
            for block in blocks
            if not block.requested and block.size >= size
        ]
        if fitting:
            *_, blocks, block = min(fitting)
        else:
            blocks = self.add_segment(size, stack)
            block = blocks[0]
        if block.size - size >= (512 if size <= MIB else MIB + 1):
            blocks.insert(blocks.index(block) + 1, Block(block.address + size, block.size - size))
            block.size = size
        block.requested, block.stack = requested, stack
        self.allocated += requested
        self.peak_allocated = max(self.peak_allocated, self.allocated)
        self.log("alloc", requested, stack, addr=block.address)
        return block

    def free(self, block: Block, stack: Stack = ()) -> None:
        self.log("free_requested", block.requested, stack, addr=block.address)
        self.events.append(self.events[-1] | {"action": "free_completed"})
        self.allocated -= block.requested
        block.requested, block.stack = 0, ()
        blocks = next(s for s in self.segments if s[0].address <= block.address <= s[-1].address)
        for i in reversed(range(1, len(blocks))):
            if not blocks[i].requested and not blocks[i - 1].requested:
                blocks[i - 1].size += blocks.pop(i).size

    def snapshot(self) -> dict[str, Any]:
        def described(block: Block) -> dict[str, Any]:
            return {
                "address": block.address,
                "size": block.size,
                "requested_size": block.requested,
                "state": "active_allocated" if block.requested else "inactive",
                "frames": self.listed(block.stack),
            }

        segments = [
            {
                "device": 0,
                "address": blocks[0].address,
                "total_size": sum(block.size for block in blocks),
                "stream": 0,
                "segment_type": "small" if is_small(blocks) else "large",
                "blocks": [described(block) for block in blocks],
            }
            for blocks in self.segments
        ]
        return {"segments": segments, "device_traces": [self.events]}

    def save(self, path: Path) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(self.snapshot(), protocol=4))
        return path


def is_small(blocks: list[Block]) -> bool:
    return blocks[-1].address + blocks[-1].size - blocks[0].address == 2 * MIB


def main_at(line: int) -> list[Frame]:
    return [("/project/train.py", line, "<module>")]


def forward_at(line: int) -> list[Frame]:
    call = (TORCH + "nn/modules/module.py", 1790, "_call_impl")
    inner = [(TORCH + "nn/modules/linear.py", 134, "forward"), call]
    return [*inner, ("/project/model.py", line, "forward"), call, *main_at(20)]


@dataclass
class Training:
    """Equal layers under Adam, recorded with Python's stacks: the backward pass has no frames."""

    device: Device = field(default_factory=Device)
    layers: int = 6
    weight: int = 12 * MIB
    activation: int = 30 * MIB
    leak: int = 0  # Bytes that line 31 keeps in each step.
    state: list[Block] = field(default_factory=list)

    def build(self) -> "Training":
        stack = [(TORCH + "nn/modules/module.py", 930, "_apply"), *main_at(10)]
        for _ in range(self.layers):
            self.device.allocate(self.weight, stack)
        return self

    def step(self) -> None:
        device = self.device
        saved = []
        for _ in range(self.layers):
            scratch = device.allocate(self.activation // 2, forward_at(7))
            saved.append(
                [device.allocate(self.activation, forward_at(line)) for line in (8, 9, 10)]
            )
            device.free(scratch, forward_at(10))
        if self.leak:
            device.allocate(self.leak, main_at(31))
        gradients = []
        for blocks in reversed(saved):
            scratch = device.allocate(self.activation, ())
            gradients.append(device.allocate(self.weight, ()))
            for block in [scratch, *blocks]:
                device.free(block)
        update = [(TORCH + "optim/adam.py", 247, "step"), *main_at(23)]
        self.state = self.state or [device.allocate(self.weight, update) for _ in 2 * gradients]
        device.free(device.allocate(self.weight, update), update)
        for block in gradients:
            device.free(block, [(TORCH + "optim/optimizer.py", 1030, "zero_grad"), *main_at(24)])

    def run(self, steps: int) -> Device:
        """Stops at a failure."""
        try:
            for _ in range(steps):
                self.step()
        except OutOfMemoryError:
            pass
        return self.device
