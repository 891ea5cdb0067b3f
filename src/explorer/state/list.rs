//! The list of cases: which of them are listed, in which order, and which is selected.

use super::counts::Counts;
use super::filter::Filter;
use super::groups::{self, Group, GroupKey, Order};
use super::rows::{Node, Rows, Selected};
use super::{Direction, Entry};
use crate::binary::Binary;
use crate::corpus::CaseRef;
use crate::observation::EnvId;
use crate::run::{Change, Status};

#[derive(Default)]
pub struct CaseList {
    /// In name order.
    entries: Vec<Entry>,
    counts: Counts,
    /// A result from a binary with another digest is stale.
    binary_digests: Vec<Option<String>>,
    /// So is one from another environment. It is set before there is any result.
    pub env: EnvId,
    filter: Filter,
    shown: Shown,
    /// What the filter finds, the best first. Kept, because results arrive more often than keys.
    found: Vec<usize>,
    order: Order,
    /// Of all the entries. `None` if one has changed since they were worked out.
    groups: Option<Vec<Group>>,
    rows: Rows,
    /// The case that the user last moved to, which another order may have folded away.
    chosen: Option<String>,
    /// Until the user moves among the groups, and again once the selected one has gone, the
    /// selection stays on whichever is first.
    has_moved: bool,
}

/// Which of the cases that the filter finds are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shown {
    #[default]
    All,
    Failures,
    /// Those that broke, and then those that were fixed.
    Changes,
}

#[derive(Clone, Copy)]
pub enum ListRow<'a> {
    Group(&'a Group),
    /// With the group that it is listed under.
    Case(&'a Entry, Option<&'a Group>),
}

/// While this stays the same, an entry keeps its place in the list.
#[derive(PartialEq)]
struct Standing {
    result_revision: u64,
    status: Option<Status>,
    change: Option<Change>,
    case_sha256: Option<String>,
}

impl Standing {
    fn of(entry: &Entry) -> Self {
        Self {
            result_revision: entry.result_revision,
            status: entry.verdicts.first().map(|verdict| verdict.status),
            change: entry.change(),
            case_sha256: entry.loaded.as_ref().map(|loaded| loaded.sha256.clone()),
        }
    }
}

impl Shown {
    fn includes(self, entry: &Entry) -> bool {
        match self {
            Self::All => true,
            Self::Failures => entry.has_failed(),
            Self::Changes => entry.change().is_some(),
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
        list.arrange(&Selected::default(), None);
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
        let before = Standing::of(entry);
        change(entry);
        if Standing::of(entry) != before {
            self.groups = None;
        }
        entry.staleness = entry.find_staleness(&self.binary_digests, &self.env);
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
        self.groups = None;
        for entry in &mut self.entries {
            self.counts.remove(entry);
            entry.staleness = entry.find_staleness(&self.binary_digests, &self.env);
            self.counts.add(entry);
        }
    }

    /// Keeps the selection on the same case. A recorded case is never removed.
    pub fn add_and_remove(&mut self, added: Vec<CaseRef>, removed: &[String]) {
        let mut selected = self.rows.selected();
        let selected_name = selected.entry.map(|index| self.entries[index].name.clone());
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
        selected.entry = selected_name.and_then(|name| self.index_of(&name));
        self.groups = None;
        self.find(self.filter.text().to_owned());
        self.arrange(&selected, None);
    }
}

/// Filtering and grouping.
impl CaseList {
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    pub fn shown(&self) -> Shown {
        self.shown
    }

    pub fn is_filtered(&self) -> bool {
        !self.filter.text().is_empty() || self.shown != Shown::All
    }

    pub fn set_filter(&mut self, filter: String) {
        self.find(filter);
        self.arrange(&self.rows.selected(), None);
    }

    fn find(&mut self, filter: String) {
        self.filter = Filter::new(filter, &self.entries);
        self.found = self.filter.find(&self.entries, None);
    }

    pub fn show(&mut self, shown: Shown) {
        self.shown = shown;
        self.apply_filters();
    }

    pub fn apply_filters(&mut self) {
        self.set_filter(self.filter.text().to_owned());
    }

    /// Lists the cases as their results now have it. The selected case stays while it is selected.
    pub fn follow_results(&mut self) {
        if self.groups.is_none() {
            self.rearrange();
        }
    }

    /// What both filters let through, whether or not its group is folded.
    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        let passes = |entry: &&Entry| self.shown.includes(entry);
        let current = self.current().filter(|entry| !passes(entry));
        let found = self.found.iter().map(|index| &self.entries[*index]);
        found.filter(passes).chain(current)
    }

    pub fn order(&self) -> Order {
        self.order
    }

    /// Groups start at the top. By name, the list returns to the case that the user last chose.
    pub fn set_order(&mut self, order: Order) {
        if self.order == Order::Name {
            self.note_choice();
        }
        (self.order, self.groups, self.rows) = (order, None, Rows::default());
        self.has_moved = false;
        let chosen = self.chosen.as_ref().filter(|_| order == Order::Name);
        let entry = chosen.and_then(|name| self.index_of(name));
        self.arrange(&Selected { entry, group: None }, None);
    }

