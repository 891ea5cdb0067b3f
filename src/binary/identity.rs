//! What is known about a binary.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;

use super::monitor::Stamp;
use crate::disk::digest_file;
use crate::observation::{Halt, StepResult};
use crate::sandbox::{CancelToken, EnvPolicy, Wrapper, run_isolated, wrapped};
use crate::text::{clip, visible};

const VERSION_TIME_LIMIT: Duration = Duration::from_secs(3);
const LONGEST_VERSION: usize = 200;
const NO_BINARY: &str = "no binary";
/// How a program starts on Windows. Elsewhere, how a script does, or a program for Linux or macOS.
const PROGRAM_MAGIC: &[&[u8]] = if cfg!(windows) {
    &[b"MZ"]
} else {
    &[b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"]
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binary {
    pub path: PathBuf,
    /// The first line of its `--version`, if it was asked and answered.
    pub version: Option<String>,
    /// `None` if it can be run but not read.
    pub sha256: Option<String>,
    /// Taken just before the digest. `None` for a binary that is only named in a record.
    pub stamp: Option<Stamp>,
    /// How it is run. This is no part of its identity.
    pub wrapper: Option<Wrapper>,
}

impl Binary {
    pub fn at(path: PathBuf, wrapper: Option<Wrapper>) -> Self {
        Self {
            stamp: Stamp::of(&path),
            sha256: digest_file(&path, u64::MAX).ok(),
            path,
            version: None,
            wrapper,
        }
    }

    /// The default stands for no binary, which is enough for cases that need none.
    pub fn is_given(&self) -> bool {
        !self.path.as_os_str().is_empty()
    }

    fn run_with_version_flag(
        &self,
        env: &EnvPolicy,
        corpus_root: &Path,
        cancel: &CancelToken,
    ) -> Result<StepResult, Halt> {
        let flag = vec!["--version".to_owned()];
        let (program, arguments) = wrapped(self.wrapper.as_ref(), &self.path, flag);
        run_isolated(
            program,
            &arguments,
            env,
            corpus_root,
            VERSION_TIME_LIMIT,
            cancel,
        )
    }

    /// Gives the reason if the binary did not get as far as answering or refusing.
    pub fn ask_version(
        &mut self,
        env: &EnvPolicy,
        corpus_root: &Path,
        cancel: &CancelToken,
    ) -> Option<Halt> {
        if !self.is_given() {
            return None;
        }
        let answer = self.run_with_version_flag(env, corpus_root, cancel);
        self.version = match &answer {
            Ok(step) if step.succeeded() => first_line(&step.output.stdout),
            _ => None,
        };
        answer.err()
    }

    /// Why the system cannot start it. It is tried only if it does not start as programs do.
    pub(super) fn format_error(&self, cancel: &CancelToken) -> Option<String> {
        let mut start = Vec::new();
        std::fs::File::open(&self.path)
            .and_then(|file| file.take(4).read_to_end(&mut start))
            .ok()?;
        if self.wrapper.is_some() || PROGRAM_MAGIC.iter().any(|magic| start.starts_with(magic)) {
            return None;
        }
        // Its answer does not matter here, so it needs nothing of the user's.
        match self.run_with_version_flag(&EnvPolicy::clean(), Path::new(""), cancel) {
            Err(Halt::NotStarted { error }) => Some(error),
            _ => None,
        }
    }

    /// Whether the file is one that could be run. With a wrapper it needs no run bit.
    pub fn is_in_place(&self) -> bool {
        match self.wrapper {
            Some(_) => self.path.is_file(),
            None => which::which(&self.path).is_ok(),
        }
    }

    pub fn is_same_build(&self, other: &Self) -> bool {
        self.sha256 == other.sha256 && (self.sha256.is_some() || self.path == other.path)
    }

    pub fn file_name(&self) -> String {
        visible(self.path.file_name().unwrap_or_default().as_encoded_bytes())
    }

    /// Its name and version number, such as `tool 2.0.0`.
    pub fn label(&self) -> String {
        if !self.is_given() {
            return NO_BINARY.to_owned();
        }
        let mut words = self.version.iter().flat_map(|line| line.split_whitespace());
        match words.find(|word| is_version_number(word)) {
            Some(number) => format!("{} {}", self.file_name(), clip(&visible(number), 20)),
            None => self.file_name(),
        }
    }

    /// Its path, its wrapper, and its version if known.
    pub fn describe(&self) -> String {
        if !self.is_given() {
            return NO_BINARY.to_owned();
        }
        let mut path = visible(self.path.as_os_str().as_encoded_bytes());
        if let Some(wrapper) = &self.wrapper {
            path += &format!(" through {wrapper}");
        }
        match &self.version {
            Some(version) => format!("{path}, which says: {}", visible(version)),
            None => path,
        }
    }
}

fn first_line(output: &[u8]) -> Option<String> {
    let line = output.lines().next()?.to_str_lossy();
    let line: String = line.trim().chars().take(LONGEST_VERSION).collect();
    (!line.is_empty()).then_some(line)
}

fn is_version_number(word: &str) -> bool {
    let number = word.trim_start_matches('v');
    number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.')
}
