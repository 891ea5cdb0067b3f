//! What is said in place of output that is not there.

use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::{CurrentCase, Details, Fate, MOST_DETAIL_BYTES, State};
use crate::text::size;

/// Why a case that has a verdict has no details, and how to get them. `None` for any other case.
pub fn why_no_details(state: &State) -> Option<String> {
    let advice = press_to(Action::Run, "run it again");
    Some(match &state.verdict()?.details {
        Details::Held(_) => return None,
        Details::Stored => "Loading the details of this result…".to_owned(),
        Details::Dropped => {
            let limit = size(MOST_DETAIL_BYTES as u64);
            format!(
                "The output and files of this result were dropped, because the explorer holds at \
                 most {limit} of them. {advice}"
            )
        }
        Details::NotKept => format!("Only the verdict was kept. {advice}"),
    })
}

/// The same for a case that may not have run at all.
pub fn why_no_output(state: &State) -> String {
    why_no_details(state)
        .unwrap_or_else(|| format!("Not run yet. {}", press_to(Action::Run, "run it")))
}

/// Why the current case has no outcomes.
pub fn why_not_run(current: CurrentCase<'_>) -> String {
    if current.case.is_broken() {
        let advice = press_to(Action::PreviousMismatch, "see why");
        return format!("The case is broken, so it cannot run. {advice}");
    }
    why_no_details(current.state)
        .unwrap_or_else(|| format!("Nothing yet. {}", press_to(Action::Run, "run this case")))
}

/// For a line of a transcript or a script that has no outcome of its own.
pub fn why_not_judged(current: CurrentCase<'_>, fate: Fate) -> String {
    let reason = match fate {
        Fate::NotRun => return why_not_run(current),
        Fate::NotReached => "The case ended before it reached this line.",
        Fate::LeftOut => "It was left out, by its condition or by an earlier `stop`.",
        Fate::Skips => "The case skips here.",
        Fate::Unjudged if current.is_skipped() => "It is not judged, since the case skipped.",
        Fate::Unjudged => "It was still in the background when the case ended.",
        Fate::Held | Fate::Failed => "The case was halted here.",
    };
    reason.to_owned()
}
