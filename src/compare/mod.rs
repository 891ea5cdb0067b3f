//! Where binaries behaved differently on one case, whatever its verdict.

mod difference;
mod pair;
mod reach;
mod side;

pub use difference::{Aspect, Difference};
pub use pair::{Pair, PairedFiles};
pub use reach::never_runs_binary;

use self::side::Side;
use crate::run::{CaseResult, Job};

/// Go walks a small map in its usual order seven times in eight, so a few more runs would not
/// show that the order varies.
const MOST_EXTRA_RUNS: usize = 32;

/// What makes a case count as differing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Criterion {
    #[default]
    AnyDifference,
    /// One binary passes it and another fails it, or only some of them skip it.
    Verdicts,
}

pub struct ComparedCase {
    /// One for each of the plan's targets.
    pub results: Vec<CaseResult>,
    /// Between the first target and each of the others. Empty unless the case counts as differing.
    pub differences: Vec<Difference>,
}

/// What a binary is called in a comparison: A, B, C and so on.
pub fn letter(binary: usize) -> char {
    ('A'..='Z').nth(binary).unwrap_or('?')
}

/// The engine's work on one case: runs it against every target, and compares the results.
pub fn compare_case(job: &Job<'_>, criterion: Criterion) -> ComparedCase {
    let results = job.run_on_all();
    let mut differences = Vec::new();
    let has_finished = results.iter().all(|result| result.status.is_finished());
    let may_differ = match criterion {
        Criterion::AnyDifference => results.len() > 1,
        Criterion::Verdicts => verdicts_differ(&results),
    };
    if has_finished && may_differ {
        let first = Side::new(job.plan, &results[0]);
        for (other, result) in results.iter().enumerate().skip(1) {
            let side = Side::new(job.plan, result);
            differences.extend(difference::between([&first, &side], other));
        }
        drop_unstable_order(&mut differences, &first, job);
    }
    ComparedCase {
        results,
        differences,
    }
}

fn verdicts_differ(results: &[CaseResult]) -> bool {
    let verdict = |one: &CaseResult| (one.status.has_verdict(), one.status.held());
    results
        .iter()
        .any(|one| verdict(one) != verdict(&results[0]))
}

/// A binary that lists things in no fixed order differs from itself, which says nothing of the
/// others. So where only the order differs, the first binary runs again to see if it varies.
fn drop_unstable_order(differences: &mut Vec<Difference>, first: &Side<'_>, job: &Job<'_>) {
    for _ in 0..MOST_EXTRA_RUNS {
        if !differences.iter().any(Difference::is_only_order) || job.cancel.is_cancelled() {
            return;
        }
        let again = job.run_again();
        if again.observation.halt.is_some() {
            continue;
        }
        let from_itself = difference::between([first, &Side::new(job.plan, &again)], 0);
        for unstable in from_itself.iter().filter(|one| one.is_only_order()) {
            differences.retain(|one| one.aspect != unstable.aspect || !one.is_only_order());
        }
    }
}
