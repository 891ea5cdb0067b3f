//! The characters that one place in a pattern accepts, and those that can be made up for it.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use bstr::ByteSlice;
use regex_syntax::hir::{Hir, Look, LookSet};

use crate::pattern::class::character_ranges;

/// A class of no more than this many signs, such as `["']`, offers spellings and not freedom.
const MOST_SPELLINGS: usize = 8;
/// In the order in which they are chosen.
const PLAIN_SAMPLES: &str = "x0aA_ -.\"'\t\n";

/// All that an assertion or a cost needs to know about a neighbouring character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbour {
    /// The start or the end of the text.
    Edge,
    LineEnd,
    AsciiWord,
    OtherWord,
    Sign,
}

impl Neighbour {
    pub const ALL: [Self; 5] = [
        Self::Edge,
        Self::LineEnd,
        Self::AsciiWord,
        Self::OtherWord,
        Self::Sign,
    ];

    pub fn of(character: char) -> Self {
        match character {
            '\n' => Self::LineEnd,
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Self::AsciiWord,
            _ if !character.is_ascii() && character.is_alphanumeric() => Self::OtherWord,
            _ => Self::Sign,
        }
    }

    pub fn before(text: &[u8], offset: usize) -> Self {
        match bstr::decode_last_utf8(&text[..offset]) {
            (_, 0) => Self::Edge,
            (character, _) => character.map_or(Self::Sign, Self::of),
        }
    }

    pub fn after(text: &[u8], offset: usize) -> Self {
        character_at(text, offset).map_or(Self::Edge, |next| Self::of(next.character))
    }

    pub fn is_word(self) -> bool {
        matches!(self, Self::AsciiWord | Self::OtherWord)
    }

    pub fn bounds_line(self) -> bool {
        matches!(self, Self::Edge | Self::LineEnd)
    }
}

/// One character of a text, and how many bytes it takes.
#[derive(Clone, Copy)]
pub struct Decoded {
    pub character: char,
    pub length: usize,
}

/// As Go's matcher reads it, an invalid byte is a character by itself.
pub fn character_at(text: &[u8], offset: usize) -> Option<Decoded> {
    let (character, length) = match bstr::decode_utf8(text.get(offset..)?) {
        (_, 0) => return None,
        (Some(character), length) => (character, length),
        (None, _) => (char::REPLACEMENT_CHARACTER, 1),
    };
    Some(Decoded { character, length })
}

pub fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_letter = |(_, _, character): &(usize, usize, char)| Neighbour::of(*character).is_word();
    let mut letters = text.char_indices().filter(is_letter).peekable();
    std::iter::from_fn(move || {
        let (start, mut end, _) = letters.next()?;
        while let Some((_, next_end, _)) = letters.next_if(|(next, ..)| *next == end) {
            end = next_end;
        }
        Some(start..end)
    })
}

/// Whether all the assertions hold between two characters.
pub fn hold_between(looks: LookSet, before: Neighbour, after: Neighbour) -> bool {
    if looks.is_empty() {
        return true;
    }
    let is_boundary = (before == Neighbour::AsciiWord) != (after == Neighbour::AsciiWord);
    looks.iter().all(|look| match look {
        Look::Start => before == Neighbour::Edge,
        Look::End => after == Neighbour::Edge,
        Look::StartLF => before.bounds_line(),
        Look::EndLF => after.bounds_line(),
        Look::WordAscii => is_boundary,
        Look::WordAsciiNegate => !is_boundary,
        // Go has no others.
        _ => false,
    })
}

#[derive(Clone)]
pub enum Characters {
    One(char),
    Class(Rc<Class>),
}

pub struct Class {
    /// Sorted.
    ranges: Vec<RangeInclusive<char>>,
    /// One for each kind of neighbour that the class has, the plainest first.
    samples: Vec<char>,
    /// Whether a character that is made up for it must be shown as a placeholder.
    pub is_free: bool,
}

impl Characters {
    pub fn of_literal(character: char, hir: &Hir) -> Self {
        if hir.properties().is_literal() {
            return Self::One(character);
        }
        Self::Class(Rc::new(Class {
            ranges: character_ranges(hir),
            samples: vec![character],
            is_free: false,
        }))
    }

    pub fn of_class(hir: &Hir) -> Self {
        let ranges = character_ranges(hir);
        let members = ranges.iter().cloned().flatten();
        let few: Vec<char> = members.take(MOST_SPELLINGS + 1).collect();
        let is_spelling = few.len() <= MOST_SPELLINGS && !few.iter().any(|c| c.is_alphanumeric());
        let mut class = Class {
            ranges,
            samples: Vec::new(),
            is_free: few.len() > 1 && !is_spelling,
        };
        let firsts: Vec<char> = class.ranges.iter().map(|range| *range.start()).collect();
        for candidate in PLAIN_SAMPLES.chars().chain(firsts) {
            let mut kinds = class.samples.iter().map(|sample| Neighbour::of(*sample));
            if class.contains(candidate) && !kinds.any(|kind| kind == Neighbour::of(candidate)) {
                class.samples.push(candidate);
            }
        }
        Self::Class(Rc::new(class))
    }

    pub fn contains(&self, character: char) -> bool {
        match self {
            Self::One(own) => *own == character,
            Self::Class(class) => class.contains(character),
        }
    }

    pub fn samples(&self) -> &[char] {
        match self {
            Self::One(own) => std::slice::from_ref(own),
            Self::Class(class) => &class.samples,
        }
    }

    pub fn is_free(&self) -> bool {
        matches!(self, Self::Class(class) if class.is_free)
    }
}

impl Class {
    fn contains(&self, character: char) -> bool {
        let index = self.ranges.partition_point(|one| *one.end() < character);
        let range = self.ranges.get(index);
        range.is_some_and(|range| range.contains(&character))
    }
}
