//! What can be wrong with a project file, and how to mend it.

use std::path::PathBuf;

use super::runner_file::RunnerMistake;
use crate::case::CaseErrorKind;
use crate::disk::path_label;

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error(
        "cannot read {}: {cause}; make it a readable text file, or remove it",
        path_label(.file)
    )]
    Unreadable { file: PathBuf, cause: String },
    #[error(
        "{} belongs to another user and lies in a folder that anyone may write to, \
         so it is not trusted; put a {} of your own nearer to your cases",
 path_label(.0), .0.file_name().unwrap_or_default().display()
    )]
    Foreign(PathBuf),
    #[error("{}:{}: {}", path_label(.file), .mistake.line, .mistake.kind)]
    Invalid { file: PathBuf, mistake: Mistake },
    #[error("{}: {mistake}", path_label(.file))]
    RunnerFile {
        file: PathBuf,
        mistake: RunnerMistake,
    },
}

#[derive(Debug, PartialEq)]
pub struct Mistake {
    pub line: usize,
    pub kind: MistakeKind,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MistakeKind {
    #[error("this {0}")]
    Encoding(CaseErrorKind),
    #[error("this is not valid TOML: {cause}; {fix}")]
    Syntax { cause: String, fix: String },
    #[error("`{key}` is not a key here; {fix}")]
    UnknownKey { key: String, fix: String },
    #[error("`{key}` takes {wanted}; write {example}")]
    WrongValue {
        key: String,
        wanted: &'static str,
        /// A whole line, made from the user's own value where that is possible.
        example: String,
    },
    #[error("there is no `{path}`; {}", where_instead(likely.as_deref()))]
    NoSuchPath {
        path: String,
        likely: Option<String>,
    },
}

fn where_instead(likely: Option<&str>) -> String {
    match likely {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => "create it, or write a path that starts from this file's folder".to_owned(),
    }
}
