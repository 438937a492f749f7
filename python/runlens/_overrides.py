"""Python's values and keys as the text of an override, which is how a config is changed."""

import math
import numbers
import os
from collections.abc import Mapping

_NOT_FINITE = {"inf": ".inf", "-inf": "-.inf", "nan": ".nan"}


def quoted(key: object) -> str:
    if not isinstance(key, str):
        raise TypeError(f"a config's keys are strings, not {type(key).__name__}")
    return '"' + key.replace("\\", "\\\\").replace('"', '\\"') + '"'


def step(key: str | int) -> str:
    """One step of a key path."""
    return f"[{key if isinstance(key, int) else quoted(key)}]"


def literal(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        real = float(value)
        return repr(real) if math.isfinite(real) else _NOT_FINITE[repr(real)]
    if isinstance(value, str | os.PathLike):
        return quoted(os.fspath(value))
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{quoted(key)}:{literal(value[key])}" for key in value) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(literal, value)) + "]"
    raise TypeError(f"a config cannot hold a value of type {type(value).__name__}")
