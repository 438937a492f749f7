"""Each kind of fault beside its healthy twin. benchmarks/straggler_accuracy.py counts them."""

import pytest
from written_traces import ALL_REDUCE, BROADCAST, SEND_RECEIVE, Trace, job_of, save_job


def even(rank, step, part):
    return 1000 + (rank * 5 + step * 3 + part) % 4


def slow_on(*ranks):
    return lambda rank, step, part: even(rank, step, part) + (200 if rank in ranks else 0)


@pytest.fixture
def verdict(summary, tmp_path):
    return lambda traces: summary(save_job(traces, tmp_path / "job"))["straggler"]


def named(report):
    return sorted(found["rank"] for found in report["stragglers"])


def test_a_healthy_job_is_cleared(verdict):
    assert verdict(job_of(even, collectives=4))["verdict"] == "none"


def test_a_rank_that_stalls_once_a_step(verdict):
    def work(rank, step, part):
        return even(rank, step, part) + (3000 if (rank, part) == (2, 0) else 0)

    (found,) = verdict(job_of(work, collectives=12))["stragglers"]
    assert (found["rank"], found["late_steps"], found["steps"]) == (2, 8, 8)


def test_a_slow_rank_whose_file_lacks_a_step(verdict):
    traces = job_of(slow_on(1), collectives=2)
    traces[1] = job_of(slow_on(1), collectives=2, steps=7)[1]
    assert named(verdict(traces)) == [1]


def test_one_slow_server_of_two(verdict):
    assert named(verdict(job_of(slow_on(4, 5, 6, 7), ranks=8, collectives=2))) == [4, 5, 6, 7]


def test_a_job_is_not_cleared_without_evidence(verdict, summary, tmp_path):
    report = verdict(job_of(slow_on(3), collectives=4)[:3])
    assert report["verdict"] == "unknown"
    assert "the job has 4" in report["reason"]
    short = save_job(job_of(even, steps=4), tmp_path / "short")
    assert "too few" in summary(short)["straggler"]["reason"]


def test_waiting_that_moves_is_a_finding_and_accuses_nobody(summary, tmp_path):
    traces = job_of(lambda rank, step, _: 2000 if rank == step % 4 else 1000, steps=16)
    result = summary(save_job(traces, tmp_path))
    assert result["straggler"]["verdict"] == "none"
    assert "uneven_ranks" in [finding["kind"] for finding in result["findings"]]


def test_broadcasts_are_judged_by_their_starts_and_set_no_clocks(summary, tmp_path):
    traces = [Trace(distributedInfo={"rank": rank, "world_size": 4}) for rank in range(4)]
    for step in range(8):
        began = 1000 + 20_000 * step
        for rank, trace in enumerate(traces):
            trace.step(step, began, 20_000)
            # The root waits for rank 3. The others have their copy at once, and leave.
            start, end = {0: (10, 9050), 3: (9000, 9050)}.get(rank, (10, 30))
            for offset in (0, 1):
                trace.kernel(BROADCAST, began + 2, began + start + offset, end - start)
            arrival = 15_000 if rank in (0, 3) else 6000
            trace.kernel(ALL_REDUCE, began + 4, began + arrival + rank, 16_000 - arrival - rank)
    result = summary(save_job(traces, tmp_path))
    assert [rank["waits"][0]["clock_offset_ns"] for rank in result["ranks"]] == [0] * 4
    assert named(result["straggler"]) == [3]


def test_a_late_start_is_given_as_the_cause(runlens, tmp_path):
    traces = [Trace(distributedInfo={"rank": rank, "world_size": 8}) for rank in range(8)]
    for rank, trace in enumerate(traces):
        late = 7500 if rank == 7 else 0
        trace.step(1, 1000 + late, 20_000 - late)
        for part in range(8):
            end = 10_000 + 1000 * part
            start = end - 100 if rank == 7 else end - (7600 if part == 0 else 400)
            trace.kernel(ALL_REDUCE, 1002 + late + part * 2, start, end - start)
    text = " ".join(runlens("trace", save_job(traces, tmp_path)).stdout.split())
    assert "Rank 7 is a straggler" in text
    assert "began its first step 7.50 ms after the earliest rank" in text


@pytest.mark.parametrize(("launcher", "waited"), [("nccl:all_to_all", True), ("nccl:send", False)])
def test_a_bare_send_receive_is_a_collective_only_inside_an_all_to_all(
    summary, tmp_path, launcher, waited
):
    traces = job_of(slow_on(1))
    for trace in traces:
        for event in list(trace.events):
            if event["name"] == ALL_REDUCE:
                event["name"] = SEND_RECEIVE
            elif event["cat"] == "cuda_runtime":
                trace.host(launcher, event["ts"] - 1, 3, "user_annotation")
    result = summary(save_job(traces, tmp_path))
    assert bool(result["ranks"][0]["collective_wait_ns"]) == waited
    (found,) = result["straggler"]["stragglers"]
    assert (found["rank"], found["is_slow_stage"]) == (1, not waited)


@pytest.mark.parametrize("layout", [["ranks=4", "pp=4"], ["ranks=4", "pp=2"]])
def test_a_pipelines_schedule_is_nobodys_fault_but_a_slow_stage_is(summary, simulate_run, layout):
    job = [*layout, "steps=6", "layers=4", "noise=0.01"]
    healthy = summary(simulate_run("healthy", *job) / "traces")
    assert healthy["straggler"]["verdict"] == "none"
    assert all(rank["collective_wait_ns"] > 0 for rank in healthy["ranks"])
    slow = summary(simulate_run("slow", *job, "straggler=2", "slowdown=0.2") / "traces")
    assert named(slow["straggler"]) == [2]


