//! The lower panes for one line of a transcript or a script.

use super::explanation::{hint_row, marks_in_text, summary};
use super::missing::why_not_judged;
use super::node::push_node;
use super::pattern::{Amount, pattern_rows};
use super::step::{command_rows, push_result, step_document};
use super::text::TextBlock;
use super::{Document, LowerPanes, Row, diff, nearest, signs};
use crate::case::{Assertion, Expectation, Rule};
use crate::explorer::state::{CurrentCase, Fate};
use crate::explorer::theme;
use crate::observation::{Origin, Sight};
use crate::pattern::escape_line_ends;
use crate::text::join_lines;
use crate::verdict::{Actual, Detail, Diff, DiffRow, Explanation, Search, Summary};

/// Of a command that stands above its diff.
const MOST_COMMAND_LINES: usize = 4;

#[derive(Clone, Copy)]
struct Line<'a> {
    current: CurrentCase<'a>,
    /// With its variables filled in, if it was reached.
    expectation: &'a Expectation,
    explanation: Option<&'a Explanation>,
    step: usize,
}

pub fn panes<'a>(
    current: CurrentCase<'a>,
    expectation: &'a Expectation,
    is_wide: bool,
) -> Option<LowerPanes> {
    let explanation = current.explanation(&expectation.place);
    let line = Line {
        current,
        expectation: explanation.map_or(expectation, |one| &one.outcome.expectation),
        explanation,
        step: expectation.step()?,
    };
    let failure = explanation.filter(|one| !one.outcome.holds && !current.state.options.is_raw);
    Some(match failure.map(|one| &one.detail) {
        Some(Detail::Diff(diff)) => line.diff(diff, is_wide),
        Some(Detail::Search(search)) if let Some(found) = &search.nearest => {
            let sides = [line.empty_expected(), line.empty_actual()];
            nearest::panes(search, found, sides, line.hints(), is_wide)
        }
        _ if matches!(expectation.rule, Rule::Succeeds { .. }) => {
            LowerPanes::Single(line.command())
        }
        _ => LowerPanes::Pair([line.expected(), line.actual()]),
    })
}

