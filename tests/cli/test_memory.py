"""`runlens memory` on simulated snapshots, whose every block is known."""

import json
import pickle
import random

import pytest
from simulator.snapshots import MIB, Device, OutOfMemoryError, Training, forward_at, main_at


@pytest.fixture
def explain(run_json, tmp_path):
    def run(device, *flags):
        content = device if isinstance(device, dict) else device.snapshot()
        (tmp_path / "snapshot.pickle").write_bytes(pickle.dumps(content))
        return run_json("memory", tmp_path / "snapshot.pickle", *flags)["devices"][0]

    return run


def kinds_of(found):
    return {row["kind"]: row["bytes"] // MIB for row in found["kinds"] if row["bytes"]}


def trained(steps=4, capacity=1 << 50, **settings):
    return Training(Device(capacity), **settings).build().run(steps)


PEAK = {"parameters": 72, "gradients": 12, "optimizer": 144, "activations": 540, "temporaries": 30}


def test_the_peak_by_kind_and_line(explain):
    device = trained()
    found = explain(device)
    assert kinds_of(found) == PEAK
    assert found["peak_allocated_bytes"] == device.peak_allocated == sum(PEAK.values()) * MIB
    assert found["peak_reserved_bytes"] == device.peak_reserved
    assert (found["peak"]["step"], found["peak"]["phase"], found["steps"]) == (2, "backward", 4)
    where = {"file": "/project/model.py", "line": 8, "function": "forward", "module": "nn.linear"}
    assert found["holders"][0] == {
        "bytes": 180 * MIB, "blocks": 6, "kind": "activations", "where": where,
    }  # fmt: skip
    assert max(sum(one["by_kind"]) for one in found["timeline"]) == device.peak_allocated
    assert (found["growth"], found["leaks"], found["out_of_memory"]) == ("none", [], False)


def test_a_late_start_finds_the_weights_by_their_sizes(explain):
    training = Training().build()
    training.run(2).events.clear()
    snapshot = training.run(1).snapshot()
    for block in (block for segment in snapshot["segments"] for block in segment["blocks"]):
        block["frames"] = []
    found = explain(snapshot)
    assert kinds_of(found) == PEAK
    assert (found["older_bytes"], found["growth"]) == (216 * MIB, "unknown")


@pytest.mark.parametrize("seed", range(10))
def test_peaks_and_segments_wherever_the_ring_begins(explain, seed):
    chance, device, alive, levels = random.Random(seed), Device(), [], []
    for _ in range(300):
        levels.append((len(device.events), device.allocated))
        if alive and chance.random() < 0.45:
            device.free(alive.pop(chance.randrange(len(alive))))
        elif chance.random() < 0.03:
            device.empty_cache()
        else:
            alive.append(device.allocate(int(2 ** chance.uniform(3, 26)), main_at(1)))
    whole = explain(device, "--change=expandable")["prediction"]
    assert whole["replayed_segments"] == whole["recorded_segments"] > 5
    start = chance.randrange(len(levels))
    del device.events[: levels[start][0]]
    found = explain(device)
    peak = max(device.allocated, *(level for _, level in levels[start:]))
    assert found["peak_allocated_bytes"] == sum(row["bytes"] for row in found["kinds"]) == peak


def test_a_leak_is_named_with_its_rate(explain):
    found = explain(trained(5, leak=3 * MIB))
    (leak,) = found["leaks"]
    assert (found["growth"], leak["where"]["line"], leak["bytes_per_step"]) == ("leak", 31, 3 * MIB)
    assert explain(trained(2, leak=3 * MIB))["growth"] == "unknown"
    assert explain(trained(5, leak=4))["growth"] == "none"


def test_a_bounded_queue_is_no_leak_and_a_growing_tensor_is(explain):
    def run(after_step):
        training, kept = Training().build(), []
        for step in range(12):
            training.step()
            after_step(training.device, kept, step)
        return explain(training.device)

    def replace(length, size_of):
        def after_step(device, kept, step):
            kept.append(device.allocate(size_of(step), main_at(40)))
            if len(kept) > length:
                device.free(kept.pop(0), main_at(41))

        return after_step

    assert run(replace(4, lambda _: MIB))["growth"] == "none"
    (leak,) = run(replace(1, lambda step: (step + 1) * MIB))["leaks"]
    assert (leak["where"]["line"], leak["bytes_per_step"]) == (40, MIB)


def test_live_tensors_and_the_batch_that_would_have_fitted(explain):
    settings = {"capacity": 700 * MIB}
    found = explain(trained(**settings))
    failure, fit = found["failure"], found["prediction"]
    assert (found["out_of_memory"], failure["cause"]) == (True, "live_tensors")
    assert (failure["moment"]["step"], failure["moment"]["phase"]) == (2, "forward")
    assert failure["moment"]["where"]["file"] == "/project/model.py"
    assert fit["fit_bytes"] == 700 * MIB
    smaller = int(30 * MIB * fit["largest_batch_factor"])
    assert 0.1 < fit["largest_batch_factor"] < 1
    assert not explain(trained(**settings, activation=smaller))["out_of_memory"]


def test_a_failure_in_the_first_step_gives_only_a_bound(explain):
    found = explain(trained(capacity=400 * MIB))
    assert found["prediction"]["is_lower_bound"]
    lighter = explain(trained(capacity=400 * MIB), "--change=checkpoint")["prediction"]
    assert lighter["peak_allocated_bytes"] < 0.8 * found["peak_allocated_bytes"]
    assert kinds_of(found).keys() == {"parameters", "activations"}


def test_growth_as_the_cause(explain):
    found = explain(trained(30, capacity=1100 * MIB, leak=30 * MIB))
    assert (found["failure"]["cause"], found["leaks"][0]["where"]["line"]) == ("growth", 31)


def test_fragmentation_as_the_cause_and_its_cure(explain):
    device = Device(300 * MIB)
    held = []
    for _ in range(3):
        device.free(device.allocate(100 * MIB, forward_at(1)), forward_at(1))
        device.allocate(4 * MIB, forward_at(2))
        held.append(device.allocate(96 * MIB, forward_at(3)))
    for block in held:
        device.free(block, forward_at(3))
    with pytest.raises(OutOfMemoryError):
        device.allocate(150 * MIB, forward_at(4))
    failure = explain(device)["failure"]
    assert (failure["cause"], failure["requested_bytes"]) == ("fragmentation", 150 * MIB)
    assert (failure["moment"]["fragmented_bytes"], failure["moment"]["releasable_bytes"]) == (
        288 * MIB, 0,
    )  # fmt: skip
    assert explain(device, "--change=expandable")["prediction"]["largest_batch_factor"] >= 1
    assert explain(device)["prediction"]["largest_batch_factor"] < 1


def test_a_caught_failure_is_not_the_end(explain):
    training = Training(Device(1000 * MIB)).build()
    with pytest.raises(OutOfMemoryError):
        training.device.allocate(2000 * MIB, forward_at(1))
    found = explain(training.run(3))
    assert (found["failure"]["went_on"], found["prediction"], kinds_of(found)) == (True, None, PEAK)


def test_changes(explain):
    def peak(*changes):
        flags = [f"--change={change}" for change in changes]
        return explain(trained(), *flags)["prediction"]["peak_allocated_bytes"] // MIB

    assert peak("batch=1") == 798
    first = explain(trained(1), "--change=batch=1")
    assert first["peak_allocated_bytes"] < first["prediction"]["peak_allocated_bytes"] == 798 * MIB
    assert peak("batch=2") == trained(activation=60 * MIB).peak_allocated // MIB
    # Five layers keep one activation of three.
    assert peak("checkpoint") == pytest.approx(798 - 5 * 60, rel=0.1)
    assert peak("shard=4") == 570 + 228 // 4 + 3 * 12
    assert peak("checkpoint", "batch=2") == pytest.approx(228 + 2 * 270, rel=0.1)


def test_the_largest_batch_fits_and_the_next_does_not(explain):
    found = explain(trained(activation=32 * MIB), "--fit", "2 GiB", "--batch-size=8")["prediction"]
    batch = found["largest_batch"]
    for samples, fails in ((batch, False), (batch + 1, True)):
        rerun = trained(capacity=2048 * MIB, activation=samples * 4 * MIB)
        assert explain(rerun)["out_of_memory"] == fails


def test_without_stacks_it_says_what_to_record(runlens, tmp_path):
    device = trained()
    for event in device.events:
        event["frames"] = []
    file = device.save(tmp_path / "s.pickle")
    assert "Cannot tell whether memory leaks" in runlens("memory", file).stdout
    assert "_record_memory_history" in runlens("memory", file, "--fit=80GB", status=2).stderr


@pytest.mark.parametrize(
    "flag", ["--change=batch", "--change=shard=1.5", "--change=fast", "--fit=80", "--fit=-1GB"]
)
def test_bad_flags(runlens, tmp_path, flag):
    file = trained(1).save(tmp_path / "s.pickle")
    assert flag.split("=", 1)[1] in runlens("memory", file, flag, status=2).stderr


def test_a_folder_of_ranks_with_a_damaged_file(runlens, tmp_path):
    trained().save(tmp_path / "rank10.pickle")
    trained(capacity=700 * MIB).save(tmp_path / "rank2.pickle")
    (tmp_path / "rank3.pickle").write_bytes((tmp_path / "rank2.pickle").read_bytes()[:9000])
    (tmp_path / "notes.txt").write_text("x")
    found = json.loads(runlens(tmp_path, "--format=json").stdout)
    assert [device["rank"] for device in found["devices"]] == [2, 10]
    assert [one["code"] for one in found["diagnostics"]] == ["file_skipped"]
    assert "failed on rank 2" in runlens("memory", tmp_path).stdout
    runlens("memory", tmp_path, "--strict", status=2)


@pytest.mark.parametrize("kept", [0, 1, 2, 30])
@pytest.mark.parametrize("name", ["snapshot_1.pickle", "other.pkl"])
@pytest.mark.parametrize("command", ["memory", "report"])
def test_a_snapshot_cut_before_its_sign_is_reported(run_json, tmp_path, command, name, kept):
    whole = pickle.dumps(trained().snapshot())
    (tmp_path / "snapshot_0.pickle").write_bytes(whole)
    (tmp_path / "vocabulary.pickle").write_bytes(pickle.dumps(["a", "b"]))
    (tmp_path / name).write_bytes(whole[:kept])
    found = run_json(command, tmp_path)["diagnostics"]
    assert [name in one["message"] for one in found if one["code"] == "file_skipped"] == [True]


def test_a_report_leads_with_the_failure_and_keeps_it(runlens, simulate_run, tmp_path):
    run = simulate_run("run", "loader_stall_us=2500")
    trained(capacity=700 * MIB).save(run / "rank1_memory.pickle")
    text = runlens("report", run, "--output", tmp_path / "record.json").stdout
    assert text.splitlines()[2].startswith("! Out of memory.")
    assert runlens("report", tmp_path / "record.json").stdout == text


def test_diff_and_gates(runlens, run_json, tmp_path):
    before = trained().save(tmp_path / "before/s.pickle").parent
    after = trained(activation=40 * MIB).save(tmp_path / "after/s.pickle").parent
    died = trained(capacity=700 * MIB).save(tmp_path / "died/s.pickle").parent
    found = run_json("diff", before, after)
    assert [(row["name"], row["change_bytes"] // MIB) for row in found["memory_kinds"]] == [
        ("activations", 180), ("temporaries", 10),
    ]  # fmt: skip
    assert found["memory_lines"][0]["name"] == "model.py:10"
    for gate, status in {
        "peak_memory>+10%": 1,
        "memory:activations>+100MB": 1,
        "memory:model.py:8>+10%": 1,
        "memory:model.py>+50%": 0,
        "memory:optimizer>+1%": 0,
        "memory:other.py>+1%": 2,
    }.items():
        runlens("diff", before, after, "--fail-if", gate, status=status)
    assert "ran out" in runlens("diff", before, died, "--fail-if=peak_memory>+1%", status=2).stderr


def test_predict_says_whether_a_larger_batch_fits(run_json, simulate_run):
    run = simulate_run("run")
    assert "not known" in run_json("predict", run, "--change=batch=2")["caveats"][-1]
    trained().save(run / "memory.pickle")
    assert run_json("predict", run, "--change=batch=2")["memory"]["fits"] is True
    assert run_json("predict", run, "--change=batch=500")["memory"]["fits"] is False


def test_a_leak_in_an_evaluation(explain):
    device = trained(3, capacity=1100 * MIB)
    with pytest.raises(OutOfMemoryError):
        while True:
            stack = [*forward_at(8)[:-1], *main_at(50)]
            device.free(device.allocate(30 * MIB, stack), stack)
            device.allocate(30 * MIB, main_at(51))
    found = explain(device)
    assert (found["failure"]["cause"], found["leaks"][0]["where"]["line"]) == ("growth", 51)


def test_one_long_batch_is_judged_by_all_that_it_would_have_needed(explain):
    training = Training(Device(1000 * MIB)).build()
    training.run(3)
    training.activation *= 2
    found = explain(training.run(1), "--change=expandable")
    assert found["failure"]["cause"] == "live_tensors"
    assert (
        found["prediction"]["peak_allocated_bytes"] == trained(activation=60 * MIB).peak_allocated
    )


def test_a_cap_is_named(runlens, tmp_path):
    device = trained(capacity=700 * MIB)
    device.events[-1]["device_free"] = 20_000 * MIB
    assert "a cap refused it" in " ".join(
        runlens("memory", device.save(tmp_path / "s")).stdout.split()
    )


def test_a_ring_that_begins_within_a_forward_pass(explain):
    training = Training(weight=30 * MIB).build()
    start = len(training.run(2).events)
    whole = kinds_of(explain(training.run(1)))
    del training.device.events[: start + 20]
    assert kinds_of(explain(training.device)) == whole
