//! What can be wrong in a line of a script.

use crate::text::clip;

const LONGEST_QUOTE: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptError {
    OpenQuote,
    NoCommand,
    UnknownCommand {
        name: String,
        nearest: Option<&'static str>,
    },
    NeedsTerminal,
    UnknownCondition(String),
    NotNegatable(&'static str),
    Usage(&'static str),
    BadCount,
    VariableInFileName,
}

impl ScriptError {
    pub fn cause(&self) -> String {
        match self {
            Self::OpenQuote => "has a quote that is never closed".to_owned(),
            Self::NoCommand => "has a condition or a `!`, but no command".to_owned(),
            Self::UnknownCommand { name, .. } => {
                let name = clip(name, LONGEST_QUOTE);
                format!("uses `{name}`, which is not one of testscript's own commands")
            }
            Self::NeedsTerminal => "needs a terminal, which no case has".to_owned(),
            Self::UnknownCondition(name) => {
                let name = clip(name, LONGEST_QUOTE);
                format!("uses `[{name}]`, which is not one of testscript's own conditions")
            }
            Self::NotNegatable(name) => format!("negates `{name}`, which cannot be negated"),
            Self::Usage(_) => "has the wrong arguments".to_owned(),
            Self::BadCount => "has a count that cannot be met".to_owned(),
            Self::VariableInFileName => "names a file with a variable".to_owned(),
        }
    }

    pub fn fix(&self) -> String {
        match self {
            Self::OpenQuote => "close it, and write '' for a quote inside quotes".to_owned(),
            Self::NoCommand => "add the command after it".to_owned(),
            Self::UnknownCommand {
                nearest: Some(name),
                ..
            } => format!("did you mean `{name}`? A program needs `exec` in front"),
            Self::UnknownCommand { .. } => {
                "put `exec` in front of a program; a command from Go code needs `go test`"
                    .to_owned()
            }
            Self::NeedsTerminal => "use `stdin`, or run this script with `go test`".to_owned(),
            Self::UnknownCondition(_) => {
                "use one such as `[exec:NAME]`; a condition from Go code needs `go test`".to_owned()
            }
            Self::NotNegatable(_) => "remove the `!`".to_owned(),
            Self::Usage(usage) => format!("write `{usage}`"),
            Self::BadCount => "give a number from 1 up, or `!` and no count".to_owned(),
            Self::VariableInFileName => "only `$WORK/` may stand in a name, in front".to_owned(),
        }
    }
}
