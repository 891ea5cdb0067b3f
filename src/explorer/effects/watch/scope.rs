//! Which of the files in a watched folder matter.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::binary::{Binary, Stamp};
use crate::corpus::{Corpus, Depth};
use crate::disk::{cache_dir, is_junk_file, state_dir, temp_dir};

const GENERATED_FOLDERS: [&str; 2] = ["__pycache__", "node_modules"];
const GENERATED_EXTENSIONS: [&str; 4] = ["log", "pyc", "record", "tmp"];
/// A change to one of these is never taken for the output of the program under test.
const SOURCE_EXTENSIONS: &[&str] = &[
    "awk", "bash", "c", "cc", "cjs", "class", "clj", "cpp", "cs", "dart", "dll", "dylib", "el",
    "erl", "ex", "exs", "fish", "go", "groovy", "h", "hpp", "hs", "jar", "java", "jl", "js", "jsx",
    "kt", "lisp", "lua", "mjs", "ml", "nim", "php", "pl", "pm", "ps1", "py", "r", "rb", "rkt",
    "rs", "scala", "scm", "sh", "so", "swift", "tcl", "toml", "ts", "tsx", "wasm", "yaml", "yml",
    "zig", "zsh",
];

pub enum Scope {
    Cases(Depth),
    Program {
        /// What Casebook writes itself, or watches in another way.
        excluded: Vec<PathBuf>,
    },
}

impl Scope {
    /// `None` if `root` is one of the binaries, which are watched anyway.
    pub fn of_program(root: &Path, corpus: &Corpus, binaries: &[Binary]) -> Option<Self> {
        let real_root = real_path(root);
        let mut own: Vec<PathBuf> = binaries.iter().map(|one| real_path(&one.path)).collect();
        if own.contains(&real_root) {
            return None;
        }
        let folders = [corpus.folder.clone(), temp_dir()].into_iter();
        let folders = folders.chain(state_dir()).chain(cache_dir());
        own.extend(folders.map(|folder| real_path(&folder)));
        let within_root = |path: &PathBuf| Some(root.join(path.strip_prefix(&real_root).ok()?));
        let excluded = own.iter().filter_map(within_root).collect();
        Some(Self::Program { excluded })
    }

    pub fn is_recursive(&self) -> bool {
        !matches!(self, Self::Cases(Depth::Top))
    }

    pub fn follows_links(&self) -> bool {
        matches!(self, Self::Program { .. })
    }

    /// Whether it is a change that this comes or goes. An empty folder is part only of a case.
    pub fn counts(&self, stamp: &Option<Stamp>) -> bool {
        stamp.is_some() || matches!(self, Self::Cases(_))
    }

    /// Whether to leave out `path`, which is somewhere below `root`, and all that it holds.
    pub fn skips(&self, root: &Path, path: &Path) -> bool {
        match self {
            Self::Cases(Depth::Top) => path.is_dir() || is_generated(path),
            Self::Cases(Depth::Any) => path.parent() == Some(root) && is_generated(path),
            Self::Program { excluded } => {
                is_generated(path) || excluded.iter().any(|own| own == path) || is_scratch(path)
            }
        }
    }
}

/// Without links, though its last parts need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        let real = dunce::canonicalize(start).ok()?;
        Some(real.iter().chain(rest).collect())
    };
    let real = path.ancestors().find_map(resolve);
    real.unwrap_or_else(|| path.to_owned())
}

pub fn is_generated(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_junk_file(&name)
        || GENERATED_FOLDERS.contains(&&*name)
        || GENERATED_EXTENSIONS.contains(&extension(path))
        // Cargo's `target` has this mark, as do the caches of many other tools.
        || path.join("CACHEDIR.TAG").exists()
}

/// For a root that is the temporary folder itself.
fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("casebook-") && path.parent().map(real_path) == Some(real_path(&temp_dir()))
}

pub fn is_source_code(path: &Path) -> bool {
    let mut known = SOURCE_EXTENSIONS.iter();
    known.any(|one| one.eq_ignore_ascii_case(extension(path))) || which::which(path).is_ok()
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}
