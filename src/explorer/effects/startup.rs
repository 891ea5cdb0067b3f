//! The state that the explorer opens with. No case is read yet, so the first frame comes at once.

use std::collections::HashMap;

use super::stored::unread_verdict;
use crate::compare::Criterion;
use crate::corpus::{self, CaseRef, Corpus};
use crate::explorer::state::{
    Baseline, Earlier, Entry, InForce, Origin, ResultSource, Shown, State, Warning,
};
use crate::explorer::{Launch, Source};
use crate::record::{Merged, Since};

pub fn initial_state(launch: Launch) -> State {
    let corpus = launch.corpus.as_deref();
    let mut origin = Origin::default();
    if let Some(corpus) = corpus
        && corpus.origin == corpus::Origin::Folder
    {
        origin.folder = Some(corpus.folder.to_string_lossy().into_owned());
    }
    origin.is_own_corpus = !corpus.is_some_and(Corpus::is_for_git_a2a);
    let entries = match launch.source {
        Source::Corpus {
            cases,
            is_everything,
        } => {
            origin.label = corpus.map(Corpus::label).unwrap_or_default();
            origin.takes_new_cases = is_everything;
            cases.into_iter().map(Entry::new).collect()
        }
        Source::Record { label, merged } => {
            origin.label = label;
            origin.recorded_with = Some(merged.info.binary.clone());
            origin.warnings = merged.warnings.iter().map(ToString::to_string).collect();
            origin.binary_changed = merged.completeness.binary_changed;
            recorded_entries(&merged, corpus)
        }
    };
    let mut state = State::new(origin, entries, launch.binaries);
    state.list.env = launch.options.env_id();
    state.watch_paths = launch.watch_paths;
    state.has_colour = launch.has_colour;
    state.verdict_flags = launch.verdict_flags;
    state.untried_binary = launch.untried_binary;
    state.reference.untried = launch.untried_reference;
    if let Some(file) = launch.project_file {
        state.inform(format!("Using {file}."));
    }
    state.reference.binary = launch.reference;
    if let Some(since) = &launch.since {
        count_from(since, &mut state);
    }
    state.known.in_force = InForce {
        // A list that cannot be read is reported when the cases run.
        list: launch.known.named_list().ok().flatten(),
        policy: launch.known,
    };
    if let Some(notice) = launch.notice {
        state.add_warning(Warning::AboutRun(notice));
    }
    state.criterion = launch.criterion;
    if launch.criterion == Criterion::Verdicts {
        state.list.show(Shown::Failures);
    }
    state
}

fn count_from(since: &Since, state: &mut State) {
    state.baseline = Baseline::Record;
    state.origin.since_with = Some(since.merged.info.binary.clone());
    let is_in_record = |entry: &Entry| since.result(&entry.name).is_some();
    if !state.list.entries().iter().any(is_in_record) {
        state.add_warning(Warning::AboutCorpus(since.unrelated_notice()));
    }
    state.list.change_where(is_in_record, |entry| {
        entry.earlier = since.result(&entry.name).map(|result| Earlier {
            verdict: unread_verdict(result, ResultSource::Earlier),
            is_counted: false,
        });
    });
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
