//! The words that a case brings along itself, and so the ways to set values aside in its lines.
//!
//! A word can be a case's own by chance, as `not` is in `--description "not yet"`. Each line
//! therefore gets several readings, from one that sets little aside to one that sets most aside.

use std::borrow::Cow;
use std::collections::HashSet;

use bstr::ByteSlice;

use super::phrase::{Phrase, tokens};
use super::scripted::program_in;
use crate::case::{Case, Step};
use crate::disk::{Tree, TreePath};

/// Of a case's input, only this much is searched for values.
const MOST_FILES: usize = 100;
const MOST_BYTES_PER_FILE: usize = 8 << 10;

/// Reads as a value, and is shown as one that differs.
const LEFT_OUT: &str = "‹any context›";

#[derive(Default)]
pub struct OwnValues {
    /// The words of its arguments and its variables.
    given: HashSet<String>,
    /// What stands after a label in its files, as `lib` does in `name: lib`.
    in_files: HashSet<String>,
    file_names: HashSet<String>,
}

impl OwnValues {
    pub fn of(case: &Case) -> Self {
        let mut values = Self::default();
        let arguments = case.steps.iter().flat_map(|step| {
            let after_command = usize::from(!command(step).is_empty());
            step.arguments().iter().skip(after_command)
        });
        for text in arguments.chain(case.env.iter().map(|variable| &variable.value)) {
            values.given.extend(words(text));
        }
        for (step, source) in case
            .steps
            .iter()
            .filter_map(|step| Some((step, step.source()?)))
        {
            let start = source[..source.len().min(MOST_BYTES_PER_FILE)].to_str_lossy();
            let program = command(step);
            values
                .given
                .extend(words(&start).filter(|word| word != program));
        }
        values.add_files(&case.initial_tree);
        if let Some(fixture) = &case.fixture {
            values.add_files(&fixture.files);
        }
        // A name from a packed repository shows only in the paths that are expected.
        let paths = case.expectations.iter().filter_map(|one| one.rule.path());
        for path in paths.take(MOST_FILES) {
            let names = path.names().skip(1).map(<[u8]>::to_str_lossy);
            values.file_names.extend(names.map(String::from));
        }
        values
    }

    fn add_files(&mut self, files: &Tree) {
        for (path, node) in files.iter().take(MOST_FILES) {
            self.file_names.extend(words(&path.name().to_str_lossy()));
            let content = node.content().map_or(&[][..], |content| content);
            let start = content[..content.len().min(MOST_BYTES_PER_FILE)].to_str_lossy();
            for (_, value) in start.lines().filter_map(split_label) {
                // More words than one are prose, which has the words of any message.
                if let [word] = &words(value).collect::<Vec<_>>()[..] {
                    self.in_files.insert(word.clone());
                }
            }
        }
    }

    fn is_named(&self, word: &str) -> bool {
        self.given.contains(word) || self.in_files.contains(word)
    }

    /// The line with all the case's own values set aside.
    pub fn loosest(&self, line: &[u8]) -> Phrase {
        let is_own = |word: &str| self.is_named(word) || self.file_names.contains(word);
        Phrase::new(line, is_own)
    }

    pub fn readings(&self, line: &[u8]) -> [Phrase; 3] {
        [
            Phrase::new(line, |_| false),
            Phrase::new(line, |word| self.given.contains(word)),
            self.loosest(line),
        ]
    }

    /// For a line of data such as `commit: abc`, the label with all that follows it set aside.
    pub fn by_label(&self, line: &[u8]) -> Option<Phrase> {
        let line = line.to_str().ok()?;
        let (label, value) = split_label(line)?;
        let mut phrase = self.loosest(label.as_bytes());
        if phrase.has_values() {
            return None;
        }
        phrase.push_value(Some(value));
        Some(phrase)
    }

    /// For an error such as `exports[0].path: is not safe`, all but its last clause set aside.
    pub fn by_last_clause(&self, error: &[u8]) -> Option<Phrase> {
        let (_, clause) = error.rsplit_once_str(": ")?;
        // A single word, as in `KeyError: 'agent'`, says too little without the rest.
        let is_sentence = clause.contains(&b' ') && self.loosest(clause).has_words();
        is_sentence.then(|| self.loosest(&[LEFT_OUT.as_bytes(), b": ", clause].concat()))
    }

    /// The path as it is, and then with more and more set aside: the case's own names, the folder
    /// that holds it, and all from the first of the case's own names on.
    pub fn path_readings(&self, path: &TreePath) -> [Phrase; 4] {
        let mut names: Vec<_> = path.names().map(<[u8]>::to_str_lossy).collect();
        let is_own = |index: usize, name: &str| index > 0 && self.is_named(name);
        let parent = names.len().saturating_sub(2);
        let by_name = path_phrase(&names, is_own);
        let by_parent = path_phrase(&names, |index, name| {
            is_own(index, name) || (index > 0 && index == parent)
        });
        let first_own = (0..names.len()).find(|index| is_own(*index, &names[*index]));
        if let Some(first_own) = first_own {
            let rest = names.split_off(first_own).join("/");
            names.push(rest.into());
        }
        let by_start = path_phrase(&names, |index, _| Some(index) == first_own);
        [Phrase::fixed(path.as_bytes()), by_name, by_parent, by_start]
    }
}

fn path_phrase(names: &[Cow<'_, str>], is_value: impl Fn(usize, &str) -> bool) -> Phrase {
    let mut phrase = Phrase::default();
    for (index, name) in names.iter().enumerate() {
        if index > 0 {
            phrase.push_fixed("/");
        }
        if is_value(index, name) {
            phrase.push_value(Some(name));
        } else {
            phrase.push_fixed(name);
        }
    }
    phrase
}

/// A step's first argument, if that can be a subcommand or an option. Otherwise it is empty.
pub fn command(step: &Step) -> &str {
    let is_in_name = |one: char| one.is_ascii_alphanumeric() || one == '-' || one == '_';
    let first = match step.source() {
        _ if step.is_only_checks() => "",
        Some(source) => program_in(source),
        None => step.arguments().first().map_or("", String::as_str),
    };
    let is_name = first.len() <= 32 && first.chars().all(is_in_name);
    let is_number = !first.contains(char::is_alphabetic);
    if is_name && !is_number { first } else { "" }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let is_word = |token: &&str| token.contains(char::is_alphanumeric);
    tokens(text).filter(is_word).map(str::to_owned)
}

/// Splits a line of YAML, JSON, TOML or the like into a label of one word, and its value.
fn split_label(line: &str) -> Option<(&str, &str)> {
    let after_sign = &line[line.find([':', '='])? + 1..];
    let value = after_sign.trim_start();
    let label = &line[..line.len() - value.len()];
    (words(label).count() == 1 && !value.is_empty()).then_some((label, value))
}
