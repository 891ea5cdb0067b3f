//! The messages above the footer.

use ratatui::text::Line;

use super::{Emphasis, Fit, Row, filter, reference};
use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::{State, Warning};
use crate::explorer::theme;

const MOST_LINES: usize = 6;

/// A notice wraps rather than being cut, since it often ends in what to do.
pub fn notice_lines(state: &State) -> Vec<Line<'static>> {
    let mut rows = reference::status_rows(state);
    for warning in &state.origin.warnings {
        rows.push(Row::prose(format!("Caution: {warning}."), theme::BAD));
    }
    match &state.notice {
        Some(notice) if notice.is_error => rows.push(Row::prose(&notice.text, theme::BAD)),
        Some(notice) => rows.push(Row::prose(&notice.text, theme::NOTABLE)),
        None => {}
    }
    for warning in &state.warnings {
        let (Warning::AboutCorpus(warning)
        | Warning::AboutRun(warning)
        | Warning::FromWatcher(warning)) = warning;
        let advice = press_to(Action::Back, "dismiss this");
        rows.push(Row::prose(
            format!("Caution: {warning}. {advice}"),
            theme::BAD,
        ));
    }
    rows.extend(filter::notice_rows(state));
    let fit = Fit::new(state.area.width, true);
    let lines = rows.iter().flat_map(|row| row.lines(fit, Emphasis::None));
    lines.take(MOST_LINES).collect()
}
