//! The order in which the lines of a step's two streams arrived.
//!
//! It counts lines, not bytes, so it holds for the output both before and after it is normalized.

use memchr::memchr_iter;

use super::Streams;
use crate::case::Stream;

/// The order of a step's lines is noted for this many turns.
const MOST_TURNS: usize = 2000;

/// Lines of one stream that began while none of the other did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub stream: Stream,
    pub lines: usize,
}

/// Lines that no turn accounts for come after the rest, stdout's first. The turns may also count
/// more lines than the output has, because output can be cut and records can be wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrival(Vec<Turn>);

impl Arrival {
    pub fn new(turns: impl IntoIterator<Item = Turn>) -> Self {
        Self(turns.into_iter().take(MOST_TURNS).collect())
    }

    pub fn turns(&self) -> &[Turn] {
        &self.0
    }
}

/// Notes the order while the output comes in.
#[derive(Default)]
pub struct ArrivalRecorder {
    turns: Vec<Turn>,
    is_inside_line: Streams<bool>,
}

impl ArrivalRecorder {
    /// A line takes its place when its first byte arrives, as it would on a terminal.
    pub fn note(&mut self, stream: Stream, bytes: &[u8]) {
        let Some((last, before_last)) = bytes.split_last() else {
            return;
        };
        let starts_line = !self.is_inside_line[stream];
        self.is_inside_line[stream] = *last != b'\n';
        let lines = usize::from(starts_line) + memchr_iter(b'\n', before_last).count();
        if lines == 0 || self.turns.len() > MOST_TURNS {
            return;
        }
        match self.turns.last_mut() {
            Some(turn) if turn.stream == stream => turn.lines += lines,
            _ => self.turns.push(Turn { stream, lines }),
        }
    }

    /// Most steps print to one stream, or to stdout first. They need no turns.
    pub fn finish(self) -> Arrival {
        let mut pairs = self.turns.windows(2);
        if pairs.all(|pair| pair[0].stream == Stream::Stdout) {
            return Arrival::default();
        }
        Arrival::new(self.turns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Stream::{Stderr, Stdout};

    fn turns(chunks: &[(Stream, &str)]) -> Vec<(Stream, usize)> {
        let mut recorder = ArrivalRecorder::default();
        for (stream, text) in chunks {
            recorder.note(*stream, text.as_bytes());
        }
        let arrival = recorder.finish();
        let turns = arrival.turns().iter();
        turns.map(|turn| (turn.stream, turn.lines)).collect()
    }

    #[test]
    fn a_line_counts_where_it_began() {
        let chunks = [
            (Stdout, "one\nfetching... "),
            (Stderr, "slow\n"),
            (Stdout, "done\n"),
            (Stderr, "\n"),
            (Stdout, ""),
            (Stdout, "end"),
        ];
        assert_eq!(turns(&chunks), [(Stdout, 2), (Stderr, 2), (Stdout, 1)]);
    }

    #[test]
    fn the_usual_order_is_not_noted() {
        assert_eq!(turns(&[(Stderr, "a\n")]), []);
        assert_eq!(turns(&[(Stdout, "a\n"), (Stderr, "b\n")]), []);
        let reversed = turns(&[(Stderr, "a\n"), (Stdout, "b\n")]);
        assert_eq!(reversed, [(Stderr, 1), (Stdout, 1)]);
    }

    #[test]
    fn endless_alternation_takes_bounded_memory() {
        let turns = turns(&[(Stdout, "a\n"), (Stderr, "b\n")].repeat(MOST_TURNS));
        assert_eq!(turns.len(), MOST_TURNS);
        assert!(turns.iter().all(|(_, lines)| *lines == 1));
    }
}
