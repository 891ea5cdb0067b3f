//! Choosing cases by name, number, path, glob and tag.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, is_separator};

use globset::{Glob, GlobSet};

use super::{CaseRef, Corpus, CorpusError};
use crate::case::Case;
use crate::format::{self, Part, number_of};
use crate::text::nearest;

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Names, numbers, paths and globs. With none, every case is selected.
    pub selectors: Vec<String>,
    /// A case must have each, or lack it if it starts with `!`.
    pub tags: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Unmatched(Vec<Unmatched>),
    #[error("{corpus} holds no case that can run; {skipped}; pass --cases to use another folder")]
    OnlySkipped { corpus: String, skipped: String },
    #[error(
        "{0} holds no case; a case is a folder named like 010-example, \
         and `casebook new` writes one"
    )]
    NoCases(String),
    #[error("no selected case has the tags `{0}`; tags are listed in each case.json")]
    NoneTagged(String),
}

/// A selector that stands for no case.
#[derive(Debug, thiserror::Error)]
pub enum Unmatched {
    #[error("no case is named `{name}`; {}", suggestion(likely.as_deref()))]
    Name {
        name: String,
        likely: Option<String>,
    },
    #[error("`{path}` is not among the cases in {corpus}; pass --cases the folder that holds it")]
    Path { path: String, corpus: String },
}

fn suggestion(likely: Option<&str>) -> String {
    match likely {
        Some(likely) => format!("did you mean {likely}?"),
        None => "`casebook --list` shows the names".to_owned(),
    }
}

pub struct Selected {
    /// In name order. There is always at least one.
    pub cases: Vec<CaseRef>,
    /// The selectors and tags that made no difference, which the user may not expect.
    pub notices: Vec<String>,
}

impl Selection {
    pub fn apply(&self, corpus: &Corpus) -> Result<Selected, SelectError> {
        let all = corpus.cases()?;
        if all.is_empty() {
            let label = corpus.label();
            return Err(match corpus.skipped_notice() {
                Some(skipped) => SelectError::OnlySkipped {
                    corpus: label,
                    skipped,
                },
                None => SelectError::NoCases(label),
            });
        }
        let named = self.named_cases(&all, corpus)?;
        let mut cases = all.clone();
        if !named.is_empty() {
            let chosen: HashSet<&String> = named.iter().flatten().map(|case| &case.name).collect();
            cases.retain(|case| chosen.contains(&case.name));
        }
        let mut notices = self.keep_tagged(&mut cases);
        if cases.is_empty() {
            return Err(SelectError::NoneTagged(self.tags.join(" ")));
        }
        for (selector, named) in self.selectors.iter().zip(named) {
            if !named
                .iter()
                .any(|case| by_name(&case.name, &cases).is_some())
            {
                notices.push(format!(
                    "--tag leaves out every case that `{selector}` selects"
                ));
            }
        }
        Ok(Selected { cases, notices })
    }

    /// The cases of each selector. If some have none, the error names them all.
    fn named_cases<'a>(
        &self,
        all: &'a [CaseRef],
        corpus: &Corpus,
    ) -> Result<Vec<Vec<&'a CaseRef>>, SelectError> {
        let mut named = Vec::new();
        let mut unmatched = Vec::new();
        for selector in &self.selectors {
            match select(selector, all, corpus) {
                Ok(cases) => named.push(cases),
                Err(error) => unmatched.push(error),
            }
        }
        if unmatched.is_empty() {
            Ok(named)
        } else {
            Err(SelectError::Unmatched(unmatched))
        }
    }

    /// Drops the cases that do not fit the tags, and gives a notice for each tag that none has.
    fn keep_tagged(&self, cases: &mut Vec<CaseRef>) -> Vec<String> {
        if self.tags.is_empty() {
            return Vec::new();
        }
        let mut seen = BTreeSet::new();
        cases.retain(|case| {
            let case = case.load();
            seen.extend(case.tags.iter().cloned());
            self.fits_tags(&case)
        });
        let mut notices = Vec::new();
        for tag in &self.tags {
            let tag = tag.strip_prefix('!').unwrap_or(tag);
            if !seen.contains(tag) {
                let mut notice = format!("no selected case has the tag `{tag}`");
                if let Some(likely) = nearest(tag, seen.iter().map(String::as_str)) {
                    notice += &format!("; did you mean {likely}?");
                }
                notices.push(notice);
            }
        }
        notices
    }

    /// A case whose tags cannot be read fits, so that it fails instead of being skipped.
    fn fits_tags(&self, case: &Case) -> bool {
        let tags_file = format::get(case.format).location(Part::Description).file;
        let mut broken_files = case.errors.iter().map(|error| &error.at.file);
        if broken_files.any(|file| file.is_root() || *file == tags_file) {
            return true;
        }
        let has = |tag: &str| case.tags.iter().any(|own| own == tag);
        self.tags.iter().all(|tag| match tag.strip_prefix('!') {
            Some(unwanted) => !has(unwanted),
            None => has(tag),
        })
    }
}

/// The cases that one selector stands for.
fn select<'a>(
    selector: &str,
    cases: &'a [CaseRef],
    corpus: &Corpus,
) -> Result<Vec<&'a CaseRef>, Unmatched> {
    if let Some(case) = by_name(selector.trim_end_matches(is_separator), cases) {
        return Ok(vec![case]);
    }
    let is_path = selector == "." || selector.contains(is_separator);
    if is_path && let Ok(target) = dunce::canonicalize(selector) {
        let case = by_path(Path::new(selector), &target, cases);
        let case = case.ok_or_else(|| Unmatched::Path {
            path: selector.to_owned(),
            corpus: corpus.label(),
        })?;
        return Ok(vec![case]);
    }
    let found = match selector.parse() {
        Ok(number) => by_number(number, cases),
        Err(_) => by_glob(selector, cases),
    };
    if found.is_empty() {
        let names = cases.iter().map(|case| case.name.as_str());
        return Err(Unmatched::Name {
            name: selector.to_owned(),
            likely: nearest(selector, names).map(str::to_owned),
        });
    }
    Ok(found)
}

fn by_name<'a>(name: &str, cases: &'a [CaseRef]) -> Option<&'a CaseRef> {
    let index = cases.binary_search_by(|case| case.name.as_str().cmp(name));
    cases.get(index.ok()?)
}

/// `target` is where `path` leads, with links resolved.
fn by_path<'a>(path: &Path, target: &Path, cases: &'a [CaseRef]) -> Option<&'a CaseRef> {
    let name = path.file_name().or(target.file_name())?;
    let case = by_name(&name.to_string_lossy(), cases)?;
    let is_same_folder = dunce::canonicalize(&case.folder).ok()? == target;
    is_same_folder.then_some(case)
}

fn by_number(number: u64, cases: &[CaseRef]) -> Vec<&CaseRef> {
    let has_number =
        |case: &&CaseRef| number_of(&case.name).is_some_and(|digits| digits.parse() == Ok(number));
    cases.iter().filter(has_number).collect()
}

fn by_glob<'a>(glob: &str, cases: &'a [CaseRef]) -> Vec<&'a CaseRef> {
    // Unlike a single glob, a set gives an error and does not panic if it is too large.
    let Ok(matcher) = Glob::new(glob).and_then(|glob| GlobSet::new([glob])) else {
        return Vec::new();
    };
    let is_match = |case: &&CaseRef| matcher.is_match(&case.name);
    cases.iter().filter(is_match).collect()
}
