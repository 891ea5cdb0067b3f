//! Fitting a row into a width, by wrapping it or by cutting it.

use std::ops::Range;

use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;

use super::Row;
use super::signs::{LINE_BREAK, POINTER};
use crate::explorer::theme;
use crate::text::width;

/// Every row starts with one column for the pointer.
const MARGIN: usize = 1;

/// The room that a row has.
#[derive(Clone, Copy)]
pub struct Fit {
    pub columns: usize,
    pub wraps: bool,
    /// How many columns of a row that is cut are scrolled away.
    pub scrolled: usize,
}

/// How a row stands out from the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    None,
    /// The row that an explanation is about.
    Arrow,
    /// The selection in a pane that does not have the focus.
    Bold,
    /// The selection in the focused pane.
    Bar,
}

/// One grapheme of a row's body.
struct Cell<'a> {
    text: &'a str,
    /// Where it starts in the body's text.
    offset: usize,
    width: usize,
    style: Style,
}

impl Fit {
    pub fn new(columns: impl Into<usize>, wraps: bool) -> Self {
        Self {
            columns: columns.into(),
            wraps,
            scrolled: 0,
        }
    }
}

impl Emphasis {
    fn style(self) -> Style {
        match self {
            Self::None | Self::Arrow => theme::PLAIN,
            Self::Bold => theme::STRONG,
            Self::Bar => theme::SELECTED,
        }
    }

    /// A highlight is reversed. Within the bar, which is reversed itself, it turns back.
    fn highlight(self, colour: Style) -> Style {
        match self {
            Self::Bar => colour.remove_modifier(Modifier::REVERSED),
            _ => colour.add_modifier(Modifier::REVERSED),
        }
    }
}

