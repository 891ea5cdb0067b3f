//! The commands of a transcript or a script, each with what is expected of it.

use super::files;
use super::outline::{Item, Section};
use crate::case::{Action, Case, Expectation, Rule, Scope, Step};
use crate::text::{join_lines, visible};

pub fn section(case: &Case) -> Section {
    let mut expectations = case.expectations.iter().peekable();
    let mut items = Vec::new();
    for (index, step) in case.steps.iter().enumerate() {
        let is_own = |one: &&Expectation| one.scope == Scope::Step(index);
        let own = std::iter::from_fn(|| expectations.next_if(is_own));
        let mut item = Item::labelled(format!("step {}:", index + 1), step.summary());
        if let Some(source) = step.source().filter(|source| source.contains(&b'\n')) {
            item.lines = files::shown_lines(source);
        }
        item.children = own.filter_map(|one| expected(step, one)).collect();
        items.push(item);
    }
    Section::new("Commands", "", items)
}

/// `None` if the command's own line says it.
fn expected(step: &Step, expectation: &Expectation) -> Option<Item> {
    match (&expectation.rule, &step.action) {
        (Rule::Prints { lines, .. }, _) if !lines.is_empty() => {
            let text = join_lines(lines);
            Some(Item {
                lines: files::shown_lines(&text),
                remark: files::remarks_on_text(&text).join("; "),
                ..Item::words("prints:")
            })
        }
        (Rule::Asserts(assertion), Action::Script { lines }) => {
            let line = lines.iter().find(|line| line.place == expectation.place)?;
            let mut item = Item::about(assertion.to_string());
            if !line.conditions.is_empty() {
                let conditions = line.text.split_whitespace().take(line.conditions.len());
                item.remark = format!("if {}", visible(conditions.collect::<Vec<_>>().join(" ")));
            }
            Some(item)
        }
        _ => None,
    }
}
