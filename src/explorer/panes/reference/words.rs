//! What is said about the reference: its verdict, the way back, and the offer of a release.

use crate::binary::BinaryRequest;
use crate::explorer::keys::{Action, Mode, press_to};
use crate::explorer::panes::missing::why_no_details;
use crate::explorer::panes::{Document, Row};
use crate::explorer::state::{CurrentCase, ReferenceOffer, ReferenceRun, ReferenceStatus, State};
use crate::explorer::theme;
use crate::run::Status;
use crate::text::clip;

/// Of the reason why the reference fails a case.
const LONGEST_REASON: usize = 120;

/// These stay above the footer for as long as the reference is shown.
pub fn status_rows(state: &State) -> Vec<Row> {
    let Some(binary) = &state.reference.binary else {
        return Vec::new();
    };
    let label = binary.label();
    let mut caution = None;
    let (fact, style) = match state.reference_status() {
        ReferenceStatus::Hidden => return Vec::new(),
        ReferenceStatus::NoCase => ("runs once a case is selected".to_owned(), theme::ACCENT),
        ReferenceStatus::Waiting => ("is running this case".to_owned(), theme::ACCENT),
        ReferenceStatus::NotOnDisk => {
            let fact = "needs this case on disk. Open the record where its cases are, or pass \
                        --cases";
            (fact.to_owned(), theme::BAD)
        }
        ReferenceStatus::CannotRun(error) => (format!("cannot run: {error}"), theme::BAD),
        ReferenceStatus::Ready(result) => {
            caution = other_version(state, &result.run);
            let is_skipped = result.run.details.result.status == Status::Skipped;
            match failure(&result.run) {
                Some(reason) if is_skipped => {
                    (format!("skips this case: {reason}"), theme::NOTABLE)
                }
                Some(reason) => (format!("fails this case: {reason}"), theme::BAD),
                None => ("passes this case".to_owned(), theme::ACCENT),
            }
        }
    };
    let way_back = press_to(Action::NextBinary, "hide it");
    let status = format!("The reference, {label}, {fact}. {way_back}");
    let mut rows = vec![Row::prose(status, style)];
    rows.extend(caution);
    rows
}

/// Why the reference fails the case. `None` if it passes.
fn failure(run: &ReferenceRun) -> Option<String> {
    let result = &run.details.result;
    if result.status.held() {
        return None;
    }
    let reason = result.reason().unwrap_or_default();
    Some(clip(reason.trim_end_matches('.'), LONGEST_REASON))
}

fn other_version(state: &State, run: &ReferenceRun) -> Option<Row> {
    state.details()?;
    let is_being_renewed = !state.list.current()?.is_idle();
    if is_being_renewed || state.verdict()?.case_sha256 == run.case_sha256 {
        return None;
    }
    let advice = press_to(Action::Run, "run it again");
    let text = format!("Your result is from another version of the case. {advice}");
    Some(Row::prose(text, theme::NOTABLE))
}

pub fn why_yours_is_missing(current: CurrentCase<'_>) -> String {
    if !current.entry.is_idle() {
        return "Yours will appear beside this when it has run.".to_owned();
    }
    match why_no_details(current.state) {
        Some(reason) => format!("Yours cannot be shown. {reason}"),
        None => format!("Yours has not run. {}", press_to(Action::Run, "run it")),
    }
}

pub fn only_checked_files_were_kept() -> String {
    let advice = press_to(Action::Run, "run it again");
    format!("Your result kept only the files that the case checks. {advice}")
}

pub fn offer(state: &State, offer: &ReferenceOffer) -> Document {
    let (name, once) = match &offer.request {
        BinaryRequest::File(path) => (
            path.file_name().unwrap_or_default().display().to_string(),
            "",
        ),
        release => (
            release.to_string().replace('@', " "),
            " It is fetched only once.",
        ),
    };
    let mut document = Document::new(format!("Use {name} as the reference?"), "");
    if offer.is_busy {
        let dismiss = Mode::Waiting.key_name(Action::Dismiss);
        let text = format!("Getting {name}…{once} {dismiss} cancels.");
        document.push_prose(text, theme::ACCENT);
        return document;
    }
    let confirm = Mode::Offer.key_name(Action::Confirm);
    let text = if state.reference.untried.is_some() {
        format!("The project file names it. Press {confirm} to try again.")
    } else {
        format!(
            "The bundled cases describe this release. Press {confirm} to see its output and files \
             beside yours. The first time, it is downloaded with your pip or uv."
        )
    };
    document.push_prose(text, theme::PLAIN);
    document.push_blank();
    match &offer.error {
        Some(error) => document.push_prose(error, theme::BAD),
        None => {
            let text = "To use another binary, start Casebook with --reference BIN.";
            document.push_prose(text, theme::FAINT);
        }
    }
    document
}
