"""CPU time of `runlens::load_config` beside `yaml.safe_load`, each timed inside its process."""

import json
import statistics
import subprocess
import time
from pathlib import Path

import yaml
from measure import BUILD, RUNLENS, print_table


def pyyaml_seconds(path: Path) -> float:
    rounds = []
    for _ in range(11):
        start = time.process_time()
        yaml.safe_load(path.read_text())
        rounds.append(time.process_time() - start)
    return statistics.median(rounds)


def same(ours: object, theirs: object) -> bool:
    """PyYAML follows YAML 1.1, where `1e-4` is text and `no` is false."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return same(
            list(ours.values()), [theirs.get(key, theirs.get(yaml.safe_load(key))) for key in ours]
        ) and len(ours) == len(theirs)
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, str):
        return ours == float(theirs)
    return ours == theirs or (isinstance(ours, str) and yaml.safe_load(ours) == theirs)


def report(files: list[Path]) -> list[str]:
    """Prints the table, and returns the files on which the two disagree."""
    rows, disagreements = [], []
    for path in files:
        try:
            peer = pyyaml_seconds(path)
        except yaml.YAMLError:
            rows.append([path.name, "refuses it", "", ""])
            continue
        ours = float(subprocess.check_output([BUILD / "benchmarks/time_config", path]))
        rows.append([path.name, f"{peer * 1e3:.2f}", f"{ours * 1e3:.3f}", f"{peer / ours:.0f}"])
        as_json = subprocess.run(
            [RUNLENS, "config", path, "--to=json"], capture_output=True, check=True
        )
        if not same(json.loads(as_json.stdout), yaml.safe_load(path.read_text())):
            disagreements.append(path.name)
    print_table(["file", "`yaml.safe_load` ms", "runlens ms", "times as fast"], rows)
    return disagreements
