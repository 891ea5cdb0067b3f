//! Reading what a line of a script is about.

use std::path::Path;

use super::{ScriptRun, Trouble};
use crate::case::{Assertion, Source, Stream, Word, expand};
use crate::disk::{Node, TreePath};
use crate::observation::{Check, MOST_PROBED_BYTES, Origin, Sight};
use crate::sandbox::probe::{found_or_missing, read_content};
use crate::text::Bytes;

/// Some commands take these two words for the latest output.
pub fn stream_named(name: &str) -> Option<Stream> {
    Stream::BOTH.into_iter().find(|one| one.to_string() == name)
}

impl ScriptRun<'_> {
    pub(super) fn look(&mut self, assertion: &Assertion<Word>, root: &Path) -> Check {
        let assertion = assertion.map(|word| self.expand(word));
        let sights = match &assertion {
            Assertion::Matches { source, .. } => vec![match source {
                Source::Output(stream) => self.output(*stream),
                Source::File(name) => self.file(name, root, self.budget),
            }],
            Assertion::Equals {
                actual,
                expected,
                expands,
                ..
            } => {
                let actual = match stream_named(actual) {
                    Some(stream) => self.output(stream),
                    None => self.file(actual, root, self.budget),
                };
                let mut expected = self.file(expected, root, self.budget);
                if *expands && let Some(Node::File { content, .. }) = &mut expected.node {
                    *content = expand(content, &|name| self.variable(name)).into();
                }
                vec![actual, expected]
            }
            Assertion::Exists { path, .. } => vec![self.file(path, root, 0)],
        };
        Check::Looked { assertion, sights }
    }

    fn output(&self, stream: Stream) -> Sight {
        let step = self.latest.step;
        Sight {
            origin: Origin::Output { stream, step },
            node: Some(Node::file(self.latest.text[stream].clone())),
        }
    }

    fn file(&mut self, name: &str, root: &Path, limit: u64) -> Sight {
        let path = self.path_of(name);
        let node = found_or_missing(read_content(&path, limit));
        let size = node
            .as_ref()
            .and_then(Node::content)
            .map_or(0, |content| content.len());
        self.budget = self.budget.saturating_sub(size as u64);
        let relative = path.strip_prefix(root).ok().and_then(Path::to_str);
        let relative = relative.map(|text| text.replace(std::path::is_separator, "/"));
        let origin = Origin::File {
            path: relative.and_then(|text| TreePath::clean(&text).ok()),
            is_writable: path
                .metadata()
                .is_ok_and(|one| !one.permissions().readonly()),
        };
        Sight { origin, node }
    }

    /// The latest output, or a file.
    pub(super) fn read(&self, name: &str) -> Result<Bytes, Trouble> {
        match stream_named(name) {
            Some(stream) => Ok(self.latest.text[stream].clone()),
            None => Ok(self.read_file(name)?.0),
        }
    }

    /// Its content and its mode.
    pub(super) fn read_file(&self, name: &str) -> Result<(Bytes, u32), Trouble> {
        match read_content(&self.path_of(name), MOST_PROBED_BYTES) {
            Ok(Node::File { content, mode }) => Ok((content, mode)),
            Ok(other) => Err(Trouble::about(name, format!("cannot read {other}"))),
            Err(error) => Err(Trouble::about(name, error)),
        }
    }
}
