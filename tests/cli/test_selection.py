"""Every command that reads traces takes one selection, and says no more than its answer needs."""

import json
import re

import pytest
from written_traces import Trace

COMMANDS = ["trace", "predict", "advise", "report", "diff"]


def paths_for(command, path):
    return [path, path] if command == "diff" else [path]


def steps_of(lengths, idle=20):
    """A step of each length in microseconds, which one kernel fills but for `idle`."""
    trace, start = Trace(), 1000
    for number, length in enumerate(lengths, 1):
        trace.step(number, start, length)
        trace.kernel("gemm", start + 1, start + 10, length - idle, "aten::mm")
        start += length
    return trace


def test_the_commands_have_the_same_selection_flags(runlens):
    blocks = {
        re.search(r"Selection:.*?\n\n", runlens(command, "--help").stdout, re.S)[0]
        for command in COMMANDS
    }
    (block,) = blocks
    assert re.findall(r"^ +(--[\w-]+)", block, re.M) == [
        "--ranks", "--read-all", "--steps", "--window", "--annotation",
    ]  # fmt: skip


def test_every_command_measures_the_chosen_steps(run_json, tmp_path):
    path = steps_of([1000] * 4 + [1500] * 4).save(tmp_path / "t.json")
    chosen = ["--steps", "6-8"]
    profile = run_json("report", path, *chosen)["profile"]
    assert [step["step"] for step in profile["steps"]] == [6, 7, 8]
    assert profile["kernels"][0]["calls_in_steps"] == profile["device_steps"] == 3
    assert profile["kernels"][0]["by_step_ns"] == [1_480_000] * 3
    times = [
        run_json("trace", path, *chosen)["ranks"][0]["median_step_ns"],
        run_json("predict", path, *chosen)["recorded_ns"],
        run_json("advise", path, *chosen)["step_ns"],
        run_json("diff", path, path, *chosen)["step_time"]["after_ns"],
    ]
    assert times == [1_500_000] * 4


def test_a_gate_sees_only_the_chosen_steps(runlens, tmp_path):
    before = steps_of([1000] * 8).save(tmp_path / "before.json")
    after = steps_of([1000] * 4 + [1500] * 4).save(tmp_path / "after.json")
    gate = ["diff", before, after, "--fail-if", "step_time>+5%"]
    runlens(*gate, "--steps", "2-4")
    runlens(*gate, "--steps", "5-8", status=1)


def test_every_command_keeps_the_chosen_ranks(runlens, run_json, simulate_run, tmp_path):
    run = simulate_run("run", "ranks=4")
    chosen = ["--ranks", "1,3"]
    ranks = run_json("report", run, *chosen, "--html", tmp_path / "r.html")["profile"]["ranks"]
    assert [row["rank"] for row in ranks] == [1, 3]
    assert "(only ranks 1, 3)" in runlens("report", run, *chosen).stdout
    assert run_json("diff", run, run, *chosen)["after"]["traced_ranks"] == 2
    for command in "predict", "advise":
        assert "2 of 4 ranks" in run_json(command, run / "traces", *chosen)["caveats"][0]


@pytest.mark.parametrize("command", COMMANDS[1:])
def test_a_selection_that_cannot_apply_is_an_error(runlens, sample, command):
    paths = paths_for(command, sample / "traces")
    for flag, value in ("--window", "0:5"), ("--annotation", "forward"):
        assert "made of whole steps" in runlens(command, *paths, flag, value, status=2).stderr
    assert "steps" in runlens(command, *paths, "--steps", "99", status=2).stderr
    assert "chosen ranks" in runlens(command, *paths, "--ranks", "9", status=2).stderr


def test_a_saved_record_takes_only_the_selection_it_was_made_with(runlens, simulate_run, tmp_path):
    run, whole, part = simulate_run("run"), tmp_path / "whole.json", tmp_path / "part.json"
    runlens("report", run, "--output", whole)
    runlens("report", run, "--output", part, "--steps", "2-4")
    assert "No differences" in runlens("diff", part, run, "--steps", "2,3,4").stdout
    assert "Not like for like" in runlens("diff", part, run).stdout
    assert "the whole job" in runlens("diff", whole, run, "--steps", "2-4", status=2).stderr
    assert "made of steps 2-4" in runlens("report", part, "--steps", "2", status=2).stderr
    log = run / "metrics.jsonl"
    assert "no traces" in runlens("report", log, "--ranks", "0", status=2).stderr


def test_a_whole_export_refuses_a_selection(runlens, sample, tmp_path):
    export = ["trace", sample / "traces/rank-0.json.gz", "--export", tmp_path / "out.json"]
    assert "--steps cannot apply" in runlens(*export, "--steps", "2", status=2).stderr
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_repair_that_lost_nothing_waits_for_verbose(runlens, run_json, tmp_path, command):
    path = steps_of([1000] * 4).save(tmp_path / "t.json")
    text = path.read_text().replace("aten::mm", 'say("mm")')
    path.write_text(text)
    asked = [command, *paths_for(command, path)]
    assert runlens(*asked).stderr == ""
    assert "[bare_quote]" in runlens(*asked, "--verbose").stderr
    assert run_json(*asked)["diagnostics"][0]["code"] == "bare_quote"
    runlens(*asked, "--strict", status=2)
    path.write_text(text[:-60])
    assert "[truncated]" in runlens(*asked).stderr


@pytest.mark.parametrize("command", ["trace", "report"])
@pytest.mark.parametrize(("lost", "is_shown"), [(1, False), (10, True)])
def test_a_few_lost_records_wait_for_verbose(runlens, tmp_path, command, lost, is_shown):
    path = steps_of([1000] * 300).save(tmp_path / "t.json")
    whole = json.loads(path.read_text())
    launches = [event for event in whole["traceEvents"] if event["name"] == "cudaLaunchKernel"]
    for launch in launches[100 : 100 + lost]:
        whole["traceEvents"].remove(launch)
    path.write_text(json.dumps(whole))
    caveat = f"lacks the launch of {lost} "
    assert (caveat in runlens(command, path).stdout) == is_shown
    assert caveat in runlens(command, path, "--verbose").stdout
    assert caveat in runlens(command, path, "--format=json").stdout


def test_a_lost_kernel_that_could_explain_a_finding_is_shown(runlens, tmp_path):
    for idle, is_shown in (20, False), (500, True):
        trace = steps_of([1000] * 300, idle)
        trace.host("cudaLaunchKernel", 150_005, 1, "cuda_runtime", correlation=10**6)
        text = runlens("trace", trace.save(tmp_path / "t.json")).stdout
        assert ("\n* " in text) == ("lacks the device events of 1 " in text) == is_shown


def test_the_help_names_every_view_and_describes_eight(runlens):
    views = re.findall(r"^\w+", runlens("trace", "--help-views").stdout, re.M)
    help_text = runlens("trace", "--help").stdout
    leading, grouped = help_text.split("--show", 1)[1].split("  --", 1)[0].split("More,")
    described = re.findall(r"^ +(\w+)  ", leading, re.M)
    listed = ", ".join(re.findall(r":  +(.*)", grouped)).split(", ")
    assert len(described) == 8
    assert sorted(described + listed) == sorted(views)
