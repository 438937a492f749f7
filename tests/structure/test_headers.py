import functools
import graphlib
import os
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[2] / "include/runlens"
FILES = sorted(path.relative_to(LIBRARY) for path in LIBRARY.glob("*/**/*.[hi]pp"))
FILES = [file for file in FILES if file.parts[0] != "source"]
PUBLIC = [file for file in FILES if file.suffix == ".hpp" and "detail" not in file.parts]
LAYERS = """
    core io format config device logging discover trace analysis job replay memory hang metrics run
    report
""".split()
MODES = {"plain": "-URUNLENS_SEPARATE_COMPILATION", "apart": "-DRUNLENS_SEPARATE_COMPILATION"}
NEEDS_MORE = {
    "device/cuda.hpp",
    "job/mpi.hpp",
    "logging/nvtx.hpp",
}  # Built only where their libraries are found.
OPT_IN = {
    "format/boost_json_source.hpp",
    "io/gcs_storage.hpp",
    "trace/readers/detail/sqlite_reader.hpp",
    *NEEDS_MORE,
}


def includes_of(header):
    return re.findall(r'#\s*include\s*[<"](.+)[>"]', (LIBRARY / header).read_text())


def test_a_folder_includes_only_those_before_it():
    assert FILES
    for header in FILES:
        allowed = LAYERS[: LAYERS.index(header.parts[0]) + 1]
        for included in includes_of(header):
            assert ".." not in included, header
            if included.startswith("runlens/"):
                assert included.split("/")[1] in allowed, f"{header} includes {included}"


def test_the_umbrella_has_every_public_header():
    public = set(map(str, PUBLIC)) - OPT_IN
    assert {name.removeprefix("runlens/") for name in includes_of("runlens.hpp")} == public


def own_includes_of(file, mode):
    """Bodies include their own header, which has then been read already."""
    kinds = "hpp|ipp" if mode == "plain" else "hpp"
    own = [name for name in includes_of(file) if re.fullmatch(rf"runlens/.*\.({kinds})", name)]
    return {Path(name).relative_to("runlens") for name in own} - {file.with_suffix(".hpp")}


@functools.cache
def reached_from(file, mode):
    return {file}.union(*(reached_from(other, mode) for other in own_includes_of(file, mode)))


def test_no_file_comes_back_to_itself():
    """In a cycle, it would matter which header a user includes first."""
    graph = {file: own_includes_of(file, "plain") for file in FILES}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(FILES)


def test_each_file_of_bodies_is_compiled_in_one_unit():
    units = sorted(path.relative_to(LIBRARY) for path in LIBRARY.glob("source/*/*.cpp"))
    compiled = [name.removeprefix("runlens/") for unit in units for name in includes_of(unit)]
    apart = [file for file in FILES if "RUNLENS_INLINE" in (LIBRARY / file).read_text()]
    assert sorted(compiled) == sorted(str(file) for file in apart if file.suffix == ".ipp")

    parts = [name.removeprefix("runlens/") for name in includes_of("source.hpp")]
    listed = [name for part in parts for name in includes_of(part)]
    assert listed == [f"runlens/{unit}" for unit in units]


def chains_of(headers, mode):
    """Each header of a chain includes those before it, so they give it nothing that it lacks."""
    chains = []
    for header in sorted(headers, key=lambda header: -len(reached_from(header, mode))):
        fitting = [chain for chain in chains if header in reached_from(chain[0], mode)]
        if fitting:
            min(fitting, key=lambda chain: len(reached_from(chain[0], mode))).insert(0, header)
        else:
            chains.append([header])
    return chains


@pytest.fixture
def faulty_orders(compile_errors):
    def first_error(headers, mode):
        # Stopping at the last line saves instantiating templates, which the other builds do.
        source = (
            "".join(f"#include <runlens/{header}>\n" for header in headers) + "#error the end\n"
        )
        return re.search("error: .*", compile_errors(source, MODES[mode], "-Wfatal-errors"))[0]

    def check(orders, mode):
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            errors = zip(orders, pool.map(first_error, orders, [mode] * len(orders)), strict=True)
        return [(order, error) for order, error in errors if error != "error: the end"]

    return check


