//! What is said in place of output that is not there.

use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::{Details, MOST_DETAIL_BYTES, State};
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
