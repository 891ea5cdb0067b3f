//! Telling a transcript from the other files whose names end in `.t`.

use bstr::ByteSlice;

use super::lines::{Kind, lines};
use crate::format::NotACase;

const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
/// How the statements start with which Perl's tests open.
const PERL_IMPORTS: [&str; 5] = ["use strict", "use warnings", "use Test", "use v5", "use 5."];

pub fn recognize(content: &[u8], indent: u8) -> Result<(), NotACase> {
    let no_command = NotACase::NoShellCommand { indent };
    if let Some(wide) = UTF16_MARKS
        .iter()
        .find_map(|mark| content.strip_prefix(*mark))
    {
        let has_prompt = wide
            .replace("\0", "")
            .lines()
            .any(|line| margin(line).is_some());
        return Err(if has_prompt {
            NotACase::Utf16
        } else {
            no_command
        });
    }
    if is_perl(content) {
        return Err(NotACase::Perl);
    }
    if lines(content, indent).any(|line| line.kind == Kind::Command) {
        return Ok(());
    }
    let margin = content.lines().find_map(margin).ok_or(no_command)?;
    Err(match u8::try_from(margin.len()) {
        Ok(spaces @ 1..) if !margin.contains(&b'\t') => NotACase::OtherIndent(spaces),
        _ => NotACase::NotIndented { indent },
    })
}

/// The white space before the prompt, if the line has one.
fn margin(line: &[u8]) -> Option<&[u8]> {
    let rest = line.trim_ascii_start();
    rest.starts_with(b"$ ")
        .then(|| &line[..line.len() - rest.len()])
}

/// Perl that a transcript writes or prints is indented, and so is not taken for its own.
fn is_perl(content: &[u8]) -> bool {
    let first = content.lines().next().unwrap_or_default();
    let is_perl_line = |line: &[u8]| {
        let is_import = PERL_IMPORTS.iter().any(|start| line.starts_with_str(start));
        (is_import && line.trim_ascii_end().ends_with(b";")) || line == b"=cut"
    };
    (first.starts_with(b"#!") && first.contains_str("perl")) || content.lines().any(is_perl_line)
}
