"""CPU time of g++ at -O0 for each public header, against a file that includes only Boost.JSON."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from measure import BUILD, Command, compare, print_table

INCLUDE = BUILD.parent / "include"
FLAGS = ["-std=c++20", "-O0", f"-I{INCLUDE}", "-DRUNLENS_WITH_YAML", "-DRUNLENS_WITH_ISAL"]
FLOOR = "#include <boost/json.hpp>\n"
LOADS_A_CONFIG = """
#include <runlens/config/load.hpp>
struct optimizer { double lr = 1e-3; std::optional<int> warmup; };
struct training { optimizer optim; int steps = 1000; };
int main() { return runlens::load_config("train.yaml").as<training>().steps; }
"""
NEED_MORE = {"cuda.hpp", "mpi.hpp"}


def cost_against_floor(source: str, flags: list[str], runs: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        commands: dict[str, Command] = {}
        for name, text in (("floor", FLOOR), ("ours", source)):
            file = Path(scratch, f"{name}.cpp")
            file.write_text(text)
            commands[name] = ["g++", *FLAGS, *flags, "-c", file, "-o", file.with_suffix(".o")]
        floor, ours = (cost.cpu_seconds for cost in compare(commands, runs, warm_up=False).values())
    return [f"{ours:.1f}", f"{ours / floor:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", nargs="*", help="such as config/load.hpp; default: all")
    parser.add_argument("--runs", type=int, default=1, help="for each header")
    arguments = parser.parse_args()
    public = sorted(INCLUDE.glob("runlens/*/*.hpp"))
    headers = arguments.headers or [
        f"{path.parent.name}/{path.name}" for path in public if path.name not in NEED_MORE
    ]

    linked = subprocess.check_output(["pkg-config", "--cflags", "tomlplusplus"], text=True).split()
    rows = [
        [
            "loads a config; toml++ linked, as by Meson",
            *cost_against_floor(LOADS_A_CONFIG, linked, 5),
        ],
        ["loads a config; toml++ header-only", *cost_against_floor(LOADS_A_CONFIG, [], 5)],
    ]
    for header in headers:
        source = f"#include <runlens/{header}>\n"
        rows.append([f"`{header}`", *cost_against_floor(source, linked, arguments.runs)])
    print_table(["file", "CPU s", "of Boost.JSON"], rows)


if __name__ == "__main__":
    main()
