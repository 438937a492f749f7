#!/usr/bin/env python3
"""command_reference.py TOOL: rewrites docs/commands.md and the shell completions from --help."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "scripts/command_reference.py writes this file from the tool's --help."


@dataclass(frozen=True)
class Flag:
    name: str
    takes_value: bool
    takes_path: bool
    summary: str
    choices: list[str]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    help: str
    flags: list[Flag]


def choices_in(value_name: str, text: str, views: list[str]) -> list[str]:
    """The help lists them in braces, or as `a (the default), b or c`."""
    if braced := re.search(r"\{(.*)\}", value_name):
        return braced[1].split(",")
    if value_name.startswith("VIEW"):
        return [*views, "all"]
    listed = re.search(r"((?:\w+, )*\w+) or (\w+)", text.replace(" (the default)", ""))
    if listed and value_name in ("FORMAT", "HOW", "POLICY"):
        return [*listed[1].split(", "), listed[2]]
    return []


def flags_in(help_text: str, views: list[str]) -> list[Flag]:
    flags = []
    for entry in re.findall(r"^  (?:-\w,)?(--.*(?:\n {4,}.*)*)", help_text, re.M):
        usage, text = re.split(r"\s{2,}", entry, maxsplit=1)
        name, _, value_name = usage.partition(" ")
        takes_path = value_name.startswith(("FILE", "PATH", "FOLDER"))
        summary = text.splitlines()[0].rstrip(",:")
        flags.append(
            Flag(name, bool(value_name), takes_path, summary, choices_in(value_name, text, views))
        )
    return flags


def commands_of(tool: Path) -> list[Command]:
    def help_on(*words: str) -> str:
        printed = subprocess.check_output([tool, *words, "--help"], text=True)
        return re.sub(r" +$", "", printed, flags=re.M).strip()

    listed = re.findall(r"^  (\w+) +(.*)", help_on().split("Subcommands:")[1], re.M)
    helps = {name: help_on(name) for name, _ in listed}
    described = subprocess.check_output([tool, "trace", "--help-views"], text=True)
    views = re.findall(r"^\w+", described, re.M)
    return [Command(name, text, helps[name], flags_in(helps[name], views)) for name, text in listed]


def reference(commands: list[Command]) -> str:
    rows = "".join(f"| [`{one.name}`](#{one.name}) | {one.summary}. |\n" for one in commands)
    sections = "".join(f"\n## {one.name}\n\n```text\n{one.help}\n```\n" for one in commands)
    return f"""<!-- {NOTICE} -->
# Commands

`runlens COMMAND --help` prints the same text as this page. Results go to standard output, and
warnings and errors to standard error. The exit status is 0 when the command is done, 1 when a gate
of `diff` fails, and 2 for wrong usage, unusable input, or a verdict that cannot be given.

| Command | What it does |
| --- | --- |
{rows}
`meson install` and the Python package put completions for bash, zsh and fish in `share/` under
their prefix. To use them from a clone, put one of these lines in your shell's start-up file:

| Shell | Line |
| --- | --- |
| bash | `source CLONE/examples/cli/completions/runlens.bash` |
| zsh, before `compinit` | `fpath+=CLONE/examples/cli/completions` |
| fish | `source CLONE/examples/cli/completions/runlens.fish` |
{sections}"""


def bash_completions(commands: list[Command]) -> str:
    cases = ""
    for command in commands:
        for flag in command.flags:
            if flag.choices:
                cases += f"    {command.name}:{flag.name}) words='{' '.join(flag.choices)}' ;;\n"
        names = " ".join(flag.name for flag in command.flags)
        cases += f"    {command.name}:*) [[ $2 != -* ]] || words='{names}' ;;\n"
    return f"""# shellcheck shell=bash
# {NOTICE}

_runlens() {{
    local words='' typed=${{2##*,}} flag=$3
    [[ $flag != = ]] || flag=${{COMP_WORDS[COMP_CWORD - 2]}}
    [[ $COMP_CWORD -ne 1 ]] || flag=first
    case ${{COMP_WORDS[1]}}:$flag in
    *:first) words='{" ".join(command.name for command in commands)} --help --version' ;;
{cases}    esac
    mapfile -t COMPREPLY < <(compgen -P "${{2%"$typed"}}" -W "$words" -- "$typed")
}}
complete -o default -F _runlens runlens
"""


def zsh_completions(commands: list[Command]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\[\]:]", r"\\\g<0>", text).replace("'", "'\\''")

    def action(flag: Flag) -> str:
        if flag.choices:
            return f":value:_sequence compadd - {' '.join(flag.choices)}"
        return ":path:_files" if flag.takes_path else ":value:" if flag.takes_value else ""

    cases = ""
    for command in commands:
        specs = [
            f"'*{flag.name}{'=' * flag.takes_value}[{escaped(flag.summary)}]{action(flag)}'"
            for flag in command.flags
        ]
        cases += " \\\n    ".join([f"{command.name}) _arguments", *specs, "'*:path:_files' ;;\n"])
    listed = "".join(f"        '{one.name}:{escaped(one.summary)}'\n" for one in commands)
    return f"""#compdef runlens
# {NOTICE}

if ((CURRENT == 2)); then
    local -a subcommands=(
{listed}    )
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
"""


def fish_completions(commands: list[Command]) -> str:
    def quoted(text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    lines = [f"# {NOTICE}", ""]
    start = "complete -c runlens -n"
    for command in commands:
        lines.append(
            f"{start} __fish_use_subcommand -f -a {command.name} -d {quoted(command.summary)}"
        )
        for flag in command.flags:
            value = " -r" if flag.takes_path else " -x" if flag.takes_value else ""
            value += f" -a {quoted(' '.join(flag.choices))}" if flag.choices else ""
            lines.append(
                f"{start} '__fish_seen_subcommand_from {command.name}' "
                f"-l {flag.name[2:]}{value} -d {quoted(flag.summary)}"
            )
    return "\n".join(lines) + "\n"


def generated_files(tool: Path) -> dict[Path, str]:
    commands = commands_of(tool)
    completions = ROOT / "examples/cli/completions"
    return {
        ROOT / "docs/commands.md": reference(commands),
        completions / "runlens.bash": bash_completions(commands),
        completions / "_runlens": zsh_completions(commands),
        completions / "runlens.fish": fish_completions(commands),
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: {__doc__}")
    for path, content in generated_files(Path(sys.argv[1])).items():
        path.write_text(content)
