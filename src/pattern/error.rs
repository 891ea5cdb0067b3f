//! Why a pattern is refused.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PatternError {
    #[error("a `(` is never closed (write `\\(` for a parenthesis)")]
    UnclosedGroup,
    #[error("a `)` closes nothing (write `\\)` for a parenthesis)")]
    UnopenedGroup,
    #[error("a `[` is never closed (write `\\[` for a bracket)")]
    UnclosedClass,
    #[error("`{0}` is not a range or class that Go knows")]
    BadClass(String),
    #[error("`{0}` is not an escape that Go knows (write `\\\\` for a backslash)")]
    BadEscape(String),
    #[error(
        "`{0}` is not a group that Go knows (it has the flags i, m, s and U, and no lookaround)"
    )]
    BadGroup(String),
    #[error("`{0}` has nothing to repeat (write `\\{0}` for the character)")]
    NothingToRepeat(String),
    #[error("`{0}` repeats a repeat (put the first in a group)")]
    StackedRepeat(String),
    #[error("`{0}` is not a valid count (counts go up to 1000, and nested ones multiply)")]
    BadCount(String),
    #[error("it nests more than 1000 deep (split it into several patterns)")]
    TooDeep,
    #[error("it is too large (split it into several patterns)")]
    TooLarge,
}
