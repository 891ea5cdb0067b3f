//! Editing a case's files in memory. Each edit keeps every byte that it is not about.

use std::ops::Range;

use serde_json::json;

use super::json::{Document, Json};
use super::layout::{self, file};
use crate::case::{Expectation, Rule};
use crate::disk::{Node, Tree, TreePath};
use crate::format::{CaseEdit, Inexpressible, TextFile};
use crate::text::line_around;

pub fn apply(files: &mut Tree, edit: CaseEdit<'_>) -> Result<(), Inexpressible> {
    match edit {
        CaseEdit::SetExitCode(code) => rewrite(files, file::EXIT_CODE, |file| {
            let span = file.entries().next()?.span;
            splice(file, span, &code.to_string())
        }),
        CaseEdit::SetExactFile { path, content } => {
            let stored = layout::exact_file(path);
            if files.get(&stored).is_none() {
                path_text(path)?;
            }
            files.insert(stored, Node::file(content));
            Ok(())
        }
        CaseEdit::ReplacePattern {
            expectation,
            source,
        } => rewrite(files, file_of(&expectation.rule), |file| {
            let span = find_pattern(file, expectation)?.pattern;
            splice(file, span, &written_form(&expectation.rule, source))
        }),
        CaseEdit::RemovePattern(expectation) => {
            rewrite(files, file_of(&expectation.rule), |file| {
                let span = find_pattern(file, expectation)?.with_separator;
                splice(file, span, "")
            })
        }
        CaseEdit::AddOutputPattern {
            stream,
            source,
            comment,
        } => rewrite(files, layout::pattern_file(stream), |file| {
            if let Some(comment) = comment {
                file.push_line(&format!("# {comment}"));
            }
            file.push_line(&pattern_line(source));
            Some(())
        }),
        CaseEdit::AddFilePatterns { path, patterns } => {
            let path = path_text(path)?;
            rewrite(files, file::FILE_PATTERNS, |file| {
                add_member(file, path, patterns)
            })
        }
        CaseEdit::AddAbsent(path) => {
            let line = absent_line(path)?;
            rewrite(files, file::ABSENT, |file| {
                file.push_line(&line);
                Some(())
            })
        }
    }
}

/// Lets `change` work on the text of a control file, and stores it in its own encoding.
fn rewrite(
    files: &mut Tree,
    name: &str,
    change: impl FnOnce(&mut TextFile) -> Option<()>,
) -> Result<(), Inexpressible> {
    let content = files.at(name).and_then(Node::content).cloned();
    let mut file = TextFile::decode(&content.unwrap_or_default()).map_err(|_| Inexpressible)?;
    change(&mut file).ok_or(Inexpressible)?;
    files.insert(TreePath::new(name), Node::file(file.encode()));
    Ok(())
}

fn splice(file: &mut TextFile, span: Range<usize>, replacement: &str) -> Option<()> {
    file.text.get(span.clone())?;
    file.text.splice(span, replacement.bytes());
    Some(())
}

/// The path as text, if the parser would read that text back as the same path.
fn path_text(path: &TreePath) -> Result<&str, Inexpressible> {
    let text = path.as_str().ok_or(Inexpressible)?;
    match TreePath::clean(text) {
        Ok(cleaned) if cleaned == *path => Ok(text),
        _ => Err(Inexpressible),
    }
}

fn absent_line(path: &TreePath) -> Result<String, Inexpressible> {
    let text = path_text(path)?;
    if text.contains(char::is_control) {
        return Err(Inexpressible);
    }
    // Cleaning takes `./` and `/` off again, but they keep the line from being trimmed or skipped.
    if text.starts_with(['#', '!']) || text.trim() != text {
        Ok(format!("./{text}/"))
    } else {
        Ok(text.to_owned())
    }
}

