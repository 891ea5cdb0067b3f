//! A group that is being parsed, and the flags that hold inside it.

use std::mem;

use regex_syntax::hir::{Dot, Look};

use super::syntax::{Item, Kind};

#[derive(Clone, Copy, Default)]
pub struct Flags {
    /// `(?i)`
    pub fold_case: bool,
    /// `(?m)`
    pub multi_line: bool,
    /// `(?s)`
    pub dot_matches_newline: bool,
    /// `(?U)`
    pub ungreedy: bool,
}

impl Flags {
    /// What `^` means.
    pub fn caret(self) -> Look {
        if self.multi_line {
            Look::StartLF
        } else {
            Look::Start
        }
    }

    /// What `$` means.
    pub fn dollar(self) -> Look {
        if self.multi_line {
            Look::EndLF
        } else {
            Look::End
        }
    }

    /// What `.` means.
    pub fn dot(self) -> Dot {
        if self.dot_matches_newline {
            Dot::AnyChar
        } else {
            Dot::AnyCharExceptLF
        }
    }
}

/// The whole pattern counts as a group too, which is the default one.
#[derive(Default)]
pub struct Group {
    start: usize,
    is_capturing: bool,
    pub flags: Flags,
    /// The branches that a `|` has ended.
    branches: Vec<Item>,
    /// The items of the current branch.
    pub items: Vec<Item>,
}

impl Group {
    pub fn capturing(start: usize, flags: Flags) -> Self {
        Self {
            is_capturing: true,
            ..Self::non_capturing(start, flags)
        }
    }

    pub fn non_capturing(start: usize, flags: Flags) -> Self {
        Self {
            start,
            flags,
            ..Self::default()
        }
    }

    /// Nested sequences and alternations are flattened, so that they do not count as depth.
    pub fn end_branch(&mut self, end: usize) {
        let start = self.items.first().map_or(end, |first| first.span.start);
        let mut items = Vec::new();
        for item in mem::take(&mut self.items) {
            match item.kind {
                Kind::Sequence(inner) => items.extend(inner),
                _ => items.push(item),
            }
        }
        let branch = if items.len() == 1 {
            items.remove(0)
        } else {
            Item::new(Kind::Sequence(items), start..end)
        };
        match branch.kind {
            Kind::Alternation(inner) => self.branches.extend(inner),
            _ => self.branches.push(branch),
        }
    }

    pub fn close(mut self, end: usize) -> Item {
        self.end_branch(end);
        let span = self.start..end;
        let mut item = if self.branches.len() == 1 {
            let only = self.branches.remove(0);
            Item { span, ..only }
        } else {
            Item::new(Kind::Alternation(self.branches), span)
        };
        // Captures are not kept, but Go counts each as a level of nesting.
        if self.is_capturing {
            item.depth += 1;
        }
        item
    }
}
