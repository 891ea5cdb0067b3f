//! The parts of a pattern that do not nest: escapes, classes, counts and flags.

use regex_syntax::hir::{ClassBytes, ClassBytesRange};

use super::PythonPatternError as Error;
use super::tree::{Greed, Repeat};

pub struct Scanner<'a> {
    pub rest: &'a [u8],
}

/// What an escape or a member of a class stands for.
pub enum Member {
    Byte(u8),
    Class(ClassBytes),
}

impl Member {
    pub fn into_class(self) -> ClassBytes {
        match self {
            Self::Byte(byte) => ranges(&[(byte, byte)]),
            Self::Class(class) => class,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignore_case: bool,
    pub dot_all: bool,
    pub verbose: bool,
}

impl<'a> Scanner<'a> {
    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    pub fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text.as_bytes());
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    pub fn take_while(&mut self, most: usize, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let length = self
            .rest
            .iter()
            .take(most)
            .take_while(|byte| test(byte))
            .count();
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// The text before the first `end` that no backslash precedes. `None` if there is none.
    pub fn take_until(&mut self, end: u8) -> Option<&'a [u8]> {
        let start = self.rest;
        loop {
            match self.next()? {
                b'\\' => drop(self.next()),
                byte if byte == end => return Some(&start[..start.len() - self.rest.len() - 1]),
                _ => {}
            }
        }
    }

    fn text_since(&self, start: &[u8]) -> String {
        shown(&start[..start.len() - self.rest.len()])
    }

    /// After a backslash: an escape that means the same inside and outside a class.
    pub fn escape(&mut self) -> Result<Member, Error> {
        let start = self.rest;
        let octal = self.take_while(3, is_octal);
        let byte = if octal.is_empty() {
            match self.next() {
                Some(letter @ (b'd' | b'D' | b's' | b'S' | b'w' | b'W')) => {
                    return Ok(Member::Class(category(letter)));
                }
                Some(b'a') => Some(0x07),
                Some(b'b') => Some(0x08),
                Some(b'f') => Some(0x0c),
                Some(b'n') => Some(b'\n'),
                Some(b'r') => Some(b'\r'),
                Some(b't') => Some(b'\t'),
                Some(b'v') => Some(0x0b),
                Some(b'x') => {
                    let digits = self.take_while(2, u8::is_ascii_hexdigit);
                    number(digits, 16).filter(|_| digits.len() == 2)
                }
                other => other.filter(|byte| !byte.is_ascii_alphanumeric()),
            }
        } else {
            number(octal, 8)
        };
        byte.map(Member::Byte)
            .ok_or_else(|| Error::BadEscape(self.text_since(start)))
    }

    /// After a backslash: the number of a group, unless the digits are an octal escape.
    pub fn group_number(&mut self) -> Option<&'a [u8]> {
        let is_escape = self
            .rest
            .get(..3)
            .is_some_and(|three| three.iter().all(is_octal));
        let is_number = matches!(self.peek(), Some(b'1'..=b'9')) && !is_escape;
        is_number.then(|| self.take_while(2, u8::is_ascii_digit))
    }

    /// After a `[`.
    pub fn class(&mut self, flags: Flags) -> Result<ClassBytes, Error> {
        let is_negated = self.eat("^");
        let mut class = ClassBytes::empty();
        while class.ranges().is_empty() || !self.eat("]") {
            let start = self.rest;
            let first = self.member()?;
            if self.rest.starts_with(b"-]") || !self.eat("-") {
                class.union(&first.into_class());
                continue;
            }
            match (first, self.member()?) {
                (Member::Byte(low), Member::Byte(high)) if low <= high => {
                    class.push(ClassBytesRange::new(low, high));
                }
                _ => return Err(Error::BadRange(self.text_since(start))),
            }
        }
        if flags.ignore_case {
            class.case_fold_simple();
        }
        if is_negated {
            class.negate();
        }
        Ok(class)
    }

    fn member(&mut self) -> Result<Member, Error> {
        match self.next().ok_or(Error::Unclosed("["))? {
            b'\\' => self.escape(),
            byte => Ok(Member::Byte(byte)),
        }
    }

