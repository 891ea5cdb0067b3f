//! The output as patterns see it: joined over the steps, and normalized.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::memchr_iter;

use crate::case::{Case, Scope, Stream, Token};
use crate::observation::{Arrival, Observation, Streams, Turn};
use crate::text::{Bytes, line_ranges};

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    streams: Streams<Joined>,
    /// One for each step.
    arrivals: Vec<Arrival>,
}

/// Whole lines of one stream, as a range of [`Transcript::text`].
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub stream: Stream,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, Default)]
struct Joined {
    text: Bytes,
    /// Where each step's part ends.
    ends: Vec<usize>,
}

impl Transcript {
    pub fn new(case: &Case, observation: &Observation) -> Self {
        let mut transcript = Self::raw(observation);
        if !case.format.has_tokens() {
            return transcript;
        }
        for stream in Stream::BOTH {
            let joined = &mut transcript.streams[stream];
            joined.replace("\r\n", "\n");
            for token in [Token::Root, Token::CorpusRoot] {
                // A corpus at the top of the disk must not turn every slash into a token.
                if let Some(path) = observation.tokens.value(token)
                    && path.len() > 1
                {
                    joined.replace(path, token.text());
                }
            }
        }
        transcript
    }

    /// Joined, but not normalized.
    pub fn raw(observation: &Observation) -> Self {
        let steps = &observation.steps;
        let join = |stream| Joined::new(steps.iter().map(|step| &step.output[stream]));
        Self {
            streams: Streams::from_fn(join),
            arrivals: steps.iter().map(|step| step.arrival.clone()).collect(),
        }
    }

    pub fn text(&self, stream: Stream) -> &Bytes {
        &self.streams[stream].text
    }

    /// What one step printed, as a range of [`text`](Self::text).
    pub fn part(&self, stream: Stream, step: usize) -> Range<usize> {
        let ends = &self.streams[stream].ends;
        let Some(end) = ends.get(step) else {
            return 0..0;
        };
        let start = ends[..step].last().copied().unwrap_or(0);
        start..*end
    }

    /// All that one step printed, in the order in which it arrived.
    pub fn passages(&self, step: usize) -> Vec<Passage> {
        let noted = self.arrivals.get(step).map_or(&[][..], Arrival::turns);
        let all_the_rest = Stream::BOTH.map(|stream| Turn {
            stream,
            lines: usize::MAX,
        });
        let mut unread = Streams::from_fn(|stream| self.part(stream, step));
        let mut passages = Vec::new();
        for &Turn { stream, lines } in noted.iter().chain(&all_the_rest) {
            let rest = &mut unread[stream];
            let length = length_of_lines(&self.text(stream)[rest.clone()], lines);
            if length > 0 {
                let range = rest.start..rest.start + length;
                rest.start = range.end;
                passages.push(Passage { stream, range });
            }
        }
        passages
    }

    /// The same, one line at a time and without the line breaks.
    pub fn lines_in_order(&self, step: usize) -> impl Iterator<Item = Passage> + '_ {
        self.passages(step).into_iter().flat_map(|passage| {
            let Passage { stream, range } = passage;
            let lines = line_ranges(&self.text(stream)[range.clone()]);
            lines.map(move |line| Passage {
                stream,
                range: range.start + line.start..range.start + line.end,
            })
        })
    }

    /// What an expectation of this scope searches, as a range of [`text`](Self::text).
    pub fn range_in(&self, scope: Scope, stream: Stream) -> Range<usize> {
        match scope {
            Scope::Run => 0..self.text(stream).len(),
            Scope::Step(step) => self.part(stream, step),
        }
    }

    /// What an expectation of this scope searches.
    pub fn text_in(&self, scope: Scope, stream: Stream) -> Bytes {
        match scope {
            Scope::Run => self.text(stream).clone(),
            Scope::Step(step) => self.text(stream)[self.part(stream, step)].into(),
        }
    }

    /// The stream that is most likely to say why a step failed.
    pub fn telling_stream(&self, step: usize) -> Stream {
        if self.part(Stream::Stderr, step).is_empty() {
            Stream::Stdout
        } else {
            Stream::Stderr
        }
    }

    /// The step that printed the byte at `offset`.
    pub fn step_at(&self, stream: Stream, offset: usize) -> Option<usize> {
        let Joined { text, ends } = &self.streams[stream];
        let offset = offset.min(text.len().checked_sub(1)?);
        Some(ends.partition_point(|end| *end <= offset))
    }
}

