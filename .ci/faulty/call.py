"""One call of git-a2a, and the means by which a fault can bend it."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

MANIFEST = "a2amodule.y*ml"
LOCK = "a2amodule.lock"

Action = Callable[["Call"], None]


class Call:
    """The arguments and, once run or answered, the result.

    `faults` lie between this call and the real binary, the outermost first.
    """

    def __init__(self, real: str, arguments: list[str], faults: Sequence[Action] = ()) -> None:
        self.real = real
        self.faults = faults
        self.arguments = arguments
        self.command = arguments[0] if arguments else ""
        self.code: int | None = None
        self.stdout = ""
        self.stderr = ""

    def run(self) -> bool:
        """Run the real binary through the faults, and say whether it succeeded."""
        if self.faults:
            inner = Call(self.real, list(self.arguments), self.faults[1:])
            self.faults[0](inner)
            if inner.code is None:
                inner.run()
            self.answer(inner.code or 0, inner.stdout, inner.stderr)
            return self.code == 0
        done = subprocess.run([self.real, *self.arguments], capture_output=True, check=False)
        # Latin-1 takes any bytes to text and back unchanged.
        self.answer(done.returncode, done.stdout.decode("latin-1"), done.stderr.decode("latin-1"))
        return done.returncode == 0

    def answer(self, code: int, stdout: str = "", stderr: str = "") -> None:
        self.code, self.stdout, self.stderr = code, stdout, stderr

    def finish(self) -> int:
        """Print the result, running the real binary first if the fault did not."""
        if self.code is None:
            self.run()
        sys.stdout.buffer.write(self.stdout.encode("latin-1"))
        sys.stderr.buffer.write(self.stderr.encode("latin-1"))
        return self.code or 0


def matching(pattern: str) -> list[Path]:
    """Glob in the working directory of the case."""
    return sorted(Path().glob(pattern))


def snapshot(pattern: str) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in matching(pattern) if path.is_file()}


def restore(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def delete(pattern: str) -> None:
    for path in matching(pattern):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def substitute(text: str, old: str, new: str) -> str:
    return re.sub(old, new, text, flags=re.MULTILINE)


def edit(pattern: str, old: str, new: str) -> None:
    for path, content in snapshot(pattern).items():
        path.write_bytes(substitute(content.decode("latin-1"), old, new).encode("latin-1"))


def declared() -> list[str]:
    """Return the aliases in the manifest, in its order."""
    text = b"".join(snapshot(MANIFEST).values()).decode("latin-1")
    return re.findall(r"^ *- name: (\S+)", text.partition("\ndependencies:")[2], re.MULTILINE)
