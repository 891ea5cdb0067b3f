//! Patterns that spell out a long text, such as the one that `new` writes for a long output.
//!
//! An item for each character would take hundreds of times the memory of the source. So in a long
//! pattern, plain characters that follow one another are joined into one item.

use std::ops::Range;

use regex_syntax::hir::{Hir, HirKind, Look};

use super::matcher::Matcher;
use super::syntax::{Item, Kind};
use super::{Haystack, Progress, Syntax, TimeLimit};

/// A source of more bytes than this is long.
pub const LONG_SOURCE: usize = 128 << 10;
/// A source of more bytes than this is too slow to compile again for each start of it.
const SLOW_TO_COMPILE: usize = 16 << 10;
/// How many items are compiled together when looking for the place where a match stops.
const BATCH: usize = 2000;

/// Characters that match only themselves.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub characters: String,
    /// How many bytes of the source each character takes, as some are escaped.
    widths: Vec<u8>,
}

/// Moves the last item into a [`Text`], if it is a plain character, and gives whether it joined
/// one that was there. No repeat may be able to apply to that item any more.
pub fn join_last(items: &mut Vec<Item>) -> bool {
    let Some(last) = items.last() else {
        return false;
    };
    let span = last.span.clone();
    let (Some(character), Ok(width)) = (plain_character(last), u8::try_from(span.len())) else {
        return false;
    };
    items.pop();
    if let Some(before) = items.last_mut()
        && before.span.end == span.start
        && let Kind::Text(text) = &mut before.kind
    {
        text.characters.push(character);
        text.widths.push(width);
        before.span.end = span.end;
        return true;
    }
    let text = Text {
        characters: character.into(),
        widths: vec![width],
    };
    items.push(Item::new(Kind::Text(text), span));
    false
}

fn plain_character(item: &Item) -> Option<char> {
    match &item.kind {
        Kind::Literal { character, hir } if matches!(hir.kind(), HirKind::Literal(_)) => {
            Some(*character)
        }
        _ => None,
    }
}

/// The plain text after a long pattern's `\A`. Comparing it is far quicker than compiling it.
#[derive(Default)]
pub struct Prefix(String);

impl Prefix {
    /// The prefix, which is empty for most patterns, and the pattern for the text after it.
    pub fn split_from(syntax: &Syntax) -> (Self, Hir) {
        // With a character next, no assertion in the rest can look back into the prefix.
        if let [anchor, first, rest @ ..] = syntax.items()
            && matches!(anchor.kind, Kind::Assertion(Look::Start))
            && let Kind::Text(text) = &first.kind
            && rest.first().and_then(Item::literal).is_some()
        {
            return (Self(text.characters.clone()), anchored(rest));
        }
        (Self::default(), syntax.root.to_hir())
    }

    pub fn strip<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(&self.0)
    }

    /// From a match in the stripped text to the match in the whole text.
    pub fn extend(&self, found: Range<usize>) -> Range<usize> {
        found.start..found.end + self.0.len()
    }
}

fn anchored(items: &[Item]) -> Hir {
    let mut sequence = vec![Hir::look(Look::Start)];
    sequence.extend(items.iter().map(Item::to_hir));
    Hir::concat(sequence)
}

/// Whether [`progress`] is the way to find where the pattern stops.
pub fn is_worth_following(syntax: &Syntax) -> bool {
    let length = syntax.root.span.len();
    length > LONG_SOURCE || (length > SLOW_TO_COMPILE && syntax.is_for_whole_text())
}

/// Follows a pattern that starts with `\A` through the text, and gives where it stops.
///
/// It never goes back to match an earlier wildcard in another way, so the place is a guess.
pub fn progress(
    syntax: &Syntax,
    haystack: &Haystack<'_>,
    time: &TimeLimit<'_>,
) -> Option<Progress> {
    let (first, mut rest) = syntax.items().split_first()?;
    if !matches!(first.kind, Kind::Assertion(Look::Start)) {
        return None;
    }
    let mut walk = Walk {
        text: haystack.text(),
        at: 0,
        time,
    };
    while !rest.is_empty() {
        let (batch, after) = rest.split_at(batch_length(rest));
        if let Err(stopped_at) = walk.follow(batch) {
            return Some(Progress {
                matched: 0..stopped_at.start,
                stopped_at,
                reached: haystack.offset_map().byte_range(walk.at..walk.at),
            });
        }
        rest = after;
    }
    None
}

