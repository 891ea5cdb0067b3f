//! Running a case's commands in a place of their own, and observing what they did.

mod environment;
mod fixture;
mod marks;
mod observation;
mod observe;
mod probe;
pub mod process;
mod snapshot;
mod workspace;

pub use environment::{Environment, Host};
pub use observation::{Halt, Observation, Step, Streams};
pub use observe::{Activity, Conditions, Sandbox, run_isolated};
pub use probe::{MOST_PROBED_BYTES, Probe, Question};
pub use process::{Cancel, Exit};
pub use snapshot::History;
pub use workspace::{TempDirError, check_temp_dir};
