"""Nsight Systems' and rocprofv3's files, written here by their schemas."""

import gzip
import json

import pytest
from written_databases import SECRET, global_id, nsight_tables, rocpd_tables, save_tables

KERNELS = "CUPTI_ACTIVITY_KIND_KERNEL"

ROCPROF_CSV = {
    "kernel_trace": """\
"Kind","Agent_Id","Queue_Id","Kernel_Name","Correlation_Id","Start_Timestamp","End_Timestamp","X"
"KERNEL_DISPATCH","Agent 2",1,"gemm(int, float)",7,300,5300,1
""",
    "agent_info": """\
"Logical_Node_Id","Agent_Type","Product_Name"
0,"CPU","A processor"
2,"GPU","AMD Instinct MI300X"
""",
    "hip_api_trace": """\
"Domain","Function","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"
"HIP_RUNTIME_API","hipLaunchKernel",51,7,100,200
""",
    "marker_api_trace": """\
"Domain","Function","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"
"MARKER_CORE_API","train",51,6,0,9000
""",
    "memory_copy_trace": """\
"Direction","Source_Agent_Id","Destination_Agent_Id","Start_Timestamp","End_Timestamp"
"MEMORY_COPY_DEVICE_TO_HOST","Agent 2","Agent 0",6000,7000
""",
}


def rocprof_json():
    def record(kind, operation, correlation, start, end, **more):
        times = {"start_timestamp": start, "end_timestamp": end, "thread_id": 51}
        return (
            {"kind": kind, "operation": operation, "correlation_id": {"internal": correlation}}
            | times
            | more
        )

    gpu, cpu = {"handle": 902}, {"handle": 900}
    domains = {
        "HIP_RUNTIME_API": "hipLaunchKernel",
        "MARKER_CORE_API": "roctxRangePushA",
        "MEMORY_COPY": "MEMORY_COPY_DEVICE_TO_HOST",
    }
    process = {
        "metadata": {"pid": 50, "command": ["train", SECRET]},
        "buffer_records": {
            "hip_api": [record(0, 0, 7, 100, 200)],
            "marker_api": [record(1, 0, 6, 0, 9000)],
            "memory_copy": [record(2, 0, 9, 6000, 7000, src_agent_id=gpu, dst_agent_id=cpu)],
            "kernel_dispatch": [
                record(3, 0, 7, 300, 5300, dispatch_info={"agent_id": gpu, "kernel_id": 8})
            ],
        },
        "agents": [
            {"id": cpu, "type": 1},
            {"id": gpu, "type": 2, "product_name": "AMD Instinct MI300X"},
        ],
        "kernel_symbols": [{"kernel_id": 8, "formatted_kernel_name": "gemm(int, float)"}],
        "strings": {
            "buffer_records": [
                {"kind": kind, "operations": [name]} for kind, name in domains.items()
            ],
            "marker_api": [{"key": 6, "value": "train"}],
        },
    }
    return json.dumps({"rocprofiler-sdk-tool": [process]})


def save_rocprof(folder, form):
    if form == "rocpd":
        view = "CREATE VIEW rocpd_kernel_dispatch AS SELECT * FROM rocpd_kernel_dispatch_0000_abc"
        return save_tables(folder / "50_results.db", rocpd_tables(), view)
    if form == "json":
        (folder / "50_results.json").write_text(rocprof_json())
        return folder / "50_results.json"
    for part, text in ROCPROF_CSV.items():
        (folder / f"50_{part}.csv").write_text(text)
    return folder / "50_kernel_trace.csv"


@pytest.fixture
def nsight(tmp_path):
    return lambda tables=None, script="": save_tables(
        tmp_path / "a b?.sqlite", tables or nsight_tables(), script
    )


def test_an_export_of_nsight(summary, nsight):
    (rank,) = summary(nsight(), "--step-marker=train", "--show=all")["ranks"]
    (device,) = rank["devices"]
    assert (device["events"], device["busy_ns"], device["communication_ns"]) == (9, 25_500, 6000)
    assert [step["device_events"] for step in rank["steps"]] == [3, 3, 3]
    assert [gpu["name"] for gpu in rank["hardware"]] == ["NVIDIA L4"]
    assert rank["operators"][0]["name"] == "aten::mm"
    assert rank["flops"]["matmul"] == 3 * 2 * 8 * 16 * 4
    assert "Memcpy HtoD (Pageable -> Device)" in [kernel["name"] for kernel in rank["kernels"]]
    assert rank["copies"][0]["bytes"] == 3 * 4096
    assert set(rank["coverage"].values()) == {0}


