//! The lower panes for a case as a whole, and for what is wrong with its files.

use super::excerpt::Mark;
use super::missing::why_no_details;
use super::text::TextBlock;
use super::{Document, LowerPanes, Row, span};
use crate::case::{Case, Fixture, FormatId, Location};
use crate::explorer::keys::{self, Action};
use crate::explorer::state::CurrentCase;
use crate::explorer::theme;
use crate::format::{self, Finding};
use crate::observation::{EnvEntry, EnvMode, EnvSource};
use crate::text::{count, duration, line_ranges};

pub fn overview(current: CurrentCase<'_>) -> Document {
    let case = current.case;
    let result = current.result();
    let known = result.and_then(|result| result.known.clone());
    let kept = result.and_then(|result| result.observation.kept.as_ref());
    let numbered = case.steps.iter().zip(1..);
    let steps = numbered.map(|(step, number)| format!("{number} {}", step.summary()));
    let findings = current.entry.findings().iter();
    let findings = findings.map(|one| format!("{}: {}", one.at, one.kind.message()));

    let mut about = Document::new("About", &case.name);
    if let Some(reason) = why_no_details(current.state) {
        about.push_prose(reason, theme::NOTABLE);
    }
    push_section(&mut about, "shows", paragraphs(case));
    push_section(&mut about, "known", known);
    let verdict = current.state.verdict();
    let never_ran = verdict.and_then(|verdict| verdict.passed_early.as_ref());
    push_section(
        &mut about,
        "passed",
        never_ran.map(|why| format!("but {why}")),
    );
    push_section(&mut about, "tags", [case.tags.join(", ")]);
    push_section(&mut about, "steps", steps);
    push_section(&mut about, "fixture", case.fixture.as_ref().map(describe));
    push_section(&mut about, "timeout", case.timeout.map(duration));
    push_section(&mut about, "check", findings);
    let kept = kept.map(|folder| folder.display().to_string());
    push_section(&mut about, "kept in", kept);
    push_section(&mut about, "env", environment(current));
    about
}

fn paragraphs(case: &Case) -> Vec<String> {
    if case.format.is_single_file() {
        case.description.lines().map(str::to_owned).collect()
    } else {
        vec![case.description.clone()]
    }
}

/// What is particular to the case comes first, and what every case gets comes last.
fn environment(current: CurrentCase<'_>) -> Vec<String> {
    let of_case = current.case.env.iter();
    let mut lines: Vec<String> = of_case
        .map(|one| format!("{}={}", one.name, one.value))
        .collect();
    let Some(env) = current.result().map(|result| &result.observation.env) else {
        return lines;
    };
    let (mut of_caller, mut of_casebook) = (Vec::new(), Vec::new());
    for EnvEntry { name, source } in &env.variables {
        match source {
            EnvSource::Project(value) => lines.push(format!("{name}={value}  (casebook.toml)")),
            EnvSource::Caller => of_caller.push(name.as_str()),
            EnvSource::Casebook(value) => of_casebook.push(format!("{name}={value}")),
        }
    }
    if !of_caller.is_empty() {
        of_caller.sort_unstable();
        lines.push(format!(
            "{}  (inherited; values are not kept)",
            of_caller.join(", ")
        ));
    }
    lines.push(match env.id.mode {
        EnvMode::Default if current.case.format == FormatId::Testscript => {
            "It has testscript's variables, and few others.".to_owned()
        }
        EnvMode::Default if current.has_lines() => {
            "All else is inherited, but for Git's settings and cram's variables.".to_owned()
        }
        EnvMode::Default => "All else is inherited, but for Git's settings and TMPDIR.".to_owned(),
        EnvMode::Inherit => "All else is inherited.".to_owned(),
        EnvMode::Clean => "It is clean, so there are only these besides:".to_owned(),
    });
    lines.extend(of_casebook);
    lines
}

/// The label stands beside the first line. With no text there is no section.
fn push_section(document: &mut Document, mut label: &str, lines: impl IntoIterator<Item = String>) {
    for line in lines.into_iter().filter(|line| !line.is_empty()) {
        let gutter = span(format!("{label:<8}"), theme::FAINT);
        document.push(Row::prose(line, theme::PLAIN).with_gutter(gutter));
        label = "";
    }
}

fn describe(fixture: &Fixture) -> String {
    let files = fixture.files.iter().filter_map(|(_, node)| node.content());
    let mut text = format!("a Git repository of {}", count(files.count(), "file"));
    if fixture.init_worktree {
        text.push_str("; the working directory is one too");
    }
    text
}

/// The finding and its fix, beside the file at its line.
pub fn finding(case: &Case, finding: &Finding) -> LowerPanes {
    let Finding { at, kind } = finding;
    let mut message;
    if kind.is_mistake() {
        message = Document::new("Mistake", at.to_string());
        message.push_prose(kind.message(), theme::BAD);
    } else {
        message = Document::new("Note", at.to_string());
        message.push_prose(kind.message(), theme::NOTABLE);
    }
    message.push_blank();
    message.push_prose(format!("Fix: {}.", kind.fix()), theme::PLAIN);
    match source(case, at) {
        Some(source) => LowerPanes::Pair([message, source]),
        None => LowerPanes::Single(message),
    }
}

/// One of the case's files, marked at a line.
pub fn source(case: &Case, at: &Location) -> Option<Document> {
    let content = case.files.get(&at.file)?.content()?;
    let text = format::get(case.format).readable_text(&at.file, content);
    let mut marks = Vec::new();
    if let Some(index) = at.line.and_then(|number| number.checked_sub(1))
        && let Some(line) = line_ranges(&text).nth(index)
    {
        marks.push(Mark::styled(line, theme::BAD));
    }
    let subtitle = format!("press {} to edit", keys::name(Action::Edit));
    let mut document = Document::new(&at.file, subtitle);
    document.push_text(TextBlock::file(&text).with_marks(marks));
    Some(document)
}
