"""The library's errors and diagnostics, as Python's exceptions and warnings."""

import warnings
from typing import Any

# The flags whose keywords are not the same word.
_KEYWORDS = {"peak": "peaks", "limit": "limits", "kernel-wait": "kernel_wait_us", "from": "format"}


class Error(Exception):
    """Input that cannot be used. `code` is one of the library's error codes, such as `syntax`."""

    code: str = ""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class ArgumentError(Error, ValueError):
    """An argument makes no sense."""


class DiagnosticWarning(UserWarning):
    """Something was skipped, repaired or guessed. The result's `diagnostics` has the whole list."""


def error_for(code: str, message: str) -> Error:
    error = {"io": FileError, "invalid_argument": ArgumentError}.get(code, Error)(message)
    error.code = code
    return error


def error_for_flag(flag: str, complaint: str) -> Error:
    """The message names the keyword that stands for the tool's flag."""
    name = flag.removeprefix("--")
    keyword = _KEYWORDS.get(name, name.replace("-", "_"))
    return error_for("invalid_argument", f"{keyword}: {complaint}")


def warn_of_diagnostics(value: dict[str, Any]) -> dict[str, Any]:
    """Warns of the first of each code, in the name of the public function's caller."""
    messages = {found["code"]: found["message"] for found in reversed(value["diagnostics"])}
    for code, message in reversed(messages.items()):
        warnings.warn(f"{message} [{code}]", DiagnosticWarning, stacklevel=3)
    return value
