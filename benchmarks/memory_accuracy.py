"""Predicted against measured peaks of memory, on models that are recorded on the CPU.

    memory_accuracy.py [FOLDER]

Each model is trained at two batch sizes, and some with checkpointing. The profiler's allocation
events become a snapshot, with addresses from the simulated allocator. With a FOLDER of real
snapshots, also says how many of their segments the replay gives.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from measure import answer, print_table
from simulator.snapshots import Block, Device, Frame
from torch import nn

Loss = Callable[[int], torch.Tensor]
SIZES = {"hidden_size": 256, "num_hidden_layers": 6, "num_attention_heads": 4, "vocab_size": 4000}


def language_model(name: str) -> tuple[nn.Module, Loss]:
    more: dict[str, Any] = {"use_cache": False, "attn_implementation": "eager"}
    config = transformers.AutoConfig.for_model(name, intermediate_size=1024, **SIZES, **more)
    kind = (
        transformers.AutoModelForMaskedLM if name == "bert" else transformers.AutoModelForCausalLM
    )
    model = kind.from_config(config)

    def loss(batch: int) -> Any:
        tokens = torch.randint(4000, (batch, 128))
        with torch.autocast("cpu", torch.bfloat16, enabled=name == "gpt2"):
            return model(input_ids=tokens, labels=tokens).loss

    return model.train(), loss


def other_model(name: str) -> tuple[nn.Module, Loss]:
    model: nn.Module
    if name == "convnet":
        layers = [
            layer
            for inputs, outputs in ((3, 32), (32, 64), (64, 128), (128, 256), (256, 512))
            for layer in (
                nn.Conv2d(inputs, outputs, 3),
                nn.BatchNorm2d(outputs),
                nn.ReLU(),
                nn.MaxPool2d(2),
            )
        ]
        model, shape = nn.Sequential(*layers), [3, 128, 128]
    elif name == "gru":
        model, shape = nn.GRU(256, 512, 2, batch_first=True), [64, 256]
    else:
        layers = [
            layer for _ in range(8) for layer in (nn.Linear(512, 512), nn.LayerNorm(512), nn.GELU())
        ]
        model, shape = nn.Sequential(*layers), [64, 512]

    def loss(batch: int) -> Any:
        output = model(torch.randn(batch, *shape))
        return (output[0] if name == "gru" else output).square().mean()

    return model, loss


def replay_allocations(
    device: Device, node: Any, stack: list[Frame], alive: dict[int, Block]
) -> None:
    fields = node.extra_fields
    if hasattr(fields, "alloc_size"):
        if fields.alloc_size > 0:
            alive[fields.ptr] = device.allocate(fields.alloc_size, stack)
        elif fields.ptr in alive:
            device.free(alive.pop(fields.ptr), stack)
    if hasattr(fields, "caller"):
        # A call says which line of the frame around it was running.
        stack = [frame_of(fields.caller), *stack[1:]]
        stack.insert(0, frame_of(fields.callsite) if hasattr(fields, "callsite") else stack[0])
    for child in node.children:
        replay_allocations(device, child, stack, alive)


def frame_of(state: Any) -> Frame:
    """The profiler cuts the folders of `sys.path` off."""
    is_installed = state.file_name.startswith(("torch/", "transformers/"))
    folder = "/venv/site-packages/" if is_installed else ""
    return folder + state.file_name, state.line_number, state.function_name


def record(name: str, batch: int, checkpoints: bool = False) -> Device:
    build = language_model if name in ("gpt2", "llama", "bert") else other_model
    # The profiler's names of functions dangle once the code of an import is freed.
    torch.optim.AdamW(build(name)[0].parameters()).step()
    build(name)[1](1).backward()
    torch.manual_seed(0)
    with torch.profiler.profile(profile_memory=True, with_stack=True) as profile:
        model: Any
        model, loss = build(name)
        if checkpoints:
            model.activation_checkpointing_enable()
        optimizer = torch.optim.AdamW(model.parameters(), foreach=True)
        for _ in range(2):
            loss(batch).backward()
            optimizer.step()
            optimizer.zero_grad()
    device = Device()
    alive: dict[int, Block] = {}
    results: Any = profile.profiler
    for root in results.kineto_results.experimental_event_tree():
        replay_allocations(device, root, [], alive)
    return device


def row_for(name: str, source: Device, change: str, real: Device, folder: Path) -> list[str]:
    file = source.save(folder / f"{name}.pickle")
    predicted = answer("memory", file, "--change", change)["devices"][0]["prediction"]
    errors = [
        predicted["peak_allocated_bytes"] / real.peak_allocated - 1,
        predicted["peak_reserved_bytes"] / real.peak_reserved - 1,
    ]
    peaks = [f"{one.peak_allocated / 1e6:.0f} MB" for one in (source, real)]
    return [name, change, *peaks, *(f"{error:+.1%}" for error in errors)]


def print_segments(folder: Path) -> None:
    rows = []
    for device in answer("memory", folder, "--change", "batch=1", check=False)["devices"]:
        counts = [device["prediction"][key] for key in ("recorded_segments", "replayed_segments")]
        if counts[0] > 0:
            is_whole = device["older_bytes"] == 0
            rows.append([Path(device["file"]).name, "yes" if is_whole else "no", *map(str, counts)])
    print_table(["snapshot", "from the start", "new segments", "replayed"], rows)


def main() -> None:
    transformers.logging.set_verbosity_error()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("gpt2", "llama", "bert", "convnet", "gru", "mlp"):
            small, large = record(name, 4), record(name, 16)
            rows.append(row_for(name, small, "batch=4", large, Path(scratch)))
            rows.append(row_for(name, large, "batch=0.25", small, Path(scratch)))
            if name in ("gpt2", "llama", "bert"):
                rows.append(
                    row_for(name, large, "checkpoint", record(name, 16, True), Path(scratch))
                )
    print_table(["model", "change", "recorded", "rerun", "allocated off by", "reserved"], rows)
    for folder in sys.argv[1:]:
        print_segments(Path(folder))


if __name__ == "__main__":
    main()
