//! The Files pane: the working directory at the shown step, the home, and the fixture's files.

use std::collections::HashMap;

use ratatui::text::Span;

use super::reference::{Standing, reference_paths};
use super::signs::{fold_arrow, missing, tick};
use super::{Document, Row, span, title_for_binary};
use crate::case::{FormatId, is_git_internal};
use crate::disk::{ChangeKind, Node, Tree, TreePath};
use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::{CurrentCase, Item, State};
use crate::explorer::theme;
use crate::git_a2a::STATE_FOLDER;
use crate::observation::Snapshots;
use crate::sandbox::SCRIPT_TEMP_FOLDER;
use crate::verdict::Coverage;

/// A tree, with what is said beside each path.
struct Listing {
    /// Also has what was removed or is missing, so that it gets a row.
    tree: Tree,
    notes: HashMap<TreePath, Notes>,
    item_of: fn(TreePath) -> Item,
    hides_git_internals: bool,
    /// The runner's, which has a row only once something is in it.
    temp_folder: Option<TreePath>,
}

#[derive(Clone, Copy, Default)]
struct Notes {
    /// The latest up to the shown step.
    change: Option<StepChange>,
    /// Whether all the expectations about the path hold, if there are any.
    holds: Option<bool>,
    is_unchecked: bool,
    /// It was removed, or never made.
    is_gone: bool,
    against_reference: Option<Standing>,
}

#[derive(Clone, Copy)]
struct StepChange {
    kind: ChangeKind,
    /// Counted from 1.
    step: usize,
}

pub fn files(current: CurrentCase<'_>) -> Document {
    let state = current.state;
    let subtitle = match state.shown_step() {
        0 => "initial".to_owned(),
        step => format!("after step {step}"),
    };
    let mut document = Document::new(title_for_binary(state, "Files"), subtitle);
    Listing::of_working_directory(current).push_rows(&mut document, state);
    document.anchor_row = first_failure(current, &document).unwrap_or(0);
    if document.row_count() == 0 {
        document.push_prose("No files.", theme::FAINT);
    }
    match current.snapshots() {
        Some(snapshots) if snapshots.partial => {
            document.push_prose("Too many files: some are left out.", theme::NOTABLE);
        }
        None if state.steps_run() > 0 => {
            let advice = press_to(Action::Run, "see every step");
            let text = format!("Only checked files were kept. {advice}");
            document.push_prose(text, theme::FAINT);
        }
        _ => {}
    }
    if let Some(home) = current.home() {
        push_home(&mut document, home, state);
    }
    if let Some(fixture) = &current.case.fixture {
        document.push_blank();
        document.push(Row::new("Git fixture", theme::FAINT));
        Listing::new(fixture.files.clone(), Item::FixturePath).push_rows(&mut document, state);
    }
    document
}

/// Only what the steps wrote. A case that wrote nothing there gets no rows.
fn push_home(document: &mut Document, home: &Snapshots, state: &State) {
    let mut listing = Listing::new(home.after(state.shown_step()), Item::HomePath);
    listing.note_changes(home, None, state.shown_step());
    let mut written = Tree::default();
    for (path, node) in listing.tree.iter() {
        if listing.notes.contains_key(path) {
            written.insert(path.clone(), node.clone());
        }
    }
    if written.is_empty() {
        return;
    }
    listing.tree = written;
    document.push_blank();
    document.push(Row::new("Home", theme::FAINT));
    listing.push_rows(document, state);
    if home.partial {
        document.push_prose("Too many files: some are left out.", theme::NOTABLE);
    }
}

/// The row of the first file that fails for a reason of its own.
fn first_failure(current: CurrentCase<'_>, document: &Document) -> Option<usize> {
    let explanations = current.explanations().iter();
    let mut failures = explanations.filter(|one| !one.outcome.holds && !one.is_consequence);
    failures.find_map(|failure| {
        let path = current.paths_of(&failure.outcome.expectation).next()?;
        document.row_of(&Item::Path(path.clone()))
    })
}

