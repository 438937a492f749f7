"""Projects outside the checkout, which follow the recipes of docs/building.md to the letter."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
STRICT = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"
BLOCKS = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/building.md").read_text(), re.S)


def recipe(part):
    (block,) = [block for block in BLOCKS if part in block]
    return block


def shell(script, folder, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    finished = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, text=True, capture_output=True
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, as a repository of its own."""
    copy = tmp_path_factory.mktemp("source") / "runlens"
    built = {
        path.name for path in ROOT.iterdir() if path.is_dir() and path.name.startswith("build")
    }
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", ".*_cache", *built))
    author = "-c user.name=test -c user.email=test@example.com"
    shell(f"git init -q; git add -A; git {author} commit -qm copy", copy)
    return copy


@pytest.fixture(scope="module")
def prefix(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    shell(recipe("meson install"), repository, PREFIX=folder)
    return folder


@pytest.fixture
def project(tmp_path):
    shutil.copy(HERE / "trace_app.cpp", tmp_path / "main.cpp")
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "meson.build").write_text(recipe("dependency('runlens-trace')"))
    return tmp_path


@pytest.fixture
def analyses_a_trace(sample):
    def check(program):
        truth = json.loads((sample / "truth.json").read_text())["ranks"][1]["idle_ns"]
        assert (
            subprocess.check_output([program, sample / "traces/rank-1.json.gz"]) == b"%d\n" % truth
        )

    return check


def describes_a_config(program, config, text):
    config.write_text(text)
    assert json.loads(subprocess.check_output([program, config]))["config"] == {
        "lr": 0.5,
        "steps": 1000,
    }


def build_with_meson(project, **variables):
    shell("meson setup --fatal-meson-warnings b; ninja -C b", project, CXXFLAGS=STRICT, **variables)
    targets = json.loads(shell("meson introspect --targets b", project))
    assert [target["name"] for target in targets] == ["app"]
    assert json.loads(shell("meson introspect --tests b", project)) == []
    return project / "b/app"


def write_git_wrap(project, repository):
    wrap = recipe("[wrap-git]").replace("RUNLENS_URL", repository.as_uri())
    (project / "subprojects/runlens.wrap").write_text(wrap)


def test_a_git_wrap(project, repository, analyses_a_trace):
    write_git_wrap(project, repository)
    analyses_a_trace(build_with_meson(project))


def test_a_file_wrap_of_the_release_archive(project, repository, analyses_a_trace):
    shell("meson setup build-dist -Dtool=false; meson dist -C build-dist --no-tests", repository)
    (archive,) = repository.glob("build-dist/meson-dist/*.tar.xz")
    digest = Path(f"{archive}.sha256sum").read_text().split()[0]
    (project / "subprojects/runlens.wrap").write_text(
        f"[wrap-file]\ndirectory = {archive.name.removesuffix('.tar.xz')}\n"
        f"source_url = {archive.as_uri()}\nsource_filename = {archive.name}\n"
        f"source_hash = {digest}\n[provide]\ndependency_names = runlens-trace\n"
    )
    analyses_a_trace(build_with_meson(project, CXX="clang++"))


def test_only_configs_with_the_other_dependencies_hidden(project, repository):
    hidden = project / "hidden"
    headers = "zlib.h zstd.h re2/re2.h curl/curl.h fmt/core.h fmt/format.h protozero/version.hpp"
    for header in [*headers.split(), "range/v3/version.hpp", "range/v3/detail/config.hpp"]:
        (hidden / header).parent.mkdir(parents=True, exist_ok=True)
        (hidden / header).write_text("#error hidden\n")
    shutil.copy(
        Path(shell("pkg-config --variable=pcfiledir yaml-0.1", project).strip(), "yaml-0.1.pc"),
        hidden,
    )
    write_git_wrap(project, repository)
    shutil.copy(HERE / "config_app.cpp", project / "main.cpp")
    (project / "meson.build").write_text(
        recipe("dependency('runlens-trace')").replace("-trace", "-config")
    )

    program = build_with_meson(project, CPPFLAGS=f"-I{hidden}", PKG_CONFIG_LIBDIR=hidden)
    describes_a_config(program, project / "c.yaml", "lr: 0.5")
    assert re.search(r"runlens-trace *: NO", (project / "b/meson-logs/meson-log.txt").read_text())
    assert not re.search("libz|libre2|libcurl", shell(f"readelf -d {program}", project))


def test_pkg_config(project, prefix, analyses_a_trace):
    shell(recipe("pkg-config --cflags"), project, PREFIX=prefix)
    analyses_a_trace(project / "app")


def test_cmake_from_a_prefix_that_was_moved(project, prefix, analyses_a_trace):
    shutil.copytree(prefix, project / "moved")
    (project / "CMakeLists.txt").write_text(recipe("find_package"))
    output = shell(f"cmake -G Ninja -B b -DCMAKE_PREFIX_PATH={project}/moved; ninja -vC b", project)
    assert str(prefix) not in output
    assert "libre2" in output
    analyses_a_trace(project / "b/app")


def test_the_installed_tool_runs_from_anywhere(build, sample, tmp_path):
    shell(f"meson install -C {build} --no-rebuild --destdir {tmp_path}", tmp_path)
    (tool,) = tmp_path.glob("**/bin/runlens")
    command = [tool, "report", sample, "--html", tmp_path / "page.html"]
    assert b"2 ranks" in subprocess.check_output(command, cwd="/", env={})
    assert len(list(tmp_path.glob("**/include/runlens/report/detail/page/*"))) == 6


def test_a_bare_compiler_line_for_traces(project, analyses_a_trace):
    (project / "include").symlink_to(ROOT / "include")
    shell(recipe("-lboost_json -lz -o"), project)
    analyses_a_trace(project / "app")


def test_a_bare_compiler_line_for_configs(project):
    (project / "include").symlink_to(ROOT / "include")
    shutil.copy(HERE / "config_app.cpp", project / "main.cpp")
    shell(recipe("-lboost_json -o"), project)
    describes_a_config(project / "app", project / "c.toml", "lr = 0.5")
