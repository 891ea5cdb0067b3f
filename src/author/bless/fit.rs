//! Rewriting one line of a pattern to fit a line of text, keeping the parts of it that still hold.

use std::ops::Range;

use super::outline::{Part, PartKind, has_wildcard, join};
use crate::author::template::Template;
use crate::case::Tokens;
use crate::pattern::{self, Pattern};

/// Fitting compiles a pattern for each part, several times over.
const MOST_PARTS: usize = 200;

pub struct Fitter<'a> {
    pub flags: &'a str,
    pub template: &'a Template,
    /// Those of the first run, if the pattern may use tokens.
    pub tokens: Option<&'a Tokens>,
}

/// Some parts that follow one another, and the text that they match.
struct Kept {
    parts: Range<usize>,
    text: Range<usize>,
}

/// A pattern as it is searched for.
pub fn filled(source: &str, tokens: Option<&Tokens>) -> String {
    match tokens {
        Some(tokens) => tokens.fill_pattern(source),
        None => source.to_owned(),
    }
}

impl Fitter<'_> {
    /// Matches a text that the parts match from end to end.
    pub fn compile_whole(&self, parts: &[Part<'_>]) -> Option<Pattern> {
        let source = format!(r"{}\A(?:{})\z", self.flags, join(parts));
        Pattern::new(&filled(&source, self.tokens)).ok()
    }

    /// A pattern for `range` of the text. It keeps the longest run of parts that is found there,
    /// and fits the rest on either side of it.
    pub fn fit(&self, parts: &[Part<'_>], range: Range<usize>) -> String {
        // Plain text has nothing worth keeping, since the template spells it the same.
        if has_wildcard(parts)
            && parts.len() <= MOST_PARTS
            && let Some(kept) = self.longest_run(parts, &range)
        {
            let before = self.fit(&parts[..kept.parts.start], range.start..kept.text.start);
            let after = self.fit(&parts[kept.parts.end..], kept.text.end..range.end);
            return before + &join(&parts[kept.parts]) + &after;
        }
        self.template.pattern_in_line(range)
    }

    fn longest_run(&self, parts: &[Part<'_>], range: &Range<usize>) -> Option<Kept> {
        let length = |kept: &Kept| join(&parts[kept.parts.clone()]).len();
        let mut longest: Option<Kept> = None;
        let mut start = 0;
        while start < parts.len() {
            let Some(kept) = self.run_from(start, parts, range) else {
                start += 1;
                continue;
            };
            start = kept.parts.end;
            if longest
                .as_ref()
                .is_none_or(|best| length(&kept) > length(best))
            {
                longest = Some(kept);
            }
        }
        longest
    }

    fn run_from(&self, start: usize, parts: &[Part<'_>], range: &Range<usize>) -> Option<Kept> {
        let mut longest = None;
        for end in start + 1..=parts.len() {
            let source = format!("{}{}", self.flags, join(&parts[start..end]));
            let text = &self.template.text[range.clone()];
            let Some(found) = pattern::find(&filled(&source, self.tokens), text) else {
                break;
            };
            let kept = Kept {
                parts: start..end,
                text: range.start + found.start..range.start + found.end,
            };
            let cuts_cleanly = self.can_cut_at(kept.text.start) && self.can_cut_at(kept.text.end);
            if !found.is_empty() && cuts_cleanly && !swallows_change(&kept, parts, range) {
                longest = Some(kept);
            }
        }
        longest
    }

    /// Neither a word nor a hole may be split.
    fn can_cut_at(&self, offset: usize) -> bool {
        let text = &self.template.text;
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let splits_word = text[..offset].last().is_some_and(is_in_word)
            && text.get(offset).is_some_and(is_in_word);
        let hole = self.template.hole_at(offset);
        let splits_hole = hole.is_some_and(|hole| hole.range.start < offset && !hole.spans_lines());
        !splits_word && !splits_hole
    }
}

/// Whether a wildcard at the edge of the run has taken the place of a word that is dropped.
/// Keeping it would turn `wrote .* files` into `wrote .*`, which checks less.
fn swallows_change(kept: &Kept, parts: &[Part<'_>], range: &Range<usize>) -> bool {
    let has_word = |parts: &[Part<'_>]| parts.iter().any(|part| part.kind == PartKind::Word);
    let is_wildcard = |index: usize| parts[index].kind == PartKind::Wildcard;
    let at_start = kept.text.start == range.start
        && is_wildcard(kept.parts.start)
        && has_word(&parts[..kept.parts.start]);
    let at_end = kept.text.end == range.end
        && is_wildcard(kept.parts.end - 1)
        && has_word(&parts[kept.parts.end..]);
    at_start || at_end
}
