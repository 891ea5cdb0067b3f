//! Deciding when the panes are measured again. Too often, and they would jump about.

use ratatui::layout::Rect;

use super::Explorer;
use crate::explorer::layout::measure;
use crate::explorer::state::{Item, Pane, ReferenceStatus, State, ViewOptions};

/// The panes keep their sizes until one of these changes. Moving a selection, stepping through a
/// case and the arrival of output change none of them.
#[derive(PartialEq)]
pub struct SizesKey {
    case: Option<String>,
    result_revision: u64,
    area: Rect,
    list_width: u16,
    focus: Pane,
    is_zoomed: bool,
    cuts_long_lines: bool,
    shows_reference: bool,
    /// Without the shown step.
    options: ViewOptions,
}

impl SizesKey {
    fn of(state: &State) -> Self {
        let entry = state.current_case().map(|current| current.entry);
        let mut options = state.options.clone();
        options.step = None;
        Self {
            case: entry.map(|entry| entry.name.clone()),
            result_revision: entry.map_or(0, |entry| entry.result_revision),
            area: state.area,
            list_width: state.sizes.widths[Pane::Cases],
            focus: state.focus,
            is_zoomed: state.is_zoomed,
            cuts_long_lines: state.cuts_long_lines,
            shows_reference: shows_reference(state),
            options,
        }
    }
}

fn shows_reference(state: &State) -> bool {
    matches!(state.reference_status(), ReferenceStatus::Ready(_))
}

impl Explorer {
    pub(super) fn refresh_sizes(&mut self, has_new_lower: bool) {
        let key = Some(SizesKey::of(&self.state));
        if self.cache_keys.sizes != key {
            self.cache_keys.sizes = key;
            self.measure_panes();
        } else if has_new_lower {
            self.grow_lower();
        }
    }

    /// After a click has moved the focus, so that a second click finds the same thing there.
    pub(super) fn keep_sizes_for_new_focus(&mut self) {
        if let Some(key) = &mut self.cache_keys.sizes {
            key.focus = self.state.focus;
        }
    }

    /// The widths come first, because long lines wrap to them.
    fn measure_panes(&mut self) {
        self.state.sizes.focus = self.state.focus;
        self.state.sizes.upper_focus = self.state.upper_focus;
        for pane in Pane::UPPER {
            self.state.sizes.widths[pane] = measure::pane_width(&self.state, &self.panes, pane);
        }
        let layout = self.layout();
        let upper = measure::upper_height(&self.state, &self.panes, &layout);
        let needed = measure::lower_height(&self.state, &self.panes, &layout);
        let lower = if self.shows_a_failure() || self.state.focus.is_lower() {
            needed
        } else if self.state.focus == Pane::Cases {
            needed.min(self.height_for_browsing())
        } else {
            // The next key is likely to put something else there.
            self.height_for_browsing()
        };
        self.state.sizes.upper_height = upper;
        self.state.sizes.lower_height = lower;
    }

    /// Between measurements the lower panes never shrink. They grow to fit a failure, and for
    /// anything else they grow only once.
    fn grow_lower(&mut self) {
        let present = self.state.sizes.lower_height;
        let needed = measure::lower_height(&self.state, &self.panes, &self.layout());
        if needed <= present {
            return;
        }
        self.state.sizes.lower_height = if self.shows_a_failure() {
            needed
        } else {
            present.max(self.height_for_browsing())
        };
    }

    fn height_for_browsing(&self) -> u16 {
        self.state.area.height / 5 * 2
    }

    fn shows_a_failure(&self) -> bool {
        let Some(current) = self.state.current_case() else {
            return false;
        };
        let is_failure = |item: &Item| match item {
            Item::Path(path) => current.failure_about(path).is_some(),
            _ => current.is_mismatch(item),
        };
        !self.state.is_stepped_back() && self.state.selected_item().is_some_and(is_failure)
    }
}