    /// The repeat that comes next, if one does.
    pub fn repeat(&mut self) -> Result<Option<Repeat>, Error> {
        let start = self.rest;
        let bounds = match self.next() {
            Some(b'?') => Some((0, Some(1))),
            Some(b'*') => Some((0, None)),
            Some(b'+') => Some((1, None)),
            Some(b'{') if self.peek() != Some(b'}') => self.counts()?,
            _ => None,
        };
        let Some((min, max)) = bounds else {
            self.rest = start;
            return Ok(None);
        };
        let greed = if self.eat("?") {
            Greed::Lazy
        } else if self.eat("+") {
            Greed::Possessive
        } else {
            Greed::Greedy
        };
        Ok(Some(Repeat { min, max, greed }))
    }

    /// After a `{`. `None` if the brace is an ordinary character.
    fn counts(&mut self) -> Result<Option<(u64, Option<u64>)>, Error> {
        let low = self.take_while(usize::MAX, u8::is_ascii_digit);
        let high = if self.eat(",") {
            self.take_while(usize::MAX, u8::is_ascii_digit)
        } else {
            low
        };
        if !self.eat("}") {
            return Ok(None);
        }
        let count = |digits: &[u8]| match number::<u64>(digits, 10) {
            _ if digits.is_empty() => Ok(None),
            Some(count) if count < u32::MAX.into() => Ok(Some(count)),
            _ => Err(Error::BadCount),
        };
        let (min, max) = (count(low)?.unwrap_or(0), count(high)?);
        if max.is_some_and(|max| max < min) {
            return Err(Error::BadCount);
        }
        Ok(Some((min, max)))
    }

    /// After a `(?`: `flags` as the letters change them. A `:` or `)` is left to read.
    pub fn flags(&mut self, mut flags: Flags) -> Result<Flags, Error> {
        let on = self.take_while(usize::MAX, u8::is_ascii_alphabetic);
        let has_minus = self.eat("-");
        let off = self.take_while(usize::MAX, u8::is_ascii_alphabetic);
        if on.contains(&b'L') || on.contains(&b't') {
            return Err(Error::Unsupported("the flags `L` and `t`"));
        }
        let is_valid = on.iter().all(|flag| b"aimsx".contains(flag))
            && off.iter().all(|flag| b"imsx".contains(flag))
            && !b"imsx"
                .iter()
                .any(|flag| on.contains(flag) && off.contains(flag))
            && match self.peek() {
                Some(b':') => !has_minus || !off.is_empty(),
                Some(b')') => !has_minus,
                _ => false,
            };
        if !is_valid {
            return Err(Error::BadFlags);
        }
        // `a` is the default for bytes, and `m` changes nothing within one line.
        for (letter, flag) in [
            (b'i', &mut flags.ignore_case),
            (b's', &mut flags.dot_all),
            (b'x', &mut flags.verbose),
        ] {
            *flag = (*flag || on.contains(&letter)) && !off.contains(&letter);
        }
        Ok(flags)
    }

    /// Skips what verbose mode ignores.
    pub fn skip_layout(&mut self) {
        loop {
            self.take_while(usize::MAX, |byte| b" \t\n\r\x0b\x0c".contains(byte));
            if !self.eat("#") {
                return;
            }
            self.take_until(b'\n');
        }
    }
}

pub fn ranges(ranges: &[(u8, u8)]) -> ClassBytes {
    ClassBytes::new(
        ranges
            .iter()
            .map(|&(low, high)| ClassBytesRange::new(low, high)),
    )
}

fn category(letter: u8) -> ClassBytes {
    let mut class = ranges(match letter.to_ascii_lowercase() {
        b'd' => &[(b'0', b'9')],
        b's' => &[(b'\t', b'\r'), (b' ', b' ')],
        _ => &[(b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z')],
    });
    if letter.is_ascii_uppercase() {
        class.negate();
    }
    class
}

fn is_octal(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'7')
}

pub fn number<T: TryFrom<u64>>(digits: &[u8], radix: u32) -> Option<T> {
    let number = u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
    number.try_into().ok()
}

/// A piece of the pattern for a message, in printable ASCII.
pub fn shown(bytes: &[u8]) -> String {
    let show = |byte: &u8| match byte {
        b' '..=b'~' => char::from(*byte).to_string(),
        _ => byte.escape_ascii().to_string(),
    };
    bytes.iter().map(show).collect()
}
