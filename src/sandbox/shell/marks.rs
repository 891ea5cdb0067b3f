//! The lines that the shell prints between steps, and finding them again in its output.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use bstr::ByteSlice;

use crate::sandbox::stand_in::quoted;

const PREFIX: &str = "CASEBOOK";
/// After the salt, a mark has only two small numbers.
const LONGEST_REST: usize = 64;

pub struct Marks {
    /// What each mark starts with. No step can know it beforehand.
    salt: String,
}

pub enum Piece<'a> {
    Output(&'a [u8]),
    /// `None` if other output has garbled it.
    Mark(Option<Mark>),
}

pub struct Mark {
    /// How many steps have run.
    pub number: usize,
    /// The exit code of the last of them.
    pub code: i64,
}

impl Marks {
    pub fn new() -> Self {
        let salt = format!("{PREFIX}{:016x}", RandomState::new().hash_one(PREFIX));
        Self { salt }
    }

    /// Shell code that prints a mark, and then waits until `gate` is opened.
    ///
    /// It changes no variable, is hidden from `set -x`, and does not hold the salt in one piece.
    pub fn line(&self, number: usize, gate: Option<&Path>) -> String {
        let random = &self.salt[PREFIX.len()..];
        let print = format!(r#"\echo "{PREFIX}""{random} {number} $?""#);
        let wait = gate.map(|gate| {
            format!(
                r"; \true <{} || :",
                quoted(gate.as_os_str().as_encoded_bytes()).as_bstr()
            )
        });
        format!("{{ {print}{}; }} 2>/dev/null\n", wait.unwrap_or_default())
    }

    /// Takes the piece at `offset`. `None` if more must come before it is known what that is.
    pub fn next_in<'a>(&self, output: &'a [u8], offset: &mut usize) -> Option<Piece<'a>> {
        let rest = output.get(*offset..)?;
        let plain = rest
            .find(&self.salt)
            .unwrap_or_else(|| rest.len() - self.started_at_end(rest));
        if plain > 0 {
            *offset += plain;
            return Some(Piece::Output(&rest[..plain]));
        }
        let numbers = rest.strip_prefix(self.salt.as_bytes())?;
        let end = numbers.find_byte(b'\n');
        let end = end.or((numbers.len() > LONGEST_REST).then_some(0))?;
        *offset += self.salt.len() + end + 1;
        Some(Piece::Mark(Mark::parse(&numbers[..end])))
    }

    /// How many bytes at the end of `output` may be the start of a mark.
    fn started_at_end(&self, output: &[u8]) -> usize {
        let is_start = |length: &usize| output.ends_with(&self.salt.as_bytes()[..*length]);
        (0..self.salt.len()).rfind(is_start).unwrap_or(0)
    }

    pub fn remove_from(&self, output: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(output.len());
        let mut offset = 0;
        while let Some(piece) = self.next_in(output, &mut offset) {
            if let Piece::Output(bytes) = piece {
                kept.extend(bytes);
            }
        }
        kept.extend(&output[offset..]);
        kept
    }

    /// Whether a mark is the last thing in `output`.
    pub fn ends(&self, output: &[u8]) -> bool {
        let last_line = output.lines_with_terminator().next_back();
        last_line.is_some_and(|line| line.contains_str(&self.salt))
    }
}

impl Mark {
    fn parse(numbers: &[u8]) -> Option<Self> {
        let (number, code) = numbers.to_str().ok()?.trim().split_once(' ')?;
        Some(Self {
            number: number.parse().ok()?,
            code: code.parse().ok()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_found_wherever_the_reads_cut_it() {
        let marks = Marks::new();
        let output = format!("CASE no-eol{} 1 3\nCASEBOOK", marks.salt).into_bytes();
        let (mut offset, mut printed, mut found) = (0, Vec::new(), Vec::new());
        for length in 0..=output.len() {
            while let Some(piece) = marks.next_in(&output[..length], &mut offset) {
                match piece {
                    Piece::Output(bytes) => printed.extend_from_slice(bytes),
                    Piece::Mark(mark) => found.push(mark.map(|mark| (mark.number, mark.code))),
                }
            }
        }
        assert_eq!(printed.as_bstr(), "CASE no-eol");
        assert_eq!(found, [Some((1, 3))]);
        assert_eq!(marks.remove_from(&output).as_bstr(), "CASE no-eolCASEBOOK");
    }
}
