//! The second half of reading: joins parts into pieces, deciding what shows between them.

use super::part::Part;
use super::placeholder::ANY_TEXT;
use super::{Piece, choice};

/// The words for text that need not be there. They are short, because a pattern may have many.
pub const GAP: &str = "…";
/// The word between the alternatives of a whole pattern.
pub const OR: &str = "or";

/// What stands between two parts. Where several are asked for, the greatest is enough.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
enum Separator {
    #[default]
    None,
    OptionalSpace,
    Space,
    LineBreak,
}

/// Fillers wait here until the next part is known.
#[derive(Default)]
struct Layout<'a> {
    pieces: Vec<Piece>,
    gap: Option<Gap<'a>>,
    separator: Separator,
}

struct Gap<'a> {
    separator_before: Separator,
    limit: Option<&'a str>,
}

/// For a whole pattern.
pub fn whole(mut parts: Vec<Part>) -> Vec<Piece> {
    if let Some(alternatives) = choice::only_choice(&parts) {
        let or = [
            Piece::Text(" ".to_owned()),
            Piece::placeholder(OR),
            Piece::Text(" ".to_owned()),
        ];
        let mut layout = Layout::default();
        for piece in alternatives.join(&or[..]) {
            layout.append(piece);
        }
        return layout.pieces;
    }
    // Whatever follows a match is free, so `error: \S` asks for any text after the colon.
    if let [_, .., last @ Part::FreeCharacter(_)] = &mut parts[..] {
        *last = Part::Placeholder(ANY_TEXT.to_owned());
    }
    pieces(&parts)
}

/// Fillers at either end are left out, unless they limit how the line or the text may end.
pub fn pieces(parts: &[Part]) -> Vec<Piece> {
    let mut layout = Layout::default();
    for part in parts {
        layout.add(part);
    }
    layout.pieces
}

impl<'a> Layout<'a> {
    fn add(&mut self, part: &'a Part) {
        match part {
            Part::Text(text) => self.show(Piece::Text(text.clone())),
            Part::Placeholder(words) | Part::FreeCharacter(words) => {
                self.show(Piece::placeholder(words));
            }
            Part::Choice(alternatives) => {
                self.show(Piece::Placeholder(choice::words(alternatives)));
            }
            Part::OptionalLines(_) if self.pieces.is_empty() => {}
            Part::OptionalLines(words) => {
                self.show(Piece::placeholder(words));
                self.append(Piece::Text("\n".to_owned()));
            }
            Part::Gap { limit } => self.open_gap(limit.as_deref()),
            Part::OptionalSpace => self.separator = self.separator.max(Separator::OptionalSpace),
            Part::Space => self.separator = self.separator.max(Separator::Space),
            Part::LineEdge => {
                self.show_trailing_spaces();
                if let Some(gap) = self.gap.take() {
                    self.show_free_end(&gap);
                }
                self.separator = Separator::LineBreak;
            }
            Part::TextEnd => {
                self.show_trailing_spaces();
                self.show_last_gap();
            }
        }
    }

    /// Gaps that follow one another are one gap.
    fn open_gap(&mut self, limit: Option<&'a str>) {
        let separator = std::mem::take(&mut self.separator);
        let earlier = self.gap.as_ref().map(|gap| gap.separator_before);
        self.gap = Some(Gap {
            separator_before: earlier.unwrap_or(separator),
            limit,
        });
    }

    /// Spaces at the end of a line cannot be seen, and a pattern that asks for them is about them.
    fn show_trailing_spaces(&mut self) {
        if self.separator == Separator::Space && !self.pieces.is_empty() {
            self.separator = Separator::None;
            self.show(Piece::placeholder("spaces"));
        }
    }

    /// A gap that runs to the end of the text says what all the rest may be.
    fn show_last_gap(&mut self) {
        let Some(gap) = self.gap.take() else {
            return;
        };
        let Some(limit) = gap.limit else {
            return self.show_free_end(&gap);
        };
        self.separator = gap.separator_before;
        if !matches!(self.pieces.last(), Some(Piece::Placeholder(_))) {
            self.separator = self.separator.max(Separator::OptionalSpace);
        }
        self.show(Piece::placeholder(limit));
    }

    fn show_free_end(&mut self, gap: &Gap<'_>) {
        if !self.pieces.is_empty() {
            self.separator = gap.separator_before;
            self.show(Piece::placeholder(GAP));
        }
    }

    fn show(&mut self, piece: Piece) {
        let separator = std::mem::take(&mut self.separator);
        let gap = self.gap.take();
        if !self.pieces.is_empty() {
            if let Some(gap) = gap {
                // A space on only one side would make the gap look like part of a word.
                let mut before = gap.separator_before;
                if separator == Separator::Space {
                    before = before.max(separator);
                }
                let placeholder = Piece::placeholder(GAP);
                self.separate(before, &placeholder);
                self.append(placeholder);
            }
            self.separate(separator, &piece);
        }
        self.append(piece);
    }

    fn separate(&mut self, separator: Separator, next: &Piece) {
        let last = match self.pieces.last() {
            Some(Piece::Text(text)) => text.chars().next_back(),
            _ => None,
        };
        let first = match next {
            Piece::Text(text) => text.chars().next(),
            Piece::Placeholder(_) => None,
        };
        let touches = |sign: char| last == Some(sign) || first == Some(sign);
        let text = match separator {
            Separator::LineBreak if !touches('\n') => "\n",
            Separator::Space if !touches(' ') => " ",
            Separator::OptionalSpace if is_space_usual(last, first) => " ",
            _ => return,
        };
        self.append(Piece::Text(text.to_owned()));
    }

    fn append(&mut self, piece: Piece) {
        match (self.pieces.last_mut(), piece) {
            (_, Piece::Text(text)) if text.is_empty() => {}
            (Some(Piece::Text(last)), Piece::Text(text)) => last.push_str(&text),
            (_, piece) => self.pieces.push(piece),
        }
    }
}

/// Whether a person would put a space between these characters. `None` is a placeholder.
fn is_space_usual(before: Option<char>, after: Option<char>) -> bool {
    let is_word = |character: Option<char>| character.is_none_or(char::is_alphanumeric);
    if after.is_some_and(char::is_whitespace) {
        return false;
    }
    matches!(before, Some(':' | ',' | ';')) || (is_word(before) && is_word(after))
}
