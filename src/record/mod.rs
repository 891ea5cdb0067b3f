//! Runs on disk: record files, merging them, and each case's latest result.
//!
//! A record is a JSON line for the run, one for each case, and one that marks the end.

mod error;
mod memory;
mod merge;
mod reader;
mod since;
mod stored;
#[cfg(test)]
mod tests;
pub mod v1;
mod v2;
mod writer;

pub use memory::{Memory, MemoryWriter, Remembered};
pub use merge::{Merged, merge};
pub use reader::Record;
pub use since::Since;
pub use stored::{ResultStore, StoredResult};
pub use writer::RecordWriter;

/// The newest version. It is written only for a record that version 1 cannot hold.
const VERSION: u64 = 2;
const LARGEST_RECORD: u64 = 1 << 30;
