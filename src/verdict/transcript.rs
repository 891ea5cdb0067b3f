//! The output as patterns see it: joined over the steps, and normalized.

use std::ops::Range;

use memchr::memmem;

use crate::case::{Stream, Token};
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
        let tokens = &observation.tokens;
        for stream in Stream::BOTH {
            let joined = &mut transcript.0[stream];
            joined.replace("\r\n", "\n");
            for (path, token) in [
                (&tokens.root, Token::Root),
                (&tokens.corpus_root, Token::CorpusRoot),
            ] {
                // A corpus at the top of the disk must not turn every slash into a token.
                if path.len() > 1 {
                    joined.replace(path, token.text());
                }
            }
        }
        transcript
    }

    /// Joined, but not normalized.
    pub fn raw(observation: &Observation) -> Self {
        Self(Streams::from_fn(|stream| {
            let parts: Vec<&Bytes> = observation
                .steps
                .iter()
                .map(|step| &step.output[stream])
                .collect();
            let ends = parts.iter().scan(0, |end, part| {
                *end += part.len();
                Some(*end)
            });
            let text = match parts
                .iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()[..]
            {
                [only] => (*only).clone(),
                _ => parts
                    .iter()
                    .map(|part| &part[..])
                    .collect::<Vec<_>>()
                    .concat()
                    .into(),
            };
            Joined {
                ends: ends.collect(),
                text,
            }
        }))
    }

    pub fn text(&self, stream: Stream) -> &Bytes {
        &self.0[stream].text
    }

    /// What one step printed, as a range of [`text`](Self::text).
    pub fn part(&self, stream: Stream, step: usize) -> Range<usize> {
        let ends = &self.0[stream].ends;
        let start = step
            .checked_sub(1)
            .and_then(|before| ends.get(before))
            .copied()
            .unwrap_or(0);
        start..ends.get(step).copied().unwrap_or(start)
    }

    /// The step that printed the byte at `offset`.
    pub fn step_at(&self, stream: Stream, offset: usize) -> Option<usize> {
        let Joined { text, ends } = &self.0[stream];
        let offset = offset.min(text.len().checked_sub(1)?);
        Some(ends.partition_point(|end| *end <= offset))
    }
}

impl Joined {
    /// A replaced text may straddle two steps. It then counts for the later one.
    fn replace(&mut self, from: &str, to: &str) {
        let mut found = memmem::find_iter(&self.text, from).peekable();
        let mut passed = 0;
        for end in &mut self.ends {
            while found.next_if(|at| at + from.len() <= *end).is_some() {
                passed += 1;
            }
            *end = found.peek().map_or(*end, |at| (*end).min(*at)) + passed * to.len()
                - passed * from.len();
        }
        self.text = self.text.replace(from, to);
    }
}
