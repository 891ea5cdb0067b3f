"""Every fault by name: the command it affects, where to look first, and what it does."""

from __future__ import annotations

from . import behaviours as odd
from . import kinds as k
from .call import LOCK, MANIFEST

SURFACES = ".git-a2a/surfaces/*"
CARDS = ".git-a2a/agents/*/*"
ZEROS = "0" * 39 + "a"


class Fault:
    """`likely` is a glob of cases to try first. It affects the time taken, not the verdict."""

    def __init__(self, command: str, likely: str, act: k.Action) -> None:
        self.command = command
        self.likely = likely
        self.act = act


FAULTS: dict[str, Fault] = {}


def group(command: str, likely: str, actions: dict[str, k.Action]) -> None:
    """Register faults of one command, or of any for "*"."""
    prefix = "" if command == "*" else f"{command}-"
    for name, act in actions.items():
        assert prefix + name not in FAULTS, name
        FAULTS[prefix + name] = Fault(command, likely, act)


group("*", "0[2-9]*", {
    "usage-error-exits-1": k.exits(2, 1),
    "missing-value-exits-1": k.exits(2, 1, "--path needs a value"),
    "usage-error-on-stdout": k.swaps_streams(2),
    "accepts-equals-form": k.rewrites_arguments(r"(--name)=", r"\1\t"),
    "accepts-help-command": k.rewrites_arguments(r"\Ahelp\Z", "--help"),
    "no-short-help": k.rewrites_arguments(r"\A-h\Z", "-x"),
    "version-on-stderr": k.with_argument("--version", k.swaps_streams(0)),
    "errors-lack-command-prefix": k.prints(r"\Aremove: ", ""),
    "accepts-equals-form-of-ref": k.rewrites_arguments(r"--ref=", r"--ref\t"),
    "accepts-short-help-anywhere": k.rewrites_arguments(r"\t-h\t.*", r"\t-h"),
})

group("remove", "0[2-9]*", {
    "second-name-exits-1": k.with_argument("beta", k.exits(2, 1)),
})

group("init", "1*", {
    "ignores-id": k.ignores("--id"),
    "ignores-description": k.ignores("--description"),
    "reports-on-stdout": k.swaps_streams(0),
    "writes-no-gitignore": k.loses(".gitignore"),
    "overwrites-gitignore": k.miswrites(".gitignore", r"(?s)\A.*\Z", ".git-a2a/\n"),
    "joins-last-ignore-line": k.misreads(".gitignore", r"([^\n])\Z", r"\1.git-a2a/"),
    "ignores-twice": k.miswrites(".gitignore", r"^(\.git-a2a/\n)(?s:.+)", r"\g<0>\1"),
    "default-id-is-constant": k.rewrites_arguments(r"\Ainit\Z", r"init\t--id\tapp"),
    "overwrites-yaml": k.clears_first("a2amodule.yaml"),
    "writes-a-lock": k.leaves(LOCK, "schema: 2\ndependencies: {}\n"),
    "refusal-writes-gitignore": k.leaves(".gitignore", ".git-a2a/\n", code=1),
    "description-unquoted": k.miswrites(MANIFEST, r"description: '(.*)'", r"description: \1"),
    "bad-id-exits-2": k.exits(1, 2, r"component\.id"),
    "creates-a-repository": odd.creates_repository,
    "overwrites-empty-manifest": odd.discards_empty_manifest,
    "refuses-long-id": k.rewrites_arguments(r"(--id\t[^\t]{128})[^\t]+", r"\1!"),
})

