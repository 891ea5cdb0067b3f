//! What `check` can find, and what it says about each.

use crate::case::{Fault, Location, Oddity, Problem};
use crate::disk::TreePath;
use crate::text::{count, visible};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub at: Location,
    pub issue: Issue,
}

impl From<&Problem> for Finding {
    fn from(problem: &Problem) -> Self {
        Self {
            at: problem.at.clone(),
            issue: Issue::Broken(problem.fault.clone()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Issue {
    Broken(Fault),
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
    AbsentIsLiteral,
    Contradicts(Location),
    RootIsNeverAbsent,
    WantsMultiLine,
    SpaceAfterNegation,
    Odd(Oddity),
    UnknownToken {
        text: String,
        likely: Option<&'static str>,
    },
    TokenNeedsFixture(&'static str),
    Misplaced {
        likely: String,
    },
    NotNamedAsCase,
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
}

impl Issue {
    /// A broken case, a check that cannot fail, or one that cannot hold. The rest are notes.
    pub fn is_mistake(&self) -> bool {
        matches!(
            self,
            Self::Broken(_)
                | Self::MatchesAnything { .. }
                | Self::MatchesNothing { .. }
                | Self::TokenNotReplaced {
                    cannot_fail: true,
                    ..
                }
                | Self::AbsentIsLiteral
                | Self::Contradicts(_)
                | Self::RootIsNeverAbsent
        )
    }

    pub fn message(&self) -> String {
        visible(self.words().0)
    }

    pub fn fix(&self) -> String {
        visible(self.words().1)
    }

    fn words(&self) -> (String, String) {
        let say = |message: &str, fix: &str| (message.to_owned(), fix.to_owned());
        let suggest = |likely: &Option<&str>, otherwise: &str| {
            likely.map_or(otherwise.to_owned(), |likely| format!("write {likely}"))
        };
        match self {
            Self::Broken(fault) => (format!("this {}", fault.cause()), fault.fix()),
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
            Self::TokenNotReplaced { token, cannot_fail } => (
                format!(
                    "{token} is not replaced here{}",
                    if *cannot_fail {
                        ", so this check cannot fail"
                    } else {
                        ", so it stands for itself"
                    }
                ),
                "write a pattern or a relative path instead; only file-patterns.json takes tokens"
                    .to_owned(),
            ),
            Self::AbsentIsLiteral => say(
                "absent takes no wildcards, negations or trailing comments, so this cannot fail",
                "list each path on a line of its own",
            ),
            Self::Contradicts(other) => (
                format!("this and {other} cannot both hold"),
                "remove one of them".to_owned(),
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
            Self::Odd(Oddity::ByteOrderMark) => say(
                "upstream's runner misreads a file with a byte order mark",
                "save it as UTF-8 without one",
            ),
            Self::Odd(Oddity::Null) => {
                say("null reads as empty", "write the empty value, or remove it")
            }
            Self::Odd(Oddity::RepeatedKey(key)) => (
                format!("the key \"{key}\" comes again, so this value is ignored"),
                "merge the two".to_owned(),
            ),
            Self::Odd(Oddity::UnknownKey { key, likely }) => (
                format!("the unknown key \"{key}\" is ignored"),
                suggest(likely, "remove it"),
            ),
            Self::UnknownToken { text, likely } => (
                format!("{text} is an unknown token, so it stays as typed"),
                suggest(
                    likely,
                    "use <ROOT>, <CORPUS_ROOT>, {{GIT_URL}} or {{GIT_COMMIT}}",
                ),
            ),
            Self::TokenNeedsFixture(token) => (
                format!("{token} stays as typed, because the case has no fixture"),
                "add git-fixture.json".to_owned(),
            ),
            Self::Misplaced { likely } => (
                "this is not part of a case, and is ignored".to_owned(),
                format!("rename it to {likely}"),
            ),
            Self::NotNamedAsCase => say(
                "this looks like a case, but is not named as one, so it never runs",
                "start its name with three digits and a dash",
            ),
            Self::UpstreamSkips => say(
                "upstream's runner skips this case",
                "make it a real folder whose name starts with three digits and a dash",
            ),
            Self::UpstreamNeedsManifest => say(
                "upstream's runner needs manifest/, and Git keeps no empty folder",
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
            Self::CloneChangesMode(mode) => (
                format!("Git keeps only the run bit, so a clone loses the mode {mode:o}"),
                "let a step set it".to_owned(),
            ),
            Self::CloneLacksIgnored => say(
                "Git ignores this file, so a clone lacks it",
                "add it with git add --force",
            ),
            Self::CloneMayLackLink => say(
                "a clone on Windows may turn this link into a text file",
                "replace it with a copy",
            ),
            Self::CloneMergesNames(other) => (
                format!(
                    "this differs from {other} only in letter case, which a clone on Windows or macOS cannot keep"
                ),
                "rename one of them".to_owned(),
            ),
            Self::CloneMayConvertLineEnds => say(
                "a clone may convert line ends here, which changes byte-exact files",
                "put `* -text` in a .gitattributes in this folder",
            ),
            Self::PassesWhenIdle { code } => (
                format!("this case passes against a binary that does nothing but exit {code}"),
                "expect some output or a file".to_owned(),
            ),
            Self::StepsNeverRun { ran, total } => (
                format!("step {ran} of {total} exits non-zero, so the later steps never run"),
                "remove them, or move the failing step to the end".to_owned(),
            ),
            Self::UncheckedChanges(paths) => {
                let named: Vec<String> = paths
                    .iter()
                    .take(3)
                    .map(ToString::to_string)
                    .chain((paths.len() > 3).then(|| "…".to_owned()))
                    .collect();
                (
                    format!(
                        "nothing checks {}: {}",
                        count(paths.len(), "changed file"),
                        named.join(", ")
                    ),
                    "select one in the explorer's Files pane and press +".to_owned(),
                )
            }
        }
    }
}
