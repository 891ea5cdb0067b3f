//! Writes a parsed pattern in the engine's dialect.

use std::collections::HashSet;

use regex_syntax::hir::ClassBytes;

use super::PythonPatternError as Error;
use super::tree::{Anchor, Greed, Node, Repeat};

pub fn translate(node: &Node) -> Result<String, Error> {
    let mut translator = Translator::default();
    translator.note_references(node);
    Ok(format!(r"\A{}", translator.node(node)?))
}

#[derive(Default)]
struct Translator {
    /// No other group needs to capture.
    referenced: HashSet<usize>,
}

impl Translator {
    fn note_references(&mut self, node: &Node) {
        if let Node::Reference { group, .. } | Node::Conditional(group, _) = node {
            self.referenced.insert(*group);
        }
        node.children()
            .iter()
            .for_each(|child| self.note_references(child));
    }

    fn has_referenced_group(&self, node: &Node) -> bool {
        node.contains(
            &|node| matches!(node, Node::Capture(group, _) if self.referenced.contains(group)),
        )
    }

    /// Engines differ in when a round that matches nothing ends a repeat. That shows only in what
    /// a group captures, and where the first way to match is final.
    fn check(&self, node: &Node) -> Result<(), Error> {
        let is_sensitive = match node {
            Node::Atomic(_)
            | Node::Repeat(
                Repeat {
                    greed: Greed::Possessive,
                    ..
                },
                _,
            ) => true,
            Node::Look(..) => self.has_referenced_group(node),
            _ => has_empty_rounds(node) && self.has_referenced_group(node),
        };
        if is_sensitive && node.contains(&has_empty_rounds) {
            return Err(Error::Unsupported(
                "a repeat of what may be empty, together with a backreference or an atomic group",
            ));
        }
        Ok(())
    }

    fn node(&self, node: &Node) -> Result<String, Error> {
        self.check(node)?;
        let parts = node.children().iter().map(|child| self.node(child));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let inside = parts.join(if matches!(node, Node::Sequence(_)) {
            ""
        } else {
            "|"
        });
        Ok(match node {
            Node::Class(class) => class_source(class),
            Node::Anchor(Anchor::Start) => r"\A".into(),
            Node::Anchor(Anchor::End) => r"\z".into(),
            Node::Anchor(Anchor::WordBoundary) => r"\b".into(),
            // In Python, this never matches in an empty text.
            Node::Anchor(Anchor::NoWordBoundary) => r"\B(?!\A\z)".into(),
            Node::Sequence(_) => inside,
            Node::Choice(_) => format!("(?:{inside})"),
            Node::Capture(group, _) if self.referenced.contains(group) => {
                format!("(?<g{group}>{inside})")
            }
            Node::Capture(..) => inside,
            Node::Atomic(_) => format!("(?>{inside})"),
            Node::Look(look, _) => {
                let direction = if look.is_behind { "<" } else { "" };
                let sense = if look.is_negated { '!' } else { '=' };
                format!("(?{direction}{sense}{inside})")
            }
            Node::Repeat(repeat, body) => self.repeat(repeat, body, &inside)?,
            Node::Reference {
                group,
                ignores_case: true,
                ..
            } => format!(r"(?i:\k<g{group}>)"),
            Node::Reference { group, .. } => format!(r"\k<g{group}>"),
            // Without branches, the engine would demand that the group has matched.
            Node::Conditional(..) if inside == "|" => String::new(),
            Node::Conditional(group, _) => format!("(?(<g{group}>){inside})"),
        })
    }

    fn repeat(&self, repeat: &Repeat, body: &Node, inside: &str) -> Result<String, Error> {
        // The engine cannot repeat what has no width. Once is as good as many times.
        if body.width().max == 0 {
            return Ok(if repeat.min == 0 {
                String::new()
            } else {
                inside.into()
            });
        }
        let max = repeat.max.map(|max| max.to_string()).unwrap_or_default();
        let counts = format!("{{{},{max}}}", repeat.min);
        Ok(match repeat.greed {
            Greed::Greedy => format!("(?:{inside}){counts}"),
            Greed::Lazy => format!("(?:{inside}){counts}?"),
            // Python does not go back into an earlier round either.
            Greed::Possessive => format!("(?>(?>{inside}){counts})"),
        })
    }
}

fn has_empty_rounds(node: &Node) -> bool {
    matches!(node, Node::Repeat(_, body) if body.width().min == 0)
}

fn class_source(class: &ClassBytes) -> String {
    match class.ranges() {
        [] => r"[^\x00-\xff]".into(),
        [one] if one.start() == one.end() && one.start().is_ascii() => {
            format!(r"\x{:02x}", one.start())
        }
        ranges => {
            let ranges = ranges.iter();
            let ranges =
                ranges.map(|range| format!(r"\x{:02x}-\x{:02x}", range.start(), range.end()));
            format!("[{}]", ranges.collect::<String>())
        }
    }
}
