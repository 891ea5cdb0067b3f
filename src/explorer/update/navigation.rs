//! Moving within and between panes.

use super::Explorer;
use crate::explorer::keys::{self, Action, Motion, press_to};
use crate::explorer::state::{Direction, Extent, Item, Pane, RowLine, Shown, Viewport};

const SIDEWAYS_COLUMNS: usize = 8;

fn page(extent: &Extent<'_>) -> usize {
    extent.lines.saturating_sub(1).max(1)
}

pub fn scroll(viewport: &mut Viewport, motion: Motion, extent: &Extent<'_>) {
    match motion {
        Motion::Up => viewport.scroll_up(1, extent),
        Motion::Down => viewport.scroll_down(1, extent),
        Motion::PageUp => viewport.scroll_up(page(extent), extent),
        Motion::PageDown => viewport.scroll_down(page(extent), extent),
        Motion::Top => viewport.top = RowLine::default(),
        Motion::Bottom => viewport.scroll_to_end(extent),
    }
}

fn row_after(motion: Motion, row: usize, extent: &Extent<'_>) -> usize {
    let last = extent.rows.saturating_sub(1);
    match motion {
        Motion::Up => row.saturating_sub(1),
        Motion::Down => last.min(row + 1),
        Motion::PageUp => row.saturating_sub(page(extent)),
        Motion::PageDown => last.min(row + page(extent)),
        Motion::Top => 0,
        Motion::Bottom => last,
    }
}

impl Explorer {
    pub(super) fn move_in(&mut self, pane: Pane, motion: Motion) {
        if let Some(search) = &mut self.state.search {
            search.hit = None;
        }
        let extent = self.layout().extent(&self.state, &self.panes, pane);
        if self.state.only_scrolls(pane) {
            scroll(&mut self.state.viewports[pane], motion, &extent);
            return;
        }
        let from = self.panes.selected_row(&self.state, pane).unwrap_or(0);
        let row = row_after(motion, from, &extent);
        drop(extent);
        let past_headings = match motion {
            Motion::Down | Motion::PageDown | Motion::Top => Direction::Forward,
            Motion::Up | Motion::PageUp | Motion::Bottom => Direction::Backward,
        };
        self.select_row(pane, row, past_headings);
    }

    /// If the row is a heading, selects the next item in this direction.
    pub(super) fn select_row(&mut self, pane: Pane, row: usize, direction: Direction) {
        match self.panes.document(pane) {
            Some(document) => self.state.selection[pane] = document.item_near(row, direction),
            None => self.state.list.select_row(row),
        }
        if self.state.has_lines() && matches!(pane, Pane::Output | Pane::Expectations) {
            self.state.options.step = None;
        }
        let current = self.state.current_case().filter(|_| pane == Pane::Output);
        let selected = current.zip(self.state.selection[pane].as_ref());
        if let Some(step) = selected.and_then(|(current, item)| current.step_of(item)) {
            self.select_lines_of(step);
        }
    }

    /// Selects the item that this row is part of, or is a heading for.
    pub(super) fn select_item_at(&mut self, pane: Pane, row: usize) {
        let document = self.panes.document(pane);
        let direction = document.map_or(Direction::Forward, |one| one.direction_of_item(row));
        self.select_row(pane, row, direction);
    }

    /// Keeps the Expectations pane of a transcript or a script on the step that is shown.
    fn select_lines_of(&mut self, step: usize) {
        let current = self.state.current_case();
        let listed = current.filter(|current| current.has_lines() && !current.entry.is_compared());
        if let Some(item) = listed.and_then(|current| current.item_of_step(step)) {
            self.state.selection[Pane::Expectations] = Some(item);
        }
    }

    pub(super) fn cycle_panes(&mut self, direction: Direction) {
        let takes_focus = |pane: &Pane| self.panes.owner_of(*pane) == *pane;
        let panes: Vec<Pane> = Pane::ALL.into_iter().filter(takes_focus).collect();
        let focused = panes.iter().position(|pane| *pane == self.state.focus);
        let next = direction.around(focused.unwrap_or(0), 1, panes.len());
        self.state.set_focus(panes[next]);
    }

    pub(super) fn move_sideways(&mut self, direction: Direction) {
        let pane = self.state.focus;
        match pane {
            Pane::Cases => self.move_sideways_in_list(direction),
            Pane::Files => self.move_sideways_in_files(direction),
            Pane::Expectations if self.move_among_folds(direction) => {}
            _ if self.state.wraps(pane) => {
                let advice = press_to(Action::Wrap, "scroll sideways instead");
                self.state.inform(format!("Long lines wrap here. {advice}"));
            }
            _ => {
                let viewport = &mut self.state.viewports[pane];
                viewport.left = match direction {
                    Direction::Forward => viewport.left + SIDEWAYS_COLUMNS,
                    Direction::Backward => viewport.left.saturating_sub(SIDEWAYS_COLUMNS),
                };
            }
        }
    }

    fn move_sideways_in_list(&mut self, direction: Direction) {
        let list = &mut self.state.list;
        match (list.selected_group(), direction) {
            (Some(group), Direction::Forward) if list.is_folded(group) => list.set_folded(false),
            (Some(_), Direction::Forward) => list.enter_group(),
            (Some(_), Direction::Backward) => list.set_folded(true),
            (None, Direction::Forward) => self.open(),
            (None, Direction::Backward) => list.select_header(),
        }
    }

