//! The reference's output and files beside the user's, for whatever is selected.

mod files;
mod output;
mod sides;
mod words;

pub use self::files::{Standing, reference_paths};
use self::sides::{Focus, Sides};
pub use self::words::{offer, status_rows};
use super::LowerPanes;
use crate::case::{Expectation, Place, Rule, Scope};
use crate::compare::{Aspect, Pair};
use crate::explorer::state::{CurrentCase, Item, ReferenceStatus, ResultDetails};
use crate::text::line_number;
use crate::verdict::Actual;

/// Indices into the pairs of a comparison.
const REFERENCE: usize = 0;
const YOURS: usize = 1;

/// The current case, with the reference's result for it.
#[derive(Clone, Copy)]
struct Compared<'a> {
    current: CurrentCase<'a>,
    reference: &'a ResultDetails,
    /// `None` if the user has no result to compare with.
    pair: Option<&'a Pair>,
    is_wide: bool,
}

/// `None` unless the reference is shown, has run, and has a counterpart of the selection.
pub fn lower(current: CurrentCase<'_>, is_wide: bool) -> Option<LowerPanes> {
    let ReferenceStatus::Ready(result) = current.state.reference_status() else {
        return None;
    };
    let compared = Compared {
        current,
        reference: &result.run.details,
        pair: result.pair.as_ref(),
        is_wide,
    };
    let sides = match current.state.selected_item() {
        None | Some(Item::Overview | Item::Fold(_)) => compared.whole_case(),
        Some(Item::Expectation(place)) => compared.expectation(current.expectation(place)?),
        Some(Item::Halt | Item::Cause) => compared.ending(),
        Some(Item::Step(step)) => compared.step(*step, None),
        Some(Item::Line { stream, range }) => compared.line(*stream, range.start)?,
        Some(Item::Path(path)) => compared.selected_path(path),
        Some(Item::FixturePath(_) | Item::Error(_) | Item::Finding(_) | Item::Difference(_)) => {
            return None;
        }
    };
    Some(sides.into_panes())
}

impl<'a> Compared<'a> {
    fn details(self, side: usize) -> &'a ResultDetails {
        match self.current.details {
            Some(yours) if side == YOURS => yours,
            _ => self.reference,
        }
    }

    /// Empty but for their titles, or for the reason why only the reference is shown.
    fn sides(self, subject: &str) -> Sides {
        match self.pair {
            Some(_) => Sides::both(subject, self.is_wide),
            None => Sides::reference_alone(subject, words::why_yours_is_missing(self.current)),
        }
    }

    /// Every difference or, if there is none, all that the steps printed.
    fn whole_case(self) -> Sides {
        let differences = self.pair.map_or(&[][..], |pair| &pair.differences);
        if differences.is_empty() {
            return self.all_steps();
        }
        let mut sides = self.sides("every difference");
        let (files, others): (Vec<_>, Vec<_>) = differences
            .iter()
            .partition(|one| matches!(one.aspect, Aspect::File { .. }));
        for difference in others {
            sides.push_difference(&difference.aspect.to_string(), difference, None);
        }
        if !files.is_empty()
            && let Some(files) = self.pair.and_then(|pair| pair.files_after(None))
        {
            files::push_differences(&mut sides, &files, &files.differing_paths());
        }
        sides.open_at_top();
        sides
    }

    fn expectation(self, expectation: &Expectation) -> Sides {
        let focus = self.focus_on(&expectation.place);
        match (&expectation.rule, expectation.scope) {
            (Rule::ExitCode { .. }, Scope::Run) => self.ending(),
            (Rule::Output { stream, .. }, Scope::Run) => self.stream(*stream, focus),
            (rule, Scope::Run) => self.path_of(rule, None, focus),
            (Rule::ExitCode { .. } | Rule::Output { .. }, Scope::Step(step)) => {
                self.step(step, None)
            }
            (rule, Scope::Step(step)) => self.path_of(rule, Some(step + 1), focus),
        }
    }

    fn path_of(self, rule: &Rule, steps: Option<usize>, focus: Option<Focus>) -> Sides {
        match rule.path() {
            Some(path) => self.path(path, steps, focus),
            None => self.whole_case(),
        }
    }

    /// The line on which the expectation's pattern matches, on whichever side it does.
    fn focus_on(self, place: &Place) -> Option<Focus> {
        [REFERENCE, YOURS].into_iter().find_map(|side| {
            let details = self.details(side);
            let outcome = &details.result.evidence().at(place)?.outcome;
            let Actual::Match { span } = &outcome.actual else {
                return None;
            };
            let expectation = &outcome.expectation;
            let text = match expectation.rule.stream() {
                Some(stream) => details.transcript().text_in(expectation.scope, stream),
                None => details.result.observation.content(expectation)?.clone(),
            };
            let line = line_number(&text, span.start.min(text.len()));
            Some(Focus { side, line })
        })
    }
}
