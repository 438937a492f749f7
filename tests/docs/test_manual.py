"""The manual's C++ compiles, its commands run, and what it lists is what the code has."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from simulator.dumps import Job
from simulator.snapshots import MIB, Device, Training

from examples import assert_shown, examples_in

ROOT = Path(__file__).parents[2]
FILES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("docs/definitions/*.md")]
PAGES = {path.name: path for path in sorted(FILES)}
COMMANDS = re.findall(r"^## (\w+)$", PAGES["commands.md"].read_text(), re.M)


# The consumers' tests follow the first, and a walk-through's blocks run in turn, in one folder.
OWN_TESTS = ["building.md", "speed-up-a-run.md", "add-to-a-trainer.md", "recipes.md"]


def blocks(language):
    return [
        pytest.param(block, shown, id=f"{name}-{index}")
        for name, path in PAGES.items()
        for index, (block, shown) in enumerate(examples_in(path.read_text(), language))
        if name not in OWN_TESTS
    ]


@pytest.fixture
def shell(build, simulate_run, tmp_path):
    """Runs commands in a folder that has the files which the manual names."""
    shutil.copytree(simulate_run("out"), tmp_path / "baseline")
    simulate_run("slow", "ranks=4", "straggler=2", "slowdown=0.15", "loader_stall_us=2500")
    (tmp_path / "out/tensorboard").mkdir()
    (tmp_path / "out/tensorboard/perf.jsonl").write_text('{"step": 1, "perf/rate": 2}\n')
    (tmp_path / "train.yaml").write_text("optim: {lr: 1}\nparallel_config: {data_parallel: 2}\n")
    devices = [{"device_id": rank, "rank_id": rank} for rank in range(16)]
    (tmp_path / "hccl.json").write_text(
        json.dumps({"server_list": [{"server_id": "a", "device": devices}]})
    )
    large = Training(Device(23_000 * MIB), layers=12, weight=200 * MIB, activation=480 * MIB)
    large.build().run(3).save(tmp_path / "snapshot.pickle")
    stalled = Job()
    stalled.plant("host_stalls", 13, random.Random(0))
    stalled.run().save(tmp_path / "dumps")
    (tmp_path / "train.py").touch()
    (tmp_path / "build").symlink_to(build)
    variables = os.environ | {
        "PATH": f"{build}/examples/cli:{os.environ['PATH']}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }

    def run(script):
        for night in range(1, 13) if "nightly" in script else []:
            stall = 2000 if night > 8 else 0
            folder = simulate_run(
                f"nightly/2027-01-{night:02}", f"seed={night}", f"loader_stall_us={stall}"
            )
            (folder / "metrics.jsonl").unlink()
            (folder / "config.toml").write_text(f"num_workers = {0 if stall else 4}")
        return subprocess.check_output(
            ["bash", "-ec", script], cwd=tmp_path, env=variables, text=True
        )

    return run


@pytest.mark.parametrize("source, shown", blocks("cpp"))
def test_cpp(compile_errors, source, shown):
    assert compile_errors(source) == ""


@pytest.mark.parametrize("script, shown", blocks("sh"))
def test_commands(shell, script, shown):
    if script.startswith("examples/run.sh"):  # They would start these tests again.
        for line in script.splitlines():
            assert f"    {line.split()[0]}" in (ROOT / ".ci/run").read_text()
    else:
        assert_shown(shown, shell(script))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_each_help(shell, command):
    (example,) = re.findall(f"Example: (runlens {command} .*)", shell(f"runlens {command} --help"))
    shell(example)


def test_the_help_lists_these_commands(shell):
    listed = shell("runlens --help").split("Subcommands:")[1]
    assert re.findall(r"^  (\w+)", listed, re.M) == COMMANDS


def test_the_readme_shows_real_output(shell):
    output = shell(f"runlens advise --strict {ROOT}/tests/fixtures/readme_run/rank0.json.gz")
    (shown,) = re.findall("```text\n(.*?)```", PAGES["README.md"].read_text(), re.S)
    assert_shown(shown, output)


def test_every_diagnostic_code_is_declared_and_used():
    headers = ROOT / "include/runlens"
    sources = [*headers.glob("**/*.[hi]pp"), *ROOT.glob("examples/cli/**/*.cpp")]
    code = "".join(path.read_text() for path in sources)
    declared = re.findall(r'= "(\w+)";', (headers / "core/diagnostic_code.hpp").read_text())
    used = re.findall(r"(?:diagnostic_code|trace_fault)::(\w+)", code)
    assert set(declared) == set(used)
    spelled_out = (
        r'(?:diagnostics_?(?:\.|->)push_back\(\s*\{|note\(|found\.push_back\(\s*\{)"(\w+)",'
    )
    assert re.findall(spelled_out, code) == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", PAGES[page].read_text(), flags=re.S)
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose):
        linked = PAGES[page].parent / target if target else PAGES[page]
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor


def first_text_block(page):
    return re.search("```text\n(.*?)```", PAGES[page].read_text(), re.S)[1]


@pytest.mark.parametrize(
    "page, script",
    [
        ("building.md", "build/examples/train"),
        ("reflection.md", "build/examples/reflect_struct"),
    ],
)
def test_the_output_of_an_example(shell, page, script):
    assert_shown(first_text_block(page), shell(script))


def test_the_faults_of_binding(shell):
    shell(r"printf 'optim:\n  lr: 1\n  lrr: 2\nsteps: 1.5\n' > train.yaml")
    printed = shell("build/examples/load_config train.yaml 2>&1 || true")
    assert_shown(re.findall("```text\n(.*?)```", PAGES["configs.md"].read_text(), re.S)[1], printed)


def test_the_log_that_the_logging_example_writes(shell, tmp_path):
    (tmp_path / "main.cpp").write_text(examples_in(PAGES["logging.md"].read_text(), "cpp")[0][0])
    printed = shell(
        f"g++ -std=c++20 -I {ROOT}/include main.cpp -lboost_json && rm -r out && ./a.out\n"
        "cat out/metrics.jsonl"
    )
    assert_shown(first_text_block("logging.md"), printed)