impl Listing {
    fn new(tree: Tree, item_of: fn(TreePath) -> Item) -> Self {
        Self {
            tree,
            notes: HashMap::new(),
            item_of,
            hides_git_internals: false,
            temp_folder: None,
        }
    }

    fn of_working_directory(current: CurrentCase<'_>) -> Self {
        let shown_step = current.state.shown_step();
        let mut listing = Self::new(current.tree_after(shown_step), Item::Path);
        let is_script = current.case.format == FormatId::Testscript;
        listing.temp_folder = is_script.then(|| TreePath::new(SCRIPT_TEMP_FOLDER));
        listing.hides_git_internals = !current.state.options.shows_git_internals;
        if let Some(details) = current.details
            && let Some(snapshots) = current.snapshots()
        {
            let coverage = Some(&details.coverage).filter(|_| !current.has_lines());
            listing.note_changes(snapshots, coverage, shown_step);
        }
        listing.note_outcomes(current);
        listing.note_reference(current);
        listing
    }

    fn note_reference(&mut self, current: CurrentCase<'_>) {
        for one in reference_paths(current) {
            match one.standing {
                Standing::Differs => self.add_if_gone(&one.path, one.node),
                Standing::NotCompared if self.tree.get(&one.path).is_some() => continue,
                Standing::NotCompared => self.tree.insert(one.path.clone(), one.node),
            }
            self.notes.entry(one.path).or_default().against_reference = Some(one.standing);
        }
    }

    /// Without `coverage`, no expectation could check them, so none is marked as unchecked.
    fn note_changes(
        &mut self,
        snapshots: &Snapshots,
        coverage: Option<&Coverage>,
        shown_step: usize,
    ) {
        let mut before = snapshots.initial.clone();
        for (changes, step) in snapshots.steps.iter().zip(1..=shown_step) {
            for change in changes {
                let old = before.get(&change.path);
                let kind = ChangeKind::between(old, change.node.as_ref());
                let notes = self.notes.entry(change.path.clone()).or_default();
                notes.change = kind.map(|kind| StepChange { kind, step });
                notes.is_unchecked = coverage.is_some_and(|one| one.misses(change, &before));
                // What came and went before the shown step is of no interest.
                let was_initial = snapshots.initial.get(&change.path).is_some();
                if let Some(old) = old
                    && change.node.is_none()
                    && (step == shown_step || was_initial)
                {
                    self.add_if_gone(&change.path, old.clone());
                }
            }
            before.apply(changes);
        }
    }

    fn note_outcomes(&mut self, current: CurrentCase<'_>) {
        for explanation in current.explanations() {
            let outcome = &explanation.outcome;
            if !current.is_judged_now(&outcome.expectation) {
                continue;
            }
            let paths = current.paths_of(&outcome.expectation);
            for path in paths.filter(|path| !path.is_root()) {
                let notes = self.notes.entry(path.clone()).or_default();
                notes.add_outcome(outcome.holds);
                // What a case that ended early never got to make would bury what it did make.
                if !outcome.holds && !explanation.is_consequence {
                    self.add_if_gone(path, Node::file(""));
                }
            }
        }
    }

    fn add_if_gone(&mut self, path: &TreePath, node: Node) {
        if self.tree.get(path).is_some() {
            return;
        }
        for gone in path.ancestors().chain([path.clone()]) {
            if self.tree.get(&gone).is_none() {
                self.notes.entry(gone).or_default().is_gone = true;
            }
        }
        self.tree.insert(path.clone(), node);
    }

