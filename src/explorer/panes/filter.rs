//! What the screen says about the filter: how to write one, and what is wrong with this one.

use super::{Row, span};
use crate::explorer::state::{Modal, STATUS_WORDS, State};
use crate::explorer::theme;
use crate::text::count;

/// An example of each kind of term, and what it finds.
pub const TERMS: [(&str, &str); 8] = [
    ("word", "In the name, description, tags or steps"),
    ("!word", "Without it; any term can start with !"),
    ("020-099", "A range of numbers"),
    ("*lock*", "A glob for the whole name"),
    ("tag:add,pull", "Either of these tags"),
    ("out:\"a b\"", "Text that the case printed"),
    ("expect:text", "Text in what the case expects"),
    ("is:failed", "A status, with or without is: before it:"),
];

/// The status words, a few on each line.
pub fn status_lines() -> impl Iterator<Item = String> {
    STATUS_WORDS.chunks(4).map(|statuses| {
        let words: Vec<&str> = statuses.iter().map(|status| status.word).collect();
        words.join(", ")
    })
}

/// For the lines above the footer.
pub fn notice_rows(state: &State) -> Vec<Row> {
    let filter = state.list.filter();
    let mut rows = Vec::new();
    let unread = filter.unread(state.list.entries());
    let unsearched = filter.unsearched(state.list.entries());
    if unread > 0 {
        let cases = count(unread, "case");
        let text = format!("The filter has seen only the names of {cases} so far.");
        rows.push(Row::prose(text, theme::NOTABLE));
    } else if unsearched > 0 {
        let cases = count(unsearched, "case");
        let text = format!("The output of {cases} is not in memory, and was not searched.");
        rows.push(Row::prose(text, theme::NOTABLE));
    }
    if let Some(error) = filter.error() {
        let is_unfinished = error.is_about_missing_value();
        let style = if is_unfinished {
            theme::NOTABLE
        } else {
            theme::BAD
        };
        rows.push(Row::prose(format!("Filter: {error}"), style));
    } else if matches!(state.modal, Some(Modal::Filter(_))) {
        // Without the plain word, which needs no example, they fit in 80 columns.
        let examples = TERMS.iter().skip(1).map(|(example, _)| *example);
        let examples = examples.collect::<Vec<_>>().join("  ");
        rows.push(Row::prose(examples, theme::ACCENT).with_gutter(span("Try ", theme::FAINT)));
    }
    rows
}
