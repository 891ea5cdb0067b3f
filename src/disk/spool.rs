//! A place to put large values aside, so that memory does not grow with their number.

use std::io::{self, Read, Seek, SeekFrom, Write};

use parking_lot::Mutex;
use tempfile::SpooledTempFile;

/// Past this size, the content moves to a temporary file that has no name.
const MOST_IN_MEMORY: usize = 8 << 20;

#[derive(Debug)]
pub struct Spool(Mutex<SpooledTempFile>);

/// Where one value lies in its spool.
#[derive(Clone, Copy, Debug)]
pub struct Spooled {
    offset: u64,
    length: usize,
}

impl Default for Spool {
    fn default() -> Self {
        let file = SpooledTempFile::new_in(MOST_IN_MEMORY, super::temp_dir());
        Self(Mutex::new(file))
    }
}

impl Spool {
    pub fn push(&self, bytes: &[u8]) -> io::Result<Spooled> {
        let mut file = self.0.lock();
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        let length = bytes.len();
        Ok(Spooled { offset, length })
    }

    pub fn read(&self, spooled: Spooled) -> io::Result<Vec<u8>> {
        let mut file = self.0.lock();
        let mut bytes = vec![0; spooled.length];
        file.seek(SeekFrom::Start(spooled.offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
