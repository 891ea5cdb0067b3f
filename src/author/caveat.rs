//! What the author has to be told, because an expectation checks less than it seems to, or more
//! than another machine can meet.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::mem::discriminant;
use std::ops::{Range, RangeInclusive};

use bstr::ByteSlice;

use super::Refusal;
use super::template::{Cause, Hole, LONGEST_PATTERN, Subject, Template};
use crate::case::Location;
use crate::disk::TreePath;
use crate::text::{Bytes, clip, size, some_of, visible};

const MOST_NAMED: usize = 20;
const LONGEST_EXAMPLE: usize = 60;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Caveat {
    /// Another pattern about the blessed line, which could not be blessed with it.
    #[error("{at} is about the same line, and still fails: {refusal}")]
    StillFails { at: Location, refusal: Refusal },
    /// A later line of a script, which the mended script gets to.
    #[error("the script then fails at {at}, which is not blessed: {refusal}")]
    StopsAt { at: Location, refusal: Refusal },
    #[error("other expectations fail for another cause, and are left as they are")]
    OtherFailures,
    #[error("an expectation differs in several lines, which may not all have this cause")]
    SeveralLines,
    #[error("{0}")]
    Wildcards(Wildcards),
    #[error(
        "{subject} is not checked from line {line} on, because one pattern holds at most {}; \
         print less, or let a last step print a checksum",
        size(LONGEST_PATTERN as u64)
    )]
    TooLong { subject: Subject, line: usize },
    #[error("{0} is not valid UTF-8, and a pattern cannot tell one invalid byte from another")]
    NotUtf8(Subject),
    #[error("{0} has CRLF line ends, which the protocol reads as LF, so either passes")]
    LineEnds(Subject),
    #[error(
        "{subject} is expected to hold `{name}`, which is also the name of your user or machine; \
         if it came from there, loosen the expectation by hand"
    )]
    OwnName { subject: Subject, name: String },
    #[error(
        "{0} is expected to hold the id of the fixture's commit; Casebook always makes the same \
         commit, but another runner may not, so there you would need [0-9a-f]+"
    )]
    FixtureCommit(Subject),
    #[error(
        "the binary ended differently with another folder, time zone and user name, so the case \
         may fail on another machine; set TZ or USER in the case's environment if they matter"
    )]
    EndsDifferentlyElsewhere,
    #[error(
        "the working directory has too many files for a snapshot, so the files that the snapshot \
         left out are not checked, and nor is any removal"
    )]
    TooManyFiles,
    #[error(
        "the last step exits with {0}, and a case ends at the first step that fails, so a binary \
         that exits with {0} in an earlier step also passes if it has printed and written the \
         same by then"
    )]
    MayFailEarlier(i64),
    #[error(
        "{0} is now expected to be empty, as it is for a binary that does nothing; \
         `casebook check --run` tells whether such a binary passes the case"
    )]
    NowEmpty(Subject),
    #[error("{path} is also named by line {line}, which may now get another input")]
    AlsoInput { path: TreePath, line: usize },
    #[error(
        "{path} no longer has the variable {}, whose value was not found in the result",
        visible(name)
    )]
    LostVariable { path: TreePath, name: String },
    #[error("{omission}: {}", listed(paths))]
    Paths {
        omission: Omission,
        paths: Vec<TreePath>,
    },
}

/// Why some change to a path is not expected, or not in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Omission {
    #[error("a case cannot expect a folder, so nothing checks that these are made")]
    Folder,
    #[error("a case cannot expect permissions, such as being executable, so these go unchecked")]
    Permissions,
    #[error("a case cannot expect a symbolic link, so a copy of the file passes for these")]
    LinkToFile,
    #[error("a case cannot expect a link, a pipe or an unreadable file, so nothing checks these")]
    NotAFile,
    #[error("changes inside these Git folders are not checked; add a step that prints them")]
    GitInternals,
    #[error("these paths are not there in every run, so nothing checks them")]
    UnsteadyPath,
    #[error("these binary files differ from run to run, so they only have to exist")]
    UnsteadyBinary,
    #[error("these files are too large for a snapshot, so they only have to exist")]
    TooLarge,
    #[error("a case has no way to write these names, so nothing checks them")]
    Unnamable,
    #[error(
        "a case cannot expect a file in its private home, unless it is recorded with \
         --env 'HOME=<ROOT>', so nothing checks these"
    )]
    InHome,
}

