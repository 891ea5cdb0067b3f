//! Sharing out the room for a case among its panes.

use crate::explorer::state::{Pane, WantedSizes};

/// What a pane gets when room is short, in proportion to the others.
const WEIGHT: u16 = 4;
const OUTPUT_WEIGHT: u16 = 5;
const FOCUS_WEIGHT: u16 = 2;
/// Room for the title `Files · after step 2`, which has a shorter form too.
const WIDTH_FOR_FILES_TITLE: u16 = 24;

/// One pane's claim on the width of the upper row.
struct Claim {
    wanted: u16,
    weight: u16,
    given: u16,
}

/// For Files, Output and Expectations, in that order.
pub fn upper_widths(sizes: &WantedSizes, available: u16) -> [u16; 3] {
    let mut claims = Pane::UPPER.map(|pane| Claim {
        wanted: sizes.widths[pane],
        weight: weight(sizes, pane),
        given: 0,
    });
    let mut spare = available;
    while spare > 0 {
        let unmet = claims.iter_mut().filter(|claim| claim.given < claim.wanted);
        let Some(neediest) = unmet.min_by_key(|claim| claim.given / claim.weight) else {
            break;
        };
        neediest.given += 1;
        spare -= 1;
    }
    let [files, output, expectations] = claims.map(|claim| claim.given);
    let for_title = WIDTH_FOR_FILES_TITLE.saturating_sub(files).min(spare);
    let for_expectations = (spare - for_title) / 2;
    let for_output = spare - for_title - for_expectations;
    [
        files + for_title,
        output + for_output,
        expectations + for_expectations,
    ]
}

fn weight(sizes: &WantedSizes, pane: Pane) -> u16 {
    let own = match pane {
        Pane::Output => OUTPUT_WEIGHT,
        _ => WEIGHT,
    };
    // A case opens on its expectations, and opening it should move nothing.
    let favoured = match sizes.upper_focus {
        Pane::Cases => Pane::Expectations,
        focused => focused,
    };
    if pane == favoured {
        own + FOCUS_WEIGHT
    } else {
        own
    }
}

/// The lower panes come first, but leave the upper ones enough to find one's way in. They also
/// take what the upper ones have no use for.
pub fn upper_height(sizes: &WantedSizes, available: u16) -> u16 {
    let least = match sizes.focus {
        Pane::Files | Pane::Output => available / 2,
        Pane::Cases | Pane::Expectations => available / 5 * 2,
        Pane::LowerLeft | Pane::LowerRight => available / 3,
    };
    let left_over = available.saturating_sub(sizes.lower_height);
    left_over.max(least).min(sizes.upper_height)
}
