"""Finds a program's steps by its optimizer, times some with the profiler off, and profiles some."""

from __future__ import annotations

import atexit
import contextlib
import functools
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from runlens_hook import Recording

TIMED_STEPS = 5
MOST_UNSTEADY_STEPS = 50


def middle_of(times: list[float]) -> float:
    return sorted(times)[len(times) // 2]


class StepRecorder:
    """A step ends when the first optimizer that was seen returns from its `step`."""

    def __init__(self, recording: Recording, torch: Any, end_start_up: Callable[[], None]) -> None:
        self.recording, self.torch, self.end_start_up = recording, torch, end_start_up
        self.is_done = False
        self.process = 0
        self.optimizer = 0  # Its id, so that it can be freed.
        self.steps_of_others = 0
        self.depth = 0
        self.step = 0
        self.ends: list[float] = []
        self.device_ends: list[Any] = []
        self.first_step = 0  # The first to be profiled, once that is chosen.
        self.profiler: Any = None
        self.range: Any = None
        self.timed_ns = 0
        self.is_preparing = False
        self.watch_optimizers()
        self.watch_profilers()
        atexit.register(self.end_early)

    def watch_optimizers(self) -> None:
        """The public hooks run within the optimizer's own range, which a step must not cut."""
        optimizer_class = self.torch.optim.Optimizer
        add_hooks = optimizer_class.profile_hook_step
        is_compiling = getattr(getattr(self.torch, "compiler", None), "is_compiling", bool)

        def add_our_hook(step: Callable[..., Any]) -> Callable[..., Any]:
            hooked = add_hooks(step)

            @functools.wraps(step)
            def watched(*arguments: Any, **keywords: Any) -> Any:
                if is_compiling() or self.is_done:
                    return hooked(*arguments, **keywords)
                self.depth += 1
                try:
                    result = hooked(*arguments, **keywords)
                finally:
                    self.depth -= 1
                if self.depth == 0 and not self.is_done:
                    self.after_optimizer(id(arguments[0]))
                return result

            return watched

        optimizer_class.profile_hook_step = staticmethod(add_our_hook)

    def watch_profilers(self) -> None:
        """Two profilers cannot run at once, and the program's own comes first."""
        profile_class = self.torch.autograd.profiler.profile
        prepare = profile_class._prepare_trace

        def give_way(profiler: Any, *arguments: Any, **keywords: Any) -> Any:
            if not self.is_preparing and not self.is_done:
                self.recording.note("own_profiler")
                self.finish(is_whole=False)
            return prepare(profiler, *arguments, **keywords)

        profile_class._prepare_trace = give_way

    def after_optimizer(self, optimizer: int) -> None:
        self.steps_of_others = 0 if optimizer == self.optimizer else self.steps_of_others + 1
        if self.step == 0 or self.steps_of_others > 8:  # The first is no longer in use.
            self.optimizer, self.process = optimizer, os.getpid()
        if optimizer != self.optimizer or self.process != os.getpid():
            return
        with self.recording.guarded():
            if not (self.uses_gpu() and self.torch.cuda.is_current_stream_capturing()):
                self.end_step()
            return
        self.finish(is_whole=False)

    def uses_gpu(self) -> bool:
        return bool(self.torch.cuda.is_initialized())

    def end_step(self) -> None:
        self.step += 1
        if self.step == self.recording.steps_to_wait:
            self.end_start_up()
        if self.profiler is None and self.step >= self.recording.steps_to_wait:
            self.mark_time()
            self.first_step = self.first_step or self.choose_first_step()
        if not self.first_step:
            return
        if self.profiler is None and self.step >= self.first_step - 2:
            self.prepare_profiler()
        elif self.step >= self.first_step - 1 + self.recording.steps_to_profile:
            self.finish(is_whole=True)
        elif self.profiler is not None:
            self.open_next_step()

    def mark_time(self) -> None:
        self.ends = [*self.ends[-TIMED_STEPS:], time.perf_counter()]
        if self.uses_gpu():  # The host may be steps ahead of the device.
            event = self.torch.cuda.Event(enable_timing=True)
            event.record()
            self.device_ends = [*self.device_ends[-TIMED_STEPS:], event]

    def host_times(self) -> list[float]:
        return [self.ends[i] - self.ends[i - 1] for i in range(1, len(self.ends))]

    def choose_first_step(self) -> int:
        """0 until the steps are steady. The ranks of a job take the first choice that any makes."""
        times = self.host_times()
        is_steady = len(times) == TIMED_STEPS and max(times) <= 2 * middle_of(times)
        is_due = is_steady or self.step >= self.recording.steps_to_wait + MOST_UNSTEADY_STEPS
        distributed = self.torch.distributed
        if not (distributed.is_available() and distributed.is_initialized()):
            return self.step + 2 if is_due else 0
        choice = os.path.join(self.recording.hook_folder, "first_step")
        with contextlib.suppress(OSError):
            if is_due:  # Another rank may be a step ahead.
                os.symlink(str(self.step + 3), choice)
        return max(int(os.readlink(choice)), self.step + 2) if os.path.islink(choice) else 0

    def unprofiled_step_ns(self) -> int:
        """The mean, less a step that holds something else, such as an evaluation."""
        times = self.host_times()
        if len(self.device_ends) > 1:
            events = self.device_ends
            events[-1].synchronize()
            times = [events[i - 1].elapsed_time(events[i]) / 1e3 for i in range(1, len(events))]
        usual = [one for one in times if one <= 3 * middle_of(times)]
        return round(1e9 * sum(usual) / len(usual)) if usual else 0

    def prepare_profiler(self) -> None:
        """The step after this warms the profiler up, and is not recorded."""
        if self.torch.autograd._profiler_enabled():
            self.recording.note("own_profiler")
            self.is_done = True
            return
        self.timed_ns = self.unprofiled_step_ns()
        kinds = self.torch.profiler.ProfilerActivity
        activities = [kinds.CPU, kinds.CUDA] if self.uses_gpu() else [kinds.CPU]
        profiler = self.torch.profiler.profile(
            activities=activities, record_shapes=True, with_stack=True
        )
        self.is_preparing = True
        try:
            profiler.prepare_trace()
        finally:
            self.is_preparing = False
        self.profiler = profiler

    def open_next_step(self) -> None:
        if self.range is None:
            self.profiler.start_trace()
            self.profiler.add_metadata_json("unprofiled_step_ns", str(self.timed_ns))
            if not self.uses_gpu():
                self.profiler.add_metadata_json("host_only", "true")
        else:
            self.range.__exit__(None, None, None)
        self.range = self.torch.profiler.record_function(f"ProfilerStep#{self.step + 1}")
        self.range.__enter__()

    def finish(self, is_whole: bool) -> None:
        self.is_done = True
        with self.recording.guarded():
            if self.profiler is None:
                return
            if self.range is None:
                self.profiler.start_trace()  # One that was prepared cannot be stopped otherwise.
            else:
                self.range.__exit__(None, None, None)
            self.profiler.stop_trace()
            if self.step >= self.first_step:
                self.save_trace(None if is_whole else self.step + 1)
        self.profiler = self.range = None

    def save_trace(self, unfinished_step: int | None) -> None:
        folder = os.path.join(self.recording.folder, "traces")
        os.makedirs(folder, exist_ok=True)
        path = os.path.join(folder, f"rank{self.recording.rank()}.json")
        if os.path.exists(path):
            self.recording.note("several_runs")
            return
        self.profiler.export_chrome_trace(path)
        if not os.path.exists(path):  # The profiler does not raise, and leaves a part behind.
            with contextlib.suppress(OSError):
                os.remove(path + ".tmp")
            raise OSError("the trace could not be written; is the disk full?")
        if unfinished_step is not None:
            with open(path, "r+b") as file:
                step = f'"ProfilerStep#{unfinished_step}"'.encode()
                text = file.read().replace(step, b'"after the last step"')
                file.seek(0)
                file.write(text)
                file.truncate()

    def end_early(self) -> None:
        if not self.is_done and self.process == os.getpid():
            self.recording.note("ended_early", self.step)
            self.finish(is_whole=False)
