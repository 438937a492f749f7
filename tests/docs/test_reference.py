"""The command reference and the completions are those of today's --help, and they work."""

import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMPLETIONS = ROOT / "examples/cli/completions"


def test_the_generated_files_are_current(build):
    help_text = subprocess.check_output([build / "examples/cli/runlens", "--help"], text=True)
    if "Subcommands:" not in help_text:
        pytest.skip("CLI11 2.5 and later lay their help out differently")
    script = runpy.run_path(str(ROOT / "scripts/command_reference.py"))
    for path, content in script["generated_files"](build / "examples/cli/runlens").items():
        assert path.read_text() == content, "run scripts/command_reference.py"


def test_the_recipes_print_what_their_page_shows(build):
    if not (build / "examples/recipes/describe_with_gpus").exists():
        pytest.skip("one recipe needs the CUDA Toolkit")
    script = runpy.run_path(str(ROOT / "scripts/recipes_page.py"))
    assert script["PAGE"].read_text() == script["page_for"](build), "run scripts/recipes_page.py"


def in_bash(line):
    script = f"""source {COMPLETIONS}/runlens.bash
        COMP_WORDS=({line}) && COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _runlens runlens "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}" """
    return subprocess.check_output(["bash", "-c", script], text=True).split()


def in_fish(line):
    script = f"source {COMPLETIONS}/runlens.fish; complete -C '{line}'"
    printed = subprocess.check_output(["fish", "--no-config", "-c", script], text=True)
    return [offer.split("\t")[0] for offer in printed.splitlines()]


def in_zsh(line):
    """It types the line and a tab into an interactive shell, which then prints its buffer."""
    setup = f"fpath+={COMPLETIONS}; autoload compinit; compinit -uD; "
    setup += r'show() { print -r "<<$BUFFER>>"; exit }; zle -N show; bindkey "^T" show'
    script = r"""zmodload zsh/zpty; zpty shell zsh -f; zpty -w shell "$1; print RE''ADY"
        zpty -r shell output '*READY*'; zpty -w -n shell "$2"$'\t\x14'
        zpty -r shell output '*<<runlens*>>*'; print -r $output"""
    printed = subprocess.check_output(
        ["zsh", "-fc", script, "zsh", setup, line],
        text=True,
        timeout=60,
        env=os.environ | {"TERM": "xterm"},
    )
    return printed.split("<<")[-1].split(">>")[0].rstrip(", ").split()[-1:]


@pytest.mark.parametrize("shell", [in_bash, in_fish, in_zsh])
def test_completions(shell):
    assert shutil.which(shell.__name__.removeprefix("in_"))
    assert shell("runlens adv") == ["advise"]
    assert shell("runlens diff a b --fail") in (["--fail-if"], ["--fail-if="])
    assert shell("runlens trace out --show critical") == ["critical_path"]
    assert shell("runlens diff a b --format mark") == ["markdown"]
