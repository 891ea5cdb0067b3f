//! The rows of the list of cases: headers and cases, what is folded away, and which is selected.

use std::collections::HashSet;

use super::Direction;
use super::groups::{Group, GroupKey};

#[derive(Default)]
pub struct Rows {
    groups: Vec<Group>,
    /// The groups that are not as they start. A folder starts open, and any other group folded.
    toggled: HashSet<GroupKey>,
    /// Every header and every listed case, in order, as if nothing were folded.
    outline: Vec<Node>,
    /// For each row, its position in `outline`. The selected case has a row even if it is folded
    /// away, since a new result can move it into any group.
    rows: Vec<usize>,
    /// A position in `outline`.
    selected: usize,
}

/// By indices of groups and of entries.
#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Header(usize),
    Case { entry: usize, group: Option<usize> },
}

/// What is selected, in terms that hold when the rows are laid out anew.
#[derive(Default)]
pub struct Selected {
    /// `None` for a header.
    pub entry: Option<usize>,
    pub group: Option<GroupKey>,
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

/// Laying them out.
impl Rows {
    pub fn set_cases(&mut self, cases: Vec<usize>, selected: &Selected) {
        let node = |entry| Node::Case { entry, group: None };
        self.groups.clear();
        self.outline = cases.into_iter().map(node).collect();
        self.select_position(self.position_of(selected).unwrap_or(0));
    }

    /// Returns whether what was selected is still there.
    pub fn set_groups(&mut self, groups: Vec<Group>, selected: &Selected) -> bool {
        self.groups = groups;
        self.outline.clear();
        for (index, own) in self.groups.iter().enumerate() {
            let group = Some(index).filter(|_| own.key.has_header());
            self.outline.extend(group.map(Node::Header));
            let cases = own.cases.iter().map(|&entry| Node::Case { entry, group });
            self.outline.extend(cases);
        }
        let position = self.position_of(selected);
        self.select_position(position.unwrap_or(0));
        position.is_some()
    }

    /// Puts the selected case into `groups` where it is now, without counting it there.
    pub fn keep_selected_in(&self, groups: &mut Vec<Group>) {
        let Some(Node::Case {
            entry,
            group: Some(index),
        }) = self.selected_node()
        else {
            return;
        };
        let old = &self.groups[index];
        let place = old.cases.iter().position(|case| *case == entry);
        match groups.iter_mut().find(|group| group.key == old.key) {
            Some(Group { cases, .. }) if cases.contains(&entry) => {}
            Some(Group { cases, .. }) => cases.insert(place.unwrap_or(0).min(cases.len()), entry),
            None => {
                let mut emptied = old.clone();
                (emptied.size, emptied.cases) = (0, vec![entry]);
                groups.insert(index.min(groups.len()), emptied);
            }
        }
    }

    /// A case that has left its group is found wherever it is now.
    fn position_of(&self, wanted: &Selected) -> Option<usize> {
        let is_that_case = |node: &Node| node.entry() == wanted.entry;
        let is_exact = |node: &Node| is_that_case(node) && self.key(*node) == wanted.group.as_ref();
        let exact = self.outline.iter().position(is_exact);
        exact.or_else(|| wanted.entry.and(self.outline.iter().position(is_that_case)))
    }

    fn header_of(&self, group: usize) -> Option<usize> {
        let header = Node::Header(group);
        self.outline.iter().position(|node| *node == header)
    }

    fn key(&self, node: Node) -> Option<&GroupKey> {
        Some(&self.groups[node.group()?].key)
    }

    fn select_position(&mut self, position: usize) {
        self.selected = position;
        let is_open: Vec<bool> = self.groups.iter().map(|one| !self.is_folded(one)).collect();
        let has_row = |position: &usize| match self.outline[*position] {
            Node::Header(_) => true,
            Node::Case { group, .. } => {
                *position == self.selected || group.is_none_or(|group| is_open[group])
            }
        };
        self.rows = (0..self.outline.len()).filter(has_row).collect();
    }
}

/// Reading them.
impl Rows {
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    pub fn node(&self, row: usize) -> Option<Node> {
        Some(self.outline[*self.rows.get(row)?])
    }

    pub fn group(&self, index: usize) -> &Group {
        &self.groups[index]
    }

    pub fn is_folded(&self, group: &Group) -> bool {
        self.toggled.contains(&group.key) == group.key.is_folder()
    }

    pub fn selected_row(&self) -> usize {
        self.rows.partition_point(|own| *own < self.selected)
    }

    fn selected_node(&self) -> Option<Node> {
        self.outline.get(self.selected).copied()
    }

    pub fn selected(&self) -> Selected {
        let node = self.selected_node();
        Selected {
            entry: node.and_then(Node::entry),
            group: node.and_then(|node| self.key(node)).cloned(),
        }
    }

    /// The selected case, or the first case under the selected header.
    pub fn current(&self) -> Option<usize> {
        match self.selected_node()? {
            Node::Header(group) => self.groups[group].cases.first().copied(),
            Node::Case { entry, .. } => Some(entry),
        }
    }

    /// The group whose header is selected.
    pub fn selected_group(&self) -> Option<&Group> {
        let node = self.selected_node().filter(|node| node.entry().is_none())?;
        Some(&self.groups[node.group()?])
    }

    /// The group of the selected header or case.
    pub fn current_group(&self) -> Option<&Group> {
        Some(&self.groups[self.selected_node()?.group()?])
    }
}

/// Moving and folding.
impl Rows {
    pub fn select_row(&mut self, row: usize) {
        if let Some(position) = self.rows.get(row) {
            self.select_position(*position);
        }
    }

    pub fn select_first_case(&mut self) {
        let first = self.outline.iter().position(|node| node.entry().is_some());
        self.select_position(first.unwrap_or(0));
    }

    /// Selects the header of the selected case's group.
    pub fn select_header(&mut self) {
        let group = self.selected_node().and_then(Node::group);
        if let Some(position) = group.and_then(|group| self.header_of(group)) {
            self.select_position(position);
        }
    }

    /// Folds or unfolds the group of the selected header or case.
    pub fn set_folded(&mut self, is_folded: bool) {
        let Some(key) = self.selected().group else {
            return;
        };
        if is_folded == key.is_folder() {
            self.toggled.insert(key);
        } else {
            self.toggled.remove(&key);
        }
        self.select_position(self.selected);
    }

    /// Unfolds the selected group, and selects its first case.
    pub fn enter_group(&mut self) {
        if self.selected_group().is_some() {
            self.selected += 1;
            self.set_folded(false);
        }
    }

    /// Goes round to the next such case, and unfolds its group. Returns whether there is any.
    pub fn select_next(&mut self, direction: Direction, is_wanted: impl Fn(usize) -> bool) -> bool {
        let length = self.outline.len();
        let mut positions = (1..=length).map(|far| direction.around(self.selected, far, length));
        let Some(found) = positions.find(|one| self.outline[*one].entry().is_some_and(&is_wanted))
        else {
            return false;
        };
        self.select_position(found);
        self.set_folded(false);
        true
    }
}