/// All the places in one text that have the same wildcard for the same reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Wildcards {
    pub subject: Subject,
    pub lines: Vec<RangeInclusive<usize>>,
    /// The first of the places, with its text.
    example: Bytes,
    pattern: String,
    pub cause: Cause,
    /// Whether one value stands in several of the places.
    has_repeats: bool,
}

/// Gathers the holes that were written into patterns.
#[derive(Default)]
pub struct WildcardList {
    groups: Vec<Wildcards>,
    /// The values that varied so far, in any text.
    values: HashSet<Bytes>,
}

impl WildcardList {
    /// `holes` must be in order.
    pub fn add<'a>(&mut self, template: &Template, holes: impl IntoIterator<Item = &'a Hole>) {
        let mut index_of = HashMap::new();
        let mut counter = LineCounter::new(&template.text);
        for hole in holes {
            if hole.cause == Cause::Token {
                continue;
            }
            let text: Bytes = template.text[hole.range.clone()].into();
            let key = (&hole.pattern, discriminant(&hole.cause));
            let index = *index_of.entry(key).or_insert(self.groups.len());
            if index == self.groups.len() {
                self.groups.push(Wildcards {
                    subject: template.subject.clone(),
                    lines: Vec::new(),
                    example: text.clone(),
                    pattern: hole.pattern.clone(),
                    cause: hole.cause.clone(),
                    has_repeats: false,
                });
            }
            let group = &mut self.groups[index];
            group.add_lines(counter.lines_of(&hole.range));
            let is_value = text.iter().any(u8::is_ascii_alphanumeric);
            group.has_repeats |= is_value && !self.values.insert(text);
        }
    }

    pub fn into_caveats(self) -> impl Iterator<Item = Caveat> {
        self.groups.into_iter().map(Caveat::Wildcards)
    }
}

/// Counts on from the last offset, so that numbering all the holes takes one pass.
struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            offset: 0,
            line: 1,
        }
    }

    fn lines_of(&mut self, range: &Range<usize>) -> RangeInclusive<usize> {
        let last = range.end.saturating_sub(1).max(range.start);
        self.line_at(range.start)..=self.line_at(last)
    }

    fn line_at(&mut self, offset: usize) -> usize {
        if offset > self.offset {
            self.line += memchr::memchr_iter(b'\n', &self.text[self.offset..offset]).count();
            self.offset = offset;
        }
        self.line
    }
}

impl Wildcards {
    fn add_lines(&mut self, lines: RangeInclusive<usize>) {
        match self.lines.last_mut() {
            Some(last) if *lines.start() <= last.end() + 1 => *last = *last.start()..=*lines.end(),
            _ => self.lines.push(lines),
        }
    }

    fn place(&self) -> String {
        let mut numbers = Vec::new();
        for lines in &self.lines {
            if lines.start() == lines.end() {
                numbers.push(lines.start().to_string());
            } else {
                numbers.push(format!("{}-{}", lines.start(), lines.end()));
            }
        }
        let is_one_line = matches!(&self.lines[..], [only] if only.start() == only.end());
        let noun = if is_one_line { "line" } else { "lines" };
        format!("{}, {noun} {}", self.subject, listed(&numbers))
    }
}

impl fmt::Display for Wildcards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let example = shown(&self.example);
        let reason = match &self.cause {
            Cause::Varies { other } => {
                format!("one run gave `{example}` and the next `{}`", shown(other))
            }
            Cause::PresentTime => format!("`{example}` is the present time"),
            Cause::Folder(folder) => format!("`{example}` is {folder}"),
            Cause::Token => format!("`{example}` has a token"),
            Cause::LineOrder => "these lines change places from run to run".to_owned(),
            Cause::Lines => "the lines here differ from run to run".to_owned(),
        };
        let consequence = match self.cause {
            Cause::Varies { .. } if self.has_repeats => {
                "; a value that is repeated is not checked to be the same"
            }
            Cause::LineOrder => "; each line must be there, in any order",
            Cause::Lines => "; lines may be missing, repeated or different there",
            _ => "",
        };
        let (place, pattern) = (self.place(), &self.pattern);
        write!(
            f,
            "{place}: {reason}, so the case has the wildcard `{pattern}`{consequence}"
        )
    }
}

fn shown(text: &[u8]) -> String {
    let start = &text[..text.len().min(4 * LONGEST_EXAMPLE)];
    clip(&start.to_str_lossy(), LONGEST_EXAMPLE)
}

pub fn listed(items: &[impl ToString]) -> String {
    some_of(items, MOST_NAMED)
}