    fn move_sideways_in_files(&mut self, direction: Direction) {
        let wants_folded = direction == Direction::Backward;
        if let Some(folder) = self.selected_foldable()
            && self.state.options.is_folded(&folder) != wants_folded
        {
            self.state.options.toggle_fold(folder);
        } else if direction == Direction::Forward {
            self.move_in(Pane::Files, Motion::Down);
        } else if let Some(selected) = &self.state.selection[Pane::Files]
            && let Some(parent) = selected.parent()
            && self.panes.files.row_of(&parent).is_some()
        {
            self.state.selection[Pane::Files] = Some(parent);
        }
    }

    /// Returns whether there was a fold to open, to close or to go up to.
    fn move_among_folds(&mut self, direction: Direction) -> bool {
        let pane = Pane::Expectations;
        let Some(selected) = self.state.selection[pane].clone() else {
            return false;
        };
        let wants_folded = direction == Direction::Backward;
        if wants_folded && self.state.viewports[pane].left > 0 {
            return false;
        }
        if matches!(selected, Item::Fold(_)) {
            if self.state.options.is_folded(&selected) != wants_folded {
                self.state.options.toggle_fold(selected);
            } else if direction == Direction::Forward {
                self.move_in(pane, Motion::Down);
            }
            return true;
        }
        let current = self.state.current_case();
        match current.and_then(|current| current.fold_around(&selected)) {
            Some(fold) if wants_folded => {
                self.state.selection[pane] = Some(Item::Fold(fold));
                true
            }
            _ => false,
        }
    }

    /// The selection in the focused pane, if it can be folded.
    fn selected_foldable(&self) -> Option<Item> {
        let item = self.state.selection[self.state.focus].as_ref()?;
        let can_fold = matches!(item, Item::Fold(_)) || self.state.current_case()?.is_folder(item);
        can_fold.then(|| item.clone())
    }

    pub(super) fn open(&mut self) {
        if let Some(item) = self.selected_foldable() {
            self.state.options.toggle_fold(item);
            return;
        }
        let state = &mut self.state;
        if let Some(group) = state.list.selected_group() {
            if state.list.is_folded(group) {
                state.list.enter_group();
            } else {
                state.list.set_folded(true);
            }
        } else if state.focus.is_lower() {
            state.is_zoomed = !state.is_zoomed;
        } else if state.focus != Pane::Cases {
            state.is_zoomed = true;
            state.set_focus(Pane::LowerRight);
        } else if state.list.current().is_some() {
            state.is_zoomed = false;
            state.set_focus(Pane::Expectations);
        }
    }

    pub(super) fn back(&mut self) {
        let state = &mut self.state;
        if !state.warnings.is_empty() {
            state.warnings.clear();
        } else if state.search.is_some() {
            state.search = None;
        } else if state.is_zoomed || state.focus.is_lower() {
            state.is_zoomed = false;
            state.set_focus(state.upper_focus);
        } else if state.focus != Pane::Cases {
            state.set_focus(Pane::Cases);
            // From the list, a failed case shows a failure.
            state.select_a_mismatch();
        } else if state.list.is_filtered() {
            state.list.show(Shown::All);
            state.list.set_filter(String::new());
        } else {
            let list = &mut state.list;
            list.change_where(|entry| entry.is_marked, |entry| entry.is_marked = false);
        }
    }

    pub(super) fn toggle_shown(&mut self, shown: Shown) {
        let list = &mut self.state.list;
        list.show(if list.shown() == shown {
            Shown::All
        } else {
            shown
        });
        if list.shown() == Shown::Changes {
            list.select_row(0);
            self.state.set_focus(Pane::Cases);
        }
    }

    pub(super) fn show_next_order(&mut self) {
        let state = &mut self.state;
        state.list.set_order(state.list.order().next());
        state.set_focus(Pane::Cases);
    }

    /// Marks the selected case or the whole selected group. If that is marked already, unmarks it.
    pub(super) fn toggle_mark(&mut self) {
        let list = &mut self.state.list;
        let selected = list.selected_indices();
        let was_marked = selected.iter().all(|one| list.entries()[*one].is_marked);
        for index in selected {
            list.change(index, |entry| entry.is_marked = !was_marked);
        }
        if self.state.focus == Pane::Cases && list.selected_group().is_none() {
            self.move_in(Pane::Cases, Motion::Down);
        }
    }

    pub(super) fn show_next_step(&mut self, direction: Direction) {
        if self.state.list.current().is_none() {
            self.refuse_without_a_case();
            return;
        }
        let current = self.state.current_case();
        if current.and_then(|current| current.snapshots()).is_none() {
            let advice = press_to(Action::Run, "run this case");
            let previous = keys::name(Action::PreviousStep);
            let next = keys::name(Action::NextStep);
            let text = format!("{advice} Then {previous} and {next} walk through its steps.");
            self.state.inform(text);
            return;
        }
        let last = self.state.steps_run();
        let step = match direction {
            Direction::Forward => last.min(self.state.shown_step() + 1),
            Direction::Backward => self.state.shown_step().saturating_sub(1),
        };
        self.state.options.step = Some(step);
        self.select_lines_of(step.saturating_sub(1));
        self.refresh();

        let item = Item::Step(step.saturating_sub(1));
        let top = RowLine::start_of(self.panes.output.row_of(&item).unwrap_or(0));
        self.state.viewports[Pane::Output] = Viewport { top, left: 0 };
        self.state.selection[Pane::Output] = Some(item);
        // The title of the Files pane says which step is shown, where that pane is on the screen.
        if self.layout().frames[Pane::Files].is_none() {
            self.state.inform(match step {
                0 => "Before the first step.".to_owned(),
                _ => format!("After step {step} of {last}."),
            });
        }
    }
}
