//! Writing and mending cases: finding their mistakes, planning edits, and applying them safely.

mod amend;
mod bless;
mod draft;
mod edit;
mod finding;
mod generalize;
mod lint;
mod mend;
mod portability;
mod refusal;
#[cfg(test)]
mod tests;
mod weakness;

pub use amend::Amendment;
pub use bless::check_trustworthy;
pub use draft::{Sketch, free_name};
pub use edit::{Edit, apply, undo};
pub use finding::{Finding, Issue};
pub use lint::lint;
pub use portability::{clone_findings, corpus_findings, ignored_files};
pub use refusal::Refusal;
pub use weakness::{idle_finding, run_findings};
