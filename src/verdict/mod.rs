//! Pure functions from a case and an observation to outcomes, and to the evidence behind them.

mod cause;
mod coverage;
mod diff;
mod evidence;
mod explain;
mod failed_step;
mod headline;
mod hint;
mod judge;
mod nearest;
mod never_ran;
mod outcome;
mod printed;
mod script;
#[cfg(test)]
mod tests;
mod transcript;

pub use cause::{Cause, CauseId, Symptoms, group_by_cause};
pub use coverage::{Coverage, Spans};
pub use diff::{Diff, DiffLine, DiffRow, HEX_ROW, Summary, hex_row};
pub use evidence::{Evidence, Failure};
pub use explain::{Detail, Explanation, Search};
pub use failed_step::FailedStep;
pub use hint::Hint;
pub use judge::{judge, judge_within};
pub use nearest::{ChangedWords, ExpectedLine, LineEdit, Nearest};
pub use never_ran::StepsNeverRan;
pub use outcome::{Actual, Outcome, all_hold};
pub use printed::{Alignment, Printout, expected_exit_code};
pub use script::is_met;
pub use transcript::{Passage, Transcript};
