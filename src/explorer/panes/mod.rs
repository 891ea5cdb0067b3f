//! What each pane holds, as rows of styled text. Nothing here knows where on the screen it goes.

mod banner;
mod cases;
mod change;
mod diff;
mod document;
mod earlier;
mod excerpt;
mod expectations;
mod explanation;
mod failed_step;
mod files;
mod filter;
mod groups;
mod inputs;
mod line;
mod listing;
mod lower;
mod missing;
mod nearest;
mod node;
mod notices;
mod output;
mod overlay;
mod overview;
mod pattern;
mod preview;
mod reference;
mod row;
mod rule;
mod signs;
mod step;
mod text;
mod wrap;

pub use self::banner::banner;
pub use self::cases::{case_list, list_row};
pub use self::document::Document;
pub use self::expectations::expectations;
pub use self::files::files;
pub use self::groups::header_heights;
pub use self::lower::lower;
pub use self::notices::notice_lines;
pub use self::output::output;
pub use self::overlay::overlay;
pub use self::row::{Highlight, Row, span};
pub use self::wrap::{Emphasis, Fit, total_width};
use super::state::{Pane, State};
use crate::compare::letter;

/// The documents that are costly to build, and so are kept from one frame to the next.
#[derive(Default)]
pub struct Panes {
    pub files: Document,
    pub output: Document,
    pub expectations: Document,
    pub lower: LowerPanes,
    pub overlay: Option<Document>,
}

pub enum LowerPanes {
    Single(Document),
    Pair([Document; 2]),
    /// One above the other, however much room there is.
    Stacked([Document; 2]),
    /// The two sides of a diff, whose rows stay level and scroll together.
    SideBySide([Document; 2]),
}

impl Default for LowerPanes {
    fn default() -> Self {
        Self::Single(Document::default())
    }
}

impl Panes {
    /// The list of cases has none, because only its rows that are in view are built.
    pub fn document(&self, pane: Pane) -> Option<&Document> {
        let lower = match &self.lower {
            LowerPanes::Single(only) => std::slice::from_ref(only),
            LowerPanes::Pair(both) | LowerPanes::Stacked(both) | LowerPanes::SideBySide(both) => {
                both
            }
        };
        match pane {
            Pane::Cases => None,
            Pane::Files => Some(&self.files),
            Pane::Output => Some(&self.output),
            Pane::Expectations => Some(&self.expectations),
            Pane::LowerLeft => lower.first(),
            Pane::LowerRight => lower.get(1),
        }
    }

    /// The documents that scroll with this pane: its own, or both sides of a diff.
    pub fn documents_with(&self, pane: Pane) -> &[Document] {
        match &self.lower {
            LowerPanes::SideBySide(both) if pane.is_lower() => both,
            _ => self.document(pane).map_or(&[], std::slice::from_ref),
        }
    }

    /// The pane that takes the focus and scrolls on behalf of this one.
    pub fn owner_of(&self, pane: Pane) -> Pane {
        let are_one = matches!(
            self.lower,
            LowerPanes::Single(_) | LowerPanes::SideBySide(_)
        );
        if pane == Pane::LowerRight && are_one {
            Pane::LowerLeft
        } else {
            pane
        }
    }

    /// The row that shows this pane's selection.
    pub fn selected_row(&self, state: &State, pane: Pane) -> Option<usize> {
        if pane == Pane::Cases {
            return (state.list.row_count() > 0).then_some(state.list.selected_row());
        }
        self.document(pane)?.row_of(state.selection[pane].as_ref()?)
    }
}

/// A pane's title, with the letter of the binary that is shown when there are several.
fn title_for_binary(state: &State, title: &str) -> String {
    if state.is_comparing() {
        format!("{title} {}", letter(state.options.binary))
    } else {
        title.to_owned()
    }
}
