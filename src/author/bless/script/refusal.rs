//! Why a line of a script is not blessed.

use crate::disk::TreePath;
use crate::text::visible;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScriptRefusal {
    #[error("the program before it could not be run; check PATH or pass --bin")]
    NotStarted,
    #[error(
        "a command that ends the wrong way is no result to record; \
         if that is now right, add or remove its `!` by hand"
    )]
    Command,
    #[error(
        "only the file behind a failed `cmp` or `cmpenv` can be mended; edit this line by hand"
    )]
    NotCompared,
    #[error("{} is not one of the archive's files, so there is none to mend", visible(.0))]
    NotInArchive(String),
    #[error(
        "{0} is one of the archive's files, but `cmp` takes the expected file second; \
         swap the two to bless it"
    )]
    Swapped(TreePath),
    #[error(
        "the script changed {0} before this line, so the archive does not hold what was compared"
    )]
    Changed(TreePath),
    #[error(
        "the result does not end in a line break, as every file in an archive does; \
         check it with a pattern instead"
    )]
    NoFinalNewline,
    #[error(
        "the result has a line like `-- name --`, which would start another file of the archive; \
         put `unquote {0}` before this line"
    )]
    MarkerLine(TreePath),
    #[error(
        "the result differs from run to run, or holds a path of this machine or the present time, \
         so no file can equal it for long; check it with patterns instead"
    )]
    Varies,
    #[error(
        "the result holds the working directory, which is another in every run; \
         change `cmp` to `cmpenv`, so that the file can have $WORK in its place"
    )]
    HoldsWork,
    #[error(
        "line {line} compares something else with {path}, and no one content suits both; \
         if both results are right, give one of them a file of its own"
    )]
    Shared { path: TreePath, line: usize },
    #[error(
        "{path} is also an input, and changing it changes what line {line} does; \
         compare with a file of its own"
    )]
    AlsoInput { path: TreePath, line: usize },
}
