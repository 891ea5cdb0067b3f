"""Faults that are one of a kind."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from .call import LOCK, MANIFEST, Call, declared, delete, matching, restore, snapshot


def git(*arguments: str) -> None:
    subprocess.run(["git", *arguments], capture_output=True, check=False)


def renames_manifest(call: Call) -> None:
    if call.run() and matching("a2amodule.yaml"):
        Path("a2amodule.yaml").replace("a2amodule.yml")


def creates_repository(call: Call) -> None:
    if call.run():
        git("init", "-q")


def unstages(call: Call) -> None:
    if call.run():
        git("rm", "-qf", "--cached", ".gitmodules")


def stages_manifest(call: Call) -> None:
    if call.run():
        git("add", *map(str, matching(MANIFEST)))


def discards_edits(_call: Call) -> None:
    for checkout in matching("deps/*/.git"):
        git("-C", str(checkout.parent), "checkout", "-q", ".")


def discards_untracked_files(_call: Call) -> None:
    for checkout in matching("deps/*/.git"):
        git("-C", str(checkout.parent), "clean", "-qfd")


def leaves_checkout_behind(call: Call) -> None:
    """Update everything but the files of a checkout that already exists."""
    before = snapshot("deps/*/[!.]*")
    call.run()
    restore(before)


def copies_checkout_to_surface(call: Call) -> None:
    if call.run():
        for surface in matching(".git-a2a/surfaces/*"):
            files = snapshot(f"deps/{surface.name}/[!.]*")
            restore({surface / path.name: content for path, content in files.items()})


def makes_scripts_executable(call: Call) -> None:
    call.run()
    for script in matching(".git-a2a/surfaces/*/*.sh"):
        script.chmod(0o755)


def pulls_first_only(call: Call) -> None:
    if call.arguments == ["pull"]:
        call.arguments += sorted(declared())[:1]


def pulls_in_turn(call: Call, names: list[str]) -> None:
    """Pull each name on its own, up to the first that fails."""
    stdout = ""
    for name in names:
        call.arguments = ["pull", name]
        succeeded = call.run()
        call.stdout = stdout = stdout + call.stdout
        if not succeeded:
            return


def stops_at_first_failure(call: Call) -> None:
    if call.arguments == ["pull"]:
        pulls_in_turn(call, sorted(declared()))


def pulls_in_manifest_order(call: Call) -> None:
    if call.arguments == ["pull"] and declared() != sorted(declared()):
        pulls_in_turn(call, declared())


def pulls_first(call: Call) -> None:
    Call(call.real, ["pull"]).run()


def takes_prefix_for_name(call: Call) -> None:
    if len(call.arguments) == 2 and call.arguments[1] not in declared():
        longer = [name for name in declared() if name.startswith(call.arguments[1])]
        call.arguments[1:] = longer[:1] or call.arguments[1:]


def discards_empty_manifest(_call: Call) -> None:
    for path, content in snapshot(MANIFEST).items():
        if not content:
            path.unlink()


def lists_undeclared_entries(call: Call) -> None:
    if call.run() and call.arguments == ["list"]:
        lock = b"".join(snapshot(LOCK).values()).decode("latin-1")
        for name, component in re.findall(r"(\S+):\n +component: (\S+)", lock):
            if name not in declared():
                call.stdout += f"{name}\t{component}\n"


def deletes_longer_aliases(call: Call) -> None:
    """Take the local state of `lib-extra` along with that of `lib`."""
    if call.run() and len(call.arguments) == 2:
        for folder in ("agents", "cache", "surfaces"):
            delete(f".git-a2a/{folder}/{call.arguments[1]}?*")