    fn rearrange(&mut self) {
        let selected = self.rows.selected();
        if self.filter.depends_on_results() {
            self.found = self.filter.find(&self.entries, selected.entry);
        }
        self.arrange(&selected, selected.entry);
    }

    /// Works out the rows, and selects `selected` again. The entry `kept` is listed in any case.
    fn arrange(&mut self, selected: &Selected, kept: Option<usize>) {
        let entries = &self.entries;
        let passes = |index: &usize| self.shown.includes(&entries[*index]) || Some(*index) == kept;
        let mut listed: Vec<usize> = self.found.iter().copied().filter(passes).collect();
        let all_groups = self
            .groups
            .get_or_insert_with(|| self.order.groups(entries));
        // The best match and the changes come first, from whichever folder.
        let is_ranked = !self.filter.text().is_empty() || self.shown == Shown::Changes;
        if self.order == Order::Name && (all_groups.is_empty() || is_ranked) {
            if self.shown == Shown::Changes {
                listed.sort_by_key(|index| entries[*index].change());
            }
            return self.rows.set_cases(listed, selected);
        }
        let mut groups = groups::narrow(all_groups, &listed);
        if self.order == Order::Name {
            if !self.rows.set_groups(groups, selected) {
                self.rows.select_first_case();
            }
            return;
        }
        // Someone who has just fixed a case wants to go on with its cause, not with the passes.
        let is_in_cause = selected.group.as_ref().and_then(GroupKey::cause).is_some();
        if is_in_cause && kept.is_some_and(|kept| groups::has_passed(&entries[kept])) {
            self.rows.keep_selected_in(&mut groups);
        }
        self.has_moved &= self.rows.set_groups(groups, selected);
        if !self.has_moved {
            self.rows.select_row(0);
        }
    }
}

/// The rows, and the selection.
impl CaseList {
    pub fn row_count(&self) -> usize {
        self.rows.count()
    }

    pub fn group_count(&self) -> usize {
        self.groups.as_ref().map_or(0, Vec::len)
    }

    pub fn row(&self, row: usize) -> Option<ListRow<'_>> {
        Some(match self.rows.node(row)? {
            Node::Header(group) => ListRow::Group(self.rows.group(group)),
            Node::Case { entry, group } => ListRow::Case(
                &self.entries[entry],
                group.map(|group| self.rows.group(group)),
            ),
        })
    }

    pub fn has_marks(&self, group: &Group) -> bool {
        group.cases.iter().any(|case| self.entries[*case].is_marked)
    }

    pub fn is_folded(&self, group: &Group) -> bool {
        self.rows.is_folded(group)
    }

    pub fn selected_row(&self) -> usize {
        self.rows.selected_row()
    }

    /// The case that the panes show: the selected one, or the first of the selected group.
    pub fn current(&self) -> Option<&Entry> {
        Some(&self.entries[self.rows.current()?])
    }

    /// The group whose header is selected.
    pub fn selected_group(&self) -> Option<&Group> {
        self.rows.selected_group()
    }

    /// The group under which the current case is listed.
    pub fn current_group(&self) -> Option<&Group> {
        self.rows.current_group()
    }

    /// The indices of the selected case, or of the listed cases in the selected group.
    pub fn selected_indices(&self) -> Vec<usize> {
        match self.selected_group() {
            Some(group) => group.cases.clone(),
            None => Vec::from_iter(self.rows.current()),
        }
    }

    pub fn select_row(&mut self, row: usize) {
        self.rows.select_row(row);
        self.moved();
    }

    /// Selects the header of the selected case's group.
    pub fn select_header(&mut self) {
        self.rows.select_header();
        self.moved();
    }

    /// Folds or unfolds the selected group.
    pub fn set_folded(&mut self, is_folded: bool) {
        self.rows.set_folded(is_folded);
        self.moved();
    }

    /// If a header is selected, unfolds its group and selects its first case.
    pub fn enter_group(&mut self) {
        if self.selected_group().is_some() {
            self.rows.enter_group();
            self.moved();
        }
    }

    /// Goes round to the next failure, and unfolds its group. Returns whether there is any.
    pub fn select_next_failure(&mut self, direction: Direction) -> bool {
        let has_failed = |entry: usize| self.entries[entry].has_failed();
        let is_found = self.rows.select_next(direction, has_failed);
        self.moved();
        is_found
    }

    /// The case that was selected before may have been listed only for that reason.
    fn moved(&mut self) {
        self.has_moved = true;
        let may_have_kept = self.shown != Shown::All || self.order == Order::Cause;
        if may_have_kept || self.filter.depends_on_results() {
            self.rearrange();
        }
        self.note_choice();
    }

    fn note_choice(&mut self) {
        self.chosen = self.current().map(|entry| entry.name.clone());
    }
}
