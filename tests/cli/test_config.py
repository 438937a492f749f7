import json
import random
import struct
import tomllib

import pytest
import yaml

LOADERS = {"json": json.loads, "yaml": yaml.safe_load, "toml": tomllib.loads}
PIECES = "a no y Off null ~ 1 1e5 0x1 010 1:30 2024-01-01 "
PIECES += ". : # - -- ' \" \\ é 🙂 [ { , * & << = ? ! % @ `"
TRAINING = """\
# A comment
parallel_config:
  data_parallel: &dp 1  # degree
  model_parallel: 2
strategy: [*dp, 1]
warmup: null
"""


def random_text(dice):
    pieces = [*PIECES.split(), " ", "\n", "\t", "\x85", "\u2028", "\xa0", "\x00"]
    return "".join(dice.choices(pieces, k=dice.randrange(4)))


def random_value(dice, depth):
    kind = dice.randrange(6 if depth else 4)
    if kind == 4:
        return [random_value(dice, depth - 1) for _ in range(dice.randrange(4))]
    if kind == 5:
        return {random_text(dice): random_value(dice, depth - 1) for _ in range(dice.randrange(4))}
    real = struct.unpack("d", struct.pack("Q", dice.randrange(0x7FF << 52)))[0]
    reals = [real, -real, 10.0 ** dice.randrange(-25, 25)]
    return [True, dice.randrange(-(2**63), 2**63), dice.choice(reals), random_text(dice)][kind]


@pytest.fixture
def training(tmp_path):
    path = tmp_path / "train.yaml"
    path.write_text(TRAINING)
    return path


@pytest.mark.parametrize("target", LOADERS)
def test_python_reads_what_runlens_writes(runlens, target):
    dice = random.Random(1)
    document = {random_text(dice): random_value(dice, 3) for _ in range(1500)}
    text = runlens(
        "config", "-", "--from", "json", "--to", target, input=json.dumps(document)
    ).stdout
    assert json.dumps(LOADERS[target](text)) == json.dumps(document)


def test_pyyaml_reads_a_number_that_is_set_and_the_rest_as_before(runlens):
    text = "a: [1e-4, 1234e56, -.5, 0o17, 1_000.5, .inf] # kept\nb: 1\n"
    edited = runlens("config", "-", "--from", "yaml", "--set", "b=1e-7", input=text).stdout
    assert edited == text.replace("b: 1", "b: 1.0e-07")
    assert yaml.safe_load(edited)["b"] == 1e-7


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.yaml", "a: 0\n---\n# why\na: 1\nb: !!python/tuple [1e3]\n", "a: 1\n"),
        ("a.json", '// why\n{\n"a": 1,\n"b": Infinity\n}', '"a": 1,\n'),
        ("a.toml", "a = 1\nb = 0x1F # why\n", "a = 1\n"),
    ],
)
def test_an_edit_in_place_keeps_the_rest(runlens, tmp_path, name, text, line):
    (file := tmp_path / name).write_text(text)
    (link := tmp_path / "link.yml").symlink_to(file)
    runlens("config", file, "--document", text.count("---"), "--set", "~a", "--output", link)
    assert file.read_text() == text.replace(line, "")


@pytest.mark.parametrize(
    ("override", "loss"), [("a=null", "cannot hold null"), ("t[1]=5", "the file's comments")]
)
def test_an_edit_that_would_lose_something_leaves_the_file(runlens, tmp_path, override, loss):
    text = "a = 1\n[[t]]\nb = 2 # why\n"
    (file := tmp_path / "a.toml").write_text(text)
    assert loss in runlens("config", file, "--set", override, "--output", file, status=2).stderr
    assert file.read_text() == text


def test_a_loss_warns_or_in_strict_mode_fails(runlens, training):
    assert (
        "train.yaml:6:1: warmup: TOML cannot hold null"
        in runlens("config", training, "--to", "toml").stderr
    )
    assert runlens("config", training, "--to", "toml", "--strict", status=2).stdout == ""


def test_references_resolve_after_overrides(runlens, training):
    flags = [
        "--set",
        "warmup=${strategy[0]}",
        "--set",
        "parallel_config.data_parallel=3",
        "--resolve",
    ]
    assert json.loads(runlens("config", training, *flags, "--to", "json").stdout)["warmup"] == 3


def test_layout_is_changed_in_place(runlens, training):
    flags = ["--set", "dp=4", "--output", training, "--rank", 5, "--format", "json"]
    result = json.loads(runlens("layout", training, *flags).stdout)
    assert (result["schema"], result["dp"], result["world_size"]) == (1, 4, 8)
    assert result["global_batch_size"] is None
    assert result["rank"]["groups"]["dp"] == [1, 3, 5, 7]
    assert training.read_text() == TRAINING.replace("&dp 1", "&dp 4")


def test_a_layout_that_cannot_run_writes_nothing(runlens, training):
    flags = ["--set", "dp=4", "--world-size", 6, "--output", training]
    assert "dp 4 x tp 2" in runlens("layout", training, *flags, status=2).stderr
    assert training.read_text() == TRAINING


def test_layout_as_text_and_csv(runlens, training):
    lines = [line.split() for line in runlens("layout", training).stdout.splitlines()]
    assert ["tp", "2"] in lines
    assert ["micro_batch_size", "unknown"] in lines
    assert runlens("layout", training, "--format", "csv").stdout.startswith("dialect,dp,tp,")


def test_a_value_that_ends_in_a_colon_stays_a_string(runlens, tmp_path):
    (tmp_path / "c.yaml").write_text("a: 0\n")
    assert yaml.safe_load(runlens("config", tmp_path / "c.yaml", "--set", "a=[1:]").stdout) == {
        "a": ["1:"]
    }


def test_json_comments_that_end_in_two_stars(runlens, tmp_path):
    (tmp_path / "c.json").write_text('/*/**/// x\n{"a" /*=**/: 1}')
    assert json.loads(runlens("config", tmp_path / "c.json", "--to=json").stdout) == {"a": 1}
    (tmp_path / "c.json").write_text('/*/**///   /-/*/{"s/*==**/ ==')
    assert "not valid JSON" in runlens("config", tmp_path / "c.json", status=2).stderr


def test_a_text_that_is_set_keeps_its_loaders_tag(runlens, tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("save: !ref <out>/save\ndata: !PLACEHOLDER\n")
    changed = runlens("config", path, "--set", "save=<out>/new", "--set", "data=corpus").stdout
    assert changed == 'save: !ref "<out>/new"\ndata: corpus\n'
