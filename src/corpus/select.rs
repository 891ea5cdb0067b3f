//! Choosing cases by name, number, range, path, glob and tag.

use std::collections::HashSet;
use std::path::{Path, is_separator};

use super::locate::resolve_parent_only;
use super::tags::{NegationInList, TagCondition, TagCounts, readable_tags};
use super::{
    CaseRef, Corpus, CorpusError, InvalidGlob, NamePattern, Origin, RangeError, files, is_below,
};
use crate::format::{self, NotACase};
use crate::text::nearest;

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Names, numbers, ranges, paths and globs. With none, every case is selected.
    pub selectors: Vec<String>,
    /// A case must meet each of these, read as a [`TagCondition`].
    pub tags: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Unmatched(Vec<Unmatched>),

    #[error(
        "{0} holds no case; a case is a .t or .txtar file with a command, \
         or a folder with a `command` file in it, and `casebook new` writes one"
    )]
    NoCases(String),
    #[error("no selected case has the tags `{0}`; `casebook tags` lists the tags")]
    NoneTagged(String),
    #[error(transparent)]
    Tags(#[from] NegationInList),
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
    #[error("`{path}` is not a case: {why}")]
    File { path: String, why: NotACase },
    #[error("`{0}` holds no case; a case is a .t or .txtar file with a command in it")]
    Empty(String),
    #[error("there is no file `{0}`; check its path")]
    NoFile(String),
    #[error(transparent)]
    Range(RangeError),
    #[error(transparent)]
    Glob(InvalidGlob),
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
        if all.is_empty() && corpus.parts.iter().all(|part| part.name.is_empty()) {
            return Err(SelectError::NoCases(corpus.label()));
        }
        let named = self.named_cases(&all, corpus)?;
        let mut cases = all.clone();
        if !named.is_empty() {
            let chosen: HashSet<&String> = named.iter().flatten().map(|case| &case.name).collect();
            cases.retain(|case| chosen.contains(&case.name));
        }
        let mut notices = self.keep_tagged(&mut cases)?;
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
    fn keep_tagged(&self, cases: &mut Vec<CaseRef>) -> Result<Vec<String>, NegationInList> {
        if self.tags.is_empty() {
            return Ok(Vec::new());
        }
        let read_tags = |case: &CaseRef| readable_tags(&case.load()).map(<[String]>::to_vec);
        let tags_by_case: Vec<Option<Vec<String>>> = cases.iter().map(read_tags).collect();
        let mut in_use = TagCounts::default();
        for tags in tags_by_case.iter().flatten() {
            in_use.add(tags);
        }
        let parse = |text: &String| TagCondition::parse(text, &in_use);
        let conditions = self.tags.iter().map(parse).collect::<Result<Vec<_>, _>>()?;

        let fits = |tags: &Vec<String>| conditions.iter().all(|one| one.holds_for(tags));
        let mut tags_by_case = tags_by_case.into_iter();
        // A case whose tags cannot be read stays, so that it fails instead of being skipped.
        cases.retain(|_| tags_by_case.next().flatten().as_ref().is_none_or(fits));

        let named = conditions.iter().flat_map(|condition| &condition.tags);
        let unknown = named.filter(|tag| !in_use.contains(tag));
        Ok(unknown.map(|tag| unknown_tag(tag, &in_use)).collect())
    }
}

fn unknown_tag(tag: &str, in_use: &TagCounts) -> String {
    let notice = format!("no selected case has the tag `{tag}`");
    match nearest(tag, in_use.names()) {
        Some(likely) => format!("{notice}; did you mean {likely}?"),
        None => notice,
    }
}

