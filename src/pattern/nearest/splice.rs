//! A path through the graph, as changes to the text.

use std::ops::Range;

use super::Repair;
use super::automaton::{Automaton, StateId};
use super::characters::Neighbour;
use super::graph::{Action, Mode, Move, Node};
use super::search::Path;
use crate::pattern::reading::placeholder::placeholder;

/// Puts `text` in the place of `range`.
#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: Vec<u8>,
    /// The parts of `text` that are only an example of what the pattern allows. In order.
    pub placeholders: Vec<Placeholder>,
    /// Whether it adds or removes whole lines, as opposed to changing part of one.
    pub is_whole_lines: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placeholder {
    pub range: Range<usize>,
    /// Such as `40 hex digits`.
    pub words: String,
}

impl Placeholder {
    /// For when its text is put after this many bytes.
    pub fn shifted(&self, by: usize) -> Self {
        Self {
            range: self.range.start + by..self.range.end + by,
            words: self.words.clone(),
        }
    }
}

/// `splices` are in order, and do not overlap.
pub fn apply_splices(text: &[u8], splices: &[Splice]) -> Vec<u8> {
    let mut changed = Vec::with_capacity(text.len());
    let mut copied = 0;
    for splice in splices {
        changed.extend(&text[copied..splice.range.start]);
        changed.extend(&splice.text);
        copied = splice.range.end;
    }
    changed.extend(&text[copied..]);
    changed
}

pub fn indentation(line: &[u8]) -> &[u8] {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    &line[..line.iter().take_while(is_blank).count()]
}

