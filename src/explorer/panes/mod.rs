//! What each pane holds, as rows of styled text. Nothing here knows where or how it is drawn.

mod checks;
mod detail;
mod diff;
mod doc;
mod files;
mod outcome;
mod output;
mod overview;
mod text;
mod wrap;

use std::sync::Arc;

pub use checks::checks;
pub use detail::detail;
pub use diff::preview;
pub use doc::{Doc, Row, Target, span};
pub use files::{files, is_folded};
pub use output::output;
use ratatui::text::Span;

use super::state::{Entry, Inspection, Progress, State};
use super::theme;
use crate::case::Case;
use crate::compare::letter;
use crate::disk::Tree;
use crate::run::Status;

#[derive(Default)]
pub struct Panes {
    pub files: Doc,
    pub output: Doc,
    pub checks: Doc,
    pub detail: Detail,
}

pub enum Detail {
    One(Doc),
    Pair([Doc; 2]),
    /// A side-by-side diff, whose rows stay level and scroll together.
    Aligned([Doc; 2]),
}

impl Default for Detail {
    fn default() -> Self {
        Self::One(Doc::default())
    }
}

/// The current case, as the panes show it.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub state: &'a State,
    pub entry: &'a Entry,
    /// As it was when it ran, if it has.
    pub case: &'a Case,
    pub inspection: Option<&'a Arc<Inspection>>,
}

impl<'a> Shown<'a> {
    pub fn of(state: &'a State) -> Option<Self> {
        let (entry, inspection) = (state.list.current()?, state.inspection());
        let case = inspection
            .map(|inspection| &inspection.result.case)
            .or(entry.reading.as_ref().map(|reading| &reading.case))?;
        Some(Self {
            state,
            entry,
            case,
            inspection,
        })
    }

    /// The working directory after so many steps, as far as it is known.
    pub fn tree(self, steps: usize) -> Tree {
        let observation = self
            .inspection
            .map(|inspection| &inspection.result.observation);
        if let Some(history) = observation.and_then(|observation| observation.snapshots.as_ref()) {
            return history.after(steps);
        }
        let probes = observation
            .filter(|observation| steps > 0 && steps == observation.steps.len())
            .into_iter()
            .flat_map(|observation| &observation.readings);
        let probes = probes.filter(|(probe, _)| !probe.path.is_root());
        let mut tree = self.case.initial_tree.clone();
        for (probe, reading) in probes {
            match reading {
                Some(node) => tree.insert(probe.path.clone(), node.clone()),
                None => tree.apply(&[crate::disk::Change {
                    path: probe.path.clone(),
                    node: None,
                }]),
            }
        }
        tree
    }

    /// With the letter of the binary on show, when there are several.
    fn title(self, pane: &str) -> String {
        if self.state.is_comparing() {
            format!("{pane} {}", letter(self.state.lens.binary))
        } else {
            pane.to_owned()
        }
    }

    pub fn is_running(self) -> bool {
        matches!(self.entry.progress, Progress::Running(_))
    }
}

pub fn tick(holds: bool) -> Span<'static> {
    if holds {
        span("✓ ", theme::GOOD)
    } else {
        span("✗ ", theme::BAD)
    }
}

pub fn status_sign(status: Status) -> Span<'static> {
    match status {
        Status::Pass => tick(true),
        Status::Fail => tick(false),
        Status::Xfail => span("! ", theme::NOTABLE),
        Status::Xpass => span("‼ ", theme::BAD),
        Status::Flaky => span("± ", theme::BAD),
        Status::Skipped | Status::Unfinished => span("- ", theme::FAINT),
    }
}
