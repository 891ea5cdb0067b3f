//! Conditions on tags, as `--tag` and the explorer's filter both read them.

use std::collections::{BTreeMap, BTreeSet};

use crate::case::Case;
use crate::format::{self, Part};

/// For each tag, how many cases have it.
#[derive(Default)]
pub struct TagCounts(BTreeMap<String, usize>);

/// `a`, `!a`, `a,b` for either, or `!a,b` for neither.
#[derive(Clone, Debug)]
pub struct TagCondition {
    pub tags: Vec<String>,
    is_negated: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{0}` has a `!` inside a list of tags; write `a,b` for either tag, or `!a,b` for neither")]
pub struct NegationInList(String);

impl TagCounts {
    pub fn add(&mut self, tags: &[String]) {
        for tag in BTreeSet::from_iter(tags) {
            *self.0.entry(tag.clone()).or_default() += 1;
        }
    }

    pub fn contains(&self, tag: &str) -> bool {
        self.0.contains_key(tag)
    }

    /// In name order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(tag, cases)| (tag.as_str(), *cases))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl TagCondition {
    /// A tag that is `in_use` stays one tag, even if it has a comma in it.
    pub fn parse(text: &str, in_use: &TagCounts) -> Result<Self, NegationInList> {
        let is_negated = text.starts_with('!');
        let list = text.strip_prefix('!').unwrap_or(text);
        if in_use.contains(list) || !list.contains(',') {
            let tags = vec![list.to_owned()];
            return Ok(Self { tags, is_negated });
        }
        let tags = list.split(',').map(str::trim).filter(|tag| !tag.is_empty());
        let tags: Vec<String> = tags.map(str::to_owned).collect();
        if tags.iter().any(|tag| tag.starts_with('!')) {
            return Err(NegationInList(text.to_owned()));
        }
        Ok(Self { tags, is_negated })
    }

    pub fn holds_for(&self, own_tags: &[String]) -> bool {
        let has_one = self.tags.iter().any(|tag| own_tags.contains(tag));
        has_one != self.is_negated
    }
}

/// `None` if the file that holds the tags is broken.
pub fn readable_tags(case: &Case) -> Option<&[String]> {
    let tags_file = format::location(case, Part::Description).file;
    let mut broken_files = case.errors.iter().map(|error| &error.at.file);
    let is_broken = broken_files.any(|file| file.is_root() || *file == tags_file);
    (!is_broken).then_some(&case.tags)
}
