//! Running a case's steps in a place of their own, and observing what they did.

mod context;
mod driver;
mod environment;
mod fixture;
mod isolated;
mod prepare;
mod probe;
pub mod process;
mod script;
mod shell;
mod situation;
mod snapshot;
mod stand_in;
#[cfg(all(test, unix))]
mod tests;
mod variation;
mod workspace;
mod wrapper;

pub use context::Context;
pub use driver::{Activity, Sandbox, Settings};
pub use environment::{EnvPolicy, Environment, Withheld, WithheldValues, anchor_coverage};
pub use fixture::GitError;
pub use isolated::run_isolated;
pub use prepare::SCRIPT_TEMP_FOLDER;
pub use process::CancelToken;
pub use shell::Shell;
pub use situation::{Definitions, Situation};
pub use stand_in::{prepend, quoted, shebang, stand_in};
pub use variation::{NO_VARIATION, Variation};
pub use workspace::{TempDirError, check_temp_dir};
pub use wrapper::{Wrapper, wrapped};
