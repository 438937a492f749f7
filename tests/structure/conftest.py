import json
import shlex
import subprocess

import pytest


@pytest.fixture(scope="session")
def compile_errors(build):
    """Checks C++ source with the flags that the build gives a user of the library."""
    entries = json.loads((build / "compile_commands.json").read_text())
    words = shlex.split(next(e["command"] for e in entries if "summarize_job" in e["file"]))
    flags = [
        word for word in words[: words.index("-MD")] if "ccache" not in word and "color" not in word
    ]
    flags += ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror", "-fsyntax-only"]

    def check(source, *more):
        command = [*flags, *more, "-x", "c++", "-"]
        return subprocess.run(
            command, input=source, cwd=build, capture_output=True, text=True, check=False
        ).stderr

    return check
