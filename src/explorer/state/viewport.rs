//! Which part of a pane is in view. A row may wrap, so it is told how tall each one is.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    pub selected: usize,
    pub top: usize,
    /// How many of the top row's lines are scrolled away.
    pub skip: usize,
    pub left: usize,
}

/// The rows of a pane, as a viewport needs to know them.
pub struct Extent<'a> {
    pub rows: usize,
    pub lines: usize,
    pub height_of: &'a dyn Fn(usize) -> usize,
}

impl Viewport {
    /// By lines, and no further than leaves the pane full.
    pub fn scroll(&mut self, lines: isize, extent: &Extent<'_>) {
        self.top = self.top.min(extent.rows);
        self.skip = self
            .skip
            .min((extent.height_of)(self.top).saturating_sub(1));
        self.shift(lines, extent);
        let mut end = Self {
            top: extent.rows,
            skip: 0,
            ..*self
        };
        end.shift(-(extent.lines.max(1) as isize), extent);
        (self.top, self.skip) = (self.top, self.skip).min((end.top, end.skip));
    }

    fn shift(&mut self, lines: isize, extent: &Extent<'_>) {
        let mut skip = self.skip as isize + lines;
        while skip < 0 && self.top > 0 {
            self.top -= 1;
            skip += (extent.height_of)(self.top) as isize;
        }
        while self.top < extent.rows && skip >= (extent.height_of)(self.top) as isize {
            skip -= (extent.height_of)(self.top) as isize;
            self.top += 1;
        }
        self.skip = if self.top < extent.rows {
            skip.max(0) as usize
        } else {
            0
        };
    }

    /// Scrolls as little as shows the selected row, and the one before it if there is room.
    pub fn follow_selection(&mut self, extent: &Extent<'_>) {
        self.selected = self.selected.min(extent.rows.saturating_sub(1));
        let mut lowest = Self {
            top: extent.rows.min(self.selected + 1),
            skip: 0,
            ..*self
        };
        lowest.shift(-(extent.lines.max(1) as isize), extent);
        let lowest = (lowest.top, lowest.skip).min((self.selected, 0));
        (self.top, self.skip) = (self.top, self.skip)
            .min((self.selected.saturating_sub(1), 0))
            .max(lowest);
        self.scroll(0, extent);
    }

    /// Puts one line of a row a little below the top, unless it is in view from the start.
    pub fn reveal(&mut self, row: usize, line: usize, extent: &Extent<'_>) {
        (self.selected, self.top, self.skip) = (row, row.min(extent.rows), line);
        let mut start = *self;
        start.shift(1 - extent.lines as isize, extent);
        let is_in_view = (start.top, start.skip) == (0, 0) && line + 1 < extent.lines;
        self.scroll(
            if is_in_view {
                -(extent.lines as isize)
            } else {
                -(extent.lines as isize / 3)
            },
            extent,
        );
    }

    /// The row drawn on this line of the pane.
    pub fn row_at(mut self, line: usize, extent: &Extent<'_>) -> Option<usize> {
        self.shift(line as isize, extent);
        (self.top < extent.rows).then_some(self.top)
    }
}
