//! One line of a list of known failures.

use std::fmt;

use crate::format::number_of;
use crate::text::visible;

#[derive(Debug, PartialEq)]
pub struct Line<'a> {
    pub name: String,
    pub reason: &'a str,
}

impl<'a> Line<'a> {
    /// A name is either plain, or a JSON string.
    pub fn parse(line: &'a str) -> Self {
        let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
        if let Some(Ok(name)) = strings.next() {
            let rest = line[strings.byte_offset()..].trim_start();
            let reason = rest.strip_prefix(':').unwrap_or(rest).trim();
            return Self { name, reason };
        }
        let (name, reason) = line
            .split_once(": ")
            .or_else(|| line.split_once(':'))
            .or_else(|| line.split_once(char::is_whitespace))
            .unwrap_or((line, ""));
        Self {
            name: name.trim_end().to_owned(),
            reason: reason.trim(),
        }
    }
}

/// Quotes a name that would not be read back, or that would be unsafe to print.
impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, reason } = self;
        let is_plain = !name.contains(':') && name.trim() == name && visible(name) == *name;
        let starts_well = !name.starts_with(['#', '"']) && name != "release";
        let ends_clearly = number_of(name).is_some() || !name.contains(char::is_whitespace);
        if is_plain && starts_well && ends_clearly {
            return write!(f, "{name}: {reason}");
        }
        f.write_str("\"")?;
        for unit in name.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ b' '..=b'~') if !matches!(byte, b'"' | b'\\') => {
                    write!(f, "{}", char::from(byte))?
                }
                _ => write!(f, "\\u{unit:04x}")?,
            }
        }
        write!(f, "\": {reason}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn any_name_is_read_back_as_it_was_written(
            name in r#"([0-9]{1,3}-|[a#"])([a: #"\\\t\n\r\x1b\u{a0}\u{feff}é😀]|\PC){0,8}"#,
            reason in prop::sample::select(&["", "why", r#"a: "b""#][..]),
        ) {
            let line = Line { name, reason };
            let written = line.to_string();
            prop_assert!(!written.contains(char::is_control));
            prop_assert_eq!(Line::parse(written.trim()), line);
        }
    }
}
