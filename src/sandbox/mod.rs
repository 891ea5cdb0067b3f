//! Running a case's steps in a place of their own, and observing what they did.

mod context;
mod driver;
mod environment;
mod fixture;
mod probe;
pub mod process;
mod snapshot;
#[cfg(all(test, unix))]
mod tests;
mod variation;
mod workspace;
mod wrapper;

pub use context::Context;
pub use driver::{Activity, Sandbox, Settings, run_isolated};
pub use environment::{EnvPolicy, Environment, Withheld, WithheldValues, anchor_coverage};
pub use fixture::GitError;
pub use process::CancelToken;
pub use variation::{NO_VARIATION, Variation};
pub use workspace::{TempDirError, check_temp_dir};
pub use wrapper::{Wrapper, wrapped};
