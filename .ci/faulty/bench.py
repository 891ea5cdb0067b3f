"""Running the corpus against git-a2a with faults, for the scripts that measure something."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

CI = Path(__file__).resolve().parent.parent
CASES = CI.parent / "cases"
RELEASE = "2.0.0"
OUTPUT_EXPECTATIONS = ("expected/stdout", "expected/stderr")


class CannotMeasure(Exception):
    """The set-up is wrong, so no figure would mean anything."""


@dataclass(frozen=True)
class Verdicts:
    passed: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    # The failed cases that would pass if the program printed something else.
    failed_on_output: list[str] = field(default_factory=list)
    # The failed cases that were cut short, and so say nothing about their expectations.
    halted: list[str] = field(default_factory=list)
    # The summary and the cases of each cause, the largest first.
    causes: list[tuple[str, list[str]]] = field(default_factory=list)


@dataclass(frozen=True)
class Bench:
    """The runner, and a scratch folder for the programs that it is given."""

    casebook: Path
    scratch: Path

    def run(self, binary: Path | str, *arguments: str, corpus: Path = CASES) -> Verdicts:
        command = [str(self.casebook), "run", "--cases", str(corpus), "--bin", str(binary)]
        done = subprocess.run(
            [*command, "--no-known-failures", "--format", "json", *arguments],
            capture_output=True,
            # A state folder of its own keeps these runs out of what the explorer remembers.
            env={**os.environ, "XDG_STATE_HOME": str(self.scratch / "state")},
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode not in (0, 1) or not done.stdout:
            raise CannotMeasure(f"the runner exited {done.returncode}: {done.stderr.strip()}")
        report = json.loads(done.stdout)
        verdicts = Verdicts(causes=[(one["summary"], one["cases"]) for one in report["causes"]])
        for case in report["cases"]:
            if case["status"] == "pass":
                verdicts.passed.append(case["name"])
            elif case["status"] == "fail":
                verdicts.failed[case["name"]] = case["reason"]
                if case["halt"]:
                    verdicts.halted.append(case["name"])
                unmet = [each["file"] for each in case["expectations"] if not each["holds"]]
                if all(file in OUTPUT_EXPECTATIONS for file in unmet):
                    verdicts.failed_on_output.append(case["name"])
            elif case["status"] != "skipped":
                raise CannotMeasure(f"{case['name']} is {case['status']}: {case['reason']}")
        return verdicts

    def script(self, name: str, body: str) -> Path:
        path = self.scratch / name
        path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
        path.chmod(0o755)
        return path

    def wrapper(self, name: str, real: Path) -> tuple[Path, Path]:
        """Return git-a2a with a fault or a style, and the file that appears if it crashes."""
        crash = self.scratch / f"{name}.crash"
        # Absolute paths, because some cases empty PATH. The bytecode cache and
        # -S keep the start-up short: the wrapper runs for every step.
        python = [sys.executable, "-X", f"pycache_prefix={self.scratch / 'pyc'}"]
        if not name.startswith("style-"):
            python += ["-I", "-S"]
        command = [*python, str(CI / "faulty" / "wrapper.py"), name, str(real), str(crash)]
        return self.script(name, f'exec {shlex.join(command)} "$@"'), crash


def release_binary(bench: Bench) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    binary = cache / "casebook" / "releases" / RELEASE / "git-a2a"
    if not binary.is_file():
        bench.run(f"git-a2a@{RELEASE}", "*-version")
    return binary


def control(bench: Bench, real: Path) -> list[str]:
    """Return the cases that pass through the wrapper when it changes nothing."""
    wrapper, crash = bench.wrapper("none", real)
    wrapped = bench.run(wrapper)
    if crash.exists():
        raise CannotMeasure(f"the wrapper crashed with no fault:\n{crash.read_text()}")
    disturbed = bench.run(real, *wrapped.failed).passed if wrapped.failed else []
    if disturbed or not wrapped.passed:
        raise CannotMeasure(f"cases fail through the wrapper with no fault: {disturbed or 'all'}")
    print(f"control: {len(wrapped.passed)} cases pass, {len(wrapped.failed)} fail and are left out")
    return wrapped.passed


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--casebook",
        type=Path,
        default=CI.parent / "target" / "release" / "casebook",
        metavar="PATH",
        help="the runner (default: target/release/casebook)",
    )
    parser.add_argument(
        "--bin", type=Path, metavar="REAL", help=f"the binary to wrap (default: release {RELEASE})"
    )


@contextmanager
def set_up(options: argparse.Namespace) -> Iterator[tuple[Bench, Path]]:
    """Give a bench, and the real binary."""
    if not os.access(options.casebook, os.X_OK):
        raise CannotMeasure(f"no runner at {options.casebook}; run `cargo build --release`")
    with tempfile.TemporaryDirectory(prefix="casebook-faults-") as scratch:
        bench = Bench(options.casebook.resolve(), Path(scratch))
        real = (options.bin or release_binary(bench)).resolve()
        if not os.access(real, os.X_OK):
            raise CannotMeasure(f"no binary at {real}; pass one with --bin")
        yield bench, real


def exit_code_of(main: Callable[[], int]) -> int:
    try:
        return main()
    except CannotMeasure as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
