//! The paths in a run's output that belong to this machine, and the values of its tokens.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::generalizer::Inputs;
use crate::author::samples::respelled;
use crate::case::{Token, Tokens};
use crate::pattern::quote;

/// A program may name these for reasons of its own, so they say nothing about this machine.
const COMMON_FOLDERS: [&str; 9] = [
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/root",
    "/tmp",
    "/nonexistent",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Folder {
    Binary,
    Home,
    PrivateHome,
    Temporary,
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binary => "where the binary lies",
            Self::Home => "your home folder",
            Self::PrivateHome => "the case's private home",
            Self::Temporary => "a temporary folder",
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct Place {
    text: String,
    pub meaning: Meaning,
}

#[derive(Debug, PartialEq)]
pub enum Meaning {
    Token(Token),
    Path {
        folder: Folder,
        pattern: String,
        /// Whether it can only have come from this machine, even if it is the same in every run.
        is_telltale: bool,
    },
}

impl Place {
    pub fn find_in<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let starts = text.find_iter(&self.text);
        let spans = starts.map(|start| start..start + self.text.len());
        spans.filter(|span| !text.get(span.end).is_some_and(u8::is_ascii_alphanumeric))
    }
}

/// A path of this machine, before it is known how a text spells it.
struct OwnPath {
    path: PathBuf,
    folder: Folder,
    pattern: String,
    is_common: bool,
}

/// The tokens come first, so that one wins over a path that is spelled the same.
pub fn places(tokens: &Tokens, program: &Path, inputs: &Inputs, for_files: bool) -> Vec<Place> {
    let mut places = Vec::new();
    if for_files {
        places.extend(tokens.values().map(|(token, value)| Place {
            text: value.to_owned(),
            meaning: Meaning::Token(token),
        }));
    }
    for own in own_paths(tokens, program) {
        let in_streams = as_in_streams(&own.path, tokens);
        let is_telltale = !own.is_common
            && in_streams != Token::CorpusRoot.text()
            && !inputs.contain(&in_streams);
        for spelling in [respelled(&own.path), own.path] {
            let text = if for_files {
                spelling.to_string_lossy().into_owned()
            } else {
                as_in_streams(&spelling, tokens)
            };
            let meaning = Meaning::Path {
                folder: own.folder,
                pattern: own.pattern.clone(),
                is_telltale,
            };
            places.push(Place { text, meaning });
        }
    }
    places.retain(|place| place.text.len() > 1 && !place.text.contains('\n'));
    places
}

fn own_paths(tokens: &Tokens, program: &Path) -> Vec<OwnPath> {
    let mut paths = Vec::new();
    let real_program = dunce::canonicalize(program).ok();
    for program in [Some(program), real_program.as_deref()]
        .into_iter()
        .flatten()
    {
        let (Some(parent), Some(name)) = (program.parent(), program.file_name()) else {
            continue;
        };
        let holder = own_folder(parent, Folder::Binary);
        // The file's name stays checked. It also tells the binary's folder from the corpus root.
        let separator = quote(std::path::MAIN_SEPARATOR_STR);
        paths.push(OwnPath {
            path: program.to_owned(),
            pattern: format!(".+{separator}{}", quote(name.as_encoded_bytes())),
            ..holder
        });
        paths.push(holder);
    }
    if let Some(workspace) = Path::new(&tokens.root).parent() {
        paths.push(own_folder(&workspace.join("home"), Folder::PrivateHome));
        paths.push(own_folder(&workspace.join("tmp"), Folder::Temporary));
        paths.push(own_folder(workspace, Folder::Temporary));
    }
    if let Some(home) = std::env::home_dir() {
        paths.push(own_folder(&home, Folder::Home));
    }
    paths
}

fn own_folder(path: &Path, folder: Folder) -> OwnPath {
    OwnPath {
        path: path.to_owned(),
        folder,
        pattern: ".+".to_owned(),
        is_common: COMMON_FOLDERS.map(Path::new).contains(&path),
    }
}

fn as_in_streams(path: &Path, tokens: &Tokens) -> String {
    let text = path.to_string_lossy();
    if tokens.corpus_root.len() > 1 {
        text.replace(&tokens.corpus_root, Token::CorpusRoot.text())
    } else {
        text.into_owned()
    }
}
