//! Writing other output under the commands of a transcript.

use std::collections::BTreeMap;

use super::lines::{Kind, Line, lines};
use crate::text::Bytes;

/// `outputs` has the new lines of some commands, by their numbers from 0.
pub fn with_outputs(content: &[u8], indent: u8, outputs: &BTreeMap<usize, Vec<Bytes>>) -> Vec<u8> {
    let indentation = vec![b' '; indent.into()];
    let mut edited = Vec::with_capacity(content.len());
    let mut commands = 0..;
    let mut new_lines = None;
    let mut lines = lines(content, indent).peekable();
    while let Some(line) = lines.next() {
        if line.kind == Kind::Command {
            new_lines = commands.next().and_then(|number| outputs.get(&number));
        }
        if line.kind == Kind::Output && new_lines.is_some() {
            continue;
        }
        edited.extend(&content[line.range]);
        edited.push(b'\n');
        let continues = |next: &Line<'_>| next.kind == Kind::Continuation;
        if line.kind != Kind::Prose && !lines.peek().is_some_and(continues) {
            for new in new_lines.into_iter().flatten() {
                edited.extend([&indentation, &new[..], b"\n"].concat());
            }
        }
    }
    if !content.ends_with(b"\n") && !edited.ends_with(b"\n\n") {
        edited.pop();
    }
    edited
}
