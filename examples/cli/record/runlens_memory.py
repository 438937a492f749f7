"""Keeps the GPU allocator's history, and writes a snapshot after start-up and at a failure."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from runlens_hook import Recording

MOST_EVENTS = 200_000
MOST_FAILURES = 5  # Libraries catch some, as they try how much they can have.


class MemoryRecorder:
    """Stacks cost microseconds an allocation, so by default only the first steps have them."""

    def __init__(self, recording: Recording, torch: Any) -> None:
        self.recording, self.torch = recording, torch
        self.is_recording = False
        self.is_the_programs = False
        self.failures = 0
        self.set_history = torch.cuda.memory._record_memory_history
        torch.cuda.memory._record_memory_history = self.give_way
        torch.cuda._lazy_call(self.start)  # Runs only if the program comes to use a GPU.

    def give_way(self, *arguments: Any, **keywords: Any) -> Any:
        self.is_the_programs = True
        return self.set_history(*arguments, **keywords)

    def start(self) -> None:
        with self.recording.guarded():
            self.torch._C._cuda_attach_out_of_memory_observer(self.on_failure)
            if not self.is_the_programs:
                self.set_history(stacks="python", max_entries=MOST_EVENTS)
                self.is_recording = True

    def save(self, name: str) -> None:
        folder = os.path.join(self.recording.folder, "memory")
        os.makedirs(folder, exist_ok=True)
        path = os.path.join(folder, f"rank{self.recording.rank()}_{name}.pickle")
        self.torch.cuda.memory._dump_snapshot(path)

    def end_start_up(self) -> None:
        with self.recording.guarded():
            if self.is_recording:
                self.save("start")
            if self.is_recording and not self.is_the_programs and not self.recording.keeps_stacks:
                self.set_history(None)
                self.set_history(context=None, max_entries=MOST_EVENTS)

    def on_failure(self, *details: object) -> None:
        self.failures += 1
        with self.recording.guarded():
            if self.failures <= MOST_FAILURES:
                self.save("failure")
