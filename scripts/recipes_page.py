"""Writes docs/recipes.md from the programs in examples/recipes, and from what they print.

recipes_page.py BUILD_FOLDER
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RECIPES = ROOT / "examples/recipes"
PAGE = ROOT / "docs/recipes.md"
NAMES = "describe_with_gpus collect_metrics change_layout look_up_ranks classify_kernels".split()
OPENING = """# Five recipes

<!-- scripts/recipes_page.py writes this page. Edit the programs instead. -->

Each is a whole program from [examples/recipes](../examples/recipes), with what it prints.
A part such as `runlens-config` is a name for Meson or pkg-config, and `runlens::config` in CMake.
[Building](building.md) shows how to link one, also on a bare compiler line. The
[reference](api.md) has every call and field."""


def inputs_named_in(text: str) -> list[Path]:
    named = [path for path in sorted((RECIPES / "inputs").iterdir()) if path.name in text]
    return named + [more for path in named for more in inputs_named_in(path.read_text())]


def output_of(program: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(RECIPES / "inputs", scratch, dirs_exist_ok=True)
        no_gpus = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        return subprocess.check_output(
            [program.resolve()], cwd=scratch, env=no_gpus, text=True, stderr=subprocess.STDOUT
        )


def section_for(name: str, build: Path) -> str:
    comment, code = (RECIPES / f"{name}.cpp").read_text().split("\n\n", 1)
    inputs = [
        f"`{path.name}`:\n\n```{path.suffix[1:]}\n{path.read_text()}```"
        for path in inputs_named_in(code)
    ]
    prose = re.sub(r"^// ?", "", comment, flags=re.M)
    output = output_of(build / "examples/recipes" / name)
    return "\n\n".join([f"## {prose}", *inputs, f"```cpp\n{code}```", f"```text\n{output}```"])


def page_for(build: Path) -> str:
    return "\n\n".join([OPENING, *(section_for(name, build) for name in NAMES)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page_for(Path(sys.argv[1])))
