//! The list of cases: which of them are listed, in which groups, and which row is selected.

use std::collections::HashSet;

use super::counts::Counts;
use super::{Direction, Entry, filter};
use crate::binary::Binary;
use crate::corpus::CaseRef;

#[derive(Default)]
pub struct CaseList {
    /// In name order.
    entries: Vec<Entry>,
    counts: Counts,
    /// A result from a binary with another digest is stale.
    binary_digests: Vec<Option<String>>,
    filter: String,
    only_failures: bool,
    /// The entries that the filter finds. Kept, because results arrive more often than keys.
    found: Vec<usize>,
    groups: Vec<Group>,
    /// Every header and every listed case, in order, as if nothing were folded.
    outline: Vec<Node>,
    /// For each row, its position in `outline`.
    rows: Vec<usize>,
    selected_row: usize,
}

/// Cases that are listed under one header. A case may be in several groups, or in none.
pub struct Group {
    pub title: String,
    pub is_folded: bool,
    names: HashSet<String>,
    /// Its entries that the filters let through.
    listed: Vec<usize>,
}

/// By indices into the list's groups and entries.
#[derive(Clone, Copy, PartialEq)]
enum Node {
    Header(usize),
    Case { entry: usize, group: Option<usize> },
}

#[derive(Clone, Copy)]
pub enum ListRow<'a> {
    Group(&'a Group),
    Case(&'a Entry),
}

impl Group {
    #[cfg_attr(not(test), expect(dead_code, reason = "no key groups the list yet"))]
    pub fn new(title: String, names: HashSet<String>) -> Self {
        Self {
            title,
            is_folded: false,
            names,
            listed: Vec::new(),
        }
    }

    pub fn case_count(&self) -> usize {
        self.listed.len()
    }
}

impl Node {
    fn entry(self) -> Option<usize> {
        match self {
            Self::Header(_) => None,
            Self::Case { entry, .. } => Some(entry),
        }
    }

    fn group(self) -> Option<usize> {
        match self {
            Self::Header(group) => Some(group),
            Self::Case { group, .. } => group,
        }
    }
}

/// The cases.
impl CaseList {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut list = Self {
            found: (0..entries.len()).collect(),
            entries,
            ..Self::default()
        };
        for entry in &list.entries {
            list.counts.add(entry);
        }
        list.arrange(None, None);
        list
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.search(name).ok()
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.entries
            .binary_search_by(|entry| entry.name.as_str().cmp(name))
    }

    /// The one way to change an entry, so that the counts and the panes follow it.
    pub fn change(&mut self, index: usize, change: impl FnOnce(&mut Entry)) {
        let entry = &mut self.entries[index];
        self.counts.remove(entry);
        change(entry);
        entry.staleness = entry.find_staleness(&self.binary_digests);
        entry.revision += 1;
        self.counts.add(entry);
    }

    pub fn change_where(&mut self, applies: impl Fn(&Entry) -> bool, change: impl Fn(&mut Entry)) {
        for index in 0..self.entries.len() {
            if applies(&self.entries[index]) {
                self.change(index, &change);
            }
        }
    }

    pub(super) fn set_binaries(&mut self, binaries: &[Binary]) {
        self.binary_digests = binaries.iter().map(|one| one.sha256.clone()).collect();
        for entry in &mut self.entries {
            self.counts.remove(entry);
            entry.staleness = entry.find_staleness(&self.binary_digests);
            self.counts.add(entry);
        }
    }

    /// Keeps the selection on the same case. A recorded case is never removed.
    pub fn add_and_remove(&mut self, added: Vec<CaseRef>, removed: &[String]) {
        let mut selected = self.selected_node();
        let current_name = self.current().map(|entry| entry.name.clone());
        let is_gone = |entry: &mut Entry| removed.contains(&entry.name) && !entry.is_recorded();
        for entry in self.entries.extract_if(.., is_gone) {
            self.counts.remove(&entry);
        }
        for case_ref in added {
            if let Err(index) = self.search(&case_ref.name) {
                let entry = Entry::new(case_ref);
                self.counts.add(&entry);
                self.entries.insert(index, entry);
            }
        }
        if let Some(name) = current_name {
            let group = selected.and_then(Node::group);
            let index = self.index_of(&name);
            selected = index.map(|entry| Node::Case { entry, group });
        }
        self.found = filter::find(&self.entries, &self.filter);
        self.arrange(selected, None);
    }
}

/// Filtering and grouping.
impl CaseList {
    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn shows_only_failures(&self) -> bool {
        self.only_failures
    }

    pub fn is_filtered(&self) -> bool {
        !self.filter.is_empty() || self.only_failures
    }

    pub fn set_filter(&mut self, filter: String) {
        self.filter = filter;
        self.apply_filters();
    }

    pub fn set_only_failures(&mut self, only_failures: bool) {
        self.only_failures = only_failures;
        self.apply_filters();
    }

    pub fn apply_filters(&mut self) {
        self.found = filter::find(&self.entries, &self.filter);
        self.arrange(self.selected_node(), None);
    }

    /// Lists the failures as they are now. A case that no longer fails stays while it is selected.
    pub fn follow_results(&mut self) {
        if self.only_failures {
            self.rearrange();
        }
    }

    /// What the filter's text finds, failed or not.
    pub fn found(&self) -> impl Iterator<Item = &Entry> {
        self.found.iter().map(|index| &self.entries[*index])
    }

