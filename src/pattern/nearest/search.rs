//! Dijkstra's algorithm, with limits on its work.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::beam::Beam;
use super::characters::{Neighbour, character_at};
use super::graph::{Action, Graph, Mode, Move, Node};
use crate::pattern::TimeLimit;

pub const MOST_VISITS: usize = 400_000;
const USUAL_VISITS_PER_BYTE: usize = 4;
const VISITS_BETWEEN_TIME_CHECKS: usize = 4096;

pub struct Path {
    /// From a start to the end of the match.
    pub moves: Vec<Move>,
    pub cost: u32,
}

type VisitId = u32;

/// The cheapest way to a node that was known when it was found. There are many, so it is small.
#[derive(Clone, Copy)]
struct Visit {
    node: PackedNode,
    total: u32,
    /// A start has itself here.
    previous: VisitId,
    /// Which of the moves from the previous node led here.
    move_index: u32,
    is_superseded: bool,
}

#[derive(Default)]
struct Search {
    visits: Vec<Visit>,
    cheapest: HashMap<PackedNode, VisitId>,
    queue: BinaryHeap<Reverse<(u32, VisitId)>>,
    /// Visits that cost as much as the current one, and so need no sorting.
    next: Vec<VisitId>,
    /// The cheapest end of a match so far.
    accepted: Option<Visit>,
}

/// A match may start in the editable part of the text, at its very start, or at `likely_start`.
pub fn shortest_path(graph: &Graph<'_>, likely_start: usize, time: &TimeLimit<'_>) -> Option<Path> {
    let mut search = Search::from_starts(graph, likely_start);
    let mut beam = Beam::new(graph.automaton);
    let mut moves = Vec::new();
    let mut expanded: usize = 0;
    while let Some(id) = search.pop() {
        let visit = search.visits[id as usize];
        if !search.is_promising(visit.total) {
            break;
        }
        let node = visit.node.unpack();
        if beam.leaves_out(node, visit.total) {
            continue;
        }
        expanded += 1;
        let is_late = expanded.is_multiple_of(VISITS_BETWEEN_TIME_CHECKS) && time.check().is_err();
        if is_late || search.visits.len() > MOST_VISITS {
            return None;
        }
        graph.push_moves(node, &mut moves);
        for (one, move_index) in moves.drain(..).zip(0..) {
            search.reach(&one, visit.total, id, move_index);
        }
    }
    search.path_to(search.accepted?, graph)
}

impl Search {
    fn from_starts(graph: &Graph<'_>, likely_start: usize) -> Self {
        let editable = &graph.costs.editable;
        let mut search = Self::default();
        search
            .cheapest
            .reserve(editable.len() * USUAL_VISITS_PER_BYTE);
        let after = |offset: &usize| Some(offset + character_at(graph.text, *offset)?.length);
        let offsets = std::iter::successors(Some(editable.start), after);
        let offsets = offsets.take_while(|offset| *offset <= editable.end);
        for offset in offsets.chain([0, likely_start]) {
            if let Some(start) = graph.start_at(offset) {
                search.reach(&start, 0, search.visits.len() as VisitId, 0);
            }
        }
        // In a tie, the earlier place in the text wins.
        search.next.reverse();
        search
    }

    fn is_promising(&self, total: u32) -> bool {
        self.accepted.is_none_or(|best| total < best.total)
    }

    fn reach(&mut self, last: &Move, so_far: u32, previous: VisitId, move_index: u32) {
        let visit = Visit {
            node: PackedNode::of(last.to),
            total: so_far.saturating_add(last.cost),
            previous,
            move_index,
            is_superseded: false,
        };
        if !self.is_promising(visit.total) {
            return;
        }
        if matches!(last.action, Action::Accept { .. }) {
            self.accepted = Some(visit);
            return;
        }
        let id = self.visits.len() as VisitId;
        let cheapest = self.cheapest.entry(visit.node).or_insert(id);
        if let Some(known) = self.visits.get_mut(*cheapest as usize) {
            if known.total <= visit.total {
                return;
            }
            known.is_superseded = true;
            *cheapest = id;
        }
        self.visits.push(visit);
        if last.cost == 0 {
            self.next.push(id);
        } else {
            self.queue.push(Reverse((visit.total, id)));
        }
    }

    fn pop(&mut self) -> Option<VisitId> {
        loop {
            let id = match self.next.pop() {
                Some(id) => id,
                None => self.queue.pop()?.0.1,
            };
            if !self.visits[id as usize].is_superseded {
                return Some(id);
            }
        }
    }

    fn path_to(&self, end: Visit, graph: &Graph<'_>) -> Option<Path> {
        let mut path = Vec::new();
        let mut moves = Vec::new();
        let mut visit = end;
        loop {
            let id = visit.previous;
            let previous = self.visits[id as usize];
            let from = previous.node.unpack();
            graph.push_moves(from, &mut moves);
            path.push(moves.drain(..).nth(visit.move_index as usize)?);
            if previous.previous == id {
                path.push(graph.start_at(from.offset)?);
                break;
            }
            visit = previous;
        }
        path.reverse();
        Some(Path {
            moves: path,
            cost: end.total,
        })
    }
}

/// A node in one word, which is far quicker to hash and to compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PackedNode(u64);

impl PackedNode {
    /// The offset has 32 bits and the state 24. Texts and automata are smaller than that.
    fn of(node: Node) -> Self {
        let rest = node.state << 8 | (node.mode as u32) << 4 | node.before as u32;
        Self((node.offset as u64) << 32 | u64::from(rest))
    }

    fn unpack(self) -> Node {
        Node {
            offset: (self.0 >> 32) as usize,
            state: self.0 as u32 >> 8,
            mode: Mode::ALL[(self.0 >> 4 & 0xf) as usize],
            before: Neighbour::ALL[(self.0 & 0xf) as usize],
        }
    }
}