group("list", "2*", {
    "accepts-schema-3": k.misreads(MANIFEST, "^schema: 3", "schema: 2"),
    "accepts-quoted-schema": k.misreads(MANIFEST, '^schema: "2"', "schema: 2"),
    "assumes-schema-2": k.misreads(MANIFEST, r"\Acomponent:", "schema: 2\ncomponent:"),
    "accepts-extension-keys": k.misreads(MANIFEST, r"^x-.*\n", ""),
    "accepts-unknown-binding-key": k.swallows(r"not found in type manifest\.Binding"),
    "accepts-repeated-keys": k.swallows("already defined"),
    "accepts-id-ending-in-punctuation": k.misreads(MANIFEST, r"(id: \w+)[._-]$", r"\1"),
    "accepts-backslashes": k.misreads(MANIFEST, r"(surface: \w+)\\", r"\1/"),
    "checks-only-leading-dots": k.misreads(MANIFEST, r"\w+/\.\./\.\./", ""),
    "accepts-http-card": k.misreads(MANIFEST, "card: http:", "card: https:"),
    "accepts-duplicate-export": k.swallows("duplicate adapter/name"),
    "accepts-binding-claimed-twice": k.swallows(r"\A[^\n]*already claimed"),
    "refuses-byte-order-mark": k.misreads(MANIFEST, "\\A\xef\xbb\xbf", "bom: 1\n"),
    "refuses-harmless-dots": k.misreads(MANIFEST, r": a/\.\./", ": ../"),
    "reports-first-violation-only": k.prints(r"\A(list: component.*\n)(?s:.+)", r"\1"),
    "reports-three-violations-only": k.prints(r"\A(list: component(?:.*\n){3})(?s:.+)", r"\1"),
    "accepts-schemas-above-3": k.misreads(MANIFEST, r"^schema: ([4-9]|\d\d+)$", "schema: 2"),
    "refuses-schema-as-float": k.misreads(MANIFEST, r"^schema: 2\.0", 'schema: "2.0"'),
    "accepts-repeated-id": k.misreads(MANIFEST, r"^ +id: .*\n(?= +id: )", ""),
    "reads-second-document": k.misreads(MANIFEST, r"\A(?s:.+)\n---\n", ""),
    "accepts-alias-ending-in-underscore": k.misreads(MANIFEST, r"(- name: \w+)_$", r"\1x"),
    "accepts-backslash-in-binding": k.misreads(MANIFEST, r"^( {8}path: \w+)\\", r"\1/"),
    "refuses-names-starting-with-dots": k.misreads(MANIFEST, r"(?<=[ /])\.\.(?=\w)", "/../../"),
    "accepts-dot-as-export-path": k.misreads(MANIFEST, r"^( {6}path: )\W?\.\W?$", r"\1x"),
    "export-name-must-be-unique": k.misreads(MANIFEST, r"^( {4}- adapter: ).*", r"\1npm"),
})

group("list", "3*", {
    "accepts-empty-lock": k.misreads(LOCK, r"\A\Z", "schema: 2\n"),
    "accepts-lock-schema-1": k.misreads(LOCK, "^schema: 1", "schema: 2"),
    "accepts-uppercase-commit": k.misreads(LOCK, "ABCDEF", "abcdef"),
    "accepts-any-digest": k.swallows("sha256 digest"),
    "accepts-agent-at-other-commit": k.swallows("must equal dependency commit"),
    "accepts-changed-https-card": k.swallows("must retain the declared"),
    "accepts-lock-without-ref": k.swallows("ref are required"),
    "accepts-long-digest": k.misreads(LOCK, r"(sha256:\w{64})\w+", r"\1"),
    "accepts-unknown-locked-agent-key": k.swallows(r"not found in type manifest\.Lock\w*Agent"),
    "accepts-card-of-another-alias": k.misreads(LOCK, "agents/other/", "agents/lib/"),
    "shows-undeclared-entries": odd.lists_undeclared_entries,
})

