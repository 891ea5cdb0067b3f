//! A pane's content: a list of rows. Those of a long text are built only when they are looked at.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::Span;
use regex::bytes::Regex;

use super::text::TextBlock;
use super::{Fit, Row, span};
use crate::explorer::state::{Direction, Item};
use crate::explorer::theme;
use crate::text::visible;

#[derive(Default)]
pub struct Document {
    pub title: String,
    /// Follows the title, and is the first to go if there is no room.
    pub subtitle: Span<'static>,
    /// The row to open on.
    pub anchor_row: usize,
    /// The row of a numbered text that an arrow points at.
    pub arrow_row: Option<usize>,
    blocks: Vec<Block>,
    row_count: usize,
    /// Without the lines of output, of which there may be millions.
    item_rows: HashMap<Item, usize>,
    /// The rows that are part of the item above them.
    continuations: HashSet<usize>,
}

struct Block {
    first_row: usize,
    content: Content,
}

enum Content {
    Row(Row),
    LazyRow(LazyCell<Row, Box<dyn FnOnce() -> Row>>),
    Text(TextBlock),
    Blank,
}

impl Document {
    pub fn new(title: impl AsRef<[u8]>, subtitle: impl AsRef<[u8]>) -> Self {
        Self {
            title: visible(title),
            subtitle: span(subtitle, theme::PLAIN),
            ..Self::default()
        }
    }

    pub fn push(&mut self, row: Row) {
        if let Some(item) = &row.item {
            self.item_rows.insert(item.clone(), self.row_count);
        }
        self.push_block(Content::Row(row), 1);
    }

    pub fn extend(&mut self, rows: Vec<Row>) {
        rows.into_iter().for_each(|row| self.push(row));
    }

    pub fn push_continuation(&mut self, row: Row) {
        self.continuations.insert(self.row_count);
        self.push(row);
    }

    /// The last row of the item in this row.
    pub fn end_of_item(&self, row: usize) -> usize {
        let own = (row + 1..).take_while(|next| self.continuations.contains(next));
        own.last().unwrap_or(row)
    }

    /// Which way the item lies that this row is part of, or is a heading for.
    pub fn direction_of_item(&self, row: usize) -> Direction {
        if self.continuations.contains(&row) {
            Direction::Backward
        } else {
            Direction::Forward
        }
    }

    /// For a row that is costly to build, and may never be looked at.
    pub fn push_lazy(&mut self, item: Item, build: impl FnOnce() -> Row + 'static) {
        self.item_rows.insert(item.clone(), self.row_count);
        let build = Box::new(|| build().with_item(item));
        self.push_block(Content::LazyRow(LazyCell::new(build)), 1);
    }

    pub fn push_prose(&mut self, text: impl AsRef<[u8]>, style: Style) {
        self.push(Row::prose(text, style));
    }

    pub fn push_blank(&mut self) {
        self.push(Row::default());
    }

    /// Adds blank rows until there are this many.
    pub fn pad_to(&mut self, rows: usize) {
        if rows > self.row_count {
            self.push_block(Content::Blank, rows - self.row_count);
        }
    }

    /// If the text has a mark, the document opens there.
    pub fn push_text(&mut self, text: TextBlock) {
        let rows = text.row_count();
        if rows == 0 {
            return;
        }
        if let Some(row) = text.marked_row() {
            self.anchor_row = self.row_count + row;
            self.arrow_row = text.is_numbered().then_some(self.anchor_row);
        }
        self.push_block(Content::Text(text), rows);
    }

    fn push_block(&mut self, content: Content, rows: usize) {
        let first_row = self.row_count;
        self.blocks.push(Block { first_row, content });
        self.row_count += rows;
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        let blocks_up_to_it = self.blocks.partition_point(|one| one.first_row <= index);
        let block = self.blocks[..blocks_up_to_it].last()?;
        match &block.content {
            Content::Row(row) => (block.first_row == index).then(|| row.clone()),
            Content::LazyRow(row) => (block.first_row == index).then(|| Row::clone(row)),
            Content::Text(text) => text.row(index - block.first_row),
            Content::Blank => (index < self.row_count).then(Row::default),
        }
    }

    /// How many lines a row takes.
    pub fn row_height(&self, index: usize, fit: Fit) -> usize {
        self.row(index).map_or(1, |row| row.height(fit))
    }

    /// How many lines the whole takes, or `limit` if that is less.
    pub fn height_up_to(&self, limit: usize, fit: Fit) -> usize {
        if self.row_count >= limit {
            return limit;
        }
        let mut height = 0;
        for row in 0..self.row_count {
            height += self.row_height(row, fit);
            if height >= limit {
                return limit;
            }
        }
        height
    }

    /// How many columns the widest of `rows` rows around the anchor takes, or `limit` if that is
    /// less.
    pub fn width_up_to(&self, limit: usize, rows: usize) -> usize {
        let first = self.anchor_row.saturating_sub(rows / 2);
        let mut widest = 0;
        for row in (first..first + rows).map_while(|index| self.row(index)) {
            widest = widest.max(row.width());
            if widest >= limit {
                return limit;
            }
        }
        widest
    }

    pub fn row_of(&self, item: &Item) -> Option<usize> {
        let Item::Line { stream, range } = item else {
            return self.item_rows.get(item).copied();
        };
        self.blocks.iter().find_map(|block| match &block.content {
            Content::Text(text) => Some(block.first_row + text.row_of_line(*stream, range)?),
            Content::Row(_) | Content::LazyRow(_) | Content::Blank => None,
        })
    }

    /// The item in this row. From a heading it is the next in this direction, or else the other.
    pub fn item_near(&self, row: usize, direction: Direction) -> Option<Item> {
        let row = row.min(self.row_count.checked_sub(1)?);
        let first_item = |direction: Direction| {
            let rows = match direction {
                Direction::Forward => row..self.row_count,
                Direction::Backward => 0..row + 1,
            };
            direction.first_of(rows.filter_map(|row| self.row(row)?.item))
        };
        first_item(direction).or_else(|| first_item(direction.reversed()))
    }

    /// The first of `rows`, in this direction, in which `regex` finds something.
    pub fn find(&self, regex: &Regex, rows: Range<usize>, direction: Direction) -> Option<usize> {
        let is_hit = |row: &Row| regex.is_match(row.text().as_bytes());
        let hits = self.blocks.iter().filter_map(|block| {
            let first = block.first_row;
            match &block.content {
                Content::Row(row) => (rows.contains(&first) && is_hit(row)).then_some(first),
                Content::LazyRow(row) => (rows.contains(&first) && is_hit(row)).then_some(first),
                Content::Text(text) => {
                    let own = rows.start.saturating_sub(first)..rows.end.saturating_sub(first);
                    Some(first + text.find(regex, own, direction)?)
                }
                Content::Blank => None,
            }
        });
        direction.first_of(hits)
    }
}
