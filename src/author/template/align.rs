//! Lining up the texts of several runs, to find the holes in the first.
//!
//! Lines are compared by position, and so are the pieces of a line. Where their numbers differ,
//! what agrees at both ends is kept and the middle becomes one hole. That takes linear time.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::clock::Present;
use super::generalizer::Inputs;
use super::pieces::{Kind, Piece, Scanned};
use super::places::Meaning;
use super::{Cause, Hole, LONGEST_LINE, MOST_LINE_PATTERNS, wildcard};
use crate::pattern::quote;

const ANY_LINE: &str = r"(?:.*\n)";
/// Go's limit on a count such as `{3}`.
const MOST_REPEATS: usize = 1000;

#[derive(Default)]
pub struct Alignment {
    pub holes: Vec<Hole>,
    pub floating_lines: Vec<Range<usize>>,
}

pub struct Aligner<'a> {
    runs: &'a [Scanned<'a>],
    /// The lines of each run.
    lines: Vec<Vec<Range<usize>>>,
    present: &'a Present,
    inputs: &'a Inputs,
    /// Which of the dates seen so far are the present. A log repeats a few of them many times.
    dates: HashMap<&'a [u8], bool>,
    found: Alignment,
}

/// Where an item stands, counted from one end of a list.
#[derive(Clone, Copy)]
enum Position {
    FromStart(usize),
    FromEnd(usize),
}

/// How many items several lists have in common at each end.
struct CommonEnds {
    start: usize,
    end: usize,
}

