//! Shared, immutable bytes and their digests.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// Cheap to clone. In JSON it is a string if it is UTF-8 text, else `{"base64": ...}`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bytes(Arc<Vec<u8>>);

impl Bytes {
    pub fn replace(&self, from: &str, to: &str) -> Self {
        let (mut replaced, mut copied) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(self, from) {
            replaced.extend(&self[copied..at]);
            replaced.extend(to.as_bytes());
            copied = at + from.len();
        }
        if copied == 0 {
            return self.clone();
        }
        replaced.extend(&self[copied..]);
        replaced.into()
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

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored<T> {
    Text(T),
    Binary { base64: String },
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(self) {
            Ok(text) if !is_binary(self) => Stored::Text(text),
            _ => Stored::Binary {
                base64: STANDARD.encode(self),
            },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Stored::<String>::deserialize(deserializer)? {
            Stored::Text(text) => Ok(text.into()),
            Stored::Binary { base64 } => STANDARD
                .decode(base64)
                .map(Self::from)
                .map_err(serde::de::Error::custom),
        }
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
        let nibbles = self
            .0
            .finalize()
            .into_iter()
            .flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles
            .filter_map(|nibble| char::from_digit(nibble.into(), 16))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_survive_json() {
        for (bytes, json) in [
            (&b"a\n"[..], r#""a\n""#),
            (b"\xff\0", r#"{"base64":"/wA="}"#),
        ] {
            assert_eq!(serde_json::to_string(&Bytes::from(bytes)).unwrap(), json);
            assert_eq!(&*serde_json::from_str::<Bytes>(json).unwrap(), bytes);
        }
    }

    #[test]
    fn digest_is_sha256() {
        assert_eq!(
            Digest::of(b"abc"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
        );
    }
}
