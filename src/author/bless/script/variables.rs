//! Writing a text as a golden file of `cmpenv`, with the variables that the old one had.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;

use bstr::ByteSlice;

use crate::case::expand;

pub struct VariableWriter<'a> {
    old: &'a [u8],
    /// The old file's lines that gave each line, in order.
    spellings: HashMap<&'a [u8], Vec<&'a [u8]>>,
    /// Those to write into a new line, with the longest value first.
    variables: Vec<Variable<'a>>,
}

#[derive(Clone, PartialEq)]
struct Variable<'a> {
    name: String,
    value: &'a [u8],
}

/// A line, cut at its variables. There is one more text than there are names.
struct Cut {
    texts: Vec<Vec<u8>>,
    names: Vec<String>,
}

impl<'a> VariableWriter<'a> {
    /// `expanded` is `old` with its variables filled in, and `work` is the value of `$WORK`.
    pub fn new(old: &'a [u8], expanded: &'a [u8], work: &'a str) -> Self {
        let lines = |text: &'a [u8]| -> Vec<&[u8]> { text.lines_with_terminator().collect() };
        let (old_lines, mut expanded_lines) = (lines(old), lines(expanded));
        // With a value of several lines, it is not known which line gave which.
        if old_lines.len() != expanded_lines.len() {
            expanded_lines.clear();
        }
        let mut spellings: HashMap<&[u8], Vec<&[u8]>> = HashMap::new();
        let mut variables: Vec<Variable<'a>> = Vec::new();
        let mut plain_texts = Vec::new();
        for (line, filled) in old_lines.into_iter().zip(expanded_lines) {
            spellings.entry(filled).or_default().push(line);
            let cut = Cut::of(line);
            for variable in cut.values_in(filled).unwrap_or_default() {
                if !variables.contains(&variable) {
                    variables.push(variable);
                }
            }
            plain_texts.extend(cut.texts);
        }
        // A value that the file also spells out may be in a new line by chance.
        let is_spelled_out = |value: &[u8]| {
            let has = |text: &Vec<u8>| text.find_iter(value).any(|at| is_whole(text, at, value));
            plain_texts.iter().any(has)
        };
        variables.retain(|one| !one.value.is_empty() && !is_spelled_out(one.value));
        variables.push(Variable {
            name: "WORK".to_owned(),
            value: work.as_bytes(),
        });
        variables.sort_by_key(|variable| Reverse(variable.value.len()));
        Self {
            old,
            spellings,
            variables,
        }
    }

    /// A text that gives `actual` once its variables are filled in.
    pub fn write(&self, actual: &[u8]) -> Vec<u8> {
        let mut written = Vec::new();
        let mut times_seen: HashMap<&[u8], usize> = HashMap::new();
        for line in actual.lines_with_terminator() {
            let Some(spellings) = self.spellings.get(line) else {
                self.write_new_line(line, &mut written);
                continue;
            };
            let seen = times_seen.entry(line).or_default();
            written.extend(spellings[(*seen).min(spellings.len() - 1)]);
            *seen += 1;
        }
        written
    }

    fn write_new_line(&self, line: &[u8], written: &mut Vec<u8>) {
        let mut at = 0;
        while at < line.len() {
            let is_here = |one: &&Variable<'_>| {
                line[at..].starts_with(one.value)
                    && (one.name == "WORK" || is_whole(line, at, one.value))
            };
            if let Some(variable) = self.variables.iter().find(is_here) {
                at += variable.value.len();
                written.extend(self.spelled(&variable.name, line.get(at)).bytes());
                continue;
            }
            // The variable that is named `$` has a dollar sign for its value.
            let may_start_name = |next: &u8| !next.is_ascii_whitespace();
            if line[at] == b'$' && line.get(at + 1).is_some_and(may_start_name) {
                written.push(b'$');
            }
            written.push(line[at]);
            at += 1;
        }
    }

    fn spelled(&self, name: &str, next: Option<&u8>) -> String {
        let braced = format!("${{{name}}}");
        let needs_braces =
            !name.bytes().all(|byte| is_in_name(&byte)) || next.is_some_and(is_in_name);
        if needs_braces || self.old.contains_str(&braced) {
            return braced;
        }
        format!("${name}")
    }

    /// The names of the old file's variables that `new` does not have.
    pub fn lost_in(&self, new: &[u8]) -> Vec<String> {
        let kept = Cut::of(new).names;
        let mut lost = Cut::of(self.old).names;
        lost.sort();
        lost.dedup();
        lost.retain(|name| !kept.contains(name));
        lost
    }
}

impl Cut {
    fn of(line: &[u8]) -> Self {
        const MARK: &str = "CasebookVariableMark";
        let names = RefCell::new(Vec::new());
        let marked = expand(line, &|name| {
            names.borrow_mut().push(name.to_owned());
            MARK.to_owned()
        });
        Self {
            texts: marked.split_str(MARK).map(<[u8]>::to_vec).collect(),
            names: names.into_inner(),
        }
    }

    /// The values that make the line `filled`. `None` unless there is just one way to tell them.
    fn values_in<'a>(&self, filled: &'a [u8]) -> Option<Vec<Variable<'a>>> {
        let [first, between @ .., last] = &self.texts[..] else {
            return None;
        };
        let mut rest = filled.strip_prefix(&first[..])?.strip_suffix(&last[..])?;
        let mut values = Vec::new();
        for text in between {
            if text.is_empty()
                || rest.find_iter(text).count()
                    > between.iter().filter(|other| *other == text).count()
            {
                return None;
            }
            let (value, after) = rest.split_once_str(text)?;
            values.push(value);
            rest = after;
        }
        values.push(rest);
        let named = self.names.iter().cloned().zip(values);
        Some(
            named
                .map(|(name, value)| Variable { name, value })
                .collect(),
        )
    }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Whether `value`, which stands at `at`, splits no word.
fn is_whole(text: &[u8], at: usize, value: &[u8]) -> bool {
    let joins = |one: Option<&u8>, other: Option<&u8>| {
        one.is_some_and(is_in_name) && other.is_some_and(is_in_name)
    };
    !joins(text[..at].last(), value.first()) && !joins(value.last(), text.get(at + value.len()))
}
