//! Telling whether one file is a case, and if not, why.

use std::path::Path;

use super::{LARGEST_CONTROL_FILE, cram, testscript};
use crate::case::FormatId;
use crate::disk::{Node, read_bounded, read_start};

/// Any project has large `.txt` files, and a script shows what it is long before this.
const TEXT_SAMPLE: u64 = 64 << 10;

/// How a file came to be looked at. One that the user has named needs less proof.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention {
    Found,
    Named,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotACase {
    #[error("only a file whose name ends in .t, .txtar or .txt can be one")]
    OtherName,
    #[error("it is hidden; give it a name that does not start with a dot")]
    Hidden,
    #[error("it is not a regular file")]
    Special,
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("it is a part of the protocol 2 case {0}")]
    InsideCase(String),
    #[error("it is a Perl test")]
    Perl,
    #[error("it has no command, which is a line that starts with {indent} spaces, `$` and a space")]
    NoShellCommand { indent: u8 },
    #[error("its commands are indented by {0}; pass --indent {0}, or set `indent` below [cram]")]
    OtherIndent(u8),
    #[error("its commands are not indented with spaces; put {indent} before each of their lines")]
    NotIndented { indent: u8 },
    #[error("it is UTF-16; save it as UTF-8")]
    Utf16,
    #[error("it ends its lines with a bare CR, so they read as one; save it with LF line ends")]
    CarriageReturns,
    #[error("it has no command before its first file")]
    NoScript,
    #[error("it does not read as a testscript; if it is one, end its name in .txtar")]
    PlainText,
    #[error("it may be a testscript; if it is one, name it or end its name in .txtar")]
    MaybeScript,
}

impl NotACase {
    /// Whether the file was most likely meant to be a case.
    pub fn is_near_miss(&self) -> bool {
        matches!(
            self,
            Self::OtherIndent(_) | Self::NotIndented { .. } | Self::Utf16 | Self::CarriageReturns
        )
    }
}

/// Whether a file of this name could be a case.
pub fn has_case_extension(path: &Path) -> bool {
    matches!(extension(path), "t" | "txtar" | "txt")
}

/// The format of the file at `path`. Transcripts are indented by `indent` spaces.
pub fn recognize_file(path: &Path, indent: u8, mention: Mention) -> Result<FormatId, NotACase> {
    let name = path.file_name().unwrap_or_default();
    match extension(path) {
        _ if name.as_encoded_bytes().starts_with(b".") => Err(NotACase::Hidden),
        "t" => examine(path, |content| cram::recognize(content, indent))
            .map(|()| FormatId::Cram { indent }),
        "txtar" => examine(path, testscript::recognize_archive).map(|()| FormatId::Testscript),
        "txt" => match read_start(path, TEXT_SAMPLE) {
            Ok(Some(start)) => {
                testscript::recognize_text(&start, mention).map(|()| FormatId::Testscript)
            }
            Ok(None) => Err(NotACase::Special),
            Err(error) => Err(NotACase::Unreadable(error.to_string())),
        },
        _ => Err(NotACase::OtherName),
    }
}

fn extension(path: &Path) -> &str {
    let extension = path.extension().unwrap_or_default();
    extension.to_str().unwrap_or_default()
}

/// A file that cannot be read counts as a case, so that it fails in plain sight.
fn examine(path: &Path, test: impl Fn(&[u8]) -> Result<(), NotACase>) -> Result<(), NotACase> {
    match read_bounded(path, LARGEST_CONTROL_FILE) {
        Ok(Node::File { content, .. }) => test(&content).map_err(|reason| {
            let has_only_cr = content.contains(&b'\r') && !content.contains(&b'\n');
            if has_only_cr && test(&content.replace("\r", "\n")).is_ok() {
                return NotACase::CarriageReturns;
            }
            reason
        }),
        Ok(Node::Folder | Node::Special) => Err(NotACase::Special),
        Err(error) if path.symlink_metadata().is_err() => {
            Err(NotACase::Unreadable(error.to_string()))
        }
        Ok(_) | Err(_) => Ok(()),
    }
}
