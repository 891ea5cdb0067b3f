//! Rows for the reference and for the user's result: level in two panes, or unified in one.

use ratatui::style::Style;

use super::{REFERENCE, YOURS};
use crate::compare::Difference;
use crate::explorer::panes::{Document, LowerPanes, Row, diff, span};
use crate::explorer::theme;
use crate::verdict::{Diff, DiffRow, Summary};

const SIGNS: [&str; 2] = ["- ", "+ "];
const STYLES: [Style; 2] = [theme::BAD, theme::GOOD];

/// What the user's result is shown beside.
#[derive(Clone, Copy, PartialEq)]
pub enum Counterpart {
    Reference,
    Earlier,
}

pub struct Sides {
    pub counterpart: Counterpart,
    columns: Columns,
    /// The row to open on, once something has been worth it.
    anchor_row: Option<usize>,
}

enum Columns {
    Both(Box<[Document; 2]>),
    Unified(Document),
    ReferenceAlone(Document),
}

/// A line of one side to look at, counted from 1.
#[derive(Clone, Copy)]
pub struct Focus {
    pub side: usize,
    pub line: usize,
}

impl Counterpart {
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Reference => ["Reference", "Yours"],
            Self::Earlier => ["Before", "Now"],
        }
    }
}

impl Sides {
    pub fn both(counterpart: Counterpart, subject: &str, is_wide: bool) -> Self {
        let names = counterpart.names();
        let columns = if is_wide {
            Columns::Both(Box::new(names.map(|name| Document::new(name, subject))))
        } else {
            let [reference, yours] = names;
            Columns::Unified(Document::new(format!("- {reference}  + {yours}"), subject))
        };
        Self {
            counterpart,
            columns,
            anchor_row: None,
        }
    }

    pub fn reference_alone(counterpart: Counterpart, subject: &str, reason: String) -> Self {
        let mut document = Document::new(counterpart.names()[REFERENCE], subject);
        document.push_prose(reason, theme::NOTABLE);
        Self {
            counterpart,
            columns: Columns::ReferenceAlone(document),
            anchor_row: None,
        }
    }

    pub fn into_panes(mut self) -> LowerPanes {
        let anchor_row = self.anchor_row.unwrap_or(0);
        for document in self.documents() {
            document.anchor_row = anchor_row;
        }
        match self.columns {
            Columns::Both(both) => LowerPanes::SideBySide(*both),
            Columns::Unified(only) | Columns::ReferenceAlone(only) => LowerPanes::Single(only),
        }
    }

    fn documents(&mut self) -> &mut [Document] {
        match &mut self.columns {
            Columns::Both(both) => &mut **both,
            Columns::Unified(only) | Columns::ReferenceAlone(only) => std::slice::from_mut(only),
        }
    }

    pub fn row_count(&mut self) -> usize {
        self.documents()[0].row_count()
    }

    pub fn open_at(&mut self, row: usize) {
        self.anchor_row = Some(row);
    }

    /// The same row on both sides.
    pub fn push(&mut self, row: &Row) {
        for document in self.documents() {
            document.push(row.clone());
        }
    }

    pub fn push_heading(&mut self, text: &str) {
        self.push(&Row::prose(text, theme::FAINT));
    }

    /// Something about the two together, which is said once.
    pub fn push_note(&mut self, text: &str) {
        if let Some(last) = self.documents().last_mut() {
            last.push_prose(text, theme::NOTABLE);
        }
        self.level();
    }

    /// For what both sides have in common, so that one pane shows it only once.
    pub fn push_same(&mut self, push: impl Fn(&mut Document, usize)) {
        for (side, document) in self.documents().iter_mut().enumerate() {
            push(document, side);
        }
        self.level();
    }

    /// For what differs, in full and without a diff.
    pub fn push_each(&mut self, push: impl Fn(&mut Document, usize)) {
        let Columns::Unified(document) = &mut self.columns else {
            self.push_same(push);
            return;
        };
        for side in [REFERENCE, YOURS] {
            document.push(signed(side, self.counterpart.names()[side]));
            push(document, side);
        }
    }

    /// `heading` may be empty, where the title says what differs.
    pub fn push_difference(&mut self, heading: &str, difference: &Difference, at: Option<Focus>) {
        if !heading.is_empty() {
            self.push_heading(heading);
        }
        if let Some(facts) = &difference.facts {
            self.push_facts(facts);
        }
        if let Some(diff) = &difference.diff {
            self.push_diff(diff, at);
        }
    }

    /// A phrase for each side.
    pub fn push_facts(&mut self, facts: &[String; 2]) {
        let row = self.row_count();
        self.anchor_row.get_or_insert(row);
        let names = self.counterpart.names();
        let documents = self.documents();
        for (side, fact) in facts.iter().enumerate() {
            let text = format!("{}: {fact}", names[side]);
            documents[side.min(documents.len() - 1)].push(signed(side, &text));
        }
    }

    /// The panes open on the first change of the first diff, unless a diff has a focus.
    pub fn push_diff(&mut self, diff: &Diff, focus: Option<Focus>) {
        let is_plain_to_see = matches!(
            diff.summary,
            Summary::Text {
                look_alikes: None,
                ..
            }
        );
        if !is_plain_to_see {
            self.push_note(&diff::sentence(&diff.summary.to_string()));
        }
        let first_row = self.row_count();
        let change = match &mut self.columns {
            Columns::Both(both) => {
                diff::push_sides(both, diff);
                change_near(&diff.rows, focus)
            }
            Columns::Unified(only) | Columns::ReferenceAlone(only) => {
                diff::push_unified(only, diff);
                change_near(&Diff::unify(&diff.rows), focus)
            }
        };
        if focus.is_some() || self.anchor_row.is_none() {
            self.open_at(first_row + change);
        }
    }

    fn level(&mut self) {
        let documents = self.documents();
        let tallest = documents.iter().map(Document::row_count).max().unwrap_or(0);
        for document in documents {
            document.pad_to(tallest);
        }
    }
}

fn signed(side: usize, text: &str) -> Row {
    Row::prose(text, theme::STRONG).with_gutter(span(SIGNS[side], STYLES[side]))
}

/// The index of the first change at or after the focus, or else of the first of all.
fn change_near(rows: &[DiffRow], focus: Option<Focus>) -> usize {
    let reaches_focus = |row: &DiffRow| {
        let Some(Focus { side, line }) = focus else {
            return true;
        };
        match row {
            DiffRow::Same(lines) => lines[side].number >= line,
            DiffRow::Changed(lines) => lines[side].as_ref().is_some_and(|one| one.number >= line),
            DiffRow::Folded(_) | DiffRow::Cut => false,
        }
    };
    let first_change_from = |start: usize| {
        (start..rows.len()).find(|index| matches!(rows[*index], DiffRow::Changed(_)))
    };
    let near = rows
        .iter()
        .position(reaches_focus)
        .and_then(first_change_from);
    near.or_else(|| first_change_from(0)).unwrap_or(0)
}
