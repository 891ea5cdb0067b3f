//! A parsed pattern, whose parts remember where they stand in the source.

use std::ops::Range;

use regex_syntax::hir::{Hir, Look, Repetition};

use super::{PatternError, parse, reach};

#[derive(Clone, Debug)]
pub struct Syntax {
    pub(super) root: Item,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub span: Range<usize>,
    pub(super) kind: Kind,
    pub(super) height: usize,
    /// The largest product of nested counts, which Go limits.
    pub(super) copies: u32,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    /// The `Hir` differs from the character under `(?i)`.
    Literal(char, Hir),
    Class(Hir),
    Assertion(Look),
    Sequence(Vec<Item>),
    Choice(Vec<Item>),
    Repeat {
        item: Box<Item>,
        min: u32,
        max: Option<u32>,
        greedy: bool,
    },
}

impl Syntax {
    pub fn parse(source: &str) -> Result<Self, PatternError> {
        Ok(Self {
            root: parse::parse(source)?,
        })
    }

    /// The items that must match one after another.
    pub fn items(&self) -> &[Item] {
        self.root.sequence()
    }

    /// Whether no text at all can fail it.
    pub fn matches_every_text(&self) -> bool {
        let hir = self.root.to_hir();
        hir.properties().minimum_len() == Some(0) && reach::some_text(&hir, false) == Some(false)
    }

    /// Whether no text at all can satisfy it, as with `a^b`.
    pub fn matches_no_text(&self) -> bool {
        let hir = self.root.to_hir();
        let plainly_possible =
            hir.properties().look_set().is_empty() && hir.properties().minimum_len().is_some();
        !plainly_possible && reach::some_text(&hir, true) == Some(false)
    }

    /// Whether it is tied to both ends of the whole text, yet cannot match a line end.
    pub fn spans_one_unended_line(&self) -> bool {
        let hir = self.root.to_hir();
        let properties = hir.properties();
        properties.look_set_prefix().contains(Look::Start)
            && properties.look_set_suffix().contains(Look::End)
            && properties.maximum_len() != Some(0)
            && !reach::character_ranges(&hir)
                .into_iter()
                .any(|(low, high)| (low..=high).contains(&'\n'))
    }
}

impl Item {
    pub(super) fn new(kind: Kind, span: Range<usize>) -> Self {
        let (height, copies) = match &kind {
            Kind::Sequence(items) | Kind::Choice(items) => {
                items.iter().fold((0, 1), |(height, copies), item| {
                    (item.height.max(height), item.copies.max(copies))
                })
            }
            Kind::Repeat {
                item, max: Some(0), ..
            } => (item.height, 1),
            Kind::Repeat { item, min, max, .. } => (
                item.height,
                item.copies.saturating_mul(max.unwrap_or(*min).max(1)),
            ),
            _ => (0, 1),
        };
        Self {
            span,
            kind,
            height: height + 1,
            copies,
        }
    }

    pub fn literal(&self) -> Option<char> {
        match self.kind {
            Kind::Literal(character, _) => Some(character),
            _ => None,
        }
    }

    pub fn is_assertion(&self) -> bool {
        matches!(self.kind, Kind::Assertion(_))
    }

    pub(super) fn sequence(&self) -> &[Self] {
        match &self.kind {
            Kind::Sequence(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn to_hir(&self) -> Hir {
        match &self.kind {
            Kind::Literal(_, hir) | Kind::Class(hir) => hir.clone(),
            Kind::Assertion(look) => Hir::look(*look),
            Kind::Sequence(items) => Hir::concat(items.iter().map(Self::to_hir).collect()),
            Kind::Choice(items) => Hir::alternation(items.iter().map(Self::to_hir).collect()),
            Kind::Repeat {
                item,
                min,
                max,
                greedy,
            } => Hir::repetition(Repetition {
                min: *min,
                max: *max,
                greedy: *greedy,
                sub: Box::new(item.to_hir()),
            }),
        }
    }
}
