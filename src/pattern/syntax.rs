//! A parsed pattern, whose parts remember where they stand in the source.

use std::ops::Range;

use regex_syntax::hir::{Hir, Look, Repetition};

use super::{PatternError, class, long, parse, reachability};

#[derive(Clone, Debug)]
pub struct Syntax {
    pub(super) root: Item,
}

/// A node of the syntax tree.
#[derive(Clone, Debug)]
pub struct Item {
    pub span: Range<usize>,
    pub(super) kind: Kind,
    /// How many levels the tree has from here down, which Go limits.
    pub(super) depth: usize,
    /// The largest product of nested counts, which Go limits. For `(a{10}){20}` it is 200.
    pub(super) repeat_count: u32,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Literal {
        character: char,
        /// Under `(?i)`, this also matches the character's other cases.
        hir: Hir,
    },
    /// Only a long pattern has these.
    Text(long::Text),
    Class(Hir),
    Assertion(Look),
    Sequence(Vec<Item>),
    Alternation(Vec<Item>),
    Repeat {
        item: Box<Item>,
        bounds: Bounds,
        greedy: bool,
    },
}

/// How often an item may repeat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: u32,
    pub max: Option<u32>,
}

impl Syntax {
    pub fn parse(source: &str) -> Result<Self, PatternError> {
        let root = parse::parse(source)?;
        Ok(Self { root })
    }

    /// The items that must match one after another.
    pub fn items(&self) -> &[Item] {
        self.root.sequence()
    }

    /// Whether it is known to match every text, as `.*` does.
    pub fn matches_every_text(&self) -> bool {
        let hir = self.root.to_hir();
        let may_match_empty_text = hir.properties().minimum_len() == Some(0);
        may_match_empty_text && reachability::can_miss(&hir) == Some(false)
    }

    /// Whether it is known to match no text, as with `a^b`.
    pub fn matches_no_text(&self) -> bool {
        let hir = self.root.to_hir();
        let properties = hir.properties();
        // Only an assertion or an empty class can make a match impossible.
        let has_assertion = !properties.look_set().is_empty();
        let has_empty_class = properties.minimum_len().is_none();
        (has_assertion || has_empty_class) && reachability::can_match(&hir) == Some(false)
    }

    /// Whether it is anchored to both ends of the text.
    pub fn is_for_whole_text(&self) -> bool {
        let items = self.items();
        items.first().and_then(Item::look) == Some(Look::Start)
            && items.last().and_then(Item::look) == Some(Look::End)
    }

    /// Whether it is anchored to both ends of the text but cannot match a newline, like `^ok$`.
    /// Such a pattern fails on any output that ends its line.
    pub fn spans_one_unended_line(&self) -> bool {
        let hir = self.root.to_hir();
        let properties = hir.properties();
        let is_anchored = properties.look_set_prefix().contains(Look::Start)
            && properties.look_set_suffix().contains(Look::End);
        let wants_empty_text = properties.maximum_len() == Some(0);
        if !is_anchored || wants_empty_text {
            return false;
        }
        let ranges = class::character_ranges(&hir);
        !ranges.iter().any(|range| range.contains(&'\n'))
    }
}

impl Item {
    pub(super) fn new(kind: Kind, span: Range<usize>) -> Self {
        let child_depths = kind.children().iter().map(|child| child.depth);
        Self {
            span,
            depth: child_depths.max().unwrap_or(0) + 1,
            repeat_count: kind.repeat_count(),
            kind,
        }
    }

    pub fn literal(&self) -> Option<char> {
        match self.kind {
            Kind::Literal { character, .. } => Some(character),
            _ => None,
        }
    }

    pub fn is_assertion(&self) -> bool {
        matches!(self.kind, Kind::Assertion(_))
    }

    pub(super) fn look(&self) -> Option<Look> {
        match self.kind {
            Kind::Assertion(look) => Some(look),
            _ => None,
        }
    }

    /// The items of a sequence. Anything else is a sequence of one.
    pub(super) fn sequence(&self) -> &[Self] {
        match &self.kind {
            Kind::Sequence(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The branches of an alternation. Anything else has itself as its only branch.
    pub(super) fn branches(&self) -> &[Self] {
        match &self.kind {
            Kind::Alternation(branches) => branches,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn to_hir(&self) -> Hir {
        match &self.kind {
            Kind::Literal { hir, .. } | Kind::Class(hir) => hir.clone(),
            Kind::Text(text) => Hir::literal(text.characters.as_bytes()),
            Kind::Assertion(look) => Hir::look(*look),
            Kind::Sequence(items) => Hir::concat(items.iter().map(Self::to_hir).collect()),
            Kind::Alternation(items) => Hir::alternation(items.iter().map(Self::to_hir).collect()),
            Kind::Repeat {
                item,
                bounds,
                greedy,
            } => Hir::repetition(Repetition {
                min: bounds.min,
                max: bounds.max,
                greedy: *greedy,
                sub: Box::new(item.to_hir()),
            }),
        }
    }
}

impl Kind {
    pub(super) fn children(&self) -> &[Item] {
        match self {
            Self::Sequence(items) | Self::Alternation(items) => items,
            Self::Repeat { item, .. } => std::slice::from_ref(item),
            Self::Literal { .. } | Self::Text(_) | Self::Class(_) | Self::Assertion(_) => &[],
        }
    }

    fn repeat_count(&self) -> u32 {
        let child_counts = self.children().iter().map(|child| child.repeat_count);
        let inner = child_counts.max().unwrap_or(1);
        match self {
            // Go does not count what is inside `{0}`.
            Self::Repeat { bounds, .. } if bounds.max == Some(0) => 1,
            Self::Repeat { bounds, .. } => {
                let own = bounds.max.unwrap_or(bounds.min).max(1);
                inner.saturating_mul(own)
            }
            _ => inner,
        }
    }
}

impl Bounds {
    pub fn at_least(min: u32) -> Self {
        Self { min, max: None }
    }

    pub fn between(min: u32, max: u32) -> Self {
        Self {
            min,
            max: Some(max),
        }
    }
}
