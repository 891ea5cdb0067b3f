//! The Git repository that a case can ask to have made before its first step.

use crate::disk::{Tree, TreePath};
use crate::git_a2a;

#[derive(Clone, Debug, Default)]
pub struct Fixture {
    /// The files of the repository's one commit.
    pub files: Tree,
    /// Whether the working directory becomes a repository too.
    pub init_worktree: bool,
}

/// Whether a path is a `.git` folder, the fixture's folder, or anything inside either.
pub fn is_git_internal(path: &TreePath) -> bool {
    path.names()
        .any(|name| name == b".git" || name == git_a2a::FIXTURE_FOLDER_NAME.as_bytes())
}
