//! The command that is offered in the shell: a step, in a form that the user's shell can run.

use std::path::Path;
use std::{fs, io};

use bstr::ByteSlice;

use super::definitions::FISH_RUNNER;
use super::dialect::Dialect;
use super::replay::Replay;
use super::say;
use crate::case::{Action, FileChange, Operation, Step, Stream, Word};
use crate::sandbox::{Sandbox, Situation};
use crate::text::visible;

/// The next step or, if all have run, the last.
pub struct Offer {
    /// Counted from 0.
    step: usize,
    /// `None` if no shell can do what it does.
    pub command: Option<Vec<u8>>,
}

impl Offer {
    pub fn new(
        replay: &Replay<'_>,
        sandbox: &Sandbox<'_>,
        situation: &Situation,
        steps_run: usize,
        folder: &Path,
    ) -> io::Result<Self> {
        let steps = &replay.case.steps;
        let index = steps_run.min(steps.len().saturating_sub(1));
        let command = match steps.get(index).map(|step| (step, &step.action)) {
            Some((step, Action::Binary { .. })) => Some(replay.command_line(sandbox, step).into()),
            Some((step, Action::Shell { .. })) => step
                .source()
                .map(|code| of_transcript(code, replay.dialect)),
            Some((_, Action::Script { lines })) if let Some(line) = lines.first() => {
                of_script(&line.operation, situation, replay.dialect, folder)?.map(Into::into)
            }
            _ => None,
        };
        Ok(Self {
            step: index,
            command,
        })
    }

    pub fn announce(&self, replay: &Replay<'_>, steps_run: usize) {
        let steps = &replay.case.steps;
        let step = steps.get(self.step);
        let line = step.and_then(|step| step.at.as_ref()?.line);
        let place = line
            .map(|line| format!(" (line {line})"))
            .unwrap_or_default();
        let (ready, text) = match &self.command {
            Some(command) => (replay.dialect.where_command_is(), &command[..]),
            None => (
                ", which only a script can carry out",
                step.and_then(Step::source).unwrap_or_default(),
            ),
        };
        if steps_run < steps.len() {
            say(&format!(
                "Next is step {} of {}{place}{ready}:",
                self.step + 1,
                steps.len()
            ));
        } else {
            say(&format!(
                "Every step has run. This was the last{place}{ready}:"
            ));
        }
        say("");
        text.lines().for_each(|line| say(&visible(line)));
        say("");
    }
}

/// Fish cannot read the code of a transcript, and so passes it to the transcript's shell.
fn of_transcript(code: &[u8], dialect: Dialect) -> Vec<u8> {
    match dialect {
        Dialect::Fish => {
            let words = [FISH_RUNNER.to_owned(), code.to_str_lossy().into_owned()];
            dialect.line(&words).into()
        }
        _ => code.to_vec(),
    }
}

/// `None` for what only a script can do. Any input for the command is written into `folder`.
fn of_script(
    operation: &Operation,
    situation: &Situation,
    dialect: Dialect,
    folder: &Path,
) -> io::Result<Option<String>> {
    let lookup = |name: &str| {
        let value = situation.env.get(name).unwrap_or_default();
        value.to_string_lossy().into_owned()
    };
    let Some((own, words)) = equivalent(operation) else {
        return Ok(None);
    };
    let own = own.iter().map(|word| (*word).to_owned());
    let filled = words.into_iter().map(|word| word.expand(&lookup));
    let mut line = dialect.line(&Vec::from_iter(own.chain(filled)));
    if let Operation::Exec { background, .. } = operation {
        if !situation.stdin.is_empty() {
            let input = folder.join("stdin");
            fs::write(&input, &situation.stdin)?;
            line += &format!(" < {}", dialect.line(&[input.display().to_string()]));
        }
        if background.is_some() {
            line += " &";
        }
    }
    Ok(Some(line))
}

/// The words of a shell command that does the same: first the fixed ones, and then the script's.
fn equivalent(operation: &Operation) -> Option<(&'static [&'static str], Vec<&Word>)> {
    let is_setting = |word: &Word| word.written().contains('=');
    match operation {
        Operation::Exec {
            program, arguments, ..
        } => Some((&[], std::iter::once(program).chain(arguments).collect())),
        Operation::Cd(folder) => Some((&["cd"], vec![folder])),
        Operation::Env(settings) if !settings.is_empty() && settings.iter().all(is_setting) => {
            Some((&["export"], settings.iter().collect()))
        }
        Operation::Change(change) => equivalent_change(change),
        _ => None,
    }
}

fn equivalent_change(change: &FileChange) -> Option<(&'static [&'static str], Vec<&Word>)> {
    let is_output = |word: &Word| {
        Stream::BOTH
            .iter()
            .any(|one| one.to_string() == word.written())
    };
    match change {
        FileChange::Chmod { mode, paths } => {
            Some((&["chmod"], std::iter::once(mode).chain(paths).collect()))
        }
        FileChange::Copy { sources, target } if !sources.iter().any(is_output) => {
            Some((&["cp"], sources.iter().chain([target]).collect()))
        }
        FileChange::MakeFolders(paths) => Some((&["mkdir", "-p"], paths.iter().collect())),
        FileChange::Move { source, target } => Some((&["mv"], vec![source, target])),
        FileChange::Symlink { link, target } => Some((&["ln", "-s"], vec![target, link])),
        // A script's `rm` cannot reach outside its case, and `rm -rf` could.
        FileChange::Remove(_) => None,
        FileChange::Copy { .. } | FileChange::Unquote(_) | FileChange::ToCrlf(_) => None,
    }
}
