"""What a training run was, what it scored, where its GPU time went and what to change.

Each function is one of the `runlens` tool's commands, and its keywords are that command's flags.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from typing import Literal, Unpack

from . import _native, results
from ._answers import (
    Advice,
    Description,
    Diff,
    Hang,
    Layout,
    Memory,
    Metrics,
    Prediction,
    Report,
    Summary,
    Trend,
)
from ._config import Config
from ._config import Origin as _Origin
from ._errors import ArgumentError, DiagnosticWarning, Error, FileError
from ._errors import error_for as _error_for
from ._errors import warn_of_diagnostics as _warned
from ._events import EventTable, Trace
from ._events import keywords_for_job as _keywords_for_job
from ._keywords import Names, Path, Paths, Reading
from ._keywords import keywords as _keywords
from ._keywords import paths_in as _paths_in
from ._keywords import shows_reading as _shows_reading
from ._keywords import words as _words
from ._result import Result, Table

__version__ = _native.version
__all__ = [
    "Advice", "ArgumentError", "Config", "Description", "DiagnosticWarning", "Diff", "Error",
    "EventTable", "FileError", "Hang", "Layout", "Memory", "Metrics", "Prediction", "Report",
    "Result", "Summary", "Table", "Trace", "Trend", "advise", "describe", "diff", "hang", "layout",
    "load_config", "memory", "metrics", "predict", "read_trace", "report", "results", "summarize",
    "trend",
]  # fmt: skip

_Aggregate = Literal["last", "average", "median"]


@_shows_reading
def read_trace(
    paths: Paths,
    *,
    names: Literal["full", "short"] = "full",
    **reading: Unpack[Reading],
) -> Trace:
    """The events of a trace file, or of all that a folder holds, kept in memory.

    Args:
        names: Whether kernels have their `full` or `short` names.
    """
    files = _paths_in(paths)
    job = _native.read_trace(_keywords(reading, paths=files, names=_naming(names)))
    return Trace(_warned(job.facts()), job, files, reading)


@_shows_reading
def summarize(
    paths: Paths | Trace,
    *,
    show: Names = (),
    names: Literal["full", "short"] = "full",
    operator: str | None = None,
    rank_table: Path | None = None,
    config: Path | None = None,
    straggler_percent: float | None = None,
    **reading: Unpack[Reading],
) -> Summary:
    """Where a job's GPU time went, as `runlens trace` says.

    Args:
        paths: Trace files, their folder, or what `read_trace` gave.
        show: More views, such as `"idle"`, `"operators"`, `"critical_path"` or `"all"`.
        names: Whether kernels are grouped by their `full` or `short` names.
        operator: The view `sequences` looks under operators whose names contain this.
        rank_table: A file that names the stragglers' servers and devices.
        config: A file that gives the stragglers' parallel coordinates.
        straggler_percent: The least cost that matters, by default 2.

    Example:
        >>> runlens.summarize("out/traces", show="idle").table("idle").to_polars()
    """
    arguments = _keywords_for_job(
        paths,
        reading,
        views=_words(show.split(",") if isinstance(show, str) else show),
        sequence_operator=operator,
        rank_table=rank_table,
        config=config,
        straggler_percent=straggler_percent,
        names=_naming(names),
    )
    answer = _native.summarize(arguments)
    return Summary(_warned(answer.take_value()), answer.text())


@_shows_reading
def advise(paths: Paths | Trace, **reading: Unpack[Reading]) -> Advice:
    """What to change in a job, and what each change would gain.

    Args:
        paths: Trace files, a run's folder, or what `read_trace` gave.

    Example:
        >>> for piece in runlens.advise("out").advice:
        ...     print(piece.kind, piece.gain_ns, piece.remedy)
    """
    answer = _native.advise(_keywords_for_job(paths, reading))
    return Advice(_warned(answer.take_value()), answer.text())


@_shows_reading
def predict(paths: Paths | Trace, changes: Names = (), **reading: Unpack[Reading]) -> Prediction:
    """The step time after some changes.

    Args:
        paths: Trace files, a run's folder, or what `read_trace` gave.
        changes: Such as `"kernel:gemm=0.5"`, `"host:load_batch=0"`, `"precision=bf16"` or
            `"compile"`. A number is a factor on time. `runlens predict --help` lists them all.
    """
    answer = _native.predict(_keywords_for_job(paths, reading, changes=_words(changes)))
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
    """Who held the peak of PyTorch's memory snapshots, why memory ran out, and what would fit.

    Args:
        changes: Such as `"batch=2"`, `"checkpoint"`, `"shard=8"` and `"expandable"`.
        fit: Find the largest batch for this size, in bytes or such as `"80GB"`.
        batch_size: The recorded batch, so that the largest is given in samples.
    """
    arguments = _keywords(
        {"threads": threads, "strict": strict, "limits": limits},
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
    """The ranks that stopped a job, from its flight-recorder dumps.

    Args:
        rank_table: A file that names the culprits' servers and devices.
        config: A file that gives the culprits' parallel coordinates.
        world_size: The job's ranks, where the dumps do not say.
    """
    arguments = _keywords(
        {"threads": threads, "strict": strict, "limits": limits},
        paths=_paths_in(paths),
        rank_table=rank_table,
        config=config,
        world_size=world_size,
    )
    answer = _native.hang(arguments)
    return Hang(_warned(answer.take_value()), answer.text())


@_shows_reading
def report(run: Path, **reading: Unpack[Reading]) -> Report:
    """All that a run left, from its folder, one of its files or a saved record."""
    recorded = _native.report(_keywords(reading, path=run), True)
    return Report(_warned(recorded.result.take_value()), recorded)


@_shows_reading
def diff(
    before: Path | Report,
    after: Path | Report,
    *,
    fail_if: Names = (),
    aggregate: _Aggregate = "last",
    ignore_noise: bool = False,
    **reading: Unpack[Reading],
) -> Diff:
    """What changed between two runs.

    Args:
        before, after: Each a run's folder, a trace, a saved record or what `report` gave.
        fail_if: Gates, such as `"step_time>+5%"`. The result's `verdict` says how they went.
        aggregate: Which figure of each metric is compared.
        ignore_noise: A gate's limit alone decides.
    """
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


@_shows_reading
def trend(
    runs: Paths,
    *,
    fail_if: Names = (),
    aggregate: _Aggregate = "last",
    **reading: Unpack[Reading],
) -> Trend:
    """Where step time, memory and metrics changed over many runs, given oldest first.

    Args:
        runs: The runs' folders or records, or one folder of those.
        fail_if: Gates for the newest run, such as `"step_time>+5%"`.
        aggregate: Which figure of each metric is followed.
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
    """The numbers in logs and event files.

    Args:
        aggregate: How a series becomes one figure.
        include, exclude: RE2 patterns, matched from the start of a metric's name.
        warmup_steps: Leave out the points of this many first steps.
        resume: What becomes of steps that a restarted run logged again.
        series: Keep every point too.
        ignore_checksums: Read records of event files that fail their checksums.
    """
    arguments = _keywords(
        {"strict": strict, "limits": limits},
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
    """A YAML, JSON or TOML file, after `overrides` such as `"optim.lr=3e-4"`.

    Args:
        format: Where the extension does not tell.
        document: Which of a YAML file's several documents.
        resolve: Replace `${...}` references by their values.
    """
    arguments = _keywords(
        {"strict": strict, "limits": limits},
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


def layout(
    path: Path,
    changes: Names | Mapping[str, int] = (),
    *,
    world_size: int | None = None,
    rank: int | None = None,
    output: Path | None = None,
    format: Literal["yaml", "json", "toml"] | None = None,
    document: int | None = None,
    strict: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Layout:
    """The parallel layout of a config, after `changes` such as `{"dp": 4}` or `"dp=4"`.

    Args:
        world_size: The number of processes, where the config does not say.
        rank: Also give this rank's coordinates and groups.
        output: Write the changed config to this file.
    """
    arguments = _keywords(
        {"strict": strict, "limits": limits},
        file=path,
        changes=_words(changes),
        world_size=world_size,
        rank=rank,
        output=output,
        format=format,
        document=document,
    )
    answer = _native.layout(arguments)
    return Layout(_warned(answer.take_value()), answer.text())


def describe(
    command: Names = (),
    *,
    config: Path | None = None,
    seed: int | None = None,
    dataset: Path | None = None,
    training_set: Path | None = None,
    validation_set: Path | None = None,
    test_set: Path | None = None,
    data_format: str | None = None,
    frameworks: Mapping[str, str] | None = None,
    keep_secrets: bool = False,
    output: Path | None = None,
    strict: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Description:
    """What is about to run, and on what: the command, the commit, the settings and the machine.

    Args:
        command: Such as `sys.argv`, or a line for a shell. It is recorded, not run.
        config: The file of the job's settings.
        dataset, training_set, validation_set, test_set: Paths or URLs, which are not opened.
        frameworks: Versions by name, as in `{"torch": torch.__version__}`.
        keep_secrets: Do not redact tokens and passwords.
        output: Also write the description to this file, such as `"out/description.json"`.
    """
    arguments = _keywords(
        {"strict": strict, "limits": limits},
        command=shlex.split(command) if isinstance(command, str) else _words(command),
        config=config,
        seed=seed,
        dataset=dataset,
        training_set=training_set,
        validation_set=validation_set,
        test_set=test_set,
        data_format=data_format,
        frameworks=_words(frameworks or {}),
        keep_secrets=keep_secrets,
        output=output,
    )
    answer = _native.describe(arguments)
    return Description(_warned(answer.take_value()), answer.text())


def _naming(names: str) -> str:
    if names not in ("full", "short"):
        raise _error_for("invalid_argument", f"names: {names!r} is not one of full, short")
    return names
