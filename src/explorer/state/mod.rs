//! Everything that the explorer knows, and what the user has selected in it.

mod changes;
mod counts;
mod current;
mod entry;
mod filter;
mod groups;
mod known;
mod limit;
mod lines;
mod list;
mod live;
mod modal;
mod outline;
mod reference;
mod rows;
mod selection;
mod sizes;
mod verdict;
mod viewport;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;
use regex::bytes::Regex;

pub use self::changes::{Baseline, Earlier, EarlierComparison, EarlierView};
pub use self::current::CurrentCase;
pub use self::entry::{Entry, LoadedCase, Progress, Staleness, held_bytes};
pub use self::filter::STATUS_WORDS;
pub use self::groups::{Group, GroupKey, Order, Score};
pub use self::known::{InForce, KnownState, LeftOut, ListProposal, WrittenList};
pub use self::limit::{MOST_DETAIL_BYTES, limit_details};
pub use self::lines::Fate;
pub use self::list::{CaseList, ListRow, Shown};
pub use self::live::{LiveStep, append_live_output};
pub use self::modal::{
    BinaryPrompt, CasesProposal, EditKind, EditRequest, Modal, PreviewedEdit, Proposing,
};
pub use self::reference::{
    Reference, ReferenceOffer, ReferenceRequest, ReferenceResult, ReferenceRun, ReferenceStatus,
};
pub use self::selection::{Direction, Fold, Item, Pane, PerPane};
pub use self::sizes::WantedSizes;
pub use self::verdict::{Details, ResultDetails, ResultSource, Verdict};
pub use self::viewport::{Extent, RowLine, Viewport};
use super::keys::Mode;
use crate::author::CaseChange;
use crate::binary::{Binary, BinaryRequest};
use crate::case::is_git_internal;
use crate::compare::Criterion;
use crate::corpus::CaseRef;
use crate::git_a2a::DEFAULT_RELEASE;

#[derive(Default)]
pub struct State {
    pub area: Rect,
    pub has_colour: bool,
    /// The flags that a command needs to reach the same verdicts.
    pub verdict_flags: Vec<String>,
    pub origin: Origin,
    /// Changed through [`set_binaries`](Self::set_binaries).
    binaries: Vec<Binary>,
    /// When several binaries are compared.
    pub criterion: Criterion,
    pub reference: Reference,
    /// Tried before the user is asked for a binary.
    pub untried_binary: Option<BinaryRequest>,
    /// To be run as soon as there is a binary.
    pub waiting_cases: Vec<CaseRef>,
    pub list: CaseList,
    pub baseline: Baseline,
    /// The latest run that started the count of fixed and broken cases anew.
    pub whole_run: Option<RunId>,
    pub earlier_view: EarlierView,
    pub known: KnownState,
    /// What is selected in Files, Output and Expectations. The list has its own selection.
    pub selection: PerPane<Option<Item>>,
    pub viewports: PerPane<Viewport>,
    pub sizes: WantedSizes,
    pub options: ViewOptions,
    pub focus: Pane,
    /// The upper pane that had the focus last. The lower panes show its selection.
    pub upper_focus: Pane,
    pub is_zoomed: bool,
    pub cuts_long_lines: bool,
    pub is_mouse_released: bool,
    pub search: Option<Search>,
    pub modal: Option<Modal>,
    pub run: Option<Run>,
    pub is_watching: bool,
    /// The other files and folders of the program under test.
    pub watch_paths: Vec<PathBuf>,
    /// The edits that can be undone, the latest last.
    pub history: Vec<Vec<CaseChange>>,
    pub notice: Option<Notice>,
    pub warnings: Vec<Warning>,
}

/// Where the cases come from.
#[derive(Default)]
pub struct Origin {
    pub label: String,
    /// For a command that reruns a case. `None` for the bundled corpus.
    pub folder: Option<String>,
    /// The cases are not git-a2a's, so its release is not offered.
    pub is_own_corpus: bool,
    pub takes_new_cases: bool,
    /// The binary that a record was made with.
    pub recorded_with: Option<Binary>,
    /// Likewise for the record that `--since` names.
    pub since_with: Option<Binary>,
    /// The binary whose remembered results are shown for as long as the user has chosen none.
    pub remembered_with: Option<Binary>,
    /// The binary was replaced while the record was made.
    pub binary_changed: bool,
    /// What is wrong with the records. These cannot be dismissed.
    pub warnings: Vec<String>,
}

