"""`runlens hang` on simulated dumps, with a planted fault or none."""

import json
import pickle
import random

import pytest
from simulator.dumps import FAULTS, Job


def hung(fault, *ranks, seed=1, **settings):
    job = Job(**settings)
    for rank in ranks:
        job.plant(fault, rank, random.Random(seed))
    return job.run()


@pytest.fixture
def judge(run_json, tmp_path):
    """Each job gets a folder of its own. `edit` may change each rank's dump."""

    def run(job, *flags, edit=None):
        folder = job.save(tmp_path / f"job{len(list(tmp_path.iterdir()))}")
        for file in folder.iterdir() if edit else []:
            dump = pickle.loads(file.read_bytes())
            edit(int(file.name.split("_")[-1]), dump)
            file.write_bytes(pickle.dumps(dump, 2))
        return run_json("hang", folder, *flags)

    return run


def causes(found):
    return {culprit["rank"]: culprit["cause"] for culprit in found["culprits"]}


def as_gloo(rank, dump, has_timed_out=False):
    dump["pg_config"] = {"": {"name": "", "desc": "", "ranks": "[]"}}
    for entry in dump["entries"]:
        entry["profiling_name"] = entry["profiling_name"].replace("nccl", "gloo")
        entry["state"], entry["retired"] = "scheduled", entry["retired"] or has_timed_out


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("rank", [0, 13])
def test_each_fault_names_its_rank_alone(judge, fault, rank):
    found = judge(hung(fault, rank, seed=2, tp=4))
    assert (found["verdict"], list(causes(found))) == ("hung", [rank])
    assert causes(found)[rank] in (FAULTS[fault], "other_collective")
    assert rank not in {one for wait in found["waits"] for one in wait["ranks"]}
    assert found["waits"][0]["awaits"] == [rank]


def test_a_healthy_job(judge):
    assert judge(Job().run())["verdict"] == "none"
    assert judge(Job(only_unfinished=True).run())["verdict"] == "none"
    assert judge(Job(pp=1).run(), edit=as_gloo)["verdict"] == "none"


@pytest.mark.parametrize("has_timed_out", [False, True])
@pytest.mark.parametrize("fault", ["host_stalls", "dies", "other_operation"])
def test_gloo_before_and_after_its_timeout(judge, fault, has_timed_out):
    job = hung(fault, 5, pp=1, run_ahead=1)
    found = judge(job, edit=lambda rank, dump: as_gloo(rank, dump, has_timed_out))
    assert causes(found) == {5: FAULTS[fault]}


def test_gloo_needs_the_world_size_to_name_its_last_rank(judge):
    job = hung("dies", 7, pp=1, run_ahead=1)
    assert judge(job, edit=as_gloo)["doubt"] == "dumps_missing"
    assert causes(judge(job, "--world-size=8", edit=as_gloo)) == {7: "no_dump"}


def test_an_innocent_without_a_dump_is_not_accused(judge):
    job = hung("host_stalls", 5)
    job.dead = {2, 9}
    found = judge(job)
    assert (causes(found), found["missing_ranks"]) == ({5: "never_joined"}, [2, 9])


def test_what_cannot_be_told(judge):
    def doubt(job, **options):
        found = judge(job, **options)
        assert (found["verdict"], found["culprits"]) == ("unknown", [])
        return found["doubt"]

    few = hung("dies", 5)
    few.dead = set(range(3, 15))
    assert doubt(few) == "dumps_missing"
    untimed = hung("kernel_hangs", 5)
    untimed.timing = False
    assert doubt(untimed) == "all_joined"
    untimed.ring = 1
    assert doubt(untimed) == "evidence_lost"
    assert (
        doubt(hung("other_operation", 1, tp=2, dp=2, pp=1, only_unfinished=True)) == "no_majority"
    )
    off = lambda rank, dump: dump.update(entries=[], pg_status={})  # noqa: E731
    assert doubt(Job().run(), edit=off) == "nothing_recorded"
    earlier = lambda rank, dump: rank == 3 and dump.update(entries=dump["entries"][:-9])  # noqa: E731
    assert doubt(Job().run(), edit=earlier) == "different_moments"
    healthy = Job().run()
    healthy.dead = {3}
    assert doubt(healthy) == "dumps_missing"


def test_batched_sends_go_by_their_closing_entry(judge):
    def batch(rank, dump, keeps_closing):
        entries = []
        for entry in dump["entries"]:
            stale = entry | {"state": "scheduled", "retired": False}
            closing = [entry | {"profiling_name": "nccl:coalesced"}] * keeps_closing
            entries += [stale, stale, *closing] if entry["is_p2p"] else [entry]
        dump["entries"] = entries

    for keeps_closing in (True, False):
        found = judge(Job().run(), edit=lambda *a, k=keeps_closing: batch(*a, k))
        assert found["verdict"] == "none"
    found = judge(hung("host_stalls", 12), edit=lambda *a: batch(*a, True))
    assert causes(found) == {12: "never_joined"}


@pytest.mark.parametrize(
    "name", ["_dump_{}", "node7_rank_{}.pkl", "rank{}/dump", "rank_0_run/nccl_trace_{}.json"]
)
def test_names_of_files(run_json, tmp_path, name):
    saved = hung("host_stalls", 11).save(tmp_path / "saved", as_json="json" in name)
    for file in saved.iterdir():
        target = tmp_path / "dumps" / name.format(file.stem.split("_")[-1])
        target.parent.mkdir(parents=True, exist_ok=True)
        file.rename(target)
    assert causes(run_json(tmp_path / "dumps")) == {11: "never_joined"}


