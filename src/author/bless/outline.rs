//! A pattern taken apart into its anchors, its lines, and the parts that can be kept or dropped.

use std::ops::Range;

use crate::case::Token;
use crate::pattern::{self, Item, LONG_SOURCE, Syntax};

pub struct Outline<'a> {
    pub source: &'a str,
    /// Such as `(?i)`, which every part is read under.
    pub flags: &'a str,
    /// The assertions at the start, such as `^`.
    pub opening: String,
    /// What lies between the anchors, split at each `\n`. Never empty.
    pub lines: Vec<Vec<Part<'a>>>,
    pub closing: String,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub source: &'a str,
    pub kind: PartKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PartKind {
    /// Letters and digits that match only themselves.
    Word,
    /// Any other character that matches only itself.
    Sign(char),
    Assertion,
    /// A class, a repeat, a group or a token.
    Wildcard,
}

impl<'a> Outline<'a> {
    /// `None` if the pattern cannot be taken apart.
    pub fn of(source: &'a str) -> Option<Self> {
        // Inside `\Q`, a part would mean something else on its own.
        if source.len() > LONG_SOURCE || source.contains(r"\Q") {
            return None;
        }
        let (flags, body) = source.split_at(length_of_flags(source));
        let parts = split(body)?;
        let is_assertion = |part: &&Part<'_>| part.kind == PartKind::Assertion;
        let is_opening =
            |part: &&Part<'_>| is_assertion(part) && !["$", r"\z"].contains(&part.source);
        let (opening, rest) = parts.split_at(parts.iter().take_while(is_opening).count());
        let closing_count = rest.iter().rev().take_while(is_assertion).count();
        let (middle, closing) = rest.split_at(rest.len() - closing_count);
        let lines = middle.split(|part| part.kind == PartKind::Sign('\n'));
        Some(Self {
            source,
            flags,
            opening: join(opening),
            lines: lines.map(<[Part<'_>]>::to_vec).collect(),
            closing: join(closing),
        })
    }

    /// Whether it describes the text from its first character to its last.
    pub fn is_for_whole_text(&self) -> bool {
        let is_multi_line = self.flags.contains('m');
        let starts_text = self.opening == r"\A" || (self.opening == "^" && !is_multi_line);
        let ends_text = self.closing == r"\z" || (self.closing == "$" && !is_multi_line);
        starts_text && ends_text && !self.lacks_multi_line_flag()
    }

    /// Whether it is of the form `^ok$`, which is nearly always meant for one line.
    pub fn lacks_multi_line_flag(&self) -> bool {
        let is_one_line = matches!(&self.lines[..], [only] if !only.is_empty());
        self.opening == "^" && self.closing == "$" && !self.flags.contains('m') && is_one_line
    }

    /// Whether a wildcard in it can skip whole lines, as in `(?s)first.*second`.
    pub fn skips_lines(&self) -> bool {
        let parts = self.lines.iter().flatten();
        let mut wildcards = parts.filter(|part| part.kind == PartKind::Wildcard);
        wildcards.any(|part| {
            let alone = format!(r"{}\A(?:{})\z", self.flags, part.source);
            let is_group_of_lines = part.source.starts_with('(') && part.source.contains(r"\n)");
            is_group_of_lines || pattern::find(&alone, b"a\nb\n").is_some()
        })
    }

    pub fn wildcard_count(&self) -> usize {
        let parts = self.lines.iter().flatten();
        parts.filter(|part| part.kind == PartKind::Wildcard).count()
    }

    /// Whether it has a group or skips lines. Fitting would drop such parts too readily.
    pub fn is_intricate(&self) -> bool {
        let mut parts = self.lines.iter().flatten();
        parts.any(|part| part.source.starts_with('(')) || self.skips_lines()
    }

    /// The same flags and anchors around another body.
    pub fn with_body(&self, body: &str) -> String {
        format!("{}{}{body}{}", self.flags, self.opening, self.closing)
    }
}

pub fn join(parts: &[Part<'_>]) -> String {
    parts.iter().map(|part| part.source).collect()
}

pub fn has_wildcard(parts: &[Part<'_>]) -> bool {
    parts.iter().any(|part| part.kind == PartKind::Wildcard)
}

fn length_of_flags(source: &str) -> usize {
    let mut rest = source;
    while let Some(inside) = rest.strip_prefix("(?")
        && let Some(after) = inside
            .trim_start_matches(['i', 'm', 's', 'U', '-'])
            .strip_prefix(')')
    {
        rest = after;
    }
    source.len() - rest.len()
}

fn split(source: &str) -> Option<Vec<Part<'_>>> {
    let mut parts: Vec<Part<'_>> = Vec::new();
    let mut start = 0;
    for end in possible_cuts(source)? {
        if end <= start {
            continue;
        }
        // A cut inside a group leaves a start that does not parse, so groups stay whole.
        let Ok(syntax) = Syntax::parse(&source[start..end]) else {
            continue;
        };
        let kind = match syntax.items() {
            [item] => kind_of(item),
            _ => PartKind::Wildcard,
        };
        let continues_word = |last: &mut Part<'_>| kind == PartKind::Word && last.kind == kind;
        let word_so_far = parts
            .pop_if(continues_word)
            .map_or(0, |word| word.source.len());
        let source = &source[start - word_so_far..end];
        parts.push(Part { source, kind });
        start = end;
    }
    Some(parts)
}

/// The ends of the pattern's items, but for those inside a token.
fn possible_cuts(source: &str) -> Option<Vec<usize>> {
    let syntax = Syntax::parse(source).ok()?;
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for token in Token::ALL {
        let found = source.match_indices(token.text());
        tokens.extend(found.map(|(start, text)| start..start + text.len()));
    }
    let items = syntax.items().iter();
    let mut cuts: Vec<usize> = items
        .flat_map(|item| [item.span.start, item.span.end])
        .collect();
    cuts.retain(|cut| {
        !tokens
            .iter()
            .any(|token| token.start < *cut && *cut < token.end)
    });
    cuts.push(source.len());
    Some(cuts)
}

fn kind_of(item: &Item) -> PartKind {
    match item.literal() {
        Some(character) if character.is_alphanumeric() => PartKind::Word,
        Some(character) => PartKind::Sign(character),
        None if item.is_assertion() => PartKind::Assertion,
        None => PartKind::Wildcard,
    }
}
