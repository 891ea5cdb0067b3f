//! One thing that went wrong, in terms that other cases can share.

use std::fmt;

use super::phrase::Phrase;
use crate::case::Stream;
use crate::observation::Exit;

/// Two symptoms are equal if they differ only in the values of their phrases.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Symptom {
    pub kind: Kind,
    /// `None` if the step is not known, or does not matter. Empty for a step with no command.
    pub command: Option<String>,
    /// False if the step may be any program.
    pub is_of_binary: bool,
    /// The name of the stream, or the path of the file.
    pub subject: Phrase,
    pub expected: Phrase,
    pub actual: Phrase,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Kind {
    /// There is no verdict, for the reason in `actual`.
    Halted,
    /// The step ends with the error in `actual`.
    Fails(Exit),
    /// The exit code is right, but the error in `actual` is not.
    WrongError,
    /// The exit code is right, but only stdout has an error.
    ErrorOnStdout,
    /// The step fails as it should, but for its exit code.
    WrongExit {
        exit: Exit,
        wanted: i64,
    },
    /// The step should fail, with the error in `expected`.
    Succeeds,
    /// What belongs on the other stream is on this one.
    WrongStream(Stream),
    ChangedLine,
    /// Some words of a line.
    ChangedWords,
    MissingLine,
    ExtraLine,
    /// No one line is to blame. `actual` may say how it differs.
    Differs,
    MissingFile,
    ExtraFile,
    /// The case is on a list of known failures.
    Passes,
    Unknown,
}

impl Symptom {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            command: None,
            is_of_binary: true,
            subject: Phrase::default(),
            expected: Phrase::default(),
            actual: Phrase::default(),
        }
    }

    /// Keeps only the values that an equal symptom has too.
    pub fn generalize(&mut self, other: &Self) {
        self.subject.generalize(&other.subject);
        self.expected.generalize(&other.expected);
        self.actual.generalize(&other.actual);
    }

    /// Whether they are equal but for their commands.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.kind, &self.subject) == (&other.kind, &other.subject)
            && (&self.expected, &self.actual) == (&other.expected, &other.actual)
    }

    /// Whether it is about what some step left behind, so that it is unknown which.
    pub fn lacks_a_step(&self) -> bool {
        self.command.is_none() && !self.subject.is_empty()
    }

    fn write_difference(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, .. } = self;
        let (expected, actual) = (quote(&self.expected), quote(&self.actual));
        match &self.command {
            Some(command) if !command.is_empty() => write!(f, "{command}'s {subject} ")?,
            _ => write!(f, "{subject} ")?,
        }
        match self.kind {
            Kind::MissingLine => write!(f, "lacks {expected}"),
            Kind::ExtraLine if self.actual.is_empty() => write!(f, "has an extra blank line"),
            Kind::ExtraLine => write!(f, "should not have {actual}"),
            Kind::ChangedWords if self.actual.is_empty() => write!(f, "leaves out {expected}"),
            Kind::ChangedWords if self.expected.is_empty() => write!(f, "adds {actual} to a line"),
            Kind::ChangedLine if expected == actual => write!(f, "has a wrong value in {actual}"),
            Kind::ChangedLine | Kind::ChangedWords => {
                write!(f, "has {actual} instead of {expected}")
            }
            _ if self.actual.is_empty() => write!(f, "is not as expected"),
            _ => write!(f, "is not as expected: {}", self.actual),
        }
    }
}

fn quote(line: &Phrase) -> String {
    match line.only_fixed() {
        Some("") => "a blank line".to_owned(),
        Some(" ") => "a space".to_owned(),
        Some("\t") => "a tab".to_owned(),
        _ => format!("`{line}`"),
    }
}

/// A sentence without its full stop, ready to print.
impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            subject,
            expected,
            actual,
            ..
        } = self;
        let who = match self.command.as_deref() {
            None | Some("") if self.is_of_binary => "the binary",
            None | Some("") => "a command",
            Some(command) => command,
        };
        match &self.kind {
            Kind::Halted if self.command.is_some() => write!(f, "{who} does not finish: {actual}"),
            Kind::Halted => write!(f, "the case has no verdict: {actual}"),
            Kind::Fails(exit) if actual.is_empty() => {
                write!(f, "{who} {} and prints no error", exit.in_the_present())
            }
            Kind::Fails(exit) => write!(f, "{who} {}: {actual}", exit.in_the_present()),
            Kind::WrongError => write!(f, "{who} gives the wrong error: {actual}"),
            Kind::ErrorOnStdout => write!(f, "{who} prints its error on stdout instead of stderr"),
            Kind::WrongExit { exit, wanted } => {
                write!(f, "{who} {} instead of {wanted}", exit.in_the_present())
            }
            Kind::Succeeds if !expected.has_words() => write!(f, "{who} succeeds, but should fail"),
            Kind::Succeeds => write!(f, "{who} succeeds, but should fail with `{expected}`"),
            Kind::WrongStream(stream) => {
                let other = stream.other();
                write!(f, "{who} prints on {stream} what belongs on {other}")
            }
            Kind::MissingFile => write!(f, "{subject} is missing"),
            Kind::ExtraFile => write!(f, "{subject} should not exist"),
            Kind::Passes => write!(f, "the case passes, but is listed as a known failure"),
            Kind::Unknown => write!(f, "the case is recorded as failed, but nothing in it is"),
            Kind::ChangedLine
            | Kind::ChangedWords
            | Kind::MissingLine
            | Kind::ExtraLine
            | Kind::Differs => self.write_difference(f),
        }
    }
}
