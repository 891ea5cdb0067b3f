//! Shared, immutable bytes and their digests.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use bstr::ByteSlice;
use sha2::{Digest as _, Sha256};

/// Cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bytes(Arc<Vec<u8>>);

impl Bytes {
    /// Shares the bytes, instead of copying them, if `from` is not there.
    pub fn replace(&self, from: &str, to: &str) -> Self {
        if self.contains_str(from) {
            ByteSlice::replace(&self[..], from, to).into()
        } else {
            self.clone()
        }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<T: Into<Vec<u8>>> From<T> for Bytes {
    fn from(bytes: T) -> Self {
        Self(Arc::new(bytes.into()))
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.escape_ascii())
    }
}

/// The protocol's test for a binary file, which is also Git's.
pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some()
}

/// A SHA-256 in the making.
#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn of(bytes: &[u8]) -> String {
        let mut digest = Self::default();
        digest.extend(bytes);
        digest.hex()
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Adds the length too, so that `ab`, `c` and `a`, `bc` differ.
    pub fn field(&mut self, bytes: &[u8]) {
        self.extend(&(bytes.len() as u64).to_le_bytes());
        self.extend(bytes);
    }

    pub fn hex(self) -> String {
        let bytes = self.0.finalize();
        bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digest_is_sha256() {
        assert_eq!(
            Digest::of(b"abc"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
        );
    }
}
