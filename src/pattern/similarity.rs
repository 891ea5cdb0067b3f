//! How much a line resembles a text, judged by the pairs of neighbouring bytes that they share.

use std::collections::HashSet;

/// Only this much of the start of a text is looked at.
const MAX_BYTES: usize = 1024;
const COVERAGE_WEIGHT: f64 = 0.8;
const DENSITY_WEIGHT: f64 = 0.2;

type Bigram = [u8; 2];

/// The distinct bigrams of a text, in lower case.
pub struct Bigrams(HashSet<Bigram>);

impl Bigrams {
    pub fn of(text: &[u8]) -> Self {
        Self(bigrams(text).collect())
    }

    /// From 0 to 1. It rises mainly with how many of these bigrams the line has, and a little with
    /// how few others it has.
    pub fn similarity(&self, line: &[u8]) -> f64 {
        let mut shared: Vec<Bigram> = bigrams(line)
            .filter(|bigram| self.0.contains(bigram))
            .collect();
        shared.sort_unstable();
        shared.dedup();

        let shared = shared.len() as f64;
        let in_text = self.0.len() as f64;
        let in_line = (line.len() + 1) as f64;
        COVERAGE_WEIGHT * shared / in_text + DENSITY_WEIGHT * shared / in_line
    }
}

/// A space is added at each end, so that the first and last bytes are in two bigrams as well.
fn bigrams(text: &[u8]) -> impl Iterator<Item = Bigram> {
    let lower_case = text.iter().take(MAX_BYTES).map(u8::to_ascii_lowercase);
    let firsts = std::iter::once(b' ').chain(lower_case.clone());
    let seconds = lower_case.chain([b' ']);
    firsts.zip(seconds).map(Bigram::from)
}