    /// What both filters let through, whether or not its group is folded.
    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        let passes = |entry: &&Entry| !self.only_failures || entry.has_failed();
        let current = self.current().filter(|entry| !passes(entry));
        self.found().filter(passes).chain(current)
    }

    /// The cases that are in no group are listed after the groups.
    #[cfg_attr(not(test), expect(dead_code, reason = "no key groups the list yet"))]
    pub fn set_groups(&mut self, groups: Vec<Group>) {
        let current = self.selected_node().and_then(Node::entry);
        self.groups = groups;
        let selected = current.map(|entry| Node::Case { entry, group: None });
        self.arrange(selected, current);
    }

    fn rearrange(&mut self) {
        let selected = self.selected_node();
        self.arrange(selected, selected.and_then(Node::entry));
    }

    /// Works out the rows, and selects `selected` again. The entry `kept` need not be a failure.
    fn arrange(&mut self, selected: Option<Node>, kept: Option<usize>) {
        let passes = |index: &usize| {
            !self.only_failures || self.entries[*index].has_failed() || Some(*index) == kept
        };
        let listed: Vec<usize> = self.found.iter().copied().filter(passes).collect();
        self.outline.clear();
        let mut is_grouped = vec![false; self.entries.len()];
        for (index, group) in self.groups.iter_mut().enumerate() {
            let is_member = |entry: &usize| group.names.contains(&self.entries[*entry].name);
            group.listed = listed.iter().copied().filter(is_member).collect();
            if !group.listed.is_empty() {
                self.outline.push(Node::Header(index));
            }
            for &entry in &group.listed {
                is_grouped[entry] = true;
                let group = Some(index);
                self.outline.push(Node::Case { entry, group });
            }
        }
        for entry in listed.into_iter().filter(|entry| !is_grouped[*entry]) {
            self.outline.push(Node::Case { entry, group: None });
        }
        let position = selected.and_then(|node| self.position_of(node));
        self.fold_and_select(position.unwrap_or(0));
    }

    /// A case that has left its group is found wherever it is now.
    fn position_of(&self, wanted: Node) -> Option<usize> {
        let exact = self.outline.iter().position(|node| *node == wanted);
        let is_same_case = |node: &Node| wanted.entry().is_some() && node.entry() == wanted.entry();
        exact.or_else(|| self.outline.iter().position(is_same_case))
    }

    /// Selects this position in the outline or, if it is folded away, its header.
    fn fold_and_select(&mut self, position: usize) {
        let positions = 0..self.outline.len();
        let has_row = |position: &usize| !self.is_folded_away(self.outline[*position]);
        self.rows = positions.filter(has_row).collect();
        self.select_position(position);
    }

    fn is_folded_away(&self, node: Node) -> bool {
        node.entry().is_some() && node.group().is_some_and(|one| self.groups[one].is_folded)
    }
}

/// The rows, and the selection.
impl CaseList {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn is_grouped(&self) -> bool {
        !self.groups.is_empty()
    }

    pub fn row(&self, row: usize) -> Option<ListRow<'_>> {
        Some(match self.outline[*self.rows.get(row)?] {
            Node::Header(group) => ListRow::Group(&self.groups[group]),
            Node::Case { entry, .. } => ListRow::Case(&self.entries[entry]),
        })
    }

    pub fn selected_row(&self) -> usize {
        self.selected_row
    }

    fn selected_node(&self) -> Option<Node> {
        Some(self.outline[*self.rows.get(self.selected_row)?])
    }

    /// The selected case. `None` if a group's header is selected, or nothing is listed.
    pub fn current(&self) -> Option<&Entry> {
        Some(&self.entries[self.selected_node()?.entry()?])
    }

    pub fn selected_group(&self) -> Option<&Group> {
        match self.row(self.selected_row)? {
            ListRow::Group(group) => Some(group),
            ListRow::Case(_) => None,
        }
    }

    /// The indices of the selected case, or of the listed cases in the selected group.
    pub fn selected_indices(&self) -> Vec<usize> {
        match self.selected_node() {
            Some(Node::Header(group)) => self.groups[group].listed.clone(),
            Some(Node::Case { entry, .. }) => vec![entry],
            None => Vec::new(),
        }
    }

    pub fn select_row(&mut self, row: usize) {
        if let Some(position) = self.rows.get(row) {
            self.move_to(*position);
        }
    }

    fn move_to(&mut self, position: usize) {
        let was_only_kept = self.current().is_some_and(|entry| !entry.has_failed());
        let node = self.outline[position];
        if self.is_folded_away(node)
            && let Some(group) = node.group()
        {
            self.groups[group].is_folded = false;
            self.fold_and_select(position);
        }
        self.select_position(position);
        if was_only_kept {
            self.follow_results();
        }
    }

    fn select_position(&mut self, position: usize) {
        let rows_up_to_it = self.rows.partition_point(|own| *own <= position);
        self.selected_row = rows_up_to_it.saturating_sub(1);
    }

    /// Selects the header of the selected case's group.
    pub fn select_header(&mut self) {
        let group = self.selected_node().and_then(Node::group);
        if let Some(position) = group.and_then(|group| self.position_of(Node::Header(group))) {
            self.move_to(position);
        }
    }

    /// Folds or unfolds the selected group.
    pub fn set_folded(&mut self, is_folded: bool) {
        if let Some(Node::Header(group)) = self.selected_node() {
            self.groups[group].is_folded = is_folded;
            self.fold_and_select(self.rows[self.selected_row]);
        }
    }

    /// Goes round to the next failure, and unfolds its group. Returns whether there is any.
    pub fn select_next_failure(&mut self, direction: Direction) -> bool {
        let Some(&start) = self.rows.get(self.selected_row) else {
            return false;
        };
        let length = self.outline.len();
        for distance in 1..=length {
            let position = direction.around(start, distance, length);
            let entry = self.outline[position].entry();
            if entry.is_some_and(|entry| self.entries[entry].has_failed()) {
                self.move_to(position);
                return true;
            }
        }
        false
    }
}