def test_a_few_noisy_steps_accuse_nobody(verdict):
    paces = [[1150, 1000, 900], [1020, 900, 1000], [1100, 1080, 950]]
    report = verdict(job_of(lambda rank, step, _: paces[step][rank], 3, 3, collectives=8))
    assert report["verdict"] == "unknown"
    assert named(verdict(job_of(slow_on(0), 3, 3, collectives=8))) == [0]


def test_a_rank_that_recorded_few_of_the_steps_is_not_cleared(verdict):
    traces = job_of(even, steps=20, collectives=4)
    traces[1] = job_of(even, steps=4, collectives=4)[1]
    assert "has 4 steps where others have 20" in verdict(traces)["reason"]
    traces[1] = job_of(even, steps=15, collectives=4)[1]
    assert verdict(traces)["verdict"] == "unknown"
    traces[1] = job_of(even, steps=19, collectives=4)[1]
    assert verdict(traces)["verdict"] == "none"


def test_groups_that_the_traces_do_not_name_are_not_judged_as_one(summary, tmp_path):
    def verdict_and_codes(work):
        pairs = [job_of(lambda *_, time=time: time, ranks=2, collectives=4) for time in work]
        job = pairs[0] + pairs[1]
        for rank, trace in enumerate(job):
            trace.members["distributedInfo"] = {"rank": rank, "world_size": 4}
        result = summary(save_job(job, tmp_path / str(work[1])))
        return result["straggler"]["verdict"], [note["code"] for note in result["diagnostics"]]

    assert verdict_and_codes([1000, 1500]) == ("unknown", ["groups_mixed"])
    assert verdict_and_codes([1000, 1000]) == ("none", [])


def test_a_rank_that_stalls_in_every_fourth_step(verdict):
    def work(rank, step, part):
        return even(rank, step, part) + (9000 if (rank, step % 4, part) == (3, 1, 0) else 0)

    (found,) = verdict(job_of(work, steps=20, collectives=4))["stragglers"]
    assert (found["rank"], found["late_steps"]) == (3, 5)


def test_a_straggler_among_some_ranks_comes_with_a_caveat(runlens, tmp_path):
    traces = job_of(slow_on(1), collectives=4)
    assert "later still" not in runlens("trace", save_job(traces, tmp_path / "all")).stdout
    text = runlens("trace", save_job(traces[:3], tmp_path / "some")).stdout
    assert "lack 1 rank, which may be later still" in " ".join(text.split())


def test_a_step_that_the_file_lacks_is_no_cause(verdict):
    traces = job_of(slow_on(1), collectives=2)
    (step,) = (event for event in traces[1].events if event["name"] == "ProfilerStep#3")
    traces[1].events = [e for e in traces[1].events if not 0 <= e["ts"] - step["ts"] < step["dur"]]
    (found,) = verdict(traces)["stragglers"]
    assert [cause["name"] for cause in found["causes"]] == ["gemm"]


def two_stages(loading):
    """Each step has one batch. A stage begins it by loading for `loading[stage]`."""
    traces = [Trace(distributedInfo={"rank": rank, "world_size": 2}) for rank in range(2)]
    free = [1000, 1000]

    def run(stage, name, time, args=None):
        traces[stage].kernel(name, free[stage] + 1, free[stage] + 3, time - 3, args=args)
        free[stage] += time

    def transfer(sender):
        end = max(free) + 50
        for stage in range(2):
            kind = "send" if stage == sender else "recv"
            args = {"Collective name": kind, "Group size": 2, "Process Group Name": "0"}
            run(stage, SEND_RECEIVE, end - free[stage], args)

    for step in range(8):
        began = list(free)
        for stage in range(2):
            run(stage, "load", 10 + loading[stage] + step % 2)
        run(0, "forward", 2000)
        transfer(0)
        run(1, "forward", 2000)
        run(1, "backward", 4000)
        transfer(1)
        run(0, "backward", 4000)
        for stage in range(2):
            traces[stage].step(step, began[stage], free[stage] - began[stage])
    return traces


@pytest.mark.parametrize(
    ("loading", "slow"), [((0, 0), []), ((0, 3000), []), ((3000, 0), [0]), ((0, 12_000), [1])]
)
def test_work_that_a_pipelines_bubble_hides_slows_nobody(verdict, loading, slow):
    assert named(verdict(two_stages(loading))) == slow


def test_three_slow_stages_of_four_are_named(summary, simulate_run):
    job = ["ranks=4", "pp=4", "steps=6", "straggler=1", "slow_ranks=3", "slowdown=0.15"]
    assert named(summary(simulate_run("run", *job) / "traces")["straggler"]) == [1, 2, 3]


def test_a_pipeline_with_one_light_stage_is_not_cleared(summary, simulate_run):
    job = ["ranks=8", "pp=8", "steps=6", "straggler=0", "slow_ranks=7", "slowdown=0.08"]
    report = summary(simulate_run("run", *job) / "traces")["straggler"]
    assert "rank 7 has less to do" in report["reason"]


@pytest.mark.parametrize("freak_step", [0, 5])
def test_one_long_pause_of_another_rank_hides_no_straggler(verdict, freak_step):
    def work(rank, step, part):
        return slow_on(1)(rank, step, part) + (30_000 if (rank, step) == (2, freak_step) else 0)

    assert named(verdict(job_of(work, steps=10))) == [1]


def test_a_late_start_makes_no_straggler_of_a_follower(summary, simulate_run):
    job = ["ranks=8", "tp=2", "steps=6", "straggler=2", "slowdown=0.15", "late_start_us=60000"]
    assert named(summary(simulate_run("run", *job) / "traces")["straggler"]) == [2]


def test_two_steps_among_many_ranks_can_name_one(verdict):
    assert named(verdict(job_of(slow_on(3), steps=2, ranks=8, collectives=4))) == [3]
