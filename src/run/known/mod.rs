//! Lists of the cases that a binary is known to fail.

mod edit;
mod line;
mod list;
mod notices;
mod policy;
mod reason;
mod writer;

pub use edit::ListEdit;
pub use list::KnownFailures;
pub use policy::KnownPolicy;
pub use writer::KnownFailuresWriter;
