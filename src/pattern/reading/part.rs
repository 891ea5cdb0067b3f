//! The first half of reading: what each item of a pattern stands for, whatever is next to it.

use regex_syntax::hir::{Hir, Look};

use super::characters::Characters;
use super::placeholder::placeholder;
use super::{Piece, choice, repeat};
use crate::pattern::syntax::{Bounds, Item, Kind};

/// A class of more characters than this is described instead of being listed.
const MOST_LISTED: usize = 3;
/// A character that repeats more often than this is counted instead of being written out.
const LONGEST_WRITTEN_RUN: u32 = 16;
const ONCE: Bounds = Bounds {
    min: 1,
    max: Some(1),
};

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Placeholder(String),
    /// One character of ordinary text. At the end of a pattern, it asks for any text at all.
    FreeCharacter(String),
    /// Two or more real alternatives.
    Choice(Vec<Vec<Piece>>),
    /// Lines that need not be there.
    OptionalLines(String),
    /// Text that need not be there. `limit` has the words for it, unless it is ordinary text.
    Gap {
        limit: Option<String>,
    },
    /// White space, or any separator of which a space is the plainest.
    Space,
    OptionalSpace,
    LineEdge,
    TextEnd,
}

/// A class or a character, and how often it repeats.
pub struct Run<'a> {
    pub class: &'a Hir,
    pub bounds: Bounds,
}

impl Part {
    /// Whether it only stands between other parts, and shows nothing when it is alone.
    pub fn is_filler(&self) -> bool {
        matches!(
            self,
            Self::Gap { .. } | Self::Space | Self::OptionalSpace | Self::LineEdge | Self::TextEnd
        )
    }
}

pub fn read(item: &Item) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut items = item.sequence().iter().peekable();
    while let Some(item) = items.next() {
        if let Some(mut run) = Run::of(item) {
            // `\d\d` is two digits.
            while let Some(next) = items.peek().and_then(|next| Run::of(next))
                && next.class == run.class
            {
                run.extend(next.bounds);
                items.next();
            }
            extend(&mut parts, run.read());
            continue;
        }
        match &item.kind {
            Kind::Literal { character, .. } => push_text(&mut parts, &character.to_string()),
            Kind::Text(text) => push_text(&mut parts, &text.characters),
            Kind::Assertion(Look::StartLF | Look::EndLF) => parts.push(Part::LineEdge),
            Kind::Assertion(Look::End) => parts.push(Part::TextEnd),
            Kind::Assertion(_) | Kind::Class(_) => {}
            Kind::Sequence(_) => extend(&mut parts, read(item)),
            Kind::Alternation(branches) => extend(&mut parts, choice::read(branches)),
            Kind::Repeat { item, bounds, .. } => extend(&mut parts, repeat::read(item, *bounds)),
        }
    }
    choice::complete_words(&mut parts);
    parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
    parts
}

fn extend(parts: &mut Vec<Part>, more: impl IntoIterator<Item = Part>) {
    for part in more {
        match part {
            Part::Text(text) => push_text(parts, &text),
            _ => parts.push(part),
        }
    }
}

fn push_text(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Text(last)) => last.push_str(text),
        _ => parts.push(Part::Text(text.to_owned())),
    }
}

impl<'a> Run<'a> {
    /// `None` for a group, and for a character that stands alone.
    pub fn of(item: &'a Item) -> Option<Self> {
        let (class, bounds) = match &item.kind {
            Kind::Class(class) => (class, ONCE),
            Kind::Repeat { item, bounds, .. } => match &item.kind {
                Kind::Class(class) | Kind::Literal { hir: class, .. } => (class, *bounds),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { class, bounds })
    }

    fn extend(&mut self, more: Bounds) {
        let maxima = self.bounds.max.zip(more.max);
        self.bounds.min = self.bounds.min.saturating_add(more.min);
        self.bounds.max = maxima.map(|(own, other)| own.saturating_add(other));
    }

    pub fn words(&self) -> String {
        placeholder(self.class, self.bounds)
    }

    fn read(&self) -> Option<Part> {
        let characters = Characters::of(self.class);
        if self.bounds.min == 0 {
            return self.read_optional(&characters);
        }
        let Bounds { min, max } = self.bounds;
        let has_one_length = max == Some(min);
        if let Some([only]) = characters.few(1).as_deref()
            && has_one_length
            && min <= LONGEST_WRITTEN_RUN
        {
            return Some(Part::Text(only.to_string().repeat(min as usize)));
        }
        if min == 1 && is_separator(&characters) {
            return Some(Part::Space);
        }
        if min == 1 && characters.is_line_break() {
            return Some(Part::Text("\n".to_owned()));
        }
        if min == 1 && has_one_length {
            return Some(self.read_one(&characters));
        }
        Some(Part::Placeholder(self.words()))
    }

    fn read_optional(&self, characters: &Characters) -> Option<Part> {
        if self.bounds.max == Some(0) {
            return None;
        }
        if is_separator(characters) {
            return Some(Part::OptionalSpace);
        }
        if self.bounds.max == Some(1) {
            return None;
        }
        if characters.is_free() {
            return Some(Part::Gap { limit: None });
        }
        let is_one_character = characters.few(1).is_some();
        if is_one_character || !characters.has_letter_or_digit() {
            return None;
        }
        Some(Part::Placeholder(self.words()))
    }

    fn read_one(&self, characters: &Characters) -> Part {
        if characters.is_free() {
            return Part::FreeCharacter(self.words());
        }
        let is_any_quote = characters.contains('"') && characters.contains('\'');
        let is_small = characters.few(2 * MOST_LISTED).is_some();
        if is_any_quote && is_small && !characters.has_letter_or_digit() {
            return Part::Text("\"".to_owned());
        }
        match characters.few(MOST_LISTED) {
            Some(listed) if listed.len() > 1 => {
                let as_branch = |character: char| vec![Piece::Text(character.to_string())];
                Part::Choice(listed.into_iter().map(as_branch).collect())
            }
            _ => Part::Placeholder(self.words()),
        }
    }
}

fn is_separator(characters: &Characters) -> bool {
    characters.contains(' ') && !characters.has_letter_or_digit()
}
