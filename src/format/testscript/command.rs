//! The built-in commands, and the arguments that each takes.

use super::{condition, words};
use crate::case::{
    Assertion, Condition, FileChange, Operation, ScriptError, Signal, Source, Stream, Word,
    parse_count,
};
use crate::text::nearest;

/// How each command is written. Those that start with `[!]` can be negated.
const USAGES: [&str; 22] = [
    "cd FOLDER",
    "chmod MODE PATH...",
    "[!] cmp ACTUAL EXPECTED",
    "[!] cmpenv ACTUAL EXPECTED",
    "cp SOURCE... TARGET",
    "env [NAME=VALUE...]",
    "[!] exec PROGRAM [ARGUMENT...] [&]",
    "[!] exists [-readonly] PATH...",
    "[!] grep [-count=N] 'PATTERN' FILE",
    "kill [-INT|-KILL] [NAME]",
    "mkdir FOLDER...",
    "mv SOURCE TARGET",
    "rm PATH...",
    "skip ['REASON']",
    "[!] stderr [-count=N] 'PATTERN'",
    "stdin FILE",
    "[!] stdout [-count=N] 'PATTERN'",
    "stop ['REASON']",
    "symlink LINK -> TARGET",
    "unix2dos FILE...",
    "unquote FILE...",
    "wait [NAME]",
];
const NEGATABLE: &str = "[!] ";

pub struct Command {
    pub conditions: Vec<Condition>,
    pub negated: bool,
    /// Only `exists` has several, one for each path.
    pub operations: Vec<Operation>,
}

/// `None` for a line that is blank or only a comment.
pub fn parse(line: &str) -> Result<Option<Command>, ScriptError> {
    let words = words::split(line)?;
    if words.is_empty() {
        return Ok(None);
    }
    let conditions: Result<Vec<_>, _> = words.iter().map_while(condition::parse).collect();
    let conditions = conditions?;
    let (negated, words) = without_flag(&words[conditions.len()..], "!");
    let (name, arguments) = words.split_first().ok_or(ScriptError::NoCommand)?;
    let usage = usage_of(&name.written())?;
    let name = name_in(usage);
    if negated && !usage.starts_with(NEGATABLE) {
        return Err(ScriptError::NotNegatable(name));
    }
    let operations = operations(name, arguments, negated).ok_or(ScriptError::Usage(usage))?;
    if operations.iter().any(has_bad_count) {
        return Err(ScriptError::BadCount);
    }
    Ok(Some(Command {
        conditions,
        negated,
        operations,
    }))
}

fn name_in(usage: &'static str) -> &'static str {
    let mut words = usage.trim_start_matches(NEGATABLE).split(' ');
    words.next().unwrap_or_default()
}

/// Whether the line calls a built-in command. This is much cheaper than parsing it.
pub fn is_built_in(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let name = words.find(|word| !word.starts_with(['[', '!']));
    USAGES.into_iter().any(|usage| Some(name_in(usage)) == name)
}

fn usage_of(name: &str) -> Result<&'static str, ScriptError> {
    match USAGES.into_iter().find(|usage| name_in(usage) == name) {
        Some(usage) => Ok(usage),
        None if ["ttyin", "ttyout"].contains(&name) => Err(ScriptError::NeedsTerminal),
        None => Err(ScriptError::UnknownCommand {
            name: name.to_owned(),
            // Among such short names, `go` would pass for a slip of `cp`.
            nearest: nearest(name, USAGES.map(name_in)).filter(|_| name.len() > 3),
        }),
    }
}

/// Whether the words start with `flag`, and those that follow it.
fn without_flag<'a>(words: &'a [Word], flag: &str) -> (bool, &'a [Word]) {
    match words {
        [first, rest @ ..] if first.written() == flag => (true, rest),
        _ => (false, words),
    }
}

