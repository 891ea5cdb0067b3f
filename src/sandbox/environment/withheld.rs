//! The caller's variables that a clean environment withholds, in a form that is safe to try.
//!
//! A trial runs without being asked for. So it gets no secret, no address, and no path that leads
//! to the user's own files.

use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf, is_separator};

use super::variables::is_one_of;
use super::{EnvMaker, LIST_SEPARATOR, protects_user, stand_in, toolchains};
use crate::disk::{ScratchDir, ScratchSpace, Tree, write_tree};
use crate::sandbox::Variation;

/// A shell keeps these for itself.
const OF_THE_SHELL: [&str; 4] = ["PWD", "OLDPWD", "SHLVL", "_"];
/// These lead to a running service, whatever their values look like.
const SERVICE_WORDS: [&str; 6] = ["HOST", "ADDR", "SOCK", "DISPLAY", "PROXY", "SERVER"];
const SECRET_WORDS: [&str; 9] = [
    "TOKEN",
    "SECRET",
    "PASS",
    "KEY",
    "CREDENTIAL",
    "AUTH",
    "COOKIE",
    "SESSION",
    "PRIVATE",
];
/// A longer word with both letters and digits is more likely a key than a setting.
const LONGEST_PLAIN_WORD: usize = 19;

pub struct Withheld {
    pub name: String,
    value: Value,
}

enum Value {
    Plain(OsString),
    /// Their stand-ins are read when they are first needed.
    Paths(Vec<PathBuf>, OnceCell<Vec<Tree>>),
}

/// The values for one trial. The stand-ins last as long as this does.
pub struct WithheldValues {
    pub variation: Variation,
    _folder: ScratchDir,
}

impl EnvMaker {
    /// Those that may be tried, in name order.
    pub fn withheld(&self) -> Vec<Withheld> {
        let mut all = self.caller.clone();
        for (name, _) in toolchains::FOLDERS {
            if all.get(name).is_none_or(OsStr::is_empty)
                && let Some(folder) = toolchains::default_folder(name)
            {
                all.set(name, folder);
            }
        }
        let is_given = |name| self.kept.get(name).or(self.passed.get(name)).is_some();
        let mut withheld = Vec::new();
        for (name, value) in all.named() {
            if !is_given(name)
                && may_try(name)
                && let Some(value) = Value::of(value)
            {
                let name = name.to_owned();
                withheld.push(Withheld { name, value });
            }
        }
        withheld.sort_by(|one, other| one.name.cmp(&other.name));
        withheld
    }
}

impl Withheld {
    /// Whether a version manager or an interpreter finds what is installed by it.
    pub fn is_about_toolchain(&self) -> bool {
        toolchains::is_toolchain_variable(&self.name)
    }

    pub fn is_toolchain_folder(&self) -> bool {
        toolchains::is_toolchain_folder(&self.name)
    }
}

fn may_try(name: &str) -> bool {
    let is_identifier = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_identifier
        && !protects_user(name)
        && !is_one_of(name, &OF_THE_SHELL)
        && !has_any(name, &SERVICE_WORDS)
        && !is_named_like_secret(name)
}

pub(super) fn is_named_like_secret(name: &str) -> bool {
    has_any(name, &SECRET_WORDS)
}

fn has_any(name: &str, words: &[&str]) -> bool {
    let name = name.to_ascii_uppercase();
    words.iter().any(|word| name.contains(word))
}

impl Value {
    /// `None` if it is not safe to try.
    fn of(value: &OsStr) -> Option<Self> {
        let text = value.to_str()?;
        let parts = text.split(LIST_SEPARATOR).filter(|part| !part.is_empty());
        let paths: Vec<PathBuf> = parts.map(PathBuf::from).collect();
        if !paths.is_empty() && paths.iter().all(|path| path.is_absolute()) {
            let can_stand_in = !paths.iter().any(|path| holds_home(path));
            return can_stand_in.then(|| Self::Paths(paths, OnceCell::new()));
        }
        is_plain(text).then(|| Self::Plain(value.to_owned()))
    }
}

fn holds_home(path: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| home.starts_with(path))
}

/// Whether it has no absolute path, no address and nothing like a key in it.
fn is_plain(text: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || "._-~$+".contains(c) || is_separator(c);
    let leads_out = |word: &str| {
        let starts_elsewhere = word.starts_with(is_separator) || word.starts_with(['~', '$']);
        let is_option_with_path = word.starts_with('-') && word.contains(is_separator);
        starts_elsewhere || is_option_with_path || word.contains("..")
    };
    let is_like_key = |word: &str| {
        word.len() > LONGEST_PLAIN_WORD
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(char::is_alphabetic)
    };
    !text.split(|c| !is_in_word(c)).any(leads_out)
        && !text.split(|c: char| !c.is_alphanumeric()).any(is_like_key)
}

impl WithheldValues {
    pub fn new(variables: &[&Withheld]) -> io::Result<Self> {
        let folder = ScratchSpace::in_temp_dir()?.new_dir()?;
        let mut variation = Variation::default();
        for (index, Withheld { name, value }) in variables.iter().enumerate() {
            let value = match value {
                Value::Plain(value) => value.clone(),
                Value::Paths(paths, trees) => {
                    let read = || paths.iter().map(|path| stand_in::read(path)).collect();
                    let place = folder.path().join(index.to_string());
                    write_stand_ins(paths, trees.get_or_init(read), &place)?
                }
            };
            variation.added.push((name.clone(), value));
        }
        Ok(Self {
            variation,
            _folder: folder,
        })
    }
}

/// Gives the list of their paths.
fn write_stand_ins(paths: &[PathBuf], trees: &[Tree], place: &Path) -> io::Result<OsString> {
    let mut written = Vec::new();
    for (index, (path, tree)) in paths.iter().zip(trees).enumerate() {
        let holder = place.with_extension(index.to_string());
        write_tree(tree, &holder)?;
        written.push(holder.join(stand_in::name(path)));
    }
    std::env::join_paths(written).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_harmless_values_are_plain() {
        let toolchain = "stable-x86_64-unknown-linux-gnu";
        for plain in ["", "3.12.1", "Europe/Paris", "-Xmx1g -v", toolchain] {
            assert!(is_plain(plain), "{plain}");
        }
        for other in [
            "https://example.invalid",
            "--config=/etc/tool",
            "-I/opt/include",
            "lib:/opt/lib",
            "~/data",
            "$HOME/data",
            "../../data",
            "ghp_0123456789abcdefghijklmnop",
        ] {
            assert!(!is_plain(other), "{other}");
        }
    }
}
