//! What is known about a binary.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::disk::digest_file;
use crate::observation::{Halt, StepResult};
use crate::sandbox::{CancelToken, run_isolated};
use crate::text::{clip, visible};

const PROBE_TIME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binary {
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// The first line of its `--version`, if it was asked and answered.
    pub version: Option<String>,
    /// `None` if it can be run but not read.
    pub sha256: Option<String>,
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

impl Binary {
    pub fn at(path: PathBuf) -> Self {
        Self {
            sha256: digest_file(&path, u64::MAX).ok(),
            path,
            version: None,
        }
    }

    fn probe(&self, cancel: &CancelToken) -> Result<StepResult, Halt> {
        run_isolated(
            &self.path,
            &["--version".to_owned()],
            PROBE_TIME_LIMIT,
            cancel,
        )
    }

    pub fn ask_version(&mut self, cancel: &CancelToken) {
        let answer = self.probe(cancel).ok().filter(StepResult::succeeded);
        let first_line = answer.and_then(|step| {
            Some(
                String::from_utf8_lossy(&step.output.stdout)
                    .lines()
                    .next()?
                    .trim()
                    .chars()
                    .take(200)
                    .collect::<String>(),
            )
        });
        self.version = first_line.filter(|line| !line.is_empty());
    }

    /// Why the system cannot start it, if its first bytes give reason to try and find out.
    pub(super) fn format_error(&self, cancel: &CancelToken) -> Option<String> {
        const KNOWN: [&[u8]; 5] = [
            b"#!",
            b"\x7fELF",
            b"MZ",
            b"\xcf\xfa\xed\xfe",
            b"\xca\xfe\xba\xbe",
        ];
        let mut start = Vec::new();
        std::fs::File::open(&self.path)
            .and_then(|file| file.take(4).read_to_end(&mut start))
            .ok()?;
        if KNOWN.iter().any(|magic| start.starts_with(magic)) {
            return None;
        }
        match self.probe(cancel) {
            Err(Halt::NotStarted { error }) => Some(error),
            _ => None,
        }
    }

    pub fn file_name(&self) -> String {
        visible(self.path.file_name().unwrap_or_default().as_encoded_bytes())
    }

    /// Its name and version number, such as `git-a2a 2.0.0`.
    pub fn label(&self) -> String {
        let is_number = |word: &&str| {
            word.trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
                && word.contains('.')
        };
        match self
            .version
            .iter()
            .flat_map(|line| line.split_whitespace())
            .find(is_number)
        {
            Some(number) => format!("{} {}", self.file_name(), clip(&visible(number), 20)),
            None => self.file_name(),
        }
    }

    /// Its path, and its version if known.
    pub fn describe(&self) -> String {
        let path = visible(self.path.as_os_str().as_encoded_bytes());
        self.version.as_ref().map_or_else(
            || path.clone(),
            |version| format!("{path}, which says: {}", visible(version)),
        )
    }
}
