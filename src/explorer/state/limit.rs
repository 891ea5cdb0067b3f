//! The limits on how much output the explorer holds.

use std::cmp::Reverse;

use super::{CaseList, Entry};
use crate::run::Status;

/// For the output, files and diffs of all the results together.
pub const MOST_DETAIL_BYTES: usize = 256 << 20;
/// Dropping goes a little further than it must, so that it is not needed after every result.
const DETAIL_BYTES_AFTER_DROPPING: usize = MOST_DETAIL_BYTES / 8 * 7;

/// How much a case's details are missed when they are gone, from least to most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Usefulness {
    Pass,
    KnownFailure,
    Failure,
}

fn usefulness(entry: &Entry) -> Usefulness {
    if entry.has_failed() {
        Usefulness::Failure
    } else if entry.verdicts.iter().all(|one| one.status == Status::Xfail) {
        Usefulness::KnownFailure
    } else {
        Usefulness::Pass
    }
}

/// Drops the least useful details, the largest first, but never those of the selected case.
pub fn limit_details(list: &mut CaseList) {
    if list.counts().detail_bytes <= MOST_DETAIL_BYTES {
        return;
    }
    let entries = list.entries();
    let selected = list.current().and_then(|entry| list.index_of(&entry.name));
    // From the end, because a user works through the list from its start.
    let mut candidates: Vec<usize> = (0..entries.len()).rev().collect();
    candidates.retain(|index| Some(*index) != selected && entries[*index].held_bytes() > 0);
    candidates.sort_by_cached_key(|index| {
        let entry = &entries[*index];
        (usefulness(entry), Reverse(entry.held_bytes()))
    });
    for index in candidates {
        if list.counts().detail_bytes <= DETAIL_BYTES_AFTER_DROPPING {
            return;
        }
        list.change(index, Entry::drop_details);
    }
}
