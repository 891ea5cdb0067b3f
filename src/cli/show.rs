//! `casebook show`.

use anyhow::Result;

use super::args::ShowArgs;
use super::settings::Selected;
use super::{ExitStatus, console};
use crate::report::Specification;
use crate::sandbox::CancelToken;
use crate::text::{count, visible, width};

/// One very long name should not push every description to the right.
const WIDEST_NAME_COLUMN: usize = 48;

pub fn show(args: &ShowArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let Selected { corpus, cases, .. } = args.select.resolve()?;
    if let Some(notice) = corpus.skipped_notice() {
        console::note(notice);
    }
    let widths = cases.iter().map(|case| width(&visible(&case.name)));
    let specification = Specification {
        format: args.format,
        shows_patterns: args.patterns,
        is_coloured: console::is_coloured(),
        name_width: widths.max().unwrap_or(0).min(WIDEST_NAME_COLUMN),
    };
    console::print(&specification.header())?;
    let mut broken = 0;
    for (index, case_ref) in cases.iter().enumerate() {
        if cancel.is_cancelled() {
            return Ok(ExitStatus::Interrupted);
        }
        let case = case_ref.load();
        broken += usize::from(case.is_broken());
        if !console::print_to_reader(&specification.entry(index, &case))? {
            break;
        }
    }
    console::print(specification.footer())?;
    if broken > 0 {
        let cases = count(broken, "broken case");
        console::note(format!(
            "found {cases}; `casebook check` lists what to mend"
        ));
    }
    Ok(ExitStatus::found_if(broken > 0))
}
