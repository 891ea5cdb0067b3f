//! A case as indented text, and on one line.

use super::outline::{Item, Section, description};
use crate::case::Case;
use crate::text::{clip, visible, width};

/// Sentences and lists are wrapped to this many columns. Text from a file never is.
const COLUMNS: usize = 80;
const LONGEST_SUMMARY: usize = 300;
const INDENT: &str = "  ";

pub fn entry(case: &Case, sections: &[Section], is_coloured: bool) -> String {
    let styled = |code: &str, text: &str| {
        if is_coloured {
            format!("\x1b[{code}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    };
    let mut lines = vec![styled("1", &visible(&case.name))];
    push_prose(&mut lines, INDENT, &description(case));
    if !case.tags.is_empty() {
        let tags = visible(case.tags.join(", "));
        push_prose(&mut lines, INDENT, &format!("Tags: {tags}"));
    }
    let indent = INDENT.repeat(2);
    for section in sections {
        lines.push(String::new());
        lines.push(format!("{INDENT}{}", styled("1;34", &section.title)));
        push_prose(&mut lines, &indent, &section.note);
        for item in &section.items {
            push_item(&mut lines, &indent, item);
        }
    }
    lines.join("\n") + "\n"
}

/// The name and the description or, if there is none, the commands.
pub fn one_line(case: &Case, name_width: usize) -> String {
    let mut summary = description(case);
    if summary.is_empty() {
        let commands = case.steps.iter().map(|step| step.summary());
        summary = commands.collect::<Vec<_>>().join("; ");
    }
    if let Some(error) = case.errors.first() {
        summary = format!("Broken: {}", visible(error.to_string()));
    }
    let name = visible(&case.name);
    let padding = " ".repeat(name_width.saturating_sub(width(&name)));
    format!("{name}{padding}  {}\n", clip(&summary, LONGEST_SUMMARY))
}

fn push_item(lines: &mut Vec<String>, indent: &str, item: &Item) {
    let mut first = format!("{indent}{}", item.label);
    if !item.label.is_empty() && !item.subjects.is_empty() {
        first.push(' ');
    }
    let subjects = item.subjects.iter().map(String::as_str);
    let mut own = wrapped(&first, subjects, ",");
    if let Some(last) = own.last_mut().filter(|_| !item.remark.is_empty()) {
        *last += &format!(" ({})", item.remark);
    }
    lines.append(&mut own);
    let indent = format!("{indent}{INDENT}");
    for line in &item.lines {
        let space = if line.is_empty() { "" } else { " " };
        lines.push(format!("{indent}|{space}{line}"));
    }
    for child in &item.children {
        push_item(lines, &indent, child);
    }
}

fn push_prose(lines: &mut Vec<String>, indent: &str, prose: &str) {
    if !prose.is_empty() {
        lines.extend(wrapped(indent, prose.split(' '), ""));
    }
}

/// The `words` after `start`, with `mark` and a space between them. Later lines line up.
fn wrapped<'a>(start: &str, words: impl Iterator<Item = &'a str>, mark: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = start.to_owned();
    for (index, word) in words.enumerate() {
        if index > 0 {
            line += mark;
            if width(&line) + 1 + width(word) + mark.len() > COLUMNS {
                lines.push(std::mem::replace(&mut line, " ".repeat(width(start))));
            } else {
                line.push(' ');
            }
        }
        line += word;
    }
    lines.push(line);
    lines
}
