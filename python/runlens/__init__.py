"""What a training run was, what it scored, where its GPU time went and what to change.

Each function is one of the `runlens` tool's commands, and its keywords are that command's flags.
"""

import os
from collections.abc import Mapping
from typing import Literal, Unpack

from . import _native, results
from ._answers import Advice, Diff, Hang, Memory, Metrics, Prediction, Report, Summary, Trend
from ._config import Config
from ._config import Origin as _Origin
from ._errors import ArgumentError, DiagnosticWarning, Error, FileError
from ._errors import error_for as _error_for
from ._errors import warn_of_diagnostics as _warned
from ._events import EventTable, Trace
from ._keywords import Names, Path, Paths, Reading
from ._keywords import keywords as _keywords
from ._keywords import paths_in as _paths_in
from ._keywords import words as _words
from ._result import Result, Table

__version__ = _native.version
__all__ = [
    "Advice", "ArgumentError", "Config", "DiagnosticWarning", "Diff", "Error", "EventTable",
    "FileError", "Hang", "Memory", "Metrics", "Prediction", "Report", "Result", "Summary", "Table",
    "Trace", "Trend", "advise", "diff", "hang", "load_config", "memory", "metrics", "predict",
    "read_trace", "report", "results", "summarize", "trend",
]  # fmt: skip

_Aggregate = Literal["last", "average", "median"]


def read_trace(
    paths: Paths,
    *,
    names: Literal["full", "short"] = "full",
    **reading: Unpack[Reading],
) -> Trace:
    """The events of a trace file, or of all that a folder holds. They are kept in memory."""
    job = _native.read_trace(_keywords(reading, paths=_paths_in(paths), names=_naming(names)))
    return Trace(_warned(job.facts()), job)


def summarize(
    paths: Paths,
    *,
    show: Names = (),
    names: Literal["full", "short"] = "full",
    operator: str | None = None,
    rank_table: Path | None = None,
    config: Path | None = None,
    straggler_percent: float | None = None,
    **reading: Unpack[Reading],
) -> Summary:
    """Where a job's GPU time went, as `runlens trace` says. `show` adds views, such as `idle`."""
    arguments = _keywords(
        reading,
        paths=_paths_in(paths),
        views=_words(show.split(",") if isinstance(show, str) else show),
        sequence_operator=operator,
        rank_table=rank_table,
        config=config,
        straggler_percent=straggler_percent,
        names=_naming(names),
    )
    answer = _native.summarize(arguments)
    return Summary(_warned(answer.take_value()), answer.text())


def advise(paths: Paths, **reading: Unpack[Reading]) -> Advice:
    """What to change in a job, and what each change would gain."""
    answer = _native.advise(_keywords(reading, paths=_paths_in(paths)))
    return Advice(_warned(answer.take_value()), answer.text())


def predict(paths: Paths, changes: Names = (), **reading: Unpack[Reading]) -> Prediction:
    """The step time after `changes`, such as `"kernel:gemm=0.5"`."""
    answer = _native.predict(_keywords(reading, paths=_paths_in(paths), changes=_words(changes)))
    return Prediction(_warned(answer.take_value()), answer.text())


