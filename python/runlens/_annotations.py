"""Reads the properties of the classes in results.py."""

from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints


def without_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        (annotation,) = (choice for choice in get_args(annotation) if choice is not NoneType)
    return annotation


def fields_of(annotation: Any) -> dict[str, Any]:
    """A result's fields by their keys, less `| None`. Any other type has none."""
    return _fields_of_result(annotation) if getattr(annotation, "_is_result", False) else {}


@cache
def _fields_of_result(annotation: type) -> dict[str, Any]:
    return {
        name.removesuffix("_"): without_none(get_type_hints(member.fget)["return"])
        for base in reversed(annotation.__mro__)
        for name, member in vars(base).items()
        if isinstance(member, property)
    }