    fn push_rows(&self, document: &mut Document, state: &State) {
        let paths: Vec<&TreePath> = self.tree.iter().map(|(path, _)| path).collect();
        let mut next_shown = 0;
        for (index, (path, node)) in self.tree.iter().enumerate() {
            if index < next_shown {
                continue;
            }
            let later = &paths[index + 1..];
            let contents = &later[..later.partition_point(|other| other.below(path).is_some())];
            let item = (self.item_of)(path.clone());
            let is_folded = *node == Node::Folder && state.options.is_folded(&item);
            let is_unused = self.temp_folder.as_ref() == Some(path) && contents.is_empty();
            let is_hidden =
                is_unused || self.is_hidden(path) || self.holds_only_the_fixture(path, contents);
            if is_folded || is_hidden {
                next_shown = index + 1 + contents.len();
            }
            if is_hidden {
                continue;
            }
            let mut notes = self.notes_on(path);
            if is_folded {
                for inner in contents.iter().filter(|inner| !self.is_hidden(inner)) {
                    notes.add_content(self.notes_on(inner));
                }
            }
            let mut row = path_row(path, node, is_folded, notes.is_gone);
            row.tail = notes.signs(state.shown_step());
            row.tail
                .splice(..0, notes.against_reference.map(Standing::sign));
            document.push(row.with_item(item));
        }
    }

    fn notes_on(&self, path: &TreePath) -> Notes {
        self.notes.get(path).copied().unwrap_or_default()
    }

    fn is_hidden(&self, path: &TreePath) -> bool {
        self.hides_git_internals && is_git_internal(path)
    }

    /// Such a folder is the runner's, and not the case's.
    fn holds_only_the_fixture(&self, path: &TreePath, contents: &[&TreePath]) -> bool {
        path.is_one_of(&[STATE_FOLDER])
            && !contents.is_empty()
            && contents.iter().all(|inner| self.is_hidden(inner))
    }
}

impl Notes {
    fn add_outcome(&mut self, holds: bool) {
        self.holds = Some(holds && self.holds.unwrap_or(true));
    }

    /// A folded folder sums up what is in it.
    fn add_content(&mut self, inner: Self) {
        if let Some(StepChange { step, .. }) = inner.change
            && self.change.is_none_or(|own| own.step < step)
        {
            let kind = ChangeKind::Changed;
            self.change = Some(StepChange { kind, step });
        }
        if let Some(holds) = inner.holds {
            self.add_outcome(holds);
        }
        self.is_unchecked |= inner.is_unchecked;
        self.against_reference = self.against_reference.max(inner.against_reference);
    }

    fn signs(self, shown_step: usize) -> Vec<Span<'static>> {
        let outcome = match self.holds {
            Some(holds) => Some(tick(holds)),
            None if self.is_unchecked => Some(span("? ", theme::NOTABLE)),
            None => None,
        };
        let change = match self.change {
            Some(change) => Some(change.sign(shown_step)),
            None if self.is_gone => Some(missing()),
            None => None,
        };
        if outcome.is_none() && change.is_none() {
            return Vec::new();
        }
        let mut signs = vec![Span::raw(" ")];
        signs.extend(outcome);
        signs.push(change.unwrap_or(Span::raw("  ")));
        signs
    }
}

impl StepChange {
    fn sign(self, shown_step: usize) -> Span<'static> {
        let sign = match self.kind {
            ChangeKind::Added => span("+", theme::GOOD),
            ChangeKind::Changed => span("~", theme::ACCENT),
            ChangeKind::Removed => span("-", theme::BAD),
        };
        if self.step == shown_step {
            span(format!("{sign} "), sign.style.patch(theme::STRONG))
        } else {
            span(format!("{sign}{}", self.step), theme::FAINT)
        }
    }
}

fn path_row(path: &TreePath, node: &Node, is_folded: bool, is_gone: bool) -> Row {
    let suffix = match node {
        Node::Folder => "/",
        Node::Link { .. } => "@",
        _ if node.is_executable() => "*",
        _ => "",
    };
    let style = match node {
        _ if is_gone => theme::GONE,
        Node::Folder => theme::ACCENT,
        Node::Link { .. } => theme::STAND_IN,
        _ => theme::PLAIN,
    };
    let name = [path.name(), suffix.as_bytes()].concat();
    let indent = Span::raw("  ".repeat(path.ancestors().count()));
    let mut row = Row::new(name, style).with_gutter(indent);
    if *node == Node::Folder {
        row.gutter.push(fold_arrow(is_folded));
    }
    row
}
