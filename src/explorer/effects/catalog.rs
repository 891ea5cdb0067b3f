//! Reading cases and remembered results, off the screen's thread.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::Outbox;
use crate::author::ignored_files;
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::message::Message;
use crate::explorer::state::{Reading, State, Verdict};
use crate::record::{Memory, Remembered};
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

/// The first is what the screen shows, and so is sent early.
const FIRST_BATCH: usize = 1;
const BATCH: usize = 200;

fn read(place: &CaseRef, ignored: &[crate::disk::TreePath]) -> Reading {
    Reading::new(Arc::new(place.load()), Some((place, ignored)))
}

pub fn read_in_background(
    state: &State,
    corpus: Option<Arc<Corpus>>,
    outbox: Outbox,
) -> io::Result<()> {
    let Some(corpus) = corpus.filter(|_| state.origin.recorded_with.is_none()) else {
        return Ok(());
    };
    let places: Vec<CaseRef> = state
        .list
        .entries
        .iter()
        .filter_map(|entry| entry.place.clone())
        .collect();
    if let Some(memory) = Memory::of(&corpus.folder).filter(|_| !state.is_comparing()) {
        let outbox = outbox.clone();
        spawn_thread(move || recall(&memory, &outbox))?;
    }
    let reading = spawn_thread(move || {
        let send = |batch: &[CaseRef], ignored: &[_]| {
            outbox.send(Message::Read(
                batch.iter().map(|place| read(place, ignored)).collect(),
            ))
        };
        send(&places[..places.len().min(FIRST_BATCH)], &[]);
        let ignored = ignored_files(&corpus, &CancelToken::default());
        places.chunks(BATCH).all(|batch| send(batch, &ignored))
    });
    reading.map(drop)
}

/// The statuses at once, and the details when they have been read.
fn recall(memory: &Memory, outbox: &Outbox) {
    let statuses = memory.statuses();
    let bare = |remembered: &Remembered| Verdict {
        status: remembered.status,
        millis: remembered.millis,
        case_sha256: remembered.case_sha256.clone(),
        binary_sha256: remembered.binary_sha256.clone(),
        is_recorded: false,
        inspection: None,
    };
    outbox.send(Message::Remembered(
        statuses
            .iter()
            .map(|(name, remembered)| (name.clone(), bare(remembered)))
            .collect(),
    ));
    let mut details: Vec<_> = memory.details(&statuses).into_iter().collect();
    details.sort_by_key(|(_, result)| result.status.held());
    let mut details = details.into_iter().peekable();
    while details.peek().is_some() {
        let full = |(name, result): (String, _)| {
            Some((
                name.clone(),
                Verdict::new(result, statuses.get(&name)?.binary_sha256.clone()),
            ))
        };
        outbox.send(Message::Remembered(
            details
                .by_ref()
                .take(BATCH / 10)
                .filter_map(full)
                .collect::<BTreeMap<_, _>>(),
        ));
    }
}

pub fn reread(corpus: &Corpus, places: Vec<CaseRef>, removed: Vec<String>, outbox: &Outbox) {
    let ignored = ignored_files(corpus, &CancelToken::default());
    outbox.send(Message::Changed {
        readings: places
            .iter()
            .map(|place| (place.clone(), read(place, &ignored)))
            .collect(),
        removed,
    });
}