/// How the current case is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewOptions {
    /// The step after which the case is shown, counted from 1. `None` follows the last.
    pub step: Option<usize>,
    /// Whose result is shown, when binaries are compared.
    pub binary: usize,
    pub is_raw: bool,
    pub shows_git_internals: bool,
    /// The folders and folds that are not as they are by default.
    toggled_folds: HashSet<Item>,
}

/// A search in the focused pane.
pub struct Search {
    pub regex: Regex,
    /// The row of the latest hit, until the user moves away from it.
    pub hit: Option<usize>,
}

/// Tells a run's events from those of one that it replaced.
pub type RunId = u64;

pub struct Run {
    pub id: RunId,
    pub total: usize,
    pub done: usize,
    pub elapsed: Duration,
    pub is_active: bool,
}

/// A message above the footer, which goes with the next key.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// A message above the footer that stays until it is dismissed. It comes unasked, so the key that
/// the user was about to press must not take it away.
#[derive(Debug, PartialEq)]
pub enum Warning {
    AboutCorpus(String),
    /// This also goes when the next run starts.
    AboutRun(String),
    FromWatcher(String),
}

impl Origin {
    /// The release to offer: the one that a record was made with, if it was made with one.
    pub fn release(&self) -> Option<BinaryRequest> {
        if let Some(binary) = &self.recorded_with {
            let request = BinaryRequest::parse(binary.label().replace(' ', "@").as_ref());
            if matches!(request, BinaryRequest::Release(_)) {
                return Some(request);
            }
        }
        (!self.is_own_corpus).then(|| BinaryRequest::parse(DEFAULT_RELEASE.as_ref()))
    }
}

impl ViewOptions {
    pub fn is_folded(&self, item: &Item) -> bool {
        let by_default = match item {
            Item::Path(path) => is_git_internal(path),
            Item::Fold(_) => true,
            _ => false,
        };
        if self.toggled_folds.contains(item) {
            !by_default
        } else {
            by_default
        }
    }

    pub fn toggle_fold(&mut self, item: Item) {
        if !self.toggled_folds.remove(&item) {
            self.toggled_folds.insert(item);
        }
    }

    /// Opens or closes all the folds of the Expectations pane.
    pub fn fold_expectations(&mut self, is_folded: bool) {
        for item in [Fold::Consequences, Fold::Holding].map(Item::Fold) {
            if self.is_folded(&item) != is_folded {
                self.toggle_fold(item);
            }
        }
    }
}

impl State {
    pub fn new(origin: Origin, entries: Vec<Entry>, binaries: Vec<Binary>) -> Self {
        let mut state = Self {
            origin,
            list: CaseList::new(entries),
            ..Self::default()
        };
        state.set_binaries(binaries);
        state
    }

    pub fn binaries(&self) -> &[Binary] {
        &self.binaries
    }

    pub fn set_binaries(&mut self, binaries: Vec<Binary>) {
        self.list.set_binaries(&binaries);
        self.binaries = binaries;
    }

    /// The binary whose result is shown.
    pub fn binary(&self) -> Option<&Binary> {
        self.binaries.get(self.options.binary)
    }

    /// Whether there is a binary, or else no need for one to run this case.
    pub fn can_run(&self, case_ref: &CaseRef) -> bool {
        let suits = |binary: &Binary| binary.is_given() || !case_ref.needs_binary();
        self.binaries.first().is_some_and(suits)
    }

