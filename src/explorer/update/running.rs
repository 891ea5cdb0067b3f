//! Starting runs, and taking in what comes of them and of the disk.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::binary::{Binary, BinaryError};
use crate::corpus::CaseRef;
use crate::explorer::message::{CaseEvent, Effect, RunId};
use crate::explorer::state::{Entry, Modal, Progress, Reading, Run, State, Verdict};

/// Of each stream of a running step.
const LIVE_BYTES: usize = 32 << 10;

fn places<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<CaseRef> {
    entries.filter_map(|entry| entry.place.clone()).collect()
}

pub fn run_chosen(state: &mut State) -> Option<Effect> {
    let marked: Vec<&Entry> = state
        .list
        .entries
        .iter()
        .filter(|entry| entry.is_marked)
        .collect();
    let cases = if marked.is_empty() {
        places(state.list.current().into_iter())
    } else {
        places(marked.into_iter())
    };
    run(state, cases)
}

pub fn run_all(state: &mut State) -> Option<Effect> {
    // With only failures shown and none yet, there would be no way to find any.
    let is_blank =
        state.list.only_failures && state.list.shown.is_empty() && state.list.filter.is_empty();
    let cases = if is_blank {
        places(state.list.entries.iter())
    } else {
        places(state.list.listed())
    };
    run(state, cases)
}

pub fn run_failed(state: &mut State) -> Option<Effect> {
    if !state.list.entries.iter().any(Entry::has_failed) {
        state.tell("No case has failed. Press R to run them all.");
        return None;
    }
    run(
        state,
        places(state.list.entries.iter().filter(|entry| entry.has_failed())),
    )
}

pub fn run(state: &mut State, cases: Vec<CaseRef>) -> Option<Effect> {
    if cases.is_empty() {
        state.warn(if state.list.shown.is_empty() {
            "No case is shown. Press Esc to see them all."
        } else {
            "That case is not here to run. Open the record where its cases are, or pass --cases."
        });
        return None;
    } else if state.binaries.is_empty() {
        state.waiting = cases;
        return ask_for_binary(state);
    }
    reset_progress(state);
    for place in &cases {
        if let Some(entry) = state.list.touch(&place.name) {
            entry.progress = Progress::Queued;
        }
    }
    let id = state.run.as_ref().map_or(1, |run| run.id + 1);
    state.run = Some(Run {
        id,
        total: cases.len(),
        done: 0,
        elapsed: Duration::ZERO,
        is_active: true,
    });
    Some(Effect::Run {
        run: id,
        cases,
        binaries: state.binaries.clone(),
    })
}

pub fn ask_for_binary(state: &mut State) -> Option<Effect> {
    let request = state.untried_binary.take();
    state.modal = Some(Modal::Binary {
        input: Default::default(),
        error: None,
        is_busy: request.is_some(),
    });
    request.map(Effect::Resolve)
}

pub fn resolved(state: &mut State, binary: Result<Binary, BinaryError>) -> Vec<Effect> {
    let Some(Modal::Binary {
        error,
        is_busy: is_busy @ true,
        ..
    }) = &mut state.modal
    else {
        return Vec::new();
    };
    match binary {
        Ok(binary) => (state.binaries, state.modal) = (vec![binary], None),
        Err(cause) => {
            (*error, *is_busy) = (
                (!matches!(cause, BinaryError::NoneGiven)).then(|| cause.to_string()),
                false,
            );
            return Vec::new();
        }
    }
    let waiting = std::mem::take(&mut state.waiting);
    let watch = state
        .watching
        .then(|| Effect::Watch(Some(state.binaries.clone())));
    watch
        .into_iter()
        .chain((!waiting.is_empty()).then(|| run(state, waiting)).flatten())
        .collect()
}

pub fn identify(state: &mut State, binaries: Vec<Binary>, notices: &[String]) {
    state.binaries = binaries;
    if !notices.is_empty() && state.notice.is_none() {
        state.tell(notices.join("; "));
    }
}

fn reset_progress(state: &mut State) {
    for entry in state
        .list
        .entries
        .iter_mut()
        .filter(|entry| !matches!(entry.progress, Progress::Idle))
    {
        (entry.progress, entry.revision) = (Progress::Idle, entry.revision + 1);
    }
}

pub fn cancel(state: &mut State) -> Option<Effect> {
    let Some(id) = state
        .run
        .as_ref()
        .filter(|run| run.is_active)
        .map(|run| run.id)
    else {
        state.tell("Nothing is running.");
        return None;
    };
    run_ended(state, id);
    state.tell("Cancelled.");
    Some(Effect::Cancel)
}