/// `None` if the arguments do not fit the command.
fn operations(name: &str, arguments: &[Word], negated: bool) -> Option<Vec<Operation>> {
    let operation = match (name, arguments) {
        ("exists", _) => return exists(arguments, negated),
        ("exec", _) => exec(arguments)?,
        ("kill", _) => kill(arguments)?,
        ("wait", [] | [_]) => Operation::Wait(arguments.first().cloned()),
        ("cd", [folder]) => Operation::Cd(folder.clone()),
        ("env", _) => Operation::Env(arguments.to_vec()),
        ("stdin", [file]) => Operation::Stdin(file.clone()),
        ("skip", [] | [_]) => Operation::Skip(arguments.first().cloned()),
        ("stop", [] | [_]) => Operation::Stop,
        ("stdout" | "stderr" | "grep", _) => Operation::Check(search(name, arguments, negated)?),
        ("cmp" | "cmpenv", [actual, expected]) => Operation::Check(Assertion::Equals {
            actual: actual.clone(),
            expected: expected.clone(),
            expands: name == "cmpenv",
            negated,
        }),
        _ => Operation::Change(file_change(name, arguments)?),
    };
    Some(vec![operation])
}

fn file_change(name: &str, arguments: &[Word]) -> Option<FileChange> {
    Some(match (name, arguments) {
        ("chmod", [mode, paths @ ..]) if !paths.is_empty() => FileChange::Chmod {
            mode: mode.clone(),
            paths: paths.to_vec(),
        },
        ("cp", [sources @ .., target]) if !sources.is_empty() => FileChange::Copy {
            sources: sources.to_vec(),
            target: target.clone(),
        },
        ("mkdir", [_, ..]) => FileChange::MakeFolders(arguments.to_vec()),
        ("mv", [source, target]) => FileChange::Move {
            source: source.clone(),
            target: target.clone(),
        },
        ("rm", [_, ..]) => FileChange::Remove(arguments.to_vec()),
        ("symlink", [link, arrow, target]) if arrow.written() == "->" => FileChange::Symlink {
            link: link.clone(),
            target: target.clone(),
        },
        ("unix2dos", [_, ..]) => FileChange::ToCrlf(arguments.to_vec()),
        ("unquote", _) => FileChange::Unquote(arguments.to_vec()),
        _ => return None,
    })
}

fn exec(words: &[Word]) -> Option<Operation> {
    let background = background_name(&words.last()?.written());
    let words = &words[..words.len() - usize::from(background.is_some())];
    let (program, arguments) = words.split_first()?;
    Some(Operation::Exec {
        program: program.clone(),
        arguments: arguments.to_vec(),
        background,
    })
}

/// Empty for `&`, and `name` for `&name&`.
fn background_name(word: &str) -> Option<String> {
    if word == "&" {
        return Some(String::new());
    }
    let name = word.strip_prefix('&')?.strip_suffix('&')?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_plain && !name.is_empty()).then(|| name.to_owned())
}

fn kill(words: &[Word]) -> Option<Operation> {
    let (signal, names) = match without_flag(words, "-INT") {
        (true, rest) => (Signal::Interrupt, rest),
        (false, _) => (Signal::Kill, without_flag(words, "-KILL").1),
    };
    let name = match names {
        [] => None,
        [name] if !name.written().starts_with('-') => Some(name.clone()),
        _ => return None,
    };
    Some(Operation::Kill { name, signal })
}

fn exists(words: &[Word], negated: bool) -> Option<Vec<Operation>> {
    let (read_only, paths) = without_flag(words, "-readonly");
    let check = |path: &Word| {
        Operation::Check(Assertion::Exists {
            path: path.clone(),
            read_only,
            negated,
        })
    };
    (!paths.is_empty()).then(|| paths.iter().map(check).collect())
}

fn search(name: &str, words: &[Word], negated: bool) -> Option<Assertion<Word>> {
    let count = words.first()?.between("-count=", "");
    let (pattern, source) = match (name, &words[usize::from(count.is_some())..]) {
        ("stdout", [pattern]) => (pattern, Source::Output(Stream::Stdout)),
        ("stderr", [pattern]) => (pattern, Source::Output(Stream::Stderr)),
        ("grep", [pattern, file]) => (pattern, Source::File(file.clone())),
        _ => return None,
    };
    Some(Assertion::Matches {
        source,
        pattern: pattern.clone(),
        count,
        negated,
    })
}

fn has_bad_count(operation: &Operation) -> bool {
    let Operation::Check(Assertion::Matches {
        count: Some(count),
        negated,
        ..
    }) = operation
    else {
        return false;
    };
    *negated
        || count
            .constant()
            .is_some_and(|text| parse_count(&text).is_none())
}
