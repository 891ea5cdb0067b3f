//! The state that the explorer opens with. No case is read yet, so the first frame comes at once.

use std::collections::HashMap;
use std::sync::Arc;

use crate::corpus::{CaseRef, Origin as CorpusOrigin};
use crate::explorer::state::{CaseList, Entry, Origin, Reading, State, Verdict};
use crate::explorer::{Launch, Source};
use crate::record::Merged;

pub fn state(launch: Launch) -> State {
    let corpus = launch.corpus.as_deref();
    let folder = corpus
        .filter(|corpus| corpus.origin == CorpusOrigin::Folder)
        .map(|corpus| corpus.folder.to_string_lossy().into_owned());
    let mut state = State {
        has_colour: launch.has_colour,
        binaries: launch.binaries,
        verdict_flags: launch.verdict_flags,
        ..State::default()
    };
    match launch.source {
        Source::Corpus {
            cases,
            is_everything,
        } => {
            state.origin = Origin {
                label: corpus.map(|corpus| corpus.label()).unwrap_or_default(),
                folder,
                takes_new_cases: is_everything,
                ..Origin::default()
            };
            state.list = CaseList::new(cases.into_iter().map(Entry::at).collect());
        }
        Source::Record {
            label,
            merged,
            binary: requested,
        } => {
            state.origin = Origin {
                label,
                folder,
                takes_new_cases: false,
                recorded_with: Some(merged.info.binary.clone()),
                cautions: merged
                    .warnings
                    .iter()
                    .map(|caution| format!("Caution: {caution}."))
                    .collect(),
            };
            state.list = CaseList::new(recorded_entries(
                *merged,
                corpus
                    .and_then(|corpus| corpus.cases().ok())
                    .unwrap_or_default(),
            ));
            state.untried_binary = Some(requested);
        }
    }
    state
}

fn recorded_entries(merged: Merged, at_hand: Vec<CaseRef>) -> Vec<Entry> {
    let mut at_hand: HashMap<String, CaseRef> = at_hand
        .into_iter()
        .map(|place| (place.name.clone(), place))
        .collect();
    let entry = |result: crate::run::CaseResult| Entry {
        name: result.case.name.clone(),
        place: at_hand.remove(&result.case.name),
        reading: Some(Reading::new(Arc::clone(&result.case), None)),
        verdicts: vec![Verdict {
            is_recorded: true,
            ..Verdict::new(result, merged.info.binary.sha256.clone())
        }],
        ..Entry::default()
    };
    merged
        .results
        .iter()
        .filter_map(|stored| stored.load().ok())
        .map(entry)
        .collect()
}
