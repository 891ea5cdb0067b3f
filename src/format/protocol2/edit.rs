//! Editing a case's files in memory. Each edit keeps every byte that it is not about.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use serde_json::{Map, Value, json};

use super::json::Document;
use super::layout::{self, file};
use crate::case::{Expectation, Rule};
use crate::disk::{Node, Tree, TreePath};
use crate::format::{CaseEdit, FilePatterns, Inexpressible, Replacement, TextFile};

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
        CaseEdit::ReplacePatterns(replacements) => replace_patterns(files, replacements),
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
        CaseEdit::AddFilePatterns([]) | CaseEdit::AddAbsent([]) => Ok(()),
        CaseEdit::AddFilePatterns(added) => {
            let mut members = Map::new();
            for FilePatterns { path, patterns } in added {
                members.insert(path_text(path)?.to_owned(), json!(patterns));
            }
            rewrite(files, file::FILE_PATTERNS, |file| {
                add_members(file, members)
            })
        }
        CaseEdit::SetPrinted(_) | CaseEdit::SetInitialFile { .. } => Err(Inexpressible),
        CaseEdit::AddAbsent(paths) => {
            let lines: Result<Vec<String>, _> = paths.iter().map(absent_line).collect();
            let lines = lines?;
            rewrite(files, file::ABSENT, |file| {
                file.push_line(&lines.join(file.newline()));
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

/// Adds paths with their patterns at the end of `file-patterns.json`.
fn add_members(file: &mut TextFile, added: Map<String, Value>) -> Option<()> {
    if file.text.is_empty() {
        file.push_line("{}");
    }
    let document = Document::parse(&file.text).ok()?;
    let members = document.root().members()?;
    // A repeated key would hide the patterns that are there.
    if members.iter().any(|member| added.contains_key(&member.key)) {
        return None;
    }
    let object = format!("{:#}", Value::Object(added)).replace('\n', file.newline());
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

fn replace_patterns(
    files: &mut Tree,
    replacements: &[Replacement<'_>],
) -> Result<(), Inexpressible> {
    let mut by_file: BTreeMap<&str, Vec<&Replacement<'_>>> = BTreeMap::new();
    for replacement in replacements {
        let name = file_of(&replacement.expectation.rule);
        by_file.entry(name).or_default().push(replacement);
    }
    for (name, replacements) in by_file {
        rewrite(files, name, |file| {
            let written = match name {
                file::FILE_PATTERNS => patterns_in_json(file)?,
                _ => patterns_in_lines(file),
            };
            file.text = with_replacements(&file.text, &written, &replacements)?;
            Some(())
        })?;
    }
    Ok(())
}

/// Finds a pattern by its text, since the file may have been edited since the case was read.
/// The line number only chooses among equal patterns.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PatternKey {
    path: Option<TreePath>,
    /// With the `!` of a negation.
    text: String,
}

struct Occurrence {
    line: usize,
    span: Range<usize>,
}

type WrittenPatterns = BTreeMap<PatternKey, Vec<Occurrence>>;

fn key_of(expectation: &Expectation) -> Option<PatternKey> {
    let rule = &expectation.rule;
    let sign = if rule.is_negated() { "!" } else { "" };
    Some(PatternKey {
        path: rule.path().cloned(),
        text: format!("{sign}{}", rule.pattern()?),
    })
}

fn patterns_in_lines(file: &TextFile) -> WrittenPatterns {
    let mut written = WrittenPatterns::new();
    for entry in file.entries() {
        let Ok(text) = entry.text else { continue };
        let key = PatternKey {
            path: None,
            text: text.to_owned(),
        };
        written.entry(key).or_default().push(Occurrence {
            line: entry.number,
            span: entry.span,
        });
    }
    written
}

fn patterns_in_json(file: &TextFile) -> Option<WrittenPatterns> {
    let document = Document::parse(&file.text).ok()?;
    let mut written = WrittenPatterns::new();
    let mut seen = HashSet::new();
    // Of a repeated key, only the last value counts.
    for member in document.root().members()?.into_iter().rev() {
        if !seen.insert(member.key.clone()) {
            continue;
        }
        let path = TreePath::clean(&member.key).ok();
        for item in member.value.items().unwrap_or_default() {
            let Some(text) = item.scalar() else { continue };
            let path = path.clone();
            let occurrences = written.entry(PatternKey { path, text }).or_default();
            occurrences.push(Occurrence {
                line: item.line(),
                span: item.span(),
            });
        }
    }
    Some(written)
}

fn with_replacements(
    text: &[u8],
    written: &WrittenPatterns,
    replacements: &[&Replacement<'_>],
) -> Option<Vec<u8>> {
    let mut by_start = BTreeMap::new();
    for replacement in replacements {
        let line = replacement.expectation.at().line.unwrap_or(0);
        let occurrences = written.get(&key_of(replacement.expectation)?)?.iter();
        let nearest = occurrences
            .filter(|occurrence| !by_start.contains_key(&occurrence.span.start))
            .min_by_key(|occurrence| occurrence.line.abs_diff(line))?;
        by_start.insert(nearest.span.start, (nearest.span.end, replacement));
    }
    let mut replaced = Vec::new();
    let mut copied = 0;
    for (start, (end, replacement)) in by_start {
        replaced.extend(&text[copied..start]);
        replaced.extend(written_form(&replacement.expectation.rule, &replacement.source).bytes());
        copied = end;
    }
    replaced.extend(&text[copied..]);
    Some(replaced)
}
