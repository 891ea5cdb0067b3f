//! Reads an alternation, which is either several spellings of one thing or a real choice.

use super::part::{self, Part};
use super::{Piece, inline, layout, spelled};
use crate::pattern::syntax::Item;

/// A longer word is not repeated for each of its endings.
const LONGEST_WORD: usize = 24;
const MOST_ENDINGS: usize = 4;

struct Branch<'a> {
    item: &'a Item,
    parts: Vec<Part>,
    pieces: Vec<Piece>,
    /// The pieces as one line.
    line: String,
}

pub fn read(items: &[Item]) -> Vec<Part> {
    let mut branches: Vec<Branch<'_>> = items.iter().map(Branch::read).collect();
    if let Some(index) = plainest(&branches) {
        return branches.swap_remove(index).parts;
    }
    let start = shared_filler(&branches, <[Part]>::first);
    let mut end = shared_filler(&branches, <[Part]>::last);
    if branches.iter().all(Branch::is_ended_line) {
        branches.iter_mut().for_each(Branch::drop_line_break);
        end = Some(Part::Text("\n".to_owned()));
    }
    let alternatives = branches.into_iter().flat_map(Branch::into_alternatives);
    let choice = Part::Choice(alternatives.collect());
    [start, Some(choice), end].into_iter().flatten().collect()
}

/// A filler that every branch has at one end. It then stands beside the choice.
fn shared_filler(branches: &[Branch<'_>], end: fn(&[Part]) -> Option<&Part>) -> Option<Part> {
    let filler = end(&branches.first()?.parts).filter(|part| part.is_filler())?;
    let mut ends = branches.iter().map(|branch| end(&branch.parts));
    ends.all(|part| part == Some(filler))
        .then(|| filler.clone())
}

/// The branch that can stand for them all, if the others are only other ways to write it.
fn plainest(branches: &[Branch<'_>]) -> Option<usize> {
    if let Some(index) = branches.iter().position(Branch::is_empty) {
        return Some(index);
    }
    let lengths = branches.iter().map(|branch| branch.line.len());
    let (index, _) = lengths.enumerate().min_by_key(|(_, length)| *length)?;
    let shortest = &branches[index];
    let stands_for_all = branches.iter().all(|other| shortest.stands_for(other));
    stands_for_all.then_some(index)
}

impl<'a> Branch<'a> {
    fn read(item: &'a Item) -> Self {
        let parts = part::read(item);
        let pieces = layout::pieces(&parts);
        Self {
            item,
            line: inline(&pieces),
            parts,
            pieces,
        }
    }

    /// Such a branch makes the whole alternation optional.
    fn is_empty(&self) -> bool {
        let has_assertion = self.item.sequence().iter().any(Item::is_assertion);
        !has_assertion && self.parts.iter().all(|part| *part == Part::OptionalSpace)
    }

    fn is_ended_line(&self) -> bool {
        matches!(self.pieces.last(), Some(Piece::Text(text)) if text.ends_with('\n'))
            && !self.pieces.iter().all(Piece::is_blank)
    }

    fn drop_line_break(&mut self) {
        if let Some(Piece::Text(text)) = self.pieces.last_mut() {
            text.pop();
        }
    }

    fn is_only_signs(&self) -> bool {
        let has_gap = self
            .parts
            .iter()
            .any(|part| matches!(part, Part::Gap { .. }));
        !has_gap && !self.line.contains(char::is_alphanumeric)
    }

    fn stands_for(&self, other: &Self) -> bool {
        let line = self.line.trim();
        // As in `(?:$|[,}])` and `(?:"|>- )`, where the signs only mark the edge of a value.
        if matches!(line, "" | "\"" | "'") {
            return self.is_only_signs() && other.is_only_signs();
        }
        let is_same = other.line.trim().replace("‹CR›", "") == line;
        let is_quoted = ['"', '\''].iter().any(|quote| {
            let quoted = format!("{quote}{line}{quote}");
            other.line.ends_with(&quoted)
        });
        let is_one_foreign_character = line.chars().count() == 1 && !line.is_ascii();
        let is_escaped = is_one_foreign_character && other.line.starts_with('\\');
        is_same || is_quoted || is_escaped
    }

    fn into_alternatives(self) -> Vec<Vec<Piece>> {
        if let Some(inner) = only_choice(&self.parts) {
            return inner.to_vec();
        }
        if self.pieces.iter().all(Piece::is_blank) {
            return vec![vec![Piece::Placeholder(spelled::words(self.item))]];
        }
        vec![self.pieces]
    }
}

/// The alternatives, if the parts show nothing but one choice.
pub fn only_choice(parts: &[Part]) -> Option<&[Vec<Piece>]> {
    let mut shown = parts.iter().filter(|part| !part.is_filler());
    match (shown.next(), shown.next()) {
        (Some(Part::Choice(alternatives)), None) => Some(alternatives),
        _ => None,
    }
}

/// `unknown | no such`
pub fn words(alternatives: &[Vec<Piece>]) -> String {
    let lines: Vec<String> = alternatives.iter().map(|pieces| one_of(pieces)).collect();
    lines.join(" | ")
}

/// Quotes an alternative whose ends would otherwise be unclear.
fn one_of(pieces: &[Piece]) -> String {
    let line = inline(pieces);
    let has_bar = |piece: &Piece| matches!(piece, Piece::Text(text) if text.contains('|'));
    if line.trim() != line || pieces.iter().any(has_bar) {
        return format!("\"{line}\"");
    }
    line
}

/// Turns a choice inside a word into a choice of words: `pars(e|ing)` into `parse | parsing`.
pub fn complete_words(parts: &mut [Part]) {
    for index in 0..parts.len() {
        let (before, rest) = parts.split_at_mut(index);
        let [Part::Choice(alternatives), after @ ..] = rest else {
            continue;
        };
        if alternatives.len() > MOST_ENDINGS || !alternatives.iter().all(|a| is_letters(a)) {
            continue;
        }
        let start = before.last_mut().map(take_last_word).unwrap_or_default();
        let end = after.first_mut().map(take_first_word).unwrap_or_default();
        for piece in alternatives.iter_mut().flatten() {
            if let Piece::Text(letters) = piece {
                *letters = format!("{start}{letters}{end}");
            }
        }
    }
}

fn is_letters(pieces: &[Piece]) -> bool {
    matches!(pieces, [Piece::Text(text)] if text.chars().all(char::is_alphabetic))
}

fn take_last_word(part: &mut Part) -> String {
    let Part::Text(text) = part else {
        return String::new();
    };
    let start = text.trim_end_matches(char::is_alphabetic).len();
    if text.len() - start > LONGEST_WORD {
        return String::new();
    }
    text.split_off(start)
}

fn take_first_word(part: &mut Part) -> String {
    let Part::Text(text) = part else {
        return String::new();
    };
    let end = text.len() - text.trim_start_matches(char::is_alphabetic).len();
    if end > LONGEST_WORD {
        return String::new();
    }
    text.drain(..end).collect()
}
