//! The txtar archive: a script, and then files that each start with a line `-- name --`.

use std::ops::Range;

use bstr::ByteSlice;

use crate::case::{CaseErrorKind, ScriptError, expand};
use crate::disk::{PathError, TreePath};
use crate::text::line_ranges;

pub struct Archive<'a> {
    pub script: &'a [u8],
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub name: &'a [u8],
    /// That of its marker, counted from 1.
    pub line: usize,
    /// Where its content is in the archive.
    pub range: Range<usize>,
}

impl<'a> Archive<'a> {
    pub fn of(content: &'a [u8]) -> Self {
        let mut script = content;
        let mut entries: Vec<Entry<'a>> = Vec::new();
        for (range, line) in line_ranges(content).zip(1..) {
            let Some(name) = marked_name(&content[range.clone()]) else {
                continue;
            };
            match entries.last_mut() {
                Some(previous) => previous.range.end = range.start,
                None => script = &content[..range.start],
            }
            let range = content.len().min(range.end + 1)..content.len();
            entries.push(Entry { name, line, range });
        }
        Self { script, entries }
    }

    /// Of several entries with one path, the last is the one that counts.
    pub fn entry_for(&self, path: &TreePath) -> Option<&Entry<'a>> {
        let mut entries = self.entries.iter();
        entries.rfind(|entry| entry.path().is_ok_and(|own| own == *path))
    }
}

/// The name, if the line is a marker.
pub fn marked_name(line: &[u8]) -> Option<&[u8]> {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let name = line.strip_prefix(b"-- ")?.strip_suffix(b" --")?.trim();
    (!name.is_empty()).then_some(name)
}

impl Entry<'_> {
    /// Where it lies in the working directory.
    pub fn path(&self) -> Result<TreePath, CaseErrorKind> {
        let name = self.name.to_str().map_err(|_| CaseErrorKind::NotUtf8)?;
        let mut prefixes = ["$WORK/", "${WORK}/"].iter();
        let below_work = prefixes.find_map(|prefix| name.strip_prefix(prefix));
        let relative = below_work.unwrap_or(name);
        if expand(relative.as_bytes(), &|_| String::new()) != relative.as_bytes() {
            return Err(ScriptError::VariableInFileName.into());
        }
        let bad_path = |error| CaseErrorKind::BadPath {
            path: name.to_owned(),
            error,
        };
        if name.starts_with('/') {
            return Err(bad_path(PathError::Escapes));
        }
        TreePath::clean(relative).map_err(bad_path)
    }

    /// The last file ends in a line break even if the archive does not.
    pub fn content(&self, archive: &[u8]) -> Vec<u8> {
        let mut content = archive[self.range.clone()].to_vec();
        if content.last().is_some_and(|last| *last != b'\n') {
            content.push(b'\n');
        }
        content
    }
}
