//! The words for what became of a case.

use crate::explorer::state::Entry;
use crate::run::{Change, Status};

pub struct StatusWord {
    pub word: &'static str,
    pub holds_for: fn(&Entry) -> bool,
}

pub static STATUS_WORDS: [StatusWord; 11] = [
    status("failed", Entry::has_failed),
    status("passed", has_passed),
    status("known", |entry| has_status(entry, Status::Xfail)),
    status("now-pass", Entry::now_passes),
    status("skipped", |entry| has_status(entry, Status::Skipped)),
    status("not-run", has_not_run),
    status("unfinished", |entry| has_status(entry, Status::Unfinished)),
    status("flaky", |entry| has_status(entry, Status::Flaky)),
    status("fixed", |entry| entry.change() == Some(Change::Fixed)),
    status("broke", |entry| entry.change() == Some(Change::Broke)),
    status("stale", |entry| entry.staleness.is_some()),
];

const fn status(word: &'static str, holds_for: fn(&Entry) -> bool) -> StatusWord {
    StatusWord { word, holds_for }
}

pub fn named(word: &str) -> Option<&'static StatusWord> {
    let mut statuses = STATUS_WORDS.iter();
    statuses.find(|status| status.word.eq_ignore_ascii_case(word))
}

fn has_status(entry: &Entry, status: Status) -> bool {
    entry.verdicts.iter().any(|one| one.status == status)
}

/// When binaries are compared, with all of them and without a difference.
fn has_passed(entry: &Entry) -> bool {
    let is_all_passes = entry.verdicts.iter().all(|one| one.status == Status::Pass);
    !entry.verdicts.is_empty() && is_all_passes && !entry.has_failed()
}

fn has_not_run(entry: &Entry) -> bool {
    let mut verdicts = entry.verdicts.iter();
    verdicts.all(|one| one.status == Status::NotRun)
}
