"""A job's events, as tables."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from . import _arrow, _display, _native
from ._errors import error_for
from ._frames import Tabular
from ._held import HeldNatively
from ._keywords import Paths, Reading, keywords, paths_in
from .results import LoadedTraces


class EventTable(Tabular):
    """Events in Arrow's layout, which polars, pyarrow, pandas and DuckDB take without a copy.

    `table["name"]` is the list of a column's values, and iterating gives a dict for each event.
    A table does not need its trace.
    """

    def __init__(self, table: _native.Column) -> None:
        self._table = table

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self._table.children]

    def __len__(self) -> int:
        return self._table.length

    def __getitem__(self, column: str) -> list[Any]:
        return _arrow.event_values(self._table.children[self._place_of(column)], 0, len(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names, rows_at_a_time = self.columns, 4096
        for start in range(0, len(self), rows_at_a_time):
            for row in self._rows(start, start + rows_at_a_time):
                yield dict(zip(names, row, strict=True))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.stream()

    def __repr__(self) -> str:
        return _display.table_text(self.columns, self._rows(0, _display.ROWS_SHOWN), len(self))

    def _repr_html_(self) -> str:
        return _display.table_html(self.columns, self._rows(0, _display.ROWS_SHOWN), len(self))

    def _rows(self, start: int, stop: int) -> list[tuple[Any, ...]]:
        columns = [_arrow.event_values(column, start, stop) for column in self._table.children]
        return list(zip(*columns, strict=True))


class Trace(HeldNatively, LoadedTraces):
    """One trace, or those of a job. `summarize`, `advise` and `predict` take it in place of paths.

    Each table is made when it is first asked for.
    """

    def __init__(
        self,
        value: dict[str, Any],
        job: _native.LoadedJob,
        paths: list[str | bytes],
        reading: Reading,
    ) -> None:
        super().__init__(value)
        self._job, self._paths, self._reading = job, paths, reading

    @cached_property
    def device_events(self) -> EventTable:
        """Kernels, copies and sets, by rank, device and start."""
        return EventTable(self._job.device_events())

    @cached_property
    def host_events(self) -> EventTable:
        """Operators, annotations, Python frames and runtime calls, by rank and start."""
        return EventTable(self._job.host_events())

    def __repr__(self) -> str:
        return f"Trace with device_events and host_events, of these ranks:\n{self.ranks!r}"


def keywords_for_job(job: Paths | Trace, reading: Reading, **own: object) -> dict[str, Any]:
    """A trace keeps the keywords that it was read with, unless `reading` gives others."""
    if not isinstance(job, Trace):
        return keywords(reading, paths=paths_in(job), **own)
    for name in ("skip_python", "clip_overruns"):
        if name in reading and bool(reading.get(name)) != bool(job._reading.get(name)):
            raise error_for("invalid_argument", f"{name}: give it to read_trace")
    return keywords(job._reading | reading, paths=job._paths, loaded=job._job, **own)
