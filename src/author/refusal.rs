//! Why an edit is not made.

use super::bless::{ScriptRefusal, TranscriptRefusal};
use crate::case::{FormatId, Stream};
use crate::format::LARGEST_CONTROL_FILE;
use crate::observation::Halt;
use crate::pattern::PatternError;
use crate::text::size;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("the case is broken; fix it by hand first")]
    Broken,
    #[error("the case did not run to its end ({0})")]
    Halted(Halt),
    #[error("the binary was killed by a signal, which is a crash and not a result")]
    Signal,
    #[error(
        "later steps never ran, so blessing this would leave them checking nothing; \
         fix the command instead"
    )]
    StepsNeverRan,
    #[error(
        "the case is listed as a known failure, so its result is known to be wrong; \
         pass --no-known-failures to bless it"
    )]
    Known,
    #[error("the case is flaky, so no one result is the right one")]
    Flaky,
    #[error("the binary changed while the case ran, so the result is not that of one build")]
    BinaryChanged,
    #[error("a second run ended differently, so there is no one result to expect")]
    SecondRunDiffers,
    #[error("it held in another run, so the result that fails it is not the only one")]
    HoldsSometimes,
    #[error("that line is not there in every run")]
    LineVaries,
    #[error(
        "lines come and go or change places from run to run, so a rewrite would let any lines \
         pass there; edit the pattern by hand, or record the case again with `casebook new`"
    )]
    LinesMove,
    #[error("that path is not there in every run")]
    PathVaries,
    #[error(
        "a negation says what must never happen; if that is now allowed, remove the line by hand"
    )]
    Negation,
    #[error("the line that would take its place is one that a negation forbids")]
    Forbidden,
    #[error(
        "an absent path says what must never exist; \
         if that is now allowed, remove the line by hand"
    )]
    Absence,
    #[error(
        "there is no such file in the result; if none is wanted, remove the expectation by hand"
    )]
    NoFile,
    #[error(
        "no line of the result resembles this pattern; \
         if the line is meant to be gone, remove the pattern by hand"
    )]
    NoLine,
    #[error(
        "the nearest line shares too few words with this pattern to be taken for its line; \
         edit the pattern by hand"
    )]
    TooDifferent,
    #[error("several lines of the result resemble this pattern equally; edit it by hand")]
    SeveralLines,
    #[error(
        "no rewrite of this pattern keeps its anchors and matches in every run; edit it by hand"
    )]
    NoFit,
    #[error("this pattern cannot be rewritten without the risk of checking less; edit it by hand")]
    TooIntricate,
    #[error("the text is too long to be written as a pattern; expect a part of it by hand")]
    TooLong,
    #[error(
        "the file differs from run to run, or holds a path or the present time, \
         so it cannot be expected byte for byte; use file-patterns.json"
    )]
    FileVaries,
    #[error("it matches on {0}; if that is the right stream, move the pattern there by hand")]
    OnOtherStream(Stream),
    #[error("the expectation holds, so there is nothing to bless")]
    Holds,
    #[error("the case no longer fails for this cause")]
    OtherCause,
    #[error("the protocol has no way to expect that")]
    Inexpressible,
    #[error("the pattern is not valid: {0}")]
    BadPattern(#[from] PatternError),
    #[error("that pattern matches any text, so it would check nothing")]
    MatchesAnything,
    #[error("the case asked to be skipped, so there is nothing to bless")]
    Skipped,
    #[error(
        "the case's file would grow past its limit of {}; print less",
        size(LARGEST_CONTROL_FILE)
    )]
    TooLarge,
    #[error("{}", how_to_add(*.0))]
    NothingToAdd(FormatId),
    #[error(transparent)]
    Transcript(#[from] TranscriptRefusal),
    #[error(transparent)]
    Script(#[from] ScriptRefusal),
}

fn how_to_add(format: FormatId) -> &'static str {
    match format {
        FormatId::Cram { .. } => {
            "a transcript checks all that its commands print, and nothing else; \
             add a command such as `cat FILE`, and bless its output"
        }
        _ => {
            "a script checks only what its lines say; add a line such as `cmp stdout want` \
             and an empty file `-- want --`, and bless that"
        }
    }
}
