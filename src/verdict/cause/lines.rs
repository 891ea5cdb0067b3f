//! The symptoms in a text that is not as expected: its lines that are changed, missing or extra.

use bstr::ByteSlice;

use super::Breadth;
use super::diagnose::{Diagnosis, Found};
use super::phrase::Phrase;
use super::symptom::{Kind, Symptom};
use crate::case::Stream;
use crate::text::{line_around, line_ranges};
use crate::verdict::{
    Detail, Diff, DiffLine, DiffRow, ExpectedLine, Explanation, Hint, Search, Summary,
};

/// Of the lines that differ for one expectation, only this many are looked at.
const MOST_ROWS: usize = 2;
/// Only this many lines of the other stream are searched for a missing one.
const MOST_SEARCHED_LINES: usize = 100;

/// The symptoms have no subject yet.
pub(super) fn line_symptoms<'a>(
    diagnosis: &Diagnosis<'a>,
    failure: &Explanation,
) -> Vec<Found<'a>> {
    let text = WrongText {
        diagnosis,
        stream: failure.outcome.expectation.rule.stream(),
    };
    let mut found = Vec::from_iter(text.on_other_stream(failure));
    match &failure.detail {
        Detail::Diff(diff) => found.extend(text.of_rows(diff, 0, MOST_ROWS)),
        Detail::Search(search) => found.extend(text.of_search(search)),
        Detail::None | Detail::Exit { .. } => {}
    }
    found
}

/// With a placeholder wherever the pattern allows many texts.
pub(super) fn shown(line: &ExpectedLine) -> Vec<u8> {
    let mut shown = Vec::new();
    line.show_in(&mut shown);
    shown.trim().to_vec()
}

struct WrongText<'d, 'a> {
    diagnosis: &'d Diagnosis<'a>,
    /// `None` for a file.
    stream: Option<Stream>,
}

