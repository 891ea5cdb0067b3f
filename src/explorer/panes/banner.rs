//! Two lines above a case's panes: which case it is, and the most important thing about it.

use super::change::change_row;
use super::{Row, groups, signs, span};
use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::{CurrentCase, Staleness, State};
use crate::explorer::theme;
use crate::run::{Change, Status};
use crate::text::clip;
use crate::verdict::StepsNeverRan;

/// All the prose of a file would not fit on a line.
const LONGEST_DESCRIPTION: usize = 400;

pub fn banner(state: &State) -> Vec<Row> {
    let Some(current) = state.current_case() else {
        return Vec::new();
    };
    let mut heading = Row::new(&current.entry.name, theme::STRONG);
    heading.gutter = signs::of_case(state, current.entry);
    if let Some(which) = state.list.selected_group().and_then(groups::which_case) {
        heading
            .body
            .push(span(format!(" · {which}"), theme::ACCENT));
    }
    let mut description = current.case.description.clone();
    if current.has_lines() {
        description = clip(&description, LONGEST_DESCRIPTION).replace('\n', " · ");
    }
    let second = if let Some(warning) = warning(current) {
        let displaced = span(format!("  {description}"), theme::FAINT);
        heading.body.push(displaced);
        warning
    } else if description.is_empty() && current.has_lines() {
        Row::new("It has no prose to describe it.", theme::FAINT)
    } else if description.is_empty() {
        Row::new("It has no description in case.json.", theme::FAINT)
    } else {
        Row::new(description, theme::PLAIN)
    };
    vec![heading, second]
}

fn warning(current: CurrentCase<'_>) -> Option<Row> {
    if !current.entry.is_idle() {
        return Some(Row::new(progress(current), theme::ACCENT));
    }
    if let Some(staleness) = current.entry.staleness {
        let changed = match staleness {
            Staleness::Case => "case",
            Staleness::Binary => "binary",
            Staleness::Environment => "environment",
        };
        let advice = press_to(Action::Run, "run it again");
        let text = format!("Stale: the {changed} has changed since this result. {advice}");
        return Some(Row::new(text, theme::NOTABLE));
    }
    if let Some(error) = current.case.errors.first() {
        return Some(Row::new(format!("Broken: {error}"), theme::BAD));
    }
    let verdict = current.state.verdict()?;
    if let Some(row) = other_environment(current) {
        return Some(row);
    }
    let reason = || current.result()?.reason();
    match (verdict.status, &verdict.passed_early) {
        (Status::Pass, Some(never_ran)) => Some(Row::new(passed_early(never_ran), theme::NOTABLE)),
        (Status::Xpass, _) => {
            let advice = press_to(Action::UpdateKnown, "update the list");
            Some(Row::new(
                format!("This known failure now passes. {advice}"),
                theme::GOOD,
            ))
        }
        (Status::Skipped, _) => Some(Row::new(format!("Skipped: {}", reason()?), theme::NOTABLE)),
        (Status::Flaky, _) => Some(Row::new(format!("It is {}", reason()?), theme::BAD)),
        (Status::Xfail, _) => change_row(current).or_else(|| {
            Some(Row::new(
                format!("Known failure: {}", reason()?),
                theme::NOTABLE,
            ))
        }),
        _ => change_row(current),
    }
}

/// For a result that is set beside a record's, or is about to be.
fn other_environment(current: CurrentCase<'_>) -> Option<Row> {
    let verdict = current.state.verdict()?;
    let here = &current.state.list.env;
    let text = if current.entry.is_recorded() {
        let differs = verdict.status.fails_the_run() && verdict.env != *here;
        let there = differs.then(|| verdict.env.in_contrast_to(here))?;
        format!("Recorded in {there}, so a run here may differ.")
    } else {
        let change = match current.entry.change()? {
            Change::Fixed => "Fixed",
            Change::Broke => "Broke",
        };
        let earlier = &current.entry.earlier.as_ref()?.verdict.env;
        let there = (*earlier != verdict.env).then(|| earlier.in_contrast_to(&verdict.env))?;
        format!("{change}, but its earlier result is from {there}.")
    };
    Some(Row::new(text, theme::NOTABLE))
}

/// The steps come first, because the line may be cut short.
fn passed_early(never_ran: &StepsNeverRan) -> String {
    let StepsNeverRan { step, exit, last } = never_ran;
    let steps = if step + 1 == *last {
        format!("Step {last}")
    } else {
        format!("Steps {} to {last}", step + 1)
    };
    format!("{steps} never ran: step {step} {exit}, and the case passed there.")
}

fn progress(current: CurrentCase<'_>) -> String {
    let mut text = if current.entry.is_running() {
        "Running.".to_owned()
    } else {
        "Waiting to run.".to_owned()
    };
    if current.details.is_some() {
        text.push_str(" Until it ends, the verdicts are those of its last run.");
    }
    text
}
