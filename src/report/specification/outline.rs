//! What is said about a case, before it is laid out as text or as Markdown.
//!
//! Every string here is harmless and has no line break.

use super::{expected, files, scripted};
use crate::case::{Case, Fixture, Token};
use crate::text::{duration, shell_word, visible};

pub struct Section {
    pub title: String,
    /// A sentence about all the items. May be empty.
    pub note: String,
    pub items: Vec<Item>,
}

/// It reads `label subject, subject (remark)`. Any part may be empty.
#[derive(Default)]
pub struct Item {
    pub label: String,
    /// Text from the case, such as paths or a command.
    pub subjects: Vec<String>,
    pub remark: String,
    /// Lines from the case, such as the content of a file.
    pub lines: Vec<String>,
    pub children: Vec<Item>,
}

impl Section {
    pub fn new(title: impl Into<String>, note: impl Into<String>, items: Vec<Item>) -> Self {
        Self {
            title: title.into(),
            note: note.into(),
            items,
        }
    }
}

impl Item {
    pub fn words(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    pub fn labelled(label: impl Into<String>, subject: impl Into<String>) -> Self {
        Self {
            subjects: vec![subject.into()],
            ..Self::words(label)
        }
    }

    pub fn about(subject: impl Into<String>) -> Self {
        Self::labelled("", subject)
    }
}

/// Those that have something to say.
pub fn sections(case: &Case, shows_patterns: bool) -> Vec<Section> {
    let mut sections = vec![errors(case), input_files(case)];
    sections.extend(case.fixture.as_ref().map(fixture));
    sections.push(environment(case));
    if case.format.needs_binary() {
        sections.push(commands(case));
        sections.extend(expected::sections(case, shows_patterns));
    } else {
        sections.push(scripted::section(case));
    }
    sections.retain(|section| !section.items.is_empty());
    sections
}

/// A description may have several lines, and here has them joined.
pub fn description(case: &Case) -> String {
    let words: Vec<&str> = case.description.split_whitespace().collect();
    visible(words.join(" "))
}

fn errors(case: &Case) -> Section {
    let errors = case.errors.iter();
    let items = errors.map(|error| Item::words(visible(error.to_string())));
    let note = "The case cannot run, and what could not be read is left out below.";
    Section::new("Broken", note, items.collect())
}

fn input_files(case: &Case) -> Section {
    let mut items = files::of_tree(&case.initial_tree);
    if items.is_empty() && !case.is_broken() && case.format.needs_binary() {
        items.push(Item::words("none"));
    }
    let is_repository = case.fixture.as_ref().is_some_and(|one| one.init_worktree);
    let note = if is_repository {
        "The working directory is a Git repository with no commits."
    } else {
        ""
    };
    Section::new("Input files", note, items)
}

fn fixture(fixture: &Fixture) -> Section {
    let url = Token::GitUrl.text();
    let note = format!("The repository at {url} has one commit on main, with these files.");
    Section::new("Git fixture", note, files::of_tree(&fixture.files))
}

fn environment(case: &Case) -> Section {
    let mut items = Vec::new();
    for variable in &case.env {
        let assignment = format!("{}={}", visible(&variable.name), quoted(&variable.value));
        let mut item = Item::about(assignment);
        if variable.name == "PATH" && variable.value.ends_with(':') {
            item.remark = "and then your own PATH".to_owned();
        }
        items.push(item);
    }
    Section::new("Environment", "", items)
}

fn commands(case: &Case) -> Section {
    let mut items = Vec::new();
    for (step, number) in case.steps.iter().zip(1..) {
        let words: Vec<String> = step.arguments().iter().map(|word| quoted(word)).collect();
        items.push(Item::labelled(format!("step {number}:"), words.join(" ")));
    }
    let limit = |timeout| format!("The time limit is {}.", duration(timeout));
    let note = case.timeout.map(limit).unwrap_or_default();
    Section::new("Commands", note, items)
}

/// As a shell would need it, except that a token alone is no reason for quotes.
fn quoted(word: &str) -> String {
    let without = |word: String, token: Token| word.replace(token.text(), "x");
    let plain = Token::ALL.into_iter().fold(word.to_owned(), without);
    if shell_word(&plain) == plain {
        word.to_owned()
    } else {
        shell_word(word)
    }
}
