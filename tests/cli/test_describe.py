import json
import os
import subprocess

import pytest

TABLE = {
    "version": "1.0",
    "server_list": [
        {"server_id": f"10.0.0.{server}", "device": [{"device_id": "4", "rank_id": str(server)}]}
        for server in range(2)
    ],
}


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "a repo; $(x)"
    (folder / "src").mkdir(parents=True)
    (folder / "src/train.py").write_text("pass")
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "first")
    return folder


@pytest.fixture
def describe(runlens):
    def run(folder, *arguments, **variables):
        flags = ["describe", "--format", "json", *arguments]
        return json.loads(runlens(*flags, cwd=folder, env=os.environ | variables).stdout)

    return run


def test_the_commit_and_whether_it_is_dirty(describe, repository):
    (repository / "untracked.log").write_text("")
    run = describe(repository / "src")
    assert (run["commit_hash"], run["commit_dirty"]) == (
        git(repository, "rev-parse", "HEAD")[:12],
        False,
    )
    (repository / "src/train.py").write_text("changed")
    assert describe(repository)["commit_dirty"]


@pytest.mark.parametrize("layout", ["loose", "packed", "detached", "worktree"])
def test_the_commit_is_found_in_every_layout(describe, repository, layout):
    folder = repository
    if layout == "worktree":
        folder = repository.parent / "tree"
        git(repository, "worktree", "add", "-q", folder)
        git(folder, "commit", "-qm", "second", "--allow-empty")
    if layout == "detached":
        git(repository, "checkout", "-q", "--detach")
    if layout != "loose":
        git(repository, "pack-refs", "--all")
    assert describe(folder)["commit_hash"] == git(folder, "rev-parse", "HEAD")[:12]


def test_another_users_repository_gives_only_its_commit(describe, repository):
    run = describe(repository, GIT_TEST_ASSUME_DIFFERENT_OWNER="1")
    assert run["commit_hash"] == git(repository, "rev-parse", "HEAD")[:12]
    assert "commit_dirty" not in run


def test_without_git_there_is_no_commit(describe, repository):
    assert not {"commit_hash", "commit_dirty"} & set(describe(repository, PATH="/nonexistent"))


def test_the_commit_is_that_of_the_script(describe, repository, tmp_path):
    assert "commit_hash" not in describe(tmp_path)
    git(tmp_path, "init", "-q")
    assert "commit_hash" not in describe(tmp_path)
    git(tmp_path, "commit", "-qm", "another repository", "--allow-empty")
    run = describe(tmp_path, "--", "python", repository / "src/train.py")
    assert run["commit_hash"] == git(repository, "rev-parse", "HEAD")[:12]


def test_the_command_can_be_pasted(describe, tmp_path):
    words = ["a b", "it's", "", "$HOME", "*", "é\n\\", "--seed", "--", "~", "#", '"']
    command = describe(tmp_path, "--", "printf", "%s\\0", *words)["command"]
    assert subprocess.check_output(["bash", "-c", command], text=True).split("\0")[:-1] == words


def test_a_launch_script_writes_a_description(runlens, tmp_path):
    (tmp_path / "a.yaml").write_text("lr: 1e-4\nhub: {token: s3cret}")
    flags = "--config a.yaml --seed 0 --dataset a.csv.gz --framework torch=2.5 --output out/d.json"
    launcher = {"RANK": "0", "WORLD_SIZE": "16", "GROUP_WORLD_SIZE": "2"}
    command = ["--", "train", "--hf-token", "s3cret"]
    runlens("describe", *flags.split(), *command, cwd=tmp_path, env=os.environ | launcher)
    text = (tmp_path / "out/d.json").read_text()
    run = json.loads(text)
    assert "s3cret" not in text
    assert (run["random_seed"], run["data_format"], run["config"]["lr"]) == (0, "csv", 1e-4)
    assert (run["frameworks"], run["compute"]["num_nodes"]) == ({"torch": "2.5"}, 2)


def test_ranks(runlens, tmp_path):
    table = tmp_path / "hccl.json"
    table.write_text(json.dumps(TABLE), encoding="utf-16")
    assert runlens("ranks", table, "--rank", 1).stdout.split()[5:] == [
        "1",
        "1",
        "10.0.0.1",
        "4",
        "-",
    ]
    found = runlens("ranks", table, "--device", 4, "--server", 1, "--format", "json").stdout
    assert [device["rank_id"] for device in json.loads(found)["devices"]] == [1]
    assert "ambiguous" in runlens("ranks", table, "--device", 4, status=2).stderr


def test_the_tool_starts_without_the_toolkit(build):
    if "cudart_static" not in (build / "build.ninja").read_text():
        pytest.skip("this build has no static CUDA runtime")
    needed = subprocess.check_output(["readelf", "--dynamic", build / "examples/cli/runlens"])
    assert b"libc.so" in needed and b"libcudart" not in needed


@pytest.mark.parametrize("name", ["a.json", "a.yaml", "a.toml"])
def test_a_description_in_any_format_is_no_config(runlens, run_json, tmp_path, name):
    runlens("describe", "--seed=7", "--output", tmp_path / name, "--", "python", "train.py")
    (tmp_path / "train.yaml").write_text("lr: 0.5\nludwig_version: '0.10'\n")
    run = run_json("report", tmp_path)
    assert run["description"]["random_seed"] == 7
    assert run["config"] == {"lr": 0.5, "ludwig_version": "0.10"}
