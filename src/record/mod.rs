//! Runs on disk: record files, merging them, and each case's latest result.

mod file;
mod memory;
mod merge;
#[cfg(test)]
mod tests;

pub use file::{Record, RecordWriter};
pub use memory::{Draft, Memory, Remembered};
pub use merge::{Merged, merge};
