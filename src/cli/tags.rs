//! `casebook tags`.

use anyhow::Result;

use super::args::SelectArgs;
use super::{ExitStatus, console};
use crate::corpus::{TagCounts, readable_tags};
use crate::text::{count, visible};

pub fn tags(args: &SelectArgs) -> Result<ExitStatus> {
    let cases = args.resolve()?.cases;
    let mut counts = TagCounts::default();
    let mut untagged = 0;
    let mut has_unreadable = false;
    for case_ref in &cases {
        match readable_tags(&case_ref.load()) {
            Some([]) => untagged += 1,
            Some(tags) => counts.add(tags),
            None => {
                has_unreadable = true;
                let name = &case_ref.name;
                console::note(format!(
                    "the tags of {name} cannot be read; `casebook check` says why"
                ));
            }
        }
    }
    let digits = cases.len().to_string().len();
    let line = |(tag, cases): (&str, usize)| format!("{cases:>digits$}  {}\n", visible(tag));
    console::print(&counts.iter().map(line).collect::<String>())?;
    if untagged > 0 {
        let total = count(cases.len(), "case");
        console::note(format!("without any tag: {untagged} of {total}"));
    }
    Ok(ExitStatus::found_if(has_unreadable))
}