    pub fn is_comparing(&self) -> bool {
        self.binaries.len() > 1
    }

    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.is_active)
    }

    pub fn mode(&self) -> Mode {
        self.modal.as_ref().map_or(Mode::Panes, Modal::mode)
    }

    /// Whether the current case is in a folder of the user's, and is neither recorded nor bundled.
    pub fn can_edit(&self) -> bool {
        let is_on_disk = |entry: &Entry| entry.case_ref.is_some() && !entry.is_recorded();
        self.origin.folder.is_some() && self.list.current().is_some_and(is_on_disk)
    }

    /// `None` if no case is selected, or if it has not been loaded yet.
    pub fn current_case(&self) -> Option<CurrentCase<'_>> {
        CurrentCase::of(self)
    }

    /// The verdict that is shown.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.list.current()?.verdicts.get(self.options.binary)
    }

    pub fn details(&self) -> Option<&Arc<ResultDetails>> {
        self.verdict()?.held_details()
    }

    pub fn steps_run(&self) -> usize {
        self.details().map_or(0, |details| details.steps.len())
    }

    /// The step after which the case is shown, counted from 1. Before the first it is 0.
    pub fn shown_step(&self) -> usize {
        let last = self.steps_run();
        let chosen = self
            .options
            .step
            .or(self.selected_step().map(|step| step + 1));
        chosen.map_or(last, |step| step.min(last))
    }

    /// Whether the current case is a transcript or a script.
    pub fn has_lines(&self) -> bool {
        self.current_case().is_some_and(CurrentCase::has_lines)
    }

    /// In a transcript or a script, the step of the selected line, counted from 0.
    pub fn selected_step(&self) -> Option<usize> {
        let current = self.current_case().filter(|current| current.has_lines())?;
        let item = match self.upper_focus {
            Pane::Cases => self.selected_mismatch(),
            Pane::Output => self.selection[Pane::Output].as_ref(),
            _ => self.selection[Pane::Expectations].as_ref(),
        };
        current.step_of(item?)
    }

    /// Whether the user has gone back to before the last step.
    pub fn is_stepped_back(&self) -> bool {
        self.options
            .step
            .is_some_and(|step| step < self.steps_run())
    }

    pub fn wraps(&self, pane: Pane) -> bool {
        !self.cuts_long_lines && (pane == Pane::Output || pane.is_lower())
    }

    /// Whether moving in this pane scrolls it, rather than moving a selection.
    pub fn only_scrolls(&self, pane: Pane) -> bool {
        let is_live = pane == Pane::Output && self.list.current().is_some_and(Entry::is_running);
        pane.is_lower() || is_live
    }

    /// What the lower panes show, and what the keys act on. From the list, that is the case's
    /// selected mismatch, if it has one.
    pub fn selected_item(&self) -> Option<&Item> {
        match self.upper_focus {
            Pane::Cases => self.selected_mismatch(),
            pane => self.selection[pane].as_ref(),
        }
    }

    /// What is selected in the Expectations pane, if that is a mismatch.
    pub fn selected_mismatch(&self) -> Option<&Item> {
        let item = self.selection[Pane::Expectations].as_ref()?;
        self.current_case()?.is_mismatch(item).then_some(item)
    }

    /// Selects the case's first mismatch, unless the one being worked on still fails.
    pub fn select_a_mismatch(&mut self) {
        if self.selected_mismatch().is_none()
            && let Some(current) = self.current_case()
            && let Some(first) = current.next_mismatch(None, Direction::Forward)
        {
            self.selection[Pane::Expectations] = Some(first);
        }
    }

    /// If the case is listed under a cause, selects the mismatch that shows it.
    pub fn select_the_cause(&mut self) {
        if let Some(cause) = self.list.current_group().and_then(|one| one.key.cause())
            && let Some(current) = self.current_case()
            && let Some(result) = current.result()
            && let Some(place) = result.evidence().symptoms.first_place_of(cause)
        {
            self.selection[Pane::Expectations] = Some(Item::Expectation(place.clone()));
        }
    }

    pub fn set_focus(&mut self, pane: Pane) {
        if self.focus != pane {
            self.search = None;
        }
        self.focus = pane;
        if !pane.is_lower() {
            self.upper_focus = pane;
        }
    }

    pub fn add_warning(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn inform(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_error: false,
        });
    }

    pub fn show_error(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_error: true,
        });
    }
}
