//! The end of what a running step has printed, in the order in which it arrived.

use std::collections::VecDeque;

use memchr::memchr;

use crate::case::Stream;

const MOST_PASSAGE_BYTES: usize = 32 << 10;
const MOST_STEP_BYTES: usize = 64 << 10;
const MOST_PASSAGES: usize = 200;

#[derive(Default)]
pub struct LiveStep {
    pub passages: VecDeque<LivePassage>,
}

/// Lines of one stream that follow one another.
pub struct LivePassage {
    pub stream: Stream,
    pub text: Vec<u8>,
}

impl LiveStep {
    pub fn append(&mut self, stream: Stream, bytes: &[u8]) {
        let new_lines = self.continue_line(stream, bytes);
        if !new_lines.is_empty() {
            self.start_lines(stream, new_lines);
        }
        while self.passages.len() > MOST_PASSAGES || self.size() > MOST_STEP_BYTES {
            self.passages.pop_front();
        }
    }

    /// A line stays where it began, even if the other stream has printed since. Returns the bytes
    /// that are not part of it.
    fn continue_line<'a>(&mut self, stream: Stream, bytes: &'a [u8]) -> &'a [u8] {
        let latest = self.passages.iter_mut().rfind(|one| one.stream == stream);
        let Some(passage) = latest.filter(|one| !one.text.ends_with(b"\n")) else {
            return bytes;
        };
        let line_end = memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1);
        append_live_output(&mut passage.text, &bytes[..line_end]);
        &bytes[line_end..]
    }

    fn start_lines(&mut self, stream: Stream, bytes: &[u8]) {
        if let Some(last) = self.passages.back_mut()
            && last.stream == stream
        {
            return append_live_output(&mut last.text, bytes);
        }
        let mut text = Vec::new();
        append_live_output(&mut text, bytes);
        self.passages.push_back(LivePassage { stream, text });
    }

    fn size(&self) -> usize {
        self.passages.iter().map(|passage| passage.text.len()).sum()
    }
}

/// Adds to what a running step has printed, of which only the end is kept.
pub fn append_live_output(printed: &mut Vec<u8>, more: &[u8]) {
    let more = &more[more.len().saturating_sub(MOST_PASSAGE_BYTES)..];
    let excess = (printed.len() + more.len()).saturating_sub(MOST_PASSAGE_BYTES);
    printed.drain(..excess);
    printed.extend_from_slice(more);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_a_flood_is_kept() {
        for line in ["x\n".to_owned(), "x".repeat(100_000) + "\n"] {
            let mut step = LiveStep::default();
            for stream in Stream::BOTH.repeat(MOST_PASSAGES) {
                step.append(stream, line.as_bytes());
            }
            step.append(Stream::Stdout, b"last");
            assert!(step.passages.len() <= MOST_PASSAGES && step.size() <= MOST_STEP_BYTES);
            assert_eq!(step.passages.back().unwrap().text, b"last");
        }
    }
}
