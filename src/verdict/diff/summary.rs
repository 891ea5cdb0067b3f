//! A difference in one sentence, which names it when it would be hard to see.

use std::fmt;

use bstr::ByteSlice;

use crate::text::{is_binary, is_continuation_byte, line_number, size};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summary {
    Binary {
        sizes: [usize; 2],
        at: usize,
    },
    OnlyLineEndings,
    OnlyFinalNewline,
    OnlyByteOrderMark,
    OnlyTrailingSpace,
    Text {
        line: usize,
        /// The first characters that differ, if either is not ASCII and so they might look alike.
        look_alikes: Option<[char; 2]>,
    },
}

impl Summary {
    /// `first` is the offset of the first byte that differs.
    pub(super) fn of(old: &[u8], new: &[u8], first: usize) -> Self {
        if is_binary(old) || is_binary(new) {
            Self::Binary {
                sizes: [old.len(), new.len()],
                at: first,
            }
        } else if adds_final_newline(old, new) || adds_final_newline(new, old) {
            Self::OnlyFinalNewline
        } else if adds_byte_order_mark(old, new) || adds_byte_order_mark(new, old) {
            Self::OnlyByteOrderMark
        } else if !trimmed_lines(old).eq(trimmed_lines(new)) {
            Self::Text {
                line: line_number(old, first),
                look_alikes: look_alikes(old, new, first),
            }
        } else if old.replace("\r\n", "\n") == new.replace("\r\n", "\n") {
            Self::OnlyLineEndings
        } else {
            Self::OnlyTrailingSpace
        }
    }
}

fn adds_final_newline(before: &[u8], after: &[u8]) -> bool {
    !before.ends_with(b"\n") && after.strip_suffix(b"\n") == Some(before)
}

fn adds_byte_order_mark(before: &[u8], after: &[u8]) -> bool {
    after.strip_prefix(BYTE_ORDER_MARK.as_bytes()) == Some(before)
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_str("\n").map(<[u8]>::trim_ascii_end)
}

fn look_alikes(old: &[u8], new: &[u8], first: usize) -> Option<[char; 2]> {
    // The first byte that differs may be in the middle of a character.
    let mut start = first;
    while start > 0 && old.get(start).copied().is_some_and(is_continuation_byte) {
        start -= 1;
    }
    let old_character = first_character(&old[start..])?;
    let new_character = first_character(&new[start..])?;
    if old_character.is_ascii() && new_character.is_ascii() {
        return None;
    }
    Some([old_character, new_character])
}

/// `None` if the text is empty or starts with invalid UTF-8.
fn first_character(text: &[u8]) -> Option<char> {
    let (character, _length) = bstr::decode_utf8(text);
    character
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Binary { sizes, at } => {
                let [old, new] = sizes.map(|bytes| size(bytes as u64));
                write!(f, "binary, {old} against {new}; ")?;
                write!(f, "the first difference is at offset {at:#x}")
            }
            Self::OnlyLineEndings => write!(f, "only line endings differ"),
            Self::OnlyFinalNewline => write!(f, "only the final newline differs"),
            Self::OnlyByteOrderMark => write!(f, "only the byte order mark differs"),
            Self::OnlyTrailingSpace => write!(f, "only white space at line ends differs"),
            Self::Text { line, look_alikes } => {
                write!(f, "the first difference is on line {line}")?;
                if let Some(characters) = look_alikes {
                    let [old, new] = characters.map(u32::from);
                    write!(f, ": U+{old:04X} against U+{new:04X}")?;
                }
                Ok(())
            }
        }
    }
}
