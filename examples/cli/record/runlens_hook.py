"""Waits for the program to import PyTorch, and then arranges for it to be recorded.

The tool writes `settings` beside this file, and reads the notes that each process leaves there.
Nothing here may raise into the program, or print. It runs in any Python from 3.8.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import runlens_memory
import runlens_steps


class Recording:
    """Where one process writes, and what the user asked for."""

    def __init__(self, hook_folder: str) -> None:
        self.hook_folder = hook_folder
        with open(os.path.join(hook_folder, "settings"), "rb") as file:
            wait, steps, keeps_stacks, folder = file.read().split(b"\n", 3)
        self.steps_to_wait, self.steps_to_profile = int(wait), int(steps)
        self.keeps_stacks = keeps_stacks == b"1"
        self.folder = os.fsdecode(folder)

    def note(self, name: str, text: object = "") -> None:
        """Of the notes with one name, the first of any process stands."""
        path = os.path.join(self.hook_folder, name + ".note")
        with contextlib.suppress(OSError), open(path, "x", encoding="utf-8") as file:
            file.write(str(text))

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                yield
        except Exception as failure:
            self.note("failed", f"{type(failure).__name__}: {failure}")

    def rank(self) -> int:
        distributed = sys.modules["torch"].distributed
        if distributed.is_available() and distributed.is_initialized():
            return int(distributed.get_rank())
        return int(os.environ.get("RANK", "0"))


class TorchWatcher:
    """Finds no module itself. It only adds to the loading of PyTorch."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.is_searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name != "torch" or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        with contextlib.suppress(AttributeError):
            load = spec.loader.exec_module

            def load_and_attach(module: Any) -> None:
                spec.loader.exec_module = load
                load(module)
                self.attach(module)

            spec.loader.exec_module = load_and_attach
        return spec

    def attach(self, torch: Any) -> None:
        with self.recording.guarded():
            self.recording.note("torch", torch.__version__)
            memory = runlens_memory.MemoryRecorder(self.recording, torch)
            runlens_steps.StepRecorder(self.recording, torch, memory.end_start_up)


def set_unless_chosen(value: str, *names: str) -> None:
    """The names are those of one setting in different releases of PyTorch."""
    if not any(name in os.environ for name in names):
        os.environ.update(dict.fromkeys(names, value))


def install(hook_folder: str) -> None:
    recording = Recording(hook_folder)
    recording.note("python", sys.version.split()[0])
    dumps = os.path.join(recording.folder, "dump_rank_")
    set_unless_chosen("2000", "TORCH_FR_BUFFER_SIZE", "TORCH_NCCL_TRACE_BUFFER_SIZE")
    set_unless_chosen("1", "TORCH_FR_DUMP_ON_TIMEOUT", "TORCH_NCCL_DUMP_ON_TIMEOUT")
    set_unless_chosen(dumps, "TORCH_FR_DUMP_TEMP_FILE", "TORCH_NCCL_DEBUG_INFO_TEMP_FILE")
    set_unless_chosen("6", "KINETO_LOG_LEVEL")  # The profiler would add lines to the output.
    sys.meta_path.insert(0, TorchWatcher(recording))
