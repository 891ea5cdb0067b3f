//! JSON whose values know where they stand, so that they can be reported and edited in place.

use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::case::CaseErrorKind;
use crate::text::line_number;

pub struct Document<'a> {
    text: &'a str,
    newlines: Vec<usize>,
}

pub struct JsonError {
    pub line: usize,
    pub kind: CaseErrorKind,
}

/// As in Go, `null` reads as the empty value of whichever type is asked for.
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
    pub fn parse(bytes: &'a [u8]) -> Result<Self, JsonError> {
        let text = str::from_utf8(bytes).map_err(|error| JsonError {
            line: line_number(bytes, error.valid_up_to()),
            kind: CaseErrorKind::NotUtf8,
        })?;
        serde_json::from_str::<&RawValue>(text).map_err(syntax_error)?;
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

fn syntax_error(error: serde_json::Error) -> JsonError {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let column = error.column().max(1);
    JsonError {
        line: error.line().max(1),
        kind: CaseErrorKind::NotJson(format!("{cause} at column {column}")),
    }
}

impl<'a> Json<'a> {
    /// Where the value stands in the document's text.
    pub fn span(self) -> Range<usize> {
        let start = self.raw.as_ptr().addr() - self.document.text.as_ptr().addr();
        start..start + self.raw.len()
    }

    pub fn line(self) -> usize {
        let start = self.span().start;
        let newlines = &self.document.newlines;
        newlines.partition_point(|newline| *newline < start) + 1
    }

    pub fn is_null(self) -> bool {
        self.raw == "null"
    }

    pub fn scalar<T: DeserializeOwned + Default>(self) -> Option<T> {
        let value: Option<T> = serde_json::from_str(self.raw).ok()?;
        Some(value.unwrap_or_default())
    }

    pub fn items(self) -> Option<Vec<Self>> {
        let items: Option<Vec<&RawValue>> = serde_json::from_str(self.raw).ok()?;
        let items = items.unwrap_or_default();
        Some(items.into_iter().map(|item| self.child(item)).collect())
    }

    /// In the order written, with any repeated keys.
    pub fn members(self) -> Option<Vec<Member<'a>>> {
        if self.is_null() {
            return Some(Vec::new());
        }
        let mut deserializer = serde_json::Deserializer::from_str(self.raw);
        deserializer.deserialize_map(MembersOf(self)).ok()
    }

    fn child(self, value: &'a RawValue) -> Self {
        Self {
            document: self.document,
            raw: value.get(),
        }
    }
}

struct MembersOf<'a>(Json<'a>);

impl<'a> Visitor<'a> for MembersOf<'a> {
    type Value = Vec<Member<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            let value = self.0.child(value);
            members.push(Member { key, value });
        }
        Ok(members)
    }
}
