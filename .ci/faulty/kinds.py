"""Kinds of fault. Each function builds an action that bends one call."""

from __future__ import annotations

import re
from pathlib import Path

from .call import Action, Call, declared, delete, edit, matching, restore, snapshot, substitute


def rewrites_arguments(old: str, new: str) -> Action:
    """Rewrite the arguments, which the pattern sees joined by tabs."""

    def act(call: Call) -> None:
        call.arguments = substitute("\t".join(call.arguments), old, new).split("\t")

    return act


def ignores(option: str) -> Action:
    return rewrites_arguments(rf"\t{option}\t[^\t]*", "")


def exits(real: int, wrong: int, when: str = "") -> Action:
    """Exit with the wrong code, if stderr matches `when`."""

    def act(call: Call) -> None:
        call.run()
        if call.code == real and re.search(when, call.stderr):
            call.code = wrong

    return act


def swallows(error: str) -> Action:
    """Succeed in silence where the real binary gives this error."""

    def act(call: Call) -> None:
        if not call.run() and re.search(error, call.stderr):
            call.answer(0)

    return act


def swaps_streams(code: int) -> Action:
    def act(call: Call) -> None:
        call.run()
        if call.code == code:
            call.answer(code, call.stderr, call.stdout)

    return act


def prints(old: str, new: str) -> Action:
    """Rewrite what is printed, on either stream."""

    def act(call: Call) -> None:
        call.run()
        call.stdout = substitute(call.stdout, old, new)
        call.stderr = substitute(call.stderr, old, new)

    return act


def misreads(files: str, old: str, new: str) -> Action:
    """Let the real binary see an altered input, then put the user's bytes back."""

    def act(call: Call) -> None:
        original = snapshot(files)
        edit(files, old, new)
        altered = snapshot(files)
        call.run()
        if snapshot(files) == altered:
            restore(original)

    return act


def miswrites(files: str, old: str, new: str) -> Action:
    def act(call: Call) -> None:
        if call.run():
            edit(files, old, new)

    return act


def loses(files: str, code: int = 0) -> Action:
    """Delete these files after a call that exits with `code`."""

    def act(call: Call) -> None:
        call.run()
        if call.code == code:
            delete(files)

    return act


def clears_first(files: str) -> Action:
    def act(_call: Call) -> None:
        delete(files)

    return act


def keeps(files: str) -> Action:
    """Leave these files as they were before the call."""

    def act(call: Call) -> None:
        before = snapshot(files)
        call.run()
        restore(before)

    return act


def leaves(file: str, text: str, code: int = 0) -> Action:
    """Append to a file, creating it, after a call that exits with `code`."""

    def act(call: Call) -> None:
        call.run()
        if call.code == code:
            path = Path(file)
            restore({path: snapshot(file).get(path, b"") + text.encode()})

    return act


def with_argument(argument: str, action: Action) -> Action:
    def act(call: Call) -> None:
        if argument in call.arguments:
            action(call)

    return act


def with_file(files: str, action: Action) -> Action:
    def act(call: Call) -> None:
        if matching(files):
            action(call)

    return act


def with_declared(count: int, action: Action) -> Action:
    """Go wrong only when the manifest starts with at least `count` dependencies."""

    def act(call: Call) -> None:
        if len(declared()) >= count:
            action(call)

    return act
