//! Reads a group that is optional or repeats.

use super::characters::Characters;
use super::part::{self, Part, Run};
use super::placeholder::{ANY_TEXT, amount, plural, times};
use super::{Piece, choice, inline, layout, spelled};
use crate::pattern::syntax::{Bounds, Item};

/// A group is written out, as in `‹digits›.‹digits›.‹digits›`, if it is this short and rare.
const MOST_COPIES: u32 = 4;
const LONGEST_COPY: usize = 16;

pub fn read(item: &Item, bounds: Bounds) -> Vec<Part> {
    if bounds.max == Some(0) {
        return Vec::new();
    }
    let body = part::read(item);
    if bounds.min == 0 && bounds.max == Some(1) {
        // Without a gap, `\w(?:[\w-]*\w)?` would seem to allow only one character.
        let is_more_text = matches!(body.first(), Some(Part::Placeholder(_)));
        return Vec::from_iter(is_more_text.then_some(Part::Gap { limit: None }));
    }
    if bounds.max == Some(1) {
        return body;
    }
    if let Some(words) = lines(&body, bounds) {
        if bounds.min == 0 {
            return vec![Part::OptionalLines(words)];
        }
        return vec![Part::Placeholder(words), Part::Text("\n".to_owned())];
    }
    if bounds.min == 0 {
        return vec![optional(item, &body, bounds)];
    }
    let Some(first) = body.iter().position(|part| !part.is_filler()) else {
        return body;
    };
    if bounds.max == Some(bounds.min) && bounds.min <= MOST_COPIES && is_short_and_plain(&body) {
        return vec![body; bounds.min as usize].concat();
    }
    // What separates one copy from the next also separates the group from its neighbours.
    let last = body.iter().rposition(|part| !part.is_filler());
    let end = last.unwrap_or(first) + 1;
    let group = Part::Placeholder(words(&body[first..end], bounds));
    [&body[..first], &[group], &body[end..]].concat()
}

fn is_short_and_plain(body: &[Part]) -> bool {
    let is_plain = |part: &Part| matches!(part, Part::Text(_) | Part::Placeholder(_));
    body.iter().all(is_plain) && inline(&layout::pieces(body)).chars().count() <= LONGEST_COPY
}

/// `twice: a` or `3 of: a | b | c`
fn words(body: &[Part], bounds: Bounds) -> String {
    if let Some(alternatives) = choice::only_choice(body) {
        let amount = amount(bounds);
        let amount = amount.trim_end_matches(" of");
        return format!("{amount} of: {}", choice::words(alternatives));
    }
    format!("{}: {}", times(bounds), inline(&layout::pieces(body)))
}

/// The words for a group that is one whole line, such as `(?: .*\n)+`.
fn lines(body: &[Part], bounds: Bounds) -> Option<String> {
    let mut line = body.to_vec();
    let Some(Part::Text(last)) = line.last_mut() else {
        return None;
    };
    last.truncate(last.strip_suffix('\n')?.len());
    let is_indented = match &line[0] {
        Part::Text(text) => text.starts_with([' ', '\t']),
        first => *first == Part::Space,
    };
    let pieces = layout::pieces(&line);
    let has_break = |piece: &Piece| matches!(piece, Piece::Text(text) if text.contains('\n'));
    if pieces.iter().any(has_break) {
        return None;
    }
    let amount = match (bounds.min, bounds.max) {
        (0, None) => "any".to_owned(),
        _ => amount(bounds),
    };
    let is_free = |piece: &Piece| match piece {
        Piece::Placeholder(words) => words == layout::GAP || words == ANY_TEXT,
        Piece::Text(_) => piece.is_blank(),
    };
    if !pieces.iter().all(is_free) {
        return Some(format!("{amount} lines like: {}", inline(&pieces).trim()));
    }
    let has_gap = line.iter().any(|part| matches!(part, Part::Gap { .. }));
    let noun = if !has_gap && pieces.iter().all(Piece::is_blank) {
        "blank lines"
    } else if is_indented {
        "indented lines"
    } else {
        "lines"
    };
    Some(format!("{amount} {noun}"))
}

/// A group that may repeat or be missing.
fn optional(item: &Item, body: &[Part], bounds: Bounds) -> Part {
    let is_spacing = |part: &Part| matches!(part, Part::Space | Part::OptionalSpace);
    if body.iter().all(is_spacing) {
        return Part::OptionalSpace;
    }
    let limit = if body.iter().all(Part::is_filler) {
        format!("{}: {}", times(bounds), spelled::words(item))
    } else {
        guarded_text(item, body).unwrap_or_else(|| words(body, bounds))
    };
    Part::Gap { limit: Some(limit) }
}

/// The words for `(?:[^:]|name:|id:)*`. Go's patterns cannot look ahead, so this is how they allow
/// a character in some places only.
fn guarded_text(item: &Item, body: &[Part]) -> Option<String> {
    let mut runs = item.branches().iter().filter_map(Run::of);
    let free = runs.find(|run| Characters::of(run.class).is_free())?;
    let guarded = Characters::of(free.class).excluded();
    if guarded.is_empty() {
        return Some(ANY_TEXT.to_owned());
    }
    let free_branch = [Piece::Placeholder(free.words())];
    let mut places = choice::only_choice(body)?.to_vec();
    places.retain(|place| *place != free_branch);
    // Whole words say the most, so they come first.
    let starts_with_sign = |place: &Vec<Piece>| match place.first() {
        Some(Piece::Text(text)) => !text.starts_with(char::is_alphanumeric),
        _ => false,
    };
    places.sort_by_key(starts_with_sign);
    let guarded = plural(&guarded.members());
    Some(format!(
        "text with {guarded} only in {}",
        choice::words(&places)
    ))
}