def test_the_overview_says_how_it_found_the_steps(runlens, nsight):
    assert "rising number" in " ".join(runlens("trace", nsight()).stdout.split())


def test_each_process_is_a_rank_with_its_own_launches(runlens, summary, nsight, tmp_path):
    tables = nsight_tables(pids=(10, 11))
    tables["NVTX_EVENTS"] += [
        {"start": 0, "globalTid": global_id(pid, 77), "text": f"MPI Rank {rank}"}
        for pid, rank in [(10, 5), (11, 4)]
    ]
    tables["TARGET_INFO_CUDA_DEVICE"] = [{"pid": 10, "cudaId": 0, "gpuId": 1}]
    path = nsight(tables)
    ranks = summary(path, "--step-marker=train")["ranks"]
    assert [(rank["rank"], rank["devices"][0]["device"]) for rank in ranks] == [(4, 1), (5, 0)]
    assert ranks[1]["hardware"][0]["name"] == "NVIDIA H100 PCIe"
    assert [rank["waits"][0]["matched"] for rank in ranks] == [3, 3]
    for source in (path, tmp_path):
        runlens("trace", source, "--export", tmp_path / "out.json")
        events = json.loads((tmp_path / "out.json").read_text())["traceEvents"]
        assert sum(event["name"] == "gemm" for event in events) == 6


def test_a_graph_that_is_one_record_and_a_recorded_stream_wait(summary, nsight):
    tables = nsight_tables(steps=1)
    place = {"globalPid": global_id(10), "deviceId": 0}
    tables["CUPTI_ACTIVITY_KIND_GRAPH_TRACE"] = [
        place | {"streamId": 8, "start": 9001, "end": 9500, "correlationId": 9, "graphId": 4}
    ]
    tables["CUPTI_ACTIVITY_KIND_CUDA_EVENT"] = [
        place | {"streamId": 7, "correlationId": 5, "eventId": 1}
    ]
    wait = {
        "streamId": 8,
        "start": 600,
        "end": 610,
        "correlationId": 6,
        "eventId": 1,
        "syncType": 2,
    }
    tables["CUPTI_ACTIVITY_KIND_SYNCHRONIZATION"] = [place | wait]
    result = summary(nsight(tables), "--show=critical_path")
    assert result["ranks"][0]["devices"][0]["events"] == 4
    assert "CUDA graph 4" in [row["name"] for row in result["critical_path"]["rows"]]
    assert result["critical_path"]["recorded_stream_waits"] == 1


@pytest.mark.parametrize("table", [name for name in nsight_tables() if name != KERNELS])
def test_any_other_table_may_be_missing(summary, nsight, table):
    tables = {name: rows for name, rows in nsight_tables().items() if name != table}
    assert summary(nsight(tables))["ranks"][0]["devices"][0]["compute_ns"] >= 18_000


def test_compressed_or_piped_or_in_wal_mode_and_nothing_is_written(
    runlens, summary, nsight, tmp_path
):
    path = nsight(script="PRAGMA journal_mode = WAL")
    packed = tmp_path / "packed"
    packed.write_bytes(gzip.compress(path.read_bytes()))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    expected = summary(path)["ranks"][0]["devices"]
    assert summary(packed)["ranks"][0]["devices"] == expected
    piped = runlens("trace", "-", "--format=json", input=path.read_bytes(), text=False)
    assert json.loads(piped.stdout)["ranks"][0]["devices"] == expected
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (f"ALTER TABLE {KERNELS} DROP COLUMN deviceId", f"{KERNELS} has no column deviceId"),
        (
            f"DROP TABLE {KERNELS}; CREATE VIEW {KERNELS} AS {ENDLESS}",
            "only stored tables are read",
        ),
        (
            f"ALTER TABLE {KERNELS} DROP COLUMN streamId; "
            f"ALTER TABLE {KERNELS} ADD streamId AS (length(zeroblob(1000000000)))",
            "has no column streamId",
        ),
    ],
)
def test_a_table_that_cannot_be_used(runlens, nsight, script, message):
    assert message in runlens("trace", nsight(script=script), status=2).stderr


def test_a_row_without_times_is_left_out(summary, nsight):
    result = summary(nsight(script=f"UPDATE {KERNELS} SET end = NULL WHERE start = 1000"))
    assert (result["ranks"][0]["devices"][0]["events"], result["diagnostics"][0]["code"]) == (
        8,
        "bad_row",
    )