pub fn run_ended(state: &mut State, id: RunId) {
    if let Some(run) = state.run.as_mut().filter(|run| run.id == id) {
        run.is_active = false;
        reset_progress(state);
    }
}

pub fn case_event(state: &mut State, id: RunId, name: &str, event: CaseEvent) {
    let Some((run, entry)) = state
        .run
        .as_mut()
        .filter(|run| run.id == id && run.is_active)
        .zip(state.list.touch(name))
    else {
        return;
    };
    match (event, &mut entry.progress) {
        (CaseEvent::Started, progress) => *progress = Progress::Running(Vec::new()),
        (CaseEvent::StepStarted, Progress::Running(steps)) => steps.push(Default::default()),
        (
            CaseEvent::Printed {
                step,
                stream,
                bytes,
            },
            Progress::Running(steps),
        ) => {
            let Some(printed) = steps.get_mut(step).map(|step| &mut step[stream]) else {
                return;
            };
            printed.extend(bytes);
            printed.drain(..printed.len().saturating_sub(LIVE_BYTES));
        }
        (
            CaseEvent::Finished {
                verdicts,
                differences,
                reading,
            },
            _,
        ) => {
            (entry.verdicts, entry.differences, entry.reading) =
                (verdicts, differences, Some(*reading));
            (entry.progress, entry.runs) = (Progress::Idle, entry.runs + 1);
            run.done += 1;
            let has_failed = entry.has_failed();
            if has_failed {
                state.list.follow_results();
            }
        }
        _ => {}
    }
}

/// The first reading of each case. A run may have brought a newer one already.
pub fn take_readings(state: &mut State, readings: Vec<Reading>) {
    for reading in readings {
        if let Some(entry) = state.list.touch(&reading.case.name).filter(|entry| {
            entry
                .reading
                .as_ref()
                .is_none_or(|own| own.sha256 == reading.sha256)
        }) {
            entry.reading = Some(reading);
        }
    }
    if !state.list.filter.is_empty() || state.list.only_failures {
        state.list.apply_filter();
    }
}

pub fn remember(state: &mut State, verdicts: BTreeMap<String, Verdict>) {
    for (name, verdict) in verdicts {
        if let Some(entry) = state
            .list
            .touch(&name)
            .filter(|entry| entry.verdicts.iter().all(|own| own.inspection.is_none()))
        {
            (entry.verdicts, entry.runs) = (vec![verdict], entry.runs + 1);
        }
    }
    state.list.follow_results();
}

pub fn toggle_watch(state: &mut State) -> Option<Effect> {
    state.watching ^= true;
    state.tell(if state.watching {
        "Watching: a case reruns when it or the binary changes. Press w to stop."
    } else {
        "No longer watching."
    });
    Some(Effect::Watch(
        state.watching.then(|| state.binaries.clone()),
    ))
}

pub fn cases_changed(
    state: &mut State,
    readings: Vec<(CaseRef, Reading)>,
    removed: &[String],
) -> Option<Effect> {
    let added = readings
        .iter()
        .filter(|_| state.origin.takes_new_cases)
        .map(|(place, _)| place.clone());
    state.list.amend(added, removed);
    let mut changed = Vec::new();
    for (place, reading) in readings {
        let Some(entry) = state.list.touch(&place.name) else {
            continue;
        };
        let differs = entry
            .reading
            .as_ref()
            .is_none_or(|before| before.sha256 != reading.sha256);
        changed
            .extend((differs && (state.watching || !entry.verdicts.is_empty())).then_some(place));
        entry.reading = Some(reading);
    }
    rerun(state, changed)
}

/// Runs these first, and then what the run that they replace had not got to.
pub fn rerun(state: &mut State, mut cases: Vec<CaseRef>) -> Option<Effect> {
    if cases.is_empty() || state.binaries.is_empty() {
        return None;
    }
    let unfinished = state.list.entries.iter().filter(|entry| {
        !matches!(entry.progress, Progress::Idle)
            && cases.iter().all(|case| case.name != entry.name)
    });
    cases.extend(places(unfinished));
    run(state, cases)
}

pub fn binary_changed(state: &mut State) -> Option<Effect> {
    let mut entries: Vec<&Entry> = state
        .list
        .entries
        .iter()
        .filter(|entry| entry.has_failed())
        .collect();
    entries.extend(state.list.found().filter(|entry| !entry.has_failed()));
    let cases = places(entries.into_iter());
    (state.watching && !cases.is_empty())
        .then(|| run(state, cases))
        .flatten()
}
