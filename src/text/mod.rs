//! Bytes from cases and children, and the safe ways to show them.

mod bytes;
mod lines;
mod visible;
mod words;

pub use bytes::{Bytes, Digest, is_binary};
pub use lines::{Lines, line_around, line_number, line_ranges, window};
pub use visible::{Fidelity, clip, colour_codes, glyphs, visible, width, without_colours};
pub use words::{count, duration, nearest, shell_line, shell_word, size};
