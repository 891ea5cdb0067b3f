//! A case as a section of a Markdown document.

use super::outline::{Item, Section, description};
use crate::case::Case;
use crate::report::markdown::{code_block, escape};
use crate::text::visible;

pub fn entry(case: &Case, sections: &[Section]) -> String {
    let mut blocks = vec![format!("## {}\n", escape(&visible(&case.name)))];
    blocks.extend(paragraph(&description(case)));
    if !case.tags.is_empty() {
        let tags: Vec<String> = case.tags.iter().map(visible).collect();
        blocks.push(format!("Tags: {}\n", code_spans(&tags)));
    }
    for section in sections {
        blocks.push(format!("### {}\n", section.title));
        blocks.extend(paragraph(&section.note));
        let items = section.items.iter();
        blocks.push(items.map(|item| list_item(item, "")).collect());
    }
    blocks.join("\n")
}

fn paragraph(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| prose(text) + "\n")
}

/// Also keeps the start of the text from being read as a list or a rule.
fn prose(text: &str) -> String {
    let mut escaped = escape(text);
    let after_number = escaped.trim_start_matches(|one: char| one.is_ascii_digit());
    if after_number.starts_with(['-', '+', '.', ')']) {
        escaped.insert(escaped.len() - after_number.len(), '\\');
    }
    escaped
}

fn list_item(item: &Item, indent: &str) -> String {
    let mut parts = vec![label(&item.label), code_spans(&item.subjects)];
    if !item.remark.is_empty() {
        parts.push(format!("({})", escape(&item.remark)));
    }
    parts.retain(|part| !part.is_empty());
    let mut text = format!("{indent}- {}\n", parts.join(" "));
    let indent = format!("{indent}  ");
    text += &code_block(&item.lines, &indent);
    for child in &item.children {
        text += &list_item(child, &indent);
    }
    text
}

/// A colon at the end can start no markup, so it is left bare.
fn label(text: &str) -> String {
    match text.strip_suffix(':') {
        Some(words) => prose(words) + ":",
        None => prose(text),
    }
}

fn code_spans(texts: &[String]) -> String {
    let spans: Vec<String> = texts.iter().map(|text| code_span(text)).collect();
    spans.join(", ")
}

/// Between more backticks than the text holds in a row.
fn code_span(text: &str) -> String {
    let longest_run = text.split(|one| one != '`').map(str::len).max();
    let marks = "`".repeat(longest_run.unwrap_or(0) + 1);
    let is_edge = |one| one == '`' || one == ' ';
    if text.is_empty() || text.starts_with(is_edge) || text.ends_with(is_edge) {
        format!("{marks} {text} {marks}")
    } else {
        format!("{marks}{text}{marks}")
    }
}
