//! Questions about the lines of a script.

use crate::case::{Action, Case, Condition, Fact, FileChange, Operation, Place, ScriptLine, Word};
use crate::disk::TreePath;
use crate::observation::Check;
use crate::run::CaseResult;

/// The number of the first line that seems to take this file as its input.
pub fn reading(case: &Case, path: &TreePath) -> Option<usize> {
    let reads = |line: &&ScriptLine| match &line.operation {
        Operation::Exec {
            arguments: words, ..
        }
        | Operation::Change(FileChange::Copy { sources: words, .. }) => {
            words.iter().any(|word| may_name(word, path))
        }
        Operation::Stdin(word) => may_name(word, path),
        _ => false,
    };
    case.script_lines().find(reads)?.place.at.line
}

/// Whether the run has carried out an `unquote` that seems to be about this file.
pub fn has_unquoted(result: &CaseResult, path: &TreePath) -> bool {
    result.case.script_lines().any(|line| {
        let Operation::Change(FileChange::Unquote(words)) = &line.operation else {
            return false;
        };
        let has_run = matches!(
            result.observation.checks.get(&line.place),
            Some(Check::Ended(_))
        );
        let is_named = |word: &Word| may_name(word, path) || word.constant().is_none();
        has_run && words.iter().any(is_named)
    })
}

/// Only the last name counts, since the script may have changed its folder.
fn may_name(word: &Word, path: &TreePath) -> bool {
    let written = word.written();
    let name = written.rsplit(['/', '}', '=']).next().unwrap_or_default();
    name.as_bytes() == path.name()
}

/// The same script, but that it leaves out the lines at these places.
pub fn without(case: &Case, places: &[&Place]) -> Case {
    let never = Condition {
        fact: Fact::Fixed(false),
        negated: false,
    };
    let mut case = case.clone();
    for step in &mut case.steps {
        if let Action::Script { lines } = &mut step.action {
            for line in lines
                .iter_mut()
                .filter(|line| places.contains(&&line.place))
            {
                line.conditions.push(never.clone());
            }
        }
    }
    case
}
