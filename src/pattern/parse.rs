//! The structure of a pattern: groups, flags, alternations and repeats.

use std::mem;

use regex_syntax::hir::{Class, ClassUnicode, Hir, Look};

use super::cursor::Cursor;
use super::group::{Flags, Group};
use super::syntax::{Bounds, Item, Kind};
use super::{PatternError, class, escape, long};

const MAX_SOURCE_BYTES: usize = 4 << 20;
/// Plain characters that follow one another count as one or two.
pub const MAX_ITEMS: usize = 512 << 10;
/// One `\pL` is hundreds of ranges, so the length of the source does not bound the memory.
const MAX_CLASS_RANGES: usize = 1_000_000;
/// The same as Go's limit.
const MAX_REPEAT_COUNT: u32 = 1000;
/// The same as Go's limit.
const MAX_DEPTH: usize = 1000;

struct Parser<'a> {
    source: &'a str,
    cursor: Cursor<'a>,
    /// The innermost open group.
    group: Group,
    /// The groups around it. Recursion in their place would let deep nesting overflow the stack.
    enclosing: Vec<Group>,
    /// How many ranges the classes so far have in all.
    class_ranges: usize,
    /// How many items and operators have been read, less those that were joined.
    item_count: usize,
}

/// What a list of flags applies to.
enum FlagScope {
    /// `(?i:...)`
    NewGroup,
    /// `(?i)`
    RestOfGroup,
}

pub fn parse(source: &str) -> Result<Item, PatternError> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(PatternError::TooLarge);
    }
    let parser = Parser {
        source,
        cursor: Cursor::new(source),
        group: Group::default(),
        enclosing: Vec::new(),
        class_ranges: 0,
        item_count: 0,
    };
    parser.parse()
}

