"""Pastes each remedy that a CPU can run into a small program, which must give the same results."""

import json
import re
from pathlib import Path

import pytest
import torch
from torch.utils.data import DataLoader, TensorDataset

SOURCE = Path(__file__).parents[2] / "include/runlens/replay/advice/detail/remedies.hpp"
LITERAL = r'"(?:[^"\\]|\\.)*"'


def remedy(name):
    """The lines as the advice prints them, for the CPU and two workers."""
    literals = re.search(rf"remedy {name}{{((?:\s*{LITERAL})+)", SOURCE.read_text())[1]
    lines = "".join(map(json.loads, re.findall(LITERAL, literals)))
    return lines.format(device="cpu", workers=2)


def pasted(lines, **names):
    names["torch"] = torch
    exec(lines, names)
    return names


def arguments_of(name):
    return pasted(f"arguments = dict(\n{remedy(name)}\n)")["arguments"]


def model_and_batch():
    torch.manual_seed(0)
    layers = [torch.nn.Linear(16, 16), torch.nn.GELU(), torch.nn.Linear(16, 4)]
    return torch.nn.Sequential(*layers), torch.randn(8, 16)


@pytest.mark.parametrize("name", ["add_workers", "pin_inputs"])
def test_a_loader_keeps_its_batches(name):
    def batches(**more):
        data = TensorDataset(torch.arange(20))
        loader = DataLoader(data, batch_size=3, sampler=range(19, 4, -1), **more)
        return [batch.tolist() for (batch,) in loader]

    assert arguments_of(name)
    assert batches(**arguments_of(name)) == batches()


@pytest.mark.parametrize(
    ("name", "dtype"), [("autocast_bf16", torch.bfloat16), ("autocast_fp16", torch.float16)]
)
def test_autocast(name, dtype):
    model, x = model_and_batch()
    out = pasted(remedy(name).replace("...", "out = model(x)"), model=model, x=x)["out"]
    assert out.dtype == dtype
    torch.testing.assert_close(out.float(), model(x), atol=0.02, rtol=0)


def test_compiling_keeps_the_results_and_the_checkpoints_keys():
    model, x = model_and_batch()
    expected, keys = model(x), list(model.state_dict())
    model = pasted(remedy("compile"), model=model)["model"]
    torch.testing.assert_close(model(x), expected)
    assert list(model.state_dict()) == keys


@pytest.mark.parametrize("optimizer", [torch.optim.Adam, torch.optim.AdamW, torch.optim.SGD])
def test_a_fused_optimizer_keeps_its_settings(optimizer):
    def weights(**more):
        model, x = model_and_batch()
        update = optimizer(model.parameters(), lr=0.1, weight_decay=0.3, **more)
        model(x).square().sum().backward()
        update.step()
        return model.state_dict()

    assert arguments_of("fused_optimizer") == {"fused": True}
    torch.testing.assert_close(weights(fused=True), weights())


def test_fused_attention():
    q, k, v = torch.randn(3, 2, 4, 6, 16)
    mask = torch.ones(6, 6, dtype=torch.bool).tril()
    expected = (q @ k.mT / 4).masked_fill(~mask, -torch.inf).softmax(-1) @ v
    out = pasted(remedy("fused_attention"), q=q, k=k, v=v, mask=mask)["out"]
    torch.testing.assert_close(out, expected)


def test_remedies_for_waiting():
    x = torch.randn(9, requires_grad=True)
    mask = x > 0
    total = pasted(remedy("keep_sizes_static"), x=x, mask=mask)["total"]
    torch.testing.assert_close(total, x[mask].sum())
    total = pasted(remedy("read_results_seldom"), total=1, loss=x.sum())["total"]
    assert (total.item(), total.requires_grad) == (pytest.approx(1 + x.sum().item()), False)
    assert torch.equal(pasted(remedy("copy_without_waiting"), x=x, device="cpu")["x"], x)


def test_padding():
    assert [pasted(remedy("pad_sizes"), size=size)["size"] for size in (50257, 64)] == [50304, 64]


def test_smaller_buckets_give_the_same_gradients():
    def gradients(**more):
        model, x = model_and_batch()
        torch.nn.parallel.DistributedDataParallel(model, **more)(x).sum().backward()
        return [weight.grad for weight in model.parameters()]

    store = torch.distributed.HashStore()
    torch.distributed.init_process_group("gloo", store=store, rank=0, world_size=1)
    torch.testing.assert_close(gradients(**arguments_of("overlap_gradients")), gradients())
    torch.distributed.destroy_process_group()
