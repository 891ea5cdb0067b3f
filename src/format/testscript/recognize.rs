//! Telling a script from other text.

use bstr::ByteSlice;

use super::archive::Archive;
use super::command;
use crate::case::{Assertion, Operation, Source};
use crate::format::{Mention, NotACase};

/// Further lines do not change what a file clearly is.
const MOST_SAMPLED_LINES: usize = 200;

/// An archive with no command is only data.
pub fn recognize_archive(content: &[u8]) -> Result<(), NotACase> {
    let first = command_lines(Archive::of(content).script).next();
    first.map(drop).ok_or(NotACase::NoScript)
}

/// Running a file that is no script could do harm, so this takes more than lines such as `rm x`.
/// Many lines may still be unknown, as those of a project with commands of its own are.
pub fn recognize_text(content: &[u8], mention: Mention) -> Result<(), NotACase> {
    let archive = Archive::of(content);
    let lines: Vec<&[u8]> = command_lines(archive.script)
        .take(MOST_SAMPLED_LINES)
        .collect();
    let mut known = Vec::new();
    let texts = lines.iter().map(|line| line.to_str_lossy());
    for line in texts.filter(|line| command::is_built_in(line)) {
        let command = command::parse(&line).ok().flatten();
        known.extend(command.and_then(|mut command| command.operations.pop()));
    }
    let runs = known
        .iter()
        .any(|one| matches!(one, Operation::Exec { .. }));
    let checks = known.iter().any(|one| matches!(one, Operation::Check(_)));
    let signs = [runs, checks, !archive.entries.is_empty()];
    let signs = signs.into_iter().filter(|sign| *sign).count();
    // With only commands of its own and no files, a script still shows in its checks of output.
    let checks_output_often = known.iter().filter(|one| checks_output(one)).count() >= 2;
    let runs_own_command = checks_output_often && known.len() < lines.len();
    let is_all_known = runs && lines.len() >= 2 && known.len() == lines.len();
    let has_signs = signs >= 2 || runs_own_command || is_all_known;
    let is_clear = has_signs && known.len() * 3 >= lines.len();
    // A shell's `grep` and `cmp` look like checks, so they raise no doubt.
    let has_own_line = runs || known.iter().any(checks_output);
    match mention {
        Mention::Named if signs >= 1 && !lines.is_empty() => Ok(()),
        Mention::Found if is_clear => Ok(()),
        Mention::Found if has_own_line && known.len() * 10 >= lines.len() => {
            Err(NotACase::MaybeScript)
        }
        Mention::Named | Mention::Found => Err(NotACase::PlainText),
    }
}

fn command_lines(script: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = script.split_str("\n").map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty() && !line.starts_with(b"#"))
}

fn checks_output(operation: &Operation) -> bool {
    matches!(
        operation,
        Operation::Check(Assertion::Matches {
            source: Source::Output(_),
            ..
        })
    )
}
