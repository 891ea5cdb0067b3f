//! The state that the explorer opens with. No case is read yet, so the first frame comes at once.

use std::collections::HashMap;

use super::stored::unread_verdict;
use crate::compare::Criterion;
use crate::corpus::{self, CaseRef, Corpus};
use crate::explorer::state::{Entry, Origin, ResultSource, State};
use crate::explorer::{Launch, Source};
use crate::record::Merged;

pub fn initial_state(launch: Launch) -> State {
    let corpus = launch.corpus.as_deref();
    let mut origin = Origin::default();
    if let Some(corpus) = corpus
        && corpus.origin == corpus::Origin::Folder
    {
        origin.folder = Some(corpus.folder.to_string_lossy().into_owned());
    }
    let mut untried_binary = None;
    let entries = match launch.source {
        Source::Corpus {
            cases,
            is_everything,
        } => {
            origin.label = corpus.map(Corpus::label).unwrap_or_default();
            origin.takes_new_cases = is_everything;
            cases.into_iter().map(Entry::new).collect()
        }
        Source::Record {
            label,
            merged,
            binary,
        } => {
            origin.label = label;
            origin.recorded_with = Some(merged.info.binary.clone());
            origin.warnings = merged.warnings.iter().map(ToString::to_string).collect();
            untried_binary = Some(binary);
            recorded_entries(&merged, corpus)
        }
    };
    let mut state = State::new(origin, entries, launch.binaries);
    state.has_colour = launch.has_colour;
    state.verdict_flags = launch.verdict_flags;
    state.untried_binary = untried_binary;
    state.reference.binary = launch.reference;
    state.criterion = launch.criterion;
    if launch.criterion == Criterion::Verdicts {
        state.list.set_only_failures(true);
    }
    state
}

fn recorded_entries(merged: &Merged, corpus: Option<&Corpus>) -> Vec<Entry> {
    let mut on_disk: HashMap<String, CaseRef> = HashMap::new();
    for case_ref in corpus.and_then(|one| one.cases().ok()).unwrap_or_default() {
        on_disk.insert(case_ref.name.clone(), case_ref);
    }
    let mut entries = Vec::new();
    for result in &merged.results {
        entries.push(Entry {
            name: result.name.clone(),
            case_ref: on_disk.remove(&result.name),
            verdicts: vec![unread_verdict(result, ResultSource::Record)],
            ..Entry::default()
        });
    }
    entries
}
