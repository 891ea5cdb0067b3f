//! The structure of a pattern: groups, flags, choices and repeats.

use std::mem;

use regex_syntax::hir::{Class, ClassUnicode, Dot, Hir, Look};

use super::syntax::{Item, Kind};
use super::{PatternError, class, escape};

const LONGEST_SOURCE: usize = 128 * 1024;
/// One `\pL` is hundreds of ranges, so the length alone does not bound the memory.
const MOST_RANGES: usize = 1_000_000;
/// Go's limit for both counts and nesting.
const GO_LIMIT: u32 = 1000;

/// The unread rest of a pattern.
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn take(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Moves past `end`, and gives what came before it.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    /// What was read since the rest was `earlier`.
    pub fn since(&self, earlier: &str) -> String {
        earlier[..earlier.len() - self.rest.len()].to_owned()
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    fold_case: bool,
    multi_line: bool,
    dot_takes_newline: bool,
    ungreedy: bool,
}

#[derive(Default)]
struct Group {
    start: usize,
    captures: bool,
    flags: Flags,
    branches: Vec<Item>,
    items: Vec<Item>,
}

struct Parser<'a> {
    source: &'a str,
    cursor: Cursor<'a>,
    group: Group,
    /// An explicit stack, so that deep nesting cannot overflow the real one.
    enclosing: Vec<Group>,
    ranges: usize,
}

pub fn parse(source: &str) -> Result<Item, PatternError> {
    if source.len() > LONGEST_SOURCE {
        return Err(PatternError::TooLarge);
    }
    let mut parser = Parser {
        source,
        cursor: Cursor { rest: source },
        group: Group::default(),
        enclosing: Vec::new(),
        ranges: 0,
    };
    let mut after_repeat = false;
    while !parser.cursor.rest.is_empty() {
        let start = parser.offset();
        let repeat = parser.repeat_operator();
        match repeat {
            Some(_) if after_repeat => {
                return Err(PatternError::StackedRepeat(parser.text_from(start)));
            }
            Some((min, max)) => parser.repeat(min, max, start)?,
            None => parser.item(start)?,
        }
        after_repeat = repeat.is_some();
    }
    if !parser.enclosing.is_empty() {
        return Err(PatternError::UnclosedGroup);
    }
    within_depth(parser.group.close(source.len()))
}

