//! Scheduling cases, and telling of them in one stream of events. Nothing here prints.

mod changes;
mod completeness;
mod engine;
mod info;
mod job;
mod known;
mod missing_variables;
mod plan;
mod result;
mod tally;

pub use changes::{Change, ChangeCounter, Changes, EarlierStatus};
pub use completeness::{Completeness, Gap, ShardCases};
pub use engine::{Event, spawn_thread};
pub use info::RunInfo;
pub use job::Job;
pub use known::{KnownFailures, KnownFailuresWriter, KnownPolicy, ListEdit};
pub use missing_variables::{MissingVariables, Suspects};
pub use plan::{Options, Plan, Target};
pub use result::{CaseResult, Flakiness, Status};
pub use tally::Tally;
