//! What is wrong with a case, in one line.

use super::failed_step::complaint;
use super::{Actual, Detail, Evidence, Explanation, Search};
use crate::case::Stream;
use crate::text::{Fidelity, count, line_around, line_excerpt, line_number};

/// About how many bytes of a line are quoted.
const LONGEST_QUOTE: usize = 80;

impl Evidence {
    /// The first failed expectation, with its place in the case and with what differs.
    pub fn headline(&self) -> Option<String> {
        let first = self.explanations.iter().find(|one| !one.outcome.holds)?;
        let outcome = &first.outcome;
        let is_exit_code = matches!(first.detail, Detail::Exit { .. });
        let difference = match &self.failed_step {
            Some(failed_step) if first.is_consequence && !is_exit_code => {
                let said = failed_step
                    .complaint
                    .as_ref()
                    .map(|line| format!(": {line}"));
                let said = said.unwrap_or_default();
                return Some(format!("{outcome}, because {failed_step}{said}"));
            }
            _ => self.difference(first),
        };
        Some(match difference {
            Some(difference) => format!("{outcome}: {difference}"),
            None => outcome.to_string(),
        })
    }

    fn difference(&self, explanation: &Explanation) -> Option<String> {
        match &explanation.detail {
            Detail::None => None,
            Detail::Exit { step, .. } => complaint(&self.transcript, Stream::Stderr, *step),
            // The last row of a transcript's diff would only say the same again.
            Detail::Diff(_) if let Actual::Exit { step, exit } = &explanation.outcome.actual => {
                let said = complaint(&self.transcript, Stream::Stdout, step.checked_sub(1)?);
                said.filter(|_| exit.code() != 0 && explanation.differing_lines() > 1)
            }
            Detail::Search(_) if matches!(explanation.outcome.actual, Actual::Miscount { .. }) => {
                None
            }
            Detail::Diff(diff) => Some(diff.quote_row(diff.first_changed_row())),
            Detail::Search(search) => search_difference(search),
        }
    }
}

fn search_difference(search: &Search) -> Option<String> {
    let text = &search.text;
    if let Some(nearest) = &search.nearest {
        let first = nearest.diff.quote_row(nearest.row);
        return Some(match nearest.edits.len() {
            0 | 1 => first,
            all => format!("{first} (and {})", count(all - 1, "more difference")),
        });
    }
    let at = search.focus()?.start;
    let line = line_excerpt(text, line_around(text, at), at, LONGEST_QUOTE);
    let line = line.show(Fidelity::Readable, &[]);
    let number = line_number(text, at);
    Some(match search.found {
        Some(_) => format!("line {number} is `{}`", line.trim_start()),
        None => format!("line {number} comes nearest: `{}`", line.trim_start()),
    })
}
