//! Writing cases and blessing them: finding their mistakes, planning edits, and applying those.
//!
//! What may be taken from a run into a case is decided here and nowhere else.

mod bless;
mod caveat;
mod editor;
mod expect;
mod file_edit;
mod lint;
mod new_case;
mod propose;
mod refusal;
mod samples;
mod template;
#[cfg(test)]
mod tests;
mod weakness;

pub use caveat::{Caveat, listed};
pub use editor::replace_pattern;
pub use file_edit::{CaseChange, FileEdit, apply, undo};
pub use lint::{Linter, corpus_findings, lint};
pub use new_case::{NewCase, NewCaseError, SilentSuccess, free_name, links_in, without_number};
#[cfg(test)]
pub use propose::propose_for_steady_program;
pub use propose::{Proposal, Request, propose};
pub use refusal::Refusal;
pub use weakness::check_by_running;
