//! From the lines of a transcript to a case.

use super::lines::{Kind, Line, lines};
use crate::case::{Action, Case, CaseErrorKind, Expectation, FormatId, Place, Rule, Scope, Step};
use crate::disk::Tree;
use crate::format::single_file::CaseBuilder;
use crate::text::Bytes;

pub fn parse(name: String, files: Tree, indent: u8) -> Case {
    let mut builder = CaseBuilder::new(name, FormatId::Cram { indent }, files);
    let content = builder.content.clone();
    let mut lines = lines(&content, indent).peekable();
    while let Some(line) = lines.next() {
        let mut following = |kind: Kind| -> Vec<Line<'_>> {
            std::iter::from_fn(|| lines.next_if(|next| next.kind == kind)).collect()
        };
        match line.kind {
            Kind::Prose => builder.add_prose(line.text),
            Kind::Command => {
                let continuations = following(Kind::Continuation);
                let output = following(Kind::Output);
                add_command(&mut builder, &line, &continuations, &output, indent);
            }
            // cram fails on these whatever the commands print.
            Kind::Output => {
                following(Kind::Output);
                builder.error(line.number, CaseErrorKind::StrayOutput);
            }
            Kind::Continuation => {
                following(Kind::Continuation);
                following(Kind::Output);
                builder.error(line.number, CaseErrorKind::StrayContinuation);
            }
        }
    }
    builder.finish()
}

fn add_command(
    builder: &mut CaseBuilder,
    first: &Line<'_>,
    continuations: &[Line<'_>],
    output: &[Line<'_>],
    indent: u8,
) {
    let mut code = Vec::new();
    for line in std::iter::once(first).chain(continuations) {
        code.extend(line.text);
        code.push(b'\n');
    }
    let at = builder.at(first.number);
    let comment = builder.take_comment();
    let case = &mut builder.case;
    case.expectations.push(Expectation {
        place: Place::after(None, at.clone()),
        scope: Scope::Step(case.steps.len()),
        rule: Rule::Prints {
            lines: output.iter().map(|line| Bytes::from(line.text)).collect(),
            indent,
        },
    });
    case.steps.push(Step {
        action: Action::Shell { code: code.into() },
        at: Some(at),
        comment,
    });
}