impl Parser<'_> {
    fn parse(mut self) -> Result<Item, PatternError> {
        let mut follows_repeat = false;
        while self.cursor.peek().is_some() {
            self.count_item()?;
            let start = self.offset();
            let repeat = repeat_operator(&mut self.cursor);
            match repeat {
                Some(_) if follows_repeat => {
                    return Err(PatternError::StackedRepeat(self.text_from(start)));
                }
                Some(bounds) => self.repeat_last_item(bounds, start)?,
                None => self.item(start)?,
            }
            follows_repeat = repeat.is_some();
        }
        if !self.enclosing.is_empty() {
            return Err(PatternError::UnclosedGroup);
        }
        let root = self.group.close(self.source.len());
        check_depth(&root)?;
        Ok(root)
    }

    fn count_item(&mut self) -> Result<(), PatternError> {
        self.item_count += 1;
        if self.item_count > MAX_ITEMS {
            return Err(PatternError::TooLarge);
        }
        Ok(())
    }

    fn offset(&self) -> usize {
        self.source.len() - self.cursor.rest().len()
    }

    fn text_from(&self, start: usize) -> String {
        self.source[start..self.offset()].to_owned()
    }

    /// Reads anything but a repeat operator.
    fn item(&mut self, start: usize) -> Result<(), PatternError> {
        let flags = self.group.flags;
        match self.cursor.take() {
            Some('(') => self.open_group(start)?,
            Some(')') => self.close_group()?,
            Some('|') => self.group.end_branch(start),
            Some('^') => self.push(Kind::Assertion(flags.caret()), start),
            Some('$') => self.push(Kind::Assertion(flags.dollar()), start),
            Some('.') => self.push(Kind::Class(Hir::dot(flags.dot())), start),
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

    /// Reads what follows a backslash.
    fn escaped(&mut self, start: usize) -> Result<(), PatternError> {
        if let Some(look) = escaped_assertion(&mut self.cursor) {
            self.push(Kind::Assertion(look), start);
        } else if self.cursor.eat("Q") {
            self.quoted_text()?;
        } else if let Some(class) = class::escaped(&mut self.cursor, self.group.flags.fold_case)? {
            self.push_class(class, start)?;
        } else {
            let code_point = escape::code_point(&mut self.cursor)?;
            match char::from_u32(code_point) {
                Some(character) => self.push_literal(character, start),
                // Go allows a surrogate here, though no text can contain one.
                None => self.push(Kind::Class(Hir::fail()), start),
            }
        }
        Ok(())
    }

    /// Reads the literal text after `\Q`, which runs to `\E` or to the end of the pattern.
    fn quoted_text(&mut self) -> Result<(), PatternError> {
        while !self.cursor.eat(r"\E") {
            let start = self.offset();
            let Some(character) = self.cursor.take() else {
                break;
            };
            self.count_item()?;
            self.push_literal(character, start);
        }
        Ok(())
    }

    /// Reads what follows a `(`.
    fn open_group(&mut self, start: usize) -> Result<(), PatternError> {
        let mut flags = self.group.flags;
        if self.cursor.eat("?P<") || self.cursor.eat("?<") {
            if !self.cursor.take_until(">").is_some_and(is_group_name) {
                return Err(PatternError::BadGroup(self.text_from(start)));
            }
            self.enter(Group::capturing(start, flags));
        } else if self.cursor.eat("?") {
            match read_flags(&mut self.cursor, &mut flags) {
                Some(FlagScope::NewGroup) => self.enter(Group::non_capturing(start, flags)),
                Some(FlagScope::RestOfGroup) => self.group.flags = flags,
                None => return Err(PatternError::BadGroup(self.text_from(start))),
            }
        } else {
            self.enter(Group::capturing(start, flags));
        }
        Ok(())
    }

    fn enter(&mut self, inner: Group) {
        let outer = mem::replace(&mut self.group, inner);
        self.enclosing.push(outer);
    }

    fn close_group(&mut self) -> Result<(), PatternError> {
        let outer = self.enclosing.pop().ok_or(PatternError::UnopenedGroup)?;
        let inner = mem::replace(&mut self.group, outer);
        let item = inner.close(self.offset());
        check_depth(&item)?;
        self.group.items.push(item);
        Ok(())
    }

    /// Applies the repeat operator that began at `start` and has just been read.
    fn repeat_last_item(&mut self, bounds: Bounds, start: usize) -> Result<(), PatternError> {
        let operator = self.text_from(start);
        let mut greedy = !self.group.flags.ungreedy;
        if self.cursor.eat("?") {
            greedy = !greedy;
        }
        let Some(item) = self.group.items.pop() else {
            return Err(PatternError::NothingToRepeat(operator));
        };
        let span = item.span.start..self.offset();
        let kind = Kind::Repeat {
            item: Box::new(item),
            bounds,
            greedy,
        };
        let repeat = Item::new(kind, span);
        let is_reversed = bounds.max.is_some_and(|max| max < bounds.min);
        if is_reversed || repeat.repeat_count > MAX_REPEAT_COUNT {
            return Err(PatternError::BadCount(operator));
        }
        check_depth(&repeat)?;
        self.group.items.push(repeat);
        Ok(())
    }

    fn push_literal(&mut self, character: char, start: usize) {
        if self.source.len() > long::LONG_SOURCE && long::join_last(&mut self.group.items) {
            self.item_count -= 1;
        }
        let hir = class::literal(character, self.group.flags.fold_case);
        self.push(Kind::Literal { character, hir }, start);
    }

    fn push_class(&mut self, class: ClassUnicode, start: usize) -> Result<(), PatternError> {
        self.class_ranges += class.ranges().len();
        if self.class_ranges > MAX_CLASS_RANGES {
            return Err(PatternError::TooLarge);
        }
        self.push(Kind::Class(Hir::class(Class::Unicode(class))), start);
        Ok(())
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let item = Item::new(kind, start..self.offset());
        self.group.items.push(item);
    }
}

fn check_depth(item: &Item) -> Result<(), PatternError> {
    if item.depth > MAX_DEPTH {
        return Err(PatternError::TooDeep);
    }
    Ok(())
}

/// Reads what follows a backslash, if that is an assertion.
fn escaped_assertion(cursor: &mut Cursor<'_>) -> Option<Look> {
    let look = match cursor.peek()? {
        'A' => Look::Start,
        'z' => Look::End,
        'b' => Look::WordAscii,
        'B' => Look::WordAsciiNegate,
        _ => return None,
    };
    cursor.take();
    Some(look)
}

fn is_group_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Reads a list such as `im-sU` into `flags`, with the `:` or `)` that ends it.
/// `None` if it is malformed.
fn read_flags(cursor: &mut Cursor<'_>, flags: &mut Flags) -> Option<FlagScope> {
    let mut enable = true;
    let mut follows_minus = false;
    loop {
        let character = cursor.take()?;
        match character {
            'i' => flags.fold_case = enable,
            'm' => flags.multi_line = enable,
            's' => flags.dot_matches_newline = enable,
            'U' => flags.ungreedy = enable,
            '-' if enable => enable = false,
            ':' if !follows_minus => return Some(FlagScope::NewGroup),
            ')' if !follows_minus => return Some(FlagScope::RestOfGroup),
            _ => return None,
        }
        follows_minus = character == '-';
    }
}

/// Reads `*`, `+`, `?` or a count in braces, if one comes next.
/// A `{` that starts no well-formed count is an ordinary character, and is left unread.
fn repeat_operator(cursor: &mut Cursor<'_>) -> Option<Bounds> {
    let mut ahead = cursor.clone();
    let bounds = match ahead.take()? {
        '*' => Bounds::at_least(0),
        '+' => Bounds::at_least(1),
        '?' => Bounds::between(0, 1),
        '{' => counted_bounds(&mut ahead)?,
        _ => return None,
    };
    *cursor = ahead;
    Some(bounds)
}

/// Reads what follows the `{` of `{2}`, `{2,}` or `{2,5}`.
fn counted_bounds(cursor: &mut Cursor<'_>) -> Option<Bounds> {
    let min = count(cursor)?;
    if cursor.eat(",}") {
        return Some(Bounds::at_least(min));
    }
    let max = if cursor.eat(",") { count(cursor)? } else { min };
    if !cursor.eat("}") {
        return None;
    }
    Some(Bounds::between(min, max))
}

fn count(cursor: &mut Cursor<'_>) -> Option<u32> {
    let digits = cursor.take_digits();
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0');
    if digits.is_empty() || has_leading_zero {
        return None;
    }
    // A count that overflows is still a count, and is later refused as too large.
    Some(digits.parse().unwrap_or(u32::MAX))
}