impl<'a> Aligner<'a> {
    pub fn new(runs: &'a [Scanned<'a>], present: &'a Present, inputs: &'a Inputs) -> Self {
        Self {
            runs,
            lines: Vec::new(),
            present,
            inputs,
            dates: HashMap::new(),
            found: Alignment::default(),
        }
    }

    pub fn align(mut self) -> Alignment {
        let first = &self.runs[0];
        if self.runs.iter().all(|run| run.text == first.text) {
            self.steady_text(&(0..first.text.len()));
            return self.found;
        }
        self.lines = self.runs.iter().map(Scanned::lines).collect();
        let count = self.lines[0].len();
        if self.lines.iter().any(|lines| lines.len() != count) {
            let ends = self.common_lines(|position| self.lines_resemble(position));
            self.around_loose_lines(&ends, Cause::Lines);
        } else if let Some(ends) = self.around_shuffled_lines() {
            self.around_loose_lines(&ends, Cause::LineOrder);
        } else {
            for index in 0..count {
                self.line(Position::FromStart(index));
            }
        }
        self.found
    }

    /// The last lines, which have no line end, always count as common.
    fn common_lines(&self, is_common: impl Fn(Position) -> bool) -> CommonEnds {
        let fewest = self.lines.iter().map(Vec::len).min().unwrap_or(1);
        let mut ends = CommonEnds::among(fewest - 1, |position| match position {
            Position::FromStart(_) => is_common(position),
            Position::FromEnd(index) => is_common(Position::FromEnd(index + 1)),
        });
        ends.end += 1;
        ends
    }

    fn lines_are_equal(&self, position: Position) -> bool {
        let text = |run: usize| &self.runs[run].text[position.of(&self.lines[run]).clone()];
        (1..self.runs.len()).all(|run| text(run) == text(0))
    }

    fn lines_resemble(&self, position: Position) -> bool {
        if self.lines_are_equal(position) {
            return true;
        }
        let pieces = self.pieces_of_line(position);
        pieces
            .iter()
            .all(|other| agree(&pieces[0], other, Piece::resembles))
    }

    fn pieces_of_line(&self, position: Position) -> Vec<Vec<Piece<'a>>> {
        let runs = self.runs.iter().zip(&self.lines);
        runs.map(|(run, lines)| run.pieces(position.of(lines)))
            .collect()
    }

    /// The lines between the common ends, for each run.
    fn middle_lines(&self, ends: &CommonEnds) -> Vec<Vec<&'a [u8]>> {
        let mut middles = Vec::new();
        for (run, lines) in self.runs.iter().zip(&self.lines) {
            let middle = ends.middle(lines).iter();
            middles.push(middle.map(|line| &run.text[line.clone()]).collect());
        }
        middles
    }

    /// The common ends, if the lines between them are the same but for their order.
    fn around_shuffled_lines(&self) -> Option<CommonEnds> {
        let every_line = self.middle_lines(&CommonEnds { start: 0, end: 0 });
        let in_each_run: Vec<HashSet<&[u8]>> =
            every_line.into_iter().map(HashSet::from_iter).collect();
        let has_moved = |position: Position| {
            let text = &self.runs[0].text[position.of(&self.lines[0]).clone()];
            !self.lines_are_equal(position) && in_each_run.iter().all(|lines| lines.contains(text))
        };
        let ends = self.common_lines(|position| !has_moved(position));
        let mut middles = self.middle_lines(&ends);
        for lines in &mut middles {
            lines.sort_unstable();
        }
        let is_shuffled =
            !middles[0].is_empty() && middles.iter().all(|lines| *lines == middles[0]);
        is_shuffled.then_some(ends)
    }

    fn around_loose_lines(&mut self, ends: &CommonEnds, cause: Cause) {
        for index in 0..ends.start {
            self.line(Position::FromStart(index));
        }
        self.loose_lines(ends, cause);
        for index in (0..ends.end).rev() {
            self.line(Position::FromEnd(index));
        }
    }

    fn loose_lines(&mut self, ends: &CommonEnds, mut cause: Cause) {
        let first = &self.runs[0];
        let middles = self.middle_lines(ends).into_iter();
        let in_each_run: Vec<HashSet<&[u8]>> = middles.map(HashSet::from_iter).collect();
        let can_be_expected = |line: &&Range<usize>| {
            let text = &first.text[(*line).clone()];
            in_each_run.iter().all(|lines| lines.contains(text))
                && (1..=LONGEST_LINE).contains(&text.len())
                && first.marks_in(line).is_empty()
        };
        let lines = &self.lines[0];
        let middle = ends.middle(lines);
        let floating = middle
            .iter()
            .filter(can_be_expected)
            .take(MOST_LINE_PATTERNS);
        self.found.floating_lines = floating.cloned().collect();
        let pattern = if cause == Cause::LineOrder && middle.len() <= MOST_REPEATS {
            format!("{ANY_LINE}{{{}}}", middle.len())
        } else {
            format!("{ANY_LINE}*")
        };
        // Only then do the patterns for the single lines leave room for no other line.
        if self.count_unique(&self.found.floating_lines) < middle.len() {
            cause = Cause::Lines;
        }
        let range = lines[ends.start].start..lines[lines.len() - ends.end].start;
        self.push(range, pattern, cause);
    }

    /// How many of these lines have a text that no other line of the first run has.
    fn count_unique(&self, lines: &[Range<usize>]) -> usize {
        let text = |line: &Range<usize>| &self.runs[0].text[line.clone()];
        let mut counts: HashMap<&[u8], usize> = HashMap::new();
        for line in &self.lines[0] {
            *counts.entry(text(line)).or_default() += 1;
        }
        lines.iter().filter(|line| counts[text(line)] == 1).count()
    }

    fn line(&mut self, position: Position) {
        let line = position.of(&self.lines[0]).clone();
        if self.lines_are_equal(position) {
            return self.steady_text(&line);
        }
        let pieces = self.pieces_of_line(position);
        let by_blanks = |one: &Piece<'_>, next: &Piece<'_>| one.is_blank() == next.is_blank();
        let fields: Vec<Vec<&[Piece<'a>]>> = pieces
            .iter()
            .map(|pieces| pieces.chunk_by(by_blanks).collect())
            .collect();
        let same_role = |one: &&[Piece<'_>], other: &&[Piece<'_>]| by_blanks(&one[0], &other[0]);
        if !fields
            .iter()
            .all(|other| agree(&fields[0], other, same_role))
        {
            let whole: Vec<&[Piece<'a>]> = pieces.iter().map(Vec::as_slice).collect();
            return self.part_of_line(&whole, line.start, Piece::resembles);
        }
        for index in 0..fields[0].len() {
            let field: Vec<&[Piece<'a>]> = fields.iter().map(|run| run[index]).collect();
            // Random text has a sign here and there, so within a field only equal ends count.
            self.part_of_line(&field, field[0][0].start, |one, other| {
                one.text == other.text
            });
        }
    }

    /// `start` is where the part begins in the first run.
    fn part_of_line(
        &mut self,
        runs: &[&[Piece<'a>]],
        start: usize,
        is_common: fn(&Piece<'a>, &Piece<'a>) -> bool,
    ) {
        let first = runs[0];
        let at = |position: Position| -> Vec<Piece<'a>> {
            runs.iter().map(|run| *position.of(run)).collect()
        };
        if runs
            .iter()
            .all(|other| agree(first, other, Piece::lines_up_with))
        {
            for index in 0..first.len() {
                self.piece(&at(Position::FromStart(index)));
            }
            return;
        }
        let fewest = runs.iter().map(|run| run.len()).min().unwrap_or(0);
        let ends = CommonEnds::among(fewest, |position| {
            let pieces = at(position);
            pieces.iter().all(|other| is_common(&pieces[0], other))
        });
        for index in 0..ends.start {
            self.piece(&at(Position::FromStart(index)));
        }
        let mut middles = Vec::new();
        for (run, pieces) in self.runs.iter().zip(runs) {
            middles.push(&run.text[span_of(ends.middle(pieces))]);
        }
        let start = first[..ends.start]
            .last()
            .map_or(start, |last| last.range().end);
        let range = start..start + middles[0].len();
        self.push(range, wildcard::for_any_text(&middles), varies(&middles));
        for index in (0..ends.end).rev() {
            self.piece(&at(Position::FromEnd(index)));
        }
    }

    /// Takes the piece that each run has in one place.
    fn piece(&mut self, pieces: &[Piece<'a>]) {
        let first = pieces[0];
        if pieces.iter().all(|piece| piece.text == first.text) {
            return self.steady_piece(first);
        }
        let texts: Vec<&[u8]> = pieces.iter().map(|piece| piece.text).collect();
        let have_one_kind = pieces.iter().all(|piece| piece.kind == first.kind);
        if let Some(hole) = hole_for_places(pieces) {
            return self.found.holes.push(hole);
        }
        let pattern = match first.kind {
            Kind::Shape(shape) if have_one_kind => shape.0.to_owned(),
            Kind::Sign(byte) => quote([byte]) + "+",
            _ => wildcard::for_words(&texts),
        };
        self.push(first.range(), pattern, varies(&texts));
    }

    fn steady_text(&mut self, range: &Range<usize>) {
        let first = &self.runs[0];
        for mark in first.marks_in(range) {
            self.steady_piece(*mark);
        }
    }

    fn steady_piece(&mut self, piece: Piece<'a>) {
        match piece.kind {
            Kind::Shape(shape) if self.is_present(piece.text) => {
                self.push(piece.range(), shape.0.to_owned(), Cause::PresentTime);
            }
            Kind::Place(place) => match place.meaning {
                Meaning::Path {
                    is_telltale: false, ..
                } => {}
                _ => self.found.holes.extend(hole_for_places(&[piece])),
            },
            _ => {}
        }
    }

    fn is_present(&mut self, date: &'a [u8]) -> bool {
        let decide = || self.present.is_named_by(date) && !self.inputs.contain(date);
        *self.dates.entry(date).or_insert_with(decide)
    }

    fn push(&mut self, range: Range<usize>, pattern: String, cause: Cause) {
        self.found.holes.push(Hole {
            range,
            pattern,
            cause,
        });
    }
}

/// `None` unless the pieces all stand for the same token, or for the same path.
fn hole_for_places(pieces: &[Piece<'_>]) -> Option<Hole> {
    let mut meanings = Vec::new();
    for piece in pieces {
        let Kind::Place(place) = piece.kind else {
            return None;
        };
        meanings.push(&place.meaning);
    }
    if meanings.iter().any(|other| *other != meanings[0]) {
        return None;
    }
    let (pattern, cause) = match meanings[0] {
        Meaning::Token(token) => (token.text().to_owned(), Cause::Token),
        Meaning::Path {
            folder, pattern, ..
        } => (pattern.clone(), Cause::Folder(*folder)),
    };
    Some(Hole {
        range: pieces[0].range(),
        pattern,
        cause,
    })
}

fn varies(texts: &[&[u8]]) -> Cause {
    let other = texts.iter().find(|text| **text != texts[0]);
    Cause::Varies {
        other: other.copied().unwrap_or_default().into(),
    }
}

fn span_of(pieces: &[Piece<'_>]) -> Range<usize> {
    match (pieces.first(), pieces.last()) {
        (Some(first), Some(last)) => first.start..last.range().end,
        _ => 0..0,
    }
}

/// Whether the lists have one length, and each pair of items passes the test.
fn agree<T>(one: &[T], other: &[T], test: impl Fn(&T, &T) -> bool) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| test(one, other))
}

impl Position {
    fn of<T>(self, items: &[T]) -> &T {
        match self {
            Self::FromStart(index) => &items[index],
            Self::FromEnd(index) => &items[items.len() - 1 - index],
        }
    }
}

impl CommonEnds {
    /// `fewest` is the length of the shortest list, so that the two ends cannot overlap.
    fn among(fewest: usize, is_common: impl Fn(Position) -> bool) -> Self {
        let from_start = (0..fewest).map(Position::FromStart);
        let start = from_start.take_while(|at| is_common(*at)).count();
        let from_end = (0..fewest - start).map(Position::FromEnd);
        let end = from_end.take_while(|at| is_common(*at)).count();
        Self { start, end }
    }

    fn middle<'a, T>(&self, items: &'a [T]) -> &'a [T] {
        &items[self.start..items.len() - self.end]
    }
}