impl<'a> WrongText<'_, 'a> {
    fn of_search(&self, search: &Search) -> Vec<Found<'a>> {
        if let Some(nearest) = &search.nearest {
            let rows = nearest.edits.len().min(MOST_ROWS);
            return self.of_rows(&nearest.diff, nearest.row, rows);
        }
        let Some(forbidden) = &search.found else {
            return Vec::new();
        };
        let line = line_around(&search.text, forbidden.start);
        let step = self.step_at(line.start);
        self.of_one_line(&Kind::ExtraLine, &search.text[line], step)
    }

    fn of_rows(&self, diff: &Diff, first_row: usize, amount: usize) -> Vec<Found<'a>> {
        if let Some(difference) = unseen_difference(diff.summary) {
            let mut symptom = Symptom::new(Kind::Differs);
            symptom.actual = Phrase::fixed(difference);
            return vec![self.diagnosis.found(symptom, None)];
        }
        let [expected, actual] = &diff.sides;
        let changes = diff
            .rows
            .iter()
            .skip(first_row)
            .filter_map(|row| match row {
                DiffRow::Changed(lines) => Some(lines),
                _ => None,
            });
        let mut found = Vec::new();
        for lines in changes.take(amount) {
            found.extend(match lines {
                [Some(wanted), Some(line)] => self.of_changed_line(diff, wanted, line),
                [Some(wanted), None] => {
                    self.of_one_line(&Kind::MissingLine, &expected[wanted.range.clone()], None)
                }
                [None, Some(line)] => {
                    let step = self.step_at(line.range.start);
                    self.of_one_line(&Kind::ExtraLine, &actual[line.range.clone()], step)
                }
                [None, None] => Vec::new(),
            });
        }
        let step = found.first().and_then(|one| one.step);
        let mut whole = Symptom::new(Kind::Differs);
        if actual.is_empty() {
            whole.actual = Phrase::fixed("it is empty");
        }
        found.push(Found {
            breadth: Breadth::Broad,
            ..self.diagnosis.found(whole, step)
        });
        found
    }

    /// Which step wrote a file is known only from snapshots, and not every run takes them.
    fn step_at(&self, offset: usize) -> Option<usize> {
        let transcript = &self.diagnosis.evidence.transcript;
        transcript.step_at(self.stream?, offset)
    }

    /// The start of an error is no label. It names the program, or says that this is an error.
    fn readings(&self, line: &[u8]) -> Vec<Phrase> {
        let values = &self.diagnosis.values;
        let mut readings = Vec::from(values.readings(line));
        if self.stream != Some(Stream::Stderr) {
            readings.extend(values.by_label(line));
        }
        readings
    }

    fn of_one_line(&self, kind: &Kind, line: &[u8], step: Option<usize>) -> Vec<Found<'a>> {
        let with_reading = |reading| {
            let mut symptom = Symptom::new(kind.clone());
            match kind {
                Kind::MissingLine => symptom.expected = reading,
                _ => symptom.actual = reading,
            }
            self.diagnosis.found(symptom, step)
        };
        let readings = self.readings(line.trim_ascii_start());
        readings.into_iter().map(with_reading).collect()
    }

    fn of_changed_line(&self, diff: &Diff, wanted: &DiffLine, line: &DiffLine) -> Vec<Found<'a>> {
        let step = self.step_at(line.range.start);
        let with_pair = |kind: Kind, (expected, actual)| {
            let symptom = Symptom {
                expected,
                actual,
                ..Symptom::new(kind)
            };
            self.diagnosis.found(symptom, step)
        };
        let [old, new] = &diff.sides;
        let (expected, actual) = (&old[wanted.range.clone()], &new[line.range.clone()]);
        let indentation = expected.iter().zip(actual);
        let indentation = indentation
            .take_while(|pair| *pair == (&b' ', &b' '))
            .count();
        let expected = self.readings(&expected[indentation..]);
        let actual = self.readings(&actual[indentation..]);
        let pairs = expected.into_iter().zip(actual);
        let mut found: Vec<_> = pairs
            .map(|pair| with_pair(Kind::ChangedLine, pair))
            .collect();

        // The same words may be wrong in lines that have nothing else in common.
        if let Some((expected, actual)) = wanted.marks.first().zip(line.marks.first()) {
            let values = &self.diagnosis.values;
            let expected = values.loosest(&old[expected.clone()]);
            let actual = values.loosest(&new[actual.clone()]);
            let says_something = |words: &Phrase| words.has_words() || !words.has_values();
            if says_something(&expected) && says_something(&actual) {
                found.push(with_pair(Kind::ChangedWords, (expected, actual)));
            }
        }
        found
    }

    fn on_other_stream(&self, failure: &Explanation) -> Option<Found<'a>> {
        let other = self.stream?.other();
        let transcript = &self.diagnosis.evidence.transcript;
        let text = transcript.text(other);
        let mut edits = failure.nearest()?.edits.iter();
        let wanted = edits.find_map(|edit| edit.expected.as_ref())?;
        let wanted = self.diagnosis.values.loosest(&shown(wanted));
        let is_wanted = |line: &[u8]| self.diagnosis.values.loosest(line.trim()) == wanted;
        let mut lines = line_ranges(text).take(MOST_SEARCHED_LINES);
        let line = lines.find(|line| wanted.has_words() && is_wanted(&text[line.clone()]));
        let step = match line {
            Some(line) => transcript.step_at(other, line.start),
            None if failure.hints.contains(&Hint::OtherStream(other)) => {
                transcript.step_at(other, text.len())
            }
            None => return None,
        };
        let symptom = Symptom::new(Kind::WrongStream(other));
        Some(self.diagnosis.found(symptom, step))
    }
}

/// Words for a difference that quoted lines would not show.
fn unseen_difference(summary: Summary) -> Option<String> {
    match summary {
        Summary::Text { .. } => None,
        Summary::Binary { .. } => Some("its bytes differ".to_owned()),
        _ => Some(summary.to_string()),
    }
}
