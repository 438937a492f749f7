"""Python runs this as it starts under `runlens record`. It starts the hook, and then the
`sitecustomize` that this one hides."""

import contextlib
import importlib
import os
import sys


def _start() -> None:
    folder = os.path.dirname(__file__)
    with contextlib.suppress(Exception):
        importlib.import_module("runlens_hook").install(folder)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ModuleNotFoundError as failure:
        if failure.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", own)


_start()