/// The cases that one selector stands for. A case's or a folder's name wins over other meanings.
fn select<'a>(
    selector: &str,
    cases: &'a [CaseRef],
    corpus: &Corpus,
) -> Result<Vec<&'a CaseRef>, Unmatched> {
    if let Some(part) = corpus.parts.iter().find(|part| part.selector == selector) {
        let found = match &*part.name {
            "" => cases.iter().collect(),
            name => at_or_below(Path::new(name), cases),
        };
        if found.is_empty() {
            let empty = || Unmatched::Empty(selector.to_owned());
            return Err(refused_file(selector, &part.path, corpus).unwrap_or_else(empty));
        }
        return Ok(found);
    }
    let named = at_or_below(Path::new(selector), cases);
    if !named.is_empty() {
        return Ok(named);
    }
    select_by_path_or_pattern(selector, cases, corpus).map_err(|unmatched| {
        let paths = [corpus.folder.join(selector), selector.into()];
        let refused = paths
            .iter()
            .find_map(|path| refused_file(selector, path, corpus));
        // None of the bundled cases is a file, so none is worth suggesting.
        let is_file_meant =
            corpus.origin == Origin::Bundled && format::has_case_extension(&paths[1]);
        let missing = is_file_meant.then(|| Unmatched::NoFile(selector.to_owned()));
        refused.or(missing).unwrap_or(unmatched)
    })
}

/// `None` unless there is a file at `path`, and it is no case.
fn refused_file(selector: &str, path: &Path, corpus: &Corpus) -> Option<Unmatched> {
    if path.symlink_metadata().is_err() || path.is_dir() {
        return None;
    }
    let why = files::recognize_named(path, corpus.indent).err()?;
    let path = selector.to_owned();
    Some(Unmatched::File { path, why })
}

fn select_by_path_or_pattern<'a>(
    selector: &str,
    cases: &'a [CaseRef],
    corpus: &Corpus,
) -> Result<Vec<&'a CaseRef>, Unmatched> {
    let is_path = selector == "." || selector.contains(is_separator);
    if is_path && let Ok(target) = dunce::canonicalize(selector) {
        let found = by_path(Path::new(selector), &target, cases, corpus);
        if found.is_empty() {
            let (path, corpus) = (selector.to_owned(), corpus.label());
            return Err(Unmatched::Path { path, corpus });
        }
        return Ok(found);
    }
    let pattern = NamePattern::parse(selector).map_err(Unmatched::Glob)?;
    let is_match = |case: &&CaseRef| pattern.matches(&case.name);
    let found: Vec<&CaseRef> = cases.iter().filter(is_match).collect();
    if found.is_empty() {
        let names = cases.iter().map(|case| case.name.as_str());
        if let Some(error) = RangeError::explain(selector, names.clone()) {
            return Err(Unmatched::Range(error));
        }
        return Err(Unmatched::Name {
            name: selector.to_owned(),
            likely: nearest(selector, names.clone().chain(names.flat_map(folders_of)))
                .map(str::to_owned),
        });
    }
    Ok(found)
}

fn by_name<'a>(name: &str, cases: &'a [CaseRef]) -> Option<&'a CaseRef> {
    let index = cases.binary_search_by(|case| case.name.as_str().cmp(name));
    cases.get(index.ok()?)
}

/// The case, or the cases of the folder, at this path within the corpus.
fn at_or_below<'a>(path: &Path, cases: &'a [CaseRef]) -> Vec<&'a CaseRef> {
    let name = path.to_string_lossy().replace(is_separator, "/");
    let name = name.trim_end_matches('/');
    match by_name(name, cases) {
        Some(case) => vec![case],
        None => cases
            .iter()
            .filter(|one| is_below(&one.name, name))
            .collect(),
    }
}

fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(end, _)| &name[..end])
}

/// `target` is where `path` leads, with links resolved.
fn by_path<'a>(
    path: &Path,
    target: &Path,
    cases: &'a [CaseRef],
    corpus: &Corpus,
) -> Vec<&'a CaseRef> {
    if corpus.lies_within(target) {
        return cases.iter().collect();
    }
    let real_corpus = dunce::canonicalize(&corpus.folder).unwrap_or(corpus.folder.clone());
    // A case that is a link is known by the link's name.
    let path = resolve_parent_only(path).unwrap_or(target.to_owned());
    if let Ok(within) = path.strip_prefix(&real_corpus) {
        return at_or_below(within, cases);
    }
    let is_same_folder = |case: &&CaseRef| {
        case.path.file_name() == path.file_name()
            && dunce::canonicalize(&case.path).is_ok_and(|own| own == target)
    };
    cases.iter().filter(is_same_folder).collect()
}