@pytest.mark.parametrize("mode", MODES)
def test_every_public_header_compiles_alone_and_in_silence(faulty_orders, mode):
    headers = [header for header in PUBLIC if str(header) not in NEEDS_MORE]
    assert faulty_orders(chains_of(headers, mode), mode) == []


def test_headers_compile_in_any_order(faulty_orders):
    headers = [header for header in PUBLIC if str(header) not in OPT_IN]
    orders = [random.Random(seed).sample(headers, len(headers)) for seed in range(2)]
    orders += [["run/record_run.hpp", "config/arguments.hpp", "runlens.hpp"]]
    assert faulty_orders(orders, "plain") == []


def test_all_bodies_fit_in_one_file_and_ask_for_the_macro(faulty_orders):
    assert faulty_orders([["source.hpp"]], "apart") == []
    assert "define RUNLENS_SEPARATE" in faulty_orders([["source/core.hpp"]], "plain")[0][1]


def test_declarations_need_no_library_but_boost():
    have_pipelines = {"trace/events.hpp", "trace/interval.hpp", "trace/short_name.hpp"}
    heavy = re.compile(r"range/|fmt/|protozero/|re2/|toml|yaml|zlib|zstd|sqlite|openssl")
    for header in set(map(str, PUBLIC)) - have_pipelines - OPT_IN:
        names = [name for file in reached_from(Path(header), "apart") for name in includes_of(file)]
        assert not any(map(heavy.match, names)), header


def test_only_xlmls_rows_need_libcrypto():
    needing = [
        str(header)
        for header in PUBLIC
        if any("openssl/sha.h" in includes_of(file) for file in reached_from(header, "plain"))
    ]
    assert needing == ["metrics/xlml_rows.hpp"]


def test_an_unsupported_type_gives_one_error_that_names_the_fix(compile_errors):
    errors = compile_errors("""
        #include <runlens/format/json.hpp>
        class secret { int hidden_ = 0; public: int get() const { return hidden_; } };
        struct holder { std::vector<secret> inner; };
        auto text = runlens::to_json(holder{});
    """)
    assert errors.count("error:") == 1
    assert "specialise runlens::representation<T>" in errors


@pytest.mark.parametrize("header", ["runlens.hpp", "config/load.hpp", "trace/interval.hpp"])
def test_an_older_standard_gives_one_error_that_says_so(compile_errors, header):
    errors = compile_errors(f"#include <runlens/{header}>\n", "-std=c++17")
    assert errors.count("error:") == 1
    assert "needs C++20" in errors


def test_every_file_meets_that_check_before_any_code():
    without_includes = [str(file) for file in FILES if not own_includes_of(file, "apart")]
    assert [name for name in without_includes if name.endswith(".hpp")] == [
        "core/detail/build_mode.hpp"
    ]


def test_intervals_of_doubles_are_refused(compile_errors):
    errors = compile_errors("""
        #include <runlens/trace/interval.hpp>
        auto busy = runlens::union_length(std::vector{std::pair{0.25, 0.75}});
    """)
    assert errors.count("error:") == 1
    assert "intervals are in whole numbers" in errors


def test_only_readers_know_the_spellings_of_producers():
    spelling = re.compile(r'"(ProfilerStep|cuda|hip|gloo:|nccl:|c10d|autograd|aten::|Optimizer\.)')
    for header in FILES:
        # Advice speaks of what the user is to type.
        if header.parts[0] in ("analysis", "job", "replay") and "advi" not in str(header):
            assert not spelling.search((LIBRARY / header).read_text()), header


def test_a_folder_uses_the_detail_only_of_those_that_it_extends():
    extends = {
        "device": {"config"},
        "trace": {"discover"},
        "analysis": {"trace"},
        "job": {"discover", "trace", "analysis"},
        "replay": {"trace", "analysis", "job"},
        "memory": {"discover", "trace"},
        "hang": {"discover", "trace"},
        "metrics": {"logging", "discover", "trace"},
        "run": {
            "config",
            "discover",
            "trace",
            "analysis",
            "job",
            "replay",
            "memory",
            "hang",
            "metrics",
        },
        "report": {"config", "trace", "analysis", "job", "run"},
    }
    for header in FILES:
        own = header.parts[0]
        used = {
            name.split("/")[1]
            for name in includes_of(header)
            if re.match("runlens/.*detail/", name)
        }
        assert used <= {own, "core", "io", "format", *extends.get(own, ())}, header
