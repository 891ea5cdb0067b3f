//! The lower pane for a case as a whole, and for what is wrong with its files.

use super::text::TextBlock;
use super::{Detail, Doc, Row, Shown, span};
use crate::case::Case;
use crate::explorer::theme;
use crate::format::Finding;
use crate::text::{clip, count, duration, line_ranges, shell_line};

pub fn overview(shown: Shown<'_>) -> Doc {
    let case = shown.case;
    let mut doc = Doc::new("About", &case.name);
    let mut section = |label: &str, lines: Vec<String>| {
        for (index, line) in lines.into_iter().enumerate() {
            doc.push(Row::prose(line, theme::PLAIN).behind(span(
                format!("{:<8}", if index == 0 { label } else { "" }),
                theme::FAINT,
            )));
        }
    };
    let unless_empty = |text: String| {
        if text.is_empty() {
            Vec::new()
        } else {
            vec![text]
        }
    };
    let result = shown.inspection.map(|inspection| &inspection.result);
    section("shows", unless_empty(case.description.clone()));
    section(
        "known",
        result
            .and_then(|result| result.known.clone())
            .into_iter()
            .collect(),
    );
    section("tags", unless_empty(case.tags.join(", ")));
    section(
        "steps",
        case.steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number} {}", shell_line(&step.arguments)))
            .collect(),
    );
    section(
        "env",
        case.env
            .iter()
            .map(|variable| format!("{}={}", variable.name, variable.value))
            .collect(),
    );
    let fixture = case.fixture.iter().map(|fixture| {
        let files = count(
            fixture
                .files
                .iter()
                .filter(|(_, node)| node.content().is_some())
                .count(),
            "file",
        );
        format!(
            "a Git repository of {files}{}",
            if fixture.init_worktree {
                "; the working directory is one too"
            } else {
                ""
            }
        )
    });
    section("fixture", fixture.collect());
    section("timeout", case.timeout.map(duration).into_iter().collect());
    section(
        "expects",
        case.expectations
            .iter()
            .map(|expectation| clip(&expectation.rule.to_string(), 200))
            .collect(),
    );
    section(
        "check",
        shown
            .entry
            .reading
            .iter()
            .flat_map(|reading| &reading.findings)
            .map(|finding| format!("{}: {}", finding.at, finding.kind.message()))
            .collect(),
    );
    section(
        "kept in",
        result
            .and_then(|result| result.observation.kept.as_ref())
            .map(|folder| folder.display().to_string())
            .into_iter()
            .collect(),
    );
    doc
}

/// The finding and its fix, beside the file at its line.
pub fn finding(case: &Case, finding: &Finding) -> Detail {
    let Finding { at, kind: issue } = finding;
    let mut words = Doc::new(
        if issue.is_mistake() {
            "Mistake"
        } else {
            "Note"
        },
        at.to_string(),
    );
    words.say(
        issue.message(),
        if issue.is_mistake() {
            theme::BAD
        } else {
            theme::NOTABLE
        },
    );
    words.gap();
    words.say(format!("Fix: {}.", issue.fix()), theme::PLAIN);
    let Some(content) = case.files.get(&at.file).and_then(|node| node.content()) else {
        return Detail::One(words);
    };
    let text = crate::format::get(case.format).readable_text(&at.file, content);
    let line = at
        .line
        .and_then(|number| line_ranges(&text).nth(number.checked_sub(1)?));
    let mut source = Doc::new(&at.file, "press e to edit");
    source.push_text(TextBlock {
        marks: line.map(|line| (line, theme::BAD)).into_iter().collect(),
        ..TextBlock::of(&text)
    });
    Detail::Pair([words, source])
}
