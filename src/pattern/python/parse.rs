//! The parts of a pattern that nest: branches, sequences and groups.

use std::collections::HashMap;

use super::PythonPatternError as Error;
use super::scan::{Flags, Member, Scanner, number, ranges, shown};
use super::tree::{Anchor, Look, Node, Width};

/// Python goes deeper, but the engine does not.
const MAX_DEPTH: usize = 30;

pub fn parse(source: &[u8]) -> Result<Node, Error> {
    let mut parser = Parser {
        scanner: Scanner { rest: source },
        flags: Flags::default(),
        depth: 0,
        is_first_branch: true,
        groups: Vec::new(),
        names: HashMap::new(),
        groups_before_lookbehind: None,
    };
    let node = parser.choice()?;
    match parser.scanner.peek() {
        None => Ok(node),
        Some(_) => Err(Error::UnopenedGroup),
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    flags: Flags,
    depth: usize,
    is_first_branch: bool,
    /// The width of each capturing group, once it is closed. The first has the index 0.
    groups: Vec<Option<Width>>,
    names: HashMap<&'a [u8], usize>,
    /// Inside a lookbehind, only these may be referred to.
    groups_before_lookbehind: Option<usize>,
}

impl<'a> Parser<'a> {
    fn choice(&mut self) -> Result<Node, Error> {
        let mut branches = vec![self.sequence()?];
        while self.scanner.eat("|") {
            self.is_first_branch = false;
            branches.push(self.sequence()?);
        }
        Ok(Node::Choice(branches))
    }

    fn sequence(&mut self) -> Result<Node, Error> {
        let mut nodes = Vec::new();
        loop {
            if self.flags.verbose {
                self.scanner.skip_layout();
            }
            if let Some(repeat) = self.scanner.repeat()? {
                match nodes.pop() {
                    None | Some(Node::Anchor(_) | Node::Repeat(..)) => {
                        return Err(Error::NothingToRepeat);
                    }
                    Some(body) => nodes.push(Node::Repeat(repeat, body.into())),
                }
            } else if self.scanner.eat("(?#") {
                self.scanner
                    .take_until(b')')
                    .ok_or(Error::Unclosed("(?#"))?;
            } else if self.scanner.eat("(") {
                let is_at_start = self.depth == 0 && self.is_first_branch && nodes.is_empty();
                nodes.extend(self.group(is_at_start)?);
            } else if let Some(byte) = self.scanner.peek().filter(|byte| !b"|)".contains(byte)) {
                self.scanner.next();
                nodes.push(self.atom(byte)?);
            } else {
                return Ok(Node::Sequence(nodes));
            }
        }
    }

    fn atom(&mut self, byte: u8) -> Result<Node, Error> {
        Ok(match byte {
            b'^' => Node::Anchor(Anchor::Start),
            b'$' => Node::Anchor(Anchor::End),
            b'.' if self.flags.dot_all => Node::Class(ranges(&[(0, 0xff)])),
            b'.' => Node::Class(ranges(&[(0, b'\n' - 1), (b'\n' + 1, 0xff)])),
            b'[' => Node::Class(self.scanner.class(self.flags)?),
            b'\\' => self.escape()?,
            _ => self.literal(Member::Byte(byte)),
        })
    }

    fn escape(&mut self) -> Result<Node, Error> {
        for (letter, anchor) in [
            ("A", Anchor::Start),
            ("Z", Anchor::End),
            ("b", Anchor::WordBoundary),
            ("B", Anchor::NoWordBoundary),
        ] {
            if self.scanner.eat(letter) {
                return Ok(Node::Anchor(anchor));
            }
        }
        if let Some(digits) = self.scanner.group_number() {
            return self.reference(digits);
        }
        let member = self.scanner.escape()?;
        Ok(self.literal(member))
    }

    fn literal(&self, member: Member) -> Node {
        let mut class = member.into_class();
        if self.flags.ignore_case {
            class.case_fold_simple();
        }
        Node::Class(class)
    }

    /// After a `(`. Flags for the whole pattern make no node.
    fn group(&mut self, is_at_start: bool) -> Result<Option<Node>, Error> {
        if !self.scanner.eat("?") {
            return self.capture().map(Some);
        }
        for (opener, is_behind, is_negated) in [
            ("=", false, false),
            ("!", false, true),
            ("<=", true, false),
            ("<!", true, true),
        ] {
            if self.scanner.eat(opener) {
                return self
                    .look(Look {
                        is_behind,
                        is_negated,
                    })
                    .map(Some);
            }
        }
        let node = if self.scanner.eat("P<") {
            let name = self.name(b'>')?;
            if !is_name(name) || self.names.insert(name, self.groups.len()).is_some() {
                return Err(Error::BadName(shown(name)));
            }
            self.capture()?
        } else if self.scanner.eat("P=") {
            match self.name(b')')? {
                name if is_name(name) => self.reference(name)?,
                name => return Err(Error::BadName(shown(name))),
            }
        } else if self.scanner.eat("(") {
            self.conditional()?
        } else if self.scanner.eat(">") {
            Node::Atomic(self.body(Self::choice)?.into())
        } else if self
            .scanner
            .peek()
            .is_some_and(|byte| b":-aiLmstux".contains(&byte))
        {
            return self.flagged(is_at_start);
        } else {
            return Err(Error::UnknownGroup(shown(
                self.scanner.take_while(1, |_| true),
            )));
        };
        Ok(Some(node))
    }

    /// What `read` makes of the inside of a group, whose `)` is then consumed.
    fn body(&mut self, read: impl Fn(&mut Self) -> Result<Node, Error>) -> Result<Node, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::TooLarge);
        }
        self.depth += 1;
        let was_first_branch = self.is_first_branch;
        let node = read(self)?;
        self.is_first_branch = was_first_branch;
        self.depth -= 1;
        self.scanner
            .eat(")")
            .then_some(node)
            .ok_or(Error::Unclosed("("))
    }

    fn flagged(&mut self, is_at_start: bool) -> Result<Option<Node>, Error> {
        let outer = self.flags;
        self.flags = self.scanner.flags(outer)?;
        if self.scanner.next() == Some(b')') {
            return is_at_start.then_some(None).ok_or(Error::LateFlags);
        }
        let body = self.body(Self::choice)?;
        self.flags = outer;
        Ok(Some(body))
    }

    fn capture(&mut self) -> Result<Node, Error> {
        let group = self.groups.len();
        self.groups.push(None);
        let body = self.body(Self::choice)?;
        self.groups[group] = Some(body.width());
        Ok(Node::Capture(group, body.into()))
    }

    fn look(&mut self, look: Look) -> Result<Node, Error> {
        let outer = self.groups_before_lookbehind;
        if look.is_behind {
            self.groups_before_lookbehind
                .get_or_insert(self.groups.len());
        }
        let body = self.body(Self::choice)?;
        self.groups_before_lookbehind = outer;
        let width = body.width();
        if look.is_behind && (width.min != width.max || width.min > u32::MAX.into()) {
            return Err(Error::VariableLookbehind);
        }
        Ok(Node::Look(look, body.into()))
    }

    fn conditional(&mut self) -> Result<Node, Error> {
        let name = self.name(b')')?;
        let (group, _) = self.closed_group(name).map_err(|_| {
            Error::Unsupported("a condition on a group that does not end before it")
        })?;
        self.body(|parser| {
            let yes = parser.sequence()?;
            parser.scanner.eat("|");
            let no = parser.sequence()?;
            match parser.scanner.peek() {
                Some(b'|') => Err(Error::TooManyBranches),
                _ => Ok(Node::Conditional(group, [yes, no].into())),
            }
        })
    }

    fn reference(&self, name: &[u8]) -> Result<Node, Error> {
        let (group, width) = self.closed_group(name)?;
        Ok(Node::Reference {
            group,
            width,
            ignores_case: self.flags.ignore_case,
        })
    }

    /// The index and width of the group with this name or number.
    fn closed_group(&self, name: &[u8]) -> Result<(usize, Width), Error> {
        let by_number = || number::<usize>(name, 10)?.checked_sub(1);
        let visible = self.groups_before_lookbehind.unwrap_or(self.groups.len());
        let group = self.names.get(name).copied().or_else(by_number);
        group
            .filter(|&group| group < visible)
            .and_then(|group| Some((group, self.groups[group]?)))
            .ok_or_else(|| Error::BadReference(shown(name)))
    }

    fn name(&mut self, end: u8) -> Result<&'a [u8], Error> {
        self.scanner.take_until(end).ok_or(Error::Unclosed("(?"))
    }
}

fn is_name(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}