impl Joined {
    fn new<'a>(parts: impl Iterator<Item = &'a Bytes>) -> Self {
        let mut ends = Vec::new();
        let mut printed = Vec::new();
        let mut length = 0;
        for part in parts {
            length += part.len();
            ends.push(length);
            if !part.is_empty() {
                printed.push(part);
            }
        }
        let text = match printed[..] {
            // Output can be large, so it is shared where only one step printed any.
            [only] => only.clone(),
            _ => bstr::concat(printed).into(),
        };
        Self { text, ends }
    }

    /// A replaced text may straddle two steps. It then counts for the later one.
    fn replace(&mut self, from: &str, to: &str) {
        let mut found = self.text.find_iter(from).peekable();
        let mut replaced = 0;
        for end in &mut self.ends {
            while found.next_if(|at| at + from.len() <= *end).is_some() {
                replaced += 1;
            }
            if let Some(next) = found.peek() {
                *end = (*end).min(*next);
            }
            *end = *end + replaced * to.len() - replaced * from.len();
        }
        self.text = self.text.replace(from, to);
    }
}

/// How many bytes the first `count` lines take, or all of them if there are fewer.
fn length_of_lines(text: &[u8], count: usize) -> usize {
    if count == 0 {
        return 0;
    }
    if count >= text.len() {
        return text.len();
    }
    let line_break = memchr_iter(b'\n', text).nth(count - 1);
    line_break.map_or(text.len(), |at| at + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::case::Stream::{Stderr, Stdout};
    use crate::observation::StepResult;
    use crate::testing::step;

    fn second_step(stdout: &str, stderr: &str, turns: &[(Stream, usize)]) -> Transcript {
        let turns = turns.iter().map(|&(stream, lines)| Turn { stream, lines });
        let second = StepResult {
            arrival: Arrival::new(turns),
            ..step(0, stdout, stderr)
        };
        let mut observation = Observation {
            steps: vec![step(0, "earlier\r\n", "unended"), second],
            ..Observation::default()
        };
        observation.tokens.root = "/a/long/root".to_owned();
        Transcript::new(&Case::default(), &observation)
    }

    fn lines(transcript: &Transcript) -> Vec<String> {
        let show = |line: Passage| {
            let text = &transcript.text(line.stream)[line.range];
            format!("{} {}", line.stream, text.as_bstr())
        };
        transcript.lines_in_order(1).map(show).collect()
    }

    #[test]
    fn the_order_survives_normalizing() {
        let turns = [(Stderr, 1), (Stdout, 1), (Stderr, 1), (Stdout, 1)];
        let transcript = second_step("in /a/long/root\r\nlast", "a\r\nb\n", &turns);
        let expected = ["stderr a", "stdout in <ROOT>", "stderr b", "stdout last"];
        assert_eq!(lines(&transcript), expected);
    }

    #[test]
    fn lines_of_unknown_order_come_last_with_stdout_first() {
        let transcript = second_step("1\n2\n", "a\nb\n", &[(Stderr, 1)]);
        let expected = ["stderr a", "stdout 1", "stdout 2", "stderr b"];
        assert_eq!(lines(&transcript), expected);
        assert_eq!(transcript.lines_in_order(2).count(), 0);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn any_turns_give_every_line_once(
            stdout in "[a\r\n]{0,12}",
            stderr in "[b\r\n]{0,12}",
            turns in prop::collection::vec(
                (
                    prop::sample::select(&Stream::BOTH),
                    prop_oneof![0..4_usize, Just(usize::MAX)],
                ),
                0..8,
            ),
        ) {
            let mut ordered = lines(&second_step(&stdout, &stderr, &turns));
            ordered.sort_by_key(|line| line.starts_with("stderr"));
            prop_assert_eq!(ordered, lines(&second_step(&stdout, &stderr, &[])));
        }
    }
}
