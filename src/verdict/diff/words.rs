//! The comparison of two lines word by word.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::common_prefix_length;

/// A longer line is not split into words. Everything from its first difference on is marked.
const MAX_LINE_BYTES: usize = 4096;

/// For the words of all the lines that a pattern finds fault with.
pub const TIME_LIMIT: Duration = Duration::from_millis(100);

/// The parts of each line that differ, as offsets into its whole text.
#[derive(Default)]
pub struct Marks {
    pub old: Vec<Range<usize>>,
    pub new: Vec<Range<usize>>,
}

/// What is left of a line, and where that is in the whole text.
pub struct Line<'a> {
    bytes: &'a [u8],
    start: usize,
}

pub fn compare(mut old: Line<'_>, mut new: Line<'_>, deadline: Instant) -> Marks {
    let mut marks = Marks::default();
    if old.bytes.len().max(new.bytes.len()) > MAX_LINE_BYTES {
        let equal = common_prefix_length(old.bytes, new.bytes);
        marks.old.push(old.range_after(equal));
        marks.new.push(new.range_after(equal));
        return marks;
    }
    let old_words = old.words();
    let new_words = new.words();
    let operations =
        capture_diff_slices_deadline(Algorithm::Myers, &old_words, &new_words, Some(deadline));
    for operation in operations {
        let old_range = old.take(&old_words[operation.old_range()]);
        let new_range = new.take(&new_words[operation.new_range()]);
        if operation.tag() != DiffTag::Equal {
            marks.old.push(old_range);
            marks.new.push(new_range);
        }
    }
    marks
}

impl<'a> Line<'a> {
    pub fn new(text: &'a [u8], range: &Range<usize>) -> Self {
        Self {
            bytes: &text[range.clone()],
            start: range.start,
        }
    }

    /// Each space or punctuation mark is a word of its own.
    fn words(&self) -> Vec<&'a [u8]> {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        self.bytes
            .chunk_by(|left, right| is_in_word(left) && is_in_word(right))
            .collect()
    }

    fn range_after(&self, length: usize) -> Range<usize> {
        self.start + length..self.start + self.bytes.len()
    }

    /// Moves past `words`, which come next, and returns where they were.
    fn take(&mut self, words: &[&[u8]]) -> Range<usize> {
        let length: usize = words.iter().map(|word| word.len()).sum();
        let taken = self.start..self.start + length;
        self.bytes = &self.bytes[length..];
        self.start = taken.end;
        taken
    }
}