impl Splice {
    /// Gives a single missing line the indentation of another line.
    pub(super) fn indent_like(&mut self, line: &[u8]) {
        let is_one_line = !self.text.trim_ascii_end().contains(&b'\n');
        if !self.is_whole_lines || !self.range.is_empty() || !is_one_line {
            return;
        }
        let first_placeholder = self.placeholders.first().map(|one| one.range.start);
        let old = indentation(&self.text[..first_placeholder.unwrap_or(self.text.len())]).len();
        let new = indentation(line);
        self.text.splice(..old, new.iter().copied());
        for Placeholder { range, .. } in &mut self.placeholders {
            *range = range.start - old + new.len()..range.end - old + new.len();
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Keeps,
    EditsLine,
    AddsLine,
    RemovesLine,
}

/// One move, with what it does to the text.
struct Step {
    /// What it passes in the text.
    range: Range<usize>,
    /// What it adds to the repair.
    text: Vec<u8>,
    effect: Effect,
    /// The wildcard that this text is for.
    wildcard: Option<usize>,
    /// The part of the pattern that this text is for.
    span: Option<Range<usize>>,
}

/// `None` if the path changes nothing.
pub fn repair_along(path: &Path, automaton: &Automaton<'_>, text: &[u8]) -> Option<Repair> {
    let mut steps = Vec::new();
    for pair in path.moves.windows(2) {
        push_steps(&mut steps, pair[0].to, &pair[1], automaton, text);
    }
    let marker = marker(&steps, automaton)?;
    widen_edits_in_wildcards(&mut steps);
    let mut splices = Vec::new();
    for run in steps.chunk_by(|one, next| one.effect == next.effect) {
        if run[0].effect != Effect::Keeps {
            push_splice(&mut splices, splice_of(run, automaton), text);
        }
    }
    Some(Repair {
        splices,
        marker,
        matched: path.moves.first()?.to.offset..path.moves.last()?.to.offset,
        cost: path.cost,
    })
}

/// What is added to a text that lacks its last line end becomes a part of the last line, or takes
/// its place if that line is gone.
fn push_splice(splices: &mut Vec<Splice>, mut splice: Splice, text: &[u8]) {
    let start = splice.range.start;
    if !Neighbour::before(text, start).bounds_line() {
        splice.is_whole_lines = false;
        let ends_here = |last: &&mut Splice| last.is_whole_lines && last.range.end == start;
        if let Some(last) = splices.last_mut().filter(ends_here) {
            let shift = last.text.len();
            last.placeholders
                .extend(splice.placeholders.iter().map(|one| one.shifted(shift)));
            last.text.extend(splice.text);
            return;
        }
    }
    splices.push(splice);
}

fn push_steps(steps: &mut Vec<Step>, from: Node, last: &Move, automaton: &Automaton, text: &[u8]) {
    let range = from.offset..last.to.offset;
    let effect = match (last.action, last.to.mode) {
        (Action::Copy, _) => Effect::Keeps,
        (_, Mode::Inserting | Mode::Deleting) => Effect::EditsLine,
        (_, Mode::ExtraLine) => Effect::RemovesLine,
        // The end of a missing line leads back to copying.
        (_, Mode::MissingLine | Mode::Copying) => Effect::AddsLine,
    };
    let step = |text: Vec<u8>, wildcard: Option<usize>, span: Option<Range<usize>>| Step {
        range: range.clone(),
        wildcard: wildcard.filter(|_| text != b"\n"),
        text,
        effect,
        span,
    };
    let matching = |text: Vec<u8>, id: StateId| {
        let state = automaton.state(id);
        step(text, state.wildcard, Some(state.span.clone()))
    };
    if let Action::Insert { skipped, .. } | Action::Accept { skipped, .. } = last.action
        && skipped.is_some()
    {
        steps.push(step(Vec::new(), skipped, None));
    }
    match last.action {
        Action::Copy => steps.push(matching(text[range.clone()].to_vec(), last.to.state)),
        Action::Delete => steps.push(step(Vec::new(), None, None)),
        Action::Insert {
            first, character, ..
        } => {
            steps.push(matching(character.to_string().into_bytes(), first));
            for id in (last.to.state..first).rev() {
                let plainest = automaton.state(id).characters.samples()[0];
                steps.push(matching(plainest.to_string().into_bytes(), id));
            }
        }
        Action::Accept { adds_line_end, .. } if adds_line_end => {
            steps.push(step(b"\n".to_vec(), None, None));
        }
        Action::Accept { .. } | Action::Start => {}
    }
}

/// What the first edit makes up, or else what the pattern wants in the place of what it deletes.
fn marker(steps: &[Step], automaton: &Automaton<'_>) -> Option<Range<usize>> {
    let first = steps.iter().position(|step| step.effect != Effect::Keeps)?;
    let edit = steps[first..].iter();
    let edit = edit.take_while(|step| step.effect != Effect::Keeps);
    let made_up = edit.filter_map(|step| step.span.clone());
    let covering = made_up.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
    let next = || steps[first..].iter().find_map(|step| step.span.clone());
    Some(covering.or_else(next).unwrap_or(automaton.end_span.clone()))
}

/// A short id should read `‹40 hex digits›`, and not as itself with 33 more digits. So if an edit
/// touches the text for a wildcard, all of that text becomes part of the edit.
fn widen_edits_in_wildcards(steps: &mut [Step]) {
    let is_word = |step: &Step| step.text.first().is_some_and(u8::is_ascii_alphanumeric);
    let mut start = 0;
    while start < steps.len() {
        let wildcard = steps[start].wildcard;
        if wildcard.is_none() {
            start += 1;
            continue;
        }
        let is_deletion = |step: &Step| step.effect == Effect::EditsLine && step.span.is_none();
        let belongs = |step: &&Step| step.wildcard == wildcard || is_deletion(step);
        let length = steps[start..].iter().take_while(belongs).count();

        let run = &mut steps[start..start + length];
        let is_edited = run.iter().any(|step| step.effect == Effect::EditsLine);
        // Free text before a wrong word is not itself in question.
        let is_one_word = run.iter().all(|step| is_deletion(step) || is_word(step));
        let is_made_up = |step: &Step| step.effect == Effect::EditsLine && !is_deletion(step);
        if run.iter().any(is_made_up) || (is_edited && is_one_word) {
            for step in run.iter_mut().filter(|step| step.effect == Effect::Keeps) {
                step.effect = Effect::EditsLine;
            }
        }
        start += length;
    }
}

/// `steps` is not empty, and all of them have the same effect.
fn splice_of(steps: &[Step], automaton: &Automaton<'_>) -> Splice {
    let range = steps[0].range.start..steps[steps.len() - 1].range.end;

    let mut splice = Splice {
        is_whole_lines: steps[0].effect != Effect::EditsLine,
        range,
        text: Vec::new(),
        placeholders: Vec::new(),
    };
    let adds_something = |step: &&Step| !step.text.is_empty() || step.wildcard.is_some();
    let adding: Vec<&Step> = steps.iter().filter(adds_something).collect();
    for run in adding.chunk_by(|one, next| one.wildcard == next.wildcard) {
        let start = splice.text.len();
        splice.text.extend(run.iter().flat_map(|step| &step.text));
        if let Some(wildcard) = run[0].wildcard.map(|index| &automaton.wildcards[index]) {
            splice.placeholders.push(Placeholder {
                range: start..splice.text.len(),
                words: placeholder(wildcard.class, wildcard.bounds),
            });
        }
    }
    splice
}
