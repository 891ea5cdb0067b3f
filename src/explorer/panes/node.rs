//! The content of a file, or what else is at a path.

use super::text::TextBlock;
use super::{Document, Row, span};
use crate::disk::Node;
use crate::explorer::keys::{Action, press_to};
use crate::explorer::theme;
use crate::text::is_binary;
use crate::verdict::{HEX_ROW, hex_row};

/// Of a binary file that is not being compared.
const MOST_HEX_ROWS: usize = 256;

pub fn push_node(document: &mut Document, node: &Node) {
    match node {
        Node::File { content, .. } if content.is_empty() => {
            document.push_prose("(empty)", theme::FAINT);
        }
        Node::File { content, .. } if is_binary(content) => {
            document.push_prose(format!("It is binary: {node}."), theme::FAINT);
            for offset in (0..content.len()).step_by(HEX_ROW).take(MOST_HEX_ROWS) {
                let bytes = Row::new(hex_row(content, offset).join(" "), theme::PLAIN);
                document.push(bytes.with_gutter(span(format!("{offset:08x} "), theme::FAINT)));
            }
        }
        Node::File { content, .. } => document.push_text(TextBlock::file(content)),
        Node::Noted { .. } => {
            let advice = press_to(Action::Shell, "look at it in a shell");
            let text = format!("It is {node}, whose content was not kept. {advice}");
            document.push_prose(text, theme::FAINT);
        }
        other => document.push_prose(format!("It is {other}."), theme::FAINT),
    }
}
