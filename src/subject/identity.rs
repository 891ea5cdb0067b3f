//! What is known about a binary.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::sandbox::{Cancel, Exit, run_isolated};
use crate::text::{Digest, clip, visible};

const PROBE_TIME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subject {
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

impl Subject {
    pub fn at(path: PathBuf) -> Self {
        Self { sha256: File::open(&path).and_then(digest).ok(), path, version: None }
    }

    pub fn ask_version(&mut self, cancel: &Cancel) {
        let answer = run_isolated(&self.path, &["--version".to_owned()], PROBE_TIME_LIMIT, cancel)
            .ok()
            .filter(|step| step.exit == Some(Exit::Code(0)));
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

    pub fn file_name(&self) -> String {
        visible(self.path.file_name().unwrap_or_default().as_encoded_bytes())
    }

    /// Its name and version number, such as `git-a2a 2.0.0`.
    pub fn label(&self) -> String {
        let is_number =
            |word: &&str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
        match self.version.iter().flat_map(|line| line.split_whitespace()).find(is_number) {
            Some(number) => format!("{} {}", self.file_name(), clip(&visible(number), 20)),
            None => self.file_name(),
        }
    }

    /// Its path, and its version if known.
    pub fn describe(&self) -> String {
        let path = visible(self.path.as_os_str().as_encoded_bytes());
        self.version
            .as_ref()
            .map_or_else(|| path.clone(), |version| format!("{path}, which says: {}", visible(version)))
    }
}

fn digest(mut file: File) -> io::Result<String> {
    let (mut digest, mut buffer) = (Digest::default(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(digest.hex()),
            length => digest.extend(&buffer[..length]),
        }
    }
}
