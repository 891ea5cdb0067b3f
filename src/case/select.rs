//! Choosing cases by name, number, path, glob, tag and shard.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use globset::Glob;
use serde::{Deserialize, Serialize};

use super::{CaseRef, Corpus, CorpusError, file, number_of};
use crate::text::nearest;

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// None means every case.
    pub names: Vec<String>,
    /// A case must have each, or lack it if it starts with `!`.
    pub tags: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error("no case is named `{name}`; {}", likely.as_ref().map_or("`casebook --list` shows the names".to_owned(), |likely| format!("did you mean {likely}?")))]
    UnknownName {
        name: String,
        likely: Option<String>,
    },
    #[error("`{path}` is not among the cases in {corpus}; pass --cases the folder that holds it")]
    Elsewhere { path: String, corpus: String },
    #[error(
        "{0} holds no case; a case is a folder named like 010-example, and `casebook new` writes one"
    )]
    NoCases(String),
    #[error("no selected case has the tags `{0}`; tags are listed in each case.json")]
    NoneTagged(String),
}

impl Selection {
    /// Never empty.
    pub fn apply(&self, corpus: &Corpus) -> Result<Vec<CaseRef>, SelectError> {
        let mut cases = corpus.cases()?;
        if cases.is_empty() {
            return Err(SelectError::NoCases(corpus.label()));
        }
        if !self.names.is_empty() {
            let mut chosen = vec![false; cases.len()];
            for name in &self.names {
                named(name, &cases, corpus)?
                    .into_iter()
                    .for_each(|index| chosen[index] = true);
            }
            cases = cases
                .into_iter()
                .zip(chosen)
                .filter_map(|(case, chosen)| chosen.then_some(case))
                .collect();
        }
        if !self.tags.is_empty() {
            cases.retain(|case| self.admits(case));
        }
        if cases.is_empty() {
            Err(SelectError::NoneTagged(self.tags.join(" ")))
        } else {
            Ok(cases)
        }
    }

    fn admits(&self, case: &CaseRef) -> bool {
        let case = case.load();
        // A case whose tags cannot be read is kept, to fail aloud instead of being skipped.
        let tags_unknown = case.problems.iter().any(|problem| {
            [&b""[..], file::ABOUT.as_bytes()].contains(&problem.at.file.as_bytes())
        });
        let has = |tag: &str| case.tags.iter().any(|own| own == tag);
        tags_unknown
            || self.tags.iter().all(|tag| {
                tag.strip_prefix('!')
                    .map_or_else(|| has(tag), |tag| !has(tag))
            })
    }
}

/// The indices of the cases that `name` selects.
fn named(name: &str, cases: &[CaseRef], corpus: &Corpus) -> Result<Vec<usize>, SelectError> {
    let exactly = |name: &str| {
        cases
            .binary_search_by(|case| case.name.as_str().cmp(name))
            .ok()
    };
    let all = |test: &dyn Fn(&str) -> bool| {
        (0..cases.len())
            .filter(|index| test(&cases[*index].name))
            .collect::<Vec<_>>()
    };
    let found = if let Some(index) = exactly(name.trim_end_matches(std::path::is_separator)) {
        vec![index]
    } else if let Ok(number) = name.parse::<u64>() {
        all(&|case| number_of(case).and_then(|digits| digits.parse().ok()) == Some(number))
    } else if (name == "." || name.contains(std::path::is_separator))
        && let Ok(target) = dunce::canonicalize(name)
    {
        let leads_there = |index: &usize| {
            dunce::canonicalize(&cases[*index].folder).is_ok_and(|folder| folder == target)
        };
        let by_name = Path::new(name)
            .file_name()
            .or(target.file_name())
            .and_then(|last| exactly(&last.to_string_lossy()));
        vec![
            by_name
                .filter(leads_there)
                .ok_or_else(|| SelectError::Elsewhere {
                    path: name.to_owned(),
                    corpus: corpus.label(),
                })?,
        ]
    } else {
        Glob::new(name)
            .map(|glob| glob.compile_matcher())
            .map_or(Vec::new(), |glob| all(&|case| glob.is_match(case)))
    };
    if found.is_empty() {
        let likely = nearest(name, cases.iter().map(|case| case.name.as_str())).map(str::to_owned);
        return Err(SelectError::UnknownName {
            name: name.to_owned(),
            likely,
        });
    }
    Ok(found)
}

/// Part `index` of `total`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u16,
    pub total: u16,
}

impl Shard {
    /// Dealt in turn, so that each shard gets some of every area and takes about as long.
    pub fn take(self, cases: &[CaseRef]) -> Vec<CaseRef> {
        cases
            .iter()
            .skip(usize::from(self.index) - 1)
            .step_by(self.total.into())
            .cloned()
            .collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, total)| {
            Some(Self {
                index: index.parse().ok()?,
                total: total.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.total).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.total)
    }
}
