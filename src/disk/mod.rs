//! File trees as values, and careful ways to read, write and remove real ones.

mod atomic;
mod ledger;
mod lock;
mod path;
mod read;
mod remove;
mod resolve;
#[cfg(target_os = "linux")]
mod rmdir;
mod scratch;
mod shown;
mod spool;
mod tree;
mod user_dirs;
mod verbatim;
mod write;

pub use atomic::{AtomicFile, write_atomically};
pub use ledger::sweep;
pub use lock::{Lock, lock_file, lock_folder};
pub use path::{PathError, TreePath, is_junk_file};
pub use read::{TreeReader, digest_file, read_bounded, read_start};
pub use remove::remove_tree;
pub use resolve::resolve_output;
pub use scratch::{ScratchDir, ScratchSpace, create_private_folder};
pub use shown::{path_label, relative_path};
pub use spool::{Spool, Spooled};
pub use tree::{Change, ChangeKind, Node, Tree};
pub use user_dirs::{cache_dir, state_dir, temp_dir};
pub use verbatim::verbatim;
pub use write::{TreeWriter, spawn_permit, without_spawns, write_tree};
