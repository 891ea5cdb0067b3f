//! Any bytes in JSON: a string if they are text, or else `{"base64": ...}`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::disk::TreePath;
use crate::text::{self, is_binary};

pub struct Bytes(pub(in crate::record) text::Bytes);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Encoded<T> {
    Text(T),
    Binary { base64: String },
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let encoded = match str::from_utf8(&self.0) {
            Ok(text) if !is_binary(&self.0) => Encoded::Text(text),
            _ => Encoded::Binary {
                base64: STANDARD.encode(&self.0),
            },
        };
        encoded.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = match Encoded::<String>::deserialize(deserializer)? {
            Encoded::Text(text) => text.into_bytes(),
            Encoded::Binary { base64 } => {
                STANDARD.decode(base64).map_err(serde::de::Error::custom)?
            }
        };
        Ok(Self(bytes.into()))
    }
}

impl From<&text::Bytes> for Bytes {
    fn from(bytes: &text::Bytes) -> Self {
        Self(bytes.clone())
    }
}

impl From<&TreePath> for Bytes {
    fn from(path: &TreePath) -> Self {
        Self(path.as_bytes().into())
    }
}

impl From<Bytes> for TreePath {
    fn from(bytes: Bytes) -> Self {
        Self::new(bytes.0)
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
            assert_eq!(serde_json::to_string(&Bytes(bytes.into())).unwrap(), json);
            assert_eq!(&*serde_json::from_str::<Bytes>(json).unwrap().0, bytes);
        }
    }
}
