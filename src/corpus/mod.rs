//! Finding the folder of cases, listing the cases in it, and choosing among them.

mod bundle;
mod case_ref;
mod files;
mod locate;
mod name_pattern;
mod named;
mod nested;
mod part;
mod search;
mod select;
mod shard;
mod skipped;
mod tags;

pub use bundle::{bundled_tree, is_unpacked_bundle};
pub use case_ref::{CaseRef, is_below, split_name};
pub use locate::{Corpus, CorpusError, Layout, Origin};
pub use name_pattern::{InvalidGlob, NamePattern, RangeError};
pub use named::NamedPaths;
pub use part::Depth;
pub use select::Selection;
pub use shard::Shard;
pub use tags::{NegationInList, TagCondition, TagCounts, readable_tags};
