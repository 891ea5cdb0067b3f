//! Splitting a line of a script into words.

use crate::case::{Piece, ScriptError, Word};

pub const SEPARATORS: [char; 3] = [' ', '\t', '\r'];

/// A `#` outside quotes starts a comment, even in the middle of a word.
pub fn split(line: &str) -> Result<Vec<Word>, ScriptError> {
    let mut words = Vec::new();
    let mut rest = line.trim_start_matches(SEPARATORS);
    while !rest.is_empty() && !rest.starts_with('#') {
        let mut pieces = Vec::new();
        while !rest.is_empty() && !rest.starts_with(ends_word) {
            let (piece, after) = first_piece(rest)?;
            pieces.push(piece);
            rest = after;
        }
        words.push(Word(pieces));
        rest = rest.trim_start_matches(SEPARATORS);
    }
    Ok(words)
}

fn ends_word(character: char) -> bool {
    SEPARATORS.contains(&character) || character == '#'
}

/// The piece, and what follows it.
fn first_piece(text: &str) -> Result<(Piece, &str), ScriptError> {
    let Some(mut rest) = text.strip_prefix('\'') else {
        let end = text.find(|character| ends_word(character) || character == '\'');
        let (bare, rest) = text.split_at(end.unwrap_or(text.len()));
        return Ok((Piece::Bare(bare.to_owned()), rest));
    };
    let mut quoted = String::new();
    loop {
        let (part, after) = rest.split_once('\'').ok_or(ScriptError::OpenQuote)?;
        quoted += part;
        // Two quotes in a row stand for one.
        let Some(after_second) = after.strip_prefix('\'') else {
            return Ok((Piece::Quoted(quoted), after));
        };
        quoted.push('\'');
        rest = after_second;
    }
}
