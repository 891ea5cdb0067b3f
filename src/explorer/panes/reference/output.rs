//! What the reference printed and how its steps ended, beside the user's.

use super::sides::{Counterpart, Focus, Sides};
use super::{Compared, REFERENCE, YOURS};
use crate::case::Stream;
use crate::compare::{Aspect, Difference};
use crate::explorer::panes::text::TextBlock;
use crate::explorer::panes::{Document, Row, span};
use crate::explorer::theme;
use crate::text::line_number;

/// A line of one of a step's streams.
#[derive(Clone, Copy)]
pub struct StepLine {
    stream: Stream,
    focus: Focus,
}

impl<'a> Compared<'a> {
    fn steps_run(self, side: usize) -> usize {
        self.details(side).steps.len()
    }

    fn difference(self, aspect: &Aspect) -> Option<&'a Difference> {
        self.pair?.difference(aspect)
    }

    /// The step at which the two runs part, or else the last.
    pub(super) fn ending(self) -> Sides {
        let parting = self.pair.and_then(|pair| pair.first_other_exit());
        let last = self.steps_run(REFERENCE).saturating_sub(1);
        self.step(parting.unwrap_or(last), None)
    }

    /// The step in which the user's binary printed the line at this offset of the transcript.
    pub(super) fn line(self, stream: Stream, offset: usize) -> Option<Sides> {
        let transcript = self.current.details?.transcript();
        let step = transcript.step_at(stream, offset)?;
        let start = transcript.part(stream, step).start;
        let line = line_number(
            &transcript.text(stream)[start..],
            offset.checked_sub(start)?,
        );
        let focus = Focus { side: YOURS, line };
        Some(self.step(step, Some(StepLine { stream, focus })))
    }

    /// `step` counts from 0.
    pub(super) fn step(self, step: usize, selected: Option<StepLine>) -> Sides {
        let steps = self.current.case.steps.len();
        let mut sides = self.sides(&format!("step {} of {steps}", step + 1));
        self.push_step(&mut sides, step, selected);
        sides
    }

    pub(super) fn all_steps(self) -> Sides {
        let subject = match self.pair {
            Some(_) => "no difference",
            None => "every step",
        };
        let mut sides = self.sides(subject);
        for step in 0..self.steps_run(REFERENCE) {
            self.push_step(&mut sides, step, None);
        }
        sides
    }

    fn push_step(self, sides: &mut Sides, step: usize, selected: Option<StepLine>) {
        let command = Row::new(self.current.step_summary(step), theme::STRONG);
        sides.push(&command.with_gutter(span(format!("{} ", step + 1), theme::ACCENT)));
        match self.difference(&Aspect::Exit { step }) {
            Some(exits) => sides.push_difference("", exits, None),
            None => sides.push_heading(&self.common_ending(step)),
        }
        for stream in [Stream::Stderr, Stream::Stdout] {
            let line = selected.filter(|line| line.stream == stream);
            self.push_step_output(sides, step, stream, line.map(|line| line.focus));
        }
    }

    fn common_ending(self, step: usize) -> String {
        let subject = if self.pair.is_some() { "Both" } else { "It" };
        match self.reference.result.observation.steps.get(step) {
            Some(result) if result.exit.is_none() => "The step was cut short.".to_owned(),
            Some(result) => format!("{subject} {}.", result.ending()),
            None => "The step never ran.".to_owned(),
        }
    }

    fn push_step_output(self, sides: &mut Sides, step: usize, stream: Stream, at: Option<Focus>) {
        let name = self.current.case.format.name_of(stream);
        let lines_of = |side: usize| Some(&self.details(side).steps.get(step)?[stream]);
        let push_lines = |document: &mut Document, side: usize| {
            if let Some(lines) = lines_of(side) {
                document.push_text(TextBlock::output(self.current.state, lines));
            }
        };
        match self.difference(&Aspect::Output { step, stream }) {
            Some(_) if self.current.state.options.is_raw => {
                sides.push_heading(name);
                sides.push_each(push_lines);
            }
            Some(difference) => sides.push_difference(name, difference, at),
            None if lines_of(REFERENCE).is_none_or(|lines| lines.len() == 0) => {}
            None => {
                sides.push_heading(&self.same(name));
                push_same_at(sides, at, push_lines);
            }
        }
    }

    /// All that the steps printed to one stream, as patterns see it.
    pub(super) fn stream(self, stream: Stream, focus: Option<Focus>) -> Sides {
        let push_lines = |document: &mut Document, side: usize| {
            let lines = &self.details(side).streams[stream];
            document.push_text(TextBlock::output(self.current.state, lines));
            if lines.len() == 0 {
                document.push_prose("(no output)", theme::FAINT);
            }
        };
        let diff = self.pair.and_then(|pair| pair.streams[stream].as_ref());
        let mut sides = match diff {
            Some(_) => self.sides(&stream.to_string()),
            None => self.sides(&self.same(&stream.to_string())),
        };
        self.push_parting(&mut sides);
        match diff {
            Some(_) if self.current.state.options.is_raw => sides.push_each(push_lines),
            Some(diff) => sides.push_diff(diff, focus),
            None => push_same_at(&mut sides, focus, push_lines),
        }
        sides
    }

    /// The name of something that does not differ, or that has nothing to differ from.
    pub(super) fn same(self, name: &str) -> String {
        match self.pair {
            Some(_) => format!("{name}, the same in both"),
            None => name.to_owned(),
        }
    }

    /// Says so if one side ran more steps, since that explains much of what differs at the end.
    pub(super) fn push_parting(self, sides: &mut Sides) {
        let [reference, yours] = [REFERENCE, YOURS].map(|side| self.steps_run(side));
        if reference != yours {
            sides.push_note(&match self.counterpart {
                Counterpart::Reference => {
                    format!("Yours ended at step {yours}, and the reference at step {reference}.")
                }
                Counterpart::Earlier => {
                    format!("It now ends at step {yours}, and ended at step {reference} before.")
                }
            });
        }
    }
}

/// Pushes a text that both sides have, and opens the panes on the focus.
pub fn push_same_at(sides: &mut Sides, focus: Option<Focus>, push: impl Fn(&mut Document, usize)) {
    if let Some(focus) = focus {
        let first_row = sides.row_count();
        sides.open_at(first_row + focus.line - 1);
    }
    sides.push_same(push);
}
