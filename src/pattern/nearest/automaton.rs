//! A pattern as states that each stand for one character, and know where they are in the source.

use std::ops::Range;

use foldhash::HashSet;
use regex_syntax::hir::{Hir, Look, LookSet};

use super::characters::{Characters, Neighbour};
use super::costs;
use crate::pattern::Syntax;
use crate::pattern::syntax::{Bounds, Item, Kind};

const MOST_NODES: usize = 200_000;
/// Optional parts in a row make the number of transitions grow with its square.
const MOST_TRANSITION_STEPS: usize = 500_000;

pub type StateId = u32;
/// The state in which no character has been matched yet.
pub const START: StateId = 0;

pub struct Automaton<'a> {
    states: Vec<State>,
    pub wildcards: Vec<Wildcard<'a>>,
    pub has_word_assertions: bool,
    /// The pattern's last item.
    pub end_span: Range<usize>,
}

/// The place just after one character of the pattern.
pub struct State {
    pub characters: Characters,
    pub span: Range<usize>,
    /// An index into the wildcards.
    pub wildcard: Option<usize>,
    /// What it costs to make this character up.
    pub cost: u32,
    /// The last state of the word, or of the counted class, that this is in. The states of a word
    /// are numbered downwards.
    pub word_end: StateId,
    /// Whether that word is an id, such as a commit's.
    pub is_in_id: bool,
    /// How many characters a match needs after this one, at the least.
    pub remaining: u32,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Copy)]
pub struct Transition {
    /// `None` ends the match.
    pub to: Option<StateId>,
    pub looks: LookSet,
    /// A wildcard such as `.*` that is passed without any text for it.
    pub skipped: Option<usize>,
}

/// A class that leaves the text free, and how often it repeats.
pub struct Wildcard<'a> {
    pub class: &'a Hir,
    pub bounds: Bounds,
}

impl<'a> Automaton<'a> {
    /// `None` if the pattern is too large.
    pub fn of(syntax: &'a Syntax) -> Option<Self> {
        let mut builder = Builder::default();
        // The first state is the start, which no transition leads to.
        builder.state(Characters::One('\n'), 0..0, 0, ACCEPT)?;
        let first = builder.item(&syntax.root, ACCEPT)?;
        builder.states[START as usize].remaining = builder.remaining[first];
        builder.successors[START as usize] = first;

        builder.connect()?;
        let last = syntax.items().last().unwrap_or(&syntax.root);
        Some(Self {
            has_word_assertions: builder.has_word_assertions,
            states: builder.states,
            wildcards: builder.wildcards,
            end_span: last.span.clone(),
        })
    }

    pub fn state(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }
}

type NodeId = usize;
const ACCEPT: NodeId = 0;

/// Thompson's construction. Only the states are kept, with transitions for all that lies between.
#[derive(Clone, Copy)]
enum Node {
    Accept,
    State(StateId),
    Fork(NodeId, NodeId),
    Assertion(Look, NodeId),
    Skip { wildcard: usize, next: NodeId },
}

/// Builds from the end of the pattern, so that each part is given the node that follows it.
struct Builder<'a> {
    nodes: Vec<Node>,
    /// For each node, how many characters a match needs from there on.
    remaining: Vec<u32>,
    states: Vec<State>,
    /// For each state, the node that follows it.
    successors: Vec<NodeId>,
    wildcards: Vec<Wildcard<'a>>,
    has_word_assertions: bool,
}

impl Default for Builder<'_> {
    fn default() -> Self {
        Self {
            nodes: vec![Node::Accept],
            remaining: vec![0],
            states: Vec::new(),
            successors: Vec::new(),
            wildcards: Vec::new(),
            has_word_assertions: false,
        }
    }
}

impl<'a> Builder<'a> {
    fn push(&mut self, node: Node) -> Option<NodeId> {
        let remaining = match node {
            Node::Accept => 0,
            Node::State(id) => self.states[id as usize].remaining + 1,
            Node::Fork(one, other) => self.remaining[one].min(self.remaining[other]),
            Node::Assertion(_, next) | Node::Skip { next, .. } => self.remaining[next],
        };
        self.nodes.push(node);
        self.remaining.push(remaining);
        (self.nodes.len() <= MOST_NODES).then(|| self.nodes.len() - 1)
    }

    fn state(
        &mut self,
        characters: Characters,
        span: Range<usize>,
        cost: u32,
        next: NodeId,
    ) -> Option<NodeId> {
        let id = StateId::try_from(self.states.len()).ok()?;
        self.states.push(State {
            characters,
            span,
            wildcard: None,
            cost,
            word_end: id,
            is_in_id: false,
            remaining: self.remaining[next],
            transitions: Vec::new(),
        });
        self.successors.push(next);
        self.push(Node::State(id))
    }

    fn item(&mut self, item: &'a Item, next: NodeId) -> Option<NodeId> {
        match &item.kind {
            Kind::Literal { .. } => self.literals(std::slice::from_ref(item), next),
            Kind::Text(_) => None,
            Kind::Class(class) => self.class(class, &item.span, Bounds::between(1, 1), next),
            Kind::Assertion(look) => {
                self.has_word_assertions |= LookSet::singleton(*look).contains_word();
                self.push(Node::Assertion(*look, next))
            }
            Kind::Sequence(items) => self.sequence(items, next),
            Kind::Alternation(branches) => self.alternation(branches, next),
            Kind::Repeat {
                item: inner,
                bounds,
                ..
            } => match &inner.kind {
                Kind::Class(class) => self.class(class, &item.span, *bounds, next),
                _ => self.repeat(*bounds, next, &mut |builder, next| {
                    builder.item(inner, next)
                }),
            },
        }
    }

