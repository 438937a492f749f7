"""The pickle reader takes plain data of every protocol, runs nothing, and refuses the rest."""

import collections
import gzip
import os
import pickle

import pytest
from simulator.snapshots import Training


@pytest.fixture
def snapshot():
    return Training(layers=2).build().run(1).snapshot()


@pytest.fixture
def refusal(runlens, tmp_path):
    def run(content, *flags):
        (tmp_path / "file.pickle").write_bytes(content)
        return runlens("memory", tmp_path / "file.pickle", *flags, status=2).stderr

    return run


def test_every_protocol_gives_the_same_answer(run_json, snapshot, tmp_path):
    snapshot["other"] = [(), (1,), (1, 2), (1, 2, 3), (1, 2, 3, 4), 0.5, None, True, -1, -(2**40)]
    snapshot["long"] = ["x" * 70_000, "é", {i: i for i in range(2500)}]
    for event in snapshot["device_traces"][0]:
        event["stream"] = 2**64 - 1
    answers = []
    for protocol in (2, 3, 4, 5):
        more = {"sets": [{1}, frozenset({2}), b"bytes"]} if protocol > 3 else {}
        content = pickle.dumps(snapshot | more, protocol)
        (tmp_path / "s").write_bytes(gzip.compress(content) if protocol == 3 else content)
        answers.append(run_json("memory", tmp_path / "s"))
    assert answers[0]["devices"][0]["allocations"] == 19
    assert all(answer == answers[0] for answer in answers)


@pytest.mark.parametrize("protocol", [2, 4])
def test_code_is_refused_by_name_and_not_run(refusal, snapshot, tmp_path, protocol):
    class Command:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert "asks for posix.mkdir" in refusal(pickle.dumps(snapshot | {"x": Command()}, protocol))
    assert not (tmp_path / "made").exists()
    ordered = pickle.dumps(collections.OrderedDict(snapshot), protocol)
    assert "asks for collections.OrderedDict" in refusal(ordered)


def test_a_cut_file_names_its_offset(refusal, snapshot):
    whole = pickle.dumps(snapshot)
    for size in [*range(2, len(whole), 211), len(whole) - 1]:
        assert f"byte {size}: the pickle is cut short" in refusal(whole[:size])


def test_limits(refusal, snapshot):
    deep = wide = [0]
    for _ in range(300):
        deep = [deep]
    for _ in range(40):
        wide = [wide, wide]
    endless = []
    endless.append(endless)
    assert "nesting_depth = 256" in refusal(pickle.dumps(snapshot | {"x": deep}))
    assert "pickle_growth = 100" in refusal(pickle.dumps(snapshot | {"x": wide}))
    assert "holds itself" in refusal(pickle.dumps(snapshot | {"x": endless}))
    assert "string_bytes = 9" in refusal(pickle.dumps(snapshot), "--limit=string_bytes=9")
    assert "over 64 bits" in refusal(pickle.dumps(snapshot | {"x": 2**80}))


def test_other_files_are_told_apart(refusal, snapshot):
    assert "a pickle of other data" in refusal(pickle.dumps({"weights": [1]}))
    assert "it is a Chrome trace, not a memory snapshot" in refusal(b'{"traceEvents": []}')
    assert "more follows" in refusal(2 * pickle.dumps(snapshot))
    assert "is empty" in refusal(pickle.dumps({"segments": [], "device_traces": [[]]}))