impl<'a> Line<'a> {
    fn sights(self) -> &'a [Sight] {
        self.current.sights(self.expectation)
    }

    fn search(self) -> Option<&'a Search> {
        match &self.explanation?.detail {
            Detail::Search(search) => Some(search),
            _ => None,
        }
    }

    fn hints(self) -> Vec<Row> {
        let hints = self.explanation.iter().flat_map(|one| &one.hints);
        hints.map(hint_row).collect()
    }

    /// The line as it is written.
    fn source(self) -> Vec<Row> {
        match self.current.script_line(self.expectation) {
            Some(line) => vec![Row::prose(&line.text, theme::STRONG)],
            None => command_rows(self.current, self.step),
        }
    }

    /// One sentence on what became of it.
    fn verdict(self) -> Row {
        let fate = self.current.fate(self.expectation);
        let row = match self.explanation.filter(|_| fate != Fate::LeftOut) {
            Some(Explanation { outcome, .. }) => {
                let text = match &outcome.actual {
                    Actual::Exit { exit, .. } if outcome.holds => format!("It {exit}, as wanted."),
                    Actual::Exit { .. } => format!("It {}.", outcome.message()),
                    _ => summary(outcome, self.search()),
                };
                Row::prose(text, theme::good_or_bad(outcome.holds))
            }
            None => Row::prose(why_not_judged(self.current, fate), theme::FAINT),
        };
        row.with_gutter(signs::of_fate(fate))
    }

    fn empty_expected(self) -> Document {
        Document::new("Expected", self.expectation.at().to_string())
    }

    /// Its title names what was looked at, and the step that printed that.
    fn empty_actual(self) -> Document {
        let steps = &self.current.case.steps;
        let origin = self.sights().first().map(|sight| &sight.origin);
        let subject = match (origin, &self.expectation.rule) {
            (Some(Origin::Output { stream, step }), _) => match step.and_then(|one| steps.get(one))
            {
                Some(step) => format!("{stream} of {}", step.summary()),
                None => stream.to_string(),
            },
            (_, Rule::Asserts(assertion)) => assertion.subjects().swap_remove(0),
            _ => format!("step {} of {}", self.step + 1, steps.len()),
        };
        Document::new("Actual", subject)
    }

    fn command(self) -> Document {
        if self.current.details.is_none() {
            return step_document(self.current, "Command", self.step);
        }
        let mut document = Document::new("Command", self.expectation.at().to_string());
        document.extend(self.source());
        let fate = self.current.fate(self.expectation);
        if fate != Fate::Held || self.expectation.rule.is_negated() {
            document.push(self.verdict());
        }
        document.extend(self.hints());
        if !matches!(fate, Fate::LeftOut | Fate::NotReached) {
            push_result(&mut document, self.current, self.step);
        }
        document
    }

    fn diff(self, diff: &Diff, is_wide: bool) -> LowerPanes {
        let first_line = self.current.first_expected_line(self.expectation);
        let mut diff = diff.clone();
        if let Some(first_line) = first_line {
            number_as_in_file(&mut diff, first_line, is_wide);
        }
        let mut source = self.source();
        if source.len() > MOST_COMMAND_LINES {
            source.truncate(MOST_COMMAND_LINES - 1);
            source.push(Row::new("⋯", theme::FAINT));
        }
        let mut notes = vec![self.difference(&diff)];
        notes.extend(self.hints());
        let sides = [self.empty_expected(), self.empty_actual()];
        diff::panes_under([source, notes], &diff, sides, is_wide)
    }

    fn difference(self, diff: &Diff) -> Row {
        let outcome = self.explanation.map(|one| &one.outcome);
        let text = match (outcome, diff.summary) {
            (Some(outcome), _) if outcome.actual != Actual::Different => {
                format!("it {}", outcome.message())
            }
            (_, Summary::Text { look_alikes, .. }) if look_alikes.is_none() => diff.tally(),
            (_, summary) => summary.to_string(),
        };
        Row::prose(diff::sentence(&text), theme::BAD).with_gutter(signs::tick(false))
    }

    fn expected(self) -> Document {
        let mut document = self.empty_expected();
        let step = &self.current.case.steps[self.step];
        if step.at.as_ref() == Some(self.expectation.at()) && !step.comment.is_empty() {
            document.push_prose(&step.comment, theme::LABEL);
        }
        document.extend(self.source());
        if let Rule::Asserts(Assertion::Matches { pattern, .. }) = &self.expectation.rule {
            let written = escape_line_ends(pattern);
            let source = self.search().map_or(&written, |search| &search.pattern);
            let marker = self.search().and_then(Search::marker);
            document.extend(pattern_rows("pattern ", source, marker, Amount::Brief));
        }
        if self.explanation.is_some() && !self.is_passing_transcript() {
            document.push(self.verdict());
            document.extend(self.hints());
        }
        self.push_expected_text(&mut document);
        document
    }

    fn is_passing_transcript(self) -> bool {
        matches!(self.expectation.rule, Rule::Prints { .. })
            && self.current.fate(self.expectation) == Fate::Held
    }

    fn push_expected_text(self, document: &mut Document) {
        let first_line = self.current.first_expected_line(self.expectation);
        let text = match &self.expectation.rule {
            Rule::Prints { lines, .. } if lines.is_empty() => {
                return document.push_prose("No output, and exit code 0.", theme::FAINT);
            }
            Rule::Prints { lines, .. } => Some(join_lines(lines)),
            Rule::Asserts(Assertion::Equals { expected, .. }) => match self.sights().get(1) {
                Some(golden) => golden.content().cloned(),
                None => self.current.initial_content(expected),
            },
            _ => None,
        };
        if let Some(text) = text {
            document.push_text(TextBlock::file(&text).numbered_from(first_line.unwrap_or(1)));
        }
    }

    fn actual(self) -> Document {
        let mut document = self.empty_actual();
        let has_run = self.step < self.current.state.steps_run();
        match (self.sights().first(), &self.expectation.rule) {
            (Some(sight), _) => self.push_sight(&mut document, sight),
            (None, Rule::Prints { .. }) if has_run => {
                push_result(&mut document, self.current, self.step);
            }
            (None, _) => {
                let reason = why_not_judged(self.current, self.current.fate(self.expectation));
                document.push_prose(reason, theme::FAINT);
            }
        }
        document
    }

    fn push_sight(self, document: &mut Document, sight: &Sight) {
        let is_existence = matches!(
            self.expectation.rule,
            Rule::Asserts(Assertion::Exists { .. })
        );
        match (&sight.node, self.explanation.zip(self.search())) {
            (None, _) => document.push_prose("Nothing is there.", theme::FAINT),
            (Some(_), Some((explanation, search))) if !search.text.is_empty() => {
                let marks = marks_in_text(&explanation.outcome, search);
                document.push_text(TextBlock::file(&search.text).with_marks(marks));
            }
            (Some(node), _) if is_existence => {
                document.push_prose(format!("It is {node}."), theme::PLAIN);
            }
            (Some(node), _) => push_node(document, node),
        }
        self.push_other_stream(document, sight);
    }

    /// An empty stream says little, so the other one is shown with it.
    fn push_other_stream(self, document: &mut Document, sight: &Sight) {
        if let Origin::Output { stream, step } = sight.origin
            && sight.content().is_some_and(|text| text.is_empty())
            && self.current.fate(self.expectation) == Fate::Failed
            && let Some(details) = self.current.details
            && let Some(streams) = step.and_then(|step| details.steps.get(step))
            && streams[stream.other()].len() > 0
        {
            let heading = format!("Only {} was written to:", stream.other());
            document.push_prose(heading, theme::FAINT);
            let other = &streams[stream.other()];
            document.push_text(TextBlock::output(self.current.state, other));
        }
    }
}

/// Gives the expected lines the numbers that they have in the case's file. A unified diff has one
/// column of numbers, and so gets no others.
fn number_as_in_file(diff: &mut Diff, first: usize, is_wide: bool) {
    for row in &mut diff.rows {
        if let DiffRow::Same([line, _]) | DiffRow::Changed([Some(line), _]) = row {
            line.number += first - 1;
        }
        match row {
            _ if is_wide => {}
            DiffRow::Same([expected, actual]) => actual.number = expected.number,
            DiffRow::Changed([_, Some(actual)]) => actual.number = diff::UNNUMBERED,
            _ => {}
        }
    }
    if let Summary::Text { line, .. } = &mut diff.summary {
        *line += first - 1;
    }
}
