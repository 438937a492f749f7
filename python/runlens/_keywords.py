"""Turns Python's arguments into those of the tool, whose flags they mirror."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Names = str | Iterable[str]
Numbers = int | str | Iterable[int]


class Reading(TypedDict, total=False):
    """Which part of a job is read, and how. Each keyword is the tool's flag of that name."""

    ranks: Numbers | None
    steps: Numbers | None
    window: str | None
    annotation: str | None
    read_all: bool
    step_marker: str
    communication: Names
    kernel_wait_us: float
    clip_overruns: bool
    skip_python: bool
    device_model: str
    peaks: Mapping[str, float]
    threads: int
    strict: bool
    limits: Mapping[str, int]


def words(given: object) -> list[str | bytes]:
    """One value or several as a list of text; a mapping gives `name=value` for each entry."""
    if isinstance(given, Mapping):
        return [f"{name}={value}" for name, value in given.items()]
    is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable)
    items = given if isinstance(given, Iterable) and not is_one else [given]
    return [
        os.fspath(item) if isinstance(item, os.PathLike | bytes) else str(item) for item in items
    ]


def paths_in(given: Paths) -> list[str | bytes]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    items: list[object] = list(given) if is_list and isinstance(given, Iterable) else [given]
    if wrong := [item for item in items if not isinstance(item, str | bytes | os.PathLike)]:
        raise TypeError(f"expected the path of a file or a folder, not {type(wrong[0]).__name__}")
    return words(items)


def _numbers(given: object) -> list[str | bytes]:
    """Choosing nothing is refused, since to the tool it means everything."""
    chosen = words(given.split(",") if isinstance(given, str) else given)
    if not chosen:
        raise ValueError("an empty list of ranks or steps chooses nothing; None chooses all")
    return chosen


def _encoded(value: object) -> object:
    if isinstance(value, list):
        return [_encoded(item) for item in value]
    if isinstance(value, str | bytes | os.PathLike):
        text = os.fsencode(value)
        if b"\0" in text:
            raise ValueError("embedded null byte")
        return text
    return value


def keywords(reading: Reading, **own: object) -> dict[str, Any]:
    """By the names of the fields in examples/cli/{arguments,answers}.hpp. None is the default."""
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    merged = {name: value for name, value in {**reading, **own}.items() if value is not None}
    for name in merged.keys() & {"communication", "peaks", "limits"}:
        merged[name] = words(merged[name])
    for name in merged.keys() & {"ranks", "steps"}:
        merged[name] = _numbers(merged[name])
    if "kernel_wait_us" in merged:
        merged["kernel_wait_us"] = str(merged["kernel_wait_us"])
    return {name: _encoded(value) for name, value in merged.items()}
