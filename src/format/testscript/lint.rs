//! The mistakes that can be seen in a script and its archive without running it.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use super::ScriptFlaw;
use super::archive::{Archive, marked_name};
use crate::case::{Assertion, Case, Location, Operation, ScriptLine, Source, Word};
use crate::format::{Finding, FindingKind, single_file};
use crate::pattern::Syntax;

/// A flaw, after the number of its line.
type Found = (usize, ScriptFlaw);

pub fn lint(case: &Case) -> Vec<Finding> {
    let (file, content) = single_file::only_file(&case.files);
    let archive = Archive::of(&content);
    let lines: Vec<&ScriptLine> = case.script_lines().collect();
    let mut flaws = repeated_files(&archive);
    flaws.extend(near_markers(&archive, &content));
    if !archive.entries.is_empty() && archive.script.ends_with(b"\r\n") {
        flaws.push((1, ScriptFlaw::CrlfLineEnds));
    }
    for line in &lines {
        if let Operation::Check(assertion) = &line.operation {
            flaws.extend(foregone(assertion).map(|flaw| (number(line), flaw)));
        }
    }
    // A line that could not be read may be a project's own command, which prints or waits.
    if !case.is_broken() {
        flaws.extend(checks_of_no_output(&lines));
        flaws.extend(never_awaited(case, &lines));
    }
    flaws.extend(never_reached(&lines));
    let finding =
        |(line, flaw)| FindingKind::Script(flaw).at(Location::line_of(file.as_bytes(), line));
    flaws.into_iter().map(finding).collect()
}

fn number(line: &ScriptLine) -> usize {
    line.place.at.line.unwrap_or_default()
}

fn repeated_files(archive: &Archive<'_>) -> Vec<Found> {
    let mut lines = HashMap::new();
    let mut flaws = Vec::new();
    for entry in &archive.entries {
        if let Ok(path) = entry.path()
            && let Some(earlier) = lines.insert(path, entry.line)
        {
            flaws.push((earlier, ScriptFlaw::RepeatedFile { line: entry.line }));
        }
    }
    flaws
}

/// Files have lines of dashes too, so this takes a name that the script uses and the archive lacks.
fn near_markers(archive: &Archive<'_>, content: &[u8]) -> Vec<Found> {
    let is_code = |line: &&[u8]| near_marker(line).is_none() && !line.starts_with(b"#");
    let code = archive.script.lines().filter(is_code);
    let mut wanted: HashSet<&[u8]> = code.flat_map(|line| line.fields()).collect();
    for entry in &archive.entries {
        wanted.remove(entry.name);
    }
    let mut flaws = Vec::new();
    for (line, number) in content.lines().zip(1..) {
        if let Some(name) = near_marker(line).filter(|name| wanted.contains(name)) {
            let name = name.to_str_lossy().into_owned();
            flaws.push((number, ScriptFlaw::NearMarker { name }));
        }
    }
    flaws
}

/// The name between the dashes of a line that is no marker.
fn near_marker(line: &[u8]) -> Option<&[u8]> {
    let is_dash = |character: char| ['-', '–', '—'].contains(&character);
    let trimmed = line.trim();
    let mut characters = trimmed.chars();
    let has_dashes =
        characters.next().is_some_and(is_dash) && characters.next_back().is_some_and(is_dash);
    let name = trimmed.trim_with(is_dash).trim();
    (has_dashes && !name.is_empty() && marked_name(line).is_none()).then_some(name)
}

/// What decides a check before anything has run.
fn foregone(assertion: &Assertion<Word>) -> Option<ScriptFlaw> {
    let negated = assertion.is_negated();
    match assertion {
        Assertion::Equals {
            actual,
            expected,
            expands: false,
            ..
        } if actual == expected && !reads_output(assertion) => {
            Some(ScriptFlaw::ComparesWithItself { negated })
        }
        Assertion::Matches { pattern, count, .. } => {
            let source = pattern.constant()?;
            let syntax = Syntax::parse(&format!("(?m){source}")).ok()?;
            if syntax.matches_no_text() {
                return Some(ScriptFlaw::MatchesNothing { negated });
            }
            let is_foregone = count.is_none() && syntax.matches_every_text();
            if is_foregone && !negated && (source.starts_with('|') || source.ends_with('|')) {
                return Some(ScriptFlaw::BarAtEnd);
            }
            is_foregone.then_some(ScriptFlaw::MatchesAnything { negated })
        }
        _ => None,
    }
}

fn reads_output(assertion: &Assertion<Word>) -> bool {
    match assertion {
        Assertion::Matches { source, .. } => matches!(source, Source::Output(_)),
        Assertion::Equals { actual, .. } => matches!(&*actual.written(), "stdout" | "stderr"),
        Assertion::Exists { .. } => false,
    }
}

fn checks_of_no_output(lines: &[&ScriptLine]) -> Vec<Found> {
    let runs_nothing = |line: &&&ScriptLine| !matches!(line.operation, Operation::Exec { .. });
    let early = lines.iter().take_while(runs_nothing);
    early
        .filter(|line| matches!(&line.operation, Operation::Check(check) if reads_output(check)))
        .map(|line| (number(line), ScriptFlaw::NoOutputYet))
        .collect()
}

fn never_reached(lines: &[&ScriptLine]) -> Option<Found> {
    let ends = |line: &&ScriptLine| {
        line.conditions.is_empty() && matches!(line.operation, Operation::Stop | Operation::Skip(_))
    };
    let end = lines.iter().position(ends)?;
    let line = number(lines[end]);
    Some((
        number(lines.get(end + 1)?),
        ScriptFlaw::NeverReached { line },
    ))
}

fn never_awaited(case: &Case, lines: &[&ScriptLine]) -> Vec<Found> {
    let mut awaited_names = HashSet::new();
    let mut flaws = Vec::new();
    for line in lines.iter().rev() {
        match &line.operation {
            Operation::Wait(name) | Operation::Kill { name, .. } => {
                match name.as_ref().and_then(Word::constant) {
                    Some(name) => awaited_names.insert(name),
                    None => break,
                };
            }
            Operation::Exec {
                background: Some(name),
                ..
            } if !awaited_names.contains(name) => {
                let expectation = case.expectation_at(&line.place);
                if expectation.is_some_and(|one| !one.rule.is_negated()) {
                    flaws.push((number(line), ScriptFlaw::NeverAwaited));
                }
            }
            _ => {}
        }
    }
    flaws
}
