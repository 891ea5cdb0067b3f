//! The set of characters that a class allows, and the names of its members.

use std::ops::RangeInclusive;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange, Hir};

use super::harmless;
use crate::pattern::class::character_ranges;

type Ranges = &'static [RangeInclusive<char>];

/// More signs than this would be no help in a placeholder.
const MOST_SIGNS: usize = 10;
const NOT_ASCII: Ranges = &['\u{80}'..=char::MAX];
const WHITESPACE: Ranges = &['\t'..='\r', ' '..=' '];
const LINE_BREAKS: Ranges = &['\n'..='\n', '\r'..='\r'];
const LETTERS: Ranges = &['A'..='Z', 'a'..='z'];
const PUNCTUATION: Ranges = &['!'..='/', ':'..='@', '['..='`', '{'..='~'];

/// A class that has all of `needs` is called `name`, which also speaks for all of `covers`.
struct Family {
    name: Name,
    needs: Ranges,
    covers: Ranges,
}

#[derive(Clone, Copy)]
pub struct Name {
    pub one: &'static str,
    pub many: &'static str,
}

/// Of two families that overlap, the larger comes first.
const FAMILIES: [Family; 11] = [
    Family::new("printable character", "printable characters", &[' '..='~']),
    Family::new("letter", "letters", LETTERS),
    Family::new("lowercase letter", "lowercase letters", &['a'..='z']),
    Family::new("capital letter", "capital letters", &['A'..='Z']),
    Family::new("hex digit", "hex digits", &['0'..='9', 'a'..='f']).covering(&[
        '0'..='9',
        'A'..='F',
        'a'..='f',
    ]),
    Family::new("hex digit", "hex digits", &['0'..='9', 'A'..='F']),
    Family::new("digit", "digits", &['0'..='9']),
    Family::new("punctuation mark", "punctuation marks", PUNCTUATION),
    Family::new("space", "spaces", &[' '..=' ']).covering(WHITESPACE),
    Family::new("line break", "line breaks", &['\n'..='\n']).covering(LINE_BREAKS),
    Family::new("tab", "tabs", &['\t'..='\t']),
];

impl Family {
    const fn new(one: &'static str, many: &'static str, needs: Ranges) -> Self {
        Self {
            name: Name { one, many },
            needs,
            covers: needs,
        }
    }

    const fn covering(self, covers: Ranges) -> Self {
        Self { covers, ..self }
    }
}

/// What a set holds, as the families that it has whole and the characters that are left.
pub struct Members {
    pub names: Vec<Name>,
    /// Harmless text, such as `. _ 1-5`. Empty if the names say it all.
    pub signs: String,
}

#[derive(Clone, PartialEq)]
pub struct Characters(ClassUnicode);

impl Characters {
    pub fn of(class: &Hir) -> Self {
        let mut characters = Self::new(&character_ranges(class));
        // Under `(?i)` these come with `k` and `s`, and nobody means them.
        for (folded, plain) in [('\u{212a}', 'k'), ('\u{17f}', 's')] {
            if characters.contains(plain) && !characters.is_negated() {
                characters.remove(&[folded..=folded]);
            }
        }
        characters
    }

    fn new(ranges: &[RangeInclusive<char>]) -> Self {
        let ranges = ranges.iter();
        let ranges = ranges.map(|range| ClassUnicodeRange::new(*range.start(), *range.end()));
        Self(ClassUnicode::new(ranges))
    }

    pub fn contains(&self, character: char) -> bool {
        self.includes(&[character..=character])
    }

    fn includes(&self, ranges: &[RangeInclusive<char>]) -> bool {
        ranges.iter().all(|wanted| {
            let mut own = self.0.iter();
            own.any(|own| own.start() <= *wanted.start() && *wanted.end() <= own.end())
        })
    }

    fn remove(&mut self, ranges: &[RangeInclusive<char>]) {
        self.0.difference(&Self::new(ranges).0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.ranges().is_empty()
    }

    /// Whether it is best told by what it leaves out, as `[^,]` and `\S` are.
    pub fn is_negated(&self) -> bool {
        self.contains(char::MAX)
    }

    /// What it leaves out, apart from line breaks, which even "any text" seldom includes.
    pub fn excluded(&self) -> Self {
        let mut rest = Self::new(&[char::MIN..=char::MAX]);
        rest.0.difference(&self.0);
        rest.remove(LINE_BREAKS);
        rest
    }

    /// Whether it allows ordinary text, as `.` and `[^}]` do.
    pub fn is_free(&self) -> bool {
        self.is_negated() && self.includes(LETTERS)
    }

    pub fn is_word(&self) -> bool {
        *self == Self::new(&['0'..='9', 'A'..='Z', '_'..='_', 'a'..='z'])
    }

    pub fn is_all_but_ascii(&self) -> bool {
        *self == Self::new(NOT_ASCII)
    }

    pub fn has_letter_or_digit(&self) -> bool {
        let mut letters_and_digits = ('0'..='9').chain('A'..='Z').chain('a'..='z');
        letters_and_digits.any(|character| self.contains(character))
    }

    pub fn is_line_break(&self) -> bool {
        let mut rest = self.clone();
        rest.remove(LINE_BREAKS);
        self.contains('\n') && rest.is_empty()
    }

    /// Its characters, if there are at most `limit`. A letter's two cases count as one.
    pub fn few(&self, limit: usize) -> Option<Vec<char>> {
        let all = self.0.iter().flat_map(|range| range.start()..=range.end());
        let has_lowercase_twin = |character: char| {
            character.is_uppercase() && character.to_lowercase().all(|twin| self.contains(twin))
        };
        let distinct = all.filter(|character| !has_lowercase_twin(*character));
        let characters: Vec<char> = distinct.take(limit + 1).collect();
        (characters.len() <= limit).then_some(characters)
    }

    pub fn members(&self) -> Members {
        let mut rest = self.clone();
        let mut names = Vec::new();
        for family in &FAMILIES {
            if rest.includes(family.needs) {
                rest.remove(family.covers);
                names.push(family.name);
            }
        }
        // The many ranges of a class such as `\pL` are only more of what is already named.
        if !names.is_empty() && rest.0.ranges().len() > 4 * MOST_SIGNS {
            rest.remove(NOT_ASCII);
        }
        let signs = rest.signs();
        Members { names, signs }
    }

    fn signs(&self) -> String {
        let mut signs = Vec::new();
        for range in self.0.iter().take(MOST_SIGNS + 1) {
            let is_short = range.len() <= 2;
            let is_punctuation = range.start().is_ascii_punctuation() && range.len() <= 4;
            if is_short || is_punctuation {
                signs.extend((range.start()..=range.end()).map(String::from));
            } else {
                signs.push(format!("{}-{}", range.start(), range.end()));
            }
        }
        if signs.len() > MOST_SIGNS {
            signs.truncate(MOST_SIGNS);
            signs.push("…".to_owned());
        }
        harmless(&signs.join(" "))
    }
}
