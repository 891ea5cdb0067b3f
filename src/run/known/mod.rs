//! Lists of the cases that a binary is known to fail.

mod line;
mod list;
mod notices;
mod policy;
mod writer;

pub use list::KnownFailures;
pub use policy::KnownPolicy;
pub use writer::KnownFailuresWriter;
