//! Bringing the panes, the selection and the viewports into line with the rest of the state.

use std::mem::replace;

use ratatui::layout::Size;

use super::Explorer;
use super::sizing::SizesKey;
use crate::explorer::layout::{measure, overlay_fit};
use crate::explorer::panes::{self, Document};
use crate::explorer::state::{
    CurrentCase, Direction, Item, Modal, Pane, RowLine, State, ViewOptions, Viewport,
};

/// How much of a transcript or a script stays in view below the selection.
const ROWS_BELOW: usize = 2;

/// What the panes were last built from, so that they are built again only when that changes.
#[derive(Default)]
pub struct CacheKeys {
    case: Option<CaseKey>,
    options: ViewOptions,
    shown_step: usize,
    /// The Output pane marks where this matched.
    expectation: Option<Item>,
    lower: Option<LowerKey>,
    lower_size: Option<Size>,
    pub sizes: Option<SizesKey>,
}

struct CaseKey {
    name: String,
    result_revision: u64,
    revision: u64,
}

#[derive(PartialEq)]
struct LowerKey {
    item: Option<Item>,
    is_wide: bool,
    is_raw: bool,
    typed_pattern: Option<String>,
}

/// How much has changed since the last refresh. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// Something about the same result, or the way it is shown.
    Content,
    /// The same case has a new result.
    Result,
    /// Another case is shown.
    Case,
}

impl CaseKey {
    fn of(current: CurrentCase<'_>) -> Self {
        Self {
            name: current.entry.name.clone(),
            result_revision: current.entry.result_revision,
            revision: current.entry.revision,
        }
    }
}

impl Explorer {
    pub fn refresh(&mut self) {
        self.state.list.follow_results();
        if self.state.list.current().is_none() {
            self.state.set_focus(Pane::Cases);
        } else if self.state.focus != Pane::Cases {
            // The keys of the other panes are about one case.
            self.state.list.enter_group();
        }
        self.state.sizes.widths[Pane::Cases] = measure::list_width(&self.state);
        let mut change = self.take_change();
        if change >= Change::Content {
            self.refresh_expectations(change);
        }
        // In a transcript or a script, the shown step follows the selection.
        let shown_step = self.state.shown_step();
        if replace(&mut self.cache_keys.shown_step, shown_step) != shown_step {
            change = change.max(Change::Content);
        }
        if change >= Change::Content {
            self.refresh_files(change);
        }
        self.refresh_output(change);
        self.refresh_lower(change);
        self.refresh_overlay();
        if change >= Change::Result && self.state.has_lines() {
            let row = self.panes.selected_row(&self.state, Pane::Expectations);
            self.reveal(Pane::Expectations, row.unwrap_or(0));
            self.state.viewports[Pane::Expectations].left = 0;
        }
        self.refresh_viewports();
    }

    fn take_change(&mut self) -> Change {
        let case = self.state.current_case().map(CaseKey::of);
        let change = match (&self.cache_keys.case, &case) {
            (None, None) => Change::None,
            (Some(old), Some(new)) if old.name == new.name => {
                let has_other_options = self.cache_keys.options != self.state.options;
                if old.result_revision != new.result_revision {
                    Change::Result
                } else if old.revision != new.revision || has_other_options {
                    Change::Content
                } else {
                    Change::None
                }
            }
            _ => Change::Case,
        };
        if change >= Change::Result {
            self.state.options.step = None;
        }
        if change == Change::Case {
            self.state.options.fold_expectations(true);
        }
        self.cache_keys.case = case;
        self.cache_keys.options.clone_from(&self.state.options);
        change
    }

