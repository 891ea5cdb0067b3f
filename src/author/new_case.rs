//! Making a new case by watching the binary.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::Refusal;
use super::expect::ExpectationWriter;
use super::generalize::MOST_MATCHED_BYTES;
use super::weakness::passes_when_idle;
use crate::case::{Case, Stream, is_git_internal};
use crate::corpus::CaseRef;
use crate::disk::{Change, Node, ScratchDir, TreePath, write_tree};
use crate::format::{self, CaseEdit, CaseSpec, number_of};
use crate::observation::{Exit, Snapshots};
use crate::run::{CaseResult, Plan};
use crate::sandbox::CancelToken;
use crate::verdict::Transcript;

pub struct NewCase {
    pub case: Case,
    /// What the binary did that the case does not expect.
    pub left_out: Vec<Omission>,
}

#[derive(Debug, thiserror::Error)]
pub enum Omission {
    #[error("some of {0} is not expected, because it differs from run to run")]
    Unsteady(String),
    #[error("one run gave `{}` and the next `{}`, so any word passes there; if it matters, edit the pattern", .0[0], .0[1])]
    AnyWord([String; 2]),
    #[error("some of {0} is not expected, because it is larger than {size}", size = crate::text::size(MOST_MATCHED_BYTES as u64))]
    TooLong(String),
    #[error("{0} is not expected: {1}")]
    Refused(TreePath, Refusal),
}

