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
MANUAL = (ROOT / "docs/building.md").read_text()
BLOCKS = re.findall(r"```\w+\n(.*?)```", MANUAL, re.S)
TRAINER = ROOT / "examples/train.cpp"
HAS_NVCC = shutil.which("nvcc") is not None

needs_nvcc = pytest.mark.skipif(not HAS_NVCC, reason="needs the CUDA Toolkit")
every_route = pytest.mark.skipif(
    not os.environ.get("RUNLENS_EVERY_ROUTE"), reason="slow; set RUNLENS_EVERY_ROUTE=1"
)


def recipe(part):
    (block,) = [block for block in BLOCKS if part in block]
    return block


def shell(script, folder, **variables):
    if "PREFIX" in variables:  # Not exported, or conda-forge's pkg-config would look only there.
        script = f"PREFIX={variables.pop('PREFIX')}\n{script}"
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
    shell(f"git init -qb main; git add -A; git {author} commit -qm copy", copy)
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


def trains(program):
    out = program.parent / "out"
    subprocess.run([program, f"out={out}", "steps=20"], check=True, capture_output=True)
    assert json.loads((out / "description.json").read_text())["config"]["steps"] == 20
    assert list(out.glob("**/*tfevents*"))
    assert any("traceEvents" in path.read_text() for path in out.glob("**/*.json"))


def build_with_meson(project, **variables):
    shell("meson setup --fatal-meson-warnings b; ninja -C b", project, CXXFLAGS=STRICT, **variables)
    targets = json.loads(shell("meson introspect --targets b", project))
    assert [target["name"] for target in targets] == ["app"]
    assert json.loads(shell("meson introspect --tests b", project)) == []
    return project / "b/app"


def hide_headers(project, headers):
    hidden = project / "hidden"
    for header in headers.split():
        (hidden / header).parent.mkdir(parents=True, exist_ok=True)
        (hidden / header).write_text("#error hidden\n")
    return hidden


def write_git_wrap(project, repository):
    wrap = recipe("[wrap-git]").replace("RUNLENS_URL", repository.as_uri())
    (project / "subprojects/runlens.wrap").write_text(wrap)


def test_a_git_wrap(project, repository, analyses_a_trace):
    write_git_wrap(project, repository)
    analyses_a_trace(build_with_meson(project))


@every_route
def test_the_trainer_by_a_git_wrap_without_what_traces_need(project, repository):
    hidden = hide_headers(project, "zlib.h re2/re2.h fmt/core.h fmt/format.h range/v3/version.hpp")
    write_git_wrap(project, repository)
    shutil.copy(TRAINER, project / "main.cpp")
    (project / "meson.build").write_text(
        recipe("dependency('runlens-trace')").replace("-trace", "-logging")
    )
    program = build_with_meson(project, CPPFLAGS=f"-I{hidden}")
    trains(program)
    assert not re.search("libz|libre2", shell(f"readelf -d {program}", project))


def calls_bodies_compiled_apart(objects):
    symbols = shell(f"nm -C {' '.join(map(str, objects))}", "/")
    assert re.search(r" U runlens::.*load_config|U runlens::.*read_arguments", symbols)


def test_the_trainer_compiled_apart_by_a_git_wrap(project, repository):
    write_git_wrap(project, repository)
    shutil.copy(TRAINER, project / "main.cpp")
    (project / "meson.build").write_text(
        recipe("dependency('runlens-trace')").replace("-trace", "-logging")
    )
    shell("meson setup b -Ddebug=false -Drunlens:separate_compilation=true; ninja -C b", project)
    trains(project / "b/app")
    calls_bodies_compiled_apart(project.glob("b/app.p/*.o"))
    assert not list(project.glob("b/**/librunlens_trace.a"))


@needs_nvcc
@every_route
def test_a_cu_file_by_a_git_wrap(project, repository):
    write_git_wrap(project, repository)
    shutil.copy(HERE / "gpu_app.cu", project / "main.cu")
    (project / "meson.build").write_text(
        "project('app', 'cpp', 'cuda', default_options: ['cuda_std=c++20'])\n"
        "needs = [dependency('runlens-cuda'), dependency('runlens-logging')]\n"
        "executable('app', 'main.cu', dependencies: needs)\n"
    )
    assert shell("(meson setup b; ninja -C b) >&2; b/app", project) == "1\n"


