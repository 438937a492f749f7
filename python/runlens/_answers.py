"""The result of each command: its struct, with the text or the page that the tool gives for it."""

import os
from typing import Any, cast, get_args, get_origin

from . import _display, _native, results
from ._annotations import fields_of
from ._errors import error_for
from ._held import HeldNatively
from ._keywords import Path
from ._result import RankedTable, Result, Table


class _Printed(Result):
    def __init__(self, value: dict[str, Any], text: str) -> None:
        super().__init__(value)
        self._text = text.rstrip("\n")

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return _display.text_html(self._text)


class _Paged(HeldNatively, _Printed):
    def __init__(self, value: dict[str, Any], answer: _native.Answer) -> None:
        super().__init__(value, answer.text())
        self._answer = answer

    def to_html(self) -> str:
        """A page that loads nothing, as the tool's `--html` writes."""
        return self._answer.page()

    def _repr_html_(self) -> str:
        return _display.page_html(self.to_html())


class Summary(_Printed, results.TraceSummary):
    """Where a job's time went."""

    @property
    def critical_path(self) -> results.CriticalPath | None:
        """What the job waited for. None without `show="critical_path"`."""
        return cast(results.CriticalPath | None, self._field("critical_path"))

    def table(self, view: str) -> Table[Any]:
        """One view, such as `kernels`, for all ranks, behind a `rank` column."""
        views = {
            name: get_args(annotation)[0]
            for name, annotation in fields_of(results.RankSummary).items()
            if get_origin(annotation) is Table
        }
        if view == "collectives":
            return self.collectives
        if view == "critical_path" and self.critical_path is not None:
            return self.critical_path.rows
        if view not in views:
            raise error_for("invalid_argument", f"{view!r} is not one of {', '.join(views)}")
        ranks = [rank for rank in self._value["ranks"] if rank[view] is not None]
        if not ranks:
            raise error_for("invalid_argument", f"ask for it first: summarize(..., show={view!r})")
        rows = [{"rank": rank["rank"], **row} for rank in ranks for row in rank[view]]
        return RankedTable(views[view], rows)


class Prediction(_Printed, results.Prediction):
    """What a step would take. If the replay declines, `declined` says why."""


class Advice(_Printed, results.JobAdvice):
    """What to change, greatest gain first."""


class Memory(_Paged, results.MemoryReport):
    """Who held each device's peak, why memory ran out, and what would fit."""


class Hang(_Printed, results.HangReport):
    """Which ranks stopped a job. `verdict` is `hung`, `none` or `unknown`."""


class Metrics(_Printed, results.MetricsResult):
    """What the logs say of each run."""


class Report(_Paged, results.RunRecord):
    """All that is known of one run."""

    def __init__(self, value: dict[str, Any], recorded: _native.RecordedAnswer) -> None:
        super().__init__(value, recorded.result)
        self._recorded = recorded

    def save(self, path: Path) -> None:
        """Writes the record, which `report` and `diff` take in place of the run."""
        self._recorded.save(os.fsencode(path))


class _Gated(_Paged):
    @property
    def verdict(self) -> str | None:
        """Of all the gates: `passed`, `failed` or `not_judged`. None without gates."""
        return cast(str | None, self._field("verdict"))


class Diff(_Gated, results.RunDiff):
    """What changed between two runs."""


class Trend(_Gated, results.RunTrend):
    """Where each figure of a history changed."""


class Description(_Printed, results.RunDescription):
    """What is about to run, and on what."""


class Layout(_Printed, results.ParallelLayout):
    """How a config divides a job among its devices."""

    @property
    def dialect(self) -> str:
        """The framework whose keys the config has, such as `torchtitan`."""
        return cast(str, self._field("dialect"))

    @property
    def advice(self) -> list[str]:
        """Likely mistakes in a layout that can run."""
        return cast(list[str], self._field("advice"))

    @property
    def rank(self) -> results.RankPlace | None:
        """The coordinates and groups of the rank that was asked for."""
        return cast(results.RankPlace | None, self._field("rank"))

    @property
    def diagnostics(self) -> Table[results.Diagnostic]:
        """What was odd about the config, or could not be stored in it."""
        return cast(Table[results.Diagnostic], self._field("diagnostics"))
