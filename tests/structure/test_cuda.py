import json
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NVCC = shutil.which("nvcc")

pytestmark = pytest.mark.skipif(not NVCC, reason="needs the CUDA Toolkit")


def build_example(folder, *macros, more=()):
    """The .cu example, with the real runtime, in one program with files from g++."""
    flags = ["-std=c++20", f"-I{ROOT / 'include'}", *macros, "-c"]
    toolkit = f"-I{Path(NVCC).resolve().parents[1] / 'include'}"
    host = ["g++", *flags, toolkit, ROOT / "tests/structure/host_unit.cpp", *more]
    device = [NVCC, *flags, "-DRUNLENS_WITH_YAML", "-arch=sm_80", ROOT / "examples/describe_run.cu"]
    with subprocess.Popen(host, cwd=folder):
        subprocess.run([*device, "-Werror=all-warnings"], cwd=folder, check=True)
    objects = [Path(source).stem + ".o" for source in ["host_unit", *more, "describe_run"]]
    subprocess.run([NVCC, *objects, "-lyaml"], cwd=folder, check=True)
    return folder / "a.out"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return build_example(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def apart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apart")
    parts = "".join(
        f"#include <runlens/source/{part}.hpp>\n" for part in ("core", "config", "logging")
    )
    (folder / "bodies.cpp").write_text("#define RUNLENS_WITH_YAML\n" + parts)
    return build_example(folder, "-DRUNLENS_SEPARATE_COMPILATION", more=["bodies.cpp"])


@pytest.mark.parametrize(
    ("mode", "name", "text"),
    [
        ("plain", "a.yaml", "lr: 3e-4"),
        ("plain", "a.json", '{"lr": 3e-4}'),
        ("apart", "a.yaml", "lr: 3e-4"),
        ("apart", "a.toml", "lr = 3e-4"),
    ],
)
def test_a_cu_file_loads_a_config_and_describes_its_run(request, tmp_path, mode, name, text):
    example = request.getfixturevalue(mode)
    (tmp_path / name).write_text(text)
    lines = subprocess.check_output(
        [example, "out dir", name], cwd=tmp_path, text=True
    ).splitlines()
    assert lines[:2] == [
        "g++: 9 steps, 0 architectures",
        "built with -gencode arch=compute_80,code=sm_80",
    ]

    run = json.loads((tmp_path / "out dir/description.json").read_text())
    assert run["config"] == {"lr": 3e-4, "steps": 1000}
    assert run["command"].endswith(f"a.out 'out dir' {name}")
    assert run["random_seed"] == 0
    assert json.loads((tmp_path / "out dir/metrics.jsonl").read_text())["lr"] == 3e-4
    assert "ProfilerStep#0" in (tmp_path / "out dir/rank-0.trace.json").read_text()
    if not shutil.which("nvidia-smi"):
        assert lines[2] == "0 GPUs: no NVIDIA driver is installed"
        assert "devices" not in run["compute"]


def test_a_cu_file_says_that_it_cannot_read_toml(plain, tmp_path):
    (tmp_path / "a.toml").write_text("lr = 1")
    finished = subprocess.run(
        [plain, "out", "a.toml"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "cannot read TOML" in finished.stderr


@pytest.mark.parametrize(
    "header", ["job/summarize_traces.hpp", "trace/short_name.hpp", "runlens.hpp"]
)
def test_a_header_that_nvcc_cannot_take_says_so_in_one_line(tmp_path, header):
    (tmp_path / "a.cu").write_text(f"#include <runlens/{header}>\n")
    command = [NVCC, "-std=c++20", f"-I{ROOT / 'include'}", "-c", "a.cu"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert errors.count("error:") == 1
    assert "include it from a .cpp file" in errors
