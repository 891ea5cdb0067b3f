//! Blessing the failed patterns of one text.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::fit::{Fitter, filled};
use super::locate::locate;
use super::outline::{Outline, Part, join};
use super::resemblance::{LineWords, PatternWords};
use super::whole;
use crate::author::Refusal;
use crate::author::samples::Samples;
use crate::author::template::{Hole, Subject, Template};
use crate::case::{Expectation, Tokens};
use crate::pattern::{self, Haystack, Pattern, Syntax};
use crate::text::{Bytes, line_around};
use crate::verdict::{Actual, Outcome, Spans};

/// A pattern for a few lines would no longer be one, if it had to spell out more than this.
const LONGEST_REGION: usize = 32 << 10;

pub struct Refitted {
    pub source: String,
    /// The part of the text that it was written for.
    pub region: Range<usize>,
}

pub struct PatternBlesser<'a, 'o> {
    pub(super) samples: &'a Samples,
    pub(super) template: &'a Template,
    runs: Vec<Run<'a>>,
    /// Those of all the patterns for this text.
    outcomes: &'a [&'o Outcome],
}

struct Run<'a> {
    text: Haystack<'a>,
    /// Only the patterns of a file take tokens.
    tokens: Option<&'a Tokens>,
}

/// A failed pattern, and how far its blessing has got.
struct Failed<'o> {
    expectation: &'o Expectation,
    source: &'o str,
    state: State<'o>,
}

enum State<'o> {
    NeedsLine(Outline<'o>),
    Done(Result<Refitted, Refusal>),
}

