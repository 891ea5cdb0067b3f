//! What can take the keyboard from the panes.

use tui_input::Input;

use super::{ListProposal, ReferenceOffer, Viewport};
use crate::author::{CaseChange, Caveat, Refusal, Request};
use crate::case::Expectation;
use crate::corpus::CaseRef;
use crate::explorer::keys::Mode;

pub enum Modal {
    Help(Viewport),
    Filter(Input),
    Search(Input),
    Binary(BinaryPrompt),
    Offer(ReferenceOffer),
    Proposing(Proposing),
    /// The same, for the list of known failures.
    ProposingList,
    Preview(Preview),
    Pattern {
        input: Input,
        expectation: Expectation,
    },
}

/// The question of which binary should run the cases.
#[derive(Default)]
pub struct BinaryPrompt {
    pub input: Input,
    pub error: Option<String>,
    /// The answer is being looked for or fetched.
    pub is_busy: bool,
}

/// The cases are running again, to show what varies, before an edit is previewed.
pub struct Proposing {
    pub request: EditRequest,
    pub done: usize,
}

/// An edit that waits for a yes or a no.
pub struct Preview {
    pub edit: PreviewedEdit,
    pub viewport: Viewport,
    /// Until it has been on the screen, no key can be an answer to it.
    pub is_drawn: bool,
}

pub enum PreviewedEdit {
    Cases(CasesProposal),
    List(Box<ListProposal>),
}

pub struct CasesProposal {
    pub kind: EditKind,
    /// One for each case that is edited.
    pub changes: Vec<CaseChange>,
    /// With the name of the case.
    pub caveats: Vec<(String, Caveat)>,
    /// Why a case of a group, or a part of it, is left as it is.
    pub refusals: Vec<(String, Refusal)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditKind {
    Bless,
    Expect,
    Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EditRequest {
    pub cases: Vec<CaseRef>,
    pub request: Request,
}

impl CasesProposal {
    pub fn new(kind: EditKind) -> Self {
        Self {
            kind,
            changes: Vec::new(),
            caveats: Vec::new(),
            refusals: Vec::new(),
        }
    }
}

impl Modal {
    pub fn preview(edit: PreviewedEdit) -> Self {
        Self::Preview(Preview {
            edit,
            viewport: Viewport::default(),
            is_drawn: false,
        })
    }

    pub fn mode(&self) -> Mode {
        match self {
            Self::Help(_) => Mode::Help,
            Self::Filter(_) => Mode::Filter,
            Self::Search(_) => Mode::Search,
            Self::Binary(prompt) if prompt.is_busy => Mode::Waiting,
            Self::Binary(_) => Mode::BinaryPath,
            Self::Offer(offer) if offer.is_busy => Mode::Waiting,
            Self::Offer(_) => Mode::Offer,
            Self::Proposing(_) | Self::ProposingList => Mode::Waiting,
            Self::Preview(_) => Mode::Preview,
            Self::Pattern { .. } => Mode::Pattern,
        }
    }

    /// The text that typing changes, if there is one.
    pub fn input_mut(&mut self) -> Option<&mut Input> {
        match self {
            Self::Filter(input) | Self::Search(input) | Self::Pattern { input, .. } => Some(input),
            Self::Binary(prompt) if !prompt.is_busy => Some(&mut prompt.input),
            _ => None,
        }
    }

    /// `None` if it does not scroll.
    pub fn viewport(&self) -> Option<Viewport> {
        match self {
            Self::Help(viewport) => Some(*viewport),
            Self::Preview(preview) => Some(preview.viewport),
            _ => None,
        }
    }

    pub fn viewport_mut(&mut self) -> Option<&mut Viewport> {
        match self {
            Self::Help(viewport) => Some(viewport),
            Self::Preview(preview) => Some(&mut preview.viewport),
            _ => None,
        }
    }
}
