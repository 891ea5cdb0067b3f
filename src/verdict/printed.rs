//! Holding what a command of a transcript printed against the lines that follow it.

use std::time::Duration;

use super::{Actual, Diff};
use crate::observation::{Exit, Observation};
use crate::pattern::{LinePattern, OutOfTime, PrintedLine, TimeLimit, printed_lines};
use crate::text::{Bytes, join_lines};

/// No more of the output is lined up with the expected lines.
const MOST_ALIGNED_LINES: usize = 200_000;
/// The most pairs of lines that are tried between the first difference and the last.
const MOST_PAIRS: usize = 1 << 20;

pub struct Printout<'a> {
    expected: &'a [Bytes],
    patterns: Vec<LinePattern<'a>>,
    step: usize,
    output: &'a [u8],
    /// What came after the exit code.
    late: &'a [u8],
    exit: Option<&'a Exit>,
    temp: String,
}

/// The lines of both sides, and which of them go together.
pub struct Alignment {
    pub printed: Vec<PrintedLine>,
    /// The positions of an expected line and of the printed one that it matches, in order.
    pub pairs: Vec<(usize, usize)>,
}

impl<'a> Printout<'a> {
    /// `None` if the step never started.
    pub fn of(
        expected: &'a [Bytes],
        indent: u8,
        step: usize,
        observation: &'a Observation,
    ) -> Option<Self> {
        let result = observation.steps.get(step)?;
        let all = &result.output.stdout;
        let (output, late) = all.split_at(all.len().saturating_sub(result.late_bytes));
        Some(Self {
            expected,
            patterns: expected
                .iter()
                .map(|line| LinePattern::new(line, indent))
                .collect(),
            step,
            output,
            late,
            exit: result.exit.as_ref(),
            temp: observation.tokens.temp(),
        })
    }

    fn lines(&self) -> impl Iterator<Item = PrintedLine> {
        let own = printed_lines(self.output, self.exit.map_or(0, Exit::code), &self.temp);
        own.chain(printed_lines(self.late, 0, &self.temp))
    }

    pub(super) fn actual(&self, time: &TimeLimit<'_>) -> Result<Actual, OutOfTime> {
        let Some(exit) = self.exit else {
            return Ok(Actual::NoExit);
        };
        Ok(if self.all_match(time)? {
            Actual::Same
        } else if self.allows_exit(exit)? {
            Actual::Different
        } else {
            let (step, exit) = (self.step + 1, exit.clone());
            Actual::Exit { step, exit }
        })
    }

    fn all_match(&self, time: &TimeLimit<'_>) -> Result<bool, OutOfTime> {
        let mut lines = self.lines();
        for pattern in &self.patterns {
            time.check()?;
            match lines.next() {
                Some(line) if pattern.matches(&line)? => {}
                _ => return Ok(false),
            }
        }
        Ok(lines.next().is_none())
    }

    fn allows_exit(&self, exit: &Exit) -> Result<bool, OutOfTime> {
        match (
            printed_lines(b"", exit.code(), "").next(),
            self.patterns.last(),
        ) {
            (Some(line), Some(pattern)) => pattern.matches(&line),
            (Some(_), None) => Ok(false),
            // The command may have printed what looks like an exit code.
            (None, _) => {
                Ok(expected_exit_code(self.expected) == 0 || self.output.ends_with(b"]\n"))
            }
        }
    }

    /// As many lines as can be are paired. Past the limits, fewer are.
    pub fn align(&self, time: &TimeLimit<'_>) -> Alignment {
        let printed: Vec<PrintedLine> = self.lines().take(MOST_ALIGNED_LINES).collect();
        let worth = |expected: usize, actual: usize| {
            let pattern = &self.patterns[expected];
            let may_try = !pattern.is_pattern() || time.check().is_ok();
            match may_try && pattern.matches(&printed[actual]) == Ok(true) {
                // A line that is spelt out has the better claim.
                true if pattern.is_pattern() => 2,
                true => 3,
                false => 0,
            }
        };
        let pairs = best_pairs([self.patterns.len(), printed.len()], &worth);
        Alignment { printed, pairs }
    }

    /// The expected lines against the printed ones. Lines that match count as equal.
    pub(super) fn diff(&self, time: &TimeLimit<'_>, patience: Duration) -> Option<Diff> {
        let Alignment { printed, pairs } = self.align(time);
        let written: Vec<Vec<u8>> = printed.iter().map(PrintedLine::written).collect();
        let mut equated: Vec<&[u8]> = self.expected.iter().map(|line| &line[..]).collect();
        for (expected, actual) in pairs {
            equated[expected] = &written[actual];
        }
        let diff = Diff::new(&join_lines(&equated), &join_lines(&written), patience)?;
        Some(diff.with_old_lines(join_lines(self.expected)))
    }
}

/// The code in a last line such as `[1]`, or else 0.
pub fn expected_exit_code(lines: &[Bytes]) -> i64 {
    let code = |line: &Bytes| {
        let digits = line.strip_prefix(b"[")?.strip_suffix(b"]")?;
        str::from_utf8(digits).ok()?.parse::<u8>().ok()
    };
    lines.last().and_then(code).map_or(0, i64::from)
}

/// The rising pairs of positions that are worth most together. A pair that is worth 0 is none.
fn best_pairs(lengths: [usize; 2], worth: &dyn Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    let [old, new] = lengths;
    let shorter = old.min(new);
    let start = (0..shorter).take_while(|at| worth(*at, *at) > 0).count();
    let from_end = (1..=shorter - start).take_while(|back| worth(old - back, new - back) > 0);
    let end = from_end.count();
    let mut pairs: Vec<(usize, usize)> = (0..start).zip(0..start).collect();
    let (rows, columns) = (old - end - start, new - end - start);
    if rows.saturating_mul(columns) <= MOST_PAIRS {
        let middle = by_table(rows, columns, &|row, column| {
            worth(start + row, start + column)
        });
        pairs.extend(
            middle
                .into_iter()
                .map(|(row, column)| (start + row, start + column)),
        );
    } else if rows == columns {
        let in_place = (start..old - end).filter(|at| worth(*at, *at) > 0);
        pairs.extend(in_place.map(|at| (at, at)));
    }
    pairs.extend((old - end..old).zip(new - end..new));
    pairs
}

/// The usual table for the longest common subsequence, with weights.
fn by_table(
    rows: usize,
    columns: usize,
    worth: &dyn Fn(usize, usize) -> u32,
) -> Vec<(usize, usize)> {
    let mut best = vec![vec![0; columns + 1]; rows + 1];
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            let paired = best[row + 1][column + 1] + worth(row, column);
            best[row][column] = paired.max(best[row + 1][column]).max(best[row][column + 1]);
        }
    }
    let mut pairs = Vec::new();
    let (mut row, mut column) = (0, 0);
    while row < rows && column < columns {
        if best[row][column] == best[row + 1][column] {
            row += 1;
        } else if best[row][column] == best[row][column + 1] {
            column += 1;
        } else {
            pairs.push((row, column));
            (row, column) = (row + 1, column + 1);
        }
    }
    pairs
}
