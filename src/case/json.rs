//! JSON whose values know where they stand, so that they can be reported and edited in place.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Fault;
use crate::text::line_number;

pub struct Document<'a> {
    text: &'a str,
    newlines: Vec<usize>,
}

/// As in Go, `null` reads as the empty value of whichever kind is asked for.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    document: &'a Document<'a>,
    raw: &'a str,
}

pub struct Member<'a> {
    pub key: String,
    pub value: Json<'a>,
}

impl<'a> Document<'a> {
    /// An error comes with its line.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, (usize, Fault)> {
        let text = str::from_utf8(bytes)
            .map_err(|error| (line_number(bytes, error.valid_up_to()), Fault::NotUtf8))?;
        serde_json::from_str::<&RawValue>(text).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            (
                error.line().max(1),
                Fault::NotJson(format!("{cause} at column {}", error.column().max(1))),
            )
        })?;
        Ok(Self {
            text,
            newlines: memchr::memchr_iter(b'\n', bytes).collect(),
        })
    }

    pub fn root(&'a self) -> Json<'a> {
        Json {
            document: self,
            raw: self.text.trim(),
        }
    }
}

impl<'a> Json<'a> {
    pub fn span(self) -> Range<usize> {
        let start = self.raw.as_ptr().addr() - self.document.text.as_ptr().addr();
        start..start + self.raw.len()
    }

    pub fn line(self) -> usize {
        self.document
            .newlines
            .partition_point(|newline| *newline < self.span().start)
            + 1
    }

    pub fn is_null(self) -> bool {
        self.raw == "null"
    }

    pub fn scalar<T: serde::de::DeserializeOwned + Default>(self) -> Option<T> {
        serde_json::from_str::<Option<T>>(self.raw)
            .ok()
            .map(Option::unwrap_or_default)
    }

    pub fn items(self) -> Option<Vec<Self>> {
        let items: Option<Vec<&RawValue>> = serde_json::from_str(self.raw).ok()?;
        Some(
            items
                .into_iter()
                .flatten()
                .map(|item| Self {
                    raw: item.get(),
                    ..self
                })
                .collect(),
        )
    }

    /// In the order written, repeats included.
    pub fn members(self) -> Option<Vec<Member<'a>>> {
        if self.is_null() {
            return Some(Vec::new());
        }
        let pairs = serde_json::Deserializer::from_str(self.raw)
            .deserialize_map(Pairs)
            .ok()?;
        Some(
            pairs
                .into_iter()
                .map(|(key, value)| Member {
                    key,
                    value: Self {
                        raw: value.get(),
                        ..self
                    },
                })
                .collect(),
        )
    }
}

struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
