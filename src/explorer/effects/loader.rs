//! Reading cases, off the screen's thread.

use std::io;
use std::sync::Arc;

use super::queue::EventSender;
use crate::author::Linter;
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::message::{ChangedCase, Message};
use crate::explorer::state::{LoadedCase, State, Warning};
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

const CASES_PER_MESSAGE: usize = 200;

pub fn load_in_background(
    state: &State,
    corpus: &Arc<Corpus>,
    events: &EventSender,
) -> io::Result<()> {
    let entries = state.list.entries().iter();
    let cases: Vec<CaseRef> = entries.filter_map(|one| one.case_ref.clone()).collect();
    let corpus = Arc::clone(corpus);
    let events = events.clone();
    spawn_thread(move || load_cases(&corpus, &cases, &events))?;
    Ok(())
}

fn load(case_ref: &CaseRef, linter: &Linter) -> LoadedCase {
    LoadedCase::on_disk(Arc::new(case_ref.load()), case_ref, linter)
}

fn load_cases(corpus: &Corpus, cases: &[CaseRef], events: &EventSender) {
    // The screen shows the first, which should not wait for Git.
    if let Some(first) = cases.first() {
        events.send(Message::CasesLoaded(vec![load(first, &Linter::default())]));
    }
    if let Some(skipped) = corpus.skipped_notice() {
        events.send(Message::Warning(Warning::AboutCorpus(skipped)));
    }
    let linter = Linter::of(corpus, &CancelToken::default());
    for batch in cases.chunks(CASES_PER_MESSAGE) {
        let loaded = batch.iter().map(|case_ref| load(case_ref, &linter));
        if !events.send(Message::CasesLoaded(loaded.collect())) {
            return;
        }
    }
}

/// For cases that may have changed on disk.
pub fn reload(corpus: &Corpus, cases: Vec<CaseRef>, removed: Vec<String>, events: &EventSender) {
    let linter = Linter::of(corpus, &CancelToken::default());
    let mut changed = Vec::new();
    for case_ref in cases {
        let loaded = load(&case_ref, &linter);
        changed.push(ChangedCase { case_ref, loaded });
    }
    events.send(Message::CasesChanged { changed, removed });
}
