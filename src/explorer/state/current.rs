//! The selected case together with its result, and the questions that are asked about the two.

use std::sync::Arc;

use super::{Entry, Item, ResultDetails, State};
use crate::case::{Case, Expectation, Place, Step};
use crate::disk::{Change, Node, Tree, TreePath};
use crate::format::FindingKind;
use crate::observation::{Halt, Snapshots};
use crate::run::CaseResult;
use crate::verdict::{Explanation, FailedStep};

#[derive(Clone, Copy)]
pub struct CurrentCase<'a> {
    pub state: &'a State,
    pub entry: &'a Entry,
    /// As it was when it ran, if it has.
    pub case: &'a Case,
    pub details: Option<&'a Arc<ResultDetails>>,
}

impl<'a> CurrentCase<'a> {
    pub(super) fn of(state: &'a State) -> Option<Self> {
        let entry = state.list.current()?;
        let details = state.details();
        let case = match details {
            Some(details) => &details.result.case,
            None => &entry.loaded.as_ref()?.case,
        };
        Some(Self {
            state,
            entry,
            case,
            details,
        })
    }

    pub fn result(self) -> Option<&'a CaseResult> {
        Some(&self.details?.result)
    }

    pub fn snapshots(self) -> Option<&'a Snapshots> {
        self.result()?.observation.snapshots.as_ref()
    }

    pub fn home(self) -> Option<&'a Snapshots> {
        self.result()?.observation.home.as_ref()
    }

    /// What was at a path of the home before the shown step, and after it.
    pub fn home_around_shown_step(self, path: &TreePath) -> [Option<Node>; 2] {
        let step = self.state.shown_step();
        [step.saturating_sub(1), step].map(|steps| self.home()?.after(steps).get(path).cloned())
    }

    pub fn expectation(self, place: &Place) -> Option<&'a Expectation> {
        if self.has_lines() {
            return self.case.expectation_at(place);
        }
        self.case
            .expectations
            .iter()
            .find(|one| one.place == *place)
    }

    /// One for each expectation, if the case was judged.
    pub fn explanations(self) -> &'a [Explanation] {
        self.result()
            .map_or(&[], |result| &result.evidence().explanations)
    }

    pub fn explanation(self, place: &Place) -> Option<&'a Explanation> {
        self.result()?.evidence().at(place)
    }

    /// The first failed expectation about this path.
    pub fn failure_about(self, path: &TreePath) -> Option<&'a Explanation> {
        self.explanations().iter().find(|explanation| {
            let outcome = &explanation.outcome;
            !outcome.holds && self.paths_of(&outcome.expectation).any(|own| own == path)
        })
    }

    /// The same, if it was judged at the shown step.
    pub fn shown_failure_about(self, path: &TreePath) -> Option<&'a Explanation> {
        self.failure_about(path)
            .filter(|failure| self.is_judged_now(&failure.outcome.expectation))
    }

    /// Whether the files are shown as this expectation saw them.
    pub fn is_judged_now(self, expectation: &Expectation) -> bool {
        let judged_after = expectation
            .step()
            .map_or(self.state.steps_run(), |step| step + 1);
        judged_after == self.state.shown_step()
    }

    /// Why the case did not run to its end, unless its errors say that already.
    pub fn halt(self) -> Option<&'a Halt> {
        let halt = self.result()?.observation.halt.as_ref()?;
        let is_said = *halt == Halt::Broken && self.case.is_broken();
        (!is_said).then_some(halt)
    }

    pub fn failed_step(self) -> Option<&'a FailedStep> {
        self.result()?.evidence().failed_step.as_ref()
    }

    /// The indices of the findings that do not repeat one of the case's errors.
    pub fn listed_findings(self) -> Vec<usize> {
        let findings = self.entry.findings();
        let is_listed = |index: &usize| !matches!(findings[*index].kind, FindingKind::Broken(_));
        (0..findings.len()).filter(is_listed).collect()
    }

    /// The working directory after this many steps, as far as it is known.
    pub fn tree_after(self, steps: usize) -> Tree {
        if let Some(snapshots) = self.snapshots() {
            return snapshots.after(steps);
        }
        let mut tree = self.case.initial_tree.clone();
        // Without snapshots, all that is known is what the expectations read at the end.
        if let Some(result) = self.result()
            && steps > 0
            && steps == result.observation.steps.len()
        {
            for (probe, node) in &result.observation.readings {
                let path = probe.path.clone();
                match node {
                    _ if path.is_root() => {}
                    Some(node) => tree.insert(path, node.clone()),
                    None => tree.apply(&[Change { path, node: None }]),
                }
            }
        }
        tree
    }

    pub fn is_folder(self, item: &Item) -> bool {
        let node = match item {
            Item::Path(path) => {
                // A folder that was removed is still listed.
                let shown = self.state.shown_step();
                let mut steps = [shown, shown.saturating_sub(1), 0].into_iter();
                let own = steps.find_map(|step| self.tree_after(step).get(path).cloned());
                own.or_else(|| self.state.reference_node(path))
            }
            Item::FixturePath(path) => self.fixture_node(path).cloned(),
            Item::HomePath(path) => {
                let [before, after] = self.home_around_shown_step(path);
                after.or(before)
            }
            _ => None,
        };
        node == Some(Node::Folder)
    }

    pub fn fixture_node(self, path: &TreePath) -> Option<&'a Node> {
        self.case.fixture.as_ref()?.files.get(path)
    }

    /// On one line, and without the binary. Empty if there is no such step.
    pub fn step_summary(self, step: usize) -> String {
        self.case
            .steps
            .get(step)
            .map(Step::summary)
            .unwrap_or_default()
    }

    /// Empty if there is no such step.
    pub fn arguments(self, step: usize) -> &'a [String] {
        self.case.steps.get(step).map_or(&[], |one| one.arguments())
    }
}
