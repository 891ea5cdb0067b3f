//! The memory of version 0.1, which all the binaries of a corpus shared. It is only ever read.

use std::collections::BTreeMap;
use std::{fs, io};

use super::index::{Index, records_of};
use super::{Memory, Remembered, without_parent_steps};
use crate::binary::Binary;
use crate::disk::lock_file;
use crate::record::Record;

impl Memory {
    /// Starts a binary's memory with the results that it left in the shared one.
    pub(super) fn take_over_from(&self, shared: &Self, binary: &Binary) -> io::Result<()> {
        if Index::exists(&self.folder) || shared.has_missed_run() {
            return Ok(());
        }
        let cases = shared.results_of(binary);
        if cases.is_empty() {
            return Ok(());
        }
        self.create_folder()?;
        let _lock = lock_file(&self.lock_path())?;
        if Index::exists(&self.folder) {
            return Ok(());
        }
        for name in records_of(&cases) {
            let (from, to) = (shared.folder.join(name), self.folder.join(name));
            // Without the details, the statuses are still worth keeping.
            if !to.exists() && fs::hard_link(&from, &to).is_err() {
                let _ = fs::copy(&from, &to);
            }
        }
        let is_newer = false;
        Index { cases, is_newer }.write(&self.folder)
    }

    /// Only a record names the path of its binary. Where that is gone, the digest has to do.
    fn results_of(&self, binary: &Binary) -> BTreeMap<String, Remembered> {
        let mut cases = Index::read(&self.folder).cases;
        let own_path = without_parent_steps(&binary.path);
        let mut is_own_record = BTreeMap::new();
        for name in records_of(&cases) {
            if let Some(info) = Record::read_info(&self.folder.join(name)) {
                let is_own = without_parent_steps(&info.binary.path) == own_path;
                is_own_record.insert(name.to_owned(), is_own);
            }
        }
        cases.retain(|_, case| {
            let by_path = case
                .record
                .as_ref()
                .and_then(|name| is_own_record.get(name));
            let by_digest = binary.sha256.is_some() && case.binary_sha256 == binary.sha256;
            by_path.copied().unwrap_or(by_digest)
        });
        cases
    }
}