def memory(
    paths: Paths,
    changes: Names = (),
    *,
    fit: str | int | None = None,
    batch_size: int | None = None,
    threads: int = 0,
    strict: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Memory:
    """What memory snapshots tell.

    `changes` are such as `"batch=2"` and `"checkpoint"`. `fit` finds the largest batch for a size,
    in bytes or such as `"80GB"`; with the recorded `batch_size`, in samples.
    """
    arguments = _keywords(
        {"threads": threads, "strict": strict, "limits": limits or {}},
        paths=_paths_in(paths),
        changes=_words(changes),
        fit=f"{fit}B" if isinstance(fit, int) else fit,
        batch_size=batch_size,
    )
    answer = _native.memory(arguments)
    return Memory(_warned(answer.take_value()), answer)


def hang(
    paths: Paths,
    *,
    rank_table: Path | None = None,
    config: Path | None = None,
    world_size: int | None = None,
    threads: int = 0,
    strict: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Hang:
    """The ranks that stopped a job, from its flight-recorder dumps."""
    arguments = _keywords(
        {"threads": threads, "strict": strict, "limits": limits or {}},
        paths=_paths_in(paths),
        rank_table=rank_table,
        config=config,
        world_size=world_size,
    )
    answer = _native.hang(arguments)
    return Hang(_warned(answer.take_value()), answer.text())


def report(run: Path, **reading: Unpack[Reading]) -> Report:
    """All that a run left, from its folder, one of its files or a saved record."""
    recorded = _native.report(_keywords(reading, path=run), True)
    return Report(_warned(recorded.result.take_value()), recorded)


def diff(
    before: Path | Report,
    after: Path | Report,
    *,
    fail_if: Names = (),
    aggregate: _Aggregate = "last",
    ignore_noise: bool = False,
    **reading: Unpack[Reading],
) -> Diff:
    """What changed between two runs. `fail_if` takes gates, such as `"step_time>+5%"`."""
    arguments = _keywords(
        reading, gates=_words(fail_if), aggregate=aggregate, ignore_noise=ignore_noise
    )
    first, second = (
        run._recorded
        if isinstance(run, Report)
        else _native.report(_keywords(reading, path=run), False)
        for run in (before, after)
    )
    answer = _native.diff(first, second, arguments)
    return Diff(_warned(answer.take_value()), answer)


def trend(
    runs: Paths,
    *,
    fail_if: Names = (),
    aggregate: _Aggregate = "last",
    **reading: Unpack[Reading],
) -> Trend:
    """Where step time, memory and metrics changed over many runs, given oldest first.

    `runs` may be one folder of runs. `fail_if` takes gates for the newest run.
    """
    arguments = _keywords(
        reading, paths=_paths_in(runs), gates=_words(fail_if), aggregate=aggregate
    )
    answer = _native.trend(arguments)
    return Trend(_warned(answer.take_value()), answer)


def metrics(
    paths: Paths,
    *,
    aggregate: _Aggregate = "last",
    include: Names = (),
    exclude: Names = (),
    warmup_steps: int | None = None,
    resume: Literal["drop_abandoned", "keep_all", "replace"] = "drop_abandoned",
    series: bool = False,
    ignore_checksums: bool = False,
    strict: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Metrics:
    """The numbers in logs and event files. `series` keeps every point too."""
    arguments = _keywords(
        {"strict": strict, "limits": limits or {}},
        paths=_paths_in(paths),
        aggregate=aggregate,
        include=_words(include),
        exclude=_words(exclude),
        warmup_steps=warmup_steps,
        resume=resume,
        series=series,
        ignore_checksums=ignore_checksums,
    )
    answer = _native.metrics(arguments)
    return Metrics(_warned(answer.take_value()), answer.text())


def load_config(
    path: Path,
    overrides: Names = (),
    *,
    format: Literal["yaml", "json", "toml"] | None = None,
    document: int | None = None,
    resolve: bool = False,
    strict: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Config:
    """A YAML, JSON or TOML file, after `overrides` such as `"optim.lr=3e-4"`."""
    arguments = _keywords(
        {"strict": strict, "limits": limits or {}},
        file=path,
        overrides=_words(overrides),
        format=format,
        document=document,
        resolve=resolve,
    )
    settings = _native.load_config(arguments)
    found = _warned({"diagnostics": settings.diagnostics()})["diagnostics"]
    if not isinstance(settings.value(), dict):
        raise _error_for("wrong_type", f"{path}: expected a mapping of keys to values")
    name = os.fsdecode(path)
    file = None if name == "-" else os.path.realpath(os.path.expanduser(name))
    own_format = format or os.path.splitext(name)[1][1:].lower().replace("yml", "yaml")
    return Config(settings, _Origin(Table(results.Diagnostic, found), file, own_format, resolve))


def _naming(names: str) -> str:
    if names not in ("full", "short"):
        raise _error_for("invalid_argument", f"names: {names!r} is not one of full, short")
    return names
