//! Where each pane goes. Drawing, scrolling and the mouse all ask here.

pub mod measure;
mod share;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Position, Rect, Size};

use super::panes::{Document, Fit, LowerPanes, Panes, header_heights, notice_lines};
use super::state::{Extent, Modal, Order, Pane, PerPane, State};

/// From this width, the list stays beside an open case.
const WIDTH_FOR_ALL_PANES: u16 = 120;
/// Below this width, one pane is shown at a time.
const WIDTH_FOR_A_CASE: u16 = 80;
/// With fewer lines, two rows of panes would be all border.
const HEIGHT_FOR_A_CASE: u16 = 14;
const HEIGHT_FOR_THE_BANNER: u16 = 8;
/// Below this width, the lower panes go one above the other.
const WIDTH_FOR_A_PAIR: u16 = 72;
/// Below this width, a diff is unified.
const WIDTH_FOR_A_DIFF: u16 = 84;

const BANNER_HEIGHT: u16 = 2;
/// Of the lower panes.
const LEAST_HEIGHT: u16 = 4;
const WIDEST_LIST: u16 = 60;
const WIDEST_QUESTION: u16 = 72;
const WIDEST_OVERLAY: u16 = 124;
/// The lines or columns that a pane's border takes.
const BORDER: u16 = 2;

#[derive(Default)]
pub struct ScreenLayout {
    screen: Rect,
    pub header: Rect,
    pub banner: Rect,
    pub footer: Rect,
    /// With their borders. `None` for a pane that is not on the screen.
    pub frames: PerPane<Option<Rect>>,
    /// What the lower panes share.
    lower: Option<Rect>,
}

impl ScreenLayout {
    pub fn new(state: &State, panes: &Panes) -> Self {
        let screen = state.area;
        let wanted_footer = notice_lines(state).len() as u16 + 1;
        let footer_height = wanted_footer.min(screen.height / 3).max(1);
        let [header, body, footer] =
            Layout::vertical([Length(1), Fill(1), Length(footer_height)]).areas(screen);
        let mut layout = Self {
            screen,
            header,
            footer,
            ..Self::default()
        };
        layout.place_body(state, panes, body);
        layout
    }

    fn place_body(&mut self, state: &State, panes: &Panes, body: Rect) {
        let is_small = body.width < WIDTH_FOR_A_CASE || body.height < HEIGHT_FOR_A_CASE;
        let shows_one_pane = state.is_zoomed || is_small;
        let list_width = list_width(state, body.width, shows_one_pane);
        let [list, beside] = Layout::horizontal([Length(list_width), Fill(1)]).areas(body);
        if !list.is_empty() {
            self.frames[Pane::Cases] = Some(list);
        }
        let has_banner = body.height >= HEIGHT_FOR_THE_BANNER;
        let banner_height = if has_banner { BANNER_HEIGHT } else { 0 };
        let [banner, case] = Layout::vertical([Length(banner_height), Fill(1)]).areas(beside);
        self.banner = banner;
        if case.is_empty() || state.list.current().is_none() {
            return;
        }
        let list_takes_half = body.width < WIDTH_FOR_ALL_PANES && state.upper_focus == Pane::Cases;
        if shows_one_pane && !state.focus.is_lower() {
            self.frames[state.focus] = Some(case);
        } else if shows_one_pane || list_takes_half {
            self.place_lower(state, panes, case);
        } else {
            // A notice soon goes, so it takes its line from the lower panes and moves no others.
            let without_notice = case.height + u16::from(state.notice.is_some());
            let tallest = without_notice.saturating_sub(LEAST_HEIGHT);
            let upper_height = share::upper_height(&state.sizes, without_notice).min(tallest);
            let [upper, lower] = Layout::vertical([Length(upper_height), Fill(1)]).areas(case);
            self.place_upper(state, upper);
            self.place_lower(state, panes, lower);
        }
    }

    fn place_upper(&mut self, state: &State, area: Rect) {
        let widths = share::upper_widths(&state.sizes, area.width);
        let frames: [Rect; 3] = Layout::horizontal(widths.map(Length)).areas(area);
        for (pane, frame) in Pane::UPPER.into_iter().zip(frames) {
            self.frames[pane] = Some(frame);
        }
    }

    fn place_lower(&mut self, state: &State, panes: &Panes, area: Rect) {
        self.lower = Some(area);
        let halves = Layout::horizontal([Length(area.width / 2), Fill(1)]);
        let split = match &panes.lower {
            LowerPanes::Single(_) => {
                self.frames[Pane::LowerLeft] = Some(area);
                return;
            }
            LowerPanes::SideBySide(_) => halves,
            LowerPanes::Pair(_) if self.fits_a_pair() => halves,
            LowerPanes::Pair([first, second]) | LowerPanes::Stacked([first, second]) => {
                let wraps = state.wraps(Pane::LowerLeft);
                let fit = Fit::new(area.width.saturating_sub(BORDER), wraps);
                let left_over = area.height - frame_height(second, fit, area.height);
                let limit = left_over.max(area.height.div_ceil(2));
                Layout::vertical([Length(frame_height(first, fit, limit)), Fill(1)])
            }
        };
        let [left, right] = split.areas(area);
        self.frames[Pane::LowerLeft] = Some(left);
        self.frames[Pane::LowerRight] = Some(right);
    }

