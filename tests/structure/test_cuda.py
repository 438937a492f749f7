import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FLAGS = ["-std=c++20", f"-I{HERE.parents[1] / 'include'}"]

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs the CUDA Toolkit")


def test_a_cu_file_loads_configs_and_links_with_a_cpp_file(tmp_path):
    with subprocess.Popen(["g++", *FLAGS, "-c", HERE / "host_unit.cpp"], cwd=tmp_path):
        subprocess.run(
            ["nvcc", *FLAGS, "-DRUNLENS_WITH_YAML", "-c", HERE / "cuda_unit.cu"],
            cwd=tmp_path,
            check=True,
        )
    subprocess.run(["nvcc", "cuda_unit.o", "host_unit.o", "-lyaml"], cwd=tmp_path, check=True)
    output = subprocess.check_output([tmp_path / "a.out"], text=True)
    assert output.startswith("0.0003 7 9\n")
    assert "cannot read TOML" in output
