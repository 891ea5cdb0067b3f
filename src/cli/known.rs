//! `--write-known-failures`, for a run and for a record.

use anyhow::Result;

use super::args::WriteKnownArg;
use super::console;
use crate::corpus::Layout;
use crate::run::{Completeness, KnownFailuresWriter};
use crate::text::count;

impl WriteKnownArg {
    pub fn open(&self, layout: Layout) -> Result<Option<KnownFailuresWriter>> {
        let path = self.write_known_failures.as_deref();
        Ok(path
            .map(|path| KnownFailuresWriter::open(path, layout))
            .transpose()?)
    }
}

pub fn write(
    list: &KnownFailuresWriter,
    all_cases: &[String],
    completeness: &Completeness,
) -> Result<()> {
    let path = list.path().display();
    if completeness.binary_changed {
        console::note(format!(
            "{path} is left as it is, because the binary changed"
        ));
        return Ok(());
    }
    let lines = list.write(all_cases)?;
    console::note(format!("known failures: {lines}"));
    if list.inexcusable > 0 {
        let failures = count(list.inexcusable, "failure");
        console::note(format!(
            "left out {failures} that no list excuses, such as a timeout or a flaky case"
        ));
    }
    console::note(format!(
        "wrote {path}; pass --known-failures {path} to expect these failures"
    ));
    Ok(())
}
