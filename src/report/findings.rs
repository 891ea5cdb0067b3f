//! What `check` found, in the style of a compiler.

use std::path::Path;

use crate::author::Finding;
use crate::case::{Case, ControlText};
use crate::text::{clip, line_ranges, visible};

/// `case` is `None` for a finding about the corpus as a whole.
pub fn finding_lines(folder: &Path, case: Option<&Case>, finding: &Finding) -> String {
    let path = visible(finding.at.file.under(folder).as_os_str().as_encoded_bytes());
    let line = finding
        .at
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    let source = finding.at.line.and_then(|number| {
        let text = ControlText::decode(case?.files.get(&finding.at.file)?.content()?)
            .ok()?
            .text;
        let line = line_ranges(&text).nth(number.checked_sub(1)?)?;
        Some(format!(
            "{number:>5} | {}\n",
            clip(&visible(text[line].trim_ascii_end()), 160)
        ))
    });
    let severity = if finding.issue.is_mistake() {
        "error"
    } else {
        "note"
    };
    super::inert(&format!(
        "{path}{line}: {severity}: {}\n{}      = fix: {}\n",
        finding.issue.message(),
        source.unwrap_or_default(),
        finding.issue.fix()
    ))
}
