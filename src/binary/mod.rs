//! The binary under test: finding it, fetching it, and telling one build from another.

mod fetch;
mod identity;
mod monitor;
mod reference;
mod resolve;

pub use identity::Binary;
pub use monitor::{Monitor, Stamp};
pub use reference::ReferenceError;
pub use resolve::{BinaryError, BinaryRequest};
