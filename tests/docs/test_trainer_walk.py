"""Follows docs/add-to-a-trainer.md word for word: in order, in one folder and in one shell."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from examples import assert_shown, examples_in

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/add-to-a-trainer.md").read_text()
BLOCKS = re.findall(r"(?:Save this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", PAGE, re.S)


def make_repository(folder, build):
    """The working tree's library and scripts, with the tool built, so that a clone need not."""
    for name in ["examples", "include", "packaging", "scripts"]:
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    (folder / "build").mkdir()
    (folder / "build/build.ninja").write_text("build tool: phony\n")
    (folder / "build/examples").symlink_to(build.resolve() / "examples")
    author = "-c user.name=test -c user.email=test@example.com"
    commit = f"git init -qb main; git add -Af; git {author} commit -qm copy"
    subprocess.run(["bash", "-ec", commit], cwd=folder, check=True)


def steps(printed):
    """The page as shell commands. What its nth command block prints goes to `printed`/n."""
    count = 0
    for name, language, block in BLOCKS:
        if name:
            yield f"printf %s {shlex.quote(block)} >{name}"
        elif language == "sh":
            yield f"{{\n{block}}} >{shlex.quote(str(printed / str(count)))}"
            count += 1
        else:
            assert language == "text", f"neither saved nor run:\n{block}"


def lines_less_figures(text):
    """Measured times differ from run to run, and with them the bars and the order of rows."""
    bare = re.sub(r"[\d.]+(%| [num]?s\b)|[█-▏]", "", text)
    return {" ".join(line.split()) for line in bare.splitlines()}


def test_the_walk_through(build, tmp_path):
    source, project, printed = (tmp_path / name for name in ["source", "project", "printed"])
    make_repository(source, build)
    project.mkdir()
    printed.mkdir()
    variables = os.environ | {
        "RUNLENS_URL": str(source),
        "RUNLENS_BUILD": "",  # A reader has none.
        "RUNLENS_NO_INSTALL": "1",
        "CMAKE_BUILD_TYPE": "",
        "CXXFLAGS": "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror",
    }
    subprocess.run(
        ["bash", "-ec", "\n".join(steps(printed))], cwd=project, env=variables, check=True
    )

    for index, (_, shown) in enumerate(examples_in(PAGE, "sh")):
        assert_shown(shown, (printed / str(index)).read_text())
    outputs = "".join(file.read_text() for file in printed.iterdir())
    (timings,) = (block for _, _, block in BLOCKS if "per step" in block and "█" in block)
    assert lines_less_figures(timings) <= lines_less_figures(outputs)
    assert "load_batch" in (project / "baseline.html").read_text()
    assert (project / "baseline/metrics.jsonl").exists()
    assert list(project.glob("baseline/events.out.tfevents.*"))
