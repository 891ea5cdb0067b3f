//! Everything that a frame is drawn from.

mod entry;
mod list;
mod viewport;

use std::collections::HashSet;
use std::time::Duration;

pub use entry::{Entry, Inspection, Progress, Reading, Verdict};
pub use list::CaseList;
use ratatui::layout::Rect;
use tui_input::Input;
pub use viewport::{Extent, Viewport};

use super::message::{CaseChange, EditRequest, RunId};
use super::panes::{Detail, Doc, Panes, Target};
use crate::binary::{Binary, BinaryRequest};
use crate::case::Expectation;
use crate::corpus::CaseRef;
use crate::git_a2a::DEFAULT_RELEASE;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Cases,
    Files,
    Output,
    Checks,
    /// The lower pair. Where it is one pane or one diff, that is `Left`.
    Left,
    Right,
}

impl Pane {
    pub const ALL: [Self; 6] = [
        Self::Cases,
        Self::Files,
        Self::Output,
        Self::Checks,
        Self::Left,
        Self::Right,
    ];

    pub fn is_lower(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

/// What takes the keys in place of the panes.
pub enum Modal {
    Help(Viewport),
    Filter(Input),
    Search(Input),
    Binary {
        input: Input,
        error: Option<String>,
        is_busy: bool,
    },
    /// The case is running again, to show what varies, before an edit is previewed.
    Proposing(EditRequest),
    Preview {
        change: CaseChange,
        doc: Doc,
        viewport: Viewport,
    },
    Pattern {
        input: Input,
        expectation: Expectation,
    },
}

pub struct Run {
    pub id: RunId,
    pub total: usize,
    pub done: usize,
    pub elapsed: Duration,
    pub is_active: bool,
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// Where the cases come from.
#[derive(Default)]
pub struct Origin {
    pub label: String,
    /// For a command that reruns a case. `None` for the bundled corpus.
    pub folder: Option<String>,
    pub takes_new_cases: bool,
    /// The binary that a record was made with.
    pub recorded_with: Option<Binary>,
    pub cautions: Vec<String>,
}

impl Origin {
    /// The release to offer: the one that a record was made with, if it was made with one.
    pub fn release(&self) -> BinaryRequest {
        let recorded = self
            .recorded_with
            .as_ref()
            .map(|binary| BinaryRequest::parse(binary.label().replace(' ', "@").as_ref()));
        recorded
            .filter(|request| matches!(request, BinaryRequest::Release(_)))
            .unwrap_or_else(|| BinaryRequest::parse(DEFAULT_RELEASE.as_ref()))
    }
}

/// How the current case is looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lens {
    /// How many steps have been taken. `None` follows the last.
    pub step: Option<usize>,
    pub binary: usize,
    pub raw: bool,
    pub git_internals: bool,
    /// The folders that are not folded as they are by default.
    pub toggled: HashSet<Target>,
}

/// What the panes were last made from, so that they are made again only when that changes.
#[derive(Default)]
pub struct Basis {
    /// Its name, how often it has run, and whether it has been read.
    pub case: Option<(String, u64, bool)>,
    pub content: Option<(u64, Lens)>,
    pub check: Option<Target>,
    /// The selection, whether a diff fits side by side, and the pattern being typed.
    pub detail: Option<(Option<Target>, bool, Option<String>)>,
    pub lower_width: Option<u16>,
}

#[derive(Default)]
pub struct State {
    pub area: Rect,
    pub has_colour: bool,
    pub verdict_flags: Vec<String>,
    pub origin: Origin,
    pub binaries: Vec<Binary>,
    /// Tried before the user is asked for a binary.
    pub untried_binary: Option<BinaryRequest>,
    /// To be run as soon as there is a binary.
    pub waiting: Vec<CaseRef>,
    pub list: CaseList,
    pub lens: Lens,
    pub focus: Pane,
    /// The pane whose selection the lower pair shows.
    pub source: Pane,
    pub zoomed: bool,
    pub unwrapped: bool,
    pub search: Option<regex::bytes::Regex>,
    pub panes: Panes,
    pub basis: Basis,
    pub viewports: [Viewport; 6],
    pub modal: Option<Modal>,
    pub run: Option<Run>,
    pub watching: bool,
    pub undo: Vec<CaseChange>,
    pub notice: Option<Notice>,
}

impl State {
    pub fn is_comparing(&self) -> bool {
        self.binaries.len() > 1
    }

    /// Whether the current case is in a folder of the user's, and not in a record or the bundled corpus.
    pub fn can_edit(&self) -> bool {
        self.origin.folder.is_some()
            && self
                .list
                .current()
                .is_some_and(|entry| entry.own_place().is_some())
    }

    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.is_active)
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.list.current()?.verdicts.get(self.lens.binary)
    }

    pub fn inspection(&self) -> Option<&std::sync::Arc<Inspection>> {
        self.verdict()?.inspection.as_ref()
    }

    /// How many steps have been taken in the state that is shown, and how many could be.
    pub fn steps(&self) -> (usize, usize) {
        let ran = self
            .inspection()
            .map_or(0, |inspection| inspection.result.observation.steps.len());
        (self.lens.step.unwrap_or(ran).min(ran), ran)
    }

    pub fn viewport(&self, pane: Pane) -> &Viewport {
        &self.viewports[pane as usize]
    }

    pub fn viewport_mut(&mut self, pane: Pane) -> &mut Viewport {
        &mut self.viewports[pane as usize]
    }

    pub fn doc(&self, pane: Pane) -> Option<&Doc> {
        match (pane, &self.panes.detail) {
            (Pane::Files, _) => Some(&self.panes.files),
            (Pane::Output, _) => Some(&self.panes.output),
            (Pane::Checks, _) => Some(&self.panes.checks),
            (Pane::Left, Detail::One(doc) | Detail::Pair([doc, _]) | Detail::Aligned([doc, _]))
            | (Pane::Right, Detail::Pair([_, doc]) | Detail::Aligned([_, doc])) => Some(doc),
            _ => None,
        }
    }

    pub fn wraps(&self, pane: Pane) -> bool {
        !self.unwrapped && (pane == Pane::Output || pane.is_lower())
    }

    /// What is selected in one of the upper panes.
    pub fn selected(&self, pane: Pane) -> Option<Target> {
        self.doc(pane)?.row(self.viewport(pane).selected)?.target
    }

    /// What the lower pair shows. From the list, that is the case's mismatch if it has one.
    pub fn selection(&self) -> Option<Target> {
        match self.source {
            Pane::Cases => {
                self.doc(Pane::Checks)?
                    .row(self.viewport(Pane::Checks).selected)
                    .filter(|row| row.is_mismatch)?
                    .target
            }
            pane => self.selected(pane),
        }
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_error: false,
        });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_error: true,
        });
    }
}
