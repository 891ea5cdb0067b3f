//! Running a case's commands in a place of their own, and observing what they did.

mod environment;
mod fixture;

mod observe;
mod probe;
pub mod process;
mod snapshot;
mod workspace;

pub use environment::{Environment, Host};
pub use observe::{Activity, Conditions, Sandbox, run_isolated};
pub use process::CancelToken;
pub use workspace::{TempDirError, check_temp_dir};
