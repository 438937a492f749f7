"""The manual's Python runs, and so does each call in the table for users of HTA."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
pytestmark = pytest.mark.filterwarnings("ignore::runlens.DiagnosticWarning")


@pytest.fixture(autouse=True)
def runs(simulate_run, tmp_path, monkeypatch):
    simulate_run("out")
    simulate_run("baseline")
    (tmp_path / "train.yaml").write_text("optim: {lr: 1}\nparallel_config: {data_parallel: 2}\n")
    monkeypatch.chdir(tmp_path)


def run_blocks(page):
    names = {}
    blocks = re.findall("```python\n(.*?)```", page.read_text(), re.S)
    for block in blocks:
        if "torch." not in block:
            exec(block, names)
    assert "runlens" in names
    return names


@pytest.mark.parametrize("page", [DOCS / "python.md", DOCS.parent / "README.md"])
def test_the_examples(page):
    run_blocks(page)


def test_the_calls_that_replace_htas():
    names = run_blocks(DOCS / "migrating.md")
    section = (DOCS / "migrating.md").read_text().split("\n## ")[1]
    cells = [line.split(" | ")[1] for line in section.splitlines() if line.startswith("| `")]
    calls = [call for cell in cells for call in re.findall("`(.*?)`", cell.split("C++")[0])]
    assert len(calls) > 35
    for call in calls:
        if not call.startswith("--"):
            assert eval(call, names) is not None, call