#[derive(Debug, thiserror::Error)]
pub enum NewCaseError {
    #[error("`{0}` cannot be a case's name; use letters, digits and dashes, such as sorts-numbers")]
    BadName(String),
    #[error("{} exists already, and is left as it is; choose another name", .0.display())]
    Exists(PathBuf),
    #[error("every number up to 999 is taken; start the name with a number of your own")]
    NoNumber,
    #[error("no case was written: {0}")]
    Run(String),
    #[error("no case was written: step {step} {exit}, so the steps after it never ran{said}")]
    EndedEarly {
        step: usize,
        exit: Exit,
        said: String,
    },
    #[error(
        "no case was written: the exit code differs from run to run, so there is none to expect"
    )]
    Unsteady,
    #[error(
        "no case was written: the binary printed nothing and changed nothing that can be expected, so a binary that does nothing would pass; add a step that shows the effect, with --then"
    )]
    ShowsNothing,
    #[error("no case was written: {0}")]
    Refused(#[from] Refusal),
    #[error("cannot write the case: {0}")]
    Write(#[from] io::Error),
}

/// `name`, with the next free number in front if it has none.
pub fn free_name(name: &str, folder: &Path, cases: &[CaseRef]) -> Result<String, NewCaseError> {
    if name.is_empty()
        || !name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    {
        return Err(NewCaseError::BadName(name.to_owned()));
    }
    let is_namesake = |case: &&CaseRef| {
        number_of(name).is_none()
            && case
                .name
                .split_once('-')
                .is_some_and(|(_, rest)| rest == name)
    };
    let taken = cases
        .iter()
        .find(is_namesake)
        .map_or_else(|| folder.join(name), |case| case.folder.clone());
    if taken.symlink_metadata().is_ok() {
        return Err(NewCaseError::Exists(taken));
    } else if number_of(name).is_some() {
        return Ok(name.to_owned());
    }
    let used: Vec<u32> = cases
        .iter()
        .filter_map(|case| number_of(&case.name)?.parse().ok())
        .filter(|number| *number < 1000)
        .collect();
    let after_last = used.iter().max().map_or(1, |last| last + 1);
    let number = (after_last..1000)
        .chain(1..after_last)
        .find(|number| !used.contains(number))
        .ok_or(NewCaseError::NoNumber)?;
    Ok(format!("{number:03}-{name}"))
}

impl NewCase {
    /// Runs twice to learn what varies, and a third time to try what was written.
    pub fn record(
        spec: &CaseSpec,
        plan: &Plan,
        cancel: &CancelToken,
    ) -> Result<Self, NewCaseError> {
        let bare = format::new_case(spec);
        let first = whole_run(plan, &bare, cancel)?;
        wait_for_next_second();
        let second = whole_run(plan, &bare, cancel)?;

        let program = &plan.first_target().binary.path;
        let mut writer = ExpectationWriter::new(&first, &second, program);
        let left_out = expect_everything(&mut writer, &second)?;
        let case = writer.editor.edited();
        let trial = whole_run(plan, &case, cancel)?;
        if let Some(cause) = trial.cause() {
            return Err(NewCaseError::Run(format!(
                "the result differs from run to run in a way that no pattern caught ({cause})"
            )));
        }
        let succeeded = trial.observation.last_exit() == Some(&Exit::Code(0));
        if succeeded && passes_when_idle(plan, &case, cancel).is_some() {
            return Err(NewCaseError::ShowsNothing);
        }
        Ok(Self { case, left_out })
    }
}

/// Whatever depends on the clock then differs in the next run.
fn wait_for_next_second() {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(Duration::from_millis(1010 - u64::from(now.subsec_millis())));
}

fn whole_run(plan: &Plan, case: &Case, cancel: &CancelToken) -> Result<CaseResult, NewCaseError> {
    let result = plan.run_once(case.clone(), cancel);
    let steps = &result.observation.steps;
    match (
        &result.observation.halt,
        result.observation.last_exit(),
        steps.last(),
    ) {
        (None, Some(Exit::Signal(_)), _) => Err(Refusal::Signal.into()),
        (None, Some(exit), Some(last)) if steps.len() < case.steps.len() => {
            let said = String::from_utf8_lossy(&last.output.stderr)
                .lines()
                .next()
                .map(|line| format!("; it said: {}", crate::text::clip(line, 200)));
            Err(NewCaseError::EndedEarly {
                step: steps.len(),
                exit: exit.clone(),
                said: said.unwrap_or_default(),
            })
        }
        (None, ..) => Ok(result),
        (Some(_), ..) => Err(NewCaseError::Run(result.cause().unwrap_or_default())),
    }
}

fn expect_everything(
    writer: &mut ExpectationWriter<'_>,
    second: &CaseResult,
) -> Result<Vec<Omission>, NewCaseError> {
    let first = writer.result;
    let exit = first
        .observation
        .last_exit()
        .filter(|exit| Some(*exit) == second.observation.last_exit())
        .ok_or(NewCaseError::Unsteady)?;
    writer.editor.apply(CaseEdit::SetExitCode(exit.code()))?;
    let mut left_out = Vec::from_iter(writer.generalizer.varying_words().map(Omission::AnyWord));
    let [printed, printed_again] = [first, second].map(|run| Transcript::new(&run.observation));
    for stream in Stream::BOTH {
        let mut patterns = writer
            .generalizer
            .for_stream()
            .text_patterns(printed.text(stream));
        let all = patterns.len();
        patterns
            .retain(|pattern| crate::pattern::find(pattern, printed_again.text(stream)).is_some());
        left_out.extend((patterns.len() < all).then(|| Omission::Unsteady(stream.to_string())));
        left_out.extend(
            (printed.text(stream).len() > MOST_MATCHED_BYTES)
                .then(|| Omission::TooLong(stream.to_string())),
        );
        for pattern in &patterns {
            let sums_up = pattern.starts_with(r"\A") && patterns.len() > 1;
            writer.editor.apply(CaseEdit::AddOutputPattern {
                stream,
                source: pattern,
                comment: sums_up.then_some("These lines in this order, and no others."),
            })?;
        }
    }
    let [changes, changes_again] = [first, second].map(|run| {
        run.observation
            .snapshots
            .as_ref()
            .map(Snapshots::net_changes)
            .unwrap_or_default()
    });
    let is_gone = |path: &TreePath| {
        changes
            .iter()
            .any(|change| change.path == *path && change.node.is_none())
    };
    for Change { path, node } in &changes {
        let again = changes_again
            .iter()
            .find(|change| change.path == *path && change.node.is_some() == node.is_some());
        if path.name() == b"HEAD"
            && path
                .ancestors()
                .next()
                .is_some_and(|folder| folder.name() == b".git")
            && node.is_some()
        {
            // Of a repository's insides, only that there is one.
            writer.editor.apply(CaseEdit::AddFilePatterns {
                path,
                patterns: &[],
            })?;
        } else if is_git_internal(path)
            || *node == Some(Node::Folder)
            || path.ancestors().any(|folder| is_gone(&folder))
        {
            continue;
        } else if let Some(again) = again {
            left_out.extend(expect_file(writer, path, node.as_ref(), again, second));
        } else {
            left_out.push(Omission::Unsteady("the set of files".to_owned()));
        }
    }
    Ok(left_out)
}

/// A file whose patterns do not fit the second run is only expected to exist.
fn expect_file(
    writer: &mut ExpectationWriter<'_>,
    path: &TreePath,
    node: Option<&Node>,
    again: &Change,
    second: &CaseResult,
) -> Option<Omission> {
    let contents = node
        .and_then(Node::content)
        .zip(again.node.as_ref().and_then(Node::content))
        .filter(|(one, other)| one != other && !crate::text::is_binary(one));
    let fits_again = contents.is_none_or(|(content, again)| {
        let patterns = writer.generalizer.for_file().text_patterns(content);
        patterns.iter().all(|pattern| {
            crate::pattern::find(&second.observation.tokens.fill_pattern(pattern), again).is_some()
        })
    });
    let any_file = Node::noted(0);
    match writer.expect_path(path, if fits_again { node } else { Some(&any_file) }) {
        Ok(()) if matches!(node, Some(Node::Noted { .. })) => {
            Some(Omission::TooLong(path.to_string()))
        }
        Ok(()) => (!fits_again).then(|| Omission::Unsteady(path.to_string())),
        Err(refusal) => Some(Omission::Refused(path.clone(), refusal)),
    }
}

impl NewCase {
    /// The case appears whole, by one rename.
    pub fn write(&self, corpus: &Path) -> Result<PathBuf, NewCaseError> {
        let scratch = ScratchDir::new_in(corpus)?;
        let (draft, target) = (scratch.path().join("case"), corpus.join(&self.case.name));
        write_tree(&self.case.files, &draft)?;
        if target.symlink_metadata().is_ok() {
            return Err(NewCaseError::Exists(target));
        }
        fs::rename(draft, &target)?;
        Ok(target)
    }
}
