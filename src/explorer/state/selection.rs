//! The panes, and the things that can be selected in them.

use std::ops::{Index, IndexMut, Range};

use crate::case::{Place, Stream};
use crate::disk::TreePath;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Cases,
    Files,
    Output,
    Expectations,
    /// Where there is only one lower pane, or one diff across both, this stands for it.
    LowerLeft,
    LowerRight,
}

impl Pane {
    /// In the order in which the focus goes through them.
    pub const ALL: [Self; 6] = [
        Self::Cases,
        Self::Files,
        Self::Output,
        Self::Expectations,
        Self::LowerLeft,
        Self::LowerRight,
    ];

    /// The panes above the lower ones, from left to right.
    pub const UPPER: [Self; 3] = [Self::Files, Self::Output, Self::Expectations];

    pub fn is_lower(self) -> bool {
        matches!(self, Self::LowerLeft | Self::LowerRight)
    }
}

/// One value for each pane.
#[derive(Default)]
pub struct PerPane<T>([T; Pane::ALL.len()]);

impl<T> Index<Pane> for PerPane<T> {
    type Output = T;

    fn index(&self, pane: Pane) -> &T {
        &self.0[pane as usize]
    }
}

impl<T> IndexMut<Pane> for PerPane<T> {
    fn index_mut(&mut self, pane: Pane) -> &mut T {
        &mut self.0[pane as usize]
    }
}

/// A part of the current case that can be selected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// In the working directory.
    Path(TreePath),
    FixturePath(TreePath),
    /// In the private home of a clean environment.
    HomePath(TreePath),
    /// Counted from 0.
    Step(usize),
    /// A line of output, as a range of the transcript.
    Line {
        stream: Stream,
        range: Range<usize>,
    },
    Expectation(Place),
    /// Why the case did not run to its end.
    Halt,
    /// The step that ended the case, and so made expectations fail.
    FailedStep,
    /// The row that stands for several expectations.
    Fold(Fold),
    /// An index into the case's errors.
    Error(usize),
    /// An index into the findings of `casebook check`.
    Finding(usize),
    /// An index into the differences between binaries.
    Difference(usize),
    /// The case as a whole.
    Overview,
}

/// Expectations that would distract from a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Those that fail only because the case ended early.
    Consequences,
    Holding,
}

impl Item {
    /// The folder that holds this path.
    pub fn parent(&self) -> Option<Self> {
        match self {
            Self::Path(path) => path.ancestors().next().map(Self::Path),
            Self::FixturePath(path) => path.ancestors().next().map(Self::FixturePath),
            Self::HomePath(path) => path.ancestors().next().map(Self::HomePath),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }

    /// The first of `items`, when they are gone through in this direction.
    pub fn first_of<T>(self, mut items: impl DoubleEndedIterator<Item = T>) -> Option<T> {
        match self {
            Self::Forward => items.next(),
            Self::Backward => items.next_back(),
        }
    }

    /// The position `distance` steps from `start` in a ring of `length`.
    pub fn around(self, start: usize, distance: usize, length: usize) -> usize {
        match self {
            Self::Forward => (start + distance) % length,
            Self::Backward => (start + length - distance) % length,
        }
    }
}
