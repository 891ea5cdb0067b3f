//! Where two contents differ, as rows that pair their lines.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::text::{Bytes, is_binary, line_around, line_number, line_ranges, size};

const CONTEXT: usize = 3;
/// Compared on each side, from the first difference on.
const MOST_LINES: usize = 20_000;
const MOST_ROWS: usize = 2000;
/// In a longer line, everything from the first difference on is marked.
const LONGEST_REFINED_LINE: usize = 4096;
pub const HEX_ROW: usize = 8;

#[derive(Clone, Debug)]
pub struct Diff {
    pub sides: [Bytes; 2],
    /// The offset of the first byte that differs.
    pub first: usize,
    pub summary: Summary,
    /// Empty for binary content.
    pub rows: Vec<DiffRow>,
}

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
    /// The characters are named where they might look alike.
    Text {
        line: usize,
        look_alikes: Option<[char; 2]>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum DiffRow {
    Same([DiffLine; 2]),
    Changed([Option<DiffLine>; 2]),
    /// This many equal lines.
    Folded(usize),
    /// The rest is not shown.
    Cut,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiffLine {
    pub number: usize,
    /// Without the LF.
    pub range: Range<usize>,
    pub marks: Vec<Range<usize>>,
    pub lacks_newline: bool,
}

impl Diff {
    /// `None` if they are equal. With little patience the diff may be longer, but is still true.
    pub fn new(old: &Bytes, new: &Bytes, patience: Duration) -> Option<Self> {
        if old == new {
            return None;
        }
        let first = common_start(old, new);
        let (summary, rows) = if is_binary(old) || is_binary(new) {
            (
                Summary::Binary {
                    sizes: [old.len(), new.len()],
                    at: first,
                },
                Vec::new(),
            )
        } else {
            (
                summarize(old, new, first),
                rows([old, new], first, Instant::now() + patience),
            )
        };
        Some(Self {
            sides: [old.clone(), new.clone()],
            first,
            summary,
            rows,
        })
    }

    /// The offsets of the hex rows round the first difference.
    pub fn hex_offsets(&self, before: usize, after: usize) -> impl Iterator<Item = usize> {
        let (row, length) = (
            self.first / HEX_ROW,
            self.sides[0].len().max(self.sides[1].len()),
        );
        (row.saturating_sub(before)..=row + after)
            .map(|row| row * HEX_ROW)
            .filter(move |offset| *offset < length)
    }

    /// The rows with each run of changes as all its old lines, then all its new ones.
    pub fn unify(rows: &[DiffRow]) -> Vec<DiffRow> {
        let is_change = |row: &DiffRow| matches!(row, DiffRow::Changed(_));
        let side = |run: &[DiffRow], side: usize| -> Vec<DiffRow> {
            let alone = |row: &DiffRow| match row {
                DiffRow::Changed(pair) if pair[side].is_some() => Some(DiffRow::Changed(
                    [0, 1].map(|each| pair[each].clone().filter(|_| each == side)),
                )),
                _ => None,
            };
            run.iter().filter_map(alone).collect()
        };
        let runs = rows.chunk_by(|one, other| is_change(one) == is_change(other));
        runs.flat_map(|run| {
            if is_change(&run[0]) {
                [side(run, 0), side(run, 1)].concat()
            } else {
                run.to_vec()
            }
        })
        .collect()
    }
}

/// The bytes from `offset` on, each as two digits, or as blanks past the end.
pub fn hex_row(bytes: &[u8], offset: usize) -> [String; HEX_ROW] {
    std::array::from_fn(|column| {
        bytes
            .get(offset + column)
            .map_or("  ".to_owned(), |byte| format!("{byte:02x}"))
    })
}

fn common_start(old: &[u8], new: &[u8]) -> usize {
    old.iter()
        .zip(new)
        .take_while(|(one, other)| one == other)
        .count()
}

fn summarize(old: &Bytes, new: &Bytes, first: usize) -> Summary {
    fn trimmed(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|byte| *byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
    }
    let either = |test: fn(&[u8], &[u8]) -> bool| test(old, new) || test(new, old);
    if either(|one, other| one.strip_suffix(b"\n") == Some(other) && !other.ends_with(b"\n")) {
        Summary::OnlyFinalNewline
    } else if either(|one, other| one.strip_prefix("\u{feff}".as_bytes()) == Some(other)) {
        Summary::OnlyByteOrderMark
    } else if trimmed(old).eq(trimmed(new)) {
        if old.replace("\r\n", "\n") == new.replace("\r\n", "\n") {
            Summary::OnlyLineEndings
        } else {
            Summary::OnlyTrailingSpace
        }
    } else {
        let start = (0..=first)
            .rev()
            .find(|at| old.get(*at).is_none_or(|byte| byte & 0xC0 != 0x80))
            .unwrap_or(0);
        let character = |text: &[u8]| {
            text[start..text.len().min(start + 4)]
                .utf8_chunks()
                .next()?
                .valid()
                .chars()
                .next()
        };
        let pair = character(old)
            .zip(character(new))
            .filter(|(one, other)| !(one.is_ascii() && other.is_ascii()));
        Summary::Text {
            line: line_number(old, first),
            look_alikes: pair.map(<[char; 2]>::from),
        }
    }
}

fn rows(sides: [&[u8]; 2], first: usize, deadline: Instant) -> Vec<DiffRow> {
    let start = (0..CONTEXT).fold(line_around(sides[0], first).start, |start, _| {
        line_around(sides[0], start.saturating_sub(1)).start
    });
    let skipped = line_number(sides[0], start) - 1;
    let ranges: [Vec<Range<usize>>; 2] = sides.map(|text| {
        line_ranges(&text[start..])
            .take(MOST_LINES)
            .map(|line| start + line.start..start + line.end)
            .collect()
    });
    let [old, new] = [0, 1].map(|side| {
        ranges[side]
            .iter()
            .map(|line| &sides[side][line.start..sides[side].len().min(line.end + 1)])
            .collect::<Vec<_>>()
    });
    let line = |side: usize, index: usize| {
        let range = ranges[side][index].clone();
        DiffLine {
            number: skipped + index + 1,
            lacks_newline: range.end == sides[side].len(),
            range,
            marks: Vec::new(),
        }
    };

    let mut rows: Vec<DiffRow> = (skipped > 0)
        .then_some(DiffRow::Folded(skipped))
        .into_iter()
        .collect();
    let mut is_cut = old.len() == MOST_LINES || new.len() == MOST_LINES;
    let operations = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    for (index, operation) in operations.iter().enumerate() {
        let (tag, old, new) = operation.as_tag_tuple();
        let is_last = index + 1 == operations.len();
        // Where the compared part ends, its last lines only seem to lack a partner.
        if is_cut && is_last && tag != DiffTag::Equal && index > 1 {
            break;
        }
        let length = old.len().max(new.len());
        let folded = if tag == DiffTag::Equal {
            CONTEXT..length.saturating_sub(if is_last { 0 } else { CONTEXT })
        } else {
            0..0
        };
        let folded = if folded.len() > 1 { folded } else { 0..0 };
        for offset in 0..length {
            let pair = [
                old.clone().nth(offset).map(|index| line(0, index)),
                new.clone().nth(offset).map(|index| line(1, index)),
            ];
            match pair {
                _ if rows.len() >= MOST_ROWS => is_cut = true,
                _ if folded.contains(&offset) => {
                    rows.extend((offset == folded.start).then_some(DiffRow::Folded(folded.len())))
                }
                [Some(old), Some(new)] if tag == DiffTag::Equal => {
                    rows.push(DiffRow::Same([old, new]))
                }
                [Some(old), Some(new)] => rows.push(DiffRow::Changed(
                    refine(sides, [old, new], deadline).map(Some),
                )),
                alone => rows.push(DiffRow::Changed(alone)),
            }
        }
    }
    rows.extend(is_cut.then_some(DiffRow::Cut));
    rows
}

/// Marks the words in which two lines differ.
fn refine(sides: [&[u8]; 2], mut lines: [DiffLine; 2], deadline: Instant) -> [DiffLine; 2] {
    let texts = [0, 1].map(|side| &sides[side][lines[side].range.clone()]);
    if texts.iter().any(|text| text.len() > LONGEST_REFINED_LINE) {
        let same = common_start(texts[0], texts[1]);
        lines
            .iter_mut()
            .for_each(|line| line.marks.push(line.range.start + same..line.range.end));
        return lines;
    }
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let words = texts.map(|text| {
        text.chunk_by(|one, other| in_word(one) && in_word(other))
            .collect::<Vec<_>>()
    });
    let mut offsets = [lines[0].range.start, lines[1].range.start];
    for operation in
        capture_diff_slices_deadline(Algorithm::Myers, &words[0], &words[1], Some(deadline))
    {
        let (tag, old, new) = operation.as_tag_tuple();
        for (side, taken) in [old, new].into_iter().enumerate() {
            let span = offsets[side]
                ..offsets[side]
                    + words[side][taken]
                        .iter()
                        .map(|word| word.len())
                        .sum::<usize>();
            offsets[side] = span.end;
            if tag != DiffTag::Equal {
                lines[side].marks.push(span);
            }
        }
    }
    lines
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Binary {
                sizes: [old, new],
                at,
            } => write!(
                f,
                "binary, {} against {}; the first difference is at offset {at:#x}",
                size(old as u64),
                size(new as u64)
            ),
            Self::OnlyLineEndings => write!(f, "only line endings differ"),
            Self::OnlyFinalNewline => write!(f, "only the final newline differs"),
            Self::OnlyByteOrderMark => write!(f, "only the byte order mark differs"),
            Self::OnlyTrailingSpace => write!(f, "only white space at line ends differs"),
            Self::Text {
                line,
                look_alikes: None,
            } => write!(f, "the first difference is on line {line}"),
            Self::Text {
                line,
                look_alikes: Some([old, new]),
            } => write!(
                f,
                "the first difference is on line {line}: U+{:04X} against U+{:04X}",
                u32::from(old),
                u32::from(new)
            ),
        }
    }
}
