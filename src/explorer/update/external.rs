//! Taking the selection out of the explorer: to an editor, a shell or the clipboard.

use super::Explorer;
use super::edit_request::{EditError, editable_case};
use crate::case::{Expectation, Location};
use crate::disk::{Tree, TreePath};
use crate::explorer::message::Effect;
use crate::explorer::panes::Document;
use crate::explorer::state::{CurrentCase, Item, Pane, State};
use crate::format::{self, Part};
use crate::sandbox::Wrapper;
use crate::text::{clip, count, shell_line, visible, without_colours};

/// Terminals drop longer clipboard requests.
const LONGEST_COPY: usize = 64 << 10;
/// Of a copied line, in the notice that says so.
const LONGEST_QUOTE: usize = 300;

impl Explorer {
    pub(super) fn open_editor(&mut self) {
        match edit_effect(&self.state) {
            Ok(effect) => self.effects.push(effect),
            Err(error) => self.refuse(&error),
        }
    }

    pub(super) fn copy(&mut self) {
        let text = self.text_to_copy().unwrap_or_default();
        if text.is_empty() {
            self.state.inform("There is nothing to copy here.");
            return;
        }
        self.state.inform(if text.contains('\n') {
            format!("Copied {}.", count(text.lines().count(), "line"))
        } else {
            format!("Copied: {}", clip(&text, LONGEST_QUOTE))
        });
        self.effects.push(Effect::Copy(text));
    }

    fn text_to_copy(&self) -> Option<String> {
        let pane = self.state.focus;
        if pane == Pane::Cases {
            return rerun_command(&self.state);
        }
        let document = self.panes.document(pane)?;
        if pane.is_lower() {
            return Some(whole_text(document));
        }
        let item = self.state.selection[pane].as_ref()?;
        match text_of(self.state.current_case()?, item) {
            Some(text) => Some(text),
            None => Some(document.row(document.row_of(item)?)?.text()),
        }
    }
}

fn edit_effect(state: &State) -> Result<Effect, EditError> {
    let case_ref = editable_case(state)?;
    let selected = match (state.current_case(), state.selected_item()) {
        (Some(current), Some(Item::Path(path))) => {
            let error = if current.has_lines() {
                EditError::FileNotInArchive
            } else {
                EditError::FileNotInCase
            };
            Some(location_of_path(current, path).ok_or(error)?)
        }
        (Some(current), Some(item)) => location_of(current, item),
        _ => None,
    };
    let at = selected
        .unwrap_or_else(|| format::get(case_ref.format).location(&Tree::default(), Part::Steps));
    Ok(Effect::Edit { case_ref, at })
}

/// Where the item is written in the case's files.
fn location_of(current: CurrentCase<'_>, item: &Item) -> Option<Location> {
    match item {
        Item::Step(_) | Item::Halt if current.has_lines() => {
            current.case.steps.get(current.step_of(item)?)?.at.clone()
        }
        Item::Line { .. } if current.has_lines() => {
            location_of(current, &current.item_of_step(current.step_of(item)?)?)
        }
        Item::Expectation(place) => current
            .first_differing_line(place)
            .or_else(|| Some(place.at.clone())),
        Item::Error(index) => Some(current.case.errors.get(*index)?.at.clone()),
        Item::Finding(index) => Some(current.entry.findings().get(*index)?.at.clone()),
        Item::FixturePath(_) => Some(format::location(current.case, Part::Fixture)),
        Item::Line { stream, .. } => Some(format::location(current.case, Part::Patterns(*stream))),
        Item::Overview => existing_location(current, Part::Description),
        Item::FailedStep => Some(current.failed_step()?.exit_expectation.as_ref()?.at.clone()),
        Item::Path(_)
        | Item::HomePath(_)
        | Item::Step(_)
        | Item::Halt
        | Item::Fold(_)
        | Item::Difference(_) => None,
    }
}

/// The initial file, or else the first expectation about the path.
fn location_of_path(current: CurrentCase<'_>, path: &TreePath) -> Option<Location> {
    if current.has_lines() {
        return location_in_archive(current, path);
    }
    existing_location(current, Part::InitialFile(path)).or_else(|| {
        let mut expectations = current.case.expectations.iter();
        let expectation = expectations.find(|one| one.rule.path() == Some(path))?;
        Some(expectation.at().clone())
    })
}

