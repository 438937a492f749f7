"""seeds.py FOLDER: writes a few small inputs for each target, to FOLDER/TARGET/."""

import gzip
import json
import pickle
import random
import struct
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))
from simulator.dumps import Job  # noqa: E402
from simulator.snapshots import MIB, Device, Training  # noqa: E402
from written_databases import mlflow_tables, nsight_tables, rocpd_tables, save_tables  # noqa: E402
from written_logs import wandb_file  # noqa: E402

FIXTURES = Path(__file__).parents[1] / "fixtures"


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """A protobuf, from (field number, value) pairs."""
    out = b""
    for number, value in fields:
        if isinstance(value, int):
            out += varint(number << 3) + varint(value)
        elif isinstance(value, float):
            out += varint(number << 3 | 1) + struct.pack("<d", value)
        else:
            content = value.encode() if isinstance(value, str) else value
            out += varint(number << 3 | 2) + varint(len(content)) + content
    return out


def event(name, category, ts, dur, tid=7, **args):
    place = {"pid": 0, "tid": tid, "ts": ts, "dur": dur}
    return {"ph": "X", "cat": category, "name": name, **place, "args": args}


def traces():
    collective = {"Collective name": "allreduce", "In msg nelems": 8, "dtype": "Float", "Seq": 1}
    memory = {"Device Id": 0, "Bytes": 4611686018427387903}
    kineto = [
        event("ProfilerStep#1", "user_annotation", 10, 90, 1),
        event("aten::mm", "cpu_op", 11, 9, 1, **{"Sequence number": 3, "Input Dims": [[2, 2]]}),
        event("MmBackward0", "cpu_op", 40, 9, 2, **{"Sequence number": 3}),
        event("cudaLaunchKernel", "cuda_runtime", 12, 2, 1, correlation=1),
        event("cudaStreamSynchronize", "cuda_runtime", 50, 20, 1, correlation=2),
        event("void gemm<4>(int)", "kernel", 20.5, 5, correlation=1, device=0, stream=7),
        event("ncclDevKernel", "kernel", 80, 5, 20, correlation=1, **collective),
        event("Memcpy HtoD (Pageable -> Device)", "gpu_memcpy", 30, 2, bytes=64),
        event("gemm", "cuda_profiler_range", 20, 5, flops=1.5),
        {"ph": "i", "name": "[memory]", "pid": 0, "tid": 1, "ts": 15, "args": memory},
        *({"ph": ph, "id": 1, "cat": "fwdbwd", "pid": 0, "tid": 1, "ts": 13} for ph in "sfBE"),
    ]
    extreme = [
        {**entry, "ts": (-1) ** index * 4611686018427000, "dur": index % 2 * 4611686018427000}
        for index, entry in enumerate(kineto)
    ]
    ascend = [
        {"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "Ascend Hardware"}},
        event("MatMul", "", "10.5", 3, **{"Task Type": "AI_CORE", "connection_id": 1}),
    ]
    head = {"distributedInfo": {"rank": 1}, "deviceProperties": [{"id": 0, "name": "GPU"}]}
    recorded = gzip.decompress((FIXTURES / "gloo_job/rank-0.json.gz").read_bytes())
    whole = json.dumps({**head, "baseTimeNanoseconds": 5, "traceEvents": kineto}, indent=1)
    damaged = whole.replace("aten::mm", 'a "b" C:\\x\t').replace("64", "N/A")
    return [whole, damaged, json.dumps(extreme), json.dumps(ascend), recorded[:4000]]


def profiles():
    def plane(name, line):
        stats = ["correlation_id", "kernel_details", "step_num", "flops", "device_type_string"]
        one = message((1, 1), (2, 5000), (3, 9000), *((4, message((1, i), (4, 7))) for i in (1, 3)))
        return message(
            (2, name),
            (3, message((1, 1), (2, line), (3, 100), (4, one), (4, one))),
            (4, message((1, 1), (2, message((1, 1), (2, "fusion"), (5, message((1, 4), (3, 9))))))),
            *((5, message((1, i), (2, message((1, i), (2, s))))) for i, s in enumerate(stats, 1)),
            (6, message((1, 5), (5, "TPU v5"))),
        )

    devices = [("GPU:0", "Stream #13(Compute)"), ("TPU:0", "XLA Ops"), ("TPU:0", "Steps")]
    host = plane("/host:CPU", "python")
    return [message((1, plane(f"/device:{name}", line)), (1, host)) for name, line in devices]


def event_files():
    def record(step, *value):
        payload = message((1, 1.7e9), (2, step), (5, message((1, message(*value)))))
        return struct.pack("<QI", len(payload), 0) + payload + bytes(4)

    def plugin(name, content=b""):
        return (9, message((1, message((1, name), (2, content)))))

    start = message((3, message((1, message((1, "lr"), (2, message((2, 0.1))))))))
    whole = (
        record(1, (1, "loss"), (8, message((1, 1), (4, struct.pack("<f", 2)))), plugin("scalars"))
        + record(2, (1, "loss"), (8, message((1, 19), (13, varint(15360)))))
        + record(2, (1, "note"), (8, message((1, 7), (8, "text"))), plugin("text"))
        + record(0, (1, "_hparams_/session_start_info"), plugin("hparams", start))
    )
    return [whole, whole + b"\0"]


def rank_tables():
    device = {"device_id": "0", "device_ip": "10.0.0.1", "rank_id": "0"}
    instance = {"server_id": "a", "rank_id": "0", "devices": [device]}
    return [
        json.dumps({"server_count": "1", "server_list": [{"server_id": "a", "device": [device]}]}),
        json.dumps({"status": "completed", "group_list": [{"instance_list": [instance]}]}),
        json.dumps({"version": "2.0", "rank_list": [{"rank_id": 0, "device_id": 0}]}),
    ]


def rocprof_files():
    times = {"start_timestamp": 5, "end_timestamp": 9, "correlation_id": {"internal": 1}}
    process = {
        "agents": [{"id": {"handle": 3}, "type": 2}],
        "strings": {"buffer_records": [{"kind": "HIP_RUNTIME_API", "operations": ["hipFree"]}]},
        "kernel_symbols": [{"kernel_id": 1, "kernel_name": "k"}],
        "buffer_records": {
            "kernel_dispatch": [times | {"dispatch_info": {"kernel_id": 1}}],
            "hip_api": [times | {"kind": 0, "operation": 0}],
        },
    }
    header = "Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp"
    return [json.dumps({"rocprofiler-sdk-tool": [process]}), f'{header}\nK,Agent 2,"f(a, b)",5,9\n']


def database(tables):
    """Its pages are the smallest that SQLite has, so that it fits the fuzzer's inputs."""
    with tempfile.TemporaryDirectory() as folder:
        return save_tables(
            Path(folder, "a.db"), tables, "PRAGMA page_size = 512; VACUUM"
        ).read_bytes()


def records():
    def shortened(value):
        if isinstance(value, dict):
            return {key: shortened(item) for key, item in value.items() if item is not None}
        is_table = isinstance(value, list) and value and isinstance(value[0], dict | list)
        return [shortened(item) for item in value[:1]] if is_table else value

    whole = json.loads((FIXTURES / "record_schema_1.json").read_text())
    parts = [
        {"metrics": whole["metrics"][2:3]},
        {"profile": {"steps": whole["profile"]["steps"][:3]}},
    ]
    seeds = [shortened(whole), *({"kind": whole["kind"], **part} for part in parts)]
    return [json.dumps(seed, separators=(",", ":")) for seed in seeds]


def dumps():
    for fault in ("host_stalls", "device_error", "other_size", "other_order"):
        job = Job(tp=2, dp=2, pp=1, ring=3)
        job.plant(fault, 1, random.Random(2))
        all_dumps = [job.run().dump_of(rank) for rank in range(4)]
        yield b"<next>".join(pickle.dumps(dump, 2) for dump in all_dumps)
        yield "<next>".join(json.dumps(dump) for dump in all_dumps).replace("nccl", "gloo")


SEEDS = {
    "dump": dumps(),
    "trace": traces(),
    "parts": traces(),
    "rocprof": rocprof_files(),
    "database": [database(nsight_tables(steps=1)), database(rocpd_tables())],
    "wandb": [wandb_file([{"_step": step, "loss": 0.5, "a": {"b": "x"}} for step in range(2)])],
    "mlflow": [database(mlflow_tables())],
    "json_document": [
        '{"global_step": 2, "log_history": [{"step": 1, "loss": 2}, {"step": 2, "eval_loss": 1}]} ',
        '{"training": {"y": {"loss": [[0, 1, 0.5], 2]}}, "score": 1.5, "name": "x"}',
    ],
    "arguments": [
        "--optim.beta=0.5\nlayers[1].lr=1e-4\n--every\n1.5s\n--fast\nname=2024",
        "step_time>+5%\nkernel:a=b=0.5 + graphs\nrank:1=typical\npeak_memory>+5MB",
        "--token\nabc\npostgres://me:pw@host/db?password=x\na=1,secret='b c'",
    ],
    "pickle": [pickle.dumps({"a": [(1, -(2**40)), "é", None, 0.5] * 2}, p) for p in (2, 4, 5)],
    "snapshot": [
        pickle.dumps(Training(Device(capacity * MIB), 2, leak=MIB).build().run(steps).snapshot())
        for capacity, steps in ((999, 1), (999, 3), (280, 2))
    ],
    "xplane": profiles(),
    "events": event_files(),
    "rank_table": rank_tables(),
    "record": records(),
    "json_lines": [
        '{"step": 1, "loss": 0.5, "a": {"b": NaN}, "s": "x"}\n{"step": 2.0, "loss": 1e308}\n',
        '{"metrics": {"x": 1}, "dimensions": {"d": "y"}}\n{"metrics": {"x": -Infinity}}\n',
    ],
    "csv": ['epoch,step,"a ""b""",c\n0,1,nan,x\n\n0,2,,1e3\n', "Step;x\r\n1;0,5\r\n"],
    "yaml": [
        "a.b=[1, {c: 2}]\n# note\nbase: &x {b: 1, s: 'no'}\na:\n  <<: *x\n  t: |\n    text\n",
        "l[0]=1e-4\nl:\n- &n 010 # note\n- *n\n- !!str 5\n- ${l.0}\n? k\n: ~\n",
        "parallel_config.data_parallel=4\nparallel_config: {data_parallel: 2, model_parallel: 2}\n",
    ],
    "names": [
        "void at::(anonymous namespace)::f<4, (N)<(2)>(int) const::{lambda()#1}::operator()(int)",
        "_ZN2at3fooIfEEvi",
        "decltype (g(1)) operator<< <int>(float*) [clone .kd]",
    ],
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (folder / f"seed-{index}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
