//! The reference's output and files beside the user's, for whatever is selected. A case's earlier
//! result is shown in the same way, in the place of the reference's.

mod files;
mod output;
mod sides;
mod words;

pub use self::files::{Standing, reference_paths};
use self::sides::{Counterpart, Focus, Sides};
pub use self::words::{offer, status_rows};
use super::LowerPanes;
use crate::case::{Expectation, Place, Scope};
use crate::compare::{Aspect, Pair};
use crate::explorer::state::{CurrentCase, Item, ReferenceStatus, ResultDetails};
use crate::observation::Sight;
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
    counterpart: Counterpart,
    /// `None` if the user has no result to compare with.
    pair: Option<&'a Pair>,
    is_wide: bool,
}

/// `None` unless one of the two is shown, is ready, and has a counterpart of the selection.
pub fn lower(current: CurrentCase<'_>, is_wide: bool) -> Option<LowerPanes> {
    let state = current.state;
    let (counterpart, reference, pair) = match state.reference_status() {
        ReferenceStatus::Ready(result) => (
            Counterpart::Reference,
            &result.run.details,
            result.pair.as_ref(),
        ),
        ReferenceStatus::Hidden if state.earlier_view.is_shown => {
            let comparison = state.earlier_comparison()?;
            (
                Counterpart::Earlier,
                &comparison.earlier,
                Some(&comparison.pair),
            )
        }
        _ => return None,
    };
    let compared = Compared {
        current,
        reference,
        counterpart,
        pair,
        is_wide,
    };
    let item = current.state.selected_item();
    let sides = if current.state.is_stepped_back() && is_about_the_end(item) {
        compared.at_shown_step(item)?
    } else {
        compared.selected(item)?
    };
    Some(sides.into_panes())
}

/// Whether the item has no way of its own to follow the shown step.
fn is_about_the_end(item: Option<&Item>) -> bool {
    item.is_none_or(|item| {
        matches!(
            item,
            Item::Expectation(_) | Item::Halt | Item::FailedStep | Item::Fold(_) | Item::Overview
        )
    })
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
            Some(_) => Sides::both(self.counterpart, subject, self.is_wide),
            None => Sides::reference_alone(
                self.counterpart,
                subject,
                words::why_yours_is_missing(self.current),
            ),
        }
    }

    fn selected(self, item: Option<&Item>) -> Option<Sides> {
        let Some(item) = item else {
            return Some(self.whole_case());
        };
        match item {
            Item::Overview | Item::Fold(_) => Some(self.whole_case()),
            Item::Expectation(place) => Some(self.expectation(self.current.expectation(place)?)),
            Item::Halt
                if self.current.has_lines()
                    && let Some(step) = self.current.halted_step() =>
            {
                Some(self.step(step, None))
            }
            Item::Halt | Item::FailedStep => Some(self.ending()),
            Item::Step(step) => Some(self.step(*step, None)),
            Item::Line { stream, range } => self.line(*stream, range.start),
            Item::Path(path) => Some(self.selected_path(path)),
            Item::FixturePath(_)
            | Item::HomePath(_)
            | Item::Error(_)
            | Item::Finding(_)
            | Item::Difference(_) => None,
        }
    }

    /// An expectation's file after that step, or else what the step printed.
    fn at_shown_step(self, item: Option<&Item>) -> Option<Sides> {
        if let Some(Item::Expectation(place)) = item
            && let Some(path) = self.current.expectation(place)?.rule.path()
        {
            return Some(self.selected_path(path));
        }
        let step = self.current.state.shown_step().checked_sub(1)?;
        Some(self.step(step, None))
    }

    /// Every difference or, if there is none, all that the steps printed.
    fn whole_case(self) -> Sides {
        let differences = self.pair.map_or(&[][..], |pair| &pair.differences);
        if differences.is_empty() {
            return self.all_steps();
        }
        let mut sides = self.sides("every difference");
        for difference in differences {
            if !matches!(difference.aspect, Aspect::File { .. }) {
                sides.push_difference(
                    &difference.aspect.name_in(self.current.case.format),
                    difference,
                    None,
                );
            }
        }
        if let Some(files) = self.pair.and_then(|pair| pair.files_after(None)) {
            files::push_differences(&mut sides, &files, &files.differing_paths());
        }
        sides.open_at(0);
        sides
    }

    fn expectation(self, expectation: &Expectation) -> Sides {
        let focus = self.focus_on(&expectation.place);
        let rule = &expectation.rule;
        if let Scope::Step(own) = expectation.scope
            && self.current.has_lines()
        {
            let observation = &self.details(YOURS).result.observation;
            let actual = self
                .current
                .sights(expectation)
                .first()
                .and_then(Sight::path);
            return match actual {
                Some(path) => self.path(path, Some(own + 1), focus),
                None => self.step(observation.step_behind(expectation).unwrap_or(own), None),
            };
        }
        match (expectation.scope, rule.path(), rule.stream()) {
            (Scope::Run, Some(path), _) => self.path(path, None, focus),
            (Scope::Run, None, Some(stream)) => self.stream(stream, focus),
            (Scope::Run, None, None) => self.ending(),
            (Scope::Step(step), Some(path), _) => self.path(path, Some(step + 1), focus),
            (Scope::Step(step), None, _) => self.step(step, None),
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
