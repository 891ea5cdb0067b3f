//! The reference's files beside the user's.

use ratatui::text::Span;

use super::output::push_same_at;
use super::sides::{Counterpart, Focus, Sides};
use super::{Compared, words};
use crate::case::is_git_internal;
use crate::compare::PairedFiles;
use crate::disk::{Node, Tree, TreePath};
use crate::explorer::panes::node::push_node;
use crate::explorer::panes::{Document, diff, span};
use crate::explorer::state::{CurrentCase, ReferenceStatus, ResultDetails, State};
use crate::explorer::theme;
use crate::text::count;

/// A list of differences stops at whichever of these comes first, so that no key has to wait.
const MOST_LISTED_FILES: usize = 50;
const MOST_LISTED_ROWS: usize = 2000;

/// A path that the Files pane lists or marks because of the reference.
pub struct ReferencePath {
    pub path: TreePath,
    /// What the reference has there, or else what the user has.
    pub node: Node,
    pub standing: Standing,
}

/// From the least to the most notable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The reference has it, and nothing is known of the user's.
    NotCompared,
    Differs,
}

impl Standing {
    pub fn sign(self) -> Span<'static> {
        match self {
            Self::NotCompared => span(" ref", theme::FAINT),
            Self::Differs => span(" ≠", theme::BAD),
        }
    }
}

/// The step after which files are compared. At the user's last step that is `None`, which means
/// the end of each run, since the reference may have gone further.
fn compared_step(state: &State) -> Option<usize> {
    state.is_stepped_back().then(|| state.shown_step())
}

fn tree_after(details: &ResultDetails, steps: Option<usize>) -> Tree {
    let observation = &details.result.observation;
    match (&observation.snapshots, steps) {
        (Some(snapshots), Some(steps)) => snapshots.after(steps),
        _ => observation.last_tree(),
    }
}

/// Empty unless the reference is shown.
pub fn reference_paths(current: CurrentCase<'_>) -> Vec<ReferencePath> {
    let state = current.state;
    let pair = match state.reference_status() {
        ReferenceStatus::Ready(result) => result.pair.as_ref(),
        // The files of the last run stay listed meanwhile, so that a selection among them stays.
        ReferenceStatus::Waiting => None,
        _ => return Vec::new(),
    };
    let Some(run) = state.reference.last_run(&current.entry.name) else {
        return Vec::new();
    };
    let steps = compared_step(state);
    let files = pair.and_then(|pair| pair.files_after(steps));
    let mut paths = Vec::new();
    for (path, node) in tree_after(&run.details, steps).iter() {
        let is_compared = files.as_ref().is_some_and(|files| files.knows(path));
        if !is_compared && !is_git_internal(path) {
            paths.push(ReferencePath {
                path: path.clone(),
                node: node.clone(),
                standing: Standing::NotCompared,
            });
        }
    }
    let Some(files) = files else {
        return paths;
    };
    for path in files.differing_paths() {
        let [reference, yours] = files.nodes(&path);
        if let Some(node) = reference.or(yours).cloned() {
            let standing = Standing::Differs;
            paths.push(ReferencePath {
                path,
                node,
                standing,
            });
        }
    }
    paths
}

impl Compared<'_> {
    pub(super) fn selected_path(self, path: &TreePath) -> Sides {
        let steps = compared_step(self.current.state);
        let failure = self.current.failure_about(path).filter(|_| steps.is_none());
        let focus = failure.and_then(|one| self.focus_on(&one.outcome.expectation.place));
        self.path(path, steps, focus)
    }

    /// After this many steps, or with `None` at the end.
    pub(super) fn path(self, path: &TreePath, steps: Option<usize>, at: Option<Focus>) -> Sides {
        let subject = match steps {
            None => path.to_string(),
            Some(0) => format!("{path} at the start"),
            Some(step) => format!("{path} after step {step}"),
        };
        let files = self.pair.and_then(|pair| pair.files_after(steps));
        let Some(files) = files.filter(|files| files.knows(path)) else {
            let reason = self.why_not_compared(path);
            let mut sides = Sides::reference_alone(self.counterpart, &subject, reason);
            let tree = tree_after(self.reference, steps);
            push_same_at(&mut sides, at, |document, _| {
                push_content(document, tree.get(path));
            });
            return sides;
        };
        let nodes = files.nodes(path);
        let push_whole = |document: &mut Document, side| push_content(document, nodes[side]);
        let difference = files.difference(path, diff::TIME_LIMIT);
        let mut inside = Vec::new();
        if nodes.contains(&Some(&Node::Folder)) {
            inside = files.differing_paths();
            inside.retain(|other| other != path && other.below(path).is_some());
        }
        if difference.is_none() && inside.is_empty() {
            let mut sides = self.sides(&self.same(&subject));
            push_same_at(&mut sides, at, push_whole);
            return sides;
        }
        let mut sides = self.sides(&subject);
        if steps.is_none() {
            self.push_parting(&mut sides);
        }
        match &difference {
            Some(_) if self.current.state.options.is_raw => sides.push_each(push_whole),
            Some(difference) => sides.push_difference("", difference, at),
            None => {}
        }
        push_differences(&mut sides, &files, &inside);
        sides
    }

    fn why_not_compared(self, path: &TreePath) -> String {
        if self.pair.is_none() {
            words::why_yours_is_missing(self.current)
        } else if self.counterpart == Counterpart::Earlier && !is_git_internal(path) {
            "One of the two results kept only the files that the case checks.".to_owned()
        } else if self.reference.result.observation.snapshots.is_none() {
            "The reference did not run, so there is nothing to compare.".to_owned()
        } else if is_git_internal(path) {
            "Git's internal files are not compared.".to_owned()
        } else {
            words::only_checked_files_were_kept()
        }
    }
}

fn push_content(document: &mut Document, node: Option<&Node>) {
    match node {
        Some(node) => push_node(document, node),
        None => document.push_prose("It is not there.", theme::FAINT),
    }
}

/// Each under its path. A folder is left out if its content says as much.
pub fn push_differences(sides: &mut Sides, files: &PairedFiles<'_>, paths: &[TreePath]) {
    let mut listed = 0;
    for (index, path) in paths.iter().enumerate() {
        if listed == MOST_LISTED_FILES || sides.row_count() > MOST_LISTED_ROWS {
            let rest = count(paths.len() - index, "more path");
            sides.push_heading(&match sides.counterpart {
                Counterpart::Reference => format!("⋯ {rest}, marked ≠ in Files"),
                Counterpart::Earlier => format!("⋯ {rest}"),
            });
            return;
        }
        let nodes = files.nodes(path);
        let is_lone_folder = nodes.contains(&None) && nodes.contains(&Some(&Node::Folder));
        let next = paths.get(index + 1);
        if is_lone_folder && next.is_some_and(|next| next.below(path).is_some()) {
            continue;
        }
        if let Some(difference) = files.difference(path, diff::TIME_LIMIT) {
            sides.push_difference(&path.to_string(), &difference, None);
            listed += 1;
        }
    }
}
