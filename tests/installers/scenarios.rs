//! What is tested. Every fetch also checks that no credential is printed and no file is left.

use crate::index::{SECRET, with_closed_port};
use crate::machine::Machine;

/// Each behaviour of the index, its cause, and some words of pip's reason and of uv's.
const FAILURES: [(&str, &str, [&str; 2]); 7] = [
    (
        "401",
        "needs valid credentials",
        ["401 Client Error", "401 Unauthorized"],
    ),
    (
        "403",
        "denies access",
        ["403 Client Error", "403 Forbidden"],
    ),
    (
        "404",
        "or its URL is wrong",
        ["404 Client Error", "not found"],
    ),
    (
        "500",
        "answered with error 500",
        ["too many 500", "server error (500"],
    ),
    (
        "no-download",
        "denies access",
        ["HTTP error 403", "client error (403"],
    ),
    (
        "older",
        "has no such version",
        ["No matching", "there is no version"],
    ),
    (
        "other-platform",
        "no wheel for this platform",
        ["win_arm64", "platform tag"],
    ),
];

fn assert_failures(machine: &Machine, variable: &str, tool: &str, reason: fn([&str; 2]) -> &str) {
    let fails = |url: &str, cause: &str, reason: &str| {
        let run = machine.fetch(&[(variable, url)]);
        run.exits(2)
            .notes(cause)
            .notes(&format!("({tool}: "))
            .notes(reason);
    };
    for (behaviour, cause, reasons) in FAILURES {
        let url = machine.index.url(&format!("me:{SECRET}@"), behaviour);
        fails(&url, cause, reason(reasons));
    }
    with_closed_port(|url| fails(url, "cannot be reached", "refused"));
    // The `/` ends the host early, so that the password is taken for a port.
    let mistyped = machine
        .index
        .url(&format!("127.0.0.1:{SECRET}/@"), "public");
    machine.fetch(&[(variable, &mistyped)]).exits(2);
}

pub fn each_failure_has_its_cause_and_pips_reason(machine: &Machine) {
    assert_failures(machine, "PIP_INDEX_URL", "pip", |[pip, _]| pip);
}

pub fn each_failure_has_its_cause_and_uvs_reason(machine: &Machine) {
    assert_failures(machine, "UV_INDEX_URL", "uv", |[_, uv]| uv);
}

pub fn pips_variables_find_the_package_but_do_not_move_it(machine: &Machine) {
    let variables = [
        ("PIP_FIND_LINKS", "wheels"),
        ("PIP_PREFIX", "prefix"),
        ("PIP_ROOT", "root"),
        ("PIP_TARGET", "target"),
        ("PIP_USER", "1"),
        ("PIP_REQUIRE_VIRTUALENV", "1"),
        ("PIP_DRY_RUN", "1"),
    ];
    machine.fetch(&variables).exits(0).prints("1 passed");
}

pub fn pips_file_finds_the_package_but_does_not_move_it(machine: &Machine) {
    let settings = "[global]\nrequire-virtualenv = true\n\
        [install]\nfind-links = wheels\nprefix = prefix\nroot = root\ntarget = target\nuser = true";
    machine.project.write("pip.conf", settings);
    // pip now reads the machine's own file too, which may name another index.
    let variables = [("PIP_CONFIG_FILE", "pip.conf"), ("PIP_NO_INDEX", "1")];
    machine.fetch(&variables).exits(0).prints("1 passed");
}

pub fn uvs_settings_find_the_package_but_do_not_move_it(machine: &Machine) {
    machine.fetch(&[("UV_FIND_LINKS", "wheels")]).exits(0);
    let settings = "[pip]\nno-index = true\nfind-links = ['wheels']\nprefix = 'prefix'";
    machine.project.write("uv.toml", settings);
    machine.fetch(&[("UV_NO_CONFIG", "0")]).exits(0);
}

pub fn pip_takes_a_password_from_the_keyring(machine: &Machine) {
    let url = machine.index.url("me@", "private");
    let variables = [("PIP_INDEX_URL", url.as_str()), ("PYTHONPATH", "modules")];
    let keyring = |password: &str| {
        let module = format!("def get_password(url, user): return {password}");
        machine.project.write("modules/keyring.py", module);
    };
    keyring("None");
    machine
        .fetch(&variables)
        .exits(2)
        .notes("needs valid credentials");
    keyring(&format!("{SECRET:?}"));
    machine.fetch(&variables).exits(0);
}

pub fn an_index_that_asks_for_a_password_does_not_hide_another(machine: &Machine) {
    let [private, public] = ["private", "public"].map(|one| machine.index.url("", one));
    let variables = [
        ("PIP_INDEX_URL", &*private),
        ("PIP_EXTRA_INDEX_URL", &*public),
    ];
    machine.fetch(&variables).exits(0);
}

pub fn uv_is_tried_when_pip_fails(machine: &Machine) {
    let [refusing, public] = ["403", "public"].map(|one| machine.index.url("", one));
    let pip = ("PIP_INDEX_URL", &*refusing);
    machine.fetch(&[pip, ("UV_INDEX_URL", &public)]).exits(0);
    machine
        .fetch(&[pip])
        .exits(2)
        .notes("denies access (pip: ")
        .notes("; with uv, the package index does not have git-a2a");
}
