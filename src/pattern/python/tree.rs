//! A parsed pattern, with its flags already applied.

use regex_syntax::hir::ClassBytes;

pub enum Node {
    Class(ClassBytes),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Capture(usize, Box<Node>),
    Atomic(Box<Node>),
    Look(Look, Box<Node>),
    Repeat(Repeat, Box<Node>),
    Reference {
        group: usize,
        width: Width,
        ignores_case: bool,
    },
    /// The first branch if the group has matched, and otherwise the second.
    Conditional(usize, Box<[Node; 2]>),
}

pub enum Anchor {
    Start,
    End,
    WordBoundary,
    NoWordBoundary,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub is_behind: bool,
    pub is_negated: bool,
}

pub struct Repeat {
    pub min: u64,
    pub max: Option<u64>,
    pub greed: Greed,
}

#[derive(PartialEq)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

/// How many bytes a node can match. `u64::MAX` stands for any number.
#[derive(Clone, Copy)]
pub struct Width {
    pub min: u64,
    pub max: u64,
}

impl Width {
    fn exactly(bytes: u64) -> Self {
        Self {
            min: bytes,
            max: bytes,
        }
    }

    fn then(self, other: Self) -> Self {
        Self {
            min: self.min.saturating_add(other.min),
            max: self.max.saturating_add(other.max),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }
}

impl Node {
    pub fn children(&self) -> &[Node] {
        match self {
            Self::Class(_) | Self::Anchor(_) | Self::Reference { .. } => &[],
            Self::Sequence(nodes) | Self::Choice(nodes) => nodes,
            Self::Conditional(_, branches) => &branches[..],
            Self::Capture(_, body)
            | Self::Atomic(body)
            | Self::Look(_, body)
            | Self::Repeat(_, body) => std::slice::from_ref(body),
        }
    }

    /// Whether the node or anything inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.contains(test))
    }

    pub fn width(&self) -> Width {
        let empty = Width::exactly(0);
        let widths = self.children().iter().map(Self::width);
        match self {
            Self::Class(_) => Width::exactly(1),
            Self::Anchor(_) | Self::Look(..) => empty,
            Self::Reference { width, .. } => *width,
            Self::Sequence(_) | Self::Capture(..) | Self::Atomic(_) => {
                widths.fold(empty, Width::then)
            }
            Self::Choice(_) | Self::Conditional(..) => widths.reduce(Width::or).unwrap_or(empty),
            Self::Repeat(repeat, body) => {
                let Width { min, max } = body.width();
                Width {
                    min: min.saturating_mul(repeat.min),
                    max: max.saturating_mul(repeat.max.unwrap_or(u64::MAX)),
                }
            }
        }
    }
}
