//! The paths in a run's output that belong to this machine, and the values of its tokens.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::generalizer::Inputs;
use crate::author::samples::{Samples, respelled};
use crate::case::{FormatId, Token, Tokens};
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
    Cases,
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binary => "where the binary lies",
            Self::Home => "your home folder",
            Self::PrivateHome => "the case's private home",
            Self::Temporary => "a temporary folder",
            Self::Cases => "a folder that holds the case",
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
pub fn places(tokens: &Tokens, samples: &Samples, inputs: &Inputs, for_files: bool) -> Vec<Place> {
    let format = samples.first().result.case.format;
    let mut places = Vec::new();
    if for_files && format.has_tokens() {
        places.extend(tokens.values().map(|(token, value)| Place {
            text: value.to_owned(),
            meaning: Meaning::Token(token),
        }));
    }
    let as_in_streams = |path: &Path| {
        let text = path.to_string_lossy();
        if format.has_tokens() && tokens.corpus_root.len() > 1 {
            text.replace(&tokens.corpus_root, Token::CorpusRoot.text())
        } else {
            text.into_owned()
        }
    };
    let mut paths = own_paths(tokens, &samples.program);
    if let FormatId::Cram { .. } = format {
        paths.extend(paths_of_transcript(tokens, samples.folder.as_deref()));
    }
    for own in paths {
        let in_streams = as_in_streams(&own.path);
        let is_telltale = !own.is_common
            && in_streams != Token::CorpusRoot.text()
            && !inputs.contain(&in_streams);
        for spelling in [respelled(&own.path), own.path] {
            let text = if for_files {
                spelling.to_string_lossy().into_owned()
            } else {
                as_in_streams(&spelling)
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

/// Its working directory lies one level deeper, and `TESTDIR` leads to the folders around it.
fn paths_of_transcript(tokens: &Tokens, folder: Option<&Path>) -> Vec<OwnPath> {
    let mut paths = Vec::new();
    if let Some(workspace) = Path::new(&tokens.root).ancestors().nth(2) {
        paths.push(own_folder(&workspace.join("home"), Folder::PrivateHome));
        paths.push(own_folder(workspace, Folder::Temporary));
    }
    paths.push(own_folder(Path::new(&tokens.temp()), Folder::Temporary));
    // One that is as short as `/src` may well be a part of some other path.
    let is_long = |path: &&Path| path.components().count() > 2;
    let above = folder.iter().flat_map(|own| own.ancestors().skip(1));
    let holders = folder.into_iter().chain(above.filter(is_long));
    paths.extend(holders.map(|path| own_folder(path, Folder::Cases)));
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