    /// Of the lower panes together.
    pub fn lower_size(&self) -> Option<Size> {
        self.lower.map(Rect::as_size)
    }

    fn fits_a_pair(&self) -> bool {
        self.lower
            .is_some_and(|area| area.width >= WIDTH_FOR_A_PAIR)
    }

    pub fn fits_a_diff_side_by_side(&self) -> bool {
        self.lower
            .is_some_and(|area| area.width >= WIDTH_FOR_A_DIFF)
    }

    pub fn pane_at(&self, position: Position) -> Option<Pane> {
        let is_there = |pane: &Pane| self.frames[*pane].is_some_and(|one| one.contains(position));
        Pane::ALL.into_iter().find(is_there)
    }

    /// Within the border. A pane that is hidden is measured as if it had the whole screen.
    pub fn content_area(&self, pane: Pane) -> Rect {
        inside(self.frames[pane].unwrap_or(self.screen))
    }

    pub fn fit(&self, state: &State, pane: Pane) -> Fit {
        // Not from the content area, which is empty until the pane has been given a height.
        let frame = self.frames[pane].unwrap_or(self.screen);
        Fit::new(frame.width.saturating_sub(BORDER), state.wraps(pane))
    }

    pub fn extent<'a>(&self, state: &State, panes: &'a Panes, pane: Pane) -> Extent<'a> {
        let lines = self.content_area(pane).height;
        let mut extent = extent_of(panes.documents_with(pane), self.fit(state, pane), lines);
        if pane == Pane::Cases {
            let heights = header_heights(state, self.fit(state, pane));
            extent.rows = state.list.row_count();
            extent.height_of = Box::new(move |row| heights.get(&row).copied().unwrap_or(1));
        }
        extent
    }
}

fn list_width(state: &State, available: u16, shows_one_pane: bool) -> u16 {
    let wanted = state.sizes.widths[Pane::Cases].min(WIDEST_LIST);
    if shows_one_pane {
        let is_that_pane = state.focus == Pane::Cases;
        if is_that_pane { available } else { 0 }
    } else if available >= WIDTH_FOR_ALL_PANES && state.list.order() == Order::Cause {
        wanted.min(available / 3)
    } else if available >= WIDTH_FOR_ALL_PANES {
        wanted.min(available / 4 + BORDER)
    } else if state.upper_focus == Pane::Cases {
        wanted.min(available / 2 + BORDER)
    } else {
        0
    }
}

/// The height of a frame that holds the whole document, or `limit` if that is less.
fn frame_height(document: &Document, fit: Fit, limit: u16) -> u16 {
    let content = document.height_up_to(limit.into(), fit) as u16;
    content.saturating_add(BORDER).min(limit)
}

/// For documents whose rows stay level, so that each row is as tall as its tallest side.
fn extent_of(documents: &[Document], fit: Fit, lines: u16) -> Extent<'_> {
    let height_of = move |row: usize| {
        let heights = documents.iter().map(|one| one.row_height(row, fit));
        heights.max().unwrap_or(1)
    };
    Extent {
        rows: documents.first().map_or(0, Document::row_count),
        lines: lines.into(),
        height_of: Box::new(height_of),
    }
}

pub fn inside(frame: Rect) -> Rect {
    frame.inner(Margin::new(1, 1))
}

fn overlay_width(state: &State) -> u16 {
    let widest = match state.modal {
        Some(Modal::Binary(_) | Modal::Offer(_) | Modal::Proposing(_)) => WIDEST_QUESTION,
        _ => WIDEST_OVERLAY,
    };
    state.area.width.min(widest)
}

/// The room for the rows of a modal that covers the panes.
pub fn overlay_fit(state: &State) -> Fit {
    Fit::new(overlay_width(state).saturating_sub(BORDER), true)
}

/// In the middle of the screen, and as tall as its content if that fits.
pub fn overlay_frame(state: &State, document: &Document) -> Rect {
    let screen = state.area;
    let width = overlay_width(state);
    let between_header_and_footer = screen.height.saturating_sub(2);
    let height = frame_height(document, overlay_fit(state), between_header_and_footer);
    Rect {
        x: (screen.width - width) / 2,
        y: (screen.height - height) / 2,
        width,
        height,
    }
}

pub fn overlay_extent<'a>(state: &State, document: &'a Document) -> Extent<'a> {
    let lines = inside(overlay_frame(state, document)).height;
    extent_of(std::slice::from_ref(document), overlay_fit(state), lines)
}
