//! Pure functions from a case and an observation to outcomes, and to the reasons behind them.

mod coverage;
mod diff;
mod explain;
mod hint;
mod judge;
mod outcome;
#[cfg(test)]
mod tests;
mod transcript;

pub use coverage::Coverage;
pub use diff::{Diff, DiffLine, DiffRow, HEX_ROW, hex_row};
pub use explain::{Evidence, Explanation, Search, explain, explain_all};
pub use hint::Hint;
pub use judge::{judge, judge_one, questions};
pub use outcome::{Actual, Outcome};
pub use transcript::Transcript;
