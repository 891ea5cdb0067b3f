//! What each edit costs. The costs decide whether a line counts as changed, missing or extra.
//!
//! A word costs about the same however long it is, so that a wrong digest is one wrong word.
//! The figures were chosen by trial, and `.ci/near-misses` measures how well they do.

use std::ops::Range;

use super::Guide;
use super::characters::{Neighbour, character_at, words};
use crate::text::{colour_codes, line_ranges};

/// To begin an edit within a line. This keeps signs that match by chance from counting.
const OPEN_EDIT: u32 = 350;
/// To begin or end an edit, or the match, inside a word.
pub const SPLIT_WORD: u32 = 150;
/// To add text within a line and remove none. A wrong word is more common than a missing one.
pub const ONLY_INSERT: u32 = 500;
/// To end the match with an edit, where nothing in the line shows that the edit ends there.
pub const LOOSE_END: u32 = 300;

const INSERT_WORD: u32 = 400;
const INSERT_LETTER: u32 = 100;
/// Letters past this many add nothing to the cost of a word.
const COUNTED_LETTERS: u32 = 3;
pub const INSERT_SIGN: u32 = 450;
pub const INSERT_WILDCARD: u32 = 600;
/// To put an id, such as a commit's, in the place of another.
pub const REPLACE_ID: u32 = 100;

const DELETE_WORD: u32 = 250;
const DELETE_SIGN: u32 = 150;
/// The first word of a line usually says what the line is about.
const DELETE_FIRST_WORD: u32 = 600;

pub const MISSING_LINE: u32 = 850;
/// The text of a missing line costs this share of what it would cost within a line.
const MISSING_TEXT_PERCENT: u32 = 55;
pub const EXTRA_LINE: u32 = 800;
/// For each extra line after the first in a row.
pub const NEXT_EXTRA_LINE: u32 = 200;

/// To change text that another pattern asks for.
const CLAIMED_TEXT: u32 = 4000;
/// To change a line all of whose words other patterns ask for.
const CLAIMED_LINE: u32 = 900;

/// An edit within a line is given up once its path costs this much more than another that has got
/// as far through the pattern.
pub const BEAM_WIDTH: u32 = 1500;

/// For a choice that is only a matter of looks.
pub const TIE_BREAK: u32 = 1;

pub const SHORTEST_ID: usize = 7;

/// The cost of making up a word that the pattern spells out.
pub fn of_word(length: usize) -> u32 {
    let length = u32::try_from(length).unwrap_or(u32::MAX);
    INSERT_WORD + INSERT_LETTER * length.min(COUNTED_LETTERS)
}

pub fn in_missing_line(cost: u32) -> u32 {
    (cost * MISSING_TEXT_PERCENT).div_ceil(100)
}

pub fn is_id(word: &[u8]) -> bool {
    word.len() >= SHORTEST_ID && word.iter().all(u8::is_ascii_hexdigit)
}

/// The costs that depend on the place in the text.
pub struct TextCosts {
    /// The part of the text that may be edited. So may the point at its end.
    pub editable: Range<usize>,
    /// One for each byte of that part, and one for its end.
    places: Vec<Place>,
    /// Where a missing line goes in a tie.
    pub preferred_line: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The end of the word, the spaces or the sign that is here.
    pub word_end: usize,
    pub starts_id: bool,
    /// Whether it is inside a word, or between two spaces.
    pub is_inside_run: bool,
    /// To delete from here to that end.
    pub delete_rest: u32,
    /// To delete one letter or space, if more of its run follows.
    pub delete_letter: Option<u32>,
    pub open_edit: u32,
    /// Added to the cost of an extra line that starts here.
    pub line_claims: u32,
}

impl TextCosts {
    pub fn new(text: &[u8], editable: Range<usize>, guide: &Guide<'_>) -> Self {
        let is_claimed = guide.claims.of_bytes(&editable);
        let part = &text[editable.clone()];
        let mut places = vec![Place::default(); part.len() + 1];
        places[part.len()].open_edit = OPEN_EDIT;
        for line in line_ranges(part) {
            let pricer = LinePricer {
                line: &part[line.clone()],
                is_claimed: &is_claimed[line.clone()],
                start: editable.start + line.start,
            };
            pricer.fill(&mut places[line.start..=line.end]);
        }
        Self {
            editable,
            places,
            preferred_line: guide.place,
        }
    }

    /// `None` where the text may not be edited.
    pub fn at(&self, offset: usize) -> Option<&Place> {
        self.places.get(offset.checked_sub(self.editable.start)?)
    }
}

struct LinePricer<'a> {
    /// Without its line end.
    line: &'a [u8],
    is_claimed: &'a [bool],
    /// Where the line is in the whole text.
    start: usize,
}

impl LinePricer<'_> {
    /// There is one place for each byte of the line, and one for its end.
    fn fill(&self, places: &mut [Place]) {
        let words: Vec<Range<usize>> = words(self.line).collect();
        let is_all_claimed =
            !words.is_empty() && words.iter().all(|word| self.is_claimed[word.start]);
        let open_edit = OPEN_EDIT + CLAIMED_LINE * u32::from(is_all_claimed);
        for (at, place) in places.iter_mut().enumerate() {
            let length = character_at(self.line, at).map_or(1, |next| next.length);
            place.word_end = self.start + at + length;
            place.delete_rest = DELETE_SIGN + self.claim_on(at);
            place.open_edit = open_edit + self.claim_on_point(at);
        }
        places[0].line_claims = CLAIMED_TEXT * u32::from(self.is_claimed.contains(&true));
        self.fill_spaces(places);
        for word in &words {
            self.fill_word(word, places);
        }
        // A colour code is deleted as one sign, though its `m` runs into the next word.
        for code in colour_codes(self.line) {
            places[code.start].word_end = self.start + code.end;
        }
        if let Some(first) = words.first() {
            let first_half = first.start..first.start + first.len().div_ceil(2);
            for place in &mut places[first_half] {
                place.delete_rest += DELETE_FIRST_WORD;
            }
        }
    }

    /// Indentation is deleted in one move.
    fn fill_spaces(&self, places: &mut [Place]) {
        for at in (1..self.line.len()).rev() {
            if self.line[at - 1..=at] == *b"  " {
                places[at].is_inside_run = true;
                places[at - 1].word_end = places[at].word_end;
                places[at - 1].delete_letter = Some(places[at - 1].delete_rest);
            }
        }
    }

    fn fill_word(&self, word: &Range<usize>, places: &mut [Place]) {
        let is_id = is_id(&self.line[word.clone()]);
        let letter = DELETE_WORD.div_ceil(u32::try_from(word.len()).unwrap_or(u32::MAX));
        for at in word.clone() {
            let place = &mut places[at];
            let has_more = place.word_end < self.start + word.end;
            place.word_end = self.start + word.end;
            place.is_inside_run = at > word.start;
            place.delete_rest = DELETE_WORD + self.claim_on(at);
            place.delete_letter = (has_more && !is_id).then(|| letter + self.claim_on(at));
        }
        places[word.start].starts_id = is_id;
    }

    fn claim_on(&self, at: usize) -> u32 {
        CLAIMED_TEXT * u32::from(self.is_claimed.get(at) == Some(&true))
    }

    /// An edit breaks a claim if it is inside it, or if it runs into a claimed word.
    fn claim_on_point(&self, at: usize) -> u32 {
        let before = at.checked_sub(1).map_or(0, |last| self.claim_on(last));
        if Neighbour::before(self.line, at).is_word() && before > 0 {
            return self.claim_on(at).max(CLAIMED_LINE);
        }
        before.min(self.claim_on(at))
    }
}