group("add", "4*", {
    "ignores-name": k.ignores("--name"),
    "reports-on-stdout": k.swaps_streams(0),
    "reports-short-commit": k.prints(r"( at \w{12})\w+", r"\1"),
    "reports-wrong-commit": k.prints(r" at \w{40}", f" at {ZEROS}"),
    "writes-no-lock": k.loses(LOCK),
    "writes-no-cache": k.loses(".git-a2a/cache"),
    "writes-no-cache-metadata": k.loses(".git-a2a/cache/*/meta.yml"),
    "locks-wrong-digest": k.miswrites(LOCK, r"sha256:\w+", "sha256:" + "a" * 64),
    "locks-no-agent-name": k.miswrites(LOCK, r"^ +name: .*\n", ""),
    "locks-no-bindings": k.miswrites(LOCK, r"^ +bindings:\n(?: {12}.*\n)+", ""),
    "locks-alias-as-component": k.miswrites(LOCK, r"^( {4}(\S+):\n +component: ).*", r"\1\2"),
    "drops-own-description": k.miswrites(MANIFEST, r"^ +description: .*\n", ""),
    "drops-export-checksum": k.miswrites(MANIFEST, r"^ +checksum: .*\n", ""),
    "renames-yaml-manifest": odd.renames_manifest,
    "edits-gitignore": k.with_file(".gitignore", k.leaves(".gitignore", "deps/\n")),
    "stages-no-gitmodules": odd.unstages,
    "stages-the-manifest": odd.stages_manifest,
    "overwrites-gitmodules": k.miswrites(".gitmodules", r'\[submodule "(?!deps/).*\n(\t.*\n)+', ""),
    "second-wipes-first-surface": k.with_declared(1, k.clears_first(SURFACES)),
    "second-replaces-lock": k.with_declared(1, k.clears_first(LOCK)),
    "accepts-used-alias": k.swallows(r"dependency \S+ already exists"),
    "ignores-own-repository": k.misreads(MANIFEST, r"^ +repository: file:.*\n", ""),
    "name-excuses-own-repository": k.with_argument(
        "--name", k.misreads(MANIFEST, r"^ +repository: file:.*\n", "")
    ),
    "accepts-upstream-without-agent": k.swallows(r"does not declare agent\.card"),
    "overwrites-occupied-checkout": k.clears_first("deps/acme-lib"),
    "refusal-leaves-lock": k.leaves(LOCK, "schema: 2\ndependencies: {}\n", code=1),
    "refusal-deletes-other-checkouts": k.loses("deps/clock", code=1),
    "drops-own-agent-name": k.miswrites(MANIFEST, r"^(agent:\n) +name: .*\n", r"\1"),
    "saves-absolute-path-as-url": k.miswrites("a2amodule.*", "git: /", "git: file:///"),
})

group("add", "5[0-4]*", {
    "ignores-ref": k.ignores("--ref"),
    "ignores-path": k.ignores("--path"),
    "saves-default-ref-as-main": k.miswrites("a2amodule.*", "ref: trunk", "ref: main"),
    "shortens-full-ref": k.miswrites(MANIFEST, "ref: refs/(heads|tags)/", "ref: "),
    "prefers-branch-to-tag": k.rewrites_arguments(r"--ref\tstable", r"--ref\trefs/heads/stable"),
    "accepts-unknown-ref": k.swallows("was not found"),
    "locks-no-path": k.miswrites(LOCK, r"^ {8}path: .*\n", ""),
    "saves-path-as-typed": k.with_argument("./pkg/", k.miswrites(MANIFEST, ": pkg$", ": ./pkg/")),
    "saves-head-as-branch": k.miswrites("a2amodule.*", "ref: HEAD", "ref: main"),
    "locks-path-with-slash": k.with_argument("./pkg/", k.miswrites(LOCK, ": pkg$", ": pkg/")),
})

group("add", "5[5-9]*", {
    "copies-no-surface": k.loses(SURFACES),
    "surface-skips-subfolders": k.loses(f"{SURFACES}/*/*"),
    "surface-skips-hidden-files": k.loses(f"{SURFACES}/.*"),
    "surface-leaks-other-files": odd.copies_checkout_to_surface,
    "surface-converts-line-ends": k.miswrites(f"{SURFACES}/*.md", "\r\n", "\n"),
    "surface-cuts-at-1-mib": k.miswrites(f"{SURFACES}/*", r"(?s)\A(.{1048576}).+", r"\1"),
    "surface-keeps-run-bits": odd.makes_scripts_executable,
    "copies-no-card": k.loses(CARDS),
    "card-gains-final-newline": k.miswrites(CARDS, r"([^\n])\Z", "\\1\n"),
    "card-is-reformatted": k.miswrites(CARDS, '": ', '":'),
    "accepts-missing-surface": k.swallows("fetch surface"),
})

group("pull", "6*", {
    "ignores-name": k.rewrites_arguments(r"\Apull\t[^-\t]+\Z", "pull"),
    "reports-on-stderr": k.swaps_streams(0),
    "always-says-pulled": k.prints("current at", "pulled"),
    "always-says-current": k.prints(": pulled", ": current at"),
    "keeps-stale-lock": k.keeps(LOCK),
    "keeps-stale-card": k.keeps(CARDS),
    "keeps-stale-cache": k.keeps(".git-a2a/cache/*/*"),
    "keeps-withdrawn-surface-files": k.keeps(f"{SURFACES}/v*"),
    "keeps-edited-surface": k.keeps(f"{SURFACES}/api.md"),
    "leaves-checkout-behind": odd.leaves_checkout_behind,
    "updates-first-only": odd.pulls_first_only,
    "in-manifest-order": odd.pulls_in_manifest_order,
    "stops-at-first-failure": odd.stops_at_first_failure,
    "partial-failure-exits-0": k.exits(1, 0, "broken: failed"),
    "accepts-changed-id": k.swallows("identity changed"),
    "failure-deletes-surface": k.loses(SURFACES, code=1),
    "discards-edits": odd.discards_edits,
    "discards-untracked-files": odd.discards_untracked_files,
    "takes-prefix-for-name": odd.takes_prefix_for_name,
})

