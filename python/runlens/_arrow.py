"""Lays values out as Arrow's columns, and reads those of the event tables back."""

import json
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from types import GenericAlias
from typing import Any, get_args, get_origin

from ._annotations import fields_of, without_none
from ._native import Column

_NUMBER_CODES = {int: ("l", "q"), float: ("g", "d")}  # Arrow's, and the array module's.


def _bitmap(flags: Sequence[object]) -> bytes:
    digits = "".join("1" if flag else "0" for flag in reversed(flags))
    return int(digits or "0", 2).to_bytes((len(flags) + 7) // 8, "little")


def _offsets(parts: Sequence[Sequence[Any]]) -> bytes:
    return array("q", accumulate(map(len, parts), initial=0)).tobytes()


def _members(values: Sequence[Any], key: str) -> list[Any]:
    return [None if value is None else value.get(key) for value in values]


def _layout(annotation: Any, values: Sequence[Any]) -> tuple[str, list[bytes], list[Column]]:
    """The type's code, the buffers that follow the bitmap of nulls, and the children."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _NUMBER_CODES:
        code, kind = _NUMBER_CODES[annotation]
        return (
            code,
            [array(kind, [0 if value is None else value for value in values]).tobytes()],
            [],
        )
    if annotation is bool:
        return "b", [_bitmap(values)], []
    if fields := fields_of(annotation):
        return "+s", [], [column_of(k, hint, _members(values, k)) for k, hint in fields.items()]
    if origin is tuple:
        names = ("key", "value") if len(arguments) == 2 else map(str, range(len(arguments)))
        children = [
            column_of(name, arguments[i], [value and value[i] for value in values])
            for i, name in enumerate(names)
        ]
        return "+s", [], children
    if origin is not None:  # A list, a table, or a dict as the list of its entries.
        item = GenericAlias(tuple, arguments) if origin is dict else arguments[0]
        lists = [
            list(value.items()) if isinstance(value, dict) else value or [] for value in values
        ]
        return "+L", [_offsets(lists)], [column_of("item", item, list(chain(*lists)))]
    texts = [
        (v if annotation is str else json.dumps(v)).encode() if v is not None else b""
        for v in values
    ]
    return "U", [_offsets(texts), b"".join(texts)], []


def column_of(name: str, annotation: Any, values: Sequence[Any]) -> Column:
    code, buffers, children = _layout(without_none(annotation), values)
    present = [value is not None for value in values]
    all_buffers = [_bitmap(present), *buffers]
    return Column(name, code, len(values), present.count(False), all_buffers, children, None)


def flat_columns(
    fields: Mapping[str, Any], rows: Sequence[Any], prefix: str = ""
) -> Iterator[tuple[str, Any, list[Any]]]:
    """Each column's name, type and values. Nested results are flattened as in the tool's CSV."""
    for key, annotation in fields.items():
        if nested := fields_of(annotation):
            yield from flat_columns(nested, _members(rows, key), f"{prefix}{key}_")
        else:
            yield prefix + key, annotation, _members(rows, key)


def table_of(columns: list[Column], length: int) -> Column:
    return Column("", "+s", length, 0, [_bitmap([True] * length)], columns, None)


def _numbers(column: Column, code: str, start: int, stop: int) -> list[int]:
    numbers = array(code)
    numbers.frombytes(column.slice_of_buffer(1, start * numbers.itemsize, stop * numbers.itemsize))
    return numbers.tolist()


def event_values(column: Column, start: int, stop: int) -> list[Any]:
    """Of a column of integers, or of text in a dictionary."""
    dictionary = column.dictionary
    numbers = _numbers(column, "q" if dictionary is None else "i", start, stop)
    bits = column.slice_of_buffer(0, start // 8, stop // 8 + 1)
    values = [
        number if bits[place // 8] >> place % 8 & 1 else None
        for place, number in enumerate(numbers, start % 8)
    ]
    if dictionary is None:
        return values
    texts: dict[int | None, str] = {
        index: dictionary.slice_of_buffer(2, *_numbers(dictionary, "q", index, index + 2)).decode()
        for index in set(values)
        if index is not None
    }
    return [texts.get(index) for index in values]
