//! What each line of a transcript is, going by how it starts.

use std::ops::Range;

use crate::text::line_ranges;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `$ ` after the indentation.
    Command,
    /// `> ` after the indentation.
    Continuation,
    /// Anything else that is indented.
    Output,
    Prose,
}

pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub kind: Kind,
    /// Where it is in the file, without its LF.
    pub range: Range<usize>,
    /// What follows the indentation and any prompt.
    pub text: &'a [u8],
}

pub fn lines(content: &[u8], indent: u8) -> impl Iterator<Item = Line<'_>> {
    let indentation = vec![b' '; indent.into()];
    line_ranges(content).zip(1..).map(move |(range, number)| {
        let whole = &content[range.clone()];
        let (kind, text) = match whole.strip_prefix(&indentation[..]) {
            Some([b'$', b' ', code @ ..]) => (Kind::Command, code),
            Some([b'>', b' ', code @ ..]) => (Kind::Continuation, code),
            Some(output) => (Kind::Output, output),
            None => (Kind::Prose, whole),
        };
        Line {
            number,
            kind,
            range,
            text,
        }
    })
}
