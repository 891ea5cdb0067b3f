//! What `check` found, in the style of a compiler.

use std::path::Path;

use crate::case::Case;
use crate::format::{self, Finding};
use crate::text::{clip, visible};

const LONGEST_SOURCE_LINE: usize = 160;

/// `case` is `None` for a finding about the corpus as a whole.
pub fn finding_lines(folder: &Path, case: Option<&Case>, finding: &Finding) -> String {
    let Finding { at, kind } = finding;
    let mut text = visible(at.file.under(folder).as_os_str().as_encoded_bytes());
    if let Some(number) = at.line {
        text += &format!(":{number}");
    }
    let severity = if kind.is_mistake() { "error" } else { "note" };
    text += &format!(": {severity}: {}\n", kind.message());
    if let Some(number) = at.line
        && let Some(line) = case.and_then(|case| format::source_line(case, at))
    {
        let line = clip(&visible(line.trim_ascii_end()), LONGEST_SOURCE_LINE);
        text += &format!("{number:>5} | {line}\n");
    }
    text += &format!("      = fix: {}\n", kind.fix());
    text
}
