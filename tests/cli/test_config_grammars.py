"""Hydra's overrides, OmegaConf's references and PyYAML's tags mean what they mean there."""

import argparse
import json
import pathlib

import pytest
import yaml

VALUES = "lr: 0.1\nseed: null\noptim: {name: adam, eps: 1}\ndims: [4, 8]\n"


@pytest.fixture
def convert(runlens):
    def run(text, *flags, status=0):
        command = ["config", "-", "--from", "yaml", "--to", "json", *flags]
        return runlens(*command, input=text, status=status)

    return run


@pytest.mark.parametrize(
    ("override", "changes"),
    [
        ("+steps=3", {"steps": 3}),
        ("+seed=1", {"seed": 1}),
        ("++lr=0.2", {"lr": 0.2}),
        ("++a.b=2", {"a": {"b": 2}}),
        ("+optim={decay:2}", {"optim": {"name": "adam", "eps": 1, "decay": 2}}),
        ("~optim.eps", {"optim": {"name": "adam"}}),
        ("~optim.name=adam", {"optim": {"eps": 1}}),
        ("~dims.0", {"dims": [8]}),
        ('++"+odd"=1', {"+odd": 1}),
    ],
)
def test_hydras_prefixes_add_and_remove(convert, override, changes):
    result = convert(VALUES, "--set", override, "--strict")
    assert json.loads(result.stdout) == yaml.safe_load(VALUES) | changes


@pytest.mark.parametrize(
    ("override", "message"),
    [("+lr=1", "already 0.1"), ("~lr=1", "it is 0.1"), ("~lrr", "no key"), ("+lr", "KEY=VALUE")],
)
def test_an_override_that_hydra_refuses_is_refused(convert, override, message):
    assert message in convert(VALUES, "--set", override, status=2).stderr


REFERRED = """\
amp: true
old: off
seed: null
tiny: 1e-5
key: b
dims: [4, 8]
mixed: {a: [x, "it's", null], 1: 2.0}
a: {b: {c: 7}, own: '${link.b.c}'}
link: ${a}
"""


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("r_${amp}_${old}_${seed}_${tiny}_${dims}", "r_True_False_None_1e-05_[4, 8]"),
        ("=${mixed}", "={'a': ['x', \"it's\", None], 1: 2.0}"),
        ("${a[b].c}", 7),
        ("${[a][${key}][c]}", 7),
        ("${ dims.1 }", 8),
        ("${dims[-1]}", 8),
        ("${link.own}", 7),
        (r"\${key}", "${key}"),
        (r"C:\\${key}", r"C:\b"),
        (r"\\\${key}", r"\${key}"),
        (r"\${a.${key}}", "${a.b}"),
        (r"x\\y${key}", r"x\\yb"),
    ],
)
def test_references_follow_omegaconf(convert, text, value):
    result = convert(f"{REFERRED}result: '{text}'", "--resolve")
    assert json.loads(result.stdout)["result"] == value
    assert "reference_unresolved" not in result.stderr


def test_what_looks_like_a_reference_in_a_secret_is_not_quoted(convert):
    text = "db: {password: 'ab${s3cr3t}cd', url: 'pg://me:ab${s3cr3t}cd@h/d', host: '${hots}'}"
    result = convert(text, "--resolve")
    assert "db.password" in result.stderr
    assert "db.url" in result.stderr
    assert "s3cr3t" not in result.stderr
    assert "${hots} is left as text" in result.stderr


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x${open", "no closing }"),
        ("x${needed}", "has yet to be given"),
        ('${oc.env:A,"}"}', "resolvers are not run"),
    ],
)
def test_a_reference_that_cannot_be_replaced_says_why(convert, text, reason):
    result = convert(f"needed: ???\nresult: '{text}'", "--resolve")
    assert json.loads(result.stdout)["result"] == text
    assert reason in result.stderr


def test_many_missing_keys_are_reported_and_the_first_with_a_suggestion(convert):
    result = convert("".join(f"key{i}: ${{kye{i}}}\n" for i in range(5000)), "--resolve")
    assert json.loads(result.stdout)["key4999"] == "${kye4999}"
    assert "did you mean 'key0'" in result.stderr


def test_what_a_tag_names_is_kept(convert):
    values = {"act": len, "out": pathlib.PurePosixPath("a"), "args": argparse.Namespace(x=(1, 2))}
    result = convert(yaml.dump(values) + "loss: !name:torch.nn.L1Loss\n")
    read = json.loads(result.stdout)
    assert (read["act"], read["loss"]) == ("builtins.len", "torch.nn.L1Loss")
    assert read["args"] == {"!!python/object": "argparse.Namespace", "x": [1, 2]}
    assert read["out"]["args"] == ["a"]
    assert read["out"]["!!python/object/apply"].endswith("PurePosixPath")
    assert "(4 times) [tag_as_data]" in result.stderr


def test_an_edit_leaves_the_tags_in_the_text(runlens):
    text = "args: !!python/object:argparse.Namespace\n  x: 1\n"
    edited = runlens("config", "-", "--from", "yaml", "--set", "args.x=2", input=text).stdout
    assert edited == text.replace("1", "2")


def test_a_cycle_in_a_dumped_object_costs_only_the_link(convert):
    parent = argparse.Namespace(child=argparse.Namespace(width=64))
    parent.child.parent = parent
    result = convert(yaml.dump({"cfg": parent, "lr": 0.5}))
    read = json.loads(result.stdout)
    child = read["cfg"]["child"]
    assert (read["lr"], child["width"], child["parent"]) == (0.5, 64, None)
    assert "[alias_cycle]" in result.stderr
    assert "names no anchor" in convert("a: !!python/object:x {b: *lost}", status=2).stderr


@pytest.mark.parametrize("text", ["a:\n__b: 1", "a: 1_", "a:\n  -_x", "a:\n  b:_1"])
def test_a_no_break_space_in_place_of_a_space_is_reported(convert, text):
    assert "[no_break_space]" in convert(text.replace("_", "\xa0")).stderr


def test_a_no_break_space_is_named_where_it_breaks_the_syntax_and_passes_within_text(convert):
    assert "line 1 has a no-break space" in convert("a:\xa01\nb: 2", status=2).stderr
    assert json.loads(convert("a: x\xa0y", "--strict").stdout) == {"a": "x\xa0y"}
