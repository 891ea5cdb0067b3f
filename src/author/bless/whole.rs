//! Rewriting a pattern for the whole text, line by line.

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::fit::Fitter;
use super::outline::{Outline, Part, has_wildcard, join};
use super::resemblance::{LineWords, PatternWords};
use crate::pattern::{Haystack, Pattern};

/// After this the diff is coarser, and fewer of the old lines are kept.
const DIFF_TIME_LIMIT: Duration = Duration::from_secs(1);
/// How many old lines a line of the text is tried against.
const LOOKAHEAD: usize = 16;

pub struct WholeRefit {
    pub source: String,
    /// For each old line that changed in its place, the line of the text that is there now.
    pub successors: HashMap<String, Range<usize>>,
}

struct Rewriter<'a> {
    fitter: &'a Fitter<'a>,
    old: &'a [Vec<Part<'a>>],
    /// The lines of the text.
    new: Vec<Range<usize>>,
    written: Vec<String>,
    successors: HashMap<String, Range<usize>>,
}

pub fn refit(outline: &Outline<'_>, fitter: &Fitter<'_>) -> WholeRefit {
    let template = fitter.template;
    let mut rewriter = Rewriter {
        fitter,
        old: &outline.lines,
        new: split_lines(&template.text),
        written: Vec::new(),
        successors: HashMap::new(),
    };
    let old_sources: Vec<String> = outline.lines.iter().map(|line| join(line)).collect();
    let lines = rewriter.new.iter().cloned();
    let new_sources: Vec<String> = lines.map(|line| template.pattern_in_line(line)).collect();
    let deadline = Some(Instant::now() + DIFF_TIME_LIMIT);
    for hunk in capture_diff_slices_deadline(Algorithm::Myers, &old_sources, &new_sources, deadline)
    {
        if hunk.tag() == DiffTag::Equal {
            rewriter
                .written
                .extend_from_slice(&old_sources[hunk.old_range()]);
        } else {
            rewriter.keep_lines_that_fit(hunk.old_range(), hunk.new_range());
        }
    }
    WholeRefit {
        source: outline.with_body(&rewriter.written.join(r"\n")),
        successors: rewriter.successors,
    }
}

/// With the empty line that follows the last line end, as an [`Outline`] has it.
fn split_lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split(|byte| *byte == b'\n') {
        lines.push(start..start + line.len());
        start += line.len() + 1;
    }
    lines
}

impl Rewriter<'_> {
    /// The diff compares sources, so it misses an old line whose wildcards still match.
    fn keep_lines_that_fit(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        let mut compiled: HashMap<usize, Option<Pattern>> = HashMap::new();
        for index in new.clone() {
            let line = Haystack::new(&self.fitter.template.text[self.new[index].clone()]);
            let fits = |candidate: &usize| {
                let parts = &self.old[*candidate];
                let compile = || has_wildcard(parts).then(|| self.fitter.compile_whole(parts))?;
                let pattern = compiled.entry(*candidate).or_insert_with(compile);
                pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.find(&line).is_some())
            };
            if let Some(fitting) = old.clone().take(LOOKAHEAD).find(fits) {
                self.replace_lines(old.start..fitting, new.start..index);
                self.written.push(join(&self.old[fitting]));
                old.start = fitting + 1;
                new.start = index + 1;
            }
        }
        self.replace_lines(old, new);
    }

    fn replace_lines(&mut self, old: Range<usize>, new: Range<usize>) {
        let changed_in_place = old.len() == new.len();
        let mut old_lines = self.old[old].iter();
        for line in &self.new[new] {
            let parts = old_lines.next().map_or(&[][..], Vec::as_slice);
            if changed_in_place {
                self.successors.insert(join(parts), line.clone());
            }
            // The wildcards of an unrelated line would only loosen this one.
            let words = LineWords::of(&self.fitter.template.text, line, |_| true);
            let is_related = PatternWords::of(parts).resemblance(&words).is_some();
            let worth_keeping = if is_related { parts } else { &[] };
            self.written
                .push(self.fitter.fit(worth_keeping, line.clone()));
        }
    }
}