/// A batch ends after a text where it can, which keeps a wildcard from matching too much.
fn batch_length(items: &[Item]) -> usize {
    let most = items.len().min(BATCH);
    let is_text = |item: &Item| matches!(item.kind, Kind::Text(_));
    if is_text(&items[0]) {
        return 1;
    }
    let last_text = items[..most].iter().rposition(is_text);
    last_text.map_or(most, |index| index + 1)
}

struct Walk<'a> {
    text: &'a str,
    at: usize,
    time: &'a TimeLimit<'a>,
}

impl Walk<'_> {
    /// Moves past what the items match. The error is the part of the source that did not match.
    fn follow(&mut self, items: &[Item]) -> Result<(), Range<usize>> {
        if let [item] = items {
            if let Kind::Text(text) = &item.kind {
                return self.follow_text(text, item.span.start);
            }
            return self.step_over(items).ok_or(item.span.clone());
        }
        if self.step_over(items).is_some() {
            return Ok(());
        }
        let (first_half, second_half) = items.split_at(items.len() / 2);
        self.follow(first_half)?;
        self.follow(second_half)
    }

    fn step_over(&mut self, items: &[Item]) -> Option<()> {
        let matcher = Matcher::new(anchored(items)).ok()?;
        let found = matcher.find(&self.text[self.at..], 0, self.time).ok()?;
        self.at += found?.end;
        Some(())
    }

    fn follow_text(&mut self, text: &Text, mut in_source: usize) -> Result<(), Range<usize>> {
        for (character, width) in text.characters.chars().zip(&text.widths) {
            let end = in_source + usize::from(*width);
            if !self.text[self.at..].starts_with(character) {
                return Err(in_source..end);
            }
            self.at += character.len_utf8();
            in_source = end;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::{Pattern, PatternError, find};

    #[test]
    fn joining_characters_changes_no_match() {
        let padding = "x".repeat(LONG_SOURCE);
        for (end, matching, other) in [
            ("ab+c", "abbc", "ababc"),
            ("(?:ab)+c", "ababc", "abbc"),
            (r"\Qab\E{2}", "abb", "abab"),
            ("ab(?i)*cd", "aCD", "ACD"),
            (r"a*\B-?b", "b", "-b"),
            ("a(b|cd)e", "acde", "abde"),
        ] {
            let source = format!(r"\A{padding}{end}\z");
            let matches = |text: &str| find(&source, format!("{padding}{text}").as_bytes());
            assert_eq!(
                matches(matching),
                Some(0..LONG_SOURCE + matching.len()),
                "{end}"
            );
            assert!(matches(&format!("x{matching}")).is_none(), "{end}");
            assert!(matches(other).is_none(), "{end}");
        }
    }

    #[test]
    fn a_long_pattern_shows_the_character_at_which_it_stops() {
        let lines = r"line \d+ is fine\n".repeat(10_000);
        let source = format!(r"\A{lines}é\. last\n\z");
        let text = "line 7 is fine\n".repeat(10_000) + "é. lost\n";
        let pattern = Pattern::new(&source).unwrap();
        let progress = pattern.progress(&Haystack::new(text.as_bytes())).unwrap();
        assert_eq!(&source[progress.stopped_at.start..], r"ast\n\z");
        assert_eq!(&text[progress.reached.end..], "ost\n");
    }

    #[test]
    fn only_plain_text_may_be_very_long() {
        assert!(Syntax::parse(&"x".repeat(600_000)).is_ok());
        let error = Syntax::parse(&"|".repeat(600_000)).err();
        assert_eq!(error, Some(PatternError::TooLarge));
    }
}
