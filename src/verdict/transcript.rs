//! The output as patterns see it: joined over the steps, and normalized.

use std::ops::Range;

use bstr::ByteSlice;

use crate::case::{Scope, Stream, Token};
use crate::observation::{Observation, Streams};
use crate::text::Bytes;

#[derive(Clone, Debug, Default)]
pub struct Transcript(Streams<Joined>);

#[derive(Clone, Debug, Default)]
struct Joined {
    text: Bytes,
    /// Where each step's part ends.
    ends: Vec<usize>,
}

impl Transcript {
    pub fn new(observation: &Observation) -> Self {
        let mut transcript = Self::raw(observation);
        for stream in Stream::BOTH {
            let joined = &mut transcript.0[stream];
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
        Self(Streams::from_fn(|stream| {
            Joined::new(observation.steps.iter().map(|step| &step.output[stream]))
        }))
    }

    pub fn text(&self, stream: Stream) -> &Bytes {
        &self.0[stream].text
    }

    /// What one step printed, as a range of [`text`](Self::text).
    pub fn part(&self, stream: Stream, step: usize) -> Range<usize> {
        let ends = &self.0[stream].ends;
        let Some(end) = ends.get(step) else {
            return 0..0;
        };
        let start = ends[..step].last().copied().unwrap_or(0);
        start..*end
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
        let Joined { text, ends } = &self.0[stream];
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
