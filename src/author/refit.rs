//! Rewriting a failed pattern to fit the actual text, keeping the parts of it that still hold.

use std::ops::Range;

use super::generalize::PatternWriter;
use crate::case::Token;
use crate::pattern::{Haystack, Item, Pattern, Syntax};
use crate::text::{line_around, line_ranges};
use crate::verdict::Spans;

const LONGEST_REGION: usize = 32 << 10;
const MOST_CANDIDATES: usize = 10_000;

/// The smallest stretch of a pattern that can be kept or dropped: a word, a sign, or a regex item.
#[derive(Clone, Copy)]
struct Part<'a> {
    source: &'a str,
    kind: PartKind,
}

#[derive(Clone, Copy, PartialEq)]
enum PartKind {
    Word,
    Newline,
    Assertion,
    Other,
}

struct Refitter<'a> {
    /// Such as `(?i)`, which every part is read under.
    flags: &'a str,
    writer: PatternWriter<'a>,
}

/// `siblings` are the other patterns for the same text, whose lines are taken only as a last resort.
pub fn refit(
    source: &str,
    text: &[u8],
    siblings: &[String],
    writer: PatternWriter<'_>,
) -> Option<String> {
    let flags = &source[..crate::pattern::find(r"^(\(\?[imsU-]+\))*", source.as_bytes())?.end];
    let parts = split(&source[flags.len()..]);
    let is_assertion = |part: &&Part<'_>| part.kind == PartKind::Assertion;
    let lead = parts
        .iter()
        .take_while(is_assertion)
        .filter(|part| !["$", r"\z"].contains(&part.source))
        .count();
    let tail = parts.len() - parts[lead..].iter().rev().take_while(is_assertion).count();
    let (opening, closing) = (join(&parts[..lead]), join(&parts[tail..]));
    let lines: Vec<&[Part<'_>]> = parts[lead..tail]
        .split(|part| part.kind == PartKind::Newline)
        .collect();

    let is_text_anchor = |anchor: &str, line_form: &str| {
        !anchor.is_empty() && (anchor != line_form || !flags.contains('m')) && anchor != r"\b"
    };
    let wants_all = is_text_anchor(&opening, "^")
        && is_text_anchor(&closing, "$")
        && (lines.len() > 1 || lead == tail);
    let region = if wants_all {
        0..text.len()
    } else {
        nearest_lines(&writer.fill(source), text, siblings, &lines)?
    };
    if (region.is_empty() && !wants_all) || region.len() > LONGEST_REGION {
        return None;
    }
    let refitter = Refitter { flags, writer };
    let body = refitter.lines(lines, &text[region.clone()]);
    let line_anchor = |had: &str, anchor: &'static str| if had.is_empty() { "" } else { anchor };
    let candidates = [
        format!("{flags}{opening}{body}{closing}"),
        format!(
            "{}{flags}{}{body}{}",
            if flags.contains('m') { "" } else { "(?m)" },
            line_anchor(&opening, "^"),
            line_anchor(&closing, "$")
        ),
        format!("(?m)^{}$", writer.pattern(&text[region])),
    ];
    let refitted = candidates
        .into_iter()
        .find(|candidate| writer.find(candidate, text).is_some())?;
    // Saying again what another pattern says would drop this check in disguise.
    (!siblings.contains(&writer.fill(&refitted))).then_some(refitted)
}

/// As many lines as the pattern spans, from the nearest that no other pattern speaks of.
fn nearest_lines(
    source: &str,
    text: &[u8],
    siblings: &[String],
    wanted: &[&[Part<'_>]],
) -> Option<Range<usize>> {
    let pattern = Pattern::new(source).ok()?;
    let nearest_in = |text: &[u8]| {
        Some(line_around(
            text,
            pattern.progress(&Haystack::new(text))?.reached.start,
        ))
    };
    // A pattern for several lines covers them all, and says nothing of which one is free.
    let for_one_line = siblings.iter().filter(|sibling| !sibling.contains(r"\n"));
    let taken = Spans::matched_by(for_one_line.map(String::as_str), text);
    let free: Vec<Range<usize>> = line_ranges(text)
        .filter(|line| !taken.cover(line))
        .take(MOST_CANDIDATES)
        .collect();
    let only_free = free
        .iter()
        .map(|line| &text[line.clone()])
        .collect::<Vec<_>>()
        .join(&b'\n');
    let among_free = || {
        free.get(crate::text::line_number(&only_free, nearest_in(&only_free)?.start) - 1)
            .cloned()
    };
    let only_line_left = || free.first().filter(|_| free.len() == 1).cloned();
    let first = among_free()
        .or_else(|| nearest_in(text))
        .or_else(only_line_left)?;
    let last = (1..wanted.len()).fold(first.clone(), |line, _| line_around(text, line.end + 1));
    let ends_in_newline = wanted.len() > 1 && wanted.last().is_some_and(|line| line.is_empty());
    Some(
        first.start..if ends_in_newline {
            last.start.max(first.end)
        } else {
            last.end
        },
    )
}

fn split(source: &str) -> Vec<Part<'_>> {
    // Inside `\Q`, a part would mean something else on its own.
    let Some(syntax) = Syntax::parse(source)
        .ok()
        .filter(|_| !source.contains(r"\Q"))
    else {
        return Vec::new();
    };
    let tokens: Vec<Range<usize>> = Token::ALL
        .iter()
        .flat_map(|token| source.match_indices(token.text()))
        .map(|(at, text)| at..at + text.len())
        .collect();
    let cuts = syntax
        .items()
        .iter()
        .flat_map(|item| [item.span.start, item.span.end])
        .chain([source.len()]);
    let mut parts: Vec<Part<'_>> = Vec::new();
    let mut start = 0;
    for cut in cuts.filter(|cut| {
        !tokens
            .iter()
            .any(|token| token.start < *cut && *cut < token.end)
    }) {
        // A cut inside a group leaves a start that does not parse, so groups stay whole.
        let Some(piece) = source
            .get(start..cut)
            .filter(|piece| !piece.is_empty())
            .and_then(|piece| Syntax::parse(piece).ok())
        else {
            continue;
        };
        let kind = match piece.items() {
            [item] => kind_of(item),
            _ => PartKind::Other,
        };
        match parts.last_mut() {
            Some(last) if last.kind == PartKind::Word && kind == PartKind::Word => {
                last.source = &source[start - last.source.len()..cut]
            }
            _ => parts.push(Part {
                source: &source[start..cut],
                kind,
            }),
        }
        start = cut;
    }
    parts
}

fn kind_of(item: &Item) -> PartKind {
    match item.literal() {
        Some('\n') => PartKind::Newline,
        Some(character) if character.is_alphanumeric() => PartKind::Word,
        _ if item.is_assertion() => PartKind::Assertion,
        _ => PartKind::Other,
    }
}

fn join(parts: &[Part<'_>]) -> String {
    parts.iter().map(|part| part.source).collect()
}

impl Refitter<'_> {
    /// Each actual line keeps an old line that fits it whole, or else refits the next unused one.
    fn lines(&self, old: Vec<&[Part<'_>]>, region: &[u8]) -> String {
        let actual: Vec<&[u8]> = region.split(|byte| *byte == b'\n').collect();
        let compile = |parts: &[Part<'_>]| {
            Pattern::new(
                &self
                    .writer
                    .fill(&format!(r"{}\A(?:{})\z", self.flags, join(parts))),
            )
            .ok()
        };
        let mut unused: Vec<(&[Part<'_>], Option<Pattern>)> = old
            .into_iter()
            .map(|parts| (parts, compile(parts)))
            .collect();
        let mut take_fitting = |line: &[u8]| {
            let fitting = unused.iter().position(|(_, whole)| {
                whole
                    .as_ref()
                    .is_some_and(|whole| whole.find(&Haystack::new(line)).is_some())
            })?;
            Some(join(unused.remove(fitting).0))
        };
        let kept: Vec<Option<String>> = actual.iter().map(|line| take_fitting(line)).collect();
        let mut unused = unused.into_iter().map(|(parts, _)| parts);
        let lines = kept.into_iter().zip(actual).map(|(kept, line)| {
            kept.unwrap_or_else(|| self.fit(unused.next().unwrap_or_default(), line))
        });
        lines.collect::<Vec<_>>().join(r"\n")
    }

    /// Keeps the longest run of parts that is found in `text`, and fits the rest on either side of it.
    fn fit(&self, parts: &[Part<'_>], text: &[u8]) -> String {
        let splits_word = |at: usize| {
            at > 0
                && text.get(at - 1..=at).is_some_and(|pair| {
                    pair.iter()
                        .all(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
                })
        };
        let mut best: Option<(Range<usize>, Range<usize>)> = None;
        let mut start = 0;
        while start < parts.len() {
            let found = (start + 1..=parts.len()).map_while(|end| {
                Some((
                    start..end,
                    self.writer
                        .find(&format!("{}{}", self.flags, join(&parts[start..end])), text)?,
                ))
            });
            let usable = found
                .filter(|(_, found)| {
                    !found.is_empty() && !splits_word(found.start) && !splits_word(found.end)
                })
                .last();
            start = usable.as_ref().map_or(start + 1, |(run, _)| run.end);
            best = best
                .into_iter()
                .chain(usable)
                .min_by_key(|(run, _)| std::cmp::Reverse(join(&parts[run.clone()]).len()));
        }
        match best {
            Some((run, found)) => {
                self.fit(&parts[..run.start], &text[..found.start])
                    + &join(&parts[run.clone()])
                    + &self.fit(&parts[run.end..], &text[found.end..])
            }
            None => self.writer.pattern(text),
        }
    }
}
