//! The cases that the tests explore, and their results.

use std::path::PathBuf;
use std::sync::Arc;

use crate::binary::Binary;
use crate::case::Case;
use crate::corpus::CaseRef;
use crate::explorer::state::{Entry, LoadedCase, Origin, State};
use crate::run::{CaseResult, Status};
use crate::testing::{named_case, result, step};

/// `001`
pub fn passes() -> CaseResult {
    let files = [("manifest/old", "1\n"), ("expected/stdout", "one")];
    let steps = vec![step(0, "one\n\x1b[31mtwo\x1b[0m\x1b[2J 日本\n", "")];
    let written = [("old", "2\n"), ("d/new", "x"), (".git/HEAD", "")];
    result(named_case("001-passes", &files), steps, &written)
}

/// `002`, whose second step ends it. Two expectations fail because of that.
pub fn ends_early() -> CaseResult {
    let about = r#"{"description": "Shows one dependency.", "tags": ["offline"]}"#;
    let files = [
        ("command", r#"[["init"], ["list", "lib"], ["pull"]]"#),
        ("case.json", about),
        ("manifest/notes/a.txt", "hello\n"),
        ("expected/stdout", "adapter: git\n!problem"),
        ("git-fixture.json", r#"{"files": {"README": "hi"}}"#),
    ];
    let steps = vec![
        step(0, "", "initialized\n"),
        step(2, "", "list: no arguments\n"),
    ];
    let written = [("a2amodule.yml", "schema: 2\n")];
    result(named_case("002-list-by-name", &files), steps, &written)
}

/// `003`
pub fn misses_a_pattern() -> CaseResult {
    let files = [("manifest/f", ""), ("expected/stdout", r"took \d+ ms")];
    let noise = "took the lock\n".repeat(400);
    let steps = vec![step(0, format!("{noise}took 12 s\n{noise}"), "")];
    result(named_case("003-timing", &files), steps, &[])
}

/// `004`
pub fn writes_a_wrong_file() -> CaseResult {
    let files = [
        ("manifest/g", ""),
        ("expected/files/f", "same\nname: old\nend\n"),
    ];
    let case = named_case("004-file", &files);
    let written = [("f", "same\nname:\tnew \r\nend")];
    result(case, vec![step(0, "", "")], &written)
}

/// `005`
pub fn known_failure() -> CaseResult {
    CaseResult {
        status: Status::Xfail,
        known: Some("the ref is optional".into()),
        ..result(named_case("005-known", &[]), vec![step(1, "", "")], &[])
    }
}

pub fn results() -> Vec<CaseResult> {
    vec![
        passes(),
        ends_early(),
        misses_a_pattern(),
        writes_a_wrong_file(),
        known_failure(),
    ]
}

/// Those of the results, and `006`, which is broken.
pub fn cases() -> Vec<Arc<Case>> {
    let mut cases: Vec<_> = results().into_iter().map(|result| result.case).collect();
    let broken = named_case("006-broken", &[("expected/stdout", "ok\n(a")]);
    cases.push(Arc::new(broken));
    cases
}

pub fn binary() -> Binary {
    Binary {
        wrapper: None,
        path: "/bin/tool".into(),
        version: Some("tool 2.1.1".into()),
        ..Binary::default()
    }
}

pub fn case_ref(case: &Case) -> CaseRef {
    CaseRef {
        name: case.name.clone(),
        path: PathBuf::from("/c").join(&case.name),
        format: case.format,
    }
}

/// With these cases loaded, and nothing run.
pub fn state(cases: Vec<Arc<Case>>) -> State {
    let mut entries = Vec::new();
    for case in cases {
        let mut entry = Entry::new(case_ref(&case));
        entry.loaded = Some(LoadedCase::new(case));
        entries.push(entry);
    }
    let origin = Origin {
        label: "./cases".into(),
        folder: Some("/my cases".into()),
        ..Origin::default()
    };
    let mut state = State::new(origin, entries, vec![binary()]);
    state.has_colour = true;
    state
}
