"""`runlens record` on unedited PyTorch scripts."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RUNLENS = Path(os.environ["RUNLENS_BUILD"]) / "examples/cli/runlens"

LOOP = """
import sys, time, torch

class Slow(torch.utils.data.Dataset):
    def __len__(self):
        return 4 * int(sys.argv[1])
    def __getitem__(self, i):
        time.sleep(0.004)
        return torch.ones(64)

def train(model):
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, 5)
    for step, batch in enumerate(torch.utils.data.DataLoader(Slow(), 4), 1):
        loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        after(step)
    print(f"{loss.item():.9f}")

torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(64, 64), torch.nn.ReLU(), torch.nn.Linear(64, 1))
after = lambda step: None
"""

LIGHTNING = """
import lightning

class Module(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.model = model
    def training_step(self, batch):
        return self.model(batch).square().mean()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.01)

trainer = lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False)
trainer.fit(Module(), torch.utils.data.DataLoader(Slow(), 4))
"""

TRAINER = """
import transformers

class Module(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = model
    def forward(self, x):
        return {"loss": self.model(x).square().mean()}

settings = transformers.TrainingArguments(
    "out", per_device_train_batch_size=2, gradient_accumulation_steps=2, num_train_epochs=1,
    save_strategy="no", report_to=[], use_cpu=True)
collate = lambda rows: {"x": torch.stack(rows)}
transformers.Trainer(Module(), settings, collate, Slow()).train()
"""


@pytest.fixture
def record(tmp_path):
    def run(ending, steps=70, launcher=(), status=0, flags=()):
        (tmp_path / "train.py").write_text(LOOP + ending)
        command = [RUNLENS, "record", "--output=run", *flags, "--", sys.executable, *launcher]
        finished = subprocess.run(
            [*command, "train.py", str(steps)], cwd=tmp_path, capture_output=True, text=True
        )
        assert finished.returncode == status, finished.stderr
        return finished

    return run


@pytest.fixture
def answer(tmp_path):
    return lambda command: json.loads(
        subprocess.check_output([RUNLENS, command, tmp_path / "run", "--format=json"])
    )


def test_a_plain_loop(record, answer, tmp_path):
    finished = record("train(model)", launcher=["-Werror"])
    alone = subprocess.check_output([sys.executable, "train.py", "70"], cwd=tmp_path, text=True)
    assert finished.stdout == alone
    assert finished.stderr.startswith("\nrun: Rank 0, 5 steps of ")
    assert "> data_loader: saves" in finished.stderr
    assert finished.stderr.endswith("The whole report: run/report.html\n")
    run, advice = answer("report"), answer("advise")
    assert run["description"]["frameworks"].keys() == {"python", "torch"}
    assert run["diagnostics"] == []
    assert run["profile"]["workload"]["shapes"]
    assert advice["advice"][0]["where"]["file"] == "train.py"
    assert advice["unprofiled_step_ns"] == run["profile"]["unprofiled_step_ns"] >= 16e6


def test_profiled_steps_that_are_unlike_the_timed_ones(record, answer):
    slower = "after = lambda step: time.sleep(0.26 if torch.autograd._profiler_enabled() else 0.1)"
    finished = record(slower + "\ntrain(model)", steps=24)
    assert "The gains may be too high" in finished.stderr
    places = {
        part["where"]["function"]: part["where"]["line"] for part in answer("advise")["parts"]
    }
    assert places["<lambda>"] == LOOP.count("\n") + 1


@pytest.mark.parametrize("ending", [LIGHTNING, TRAINER], ids=["lightning", "trainer"])
def test_frameworks(record, answer, ending):
    assert "warning:" not in record(ending).stderr
    assert answer("advise")["steps"] >= 3
    assert "data_loader" in [piece["kind"] for piece in answer("advise")["advice"]]


def test_two_ranks_profile_the_same_steps(record, answer):
    ending = """
torch.distributed.init_process_group("gloo")
train(torch.nn.parallel.DistributedDataParallel(model))
torch.distributed.destroy_process_group()
"""
    record(ending, launcher=["-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"])
    first, second = ([step["step"] for step in rank["steps"]] for rank in answer("trace")["ranks"])
    assert first == second
    assert len(first) == 5


def test_a_slow_start_is_let_pass(record, answer):
    record("after = lambda step: time.sleep(0.3 * (step in (1, 4, 6)))\ntrain(model)")
    assert answer("trace")["ranks"][0]["steps"][0]["step"] >= 14


@pytest.mark.parametrize(
    "ending, steps, said",
    [
        ("train(model)", 4, "ended after step 4"),
        ("model(torch.ones(64))", 1, "no steps were seen"),
        ("with torch.profiler.profile() as own: train(model)\nassert own.events()", 20, "its own"),
    ],
)
def test_it_says_why_nothing_was_recorded(record, ending, steps, said):
    assert said in record(ending, steps).stderr


AS_WE_PROFILE = """
def after(step):
    if torch.autograd._profiler_enabled():
        seen.append(step)
    if len(seen) == 3:
        seen.append(step)
        %s
seen = []
train(model)
"""


def test_a_failure_while_profiling_keeps_the_whole_steps(record, answer):
    finished = record(AS_WE_PROFILE % "time.sleep(0.2); raise ValueError('oops')", status=1)
    assert "ValueError: oops" in finished.stderr
    assert len(answer("trace")["ranks"][0]["steps"]) == 2


def test_the_scripts_profiler_may_start_during_ours(record):
    own = "with torch.profiler.profile() as own: torch.ones(1)\n        assert own.events()"
    record(AS_WE_PROFILE % own)


def test_a_full_disk_does_not_stop_the_run(record):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\ntrain(model)"
    finished = record(limit)
    assert finished.stdout
    assert "no step was recorded" in finished.stderr


def test_a_killed_script(record):
    record(AS_WE_PROFILE % "import os; os.kill(os.getpid(), 9)", status=-signal.SIGKILL)


def test_the_calls_that_a_gpu_would_get(record, tmp_path):
    """A stand-in for the allocator, since there is no GPU here."""
    ending = """
(start,) = [call for call, _ in torch.cuda._queued_calls if "MemoryRecorder" in repr(call)]
recorder, observers = start.__self__, []
recorder.set_history = lambda *words, **keywords: print(words, sorted(keywords))
torch._C._cuda_attach_out_of_memory_observer = observers.append
torch.cuda.memory._dump_snapshot = lambda path: print(path.split("/run/")[1])
start()
train(model)
observers[0](0, 1, 2, 3)
"""
    printed = record(ending).stdout.splitlines()
    assert printed[:4] == [
        "() ['max_entries', 'stacks']",
        "memory/rank0_start.pickle",
        "(None,) []",
        "() ['context', 'max_entries']",
    ]
    assert printed[-1] == "memory/rank0_failure.pickle"
