//! One JSON document, written a case at a time.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Ending, Heading};
use crate::run::CaseResult;
use crate::verdict::{Explanation, Outcome, Transcript};

pub const VERSION: u32 = 1;

pub fn head(heading: &Heading<'_>) -> String {
    format!(
        "{{\"version\":{VERSION},\"run\":{},\"cases\":[",
        encode(heading.info)
    )
}

pub fn entry(index: usize, result: &CaseResult) -> String {
    let (case, observation) = (&result.case, &result.observation);
    let transcript = Transcript::new(observation);
    let step = |(index, arguments): (usize, &Vec<String>)| match observation.steps.get(index) {
        Some(step) => json!({
            "arguments": arguments, "ran": true, "exit": step.exit, "stdout": step.output.stdout, "stderr": step.output.stderr,
            "millis": step.millis, "leaked": step.leaked,
        }),
        None => json!({ "arguments": arguments, "ran": false }),
    };
    let expectation = |(outcome, explanation): (&Outcome, Explanation)| {
        json!({
            "file": outcome.expectation.at.file, "line": outcome.expectation.at.line, "holds": outcome.holds,
            "expected": outcome.expectation.rule, "actual": outcome.actual, "message": outcome.finding(),
            "hints": explanation.hints.iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    };
    let problems = case
        .problems
        .iter()
        .map(|problem| json!({ "file": problem.at.file, "line": problem.at.line, "message": problem.to_string() }));
    let entry = json!({
        "name": case.name, "description": case.description, "tags": case.tags,
        "status": result.status, "reason": result.reason(), "known": result.known, "flakiness": result.flakiness,
        "millis": result.millis, "halt": observation.halt, "kept": observation.kept, "problems": problems.collect::<Value>(),
        "steps": case.commands.iter().enumerate().map(step).collect::<Value>(),
        "expectations": result.outcomes.iter().zip(result.explanations(&transcript)).map(expectation).collect::<Value>(),
    });
    format!("{}\n{}", if index == 0 { "" } else { "," }, encode(&entry))
}

pub fn foot(ending: &Ending) -> String {
    format!(
        "\n],\"summary\":{},\"gaps\":{},\"success\":{}}}\n",
        encode(&ending.tally),
        encode(&ending.gaps),
        ending.is_success()
    )
}

/// Also escapes what JSON allows but a terminal or a CI runner would act on.
pub fn encode(value: &impl Serialize) -> String {
    let plain = serde_json::to_string(value).unwrap_or_else(|_| "null".to_owned());
    let mut escaped = String::with_capacity(plain.len());
    for character in plain.chars() {
        let starts_command =
            character == '[' && (escaped.ends_with("##") || escaped.ends_with("##vso"));
        if character.is_control() || starts_command {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
