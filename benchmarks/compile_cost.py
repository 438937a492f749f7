"""CPU time of g++ at -O0 for real calls, against a file that includes only Boost.JSON."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from measure import Command, compare, print_table

ROOT = Path(__file__).parents[1]
FLAGS = ["-std=c++20", "-O0", f"-I{ROOT / 'include'}", "-DRUNLENS_WITH_YAML", "-DRUNLENS_WITH_ISAL"]
FLOOR = "#include <boost/json.hpp>\n"
CALLS = {
    "the README's example": re.findall(r"```cpp\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[
        0
    ],
    "`record_run`": """
        #include <runlens/run/record_run.hpp>
        int main() { return runlens::record_run("out").metrics.empty(); }
    """,
    "`advise`": """
        #include <runlens/replay/advise.hpp>
        int main() { return runlens::advise(runlens::build_replay("out")).advice.empty(); }
    """,
    "a config into a struct": """
        #include <runlens/config/load.hpp>
        struct optimizer { double lr = 1e-3; std::optional<int> warmup; };
        struct training { optimizer optim; int steps = 1000; };
        int main() { return runlens::load_config("train.yaml").as<training>().steps; }
    """,
}


def compile_command(file: Path, text: str, flags: list[str]) -> Command:
    file.write_text(text)
    return ["g++", *FLAGS, *flags, "-c", file, "-o", file.with_suffix(".o")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7, help="of each file, in turn")
    arguments = parser.parse_args()
    toml = subprocess.check_output(["pkg-config", "--cflags", "tomlplusplus"], text=True).split()

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for call, text in CALLS.items():
            file = Path(scratch, "call.cpp")
            floor = compile_command(Path(scratch, "floor.cpp"), FLOOR, [])
            apart = compile_command(file, text, [*toml, "-DRUNLENS_SEPARATE_COMPILATION"])
            costs = compare({"floor": floor, "apart": apart}, arguments.runs, warm_up=False)
            # Plain inclusion may take a minute, so it is compiled once.
            costs |= compare({"plain": compile_command(file, text, toml)}, 1, warm_up=False)
            seconds = {name: cost.cpu_seconds for name, cost in costs.items()}
            ratios = [f"{seconds[mode] / seconds['floor']:.1f}" for mode in ("apart", "plain")]
            rows.append([call, *ratios, f"{seconds['floor']:.2f}"])
    print_table(["a file with", "compiled apart", "plain inclusion", "Boost.JSON, CPU s"], rows)


if __name__ == "__main__":
    main()
