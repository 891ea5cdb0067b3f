//! The groups that the cases fall into, by folder, by cause or by tag.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::{Details, Entry};
use crate::corpus::split_name;
use crate::run::Status;
use crate::verdict::{Cause, CauseId, Symptoms, group_by_cause};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    #[default]
    Name,
    Cause,
    Tag,
}

/// Cases that are listed under one header.
#[derive(Clone)]
pub struct Group {
    pub key: GroupKey,
    /// Empty unless it is a cause.
    pub summary: String,
    /// Of all its cases, whatever the filters hide.
    pub score: Score,
    /// How many of its cases the filters let through.
    pub size: usize,
    /// Indices of entries. In a cause, the simplest case comes first.
    pub(super) cases: Vec<usize>,
}

/// What a group stands for. It stays the same while cases join and leave.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GroupKey {
    Cause(CauseId),
    /// Failed in a stored run, which is still being read.
    Unread,
    /// Failed, and no more was kept of the result. Or broken, and not run.
    Unexplained,
    /// The binaries differ, though none fails the case.
    Differing,
    /// Listed as known failures, and passed.
    NowPassing,
    /// The cause of known failures.
    KnownCause(CauseId),
    /// Known failures whose cause is not at hand.
    Known,
    /// Passed or, if binaries are compared, the same for all.
    Passed,
    Skipped,
    NotRun,
    Tag(String),
    Untagged,
    /// By its path in the corpus. The top, whose path is empty, has no header.
    Folder(String),
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
}

impl Order {
    pub fn next(self) -> Self {
        match self {
            Self::Name => Self::Cause,
            Self::Cause => Self::Tag,
            Self::Tag => Self::Name,
        }
    }

    /// By name they are the folders, if there are any. By tag, a case may be in several.
    pub(super) fn groups(self, entries: &[Entry]) -> Vec<Group> {
        match self {
            Self::Name if !entries.iter().any(|one| one.name.contains('/')) => Vec::new(),
            Self::Name => by_key(entries, folder),
            Self::Cause => by_cause(entries),
            Self::Tag => by_key(entries, tags),
        }
    }
}

impl GroupKey {
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_))
    }

    pub(super) fn has_header(&self) -> bool {
        !matches!(self, Self::Folder(path) if path.is_empty())
    }

    pub fn cause(&self) -> Option<CauseId> {
        match self {
            Self::Cause(id) | Self::KnownCause(id) => Some(*id),
            _ => None,
        }
    }
}

impl Group {
    fn new(key: GroupKey, cases: Vec<usize>, entries: &[Entry]) -> Self {
        let count = |is: fn(&Entry) -> bool| cases.iter().filter(|one| is(&entries[**one])).count();
        Self {
            key,
            summary: String::new(),
            score: Score {
                total: cases.len(),
                passed: count(has_passed),
                failed: count(Entry::has_failed),
            },
            size: cases.len(),
            cases,
        }
    }

    /// Failures come first and passes last. Among causes, the largest comes first.
    fn rank(&self) -> (u8, Reverse<usize>) {
        match self.key {
            GroupKey::Cause(_) => (0, Reverse(self.size)),
            GroupKey::KnownCause(_) => (2, Reverse(self.size)),
            _ if self.key < GroupKey::Known => (1, Reverse(0)),
            _ => (3, Reverse(0)),
        }
    }
}

/// The groups with only the cases in `listed`, and without those that are then empty.
pub(super) fn narrow(groups: &[Group], listed: &[usize]) -> Vec<Group> {
    let listed: HashSet<&usize> = listed.iter().collect();
    let mut narrowed = groups.to_vec();
    for group in &mut narrowed {
        group.cases.retain(|case| listed.contains(case));
        group.size = group.cases.len();
    }
    narrowed.retain(|group| group.size > 0);
    narrowed.sort_by_key(Group::rank);
    narrowed
}

pub(super) fn has_passed(entry: &Entry) -> bool {
    match &entry.verdicts[..] {
        [] => false,
        [only] => only.status.held(),
        _ => !entry.has_failed(),
    }
}

fn is_known_failure(entry: &Entry) -> bool {
    matches!(&entry.verdicts[..], [only] if only.status == Status::Xfail)
}

fn by_cause(entries: &[Entry]) -> Vec<Group> {
    let mut groups = causes(entries, Entry::has_failed, GroupKey::Cause);
    groups.extend(causes(entries, is_known_failure, GroupKey::KnownCause));
    groups.extend(by_key(entries, |entry| {
        Vec::from_iter(without_cause(entry))
    }));
    groups
}

/// `None` for a case that has a cause.
fn without_cause(entry: &Entry) -> Option<GroupKey> {
    let is_failure = entry.has_failed() || is_known_failure(entry);
    let is_stored = entry
        .verdicts
        .iter()
        .any(|one| matches!(one.details, Details::Stored));
    Some(if is_failure && symptoms(entry).is_some() {
        return None;
    } else if is_known_failure(entry) {
        GroupKey::Known
    } else if is_failure && entry.is_compared() {
        GroupKey::Differing
    } else if is_failure && is_stored {
        GroupKey::Unread
    } else if is_failure {
        GroupKey::Unexplained
    } else if entry.now_passes() {
        GroupKey::NowPassing
    } else if entry.is_skipped() {
        GroupKey::Skipped
    } else if has_passed(entry) {
        GroupKey::Passed
    } else {
        GroupKey::NotRun
    })
}

fn causes(
    entries: &[Entry],
    belongs: fn(&Entry) -> bool,
    key: fn(CauseId) -> GroupKey,
) -> Vec<Group> {
    let numbered = entries.iter().enumerate().filter(|(_, one)| belongs(one));
    let cases = numbered.filter_map(|(index, entry)| Some((index, symptoms(entry)?)));
    let group = |cause: Cause| Group {
        summary: cause.summary,
        ..Group::new(key(cause.id), cause.cases, entries)
    };
    group_by_cause(cases).into_iter().map(group).collect()
}

/// Of the first binary that fails the case.
fn symptoms(entry: &Entry) -> Option<&Symptoms> {
    let failed = entry.verdicts.iter().find(|one| !one.status.held())?;
    failed.symptoms.as_deref()
}

fn folder(entry: &Entry) -> Vec<GroupKey> {
    vec![GroupKey::Folder(split_name(&entry.name).0.to_owned())]
}

fn tags(entry: &Entry) -> Vec<GroupKey> {
    let tags = entry.loaded.iter().flat_map(|loaded| &loaded.case.tags);
    let mut keys: Vec<GroupKey> = tags.cloned().map(GroupKey::Tag).collect();
    keys.sort();
    keys.dedup();
    if keys.is_empty() {
        keys.push(GroupKey::Untagged);
    }
    keys
}

fn by_key(entries: &[Entry], keys: impl Fn(&Entry) -> Vec<GroupKey>) -> Vec<Group> {
    let mut members: BTreeMap<GroupKey, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        for key in keys(entry) {
            members.entry(key).or_default().push(index);
        }
    }
    let group = |(key, cases)| Group::new(key, cases, entries);
    members.into_iter().map(group).collect()
}
