//! Which part of a pane is in view.

/// One line of a row, which takes several if it wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowLine {
    pub row: usize,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    /// The first line in view.
    pub top: RowLine,
    /// How many columns are scrolled away.
    pub left: usize,
}

/// The size of a pane and of its rows.
pub struct Extent<'a> {
    pub rows: usize,
    /// How many lines fit in the pane.
    pub lines: usize,
    /// How many lines a row takes.
    pub height_of: Box<dyn Fn(usize) -> usize + 'a>,
}

impl RowLine {
    pub fn start_of(row: usize) -> Self {
        Self { row, line: 0 }
    }
}

impl Extent<'_> {
    /// Stops at the first line.
    fn above(&self, from: RowLine, mut lines: usize) -> RowLine {
        let mut at = from;
        while lines > at.line && at.row > 0 {
            lines -= at.line;
            at.row -= 1;
            at.line = (self.height_of)(at.row);
        }
        at.line = at.line.saturating_sub(lines);
        at
    }

    /// Stops just past the last row.
    fn below(&self, from: RowLine, lines: usize) -> RowLine {
        let mut line = from.line + lines;
        for row in from.row..self.rows {
            let height = (self.height_of)(row);
            if line < height {
                return RowLine { row, line };
            }
            line -= height;
        }
        RowLine::start_of(self.rows)
    }

    /// The top line of a pane that ends just before this row.
    fn top_when_ending_at(&self, row: usize) -> RowLine {
        self.above(RowLine::start_of(row), self.lines.max(1))
    }
}

impl Viewport {
    /// Scrolls back as far as it takes to leave the pane full.
    pub fn clamp(&mut self, extent: &Extent<'_>) {
        let last_line = (extent.height_of)(self.top.row).saturating_sub(1);
        self.top.line = self.top.line.min(last_line);
        self.top = self.top.min(extent.top_when_ending_at(extent.rows));
    }

    pub fn scroll_up(&mut self, lines: usize, extent: &Extent<'_>) {
        self.top = extent.above(self.top, lines);
        self.clamp(extent);
    }

    pub fn scroll_down(&mut self, lines: usize, extent: &Extent<'_>) {
        self.top = extent.below(self.top, lines);
        self.clamp(extent);
    }

    pub fn scroll_to_end(&mut self, extent: &Extent<'_>) {
        self.top = extent.top_when_ending_at(extent.rows);
    }

    /// Scrolls as little as shows this row, and the one before it if there is room.
    pub fn follow(&mut self, row: usize, extent: &Extent<'_>) {
        let with_row_before = RowLine::start_of(row.saturating_sub(1));
        let with_row_last = extent.top_when_ending_at(extent.rows.min(row + 1));
        // A row that is taller than the pane is shown from its start.
        let earliest = with_row_last.min(RowLine::start_of(row));
        self.top = self.top.min(with_row_before).max(earliest);
        self.clamp(extent);
    }

    /// Puts this line a third of the way down the pane, unless it is in view from the start.
    pub fn reveal(&mut self, mut target: RowLine, extent: &Extent<'_>) {
        target.row = target.row.min(extent.rows);
        let top_if_last = extent.above(target, extent.lines.saturating_sub(1));
        if top_if_last == RowLine::default() && target.line + 1 < extent.lines {
            self.top = RowLine::default();
        } else {
            self.top = extent.above(target, extent.lines / 3);
            self.clamp(extent);
        }
    }

    /// The row that is drawn on this line of the pane.
    pub fn row_at(self, line: usize, extent: &Extent<'_>) -> Option<usize> {
        let row = extent.below(self.top, line).row;
        (row < extent.rows).then_some(row)
    }
}
