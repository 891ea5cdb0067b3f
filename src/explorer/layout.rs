//! Where each pane goes. Drawing, scrolling and the mouse all ask here.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::panes::Detail;
use super::state::{Extent, Modal, Pane, State};

const ALL_FITS: u16 = 120;
const CASE_FITS: u16 = 80;
const PAIR_FITS: u16 = 72;
const DIFF_FITS: u16 = 84;
/// With fewer lines, two rows of panes would be all border.
const TWO_ROWS_FIT: u16 = 14;

#[derive(Default)]
pub struct Regions {
    pub header: Rect,
    pub banner: Rect,
    pub footer: Rect,
    panes: [Option<Rect>; 4],
    lower: Option<Rect>,
}

impl Regions {
    pub fn of(state: &State) -> Self {
        let footer_lines = super::view::footer_height(state)
            .min(state.area.height / 3)
            .max(1);
        let [header, body, footer] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(footer_lines),
        ])
        .areas(state.area);
        let mut regions = Self {
            header,
            footer,
            ..Self::default()
        };
        let is_alone = state.zoomed || body.width < CASE_FITS || body.height < TWO_ROWS_FIT;
        let list_width = match state.source {
            Pane::Cases if is_alone && state.focus == Pane::Cases => body.width,
            _ if is_alone => 0,
            _ if body.width >= ALL_FITS => (body.width / 4 + 2).min(60),
            Pane::Cases => body.width / 2 + 2,
            _ => 0,
        };
        let [list, case] =
            Layout::horizontal([Constraint::Length(list_width), Constraint::Fill(1)]).areas(body);
        regions.panes[Pane::Cases as usize] = (!list.is_empty()).then_some(list);
        let banner_lines = if body.height < 8 { 0 } else { 2 };
        let [banner, case] =
            Layout::vertical([Constraint::Length(banner_lines), Constraint::Fill(1)]).areas(case);
        regions.banner = banner;
        match state.focus {
            _ if case.is_empty() || state.list.current().is_none() => {}
            Pane::Left | Pane::Right if is_alone => regions.lower = Some(case),
            pane if is_alone => regions.panes[pane as usize] = Some(case),
            _ if body.width < ALL_FITS && state.source == Pane::Cases => regions.lower = Some(case),
            _ => regions.fill(case),
        }
        regions
    }

    fn fill(&mut self, case: Rect) {
        let [upper, lower] =
            Layout::vertical([Constraint::Fill(11), Constraint::Fill(10)]).areas(case);
        let columns: [Rect; 3] = Layout::horizontal([
            Constraint::Length((upper.width / 4).max(23)),
            Constraint::Fill(9),
            Constraint::Fill(7),
        ])
        .areas(upper);
        self.panes[Pane::Files as usize..].copy_from_slice(&columns.map(Some));
        self.lower = Some(lower);
    }

    pub fn fits_side_by_side_diff(&self) -> bool {
        self.lower.is_some_and(|lower| lower.width >= DIFF_FITS)
    }

    /// With its border. `None` if the pane is not on the screen.
    pub fn frame(&self, state: &State, pane: Pane) -> Option<Rect> {
        if !pane.is_lower() {
            return self.panes[pane as usize];
        }
        let lower = self.lower?;
        let halves: [Rect; 2] = match &state.panes.detail {
            Detail::One(_) => return (pane == Pane::Left).then_some(lower),
            Detail::Aligned(_) => {
                Layout::horizontal([Constraint::Length(lower.width / 2), Constraint::Fill(1)])
                    .areas(lower)
            }
            Detail::Pair(_) if lower.width >= PAIR_FITS => {
                Layout::horizontal([Constraint::Fill(9), Constraint::Fill(11)]).areas(lower)
            }
            Detail::Pair([first, _]) => {
                let needed: usize = (0..first.len().min(lower.height.into()))
                    .map(|row| first.height(row, inside(lower).width.into(), true))
                    .sum();
                Layout::vertical([
                    Constraint::Length((needed + 2).min(usize::from(lower.height) * 3 / 5) as u16),
                    Constraint::Fill(1),
                ])
                .areas(lower)
            }
        };
        Some(halves[usize::from(pane == Pane::Right)])
    }

    /// Calls `with` on the pane's rows as they are laid out now.
    pub fn measure<T>(&self, state: &State, pane: Pane, with: impl FnOnce(&Extent<'_>) -> T) -> T {
        // A pane that is hidden still has a selection to move.
        let area = inside(self.frame(state, pane).unwrap_or(state.area));
        let (width, wraps) = (area.width.into(), state.wraps(pane));
        let height_of = |row: usize| match (&state.panes.detail, state.doc(pane)) {
            (Detail::Aligned(both), _) if pane.is_lower() => both
                .iter()
                .map(|doc| doc.height(row, width, wraps))
                .max()
                .unwrap_or(1),
            (_, doc) => doc.map_or(1, |doc| doc.height(row, width, wraps)),
        };
        with(&Extent {
            rows: state
                .doc(pane)
                .map_or(state.list.shown.len(), |doc| doc.len()),
            lines: area.height.into(),
            height_of: &height_of,
        })
    }
}

pub fn inside(frame: Rect) -> Rect {
    frame.inner(Margin::new(1, 1))
}

/// The box of a modal that covers the panes, as tall as its content if that fits.
pub fn overlay(state: &State) -> Rect {
    let width = state.area.width.min(match state.modal {
        Some(Modal::Binary { .. } | Modal::Proposing(_)) => 72,
        _ => 124,
    });
    let lines = super::view::overlay_doc(state, width.saturating_sub(2).into()).map_or(0, |doc| {
        (0..doc.len().min(500))
            .map(|row| doc.height(row, width.saturating_sub(2).into(), true))
            .sum()
    });
    let height = (lines + 2).min(state.area.height.saturating_sub(2).into()) as u16;
    Rect {
        x: (state.area.width - width) / 2,
        y: (state.area.height - height) / 2,
        width,
        height,
    }
}
