"""The library's structs, and its lists of them, as Python objects."""

from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from functools import cache
from typing import Any, Generic, TypeVar, get_args, get_origin, overload

from . import _arrow, _display
from ._annotations import fields_of, without_none
from ._frames import Tabular


class Result(Mapping[str, Any]):
    """Each field of the struct is an attribute, and a key. A figure that is not known is None."""

    _is_result = True

    def __init__(self, value: dict[str, Any]) -> None:
        self._value = value
        self._fields: dict[str, Any] = {}

    def to_dict(self) -> dict[str, Any]:
        """Plain dicts and lists, with the keys of the tool's JSON."""
        return deepcopy(self._value)

    def _field(self, key: str) -> Any:
        if key not in self._fields:
            self._fields[key] = _wrapped(self._value.get(key), fields_of(type(self))[key])
        return self._fields[key]

    def __getitem__(self, key: str) -> Any:
        if key not in fields_of(type(self)):
            raise KeyError(key)
        return self._field(key)

    def __iter__(self) -> Iterator[str]:
        return iter(fields_of(type(self)))

    def __len__(self) -> int:
        return len(fields_of(type(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._value == other._value

    def __repr__(self) -> str:
        fields = (f"{key}={_brief(self._value.get(key))}" for key in fields_of(type(self)))
        return f"{type(self).__name__}({', '.join(fields)})"


Row = TypeVar("Row", bound=Result)


# No `Sequence`, since polars would then take a table for a plain list.
class Table(Tabular, Generic[Row]):
    """A list of results. `table[0]` is a row, and `table["name"]` the list of a column's values."""

    def __init__(self, row_type: type[Row], rows: list[dict[str, Any]]) -> None:
        self._row_type, self._rows = row_type, rows

    @property
    def columns(self) -> list[str]:
        return [name for name, _, _ in self._flat_columns([])]

    def to_list(self) -> list[dict[str, Any]]:
        """A plain dict for each row, with the keys of the tool's JSON."""
        return deepcopy(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return map(self._row_type, self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Table[Row]": ...
    @overload
    def __getitem__(self, index: str) -> list[Any]: ...
    def __getitem__(self, index: int | slice | str) -> "Row | Table[Row] | list[Any]":
        if isinstance(index, str):
            return deepcopy(list(self._flat_columns(self._rows))[self._place_of(index)][2])
        if isinstance(index, slice):
            part = copy(self)
            part._rows = self._rows[index]
            return part
        return self._row_type(self._rows[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table | list) and list(self) == list(other)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        columns = [_arrow.column_of(*column) for column in self._flat_columns(self._rows)]
        return _arrow.table_of(columns, len(self)).stream()

    def __repr__(self) -> str:
        return _display.table_text(self.columns, self._first_rows(), len(self))

    def _repr_html_(self) -> str:
        return _display.table_html(self.columns, self._first_rows(), len(self))

    def _flat_columns(self, rows: list[dict[str, Any]]) -> Iterator[tuple[str, Any, list[Any]]]:
        return _arrow.flat_columns(fields_of(self._row_type), rows)

    def _first_rows(self) -> list[list[object]]:
        columns = [cells for _, _, cells in self._flat_columns(self._rows[: _display.ROWS_SHOWN])]
        return [
            [_brief(cell) if isinstance(cell, list | dict) else cell for cell in row]
            for row in zip(*columns, strict=True)
        ]


class _Ranked(Result):
    @property
    def rank(self) -> int:
        """The rank that the row is of."""
        return int(self._field("rank"))


@cache
def _ranked(row_type: type[Result]) -> type[Result]:
    """No name leads to this class, so its rows are pickled by the one that it extends."""
    members = {"__reduce__": lambda row: (_ranked_row, (row_type, row._value))}
    return type(row_type.__name__, (row_type, _Ranked), members)


def _ranked_row(row_type: type[Result], value: dict[str, Any]) -> Result:
    return _ranked(row_type)(value)


class RankedTable(Table[Any]):
    """The rows of several ranks, behind a `rank` column."""

    def __init__(self, row_type: type[Result], rows: list[dict[str, Any]]) -> None:
        super().__init__(_ranked(row_type), rows)
        self._plain_row_type = row_type

    def __reduce__(self) -> tuple[Any, ...]:
        return RankedTable, (self._plain_row_type, self._rows)


def _brief(value: object) -> str:
    if isinstance(value, dict):
        value = {key: item for key, item in value.items() if item is not None}
    if isinstance(value, list | dict):
        text = repr(value) if len(value) <= 8 else ""
        return text if 0 < len(text) <= 60 else f"<{len(value)} item{'s' * (len(value) != 1)}>"
    return repr(value)


def _wrapped(value: Any, annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if value is None:
        return None
    if origin is Table:
        return Table(arguments[0], value)
    if origin is list:
        return [_wrapped(item, without_none(arguments[0])) for item in value]
    if origin is dict:
        return {key: _wrapped(item, without_none(arguments[1])) for key, item in value.items()}
    if origin is tuple:
        return tuple(value)
    return annotation(value) if fields_of(annotation) else deepcopy(value)
