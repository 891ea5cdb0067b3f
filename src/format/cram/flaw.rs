//! What `check` can find in a transcript, and what it says about each.

use crate::format::finding::{Wording, say};
use crate::text::count;

#[derive(Clone, Debug, PartialEq)]
pub enum TranscriptFlaw {
    BadPattern(String),
    BadEscape,
    AnchorAfterIndentation,
    BareAlternatives,
    SpaceAfterAnnotation,
    ExitCodeZero,
    CrlfLineEnds,
    ByteOrderMark {
        hides_command: bool,
    },
    /// A line that starts with `$ ` after some other indentation than this one.
    Misindented {
        indent: u8,
    },
    Unindented {
        indent: u8,
    },
    NoSpaceAfterPrompt,
    OnlyIdleCommands,
}

impl TranscriptFlaw {
    pub(in crate::format) fn is_mistake(&self) -> bool {
        match self {
            Self::BadPattern(_)
            | Self::BadEscape
            | Self::AnchorAfterIndentation
            | Self::Misindented { .. }
            | Self::OnlyIdleCommands => true,
            Self::ByteOrderMark { hides_command } => *hides_command,
            _ => false,
        }
    }

    pub(in crate::format) fn wording(&self) -> Wording {
        let indent_by = |indent: &u8| {
            let spaces = count((*indent).into(), "space");
            format!("put exactly {spaces} before the $ if it is meant to run")
        };
        match self {
            Self::BadPattern(error) => say(
                format!("this is not a valid pattern, so it matches only itself: {error}"),
                "a (re) uses Python's syntax, and starts with the line's indentation",
            ),
            Self::BadEscape => say(
                "this has an escape that is cut short, so it matches only itself",
                r"write \\ for a backslash, and two hex digits after \x",
            ),
            Self::AnchorAfterIndentation => say(
                "this pattern can never match, because the indentation comes before its anchor",
                "remove the anchor; a pattern always has to match the whole line",
            ),
            Self::BareAlternatives => say(
                "| splits the whole line, indentation included, \
                 so any line passes that starts with what comes before it",
                r"write \| if the output has this bar, or else put the choices in parentheses",
            ),
            Self::SpaceAfterAnnotation => say(
                "white space follows the annotation, so this line is plain text",
                "remove it from the end of the line",
            ),
            Self::ExitCodeZero => say(
                "exit code 0 is never written, so this holds only if the command prints [0]",
                "remove the line if it is meant as the exit code",
            ),
            Self::CrlfLineEnds => say(
                "this command ends in a CR, which the shell takes for a part of its last word",
                "save the file with LF line ends",
            ),
            Self::ByteOrderMark { hides_command } => say(
                match hides_command {
                    true => "a byte order mark makes this command prose, so it never runs",
                    false => "this starts with a byte order mark, which is read as text",
                },
                "save the file as UTF-8 without one",
            ),
            Self::Misindented { indent } => say(
                "this has the wrong indentation for a command, so it never runs",
                indent_by(indent),
            ),
            Self::Unindented { indent } => say(
                "this looks like a command, but is prose, so it never runs",
                indent_by(indent),
            ),
            Self::NoSpaceAfterPrompt => say(
                "this looks like a command, but has no space after its $, so it is read as output",
                "add the space if it is meant to run",
            ),
            Self::OnlyIdleCommands => say(
                "no command here does anything, so the transcript cannot fail",
                "add a command that runs the program under test",
            ),
        }
    }
}