impl Parser<'_> {
    fn offset(&self) -> usize {
        self.source.len() - self.cursor.rest.len()
    }

    fn text_from(&self, start: usize) -> String {
        self.source[start..self.offset()].to_owned()
    }

    fn item(&mut self, start: usize) -> Result<(), PatternError> {
        let flags = self.group.flags;
        match self.cursor.take() {
            Some('(') => self.open_group(start)?,
            Some(')') => {
                let outer = self.enclosing.pop().ok_or(PatternError::UnopenedGroup)?;
                let closed = mem::replace(&mut self.group, outer).close(self.offset());
                self.group.items.push(within_depth(closed)?);
            }
            Some('|') => self.group.end_branch(start),
            Some('^') => self.push(
                Kind::Assertion(if flags.multi_line {
                    Look::StartLF
                } else {
                    Look::Start
                }),
                start,
            ),
            Some('$') => self.push(
                Kind::Assertion(if flags.multi_line {
                    Look::EndLF
                } else {
                    Look::End
                }),
                start,
            ),
            Some('.') => self.push(
                Kind::Class(Hir::dot(if flags.dot_takes_newline {
                    Dot::AnyChar
                } else {
                    Dot::AnyCharExceptLF
                })),
                start,
            ),
            Some('[') => {
                let class = class::bracketed(&mut self.cursor, flags.fold_case)?;
                self.push_class(class, start)?;
            }
            Some('\\') => self.escaped(start)?,
            Some(character) => self.push_literal(character, start),
            None => {}
        }
        Ok(())
    }

    fn escaped(&mut self, start: usize) -> Result<(), PatternError> {
        let assertions = [
            ("A", Look::Start),
            ("z", Look::End),
            ("b", Look::WordAscii),
            ("B", Look::WordAsciiNegate),
        ];
        if let Some((_, look)) = assertions
            .into_iter()
            .find(|(letter, _)| self.cursor.eat(letter))
        {
            self.push(Kind::Assertion(look), start);
        } else if self.cursor.eat("Q") {
            while !self.cursor.eat(r"\E") {
                let start = self.offset();
                let Some(character) = self.cursor.take() else {
                    break;
                };
                self.push_literal(character, start);
            }
        } else if let Some(class) = class::escaped(&mut self.cursor, self.group.flags.fold_case)? {
            self.push_class(class, start)?;
        } else {
            match char::from_u32(escape::code_point(&mut self.cursor)?) {
                Some(character) => self.push_literal(character, start),
                // A surrogate is allowed, and occurs in no text.
                None => self.push(Kind::Class(Hir::fail()), start),
            }
        }
        Ok(())
    }

    fn open_group(&mut self, start: usize) -> Result<(), PatternError> {
        let mut flags = self.group.flags;
        let mut captures = true;
        if self.cursor.eat("?P<") || self.cursor.eat("?<") {
            let is_name = |name: &str| {
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            };
            if !self.cursor.until(">").is_some_and(is_name) {
                return Err(PatternError::BadGroup(self.text_from(start)));
            }
        } else if self.cursor.eat("?") {
            captures = false;
            let opens = self
                .flags(&mut flags)
                .ok_or_else(|| PatternError::BadGroup(self.text_from(start)))?;
            if !opens {
                self.group.flags = flags;
                return Ok(());
            }
        }
        let outer = mem::replace(
            &mut self.group,
            Group {
                start,
                captures,
                flags,
                ..Group::default()
            },
        );
        self.enclosing.push(outer);
        Ok(())
    }

    /// Reads `im-sU` and what ends it. Gives whether that opens a group.
    fn flags(&mut self, flags: &mut Flags) -> Option<bool> {
        let (mut on, mut previous) = (true, '?');
        loop {
            let character = self.cursor.take()?;
            match character {
                'i' => flags.fold_case = on,
                'm' => flags.multi_line = on,
                's' => flags.dot_takes_newline = on,
                'U' => flags.ungreedy = on,
                '-' if on => on = false,
                ':' | ')' if previous != '-' => return Some(character == ':'),
                _ => return None,
            }
            previous = character;
        }
    }

    /// A `{` that starts no well-formed count is an ordinary character.
    fn repeat_operator(&mut self) -> Option<(u32, Option<u32>)> {
        let mut ahead = Cursor {
            rest: self.cursor.rest,
        };
        let bounds = match ahead.take()? {
            '*' => (0, None),
            '+' => (1, None),
            '?' => (0, Some(1)),
            '{' => {
                let min = count(&mut ahead)?;
                let max = if ahead.eat(",") {
                    count(&mut ahead)
                } else {
                    Some(min)
                };
                ahead.eat("}").then_some((min, max))?
            }
            _ => return None,
        };
        self.cursor = ahead;
        Some(bounds)
    }

    fn repeat(&mut self, min: u32, max: Option<u32>, start: usize) -> Result<(), PatternError> {
        let operator = self.text_from(start);
        let greedy = self.cursor.eat("?") == self.group.flags.ungreedy;
        let Some(item) = self.group.items.pop() else {
            return Err(PatternError::NothingToRepeat(operator));
        };
        let span = item.span.start..self.offset();
        let repeat = Item::new(
            Kind::Repeat {
                item: Box::new(item),
                min,
                max,
                greedy,
            },
            span,
        );
        if max.is_some_and(|max| max < min) || repeat.copies > GO_LIMIT {
            return Err(PatternError::BadCount(operator));
        }
        self.group.items.push(within_depth(repeat)?);
        Ok(())
    }

    fn push_literal(&mut self, character: char, start: usize) {
        self.push(
            Kind::Literal(
                character,
                class::literal(character, self.group.flags.fold_case),
            ),
            start,
        );
    }

    fn push_class(&mut self, class: ClassUnicode, start: usize) -> Result<(), PatternError> {
        self.ranges += class.ranges().len();
        self.push(Kind::Class(Hir::class(Class::Unicode(class))), start);
        if self.ranges > MOST_RANGES {
            Err(PatternError::TooLarge)
        } else {
            Ok(())
        }
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let item = Item::new(kind, start..self.offset());
        self.group.items.push(item);
    }
}

fn count(cursor: &mut Cursor<'_>) -> Option<u32> {
    let (digits, rest) = cursor
        .rest
        .split_at(cursor.rest.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() || (digits.len() > 1 && digits.starts_with('0')) {
        return None;
    }
    cursor.rest = rest;
    Some(digits.parse().unwrap_or(u32::MAX))
}

fn within_depth(item: Item) -> Result<Item, PatternError> {
    if item.height > GO_LIMIT as usize {
        Err(PatternError::TooDeep)
    } else {
        Ok(item)
    }
}

impl Group {
    fn end_branch(&mut self, end: usize) {
        let start = self.items.first().map_or(end, |first| first.span.start);
        let mut items = Vec::new();
        for item in mem::take(&mut self.items) {
            match item.kind {
                Kind::Sequence(inner) => items.extend(inner),
                _ => items.push(item),
            }
        }
        match <[Item; 1]>::try_from(items) {
            Ok(
                [
                    Item {
                        kind: Kind::Choice(branches),
                        ..
                    },
                ],
            ) => self.branches.extend(branches),
            Ok([only]) => self.branches.push(only),
            Err(items) => self
                .branches
                .push(Item::new(Kind::Sequence(items), start..end)),
        }
    }

    fn close(mut self, end: usize) -> Item {
        self.end_branch(end);
        let span = self.start..end;
        let mut item = match <[Item; 1]>::try_from(self.branches) {
            Ok([only]) => Item { span, ..only },
            Err(branches) => Item::new(Kind::Choice(branches), span),
        };
        item.height += usize::from(self.captures);
        item
    }
}
