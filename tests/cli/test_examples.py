import subprocess

import pytest


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("reflect_struct", "name,dtype,validation_loss,validation_accuracy\nbaseline,fp32,0.42"),
        ("summarize_job", "rank 1\ndevice  events"),
        ("own_analysis", "result_longest_ns"),
    ],
)
def test_example(build, sample, name, expected):
    assert expected in subprocess.check_output(
        [build / "examples" / name, sample / "traces"], text=True
    )


def test_load_config(build, tmp_path):
    (tmp_path / "a.toml").write_text("[optim]\nlr = 1e-5")
    command = [build / "examples/load_config", tmp_path / "a.toml", "steps=1e5"]
    output = subprocess.check_output(command, text=True)
    assert output == "optim:\n  lr: 1.0e-05\n  warmup: null\nsteps: 100000\n"


def test_own_reader(build, tmp_path):
    (tmp_path / "a.txt").write_text("timings\n0 3000 gemm\n4000 5000 ncclAllReduce\n")
    output = subprocess.check_output([build / "examples/own_reader", tmp_path], text=True)
    assert output.splitlines()[-1].split()[:6] == ["0", "2", "5000", "4000", "1000", "3000"]
