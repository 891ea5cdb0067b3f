//! Bytes from cases and children, and the safe ways to show them.

mod ansi;
mod bytes;
mod excerpt;
mod lines;
mod visible;
mod words;

pub use ansi::{Colour, StyleChange, colour_codes, style_changes, without_colours};
pub use bytes::{Bytes, Digest, is_binary};
pub use excerpt::line_excerpt;
pub use lines::{
    Lines, is_continuation_byte, join_lines, line_around, line_number, line_ranges, window,
};
pub use visible::{Fidelity, clip, glyphs_with_placeholders, visible, width};
pub use words::{
    count, duration, nearest, series, shell_line, shell_word, size, some_of, split_words,
};
