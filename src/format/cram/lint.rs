//! The mistakes that can be seen in a transcript without running it.

use bstr::ByteSlice;

use super::TranscriptFlaw;
use super::lines::{Kind, Line, lines};
use crate::case::{Case, Location, Rule};
use crate::format::{Finding, FindingKind, single_file};
use crate::pattern::LinePattern;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub fn lint(case: &Case, indent: u8) -> Vec<Finding> {
    let (file, content) = single_file::only_file(&case.files);

    let mut flaws = Vec::new();
    if let Some(rest) = content.strip_prefix(BYTE_ORDER_MARK) {
        let first = lines(rest, indent).next();
        let hides_command = first.is_some_and(|line| line.kind == Kind::Command);
        flaws.push((1, TranscriptFlaw::ByteOrderMark { hides_command }));
    }
    let lines: Vec<Line<'_>> = lines(&content, indent).collect();
    let mut commands = lines.iter().filter(|line| line.kind == Kind::Command);
    if let Some(line) = commands.find(|line| line.text.ends_with(b"\r")) {
        flaws.push((line.number, TranscriptFlaw::CrlfLineEnds));
    }
    let mut follows_command = false;
    for (index, line) in lines.iter().enumerate() {
        let is_last = lines
            .get(index + 1)
            .is_none_or(|next| next.kind != Kind::Output);
        let flaw = match line.kind {
            Kind::Command | Kind::Continuation => None,
            Kind::Prose => misplaced_command(&content[line.range.clone()], indent),
            Kind::Output if follows_command => in_output(line.text, is_last, indent),
            Kind::Output => misplaced_command(&content[line.range.clone()], indent)
                .or_else(|| lacks_space(line.text)),
        };
        flaws.extend(flaw.map(|flaw| (line.number, flaw)));
        if line.kind != Kind::Output {
            follows_command = line.kind != Kind::Prose;
        }
    }
    if let Some(line) = first_of_idle_commands(case) {
        flaws.push((line, TranscriptFlaw::OnlyIdleCommands));
    }
    let finding =
        |(line, flaw)| FindingKind::Transcript(flaw).at(Location::line_of(file.as_bytes(), line));
    flaws.into_iter().map(finding).collect()
}

fn misplaced_command(whole_line: &[u8], indent: u8) -> Option<TranscriptFlaw> {
    let text = whole_line.trim_start();
    if !text.starts_with(b"$ ") {
        return None;
    }
    Some(match text.len() == whole_line.len() {
        true => TranscriptFlaw::Unindented { indent },
        false => TranscriptFlaw::Misindented { indent },
    })
}

/// Real output starts so too, but with a variable in capitals such as `$TMPDIR`, or with a price.
fn lacks_space(text: &[u8]) -> Option<TranscriptFlaw> {
    let next = text.strip_prefix(b"$")?.chars().next()?;
    let starts_command = next.is_ascii_lowercase() || ['.', '\t', '\u{a0}'].contains(&next);
    starts_command.then_some(TranscriptFlaw::NoSpaceAfterPrompt)
}

fn in_output(text: &[u8], is_last: bool, indent: u8) -> Option<TranscriptFlaw> {
    let pattern = LinePattern::new(text, indent);
    if let Some(error) = pattern.error() {
        return Some(match pattern.is_pattern() {
            true => TranscriptFlaw::BadPattern(error),
            false => TranscriptFlaw::BadEscape,
        });
    }
    match text.strip_suffix(b" (re)") {
        Some(regex) if has_bare_bar(regex) => Some(TranscriptFlaw::BareAlternatives),
        Some([b'^', ..] | [b'\\', b'A', ..]) if indent > 0 => {
            Some(TranscriptFlaw::AnchorAfterIndentation)
        }
        _ if has_spoiled_annotation(text) => Some(TranscriptFlaw::SpaceAfterAnnotation),
        _ if is_last && text == b"[0]" => Some(TranscriptFlaw::ExitCodeZero),
        _ => lacks_space(text),
    }
}

fn has_spoiled_annotation(text: &[u8]) -> bool {
    let trimmed = text.trim_ascii_end();
    let mut annotations = [" (re)", " (glob)", " (esc)", " (no-eol)"].into_iter();
    trimmed != text && annotations.any(|annotation| trimmed.ends_with_str(annotation))
}

/// Whether a valid pattern has a `|` outside its groups and classes.
fn has_bare_bar(regex: &[u8]) -> bool {
    let mut depth = 0;
    // Where the members of the open class start. A `]` is one of them if it comes first.
    let mut class: Option<usize> = None;
    let mut bytes = regex.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, class) {
            (b'\\', _) => drop(bytes.next()),
            (b']', Some(start)) if at > start => class = None,
            (_, Some(_)) => {}
            (b'[', None) => class = Some(at + 1 + usize::from(regex[at..].starts_with(b"[^"))),
            (b'(', None) => depth += 1,
            (b')', None) => depth -= 1,
            (b'|', None) if depth == 0 => return true,
            _ => {}
        }
    }
    false
}

/// The line of the first command, if none does or expects anything.
fn first_of_idle_commands(case: &Case) -> Option<usize> {
    let is_idle = |line: &[u8]| matches!(line.trim(), b"" | b":" | b"true" | [b'#', ..]);
    let mut code = case.steps.iter().filter_map(|step| step.source());
    let expects_nothing =
        |rule: &Rule| matches!(rule, Rule::Prints { lines, .. } if lines.is_empty());
    let does_nothing =
        code.all(|code| code.lines().all(is_idle)) && case.rules().all(expects_nothing);
    case.steps
        .first()
        .filter(|_| does_nothing)?
        .at
        .as_ref()?
        .line
}
