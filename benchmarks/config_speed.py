"""CPU time of `runlens::load_config` beside `yaml.safe_load`, each timed inside its process."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

import yaml
from measure import BUILD, print_table


def pyyaml_seconds(path: Path) -> float:
    rounds = []
    for _ in range(11):
        start = time.process_time()
        yaml.safe_load(path.read_text())
        rounds.append(time.process_time() - start)
    return statistics.median(rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="YAML files")
    rows = []
    for path in parser.parse_args().files:
        try:
            peer = pyyaml_seconds(path)
        except yaml.YAMLError:
            rows.append([path.name, "refuses it", "", ""])
            continue
        ours = float(subprocess.check_output([BUILD / "benchmarks/time_config", path]))
        rows.append([path.name, f"{peer * 1e3:.2f}", f"{ours * 1e3:.3f}", f"{peer / ours:.0f}"])
    print_table(["file", "`yaml.safe_load` ms", "runlens ms", "times as fast"], rows)


if __name__ == "__main__":
    main()
