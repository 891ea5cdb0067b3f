//! Knowing that the memory has missed a run, so that its results are not taken for the latest.

use std::fs::{self, File};
use std::path::PathBuf;

use super::Memory;

impl Memory {
    /// The mark is an empty file, which even a full disk may have room for. It has a second place
    /// for when the memory's own folder is what cannot be written.
    fn marks(&self) -> impl Iterator<Item = PathBuf> {
        std::iter::once(self.folder.join("missed-a-run")).chain(self.spare_mark.clone())
    }

    pub(super) fn mark_missed_run(&self) {
        for mark in self.marks() {
            let made = mark.parent().map_or(Ok(()), fs::create_dir_all);
            if made.and_then(|()| File::create(&mark)).is_ok() {
                return;
            }
        }
    }

    pub(super) fn has_missed_run(&self) -> bool {
        self.marks().any(|mark| mark.exists())
    }

    pub(super) fn clear_missed_run(&self) {
        for mark in self.marks() {
            // A mark that stays only makes `--failed` refuse.
            let _ = fs::remove_file(mark);
        }
    }
}
