//! One JSON document, written a case at a time. Its values have the shapes of `record::v1`.

use serde::Serialize;
use serde_json::{Value, json};

use super::inert::awaits_bracket;
use super::{Footer, Header, HeldCases};
use crate::case::{Case, CaseError, FormatId, Step};
use crate::observation::StepResult;
use crate::record::v1;
use crate::run::CaseResult;
use crate::text::Bytes;
use crate::verdict::{Cause, Explanation, LineEdit, Nearest};

pub const VERSION: u32 = 1;

pub fn header(header: &Header<'_>) -> String {
    let run = encode(&v1::RunInfo::from(header.info));
    format!("{{\"version\":{VERSION},\"run\":{run},\"cases\":[")
}

pub fn entry(index: usize, result: &CaseResult) -> String {
    let case = &result.case;
    let observation = &result.observation;
    let steps = case.steps.iter().enumerate();
    let steps = steps.map(|(index, step)| step_json(step, observation.steps.get(index)));
    let explanations = result.evidence().explanations.iter();
    let mut entry = json!({
        "name": case.name,
        "description": case.description,
        "tags": case.tags,
        "status": v1::Status::from(result.status),
        "reason": result.reason(),
        "known": result.known,
        "flakiness": result.flakiness.map(v1::Flakiness::from),
        "millis": result.millis,
        "halt": observation.halt.as_ref().map(v1::Halt::from),
        "kept": observation.kept.as_ref().map(|path| path.to_string_lossy()),
        "problems": case.errors.iter().map(error_json).collect::<Value>(),
        "steps": steps.collect::<Value>(),
        "expectations": explanations.map(expectation_json).collect::<Value>(),
    });
    add_format(&mut entry, case);
    if let Some(binary) = &result.binary {
        entry["binary"] = json!(v1::Binary::from(binary));
    }
    let separator = if index == 0 { "" } else { "," };
    format!("{separator}\n{}", encode(&entry))
}

pub fn error_json(error: &CaseError) -> Value {
    json!({
        "file": v1::Bytes::from(&error.at.file),
        "line": error.at.line,
        "message": error.to_string(),
    })
}

/// Only a transcript and a script have it.
pub fn add_format(entry: &mut Value, case: &Case) {
    match case.format {
        FormatId::Protocol2 => {}
        FormatId::Cram { .. } => entry["format"] = json!("cram"),
        FormatId::Testscript => entry["format"] = json!("testscript"),
    }
}

/// What a step is, whether or not it ran.
pub fn written_step_json(step: &Step) -> Value {
    let mut entry = json!({ "arguments": step.arguments() });
    if let Some(source) = step.source() {
        entry["source"] = json!(v1::Bytes::from(&Bytes::from(source)));
        entry["line"] = json!(step.at.as_ref().and_then(|at| at.line));
        entry["comment"] = json!(step.comment);
    }
    entry
}

fn step_json(step: &Step, result: Option<&StepResult>) -> Value {
    let mut entry = written_step_json(step);
    entry["ran"] = json!(result.is_some());
    let Some(result) = result else {
        return entry;
    };

    entry["exit"] = json!(result.exit.as_ref().map(v1::Exit::from));
    entry["stdout"] = json!(v1::Bytes::from(&result.output.stdout));
    entry["stderr"] = json!(v1::Bytes::from(&result.output.stderr));
    entry["millis"] = json!(result.millis);
    entry["leaked"] = json!(result.leaked);
    entry
}

fn expectation_json(explanation: &Explanation) -> Value {
    let Explanation { outcome, hints, .. } = explanation;
    let at = outcome.expectation.at();
    let mut entry = json!({
        "file": v1::Bytes::from(&at.file),
        "line": at.line,
        "holds": outcome.holds,
        "expected": v1::Rule::from(&outcome.expectation.rule),
        "actual": v1::Actual::from(&outcome.actual),
        "message": outcome.message(),
        "hints": hints.iter().map(ToString::to_string).collect::<Value>(),
    });
    let rule = &outcome.expectation.rule;
    if !outcome.holds && rule.pattern().is_some() && !rule.is_negated() {
        entry["nearest"] = json!(explanation.nearest().map(nearest_json));
    }
    if explanation.is_consequence {
        entry["consequence"] = json!(true);
    }
    entry
}

fn nearest_json(nearest: &Nearest) -> Value {
    let text = &nearest.diff.sides[1];
    let bytes = |line: &[u8]| v1::Bytes::from(&Bytes::from(line));
    let edit_json = |edit: &LineEdit| {
        let expected = edit.expected.as_ref();
        let mut entry = json!({
            "line": edit.line,
            "actual": edit.actual.clone().map(|line| bytes(&text[line])),
            "expected": expected.map(|line| bytes(&line.example)),
        });
        if let Some(line) = expected.filter(|line| !line.placeholders.is_empty()) {
            let mut shown = Vec::new();
            line.show_in(&mut shown);
            entry["shown"] = json!(bytes(&shown));
        }
        entry
    };
    nearest.edits.iter().map(edit_json).collect()
}

fn causes_json(held: &HeldCases) -> Value {
    let cause_json = |cause: &Cause| {
        let names = cause
            .cases
            .iter()
            .map(|case| held.cases[*case].name.as_str());
        json!({ "summary": cause.summary, "cases": names.collect::<Value>() })
    };
    held.causes.iter().map(cause_json).collect()
}

pub fn footer(footer: &Footer) -> String {
    let summary = encode(&json!({
        "passed": footer.tally.passed,
        "failed": footer.tally.failed,
        "known": footer.tally.known,
        "unfinished": footer.tally.unfinished,
        "skipped": footer.tally.skipped,
    }));
    let causes = encode(&causes_json(&footer.held));
    let gaps = encode(&footer.gaps);
    let changes = footer.changes.as_ref();
    let changes = encode(&changes.map(|all| json!({ "fixed": all.fixed, "broke": all.broke })));
    let success = footer.is_success();
    let ending = format!("\"changes\":{changes},\"gaps\":{gaps},\"success\":{success}");
    format!("\n],\"summary\":{summary},\"causes\":{causes},{ending}}}\n")
}

/// Also escapes what JSON allows but a terminal or a CI runner would act on.
pub fn encode(value: &impl Serialize) -> String {
    let plain = serde_json::to_string(value).unwrap_or_else(|_| "null".to_owned());
    let mut escaped = String::with_capacity(plain.len());
    for character in plain.chars() {
        let starts_command = character == '[' && awaits_bracket(&escaped);
        if character.is_control() || starts_command {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
