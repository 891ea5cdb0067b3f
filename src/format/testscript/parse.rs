//! From an archive to a case. Each command is a step, and the checks after it belong to that step.

use bstr::ByteSlice;

use super::archive::{Archive, Entry};
use super::command::{self, Command};
use super::words::SEPARATORS;
use crate::case::{
    Action, Assertion, Case, CaseErrorKind, Expectation, FormatId, Operation, Place, Rule, Scope,
    ScriptLine, Step, Word,
};
use crate::disk::{Node, Tree};
use crate::format::single_file::CaseBuilder;
use crate::pattern::Syntax;

pub fn parse(name: String, files: Tree) -> Case {
    let mut builder = CaseBuilder::new(name, FormatId::Testscript, files);
    let content = builder.content.clone();
    let archive = Archive::of(&content);
    for (line, number) in archive.script.split_str("\n").zip(1..) {
        if let Err(kind) = add_line(&mut builder, line, number) {
            builder.error(number, kind);
        }
    }
    for entry in &archive.entries {
        if let Err(kind) = add_file(&mut builder.case.initial_tree, entry, &content) {
            builder.error(entry.line, kind);
        }
    }
    builder.finish()
}

fn add_line(builder: &mut CaseBuilder, line: &[u8], number: usize) -> Result<(), CaseErrorKind> {
    if let Some(comment) = line
        .trim_start_with(|c| SEPARATORS.contains(&c))
        .strip_prefix(b"#")
    {
        builder.add_prose(comment);
        return Ok(());
    }
    let text = line.to_str().map_err(|_| CaseErrorKind::NotUtf8)?;
    let Some(Command {
        conditions,
        negated,
        operations,
    }) = command::parse(text)?
    else {
        return Ok(());
    };
    for operation in operations {
        let rule = match &operation {
            Operation::Check(assertion) => rule_of(assertion)?,
            _ => Rule::Succeeds { negated },
        };
        let previous = builder.case.expectations.last().map(|last| &last.place);
        let line = ScriptLine {
            place: Place::after(previous, builder.at(number)),
            text: text.trim_ascii().to_owned(),
            conditions: conditions.clone(),
            operation,
        };
        add_to_step(builder, line, rule);
    }
    Ok(())
}

fn rule_of(assertion: &Assertion<Word>) -> Result<Rule, CaseErrorKind> {
    if let Assertion::Matches { pattern, .. } = assertion
        && let Some(source) = pattern.constant()
    {
        Syntax::parse(&source).map_err(CaseErrorKind::BadPattern)?;
    }
    Ok(Rule::Asserts(assertion.map(Word::written)))
}

fn add_to_step(builder: &mut CaseBuilder, line: ScriptLine, rule: Rule) {
    let place = line.place.clone();
    let comment = builder.take_comment();
    let steps = &mut builder.case.steps;
    let is_check = matches!(line.operation, Operation::Check(_));
    match steps.last_mut().map(|step| &mut step.action) {
        Some(Action::Script { lines }) if is_check => lines.push(line),
        _ => steps.push(Step {
            action: Action::Script { lines: vec![line] },
            at: Some(place.at.clone()),
            comment,
        }),
    }
    let scope = Scope::Step(steps.len() - 1);
    let expectation = Expectation { place, scope, rule };
    builder.case.expectations.push(expectation);
}

fn add_file(tree: &mut Tree, entry: &Entry<'_>, archive: &[u8]) -> Result<(), CaseErrorKind> {
    let path = entry.path()?;
    let is_folder = path.is_root() || tree.get(&path) == Some(&Node::Folder);
    let is_file = |folder: &_| tree.get(folder).and_then(Node::content).is_some();
    let conflict = path.ancestors().find(is_file);
    if let Some(conflict) = conflict.or(is_folder.then(|| path.clone())) {
        return Err(CaseErrorKind::PathConflict(conflict.to_string()));
    }
    tree.insert(path, Node::file(entry.content(archive)));
    Ok(())
}
