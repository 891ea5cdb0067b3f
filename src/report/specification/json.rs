//! Cases as one JSON document, with nothing cut. Files and rules have the shapes of `record::v1`.

use serde_json::{Value, json};

use crate::case::{Case, Expectation, Fixture};
use crate::record::v1;
use crate::report::RuleWords;
use crate::report::json::{add_format, encode, error_json, written_step_json};

const VERSION: u32 = 1;
pub const FOOTER: &str = "\n]}\n";

pub fn header() -> String {
    format!("{{\"version\":{VERSION},\"cases\":[")
}

pub fn entry(index: usize, case: &Case) -> String {
    let variables = case.env.iter();
    let env = variables.map(|variable| (variable.name.as_str(), variable.value.as_str()));
    let steps = case.steps.iter().map(written_step_json);
    let mut entry = json!({
        "name": case.name,
        "description": case.description,
        "tags": case.tags,
        "timeout": case.timeout.map(|timeout| timeout.as_secs_f64()),
        "problems": case.errors.iter().map(error_json).collect::<Value>(),
        "files": v1::Tree::from(&case.initial_tree),
        "fixture": case.fixture.as_ref().map(fixture_json),
        "env": env.collect::<Value>(),
        "steps": steps.collect::<Value>(),
        "expectations": case.expectations.iter().map(expectation_json).collect::<Value>(),
    });
    add_format(&mut entry, case);
    let separator = if index == 0 { "" } else { "," };
    format!("{separator}\n{}", encode(&entry))
}

fn fixture_json(fixture: &Fixture) -> Value {
    json!({
        "files": v1::Tree::from(&fixture.files),
        "init_worktree": fixture.init_worktree,
    })
}

fn expectation_json(expectation: &Expectation) -> Value {
    let at = expectation.at();
    json!({
        "file": v1::Bytes::from(&at.file),
        "line": at.line,
        "expected": v1::Rule::from(&expectation.rule),
        "words": RuleWords::of(&expectation.rule, false).to_string(),
    })
}