impl Row {
    /// At least one line, and none wider than the room unless the gutter alone is.
    pub fn lines(&self, fit: Fit, emphasis: Emphasis) -> Vec<Line<'static>> {
        let mut cells = self.cells(emphasis);
        if !self.is_wrapped(fit) {
            let ellipsis_style = theme::FAINT.patch(emphasis.style());
            cut(
                &mut cells,
                fit.scrolled,
                self.first_room(fit),
                ellipsis_style,
            );
        }
        let mut lines = Vec::new();
        for part in self.parts(&cells, fit) {
            let spans = if lines.is_empty() {
                self.first_line(&cells[part], fit, emphasis)
            } else {
                let indent = Span::raw(" ".repeat(self.indent()));
                [vec![indent], join(&cells[part])].concat()
            };
            lines.push(Line::from(spans).style(emphasis.style()));
        }
        lines
    }

    /// How many lines it takes.
    pub fn height(&self, fit: Fit) -> usize {
        if self.is_wrapped(fit) {
            self.parts(&self.cells(Emphasis::None), fit).len()
        } else {
            1
        }
    }

    /// How many columns it takes, if it is neither wrapped nor cut.
    pub fn width(&self) -> usize {
        self.indent() + total_width(&self.body) + total_width(&self.tail)
    }

    /// The line that holds the anchor, counted from 0.
    pub fn anchor_line(&self, fit: Fit) -> usize {
        let cells = self.cells(Emphasis::None);
        let anchor = cells.partition_point(|cell| cell.offset < self.anchor);
        let parts = self.parts(&cells, fit);
        parts
            .iter()
            .rposition(|part| part.start <= anchor)
            .unwrap_or(0)
    }

    /// The column of the body that holds the anchor, if the row does not wrap.
    pub fn anchor_column(&self) -> usize {
        self.text().get(..self.anchor).map_or(0, width)
    }

    fn is_wrapped(&self, fit: Fit) -> bool {
        fit.wraps || self.is_prose
    }

    /// The columns before the body.
    pub fn indent(&self) -> usize {
        MARGIN + total_width(&self.gutter)
    }

    /// The room for the body on the first line, which also holds the tail.
    fn first_room(&self, fit: Fit) -> usize {
        let taken = self.indent() + total_width(&self.tail);
        fit.columns.saturating_sub(taken).max(1)
    }

    fn cells(&self, emphasis: Emphasis) -> Vec<Cell<'_>> {
        let mut cells = Vec::new();
        let mut offset = 0;
        for span in &self.body {
            let style = span.style.patch(emphasis.style());
            for text in span.content.graphemes(true) {
                cells.push(Cell {
                    text,
                    offset,
                    width: width(text),
                    style,
                });
                offset += text.len();
            }
        }
        for highlight in &self.highlights {
            let start = cells.partition_point(|cell| cell.offset < highlight.range.start);
            let end = cells.partition_point(|cell| cell.offset < highlight.range.end);
            for cell in &mut cells[start..end] {
                cell.style = emphasis.highlight(highlight.colour);
            }
        }
        cells
    }

    /// The cells of each line.
    fn parts(&self, cells: &[Cell<'_>], fit: Fit) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = 0;
        let mut room = self.first_room(fit);
        loop {
            let rest = &cells[start..];
            let fitting = count_fitting(rest, room).max(1);
            if fitting >= rest.len() || !self.is_wrapped(fit) {
                parts.push(start..cells.len());
                return parts;
            }
            // Only in prose may the space at a break be left out, so only there need it not fit.
            let searched = if self.is_prose { fitting + 1 } else { fitting };
            let space = rest[..searched].iter().rposition(|cell| cell.text == " ");
            let is_line_break = |cell: &Cell<'_>| self.is_prose && cell.text == LINE_BREAK;
            let line_break = rest[..fitting].iter().rposition(is_line_break);
            let next_room = fit.columns.saturating_sub(self.indent()).max(1);
            let saves_a_word = |space: usize| {
                let word = rest[space + 1..].iter().take_while(|cell| cell.text != " ");
                self.is_prose && space > 0 && word.take(next_room + 1).count() <= next_room
            };
            let space = space.filter(|space| *space > fitting / 2 || saves_a_word(*space));
            match (line_break, space) {
                (Some(line_break), _) => {
                    parts.push(start..start + line_break + 1);
                    start += line_break + 1;
                }
                (None, Some(space)) => {
                    let kept = if self.is_prose { space } else { space + 1 };
                    parts.push(start..start + kept);
                    start += space + 1;
                }
                (None, None) => {
                    parts.push(start..start + fitting);
                    start += fitting;
                }
            }
            room = next_room;
        }
    }

    fn first_line(&self, cells: &[Cell<'_>], fit: Fit, emphasis: Emphasis) -> Vec<Span<'static>> {
        let emphasized = |span: &Span<'static>| span.clone().patch_style(emphasis.style());
        let mut spans = vec![match emphasis {
            Emphasis::None => Span::raw(" "),
            _ => Span::styled(POINTER, theme::KEY),
        }];
        spans.extend(self.gutter.iter().map(emphasized));
        spans.extend(join(cells));
        if !self.tail.is_empty() {
            let used: usize = cells.iter().map(|cell| cell.width).sum();
            let padding = self.first_room(fit).saturating_sub(used);
            spans.push(Span::raw(" ".repeat(padding)));
            spans.extend(self.tail.iter().map(emphasized));
        }
        spans
    }
}

pub fn total_width(spans: &[Span<'_>]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// One span for each run of cells in the same style.
fn join(cells: &[Cell<'_>]) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    for run in cells.chunk_by(|one, next| one.style == next.style) {
        let text: String = run.iter().map(|cell| cell.text).collect();
        spans.push(Span::styled(text, run[0].style));
    }
    spans
}

fn count_fitting(cells: &[Cell<'_>], room: usize) -> usize {
    let mut used = 0;
    for (index, cell) in cells.iter().enumerate() {
        used += cell.width;
        if used > room {
            return index;
        }
    }
    cells.len()
}

/// Puts an ellipsis in place of what is scrolled away, and of what does not fit.
fn cut(cells: &mut Vec<Cell<'_>>, scrolled: usize, room: usize, style: Style) {
    let ellipsis = || Cell {
        text: "…",
        offset: 0,
        width: 1,
        style,
    };
    if scrolled > 0 && !cells.is_empty() {
        let hidden = count_fitting(cells, scrolled + 1);
        cells.splice(..hidden, [ellipsis()]);
    }
    if count_fitting(cells, room) < cells.len() {
        cells.truncate(count_fitting(cells, room - 1));
        cells.push(ellipsis());
    }
}
