//! The largest causes, for the end of a run.

use super::HeldCases;
use crate::text::{count, visible};
use crate::verdict::Cause;

const MOST_CAUSES: usize = 10;

/// Empty if no case failed.
pub fn largest_causes(held: &HeldCases) -> String {
    let (shown, rest) = split_largest(&held.causes, MOST_CAUSES);
    let Some(largest) = shown.first() else {
        return String::new();
    };
    let width = largest.cases.len().to_string().len();
    let mut text = "Causes, the largest first, each with its simplest case:\n".to_owned();
    for cause in shown {
        let (size, summary) = (cause.cases.len(), &cause.summary);
        let name = visible(&held.simplest(cause).name);
        text += &format!("  {size:>width$} {summary}  ({name})\n");
    }
    if let Some(rest) = rest {
        text += &format!("  {rest}\n");
    }
    text
}

/// The causes that fit in so many lines and, if any are left, a last line that counts them.
pub fn split_largest(causes: &[Cause], lines: usize) -> (&[Cause], Option<String>) {
    if causes.len() <= lines {
        return (causes, None);
    }
    let (shown, rest) = causes.split_at(lines.saturating_sub(1));
    let cases = count(rest.iter().map(|cause| cause.cases.len()).sum(), "case");
    let rest = format!("and {cases} with {}", count(rest.len(), "other cause"));
    (shown, Some(rest))
}
