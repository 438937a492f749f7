"""What the tool says of jobs and runs that are out of the ordinary."""

import json

from written_traces import Trace, job_of, save_job, steps_of


def said(finished):
    return " ".join((finished.stdout + finished.stderr).split())


def test_every_view_prints_in_each_format(runlens, simulate_run):
    traces = simulate_run("run", "tiny_kernels=20") / "traces"
    text = runlens("trace", traces, "--show=all").stdout
    for heading in "count type", "sequences:", "collectives:", "(no values, so not shown:":
        assert heading in " ".join(text.split())
    table = runlens("trace", traces, "--show=collectives", "--format=csv").stdout
    assert table.startswith("capture,calls") and "allreduce" in table


def test_several_stragglers_are_all_named(runlens, simulate_run):
    run = simulate_run("run", "ranks=8", "steps=8", "straggler=2", "slow_ranks=2", "slowdown=0.3")
    assert "Also slow: rank" in said(runlens("trace", run / "traces"))


def test_a_pipeline_of_one_step_is_not_judged(summary, simulate_run):
    report = summary(simulate_run("run", "ranks=4", "pp=4", "layers=4", "steps=1") / "traces")[
        "straggler"
    ]
    assert report["verdict"] == "unknown" and "steps" in report["reason"]


def test_a_rank_with_no_work_is_left_out_of_the_replay(runlens, tmp_path):
    folder = save_job(job_of(lambda *_: 500, ranks=2), tmp_path)
    empty = Trace(distributedInfo={"rank": 2})
    empty.events.append({"ph": "i", "name": "mark", "pid": 1, "tid": 1, "ts": 5})
    path = empty.save(tmp_path / "rank-2.json")
    assert "replay_rank_empty" in said(runlens("predict", *folder.iterdir()))
    assert "nothing to replay" in said(runlens("predict", path, status=2))


def test_a_comparison_names_a_new_straggler(runlens, simulate_run):
    healthy = simulate_run("a", "ranks=4", "steps=8")
    slow = simulate_run("b", "ranks=4", "steps=8", "straggler=1", "slowdown=0.3")
    assert "Rank 1 is a straggler" in said(runlens("diff", healthy, slow))


def test_other_operators_are_other_work_but_a_graph_is_not(runlens, tmp_path):
    def warnings(call, operator):
        trace = Trace()
        trace.kernel("gemm", 2, 10, 900, operator, call)
        trace.kernel("softmax", 20, 910, 100, "aten::softmax")
        paths = steps_of([1000]).save(tmp_path / "a.json"), trace.save(tmp_path / "b.json")
        return " ".join(json.loads(runlens("diff", *paths, "--format=json").stdout)["warnings"])

    assert "The work differs" in warnings("cudaLaunchKernel", "aten::convolution")
    assert "The work differs" not in warnings("cudaGraphLaunch", None)


def test_a_layout_or_a_rank_that_does_not_fit_the_world(runlens, tmp_path):
    save_job(job_of(lambda *_: 500, ranks=3), tmp_path)
    (tmp_path / "config.yaml").write_text(
        "parallel_config: {data_parallel: 2, model_parallel: 2}\n"
    )
    assert "The parts of this run disagree" in said(runlens("report", tmp_path))


def test_the_least_of_very_many_kernels_are_summed(runlens, tmp_path):
    trace = Trace()
    for index in range(2010):
        trace.kernel(f"kernel_{index}", None, 10 * index + 1, 1 if index < 10 else 5)
    record = json.loads(runlens("report", trace.save(tmp_path / "a.json"), "--format=json").stdout)
    others = record["profile"]["kernels"][-1]
    assert (others["name"], others["calls"], others["total_ns"]) == ("(others)", 10, 10_000)


def test_short_names_of_mangled_kernels_and_of_nsights_spelling(runlens, tmp_path):
    trace = Trace()
    trace.kernel("_ZN2at6native13reduce_kernelILi512ENS0_7MeanOpsEEEvT0_", None, 1, 5)
    trace.kernel("void at::native::<unnamed>::softmax_warp<float>(float *)", None, 10, 2)
    printed = runlens("trace", trace.save(tmp_path / "a.json"), "--names=short", "--format=json")
    first, second = (row["name"] for row in json.loads(printed.stdout)["ranks"][0]["kernels"])
    assert first.endswith("<MeanOps>") and second == "at::native::softmax_warp"


def test_several_processes_in_one_file_are_pointed_out(runlens, tmp_path):
    trace = steps_of([1000] * 2)
    launch = next(event for event in trace.events if event["cat"] == "cuda_runtime")
    launch["pid"] = 101
    assert "ranks_merged" in said(runlens("trace", trace.save(tmp_path / "a.json")))