    fn sequence(&mut self, items: &'a [Item], mut next: NodeId) -> Option<NodeId> {
        let words = items.chunk_by(|one, other| is_in_word(one) && is_in_word(other));
        for word in words.rev() {
            next = match word {
                [only] => self.item(only, next)?,
                _ => self.literals(word, next)?,
            };
        }
        Some(next)
    }

    /// A word, or one sign.
    fn literals(&mut self, items: &[Item], mut next: NodeId) -> Option<NodeId> {
        let word: String = items.iter().filter_map(Item::literal).collect();
        let cost = if items.iter().all(is_in_word) {
            costs::of_word(items.len()).div_ceil(u32::try_from(items.len()).ok()?)
        } else {
            costs::INSERT_SIGN
        };
        let last = self.states.len();
        for item in items.iter().rev() {
            if let Kind::Literal { character, hir } = &item.kind {
                let characters = Characters::of_literal(*character, hir);
                next = self.state(characters, item.span.clone(), cost, next)?;
            }
        }
        self.join_states(last, costs::is_id(word.as_bytes()));
        Some(next)
    }

    /// Makes one word of the states that were made from `last` on.
    fn join_states(&mut self, last: usize, is_id: bool) {
        for state in &mut self.states[last..] {
            state.word_end = last as StateId;
            state.is_in_id = is_id;
        }
    }

    fn alternation(&mut self, branches: &'a [Item], next: NodeId) -> Option<NodeId> {
        let (last, earlier) = branches.split_last()?;
        let mut entry = self.item(last, next)?;
        for branch in earlier.iter().rev() {
            let first = self.item(branch, next)?;
            entry = self.push(Node::Fork(first, entry))?;
        }
        Some(entry)
    }

    fn class(
        &mut self,
        class: &'a Hir,
        span: &Range<usize>,
        bounds: Bounds,
        mut next: NodeId,
    ) -> Option<NodeId> {
        let characters = Characters::of_class(class);
        let wildcard = characters.is_free().then_some(self.wildcards.len());
        if let Some(wildcard) = wildcard {
            self.wildcards.push(Wildcard { class, bounds });
            // An optional sign or word is not worth a placeholder, but `.*` is.
            if bounds.min == 0 && bounds.max.is_none() && characters.contains('x') {
                next = self.push(Node::Skip { wildcard, next })?;
            }
        }
        let cost = match wildcard {
            Some(_) => costs::INSERT_WILDCARD.div_ceil(bounds.min.max(1)),
            None => costs::INSERT_SIGN,
        };
        let entry = self.repeat(bounds, next, &mut |builder, next| {
            let node = builder.state(characters.clone(), span.clone(), cost, next)?;
            builder.states.last_mut()?.wildcard = wildcard;
            Some(node)
        })?;
        let required = bounds.min as usize;
        let is_id = characters.contains('a') && required >= costs::SHORTEST_ID;
        self.join_states(self.states.len() - required, is_id);
        Some(entry)
    }

    /// `build` makes one copy. The required copies are made last.
    fn repeat(
        &mut self,
        bounds: Bounds,
        exit: NodeId,
        build: &mut dyn FnMut(&mut Self, NodeId) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let mut next = exit;
        if let Some(max) = bounds.max {
            for _ in bounds.min..max {
                let copy = build(self, next)?;
                next = self.push(Node::Fork(exit, copy))?;
            }
        } else {
            next = self.push(Node::Fork(exit, exit))?;
            let body = build(self, next)?;
            self.nodes[next] = Node::Fork(exit, body);
        }
        for _ in 0..bounds.min {
            next = build(self, next)?;
        }
        Some(next)
    }

    /// Gives each state its transitions.
    fn connect(&mut self) -> Option<()> {
        let mut steps_left = MOST_TRANSITION_STEPS;
        let mut seen = HashSet::default();
        let mut pending = Vec::new();
        for (state, successor) in self.states.iter_mut().zip(&self.successors) {
            seen.clear();
            pending.push((*successor, LookSet::empty(), None));
            while let Some((node, looks, skipped)) = pending.pop() {
                steps_left = steps_left.checked_sub(1)?;
                if !seen.insert((node, looks.bits)) {
                    continue;
                }
                let mut end_at = |to| state.transitions.push(Transition { to, looks, skipped });
                match self.nodes[node] {
                    Node::Accept => end_at(None),
                    Node::State(id) => end_at(Some(id)),
                    Node::Fork(first, second) => {
                        pending.extend([(second, looks, skipped), (first, looks, skipped)]);
                    }
                    Node::Assertion(look, next) => {
                        pending.push((next, looks.insert(look), skipped))
                    }
                    Node::Skip { wildcard, next } => {
                        let had_no_text = Some(wildcard).filter(|one| Some(*one) != state.wildcard);
                        pending.push((next, looks, skipped.or(had_no_text)));
                    }
                }
            }
        }
        Some(())
    }
}

fn is_in_word(item: &Item) -> bool {
    item.literal().is_some_and(|c| Neighbour::of(c).is_word())
}
