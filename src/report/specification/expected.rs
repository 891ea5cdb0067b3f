//! The expectations of a case, under the explorer's headings and in its words.

use std::collections::BTreeMap;

use super::files;
use super::outline::{Item, Section};
use crate::case::{Case, Rule, Scope, Tokens};
use crate::disk::{Node, TreePath};
use crate::pattern::{Extent, Reading};
use crate::report::{RuleWords, Subject, rule_heading};
use crate::text::{Bytes, width};

/// In columns. The alternatives of a longer choice get a line each.
const LONGEST_CHOICE: usize = 70;

/// One for each scope that has expectations.
pub fn sections(case: &Case, shows_patterns: bool) -> Vec<Section> {
    let mut by_scope: BTreeMap<Scope, Vec<&Rule>> = BTreeMap::new();
    for expectation in &case.expectations {
        let rules = by_scope.entry(expectation.scope).or_default();
        rules.push(&expectation.rule);
    }
    let section = |(scope, rules): (Scope, Vec<&Rule>)| {
        let items = items(case, &rules, shows_patterns);
        match scope {
            Scope::Step(step) => Section::new(format!("Expected of step {}", step + 1), "", items),
            Scope::Run if case.steps.len() > 1 => {
                let note =
                    "The exit code is the last one, and the output is that of all the steps.";
                Section::new("Expected", note, items)
            }
            Scope::Run => Section::new("Expected", "", items),
        }
    };
    by_scope.into_iter().map(section).collect()
}

fn items(case: &Case, rules: &[&Rule], shows_patterns: bool) -> Vec<Item> {
    let mut groups: Vec<Item> = Vec::new();
    for rule in rules {
        let heading = rule_heading(rule);
        if heading.is_empty() {
            groups.push(Item::words(rule.to_string()));
            continue;
        }
        let position = groups.iter().rposition(|group| group.label == heading);
        let position = position.unwrap_or_else(|| {
            groups.push(Item::words(heading));
            groups.len() - 1
        });
        let mut item = item(case, rule);
        if shows_patterns && rule.pattern().is_some() {
            let source = RuleWords::of(rule, true).subject.to_string();
            item.children.push(Item::labelled("pattern:", source));
        }
        add_child(&mut groups[position].children, item, rule);
    }
    groups
}

/// Paths of which the same is said share one item.
fn add_child(children: &mut Vec<Item>, item: Item, rule: &Rule) {
    let is_only_path = rule.pattern().is_none() && !item.label.is_empty();
    let same = children.iter_mut().find(|own| own.label == item.label);
    match same {
        Some(same) if is_only_path => same.subjects.extend(item.subjects),
        _ => children.push(item),
    }
}

fn item(case: &Case, rule: &Rule) -> Item {
    if let Rule::FileEquals { path, content } = rule {
        return exact_file(case, path, content);
    }
    let words = RuleWords::of(rule, false);
    let label = words.label.trim_end();
    match words.subject {
        Subject::Text(text) if text.is_empty() => Item::words(label),
        Subject::Text(text) => Item::labelled(label, text),
        Subject::Reading(reading) => with_reading(&reading, rule.is_negated()),
    }
}

fn exact_file(case: &Case, path: &TreePath, content: &Bytes) -> Item {
    let initial = case.initial_tree.get(path).and_then(Node::content);
    // Tokens are filled in an input file, and not in an expected one.
    let tokens = Tokens::samples(case.fixture.is_some());
    if initial.is_some_and(|initial| *tokens.fill(initial) == **content) {
        Item::labelled("unchanged:", path.to_string())
    } else {
        files::of_node(path, &Node::file(content.clone()))
    }
}

fn with_reading(reading: &Reading, is_negated: bool) -> Item {
    let lines = reading.lines();
    let one_line = reading.one_line();
    let alternatives = reading.alternatives();
    if alternatives.len() > 1 && (lines.len() > 1 || width(&one_line) > LONGEST_CHOICE) {
        let label = if is_negated {
            "has none of:"
        } else {
            "has one of:"
        };
        return Item {
            children: alternatives.into_iter().map(Item::about).collect(),
            ..Item::words(label)
        };
    }
    let verb = match reading.extent {
        Extent::Whole => "is",
        Extent::LooselyWhole => "reads as a whole",
        Extent::Start => "starts with",
        Extent::End => "ends with",
        Extent::Lines if lines.len() > 1 => "has the lines",
        Extent::Lines => "has the line",
        Extent::Anywhere => "has",
    };
    let label = match reading.extent {
        _ if !is_negated => format!("{verb}:"),
        Extent::Whole => "is never:".to_owned(),
        Extent::Anywhere => "never:".to_owned(),
        _ => format!("never {verb}:"),
    };
    if lines.len() == 1 {
        return Item::labelled(label, one_line);
    }
    Item {
        lines,
        ..Item::words(label)
    }
}
