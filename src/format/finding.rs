//! What `check` can find, and what it says about each.

use super::cram::TranscriptFlaw;
use super::testscript::ScriptFlaw;
use crate::case::{CaseError, CaseErrorKind, Location};
use crate::disk::TreePath;
use crate::git_a2a::RUNNER;
use crate::text::{clip, count, visible};

const MOST_NAMED_PATHS: usize = 3;
const LONGEST_QUOTE: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub at: Location,
    pub kind: FindingKind,
}

impl From<&CaseError> for Finding {
    fn from(error: &CaseError) -> Self {
        FindingKind::Broken(error.kind.clone()).at(error.at.clone())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum FindingKind {
    Broken(CaseErrorKind),
    /// A negated pattern that matches anything can never hold; a plain one can never fail.
    MatchesAnything {
        negated: bool,
    },
    MatchesNothing {
        negated: bool,
    },
    TokenNotReplaced {
        token: &'static str,
        cannot_fail: bool,
    },
    TokenInAbsent(&'static str),
    AbsentIsLiteral,
    Contradicts(Location),
    RootIsNeverAbsent,
    WantsMultiLine,
    SpaceAfterNegation,
    LooksPasted(Pasted),
    /// A file of patterns or paths that is empty, or has only comments.
    NothingListed {
        is_for_patterns: bool,
    },
    ByteOrderMark,
    Null,
    RepeatedKey(String),
    UnknownKey {
        key: String,
        likely: Option<&'static str>,
    },
    UnknownToken {
        text: String,
        likely: Option<&'static str>,
    },
    TokenNeedsFixture(&'static str),
    Misplaced {
        likely: String,
    },
    UnknownFile,
    /// An unknown file whose name says that it was meant as the binary's input.
    NoStdin,
    NotNamedAsCase,
    Nested,
    InsideCase,
    UpstreamSkips,
    UpstreamNeedsManifest,
    CloneDropsFolder,
    CloneRefusesGitFolder,
    CloneChangesMode(u32),
    CloneLacksIgnored,
    CloneMayLackLink,
    CloneMergesNames(TreePath),
    CloneMayConvertLineEnds,
    PassesWhenIdle {
        code: i64,
    },
    StepsNeverRun {
        ran: usize,
        total: usize,
    },
    UncheckedChanges(Vec<TreePath>),
    /// The case asked for it, for this reason.
    Skipped(String),
    Transcript(TranscriptFlaw),
    Script(ScriptFlaw),
}

/// The part of a pattern that looks like output which was pasted without escapes.
#[derive(Clone, Debug, PartialEq)]
pub enum Pasted {
    Brackets(String),
    Parentheses(String),
    Bar,
}

pub(super) struct Wording {
    message: String,
    fix: String,
}

impl FindingKind {
    pub fn at(self, at: Location) -> Finding {
        Finding { at, kind: self }
    }

    /// A broken case, a check that cannot fail, or one that cannot hold. The rest are notes.
    pub fn is_mistake(&self) -> bool {
        match self {
            Self::Broken(_)
            | Self::MatchesAnything { .. }
            | Self::MatchesNothing { .. }
            | Self::TokenInAbsent(_)
            | Self::AbsentIsLiteral
            | Self::Contradicts(_)
            | Self::RootIsNeverAbsent => true,
            Self::TokenNotReplaced { cannot_fail, .. } => *cannot_fail,
            Self::Transcript(flaw) => flaw.is_mistake(),
            Self::Script(flaw) => flaw.is_mistake(),
            _ => false,
        }
    }

    /// Whether it matters only to those who also use upstream's runner.
    pub fn is_about_upstream(&self) -> bool {
        matches!(
            self,
            Self::ByteOrderMark | Self::UpstreamSkips | Self::UpstreamNeedsManifest
        )
    }

    pub fn message(&self) -> String {
        self.wording().message
    }

    pub fn fix(&self) -> String {
        self.wording().fix
    }

    fn wording(&self) -> Wording {
        match self {
            Self::Broken(error) => say(format!("this {}", error.cause()), error.fix()),
            Self::MatchesAnything { negated: false } => say(
                "this pattern matches any text, so it cannot fail",
                r"require some text, or write \A\z for none at all",
            ),
            Self::MatchesAnything { negated: true } => say(
                "this negation matches any text, so it cannot hold",
                "name the text that must not appear, or write !. for none at all",
            ),
            Self::MatchesNothing { negated: true } => say(
                "this negation can never match, so it cannot fail",
                "put (?m) in front if ^ and $ mean a line's ends, or escape them",
            ),
            Self::MatchesNothing { negated: false } => say(
                "this pattern can never match, so it cannot hold",
                "put (?m) in front if ^ and $ mean a line's ends, or escape them",
            ),
            Self::TokenNotReplaced { token, cannot_fail } => {
                let effect = if *cannot_fail {
                    "this check cannot fail"
                } else {
                    "it stands for itself"
                };
                say(
                    format!("{token} is not replaced here, so {effect}"),
                    "write a pattern that matches its value; \
                     of the expectations, only file-patterns.json has its tokens replaced",
                )
            }
            Self::TokenInAbsent(token) => say(
                format!("{token} is not replaced here, so this check cannot fail"),
                "write the path as seen from the working directory, such as out/old.txt",
            ),
            Self::AbsentIsLiteral => say(
                "absent takes no wildcards, negations or trailing comments, so this cannot fail",
                "list each path on a line of its own",
            ),
            Self::Contradicts(other) => say(
                format!("this and {other} cannot both hold"),
                "remove one of them",
            ),
            Self::RootIsNeverAbsent => say(
                "this names the working directory itself, so it cannot hold",
                "name a path inside it",
            ),
            Self::WantsMultiLine => say(
                "^ and $ mean the ends of the whole text, and nothing here matches a final newline",
                r"put (?m) in front, or end with \n\z",
            ),
            Self::SpaceAfterNegation => say(
                "the space after ! is part of the pattern",
                r"remove it, or write \x20 if it is meant",
            ),
            Self::LooksPasted(pasted) => pasted.wording(),
            Self::NothingListed {
                is_for_patterns: true,
            } => say(
                "this file has no patterns, so any output passes; \
                 a line that starts with # is a comment",
                r"write \A\z to require no output, or \# to match a #, or else remove the file",
            ),
            Self::NothingListed {
                is_for_patterns: false,
            } => say(
                "this file has no paths, so it checks nothing; \
                 a line that starts with # is a comment",
                "write ./ in front of a name that starts with #, or else remove the file",
            ),
            Self::ByteOrderMark => say(
                format!("{RUNNER} misreads a file with a byte order mark"),
                "save it as UTF-8 without one",
            ),
            Self::Null => say("null reads as empty", "write the empty value, or remove it"),
            Self::RepeatedKey(key) => say(
                format!("the key \"{key}\" comes again, so this value is ignored"),
                "merge the two",
            ),
            Self::UnknownKey { key, likely } => say(
                format!("the unknown key \"{key}\" is ignored"),
                suggest(*likely, "remove it"),
            ),
            Self::UnknownToken { text, likely } => say(
                format!("{text} is an unknown token, so it stays as typed"),
                suggest(
                    *likely,
                    "use <ROOT>, <CORPUS_ROOT>, {{GIT_URL}} or {{GIT_COMMIT}}",
                ),
            ),
            Self::TokenNeedsFixture(token) => say(
                format!("{token} stays as typed, because the case has no fixture"),
                "add git-fixture.json",
            ),
            Self::Misplaced { likely } => say(
                "this is not part of a case, and is ignored",
                format!("rename it to {likely}"),
            ),
            Self::Nested => say(
                "this looks like a case, but lies in a subfolder, so it never runs",
                "move it up into the folder of cases, or add a casebook.toml, which may be empty",
            ),
            Self::InsideCase => say(
                "this looks like a case, but lies inside another, so it never runs",
                "move it beside that case",
            ),
            Self::UnknownFile => say(
                "this is not part of a case, and is ignored",
                "move it into manifest/ if the binary needs it, or else remove it",
            ),
            Self::NoStdin => say(
                "this is not part of a case, and is ignored: the binary's stdin is always empty",
                "move it into manifest/, and pass its name to the binary as an argument",
            ),
            Self::NotNamedAsCase => say(
                "this looks like a case, but is not named as one, so it never runs",
                "start its name with three digits and a dash, or add a casebook.toml",
            ),
            Self::UpstreamSkips => say(
                format!("{RUNNER} skips this case"),
                "make it a real folder at the top, whose name starts with three digits and a dash",
            ),
            Self::UpstreamNeedsManifest => say(
                format!("{RUNNER} needs manifest/, and Git keeps no empty folder"),
                "put a file in it, such as .keep",
            ),
            Self::CloneDropsFolder => say(
                "Git keeps no empty folder, so a clone lacks this one",
                "put a file in it, such as .keep",
            ),
            Self::CloneRefusesGitFolder => say(
                "Git stores nothing named .git, so a clone lacks this",
                "use initWorktree in git-fixture.json, or let a step make it",
            ),
            Self::CloneChangesMode(mode) => say(
                format!(
                    "Git stores only whether a file is executable, \
                     so a clone loses the permissions {mode:o}"
                ),
                "let a step set them",
            ),
            Self::CloneLacksIgnored => say(
                "Git ignores this file, so a clone lacks it",
                "add it with git add --force",
            ),
            Self::CloneMayLackLink => say(
                "a clone on Windows may turn this link into a text file",
                "replace it with a copy",
            ),
            Self::CloneMergesNames(other) => say(
                format!(
                    "this differs from {other} only in letter case, \
                     which a clone on Windows or macOS cannot keep"
                ),
                "rename one of them",
            ),
            Self::CloneMayConvertLineEnds => say(
                "a clone may convert line ends here, which changes byte-exact files",
                "put `* -text` in a .gitattributes in this folder",
            ),
            Self::PassesWhenIdle { code } => say(
                format!("this case passes against a binary that does nothing but exit {code}"),
                "expect some output or a file",
            ),
            Self::StepsNeverRun { ran, total } => say(
                format!("step {ran} of {total} exits non-zero, so the later steps never run"),
                "remove them, or move the failing step to the end",
            ),
            Self::Skipped(reason) => say(
                format!("this case is skipped here, so it checks nothing: {reason}"),
                "provide what it needs, or make sure that it runs on another machine",
            ),
            Self::Transcript(flaw) => flaw.wording(),
            Self::Script(flaw) => flaw.wording(),
            Self::UncheckedChanges(paths) => {
                let amount = count(paths.len(), "changed file");
                say(
                    format!("nothing checks {amount}: {}", first_few(paths)),
                    "select one in the explorer's Files pane and press +",
                )
            }
        }
    }
}

impl Pasted {
    fn wording(&self) -> Wording {
        match self {
            Self::Brackets(text) => say(
                format!(
                    "{} is a character class, which matches any one of the characters in it",
                    clip(text, LONGEST_QUOTE)
                ),
                r"write \[ and \] if the output has these brackets",
            ),
            Self::Parentheses(text) => say(
                format!(
                    "{} is a group, which does not match the parentheses themselves",
                    clip(text, LONGEST_QUOTE)
                ),
                r"write \( and \) if the output has them, or else remove them",
            ),
            Self::Bar => say(
                "| means \"or\", so the text on either side of it is enough to match",
                r"write \| if the output has this bar, or else put the choices in parentheses",
            ),
        }
    }
}

pub(super) fn say(message: impl AsRef<[u8]>, fix: impl AsRef<[u8]>) -> Wording {
    Wording {
        message: visible(message),
        fix: visible(fix),
    }
}

fn suggest(likely: Option<&str>, otherwise: &str) -> String {
    match likely {
        Some(likely) => format!("write {likely}"),
        None => otherwise.to_owned(),
    }
}

fn first_few(paths: &[TreePath]) -> String {
    let shown = paths.iter().take(MOST_NAMED_PATHS);
    let mut names: Vec<String> = shown.map(ToString::to_string).collect();
    if paths.len() > MOST_NAMED_PATHS {
        names.push("…".to_owned());
    }
    names.join(", ")
}
