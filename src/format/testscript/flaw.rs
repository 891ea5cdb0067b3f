//! What `check` can find in a script, and what it says about each.

use crate::format::finding::{Wording, say};

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptFlaw {
    /// The file on this later line has the same name.
    RepeatedFile {
        line: usize,
    },
    NearMarker {
        name: String,
    },
    CrlfLineEnds,
    ComparesWithItself {
        negated: bool,
    },
    MatchesAnything {
        negated: bool,
    },
    MatchesNothing {
        negated: bool,
    },
    /// A `|` at one end of a pattern, which was most likely meant as text.
    BarAtEnd,
    NoOutputYet,
    /// This earlier line always ends the script.
    NeverReached {
        line: usize,
    },
    NeverAwaited,
}

impl ScriptFlaw {
    pub(in crate::format) fn is_mistake(&self) -> bool {
        matches!(
            self,
            Self::ComparesWithItself { .. }
                | Self::MatchesAnything { .. }
                | Self::MatchesNothing { .. }
                | Self::NoOutputYet
        )
    }

    pub(in crate::format) fn wording(&self) -> Wording {
        let cannot = |holds: bool| if holds { "cannot fail" } else { "cannot hold" };
        match self {
            Self::RepeatedFile { line } => say(
                format!("the file on line {line} has the same name, and replaces this one"),
                "rename or remove one of them",
            ),
            Self::NearMarker { name } => say(
                format!("this is not quite a marker, so the archive has no file {name}"),
                format!("write `-- {name} --`, with nothing before or after it"),
            ),
            Self::CrlfLineEnds => say(
                "this script has CRLF line ends, so the files in its archive have them too",
                "save it with LF line ends, and use unix2dos for a file that needs CRLF",
            ),
            Self::ComparesWithItself { negated } => say(
                format!(
                    "this compares a file with itself, so it {}",
                    cannot(!negated)
                ),
                "name the expected file second",
            ),
            Self::MatchesAnything { negated } => say(
                format!(
                    "this pattern matches any text, so the line {}",
                    cannot(!negated)
                ),
                "write the pattern . to ask whether there is any text at all",
            ),
            Self::MatchesNothing { negated } => say(
                format!(
                    "this pattern can never match, so the line {}",
                    cannot(*negated)
                ),
                r"write \^ and \$ if the text has these signs",
            ),
            Self::BarAtEnd => say(
                "| means \"or\", and has nothing on one side, so this matches any text",
                r"write \| if the text has this bar",
            ),
            Self::NoOutputYet => say(
                "no program has run before this line, so the output that it checks is always empty",
                "move it below the exec that it is about",
            ),
            Self::NeverReached { line } => say(
                format!("line {line} always ends the script, so nothing from here on runs"),
                "give that line a condition such as [windows], or remove what follows it",
            ),
            Self::NeverAwaited => say(
                "nothing waits for this program, so the end of the script interrupts it, \
                 and its output is never checked",
                "add `wait`, or write `! exec` if it is meant to be interrupted",
            ),
        }
    }
}
