//! Likely causes of a failure. Each is tried before it is given, so none is a guess.

use std::collections::HashSet;
use std::fmt;

use bstr::ByteSlice;

use super::explain::Explainer;
use super::{Actual, Detail, Outcome, Search, StepsNeverRan, Transcript};
use crate::case::{Rule, Scope, Stream};
use crate::disk::TreePath;
use crate::observation::Exit;

use crate::pattern::{Haystack, LinePattern, Pattern};
use crate::text::{nearest, visible, without_colours};

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    MultiLine,
    IgnoringCase,
    OtherStream(Stream),
    WithoutColours,
    AsLiteralText,
    BeforeNormalizing,
    WithLfLineEnds,
    StepsNeverRan(StepsNeverRan),
    NearName(TreePath),
    Interrupted,
    /// An expected line of a transcript, counted from 1, can match only itself.
    InvalidLine {
        line: usize,
        error: String,
    },
}

impl Explainer<'_> {
    pub fn hints(&self, outcome: &Outcome, detail: &Detail) -> Vec<Hint> {
        let mut hints = Vec::new();
        if outcome.holds {
            return hints;
        }
        let rule = &outcome.expectation.rule;
        if let Detail::Search(search) = detail
            && outcome.is_miss()
        {
            // A script may search the output of an earlier step than its own.
            let own = outcome.expectation.scope;
            let earlier = search.step.filter(|_| own != Scope::Run).map(Scope::Step);
            hints = self.pattern_hints(search, earlier.unwrap_or(own));
        }
        if let Some(path) = rule.path()
            && outcome.actual == Actual::Missing
        {
            hints.extend(self.similar_file(path).cloned().map(Hint::NearName));
        }
        if let Rule::Prints { lines, indent } = rule {
            let invalid = lines
                .iter()
                .zip(1..)
                .take_while(|_| self.time.check().is_ok())
                .filter_map(|(text, line)| {
                    let error = LinePattern::new(text, *indent).error()?;
                    Some(Hint::InvalidLine { line, error })
                });
            hints.extend(invalid.take(1));
        }
        if let (Rule::Succeeds { .. }, Actual::Exit { exit, .. }) = (rule, &outcome.actual)
            && *exit == Exit::Signal("SIGINT".to_owned())
        {
            hints.push(Hint::Interrupted);
        }
        // A later step cannot take back what was printed.
        if !rule.is_negated() {
            hints.extend(StepsNeverRan::of(self.case, self.observation).map(Hint::StepsNeverRan));
        }
        hints
    }

    fn pattern_hints(&self, search: &Search, scope: Scope) -> Vec<Hint> {
        let (source, text) = (&search.pattern, &search.text);
        let mut hints = Vec::new();
        let Ok(pattern) = Pattern::new(source) else {
            return hints;
        };
        let finds = |pattern: &Pattern, text: &[u8]| {
            let found = pattern.find_within(&Haystack::new(text), self.time);
            matches!(found, Ok(Some(_)))
        };
        let matches = |other: &[u8]| other != &text[..] && finds(&pattern, other);
        let matches_with = |flag: &str| {
            Pattern::new(&format!("{flag}{source}")).is_ok_and(|flagged| finds(&flagged, text))
        };
        if matches_with("(?m)") {
            hints.push(Hint::MultiLine);
        }
        if matches_with("(?i)") {
            hints.push(Hint::IgnoringCase);
        }
        if matches(&without_colours(text)) {
            hints.push(Hint::WithoutColours);
        }
        if text.contains_str(source) {
            hints.push(Hint::AsLiteralText);
        }
        if let Some(stream) = search.stream {
            // A pattern for no output fits any empty stream, which points at nothing.
            let other = self.transcript.text_in(scope, stream.other());
            if !other.is_empty() && matches(&other) {
                hints.push(Hint::OtherStream(stream.other()));
            }
            if matches(&Transcript::raw(self.observation).text_in(scope, stream)) {
                hints.push(Hint::BeforeNormalizing);
            }
        } else if matches(&text.replace("\r\n", "\n")) {
            hints.push(Hint::WithLfLineEnds);
        }
        hints
    }

    /// A file with a close name in the same folder, or else with the same name in another.
    fn similar_file(&self, missing: &TreePath) -> Option<&TreePath> {
        // A file that is expected in its own right is no slip for this one.
        let wanted = self.case.rules().filter(|rule| !rule.is_absence());
        let expected: HashSet<&TreePath> = wanted.filter_map(Rule::path).collect();
        let mut unexpected = self
            .observation
            .listing
            .iter()
            .filter(|path| !expected.contains(path));
        let folder = missing.ancestors().next();
        let mut siblings = unexpected
            .clone()
            .filter(|path| path.ancestors().next() == folder);
        let names = siblings
            .clone()
            .filter_map(|path| path.name().to_str().ok());
        match nearest(missing.name().to_str().ok()?, names) {
            Some(name) => siblings.find(|path| path.name() == name.as_bytes()),
            None => unexpected.find(|path| path.name() == missing.name()),
        }
    }
}

impl Hint {
    /// As opposed to being about one pattern.
    pub fn is_about_the_run(&self) -> bool {
        matches!(self, Self::StepsNeverRan(_) | Self::NearName(_))
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hint = match self {
            Self::MultiLine => {
                "it matches with (?m) in front, which makes ^ and $ mean a line's ends"
            }
            Self::IgnoringCase => "it matches with (?i) in front, which ignores letter case",
            Self::OtherStream(stream) => &format!("it matches on {stream}"),
            Self::WithoutColours => "it matches with colour codes removed",
            Self::AsLiteralText => {
                "it matches as literal text, so its special characters need a backslash"
            }
            Self::BeforeNormalizing => {
                "it matches only before normalizing, \
                 which turns CRLF into LF and the two roots into tokens"
            }
            Self::WithLfLineEnds => "it matches with LF line ends, but the file has CRLF",
            Self::StepsNeverRan(steps) => &steps.to_string(),
            Self::InvalidLine { line, error } => &format!(
                "expected line {line} is not valid, so it matches only itself: {}",
                visible(error)
            ),
            Self::Interrupted => {
                "what is still in the background at the end is interrupted; add `wait`, or `!`"
            }
            Self::NearName(path) => &format!("{path} exists"),
        };
        f.write_str(hint)
    }
}