/// The golden file of a failed `cmp` opens where it differs, and any other at its marker.
fn location_in_archive(current: CurrentCase<'_>, path: &TreePath) -> Option<Location> {
    let marker = format::location(current.case, Part::InitialFile(path));
    let failed = current
        .failure_about(path)
        .map(|one| &one.outcome.expectation);
    let is_golden = |failed: &&Expectation| current.paths_of(failed).last() == Some(path);
    match failed {
        Some(failed) if marker.line.is_none() || is_golden(&failed) => {
            let fallback = if marker.line.is_some() {
                &marker
            } else {
                failed.at()
            };
            current
                .first_differing_line(&failed.place)
                .or(Some(fallback.clone()))
        }
        _ => marker.line.is_some().then_some(marker),
    }
}

fn existing_location(current: CurrentCase<'_>, part: Part<'_>) -> Option<Location> {
    let at = format::location(current.case, part);
    current.case.files.get(&at.file).is_some().then_some(at)
}

fn binary_path(state: &State) -> Option<String> {
    let binary = state.binary().filter(|binary| binary.is_given())?;
    Some(binary.path.to_string_lossy().into_owned())
}

/// For the selected case or group. It needs only names, which are there before a case is loaded.
fn rerun_command(state: &State) -> Option<String> {
    let selected = state.list.selected_indices();
    if selected.is_empty() {
        return None;
    }
    let mut words = vec!["casebook".to_owned(), "run".to_owned()];
    for index in selected {
        let name = &state.list.entries()[index].name;
        // The name must not read as a flag. As a glob, this matches only itself.
        words.push(
            name.strip_prefix('-')
                .map_or(name.clone(), |rest| format!("[-]{rest}")),
        );
    }
    if let Some(folder) = &state.origin.folder {
        words.extend(["--cases".to_owned(), folder.clone()]);
    }
    if let Some(path) = binary_path(state) {
        words.extend(["--bin".to_owned(), path]);
    }
    words.extend_from_slice(&state.verdict_flags);
    Some(shell_line(&words))
}

/// As many of its rows as the clipboard takes.
fn whole_text(document: &Document) -> String {
    let mut lines = Vec::new();
    let mut length = 0;
    while let Some(row) = document.row(lines.len()) {
        let line = row.text();
        length += line.len() + 1;
        if length > LONGEST_COPY {
            break;
        }
        lines.push(line);
    }
    lines.join("\n")
}

/// Tabs and line breaks are the only control characters that are kept.
fn pasteable(text: &[u8]) -> String {
    let line =
        |line: &[u8]| Vec::from_iter(line.split(|byte| *byte == b'\t').map(visible)).join("\t");
    Vec::from_iter(text.split(|byte| *byte == b'\n').map(line)).join("\n")
}

/// `None` for an item that has no better text than its row.
fn text_of(current: CurrentCase<'_>, item: &Item) -> Option<String> {
    match item {
        Item::Path(path) | Item::FixturePath(path) => Some(path.to_string()),
        Item::HomePath(path) => Some(format!("~/{path}")),
        Item::Step(step) if current.has_lines() => {
            Some(pasteable(current.case.steps.get(*step)?.source()?))
        }
        Item::Expectation(place) if current.has_lines() => {
            match current.script_line(current.expectation(place)?) {
                Some(line) => Some(pasteable(line.text.as_bytes())),
                None => text_of(current, &Item::Step(current.step_of(item)?)),
            }
        }
        Item::Step(step) => {
            let wrapper = current
                .state
                .binary()
                .and_then(|binary| binary.wrapper.as_ref());
            let mut program = wrapper.map(Wrapper::words).unwrap_or_default();
            program.extend(binary_path(current.state));
            Some(shell_line(program.iter().chain(current.arguments(*step))))
        }
        Item::Line { stream, range } => {
            let text = current.details?.transcript().text(*stream);
            Some(pasteable(&without_colours(text.get(range.clone())?)))
        }
        Item::Expectation(place) => current.expectation(place)?.rule.pattern().map(visible),
        _ => None,
    }
}