impl<'a, 'o> PatternBlesser<'a, 'o> {
    pub fn new(
        samples: &'a Samples,
        template: &'a Template,
        texts: &'a [Bytes],
        outcomes: &'a [&'o Outcome],
    ) -> Self {
        let is_file = matches!(template.subject, Subject::File(_));
        let runs = samples.iter().zip(texts).map(|(sample, text)| Run {
            text: Haystack::new(text),
            tokens: is_file.then_some(&sample.result.observation.tokens),
        });
        Self {
            samples,
            template,
            runs: runs.collect(),
            outcomes,
        }
    }

    /// What each failed pattern would become. Negations are left out.
    pub fn refit_failed(&self) -> Vec<(&'o Expectation, Result<Refitted, Refusal>)> {
        let mut successors = HashMap::new();
        let mut failed = Vec::new();
        for outcome in self.outcomes {
            let expectation = &outcome.expectation;
            let is_miss = !outcome.holds && !expectation.rule.is_negated();
            if is_miss && let Some(source) = expectation.rule.pattern() {
                let state = self.begin(expectation, source, &mut successors);
                failed.push(Failed {
                    expectation,
                    source,
                    state,
                });
            }
        }
        let followed = self.follow_successors(&mut failed, &successors);
        self.find_lines(&mut failed, &followed);

        let forbidden = self.matched_by(|outcome| outcome.expectation.rule.is_negated());
        let holding = self.outcomes.iter().filter(|outcome| outcome.holds);
        let holding: HashSet<&str> = holding
            .filter_map(|one| one.expectation.rule.pattern())
            .collect();
        let mut refits = Vec::new();
        for Failed {
            expectation, state, ..
        } in failed
        {
            let refitted = match state {
                State::Done(Ok(new)) if !new.region.is_empty() && forbidden.cover(&new.region) => {
                    Err(Refusal::Forbidden)
                }
                // Saying again what another pattern says would drop this check in disguise.
                State::Done(Ok(new)) if holding.contains(new.source.as_str()) => {
                    Err(Refusal::NoLine)
                }
                State::Done(refitted) => refitted,
                State::NeedsLine(_) => Err(Refusal::NoLine),
            };
            refits.push((expectation, refitted));
        }
        refits
    }

    /// A pattern for the whole text is refitted at once, and shows which lines changed in place.
    fn begin(
        &self,
        expectation: &Expectation,
        source: &'o str,
        successors: &mut HashMap<String, Range<usize>>,
    ) -> State<'o> {
        let Some(outline) = Outline::of(source) else {
            let is_anchored = source.starts_with(r"\A") && source.ends_with(r"\z");
            if is_anchored {
                return State::Done(self.for_whole_text(None));
            }
            return State::Done(self.change_words(expectation));
        };
        if outline.is_intricate()
            && let Ok(refitted) = self.change_words(expectation)
        {
            return State::Done(Ok(refitted));
        }
        if !outline.is_for_whole_text() {
            return State::NeedsLine(outline);
        }
        let refit = whole::refit(&outline, &self.fitter(&outline));
        successors.extend(refit.successors);
        State::Done(self.for_whole_text(Some(refit.source)))
    }

    fn for_whole_text(&self, refitted: Option<String>) -> Result<Refitted, Refusal> {
        if self.template.holes().iter().any(Hole::spans_lines) {
            return Err(Refusal::LinesMove);
        }
        let afresh = self.template.whole_pattern();
        if afresh.cut_at.is_some() {
            return Err(Refusal::TooLong);
        }
        let candidates = refitted.into_iter().chain([afresh.source]);
        self.first_that_holds(candidates, 0..self.template.text.len())
    }

    /// Gives the starts of the lines that were taken.
    fn follow_successors(
        &self,
        failed: &mut [Failed<'o>],
        successors: &HashMap<String, Range<usize>>,
    ) -> HashSet<usize> {
        let mut taken = HashSet::new();
        for one in failed {
            if let State::NeedsLine(outline) = &one.state
                && let [parts] = &outline.lines[..]
                && let Some(line) = successors.get(&join(parts))
                && !line.is_empty()
            {
                taken.insert(line.start);
                let refitted = self.refit_lines(one.expectation, outline, vec![line.clone()]);
                one.state = State::Done(refitted);
            }
        }
        taken
    }

    fn find_lines(&self, failed: &mut [Failed<'o>], taken: &HashSet<usize>) {
        let mut seeking = Vec::new();
        let mut words = Vec::new();
        for one in failed {
            let State::NeedsLine(outline) = &one.state else {
                continue;
            };
            if let Err(refusal) = self.check_may_move(one, outline) {
                one.state = State::Done(Err(refusal));
                continue;
            }
            words.push(PatternWords::of(
                &outline.lines[first_filled(&outline.lines)],
            ));
            seeking.push(one);
        }
        let text = &self.template.text;
        // A match of several lines covers them all, and says nothing of which one is free.
        let spoken_for = self.matched_by(|outcome| match &outcome.actual {
            Actual::Match { span } if outcome.holds => {
                let matched = text.get(span.clone()).unwrap_or_default();
                !matched.trim_ascii().contains(&b'\n')
            }
            _ => false,
        });
        let mut taken: Vec<Range<usize>> = taken.iter().map(|at| line_around(text, *at)).collect();
        taken.sort_by_key(|line| line.start);
        let is_free = |part: &Range<usize>| {
            let next = taken.partition_point(|line| line.end <= part.start);
            !spoken_for.cover(part) && taken.get(next).is_none_or(|line| line.start >= part.end)
        };
        for (one, line) in seeking.into_iter().zip(locate(&words, text, is_free)) {
            if let State::NeedsLine(outline) = &one.state {
                let line = self.line_for(one.expectation, outline, line);
                let lines = line.and_then(|line| self.lines_around(outline, line));
                let refitted =
                    lines.and_then(|lines| self.refit_lines(one.expectation, outline, lines));
                one.state = State::Done(
                    refitted.or_else(|refusal| self.last_resort(one.expectation, refusal)),
                );
            }
        }
    }

    fn check_may_move(&self, failed: &Failed<'_>, outline: &Outline<'_>) -> Result<(), Refusal> {
        if let Subject::Stream(stream) = self.template.subject {
            let transcript = &self.samples.first().transcript;
            let other = transcript.text_in(failed.expectation.scope, stream.other());
            if !other.is_empty() && pattern::find(failed.source, &other).is_some() {
                return Err(Refusal::OnOtherStream(stream.other()));
            }
        }
        if outline.skips_lines() {
            return Err(Refusal::TooIntricate);
        }
        Ok(())
    }

    /// A line of the text for each line of the pattern, given that of the first which has parts.
    fn lines_around(
        &self,
        outline: &Outline<'_>,
        located: Range<usize>,
    ) -> Result<Vec<Range<usize>>, Refusal> {
        let text = &self.template.text;
        let mut lines = Vec::new();
        let mut start = located.start;
        for _ in 0..first_filled(&outline.lines) {
            start = line_around(text, start.checked_sub(1).ok_or(Refusal::NoLine)?).start;
        }
        for _ in &outline.lines {
            if start > text.len() {
                return Err(Refusal::NoLine);
            }
            let line = line_around(text, start);
            start = line.end + 1;
            lines.push(line);
        }
        // If a line in between is gone, the last one would slide onto whatever follows.
        let last = outline.lines.iter().rposition(|parts| !parts.is_empty());
        if let Some(last) = last
            && lines[last] != located
            && !self.is_related(outline, &outline.lines[last], &lines[last])
        {
            return Err(Refusal::NoLine);
        }
        Ok(lines)
    }

    pub(super) fn is_related(
        &self,
        outline: &Outline<'_>,
        parts: &[Part<'_>],
        line: &Range<usize>,
    ) -> bool {
        let text = &self.template.text;
        let whole = self.fitter(outline).compile_whole(parts);
        let haystack = Haystack::new(&text[line.clone()]);
        let words = LineWords::of(text, line, |_| true);
        whole.is_some_and(|pattern| pattern.find(&haystack).is_some())
            || PatternWords::of(parts).resemblance(&words).is_some()
    }

    fn refit_lines(
        &self,
        expectation: &Expectation,
        outline: &Outline<'_>,
        mut lines: Vec<Range<usize>>,
    ) -> Result<Refitted, Refusal> {
        let last = lines.len() - 1;
        // A `\n` at either end of the pattern only marks where a line ends.
        if last > 0 && outline.lines[0].is_empty() && outline.opening.is_empty() {
            lines[0].start = lines[0].end;
        }
        if last > 0 && outline.lines[last].is_empty() && outline.closing.is_empty() {
            lines[last].end = lines[last].start;
        }
        let region = lines[0].start..lines[last].end;
        if region.len() > LONGEST_REGION {
            return Err(Refusal::TooLong);
        }
        let fitter = self.fitter(outline);
        let mut fitted = Vec::new();
        let mut afresh = Vec::new();
        for (parts, line) in outline.lines.iter().zip(lines) {
            fitted.push(fitter.fit(parts, line.clone()));
            afresh.push(fitter.fit(&[], line));
        }
        let bodies = [fitted, afresh].map(|lines| lines.join(r"\n"));
        let [fitted, afresh] = bodies.map(|body| anchored(outline, &body));
        let fitted = Some(fitted).filter(|source| !self.is_looser(expectation, source));
        self.first_that_holds(fitted.into_iter().chain([afresh]), region)
    }

    pub(super) fn first_that_holds(
        &self,
        candidates: impl IntoIterator<Item = String>,
        region: Range<usize>,
    ) -> Result<Refitted, Refusal> {
        let mut candidates = candidates.into_iter();
        let source = candidates.find(|source| self.holds_in_every_run(source));
        let source = source.ok_or(Refusal::NoFit)?;
        if Syntax::parse(&source)?.matches_every_text() {
            return Err(Refusal::MatchesAnything);
        }
        Ok(Refitted { source, region })
    }

    fn holds_in_every_run(&self, source: &str) -> bool {
        let mut compiled = HashMap::new();
        self.runs.iter().all(|run| {
            let entry = compiled.entry(filled(source, run.tokens));
            let pattern = entry.or_insert_with_key(|source| Pattern::new(source).ok());
            pattern
                .as_ref()
                .is_some_and(|pattern| pattern.find(&run.text).is_some())
        })
    }

    fn matched_by(&self, is_picked: impl Fn(&Outcome) -> bool) -> Spans {
        let picked = self.outcomes.iter().filter(|outcome| is_picked(outcome));
        let sources = picked.filter_map(|outcome| outcome.expectation.rule.pattern());
        let sources: Vec<String> = sources.map(|one| filled(one, self.tokens())).collect();
        Spans::matched_by(sources.iter().map(String::as_str), &self.template.text)
    }

    /// Those of the first run, if the patterns may use tokens.
    pub(super) fn tokens(&self) -> Option<&'a Tokens> {
        self.runs[0].tokens
    }

    fn fitter<'f>(&'f self, outline: &Outline<'f>) -> Fitter<'f> {
        Fitter {
            flags: outline.flags,
            template: self.template,
            tokens: self.tokens(),
        }
    }
}

/// The index of the first line that has any parts.
pub fn first_filled(lines: &[Vec<Part<'_>>]) -> usize {
    lines
        .iter()
        .position(|parts| !parts.is_empty())
        .unwrap_or(0)
}

/// Keeps the pattern's anchors, and adds those without which it would check less than before.
fn anchored(outline: &Outline<'_>, body: &str) -> String {
    if outline.lacks_multi_line_flag() {
        return format!("(?m){}", outline.with_body(body));
    }
    // `count: 12` must not become `count: 1`, which the old output would pass as well.
    let has_only_shrunk = outline.source.contains(body) && !body.ends_with(r"\n");
    if !has_only_shrunk {
        return outline.with_body(body);
    }
    let or_else = |own: &str, anchor: &str| match own {
        "" => anchor.to_owned(),
        _ => own.to_owned(),
    };
    let opening = or_else(&outline.opening, "(?m:^)");
    let closing = or_else(&outline.closing, "(?m:$)");
    match (outline.opening.as_str(), outline.closing.as_str()) {
        ("", "") => format!("(?m){}^{body}$", outline.flags.replace("(?m)", "")),
        _ => format!("{}{opening}{body}{closing}", outline.flags),
    }
}
