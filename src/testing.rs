//! Builders for unit tests.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::case::{Case, Tokens};
use crate::disk::{Node, Tree, TreePath};
use crate::observation::{Exit, Observation, Probe, Snapshots, StepResult, Streams};
use crate::run::CaseResult;
use crate::verdict;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn tree(files: &[(&str, &str)]) -> Tree {
    files
        .iter()
        .map(|(path, text)| (TreePath::new(*path), Node::file(*text)))
        .collect()
}

/// A case with one step that should exit 0, unless `files` says otherwise.
pub fn case(files: &[(&str, &str)]) -> Case {
    named_case("001-example", files)
}

pub fn named_case(name: &str, files: &[(&str, &str)]) -> Case {
    Case::parse(
        name.into(),
        tree(
            &[
                &[("command", r#"[["go"]]"#), ("expected/exit-code", "0\n")],
                files,
            ]
            .concat(),
        ),
    )
}

pub fn step(code: i64, stdout: impl AsRef<[u8]>, stderr: impl AsRef<[u8]>) -> StepResult {
    let output = Streams {
        stdout: stdout.as_ref().into(),
        stderr: stderr.as_ref().into(),
    };
    StepResult {
        exit: Some(Exit::Code(code)),
        output,
        millis: 4,
        leaked: false,
    }
}

/// The result of `case` if its steps went like this, and the last wrote `written`.
pub fn result(case: Case, steps: Vec<StepResult>, written: &[(&str, &str)]) -> CaseResult {
    let mut last = case.manifest();
    last.extend(
        tree(written)
            .iter()
            .map(|(path, node)| (path.clone(), node.clone())),
    );
    let mut asked = verdict::questions(&case);
    asked.sort();
    let mut changes = vec![Vec::new(); steps.len() - 1];
    changes.push(case.manifest().changes_to(&last));
    let observation = Observation {
        tokens: Tokens {
            root: "/t/work".into(),
            corpus_root: "/corpus".into(),
            ..Tokens::default()
        },
        probes: asked
            .into_iter()
            .map(|(path, question)| Probe {
                reading: last.get(&path).cloned(),
                path,
                question,
            })
            .collect(),
        listing: last.iter().map(|(path, _)| path.clone()).collect(),
        history: Some(Snapshots {
            initial: case.manifest(),
            steps: changes,
            partial: false,
        }),
        steps,
        ..Observation::default()
    };
    CaseResult {
        millis: 12,
        ..CaseResult::judged(Arc::new(case), observation, None)
    }
}
