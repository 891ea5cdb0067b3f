//! Choosing the step before which a shell opens.

use super::Explorer;
use crate::explorer::message::Effect;
use crate::explorer::state::{CurrentCase, Item, State};
use crate::shell::Stop;
use crate::verdict::{Detail, Explanation};

impl Explorer {
    pub(super) fn open_shell(&mut self) {
        let Some(entry) = self.state.list.current() else {
            self.refuse_without_a_case();
            return;
        };
        match (entry.case_ref.clone(), self.state.binary().cloned()) {
            (Some(case_ref), Some(binary)) if self.state.can_run(&case_ref) => {
                self.effects.push(Effect::Shell {
                    case_ref,
                    stop: stop(&self.state),
                    binary,
                })
            }
            (Some(_), _) => self.ask_for_binary(),
            (None, _) => self.state.show_error(
                "A shell needs the case on disk. Open the record where its cases are, or pass \
                 --cases.",
            ),
        }
    }
}

fn stop(state: &State) -> Stop {
    if let Some(step) = selected_command(state).filter(|_| state.options.step.is_none()) {
        return Stop::Before(step);
    }
    let has_failed = state.verdict().is_some_and(|one| !one.status.held());
    if !has_failed || state.options.step.is_some() {
        return Stop::After(state.shown_step());
    }
    let failing_step = state.current_case().and_then(failing_step);
    failing_step.map_or(Stop::BeforeLast, Stop::Before)
}

/// In a transcript or a script. For a check of some output, it is the command that printed that.
fn selected_command(state: &State) -> Option<usize> {
    let own = state.selected_step()?;
    let current = state.current_case()?;
    if let Some(Item::Expectation(place)) = state.selected_item()
        && let Some(result) = current.result()
    {
        return result.observation.step_behind(current.expectation(place)?);
    }
    Some(own)
}

/// The step that ended the case or, if none did, the one behind the selected mismatch.
fn failing_step(current: CurrentCase<'_>) -> Option<usize> {
    let evidence = current.result()?.evidence();
    let failed_step = evidence.failed_step.as_ref().map(|failed| failed.step);
    if let Some(step) = evidence.halted_step.or(failed_step) {
        return Some(step);
    }
    let explanation = match current.state.selected_mismatch() {
        Some(Item::Expectation(place)) => evidence.at(place)?,
        _ => evidence.failures().first()?.explanation,
    };
    step_behind(explanation, current)
}

fn step_behind(explanation: &Explanation, current: CurrentCase<'_>) -> Option<usize> {
    if let Some(step) = explanation.outcome.expectation.step() {
        return Some(step);
    }
    match &explanation.detail {
        Detail::Exit { step, .. } => Some(*step),
        Detail::Search(search) => search.step,
        Detail::Diff(_) | Detail::None => {
            let path = explanation.outcome.expectation.rule.path()?;
            current.snapshots()?.last_step_to_change(path)
        }
    }
}
