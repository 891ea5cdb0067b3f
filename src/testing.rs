//! Builders for unit tests.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::case::{Case, Expectation, FormatId, Location, Place, Rule, Scope, Tokens};
use crate::disk::{Node, Tree, TreePath};
use crate::format;
use crate::observation::{Exit, Observation, Probe, Snapshots, StepResult, Streams};
use crate::run::CaseResult;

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
    let mut all = tree(&[("command", r#"[["go"]]"#), ("expected/exit-code", "0\n")]);
    all.overlay(&tree(files));
    format::get(FormatId::Protocol2).parse(name.into(), all)
}

/// An expectation of one step, counted from 0.
#[cfg_attr(windows, expect(dead_code, reason = "its users run a shell"))]
pub fn of_step(step: usize, rule: Rule) -> Expectation {
    Expectation {
        place: Place::after(None, Location::line_of("script", step + 1)),
        scope: Scope::Step(step),
        rule,
    }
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
        ..StepResult::default()
    }
}

/// The result of `case` if its steps went like this, and the last wrote `written`.
pub fn result(case: Case, steps: Vec<StepResult>, written: &[(&str, &str)]) -> CaseResult {
    let mut last = case.initial_tree.clone();
    last.overlay(&tree(written));
    let probes = case.expectations.iter().filter_map(Probe::of);
    let readings = probes.map(|probe| (probe.clone(), last.get(&probe.path).cloned()));
    let mut changes = vec![Vec::new(); steps.len() - 1];
    changes.push(case.initial_tree.changes_to(&last));
    let observation = Observation {
        tokens: Tokens {
            root: "/t/work".into(),
            corpus_root: "/corpus".into(),
            ..Tokens::default()
        },
        readings: readings.collect(),
        listing: last.iter().map(|(path, _)| path.clone()).collect(),
        snapshots: Some(Snapshots {
            initial: case.initial_tree.clone(),
            steps: changes,
            partial: false,
        }),
        steps,
        ..Observation::default()
    };
    let outcomes = crate::verdict::judge(&case, &observation);
    CaseResult {
        millis: 12,
        ..CaseResult::new(Arc::new(case), observation, outcomes)
    }
}

/// Really runs the case, with `/bin/sh` as its binary.
#[cfg(unix)]
pub fn observe(case: &Case) -> Observation {
    use std::path::Path;
    use std::time::Duration;

    use crate::sandbox::{CancelToken, Context, EnvPolicy, Sandbox, Settings, Shell};
    use crate::verdict::is_met;

    let settings = Settings {
        wrapper: None,
        context: &Context::new(EnvPolicy::default()),
        program: Some(Path::new("/bin/sh")),
        program_name: "sh".as_ref(),
        shell: &Shell::default(),
        corpus_folder: Path::new("/corpus/cases"),
        referee: is_met,
        corpus_root: Path::new("/corpus"),
        timeout: Duration::from_secs(60),
        snapshots: true,
        cancel: &CancelToken::default(),
    };
    match Sandbox::prepare(case, settings) {
        Ok(mut sandbox) => sandbox.observe(&mut |_| {}),
        Err(halt) => Observation::halted(halt),
    }
}