def test_the_wrap_provides_every_name(prefix):
    names = set(re.findall(r"runlens[-\w]*", recipe("[wrap-git]")))
    assert names >= {path.stem for path in prefix.glob("lib/pkgconfig/*.pc")}
    assert names >= set(re.findall(r"^\| `(runlens[-\w]*)` \|", MANUAL, re.M))


@every_route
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
    headers = "zlib.h zstd.h re2/re2.h curl/curl.h fmt/core.h fmt/format.h protozero/version.hpp"
    hidden = hide_headers(project, f"{headers} range/v3/version.hpp range/v3/detail/config.hpp")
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


@every_route
def test_the_trainer_by_pkg_config(project, prefix):
    shutil.copy(TRAINER, project / "main.cpp")
    script = recipe("pkg-config --cflags").replace("runlens)", "runlens-logging)")
    shell(script, project, PREFIX=prefix)
    trains(project / "app")


@needs_nvcc
def test_nvcc_takes_the_flags_of_pkg_config(project, prefix):
    shutil.copy(HERE / "gpu_app.cu", project / "main.cu")
    assert shell(recipe("nvcc -std") + "./app", project, PREFIX=prefix) == "1\n"


def build_with_cmake(project, lists, options=""):
    (project / "CMakeLists.txt").write_text(lists)
    shell(f"cmake -G Ninja -B b {options}; ninja -C b", project, CXXFLAGS=STRICT)
    return project / "b/app"


@every_route
def test_the_trainer_by_find_package(project, prefix):
    shutil.copy(TRAINER, project / "main.cpp")
    lists = recipe("find_package").replace("runlens::runlens", "runlens::logging")
    trains(build_with_cmake(project, lists, f"-DCMAKE_PREFIX_PATH={prefix}"))


def test_the_trainer_compiled_apart_by_fetch_content(project, repository):
    shutil.copy(TRAINER, project / "main.cpp")
    lists = recipe("FetchContent_Declare").replace("RUNLENS_URL", repository.as_uri())
    trains(build_with_cmake(project, lists, "-DRUNLENS_SEPARATE_COMPILATION=ON"))
    calls_bodies_compiled_apart(project.glob("b/CMakeFiles/app.dir/*.o"))


@every_route
def test_traces_compiled_apart_by_find_package(project, prefix, analyses_a_trace):
    options = f"-DCMAKE_PREFIX_PATH={prefix} -DRUNLENS_SEPARATE_COMPILATION=ON"
    analyses_a_trace(build_with_cmake(project, recipe("find_package"), options))


@every_route
def test_all_bodies_in_one_file_by_pkg_config(project, prefix, analyses_a_trace):
    (project / "bodies.cpp").write_text("#include <runlens/source.hpp>\n")
    files = "-DRUNLENS_SEPARATE_COMPILATION main.cpp bodies.cpp"
    shell(recipe("pkg-config --cflags").replace("main.cpp", files), project, PREFIX=prefix)
    analyses_a_trace(project / "app")


def test_the_trainer_by_fetch_content(project, repository):
    shutil.copy(TRAINER, project / "main.cpp")
    lists = recipe("FetchContent_Declare").replace("RUNLENS_URL", repository.as_uri())
    trains(build_with_cmake(project, lists))
    shell("cmake --install b --prefix installed; test ! -e installed", project)


@every_route
def test_the_trainer_by_add_subdirectory_as_a_cu_file_if_there_is_nvcc(project, repository):
    shell(f"git clone -q {repository.as_uri()} runlens", project)
    lists = recipe("add_subdirectory")
    if not HAS_NVCC:
        lists = re.sub(" CUDA| runlens::cuda", "", lists).replace(".cu", ".cpp")
    shutil.copy(TRAINER, project / ("main.cu" if HAS_NVCC else "main.cpp"))
    trains(build_with_cmake(project, lists))


@needs_nvcc
@every_route
def test_a_cu_file_by_add_subdirectory(project, repository):
    shell(f"git clone -q {repository.as_uri()} runlens", project)
    shutil.copy(HERE / "gpu_app.cu", project / "main.cu")
    assert (
        subprocess.check_output([build_with_cmake(project, recipe("add_subdirectory"))]) == b"1\n"
    )


