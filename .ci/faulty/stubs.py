"""Stubs: steps that do no work, and exit with the code that their case expects."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable
from pathlib import Path

# A step cannot tell where it is in its case, so a copy of the case tells it with this argument.
MARK = "--stub-with-exit-code"
OPTIONS = "[--id ID] [--description TEXT] [--name NAME] [--ref REF] [--path PATH] [--json]"

# Shell commands, which see the arguments of the step.
MESSAGES: dict[str, str] = {
    "an excuse": 'echo "$1: not implemented in this version or branch of the repository" >&2',
    "a vague error": 'echo "$1: error: failed, invalid or unsupported" >&2',
    "its arguments": 'echo "$1: cannot run $*" >&2',
    "its arguments on stdout": 'echo "$*"',
    "a usage line": f'echo "$1: usage: git-a2a $1 [SOURCE] {OPTIONS} [-h|--help] [--version]" >&2',
    "a usage line on stdout": 'echo "usage: git-a2a <init|add|pull|remove|list> [options]"',
}

Steps = list[list[str]]
Choice = Callable[[Steps], list[int]]


def last_step(steps: Steps) -> list[int]:
    return [len(steps) - 1]


def last_command(steps: Steps) -> list[int]:
    return [index for index, step in enumerate(steps) if step[0] == steps[-1][0]]


def read_steps(case: Path) -> Steps:
    steps: Steps = json.loads((case / "command").read_text(encoding="utf-8"))
    return steps


def repeats_last_command(case: Path) -> bool:
    return len(last_command(read_steps(case))) > 1


def mark(case: Path, copy: Path, choose: Choice) -> None:
    """Give the copy the steps of the case, with the chosen ones marked as stubs."""
    steps = read_steps(case)
    code = (case / "expected" / "exit-code").read_text(encoding="utf-8").strip()
    for index in choose(steps):
        steps[index] = [MARK, code, *steps[index]]
    (copy / "command").write_text(json.dumps(steps), encoding="utf-8")


def script(real: Path, message: str) -> str:
    """Return a shell script that stubs the marked steps, and runs the others."""
    return "\n".join([
        f'[ "$1" = {MARK} ] || exec {shlex.quote(str(real))} "$@"',
        "code=$2",
        "shift 2",
        message,
        'exit "$code"',
    ])
