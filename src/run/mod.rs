//! Scheduling cases, and telling of them in one stream of events. Nothing here prints.

mod baseline;
mod engine;
mod known;
mod plan;
mod result;
mod tally;

pub use baseline::Baseline;
pub use engine::{EventKind, spawn_thread};
pub use known::{KnownFailures, KnownPolicy};
pub use plan::{Options, Plan, RunInfo, Target};
pub use result::{CaseResult, Flakiness, Status};
pub use tally::Tally;