def macros_and_libraries(project, parts):
    """What the build in `b` would give to the program named for each part."""
    result = {}
    for part in parts:
        commands = shell(f"ninja -C b -t commands app_{part}", project)
        macros = re.findall(r"-D((?:RUNLENS|TOML)_\S+)", commands)
        libraries = re.findall(r"(?: -l|/lib)(\w+?)(?:_static)?(?:\.so\S*|\.a)?(?=\s)", commands)
        # Only what runlens calls: the two differ in how they name what those libraries need.
        called = "boost_json yaml tomlplusplus z isal zstd sqlite3 re2 crypto cudart".split()
        result[part] = {*macros, *(name for name in libraries if name in called)}
    return result


def given_by_meson(folder, repository, parts, options=""):
    (folder / "subprojects").mkdir(parents=True)
    write_git_wrap(folder, repository)
    (folder / "main.cpp").touch()
    lines = ["project('app', 'cpp')"]
    for part in parts:
        name = "runlens" if part == "runlens" else f"runlens-{part}"
        lines += [f"executable('app_{part}', 'main.cpp', dependencies: dependency('{name}'))"]
    (folder / "meson.build").write_text("\n".join(lines))
    shell(f"meson setup b {options}", folder)
    return macros_and_libraries(folder, parts)


def given_by_cmake(folder, route, parts, options=""):
    folder.mkdir()
    (folder / "main.cpp").touch()
    lines = ["cmake_minimum_required(VERSION 3.17)", "project(app CXX)", route]
    for part in parts:
        lines += [f"add_executable(app_{part} main.cpp)"]
        lines += [f"target_link_libraries(app_{part} runlens::{part})"]
    (folder / "CMakeLists.txt").write_text("\n".join(lines))
    shell(f"cmake -G Ninja -B b {options}", folder)
    return macros_and_libraries(folder, parts)


def test_meson_and_cmake_agree_on_every_part(tmp_path, repository, prefix):
    names = {path.stem.removeprefix("runlens-") for path in prefix.glob("lib/pkgconfig/*.pc")}
    parts = names - {"gcs", "mpi"}
    meson = given_by_meson(tmp_path / "meson", repository, parts)
    assert meson["logging"] >= {"boost_json", "yaml", "RUNLENS_WITH_YAML"}
    assert meson["xlml"] - meson["metrics"] == {"crypto"}
    assert "z" in meson["runlens"] - meson["logging"]
    source = f"add_subdirectory({repository} runlens)"
    assert given_by_cmake(tmp_path / "source", source, parts) == meson
    installed = f"find_package(runlens REQUIRED PATHS {prefix})"
    assert given_by_cmake(tmp_path / "installed", installed, parts) == meson


def test_meson_and_cmake_agree_on_what_is_turned_off(tmp_path, repository):
    names = ["yaml", "toml", "isal", "zstd", "sqlite", "metrics", "cuda"]
    options = " ".join(f"-Drunlens:{name}=disabled" for name in names)
    meson = given_by_meson(tmp_path / "meson", repository, ["runlens"], options)
    assert meson == {"runlens": {"boost_json", "z", "RUNLENS_WITHOUT_TOML"}}
    options = " ".join(f"-DRUNLENS_{name.upper()}=OFF" for name in names)
    source = f"add_subdirectory({repository} runlens)"
    assert given_by_cmake(tmp_path / "cmake", source, ["runlens"], options) == meson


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
    page = "include/runlens/report/page/detail/*"
    installed = {path.name for path in tmp_path.glob(f"**/{page}")}
    assert installed == {path.name for path in ROOT.glob(page)} != set()


def test_a_bare_compiler_line_for_traces(project, analyses_a_trace):
    (project / "include").symlink_to(ROOT / "include")
    shell(recipe("-lboost_json -lz -o"), project)
    analyses_a_trace(project / "app")


@every_route
def test_the_trainer_by_a_bare_compiler_line(project):
    (project / "include").symlink_to(ROOT / "include")
    shutil.copy(TRAINER, project / "main.cpp")
    shell(recipe("main.cpp -lboost_json -o"), project)
    trains(project / "app")


def test_a_bare_compiler_line_for_configs(project):
    (project / "include").symlink_to(ROOT / "include")
    shutil.copy(HERE / "config_app.cpp", project / "main.cpp")
    shell(recipe("main.cpp -lboost_json -o"), project)
    describes_a_config(project / "app", project / "c.toml", "lr = 0.5")


def test_the_trainer_compiled_apart_by_bare_compiler_lines(project):
    (project / "include").symlink_to(ROOT / "include")
    shutil.copy(TRAINER, project / "main.cpp")
    shell(recipe("runlens.o"), project)
    trains(project / "app")