/// Adds a path with its patterns at the end of `file-patterns.json`.
fn add_member(file: &mut TextFile, path: &str, patterns: &[String]) -> Option<()> {
    if file.text.is_empty() {
        file.push_line("{}");
    }
    let document = Document::parse(&file.text).ok()?;
    let members = document.root().members()?;
    // A repeated key would hide the patterns that are there.
    if members.iter().any(|member| member.key == path) {
        return None;
    }
    let object = format!("{:#}", json!({ path: patterns })).replace('\n', file.newline());
    match members.last() {
        Some(last) => {
            let end = last.value.span().end;
            let member = object.strip_prefix('{')?.strip_suffix('}')?.trim_end();
            splice(file, end..end, &format!(",{member}"))
        }
        None => {
            let whole = document.root().span();
            splice(file, whole, &object)
        }
    }
}

fn file_of(rule: &Rule) -> &'static str {
    rule.stream()
        .map_or(file::FILE_PATTERNS, layout::pattern_file)
}

/// How `source` is written in the place of this rule's pattern.
fn written_form(rule: &Rule, source: &str) -> String {
    match rule {
        Rule::Output { negated: true, .. } => format!("!{}", pattern_line(source)),
        Rule::Output { .. } => pattern_line(source),
        _ => json!(source).to_string(),
    }
}

/// The same pattern, written so that trimming, `#` and `!` leave it alone.
fn pattern_line(source: &str) -> String {
    let escape = |character: char| format!(r"\x{{{:X}}}", u32::from(character));
    let mut line = source.replace('\n', r"\n");
    if let Some(last) = line.chars().next_back()
        && last.is_whitespace()
    {
        line.pop();
        // If the space was escaped, its backslash goes with it.
        let backslashes = line.bytes().rev().take_while(|byte| *byte == b'\\').count();
        line.truncate(line.len() - backslashes % 2);
        line += &escape(last);
    }
    match line.chars().next() {
        Some('#' | '!') => format!("\\{line}"),
        Some(first) if first.is_whitespace() => escape(first) + &line[first.len_utf8()..],
        _ => line,
    }
}

struct PatternSpans {
    pattern: Range<usize>,
    /// With the line end or the comma that must go when the pattern does.
    with_separator: Range<usize>,
}

/// Finds a pattern by its text, since an earlier edit may have moved its line.
fn find_pattern(file: &TextFile, expectation: &Expectation) -> Option<PatternSpans> {
    match &expectation.rule {
        Rule::Output {
            pattern, negated, ..
        } => {
            let sign = if *negated { "!" } else { "" };
            let near = expectation.at().line.unwrap_or(0);
            find_line(file, &format!("{sign}{pattern}"), near)
        }
        Rule::FileMatches { path, pattern } => {
            let document = Document::parse(&file.text).ok()?;
            let members = document.root().members()?;
            members
                .iter()
                .rev()
                .filter(|member| TreePath::clean(&member.key).as_ref() == Ok(path))
                .find_map(|member| find_item(&member.value.items()?, pattern))
        }
        _ => None,
    }
}

fn find_line(file: &TextFile, text: &str, near: usize) -> Option<PatternSpans> {
    let entry = file
        .entries()
        .filter(|entry| entry.text == Ok(text))
        .min_by_key(|entry| entry.number.abs_diff(near))?;
    let line = line_around(&file.text, entry.span.start);
    Some(PatternSpans {
        pattern: entry.span,
        with_separator: line.start..file.text.len().min(line.end + 1),
    })
}

fn find_item(items: &[Json<'_>], pattern: &str) -> Option<PatternSpans> {
    let index = items
        .iter()
        .position(|item| item.scalar::<String>().as_deref() == Some(pattern))?;
    let span = items[index].span();
    let with_separator = if let Some(next) = items.get(index + 1) {
        span.start..next.span().start
    } else if let Some(previous) = items[..index].last() {
        previous.span().end..span.end
    } else {
        span.clone()
    };
    Some(PatternSpans {
        pattern: span,
        with_separator,
    })
}
