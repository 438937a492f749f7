"""Turns Python's arguments into those of the tool, whose flags they mirror."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypedDict, TypeVar, get_args

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Names = str | Iterable[str]
Numbers = int | str | Iterable[int]


class Reading(TypedDict, total=False):
    """Which part of a job is read, and how. Each keyword is the tool's flag of that name."""

    ranks: Annotated[Numbers | None, None, "Only these ranks, such as `[0, 7]` or `'0,4-7'`."]
    steps: Annotated[Numbers | None, None, "Only what these steps launched."]
    window: Annotated[str | None, None, "Only `'FROM:TO'`, in ms from the first event."]
    annotation: Annotated[str | None, None, "Only what was launched in ranges of this name."]
    read_all: Annotated[bool, False, "Compare the chosen ranks with all others, however many."]
    step_marker: Annotated[str, "", "Steps are the ranges whose names start with this."]
    communication: Annotated[Names, (), "Kernels whose names contain these are communication."]
    kernel_wait_us: Annotated[float, 30, "A shorter wait of launched work is between kernels."]
    clip_overruns: Annotated[bool, False, "End a kernel that outlasts the next on its stream."]
    skip_python: Annotated[bool, False, "Leave out Python frames, which saves memory."]
    device_model: Annotated[str, "", "Take the peaks of this GPU, such as `'H100'`."]
    peaks: Annotated[Mapping[str, float] | None, None, "TFLOP/s or GB/s, as in `{'bf16': 989}`."]
    threads: Annotated[int, 0, "How many files are read at once. 0 follows cores and memory."]
    strict: Annotated[bool, False, "Raise at the first diagnostic."]
    limits: Annotated[Mapping[str, int] | None, None, "Other bounds on input, by their names."]


Function = TypeVar("Function", bound=Callable[..., Any])


def shows_reading(function: Function) -> Function:
    """Spells `**reading` out for `help()`. Each of its annotations has a default and a meaning."""
    signature = inspect.signature(function)
    *parameters, _ = signature.parameters.values()
    lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keywords for reading traces:"]
    for name, annotation in Reading.__annotations__.items():
        _, default, meaning = get_args(annotation)
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        lines.append(f"    {name}: {meaning}")
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    function.__doc__ = "\n".join(lines)
    return function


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