group("remove", "7*", {
    "reports-on-stdout": k.swaps_streams(0),
    "keeps-declaration": k.keeps(MANIFEST),
    "keeps-lock-entry": k.with_declared(2, k.keeps(LOCK)),
    "keeps-surface": k.keeps(f"{SURFACES}/*"),
    "keeps-card": k.keeps(CARDS),
    "keeps-cache": k.keeps(".git-a2a/cache/*/*"),
    "keeps-gitmodules-entry": k.with_declared(2, k.keeps(".gitmodules")),
    "keeps-git-config": k.keeps(".git/config"),
    "keeps-index-entry": k.keeps(".git/index"),
    "keeps-module-store": k.keeps(".git/modules/deps/*/HEAD"),
    "deletes-empty-lock": k.loses(LOCK),
    "deletes-all-of-deps": k.loses("deps"),
    "deletes-all-caches": k.loses(".git-a2a/cache"),
    "deletes-gitignore": k.loses(".gitignore"),
    "always-deletes-gitmodules": k.loses(".gitmodules"),
    "accepts-unknown-name": k.swallows("not found"),
    "accepts-unlocked-submodule": k.swallows("no lock entry"),
    "deletes-state-of-longer-aliases": odd.deletes_longer_aliases,
    "discards-edits": odd.discards_edits,
    "takes-prefix-for-name": odd.takes_prefix_for_name,
})

group("list", "8*", {
    "ignores-json": k.rewrites_arguments(r"\t--json", ""),
    "ignores-name": k.rewrites_arguments(r"\t[a-z]+", ""),
    "separates-with-spaces": k.prints("\t", " "),
    "omits-surface": k.prints(r"^ +surface: .*\n", ""),
    "hides-missing-card": k.prints(r"^ +problem: agent card.*\n", ""),
    "rows-out-of-order": k.prints(r"\A(\S+\t.*\n(?: .*\n)*)((?s:.+))", r"\2\1"),
    "writes-a-lock": k.leaves(LOCK, "\n"),
    "strips-manifest-comments": k.miswrites(MANIFEST, r"^#.*\n", ""),
    "pulls-first": odd.pulls_first,
    "json-omits-ref": k.prints(r'^ +"ref": .*\n', ""),
    "json-omits-binding-export": k.prints(r'^ +"export": .*\n', ""),
    "json-renames-declared-card": k.prints('"declaredCard"', '"declared_card"'),
    "json-wrong-agent-commit": k.prints(r'^( {6}"commit": ")\w+', rf"\g<1>{ZEROS}"),
    "json-omits-problems": k.prints(r',\n +"problems": \[[^]]*\]', ""),
    "json-empty-is-array": k.prints(r"\Anull", "[]"),
    "json-ignores-name": k.with_argument("--json", k.rewrites_arguments(r"\t[a-z][^\t]*", "")),
})

group("add", "9[0-4]*", {
    "fallback-is-silent": k.prints(r"^warning: .*\n", ""),
    "missing-tool-exits-0": k.exits(1, 0, "dart not found"),
    "ignores-pnpm-lockfile": k.prints("pnpm not found", "npm not found"),
    "ignores-bun-lockfile": k.prints("bun not found", "npm not found"),
})

group("remove", "9[0-4]*", {
    "needs-no-tool": k.swallows(r"\w+: \w+ not found"),
})

group("add", "9[5-9]*", {
    "does-not-wire-cmake": k.keeps("CMakeLists.txt"),
    "writes-no-gradle-include": k.loses("deps/*.kts"),
    "rollback-leaves-wiring": k.with_file("meson.build", k.leaves("meson.build", "\n", code=1)),
    "trusts-native-tool": k.swallows("not usable after pull"),
})

group("remove", "9[5-9]*", {
    "leaves-maven-wiring": k.keeps("pom.xml"),
    "leaves-npm-entry": k.keeps("package.json"),
    "unwires-every-dependency": k.loses("deps/git-a2a.cmake"),
})
