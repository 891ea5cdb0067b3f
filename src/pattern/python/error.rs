//! Why a pattern cannot be used.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PythonPatternError {
    #[error("`{0}` is never closed")]
    Unclosed(&'static str),
    #[error("`)` closes nothing")]
    UnopenedGroup,
    #[error("`\\{0}` is not an escape that Python knows")]
    BadEscape(String),
    #[error("`{0}` is not a range of characters")]
    BadRange(String),
    #[error("a `*`, `+`, `?` or count follows nothing that can be repeated")]
    NothingToRepeat,
    #[error("a count is too large, or its minimum is above its maximum")]
    BadCount,
    #[error("`(?{0}` starts no group that Python knows")]
    UnknownGroup(String),
    #[error("`{0}` is not a name, or is the name of two groups")]
    BadName(String),
    #[error("no group `{0}` ends before the reference to it")]
    BadReference(String),
    #[error("a conditional group has more than two branches")]
    TooManyBranches,
    #[error("a group's flags are unknown or contradict each other")]
    BadFlags,
    #[error("flags such as `(?i)` must come even before the indentation, so write `(?i:...)`")]
    LateFlags,
    #[error("a lookbehind must match a fixed number of characters")]
    VariableLookbehind,
    #[error("the pattern is too large or too deeply nested")]
    TooLarge,
    /// Python accepts the pattern, but the engine might answer differently.
    #[error("Casebook does not support {0}")]
    Unsupported(&'static str),
}