def test_damaged_dumps_are_reported_and_the_rest_used(runlens, run_json, tmp_path):
    folder = hung("host_stalls", 5).save(tmp_path)
    (folder / "trace_rank_1").write_bytes((folder / "trace_rank_1").read_bytes()[:2000])
    (folder / "trace_rank_2").write_bytes(b"")
    found = run_json("hang", folder)
    assert (causes(found), found["missing_ranks"]) == ({5: "never_joined"}, [1, 2])
    assert [one["code"] for one in found["diagnostics"]] == ["file_skipped"] * 2
    runlens("hang", folder, "--strict", status=2)


@pytest.mark.parametrize("spell", [float, str])
def test_numbers_that_another_tool_spelled_anew(run_json, tmp_path, spell):
    folder = hung("other_size", 5, tp=4).save(tmp_path, as_json=True)
    expected = run_json("hang", folder)
    for file in sorted(folder.iterdir())[::2]:
        file.write_text(json.dumps(json.loads(file.read_text(), parse_int=spell)))
    assert run_json("hang", folder) == expected


def test_an_unknown_state_accuses_nobody(judge):
    def rename(rank, dump):
        dump["entries"][0]["state"] = "Done" if rank == 3 else "completed"

    found = judge(Job().run(), edit=rename)
    assert (found["verdict"], found["culprits"]) == ("unknown", [])
    assert 'state is "Done"' in found["diagnostics"][0]["message"]


def test_culprits_are_located_and_lead_a_report(runlens, run_json, tmp_path):
    folder = hung("host_stalls", 9, 12).save(tmp_path / "run/dumps").parent
    servers = [
        {
            "server_id": f"10.0.0.{i}",
            "device": [{"device_id": d, "rank_id": 8 * i + d} for d in range(8)],
        }
        for i in range(2)
    ]
    (folder / "hccl.json").write_text(json.dumps({"server_list": servers}))
    layout = "parallel_config: {data_parallel: 4, model_parallel: 2, pipeline_stage: 2}"
    (folder / "config.yaml").write_text(layout)
    found = run_json("hang", folder)
    first = found["culprits"][0]
    assert (first["device_id"], first["coordinates"]["pp"], found["shared_server"]) == (
        1,
        1,
        "10.0.0.1",
    )
    assert run_json("hang", folder / "dumps", "--rank-table", folder / "hccl.json")["shared_server"]
    text = runlens("report", folder, "--output", tmp_path / "record.json").stdout
    assert text.splitlines()[2].startswith("! The job hung. Rank 9 (device 1 on 10.0.0.1; dp 0")
    assert runlens("report", tmp_path / "record.json").stdout == text


def test_many_ranks_fit_one_screen(runlens, tmp_path):
    job = hung("host_stalls", 100, tp=8, dp=8, pp=4, ring=12)
    lines = runlens("hang", job.save(tmp_path)).stdout.splitlines()
    assert "Rank 100 never" in lines[2]
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 100


def gloo_job(tmp_path, calls_of_rank, counted=0, listed=()):
    """Dumps after every call has returned. A call is `(group, operation, seconds)`."""
    for rank, calls in calls_of_rank.items():
        entries, status = [], {}
        for group, operation, seconds in calls:
            local = min(group, 1)
            number = status.get(str(local), {}).get("last_completed_collective", 0) + 1
            status[str(local)] = {
                "last_completed_collective": number,
                "last_enqueued_collective": number + counted,
            }
            entries.append(
                {
                    "process_group": (str(group), "undefined" if group else "default_pg"),
                    "pg_id": local,
                    "collective_seq_id": number,
                    "profiling_name": "gloo:" + operation,
                    "time_created_ns": seconds * 10**9,
                    "timeout_ms": 10_000,
                    "state": "scheduled",
                    "retired": True,
                }
            )
        dump = {
            "pg_config": {"": {"ranks": str(list(listed))}},
            "pg_status": status,
            "entries": entries,
        }
        (tmp_path / f"dump_{rank}_of_4").write_bytes(pickle.dumps(dump, 2))
    return tmp_path


FIRST, SECOND = (0, "all_reduce", 1), (0, "all_reduce", 2)


@pytest.mark.parametrize(
    "calls, options, expected",
    [
        (3 * [[FIRST]], {"listed": range(4)}, "dumps_missing"),
        (3 * [[FIRST]], {"counted": 2}, "sends_unrecorded"),
        ([[FIRST, SECOND], [FIRST], [FIRST], [FIRST]], {}, "lone_call"),
        ([[FIRST, SECOND], [FIRST, SECOND], [FIRST, (0, "all_reduce", 30)]], {}, [2]),
        ([[FIRST], *2 * [[FIRST, SECOND, (0, "barrier", 13)]]], {}, [0]),
        ([*2 * [[FIRST, (1, "all_reduce", 2)]], [FIRST], [FIRST, SECOND]], {}, [2]),
    ],
    ids=["last rank dead", "sends", "one caller", "too late", "a handler", "a new group"],
)
def test_gloo_calls_that_returned_by_failing(run_json, tmp_path, calls, options, expected):
    found = run_json("hang", gloo_job(tmp_path, dict(enumerate(calls)), **options))
    assert (found["doubt"] or list(causes(found))) == expected


def test_half_a_job_is_not_accused_for_want_of_its_dumps(judge):
    job = hung("host_stalls", 12)
    job.dead = set(range(8, 16))
    assert judge(job)["doubt"] == "dumps_missing"
