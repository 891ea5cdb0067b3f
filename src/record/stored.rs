//! The results of opened records. They are set aside and loaded one at a time, so that memory does
//! not grow with the size of a record.

use std::io;
use std::sync::Arc;

use super::v1;
use crate::binary::Binary;
use crate::disk::{Spool, Spooled};
use crate::observation::EnvId;
use crate::run::{CaseResult, KnownFailures, Status};

#[derive(Debug, Default)]
pub struct ResultStore {
    spool: Spool,
    /// Takes the place of the known failures that the results were recorded with.
    known: Option<KnownFailures>,
}

/// The summary of a result, and the way to the rest of it.
#[derive(Clone, Debug)]
pub struct StoredResult {
    pub name: String,
    pub status: Status,
    pub case_sha256: String,
    pub env: EnvId,
    /// As in [`CaseResult`].
    pub binary: Option<Binary>,
    store: Arc<ResultStore>,
    line: Spooled,
}

impl ResultStore {
    pub fn new(known: Option<KnownFailures>) -> Arc<Self> {
        let spool = Spool::default();
        Arc::new(Self { spool, known })
    }

    /// `line` is the line of a record that `result` was read from.
    pub(super) fn add(
        self: &Arc<Self>,
        mut result: CaseResult,
        line: &[u8],
    ) -> io::Result<StoredResult> {
        self.apply_known_failures(&mut result);
        Ok(StoredResult {
            name: result.case.name.clone(),
            status: result.status,
            case_sha256: result.case.files.digest(),
            env: result.observation.env.id,
            binary: result.binary,
            store: Arc::clone(self),
            line: self.spool.push(line)?,
        })
    }

    fn apply_known_failures(&self, result: &mut CaseResult) {
        if let Some(known) = &self.known {
            result.apply_known_failures(known);
        }
    }
}

impl StoredResult {
    pub fn load(&self) -> io::Result<CaseResult> {
        let line = self.store.spool.read(self.line)?;
        let v1::Line::Result(stored) = serde_json::from_slice(&line)? else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let mut result = CaseResult::from(*stored);
        result.binary = self.binary.clone();
        self.store.apply_known_failures(&mut result);
        Ok(result)
    }
}
