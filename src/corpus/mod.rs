//! Finding the folder of cases, listing the cases in it, and choosing among them.

mod bundle;
mod case_ref;
mod locate;
mod select;
mod shard;
mod skipped;

pub use bundle::bundled_tree;
pub use case_ref::CaseRef;
pub use locate::{Corpus, CorpusError, Origin};
pub use select::Selection;
pub use shard::Shard;
