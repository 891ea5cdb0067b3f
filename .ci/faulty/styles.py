"""Correct variants of git-a2a: the real binary's data, written in other styles."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import yaml

from .call import Call, restore, snapshot

Writer = Callable[[Any], str]


@dataclass(frozen=True)
class Style:
    write_yaml: Writer
    write_json: Writer


class IndentedLists(yaml.SafeDumper):
    """Indents a list below its key, which PyYAML otherwise does not."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def reverse_keys(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: reverse_keys(data[key]) for key in reversed(data)}
    if isinstance(data, list):
        return [reverse_keys(item) for item in data]
    return data


def reversed_yaml(data: Any) -> str:
    text = yaml.dump(
        reverse_keys(data),
        Dumper=IndentedLists,
        indent=3,
        sort_keys=False,
        explicit_start=True,
        explicit_end=True,
    )
    return f"# Written by: git-a2a\n{text}"


def reversed_json(data: Any) -> str:
    return json.dumps(reverse_keys(data), indent="\t") + "\n"


def compact_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def sorted_json(data: Any) -> str:
    return json.dumps(data, sort_keys=True) + "\n"


def spaced_json(data: Any) -> str:
    return json.dumps(data, indent=4, separators=(",", " : ")) + "\n"


# Each style changes several things at once, because each costs a run of the corpus.
STYLES: dict[str, Style] = {
    "sorted": Style(yaml.safe_dump, sorted_json),
    "unsorted": Style(partial(yaml.safe_dump, sort_keys=False), compact_json),
    "reversed": Style(reversed_yaml, reversed_json),
    "quoted": Style(
        partial(yaml.safe_dump, default_style='"', indent=4, line_break="\r\n"), spaced_json
    ),
    "flow": Style(partial(yaml.safe_dump, default_flow_style=True), compact_json),
}


def restyle(call: Call, style: Style) -> None:
    """Rewrite the manifest and the lock if the call changed them, and any JSON listing."""
    before = snapshot("a2amodule.*")
    succeeded = call.run()
    for path, content in snapshot("a2amodule.*").items():
        if content != before.get(path):
            restore({path: style.write_yaml(yaml.safe_load(content)).encode()})
    if succeeded and call.command == "list" and "--json" in call.arguments:
        call.stdout = style.write_json(json.loads(call.stdout.encode("latin-1")))
