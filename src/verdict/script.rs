//! Judging one line of a script, from nothing but what it found.

use super::Actual;
use crate::case::{Assertion, Rule, parse_count};
use crate::disk::Node;
use crate::observation::{Check, MOST_PROBED_BYTES, Origin, Sight};
use crate::pattern::{Haystack, OutOfTime, Pattern, TimeLimit};
use crate::text::{Bytes, size};

/// Matches are counted up to this many more than were wanted.
const MOST_EXTRA_MATCHES: usize = 1000;

/// Whether a script may go on after this line. Its outcome will say the same.
pub fn is_met(rule: &Rule, check: &Check, time: &TimeLimit<'_>) -> bool {
    holds(&filled(rule, check), &actual(check, 0, time))
}

/// The rule with its variables filled in.
pub(super) fn filled(rule: &Rule, check: &Check) -> Rule {
    match check {
        Check::Looked { assertion, .. } => Rule::Asserts(assertion.clone()),
        Check::Waived | Check::Ended(_) => rule.clone(),
    }
}

/// A script's pattern as it is searched for.
pub(super) fn multi_line(pattern: &str) -> String {
    format!("(?m){pattern}")
}

/// `step` counts from 0.
pub(super) fn actual(check: &Check, step: usize, time: &TimeLimit<'_>) -> Actual {
    match check {
        Check::Waived => Actual::Waived,
        Check::Ended(exit) => Actual::Exit {
            step: step + 1,
            exit: exit.clone(),
        },
        Check::Looked { assertion, sights } => {
            look(assertion, sights, time).unwrap_or_else(|no| no)
        }
    }
}

/// `Err` if it did not come to a search or a comparison.
fn look(assertion: &Assertion, sights: &[Sight], time: &TimeLimit<'_>) -> Result<Actual, Actual> {
    let text = |side: usize| text_of(sights.get(side), side);
    match assertion {
        Assertion::Matches { pattern, count, .. } => {
            search(pattern, count.as_deref(), text(0)?, time)
        }
        Assertion::Equals { .. } if text(0)? == text(1)? => Ok(Actual::Same),
        Assertion::Equals { .. } => Ok(Actual::Different),
        Assertion::Exists {
            read_only, negated, ..
        } => {
            let sight = sights.first().ok_or_else(not_read)?;
            let is_writable =
                matches!(sight.origin, Origin::File { is_writable, .. } if is_writable);
            Ok(match &sight.node {
                // As in testscript, a path that cannot be reached does not exist.
                None | Some(Node::Unreadable { .. }) => Actual::Missing,
                Some(_) if *read_only && !negated && is_writable => Actual::Writable,
                Some(node) => Actual::Found { node: node.clone() },
            })
        }
    }
}

fn text_of(sight: Option<&Sight>, side: usize) -> Result<&Bytes, Actual> {
    match &sight.ok_or_else(not_read)?.node {
        Some(Node::File { content, .. }) => Ok(content),
        Some(Node::Noted { .. }) => {
            let limit = size(MOST_PROBED_BYTES);
            Err(Actual::unjudged(format!(
                "its file is past the limit of {limit} for reading"
            )))
        }
        node => Err(Actual::NoText {
            side,
            node: node.clone(),
        }),
    }
}

fn not_read() -> Actual {
    Actual::unjudged("its path was not read")
}

fn search(
    source: &str,
    count: Option<&str>,
    text: &[u8],
    time: &TimeLimit<'_>,
) -> Result<Actual, Actual> {
    let parse = |count| {
        parse_count(count).ok_or_else(|| Actual::unjudged("its count is no number from 1 up"))
    };
    let wanted = count.map(parse).transpose()?;
    let limit = wanted.map_or(1, |wanted| wanted.saturating_add(MOST_EXTRA_MATCHES));
    let out_of_time = |OutOfTime| Actual::out_of_time(time);
    time.check().map_err(out_of_time)?;
    let pattern = Pattern::new(&multi_line(source)).map_err(Actual::unjudged)?;
    let matches = pattern
        .find_all(&Haystack::new(text), limit, time)
        .map_err(out_of_time)?;
    Ok(match matches.first().cloned() {
        None => Actual::NoMatch,
        Some(span) if wanted.is_none_or(|wanted| wanted == matches.len()) => Actual::Match { span },
        Some(span) => Actual::Miscount {
            span,
            count: matches.len(),
            is_all: matches.len() < limit,
        },
    })
}

/// `rule` has its variables filled in.
pub(super) fn holds(rule: &Rule, actual: &Actual) -> bool {
    let negated = rule.is_negated();
    match (rule, actual) {
        (_, Actual::Waived) => true,
        (Rule::Succeeds { .. }, Actual::Exit { exit, .. }) => (exit.code() == 0) != negated,
        (Rule::Asserts(_), Actual::Match { .. } | Actual::Same | Actual::Found { .. }) => !negated,
        (Rule::Asserts(_), Actual::NoMatch | Actual::Different | Actual::Missing) => negated,
        _ => false,
    }
}