def test_files_that_are_no_export(runlens, nsight, tmp_path):
    whole = nsight().read_bytes()
    for size in [16, 100, 5000, len(whole) - 5000]:
        (tmp_path / "cut.sqlite").write_bytes(whole[:size])
        assert "cut short" in runlens("trace", tmp_path / "cut.sqlite", status=2).stderr
    other = save_tables(tmp_path / "shop.db", {"orders": [{"id": 1}]})
    assert "neither an export of Nsight" in runlens("trace", other, status=2).stderr
    (tmp_path / "my run.nsys-rep").write_bytes(b"NVIDIA Tegra Profiler Report 2024")
    refusal = runlens("trace", "my run.nsys-rep", cwd=tmp_path, status=2).stderr
    assert "nsys export --type sqlite 'my run.nsys-rep'" in refusal


@pytest.mark.parametrize("form", ["rocpd", "json", "csv"])
def test_each_form_of_rocprof_gives_the_same(summary, tmp_path, form):
    path = save_rocprof(tmp_path, form)
    for source in (path, tmp_path):
        result = summary(source, "--step-marker=train")
        (rank,) = result["ranks"]
        assert [(k["name"], k["total_ns"]) for k in rank["kernels"]] == [
            ("gemm(int, float)", 5000),
            ("Memcpy DtoH", 1000),
        ]
        assert [(gpu["id"], gpu["name"]) for gpu in rank["hardware"]] == [
            (0, "AMD Instinct MI300X")
        ]
        assert [step["busy_ns"] for step in rank["steps"]] == [5000]
        assert result["diagnostics"] == []


def test_rocprof_json_with_numbers_as_text(summary, tmp_path):
    path = save_rocprof(tmp_path, "json")
    expected = summary(path)
    path.write_text(json.dumps(json.loads(rocprof_json(), parse_int=str)))
    assert summary(path) == expected


def test_one_recording_in_several_forms_is_one_rank(summary, tmp_path):
    paths = [save_rocprof(tmp_path, form) for form in ["rocpd", "json", "csv"]]
    assert [rank["file"] for rank in summary(tmp_path)["ranks"]] == [str(paths[0])]


def test_two_recordings_in_one_rocpd_file(summary, tmp_path):
    path = save_tables(tmp_path / "merged.db", rocpd_tables("_a") | rocpd_tables("_b"))
    assert [rank["devices"][0]["events"] for rank in summary(path)["ranks"]] == [2, 2]


def test_csv_as_a_spreadsheet_saves_it(runlens, summary, tmp_path):
    path = tmp_path / "kernels.csv"
    header = "\ufeffMy run;;;;\r\n\r\nKIND;AGENT_ID;KERNEL_NAME;START_TIMESTAMP;END_TIMESTAMP\r\n"
    path.write_text(header + "K;2;gemm(int, float);300;5300\r\n;;;;\r\n")
    assert summary(path)["ranks"][0]["kernels"][0]["total_ns"] == 5000
    path.write_text(header.replace("_", " ") + "K;2;a\u00a0b;300.0;5.301E+3\r\n")
    (kernel,) = summary(path)["ranks"][0]["kernels"]
    assert (kernel["name"], kernel["total_ns"]) == ("a b", 5001)
    path.write_text(header + "K;2;gemm;3.0E+2;5.3E+3\r\n")
    assert "a spreadsheet rounds" in runlens("trace", path, status=2).stderr
    path.write_text(header + "K;2;gemm;3,42331E+14;3,42331E+14\r\n")
    assert (
        "kernels.csv:4: start_timestamp is '3,42331E+14'" in runlens("trace", path, status=2).stderr
    )


def test_a_part_of_a_csv_recording_and_cut_files(runlens, summary, tmp_path):
    kernels = save_rocprof(tmp_path, "csv")
    assert "only a part" in runlens("trace", tmp_path / "50_hip_api_trace.csv", status=2).stderr
    kernels.write_text(ROCPROF_CSV["kernel_trace"] + '"KERNEL_DISPATCH","Agent 2",1,"f",8,7000,7')
    assert [found["code"] for found in summary(kernels)["diagnostics"]] == ["bad_row"]
    (tmp_path / "cut.json").write_text(rocprof_json()[:-30])
    result = summary(tmp_path / "cut.json")
    assert (result["ranks"][0]["devices"][0]["events"], result["diagnostics"][0]["code"]) == (
        2,
        "truncated",
    )