    fn build(&self, build: fn(CurrentCase<'_>) -> Document) -> Document {
        self.state.current_case().map(build).unwrap_or_default()
    }

    fn refresh_files(&mut self, change: Change) {
        let document = self.build(panes::files);
        let is_elsewhere = self.state.upper_focus != Pane::Files;
        if change == Change::Case || (change == Change::Result && is_elsewhere) {
            select_anchor(&mut self.state, Pane::Files, &document);
        } else {
            self.keep_selection(Pane::Files, &document);
        }
        self.panes.files = document;
    }

    fn refresh_expectations(&mut self, change: Change) {
        let document = self.build(panes::expectations);
        if change == Change::Case {
            select_anchor(&mut self.state, Pane::Expectations, &document);
            self.state.select_the_cause();
        } else {
            self.keep_selection(Pane::Expectations, &document);
        }
        self.panes.expectations = document;
        if change >= Change::Result {
            self.state.select_a_mismatch();
        }
    }

    fn refresh_output(&mut self, change: Change) {
        let expectation = &self.state.selection[Pane::Expectations];
        let marks_other_match = self.cache_keys.expectation != *expectation;
        if change == Change::None && !marks_other_match {
            return;
        }
        self.cache_keys.expectation.clone_from(expectation);
        let document = self.build(panes::output);
        let is_live = self.state.only_scrolls(Pane::Output);
        let is_other_step = self.state.has_lines() && change >= Change::Content;
        let follows_match =
            (marks_other_match || is_other_step) && self.state.upper_focus != Pane::Output;
        if change >= Change::Result || is_live || follows_match {
            select_anchor(&mut self.state, Pane::Output, &document);
            self.scroll_output_to_selected_step(&document);
        } else {
            self.keep_selection(Pane::Output, &document);
        }
        if is_live {
            self.state.viewports[Pane::Output].top = RowLine::start_of(document.row_count());
        }
        self.panes.output = document;
    }

    /// So that what the step printed is in view below it.
    fn scroll_output_to_selected_step(&mut self, output: &Document) {
        let step = self.state.selected_step();
        if let Some(row) = step.and_then(|step| output.row_of(&Item::Step(step))) {
            self.state.viewports[Pane::Output].top = RowLine::start_of(row);
        }
    }

    /// If the new document lacks the selected item, selects the one that takes its row.
    fn keep_selection(&mut self, pane: Pane, new: &Document) {
        let selected = self.state.selection[pane].as_ref();
        if selected.and_then(|item| new.row_of(item)).is_none() {
            let row = self.panes.selected_row(&self.state, pane).unwrap_or(0);
            self.state.selection[pane] = new.item_near(row, Direction::Forward);
        }
    }

    fn refresh_lower(&mut self, change: Change) {
        let is_wide = self.layout().fits_a_diff_side_by_side();
        let key = Some(LowerKey {
            item: self.state.selected_item().cloned(),
            is_wide,
            is_raw: self.state.options.is_raw,
            typed_pattern: match &self.state.modal {
                Some(Modal::Pattern { input, .. }) => Some(input.value().to_owned()),
                _ => None,
            },
        });
        let shows_other_item = self.cache_keys.lower != key;
        self.cache_keys.lower = key;
        let is_new = shows_other_item || change >= Change::Content;
        if is_new {
            let current = self.state.current_case();
            let lower = current.map(|current| panes::lower(current, is_wide));
            self.panes.lower = lower.unwrap_or_default();
        }
        self.state.focus = self.panes.owner_of(self.state.focus);

        self.refresh_sizes(is_new);

        let size = self.layout().lower_size();
        let old_size = replace(&mut self.cache_keys.lower_size, size);
        // Lines wrap anew at another width. Another height matters only for where the pane opens.
        let is_resized = if self.state.focus.is_lower() {
            old_size.map(|size| size.width) != size.map(|size| size.width)
        } else {
            old_size != size
        };
        // A small change must not undo the scrolling of someone who is reading there.
        let has_changed = if self.state.focus.is_lower() {
            change >= Change::Result
        } else {
            change >= Change::Content
        };
        if shows_other_item || is_resized || has_changed {
            self.reveal_lower_anchors();
        }
    }

    pub(super) fn reveal_lower_anchors(&mut self) {
        for pane in [Pane::LowerLeft, Pane::LowerRight] {
            let anchor = self.panes.document(pane).map_or(0, |one| one.anchor_row);
            self.reveal(pane, anchor);
        }
    }

    fn refresh_overlay(&mut self) {
        // The diffs of a preview are costly, and do not change while it is open.
        let is_drawn = matches!(&self.state.modal, Some(Modal::Preview(one)) if one.is_drawn);
        if !is_drawn {
            self.panes.overlay = panes::overlay(&self.state, overlay_fit(&self.state).columns);
        }
    }

    fn refresh_viewports(&mut self) {
        let layout = self.layout();
        for pane in Pane::ALL {
            let extent = layout.extent(&self.state, &self.panes, pane);
            // A hit may lie many rows below the command that it selects.
            let search = self
                .state
                .search
                .as_ref()
                .filter(|_| pane == self.state.focus);
            let hit = search
                .and_then(|search| search.hit)
                .filter(|_| self.state.has_lines());
            match hit.or(self.panes.selected_row(&self.state, pane)) {
                Some(row) if !self.state.only_scrolls(pane) => {
                    let end = self
                        .panes
                        .document(pane)
                        .map_or(row, |one| one.end_of_item(row));
                    let below = if pane != Pane::Cases && self.state.has_lines() {
                        ROWS_BELOW
                    } else {
                        0
                    };
                    self.state.viewports[pane].follow(end + below, &extent);
                    self.state.viewports[pane].follow(row, &extent);
                }
                _ => self.state.viewports[pane].clamp(&extent),
            }
        }
    }

    /// Scrolls to a row, and to the anchor within it.
    pub(super) fn reveal(&mut self, pane: Pane, row: usize) {
        let layout = self.layout();
        let fit = layout.fit(&self.state, pane);
        let mut viewport = Viewport::default();
        let mut target = RowLine::start_of(row);
        if let Some(row) = self.panes.document(pane).and_then(|one| one.row(row)) {
            target.line = row.anchor_line(fit);
            if !fit.wraps {
                viewport.left = row.anchor_column().saturating_sub(fit.columns * 2 / 3);
            }
        }
        viewport.reveal(target, &layout.extent(&self.state, &self.panes, pane));
        self.state.viewports[pane] = viewport;
    }
}

/// Starts the pane afresh, on the item that the document opens on.
fn select_anchor(state: &mut State, pane: Pane, document: &Document) {
    state.selection[pane] = document.item_near(document.anchor_row, Direction::Forward);
    state.viewports[pane] = Viewport::default();
}
