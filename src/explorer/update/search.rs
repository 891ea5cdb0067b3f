//! Jumping to the next mismatch or search hit.

use std::ops::Range;

use regex::bytes::RegexBuilder;

use super::Explorer;
use crate::explorer::keys::{self, Action, press_to};
use crate::explorer::state::{Direction, Item, Pane, Search};

impl Explorer {
    /// Letter case counts only if the text has a capital.
    pub(super) fn search_for(&mut self, text: &str) {
        let from = self.search_position();
        self.state.search = None;
        let regex = RegexBuilder::new(&regex::escape(text))
            .case_insensitive(!text.contains(char::is_uppercase))
            .build();
        if let Ok(regex) = regex
            && !text.is_empty()
        {
            self.state.search = Some(Search { regex, hit: None });
            if !self.go_to_hit(from, Direction::Forward) {
                self.state.inform("Nothing found in this pane.");
            }
        }
    }

    pub(super) fn next_hit_or_mismatch(&mut self, direction: Direction) {
        if self.state.search.is_some() {
            self.next_hit(direction);
        } else {
            self.next_mismatch(direction);
        }
    }

    fn next_hit(&mut self, direction: Direction) {
        let boundary = match direction {
            Direction::Forward => self.search_position() + 1,
            Direction::Backward => self.search_position(),
        };
        if !self.go_to_hit(boundary, direction) {
            let advice = press_to(Action::Back, "clear the search");
            self.state.inform(format!("Nothing found. {advice}"));
        }
    }

    /// The row that a search goes on from.
    fn search_position(&self) -> usize {
        let pane = self.state.focus;
        if let Some(hit) = self.state.search.as_ref().and_then(|search| search.hit) {
            return hit;
        }
        match self.panes.selected_row(&self.state, pane) {
            Some(row) if !self.state.only_scrolls(pane) => row,
            _ => self.state.viewports[pane].top.row,
        }
    }

    /// Looks from just above the row `boundary`, and round the end. Returns whether it found any.
    fn go_to_hit(&mut self, boundary: usize, direction: Direction) -> bool {
        let above = || self.find_hit(0..boundary, direction);
        let below = || self.find_hit(boundary..usize::MAX, direction);
        let hit = match direction {
            Direction::Forward => below().or_else(above),
            Direction::Backward => above().or_else(below),
        };
        let Some(row) = hit else {
            return false;
        };
        let pane = self.state.focus;
        if self.state.only_scrolls(pane) {
            self.reveal(pane, row);
        } else {
            self.select_item_at(pane, row);
        }
        if let Some(search) = &mut self.state.search {
            search.hit = hit;
        }
        true
    }

    fn find_hit(&self, rows: Range<usize>, direction: Direction) -> Option<usize> {
        let regex = &self.state.search.as_ref()?.regex;
        let documents = self.panes.documents_with(self.state.focus).iter();
        let hits = documents.filter_map(|one| one.find(regex, rows.clone(), direction));
        match direction {
            Direction::Forward => hits.min(),
            Direction::Backward => hits.max(),
        }
    }

    /// Within this case, and then on through the cases that failed.
    fn next_mismatch(&mut self, direction: Direction) {
        let mut mismatch = self.next_mismatch_in_this_case(direction);
        if mismatch.is_none() {
            if !self.state.list.select_next_failure(direction) {
                self.inform_of_no_mismatch();
                return;
            }
            self.refresh();
            let current = self.state.current_case();
            mismatch = current.and_then(|current| current.next_mismatch(None, direction));
        }
        if mismatch.is_some() {
            self.state.selection[Pane::Expectations] = mismatch;
        }
        // A mismatch is about the end of the case.
        self.state.options.step = None;
        self.state.upper_focus = Pane::Expectations;
        if !self.state.focus.is_lower() {
            self.state.focus = Pane::Expectations;
        }
        // Where only one pane fits, the one that explains is the one to show.
        if self.layout().frames[Pane::LowerLeft].is_none() {
            self.state.set_focus(Pane::LowerRight);
        }
    }

    fn next_mismatch_in_this_case(&self, direction: Direction) -> Option<Item> {
        let current = self.state.current_case()?;
        let selected = self.state.selection[Pane::Expectations].as_ref();
        // From another pane or an earlier step, the selected mismatch is not in view.
        let is_away = self.state.upper_focus != Pane::Expectations || self.state.is_stepped_back();
        if !is_away {
            current.next_mismatch(selected, direction)
        } else if selected.is_some_and(|item| current.is_own_mismatch(item)) {
            selected.cloned()
        } else {
            current.next_mismatch(None, direction)
        }
    }

    fn inform_of_no_mismatch(&mut self) {
        if self.state.is_running() {
            self.state.inform("No mismatch so far.");
        } else {
            let run_all = keys::name(Action::RunAll);
            let text = format!("No mismatch among the cases shown. {run_all} runs them all.");
            self.state.inform(text);
        }
    }
}
