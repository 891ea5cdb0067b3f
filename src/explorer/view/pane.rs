//! A bordered pane with a document in it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};
use regex::bytes::Regex;

use crate::explorer::layout::{Regions, inside};
use crate::explorer::panes::{Detail, Doc, Row, span};
use crate::explorer::state::{Pane, State, Viewport};
use crate::explorer::theme;
use crate::text::{clip, width};

pub fn draw(state: &State, regions: &Regions, pane: Pane, area: Rect, buffer: &mut Buffer) {
    let Some(doc) = state.doc(pane) else { return };
    // Both halves of a diff go by the left one.
    let leader = if pane == Pane::Right && matches!(state.panes.detail, Detail::Aligned(_)) {
        Pane::Left
    } else {
        pane
    };
    let (is_focused, viewport) = (state.focus == leader, state.viewport(leader));
    let selection = (!pane.is_lower()
        && (is_focused || state.source == pane || pane == Pane::Checks))
        .then_some((viewport.selected, is_focused));
    let rows = Rows {
        doc,
        viewport,
        wraps: state.wraps(pane),
        selection,
        search: state.search.as_ref().filter(|_| is_focused),
    };
    let shown = regions.measure(state, leader, |extent| {
        rows.draw(inside(area), buffer, extent.height_of)
    });
    border(
        doc,
        area,
        is_focused,
        position(viewport, shown, doc.len()),
        buffer,
    );
}

/// Says which rows are in view, if some are not.
pub fn position(viewport: &Viewport, whole_rows_shown: usize, rows: usize) -> String {
    let end = viewport.top + whole_rows_shown;
    match (viewport.top > 0 || viewport.skip > 0, end < rows) {
        (false, false) => String::new(),
        (above, below) => {
            format!(
                " {}{} {}/{rows} ",
                if above { "↑" } else { "" },
                if below { "↓" } else { "" },
                end.max(1)
            )
        }
    }
}

pub fn border(doc: &Doc, area: Rect, is_focused: bool, position: String, buffer: &mut Buffer) {
    let room = usize::from(area.width).saturating_sub(4);
    let mut title = vec![span(
        format!(" {} ", clip(&doc.title, room)),
        if is_focused {
            theme::SELECTED
        } else {
            theme::TITLE
        }
        .patch(theme::STRONG),
    )];
    let left = room.saturating_sub(width(&doc.title) + 1);
    // Where room is short, the start says least.
    let shortened = ["expected/", "after "]
        .into_iter()
        .find_map(|start| doc.subtitle.content.strip_prefix(start));
    let subtitle = shortened
        .filter(|_| doc.subtitle.width() > left)
        .unwrap_or(&doc.subtitle.content);
    if !subtitle.is_empty() && left > 3 {
        let lead = [(is_focused, " "), (width(subtitle) + 2 <= left, "· ")]
            .into_iter()
            .find_map(|(applies, lead)| applies.then_some(lead));
        title.push(span(
            format!("{}{} ", lead.unwrap_or_default(), clip(subtitle, left)),
            theme::TITLE.patch(doc.subtitle.style),
        ));
    }
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if is_focused {
            theme::ACCENT
        } else {
            theme::FAINT
        });
    block
        .title(Line::from(title))
        .title_bottom(Line::from(position).right_aligned())
        .render(area, buffer);
}

pub struct Rows<'a> {
    pub doc: &'a Doc,
    pub viewport: &'a Viewport,
    pub wraps: bool,
    /// The selected row, and whether its pane has the focus.
    pub selection: Option<(usize, bool)>,
    pub search: Option<&'a Regex>,
}

impl Rows<'_> {
    /// Gives how many rows were drawn to their end.
    pub fn draw(
        &self,
        area: Rect,
        buffer: &mut Buffer,
        height_of: &dyn Fn(usize) -> usize,
    ) -> usize {
        let mut places = area.rows();
        for (drawn, index) in (self.viewport.top..self.doc.len()).enumerate() {
            let Some(mut row) = self.doc.row(index) else {
                return drawn;
            };
            if let Some(search) = self.search {
                row.body = highlighted(&row.body, search);
            }
            let mut lines = row.lines(area.width.into(), self.wraps, self.viewport.left);
            lines.resize(height_of(index).max(lines.len()), Line::default());
            for (number, line) in
                lines
                    .iter()
                    .enumerate()
                    .skip(if drawn == 0 { self.viewport.skip } else { 0 })
            {
                let Some(place) = places.next() else {
                    return drawn;
                };
                line.render(place, buffer);
                if let Some((_, is_focused)) = self
                    .selection
                    .filter(|(selected, _)| *selected == index && row.target.is_some())
                {
                    mark_selected(place, number == 0, is_focused, buffer);
                }
            }
        }
        self.doc.len().saturating_sub(self.viewport.top)
    }
}

/// On one line, cut to fit.
pub fn draw_row(row: &Row, scrolled: usize, line: Rect, buffer: &mut Buffer) {
    if let Some(cut) = row.lines(line.width.into(), false, scrolled).first() {
        cut.render(line, buffer);
    }
}

/// A bar in the focused pane, and an arrow in any.
pub fn mark_selected(line: Rect, with_arrow: bool, is_focused: bool, buffer: &mut Buffer) {
    if let Some(first) = buffer
        .cell_mut(line.as_position())
        .filter(|_| with_arrow && !line.is_empty())
    {
        first.set_symbol("▸").set_style(theme::KEY);
    }
    for place in line.positions() {
        let Some(cell) = buffer.cell_mut(place) else {
            continue;
        };
        // A mark within the row turns back, and so still stands out.
        let is_mark = cell.modifier.contains(Modifier::REVERSED);
        match (is_focused, is_mark) {
            (true, true) => cell.modifier.remove(Modifier::REVERSED),
            (true, false) => drop(cell.set_style(theme::SELECTED.bg(ratatui::style::Color::Reset))),
            (false, _) => cell.modifier.insert(Modifier::BOLD),
        }
    }
}

fn highlighted(body: &[Span<'static>], search: &Regex) -> Vec<Span<'static>> {
    let text: String = body.iter().map(|span| &*span.content).collect();
    let hits: Vec<_> = search
        .find_iter(text.as_bytes())
        .map(|hit| hit.range())
        .collect();
    if hits.is_empty() {
        return body.to_vec();
    }
    let styles = body
        .iter()
        .flat_map(|span| span.content.chars().map(|_| span.style));
    let styled: Vec<_> = text
        .char_indices()
        .zip(styles)
        .map(|((at, character), style)| {
            (
                character,
                if hits.iter().any(|hit| hit.contains(&at)) {
                    theme::FOUND
                } else {
                    style
                },
            )
        })
        .collect();
    styled
        .chunk_by(|one, other| one.1 == other.1)
        .map(|run| {
            Span::styled(
                run.iter()
                    .map(|(character, _)| character)
                    .collect::<String>(),
                run[0].1,
            )
        })
        .collect()
}
