//! Words for a pattern that would otherwise read as blank, such as `(?m) +$`. Nothing is left out.

use regex_syntax::hir::Look;

use super::harmless;
use super::part::Run;
use super::placeholder::{ANY_TEXT, placeholder, times};
use crate::pattern::syntax::{Bounds, Item, Kind};

pub fn words(item: &Item) -> String {
    let items = item.sequence();
    let [first, inner @ .., last] = items else {
        return sequence(items);
    };
    match (first.look(), last.look()) {
        (Some(Look::StartLF), Some(Look::EndLF)) if inner.is_empty() => "an empty line".to_owned(),
        (Some(Look::StartLF), Some(Look::EndLF)) => format!("a line of {}", sequence(inner)),
        (Some(Look::Start), Some(Look::End)) if inner.is_empty() => "nothing".to_owned(),
        (Some(Look::Start), Some(Look::End)) => match sequence(inner) {
            words if words == ANY_TEXT => words,
            words => format!("only {words}"),
        },
        _ => sequence(items),
    }
}

fn sequence(items: &[Item]) -> String {
    if items.is_empty() {
        return ANY_TEXT.to_owned();
    }
    let is_visible = |item: &Item| item.literal().is_some_and(|c| !c.is_whitespace());
    let belong_together = |one: &Item, next: &Item| {
        let is_repeated = one.literal().is_some() && one.literal() == next.literal();
        is_repeated || (is_visible(one) && is_visible(next))
    };
    let steps: Vec<String> = items.chunk_by(belong_together).map(step).collect();
    steps.join(", then ")
}

/// For one item, or for literal characters that belong together.
fn step(items: &[Item]) -> String {
    let item = &items[0];
    match &item.kind {
        Kind::Literal { character, hir } if character.is_whitespace() => {
            let count = u32::try_from(items.len()).unwrap_or(u32::MAX);
            placeholder(hir, Bounds::between(count, count))
        }
        Kind::Literal { .. } => quoted(&items.iter().filter_map(Item::literal).collect::<String>()),
        Kind::Text(text) => quoted(&text.characters),
        Kind::Class(class) => placeholder(class, Bounds::between(1, 1)),
        Kind::Assertion(look) => assertion(*look).to_owned(),
        Kind::Sequence(inner) => sequence(inner),
        Kind::Alternation(branches) => {
            let branches: Vec<String> = branches.iter().map(words).collect();
            branches.join(" | ")
        }
        Kind::Repeat {
            item: inner,
            bounds,
            ..
        } => match Run::of(item) {
            Some(run) => run.words(),
            None => format!("{}: {}", times(*bounds), words(inner)),
        },
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", harmless(text))
}

fn assertion(look: Look) -> &'static str {
    match look {
        Look::Start => "the start",
        Look::End => "the end",
        Look::StartLF => "the start of a line",
        Look::EndLF => "the end of a line",
        Look::WordAscii => "the edge of a word",
        _ => "no edge of a word",
    }
}
