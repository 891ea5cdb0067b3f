//! Taking the selection elsewhere: to an editor, a shell or the clipboard.

use super::mending::{Obstacle, writable};
use super::running::ask_for_binary;
use crate::case::Location;
use crate::explorer::message::Effect;
use crate::explorer::panes::{Shown, Target};
use crate::explorer::state::{Pane, State};
use crate::format::{self, Part};
use crate::text::{count, shell_line, visible, without_colours};

/// Terminals drop longer clipboard requests.
const LONGEST_COPY: usize = 64 << 10;

pub fn edit(state: &mut State) -> Option<Effect> {
    let effect = writable(state).and_then(|place| {
        Ok(Effect::Edit {
            place,
            at: location(state)?,
        })
    });
    effect
        .map_err(|obstacle| state.warn(obstacle.to_string()))
        .ok()
}

fn location(state: &State) -> Result<Location, Obstacle> {
    let format = format::get(writable(state)?.format);
    let Some(shown) = Shown::of(state) else {
        return Ok(format.location(Part::Steps));
    };
    let case = shown.case;
    let at = match state.selection() {
        Some(Target::Expectation(index)) => case
            .expectations
            .get(index)
            .map(|expectation| expectation.at().clone()),
        Some(Target::Problem(index)) => case.errors.get(index).map(|problem| problem.at.clone()),
        Some(Target::Finding(index)) => shown
            .entry
            .reading
            .as_ref()
            .and_then(|reading| reading.findings.get(index))
            .map(|finding| finding.at.clone()),
        Some(Target::Path(path)) => {
            let initial = Some(format.location(Part::InitialFile(&path)))
                .filter(|at| case.files.get(&at.file).is_some());
            let expected = case
                .expectations
                .iter()
                .find(|expectation| expectation.rule.path() == Some(&path))
                .map(|expectation| expectation.at().clone());
            Some(initial.or(expected).ok_or(Obstacle::Select(
                "The run made this file, so it is not in the case. Press s for a shell that has it, or + to expect it.",
            ))?)
        }
        Some(Target::FixturePath(_)) => Some(format.location(Part::Fixture)),
        Some(Target::Line { stream, .. }) => Some(format.location(Part::Patterns(stream))),
        Some(Target::Overview) => {
            Some(format.location(Part::Description)).filter(|at| case.files.get(&at.file).is_some())
        }
        _ => None,
    };
    Ok(at.unwrap_or_else(|| format.location(Part::Steps)))
}

pub fn shell(state: &mut State) -> Option<Effect> {
    let Some(place) = state.list.current().and_then(|entry| entry.place.clone()) else {
        state.warn(
            "A shell needs the case on disk. Open the record where its cases are, or pass --cases.",
        );
        return None;
    };
    match state.binaries.get(state.lens.binary) {
        Some(binary) => Some(Effect::Shell {
            place,
            steps: state.steps().0,
            binary: binary.clone(),
        }),
        None => ask_for_binary(state),
    }
}

pub fn copy(state: &mut State) -> Option<Effect> {
    let Some(text) = copied(state).filter(|text| !text.is_empty()) else {
        state.tell("There is nothing to copy here.");
        return None;
    };
    state.tell(if text.contains('\n') {
        format!("Copied {}.", count(text.lines().count(), "line"))
    } else {
        format!("Copied: {}", crate::text::clip(&text, 300))
    });
    Some(Effect::Copy(text))
}

fn copied(state: &State) -> Option<String> {
    let binary = state.binaries.get(state.lens.binary);
    let program = binary.map(|binary| binary.path.to_string_lossy().into_owned());
    // This needs only the name, which is there before the case has been read.
    if state.focus == Pane::Cases {
        let flags = [("--cases", &state.origin.folder), ("--bin", &program)]
            .into_iter()
            .filter_map(|(flag, value)| Some([flag, value.as_deref()?]));
        let flags = flags
            .flatten()
            .chain(state.verdict_flags.iter().map(String::as_str));
        return Some(shell_line(
            ["casebook", "run", &state.list.current()?.name]
                .into_iter()
                .chain(flags),
        ));
    }
    let shown = Shown::of(state)?;
    Some(match (state.focus, state.selected(state.focus)) {
        (Pane::Left | Pane::Right, _) => {
            let (doc, mut length) = (state.doc(state.focus)?, 0);
            let rows = (0..doc.len())
                .map_while(|row| doc.row(row))
                .map(|row| row.text())
                .take_while(|text| {
                    length += text.len() + 1;
                    length <= LONGEST_COPY
                });
            rows.collect::<Vec<_>>().join("\n")
        }
        (_, Some(Target::Path(path) | Target::FixturePath(path))) => path.to_string(),
        (_, Some(Target::Step(step))) => {
            shell_line(program.iter().chain(&shown.case.steps.get(step)?.arguments))
        }
        (_, Some(Target::Line { stream, range })) => {
            let line = without_colours(shown.inspection?.transcript().text(stream).get(range)?);
            line.split(|byte| *byte == b'\t')
                .map(visible)
                .collect::<Vec<_>>()
                .join("\t")
        }
        (_, Some(Target::Expectation(index)))
            if shown.case.expectations.get(index)?.rule.pattern().is_some() =>
        {
            visible(shown.case.expectations[index].rule.pattern()?)
        }
        (pane, _) => state.doc(pane)?.row(state.viewport(pane).selected)?.text(),
    })
}
