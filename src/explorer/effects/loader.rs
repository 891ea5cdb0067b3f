//! Reading cases and remembered results, off the screen's thread.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::queue::EventSender;
use crate::author::ignored_files;
use crate::corpus::{CaseRef, Corpus};
use crate::disk::TreePath;
use crate::explorer::message::{ChangedCase, Message};
use crate::explorer::state::{LoadedCase, State, Verdict};
use crate::record::{Memory, Remembered};
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

const CASES_PER_MESSAGE: usize = 200;
const RESULTS_PER_MESSAGE: usize = 20;

pub fn load_in_background(
    state: &State,
    corpus: &Arc<Corpus>,
    events: &EventSender,
) -> io::Result<()> {
    // A record brings its own cases and results.
    if state.origin.recorded_with.is_some() {
        return Ok(());
    }
    if !state.is_comparing()
        && let Some(memory) = Memory::of(&corpus.folder)
    {
        let events = events.clone();
        spawn_thread(move || load_memory(&memory, &events))?;
    }
    let entries = state.list.entries().iter();
    let cases: Vec<CaseRef> = entries.filter_map(|one| one.case_ref.clone()).collect();
    let corpus = Arc::clone(corpus);
    let events = events.clone();
    spawn_thread(move || load_cases(&corpus, &cases, &events))?;
    Ok(())
}

fn load(case_ref: &CaseRef, ignored: &[TreePath]) -> LoadedCase {
    LoadedCase::on_disk(Arc::new(case_ref.load()), case_ref, ignored)
}

fn load_cases(corpus: &Corpus, cases: &[CaseRef], events: &EventSender) {
    // The screen shows the first, which should not wait for Git.
    if let Some(first) = cases.first() {
        events.send(Message::CasesLoaded(vec![load(first, &[])]));
    }
    let ignored = ignored_files(corpus, &CancelToken::default());
    for batch in cases.chunks(CASES_PER_MESSAGE) {
        let loaded = batch.iter().map(|case_ref| load(case_ref, &ignored));
        if !events.send(Message::CasesLoaded(loaded.collect())) {
            return;
        }
    }
}

/// Sends the statuses at once, and then the details, those of failures first.
fn load_memory(memory: &Memory, events: &EventSender) {
    let statuses = memory.statuses();
    let mut verdicts = BTreeMap::new();
    for (name, remembered) in &statuses {
        verdicts.insert(name.clone(), status_only(remembered));
    }
    events.send(Message::Remembered(verdicts));

    let mut results: Vec<_> = memory.details(&statuses).into_values().collect();
    results.sort_by_key(|result| result.status.held());
    let mut batch = BTreeMap::new();
    for result in results {
        let name = result.case.name.clone();
        let binary_sha256 = statuses
            .get(&name)
            .and_then(|one| one.binary_sha256.clone());
        batch.insert(name, Verdict::new(result, binary_sha256));
        if batch.len() == RESULTS_PER_MESSAGE {
            events.send(Message::Remembered(std::mem::take(&mut batch)));
        }
    }
    events.send(Message::Remembered(batch));
}

fn status_only(remembered: &Remembered) -> Verdict {
    Verdict {
        status: remembered.status,
        millis: remembered.millis,
        case_sha256: remembered.case_sha256.clone(),
        binary_sha256: remembered.binary_sha256.clone(),
        is_recorded: false,
        details: None,
    }
}

/// For cases that may have changed on disk.
pub fn reload(corpus: &Corpus, cases: Vec<CaseRef>, removed: Vec<String>, events: &EventSender) {
    let ignored = ignored_files(corpus, &CancelToken::default());
    let mut changed = Vec::new();
    for case_ref in cases {
        let loaded = load(&case_ref, &ignored);
        changed.push(ChangedCase { case_ref, loaded });
    }
    events.send(Message::CasesChanged { changed, removed });
}