@pytest.mark.parametrize(
    ("sound", "damaged", "code"),
    [
        ("MI300X", 'MI"300X', "bare_quote"),
        ('}, {"id"', '} {"id"', "bad_punctuation"),
        ("]}}]}", "],},},],}", "bad_punctuation"),
    ],
)
def test_rocprof_json_is_repaired_like_a_trace(summary, tmp_path, sound, damaged, code):
    (tmp_path / "a.json").write_text(rocprof_json().replace(sound, damaged))
    result = summary(tmp_path / "a.json")
    assert [found["code"] for found in result["diagnostics"]] == [code]
    assert result["ranks"][0]["devices"][0]["events"] == 2


@pytest.mark.parametrize("items", ["[}", "[1}", "[1, }", "[{}}", "[[]}"])
def test_a_wrong_bracket_in_rocprof_json_is_refused(runlens, tmp_path, items):
    (tmp_path / "a.json").write_text(rocprof_json().replace('"agents"', f'"a": {items}, "agents"'))
    assert "the JSON is damaged" in runlens("trace", tmp_path / "a.json", status=2).stderr


def test_nothing_of_the_environment_reaches_an_output(runlens, nsight, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    for path in [nsight(), save_rocprof(tmp_path, "rocpd"), save_rocprof(tmp_path, "json")]:
        texts = [
            runlens(
                "trace",
                path,
                "--show=all,critical_path",
                "--format=json",
                "--export",
                out / "e.json",
            ).stdout,
            runlens("report", path, "--output", out / "r.json", "--html", out / "r.html").stdout,
            runlens("advise", path, "--format=json").stdout,
            *(file.read_text() for file in out.iterdir()),
        ]
        assert not any(SECRET in text for text in texts)


def test_recordings_of_unequal_length_without_steps_are_not_like_for_like(runlens, tmp_path):
    def warnings(steps):
        before = save_tables(tmp_path / f"{steps}/a.sqlite", nsight_tables(steps=10))
        after = save_tables(tmp_path / f"{steps}/b.sqlite", nsight_tables(steps=steps))
        flags = ["--step-marker=none", "--format=json"]
        return json.loads(runlens("diff", before, after, *flags).stdout)["warnings"]

    assert warnings(10) == []
    assert "30 events before and 24 after" in warnings(8)[0]


def test_an_all_to_all_whose_range_was_cut_off_is_still_one(summary, nsight):
    tables = nsight_tables(pids=(10, 11), steps=6)
    tables["StringIds"][1]["value"] = "ncclDevKernel_SendRecv"
    tables["NVTX_EVENTS"] = [
        {"globalTid": global_id(pid, 77), "start": t + 390, "end": t + 510, "text": "ncclAlltoAll"}
        for pid in (10, 11)
        for t in range(10_000, 60_000, 10_000)
    ]
    (row,) = summary(nsight(tables), "--show=collectives")["collectives"]
    assert (row["calls"], row["unmatched"]) == (12, 0)


def test_remedies_for_a_program_that_is_not_pytorch(runlens, nsight):
    tables = nsight_tables() | {
        "NVTX_EVENTS": [{"start": 0, "end": 1, "globalTid": 1, "text": "x"}]
    }
    assert "cudaStreamBeginCapture" in runlens("advise", nsight(tables)).stdout


def test_csv_with_a_total_row_or_bare_carriage_returns_or_no_start(runlens, summary, tmp_path):
    text, path = ROCPROF_CSV["kernel_trace"], tmp_path / "a_kernel_trace.csv"
    path.write_text(text + "Total,,1,,7,300,5300,1\n")
    assert [kernel["name"] for kernel in summary(path)["ranks"][0]["kernels"]] == [
        "gemm(int, float)"
    ]
    path.write_text(text.replace("\n", "\r"))
    assert summary(path)["ranks"][0]["kernels"][0]["total_ns"] == 5000
    for column in ["Start_Timestamp", "End_Timestamp", "Kernel_Name", "Agent_Id"]:
        path.write_text(text.replace(column, "Other"))
        assert f"no column {column.lower()}" in runlens("trace", path, status=2).stderr


@pytest.mark.parametrize(
    ("field", "name"),
    [("a\n\n b", "a\n\n b"), ('f<""x"">, g', 'f<"x">, g'), ('load "x"', 'load "x"')],
)
def test_a_quoted_field_of_csv(summary, tmp_path, field, name):
    path = tmp_path / "a_kernel_trace.csv"
    path.write_text(ROCPROF_CSV["kernel_trace"].replace("gemm(int, float)", field))
    result = summary(path)
    assert [(k["name"], k["total_ns"]) for k in result["ranks"][0]["kernels"]] == [(name, 5000)]
    assert result["diagnostics"] == []
