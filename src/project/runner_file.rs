//! The settings that people already keep for cram and prysk, in `.cramrc` or `.pryskrc`.

use std::path::{Path, PathBuf};

use configparser::ini::Ini;

use super::find::read_trusted;
use super::{CramSettings, ProjectError, ShellSetting};
use crate::case::CaseErrorKind;
use crate::disk::path_label;
use crate::format::TextFile;
use crate::text::{split_words, visible};

struct Runner {
    /// The variable that names another file.
    variable: &'static str,
    file: &'static str,
    section: &'static str,
}

const RUNNERS: [Runner; 2] = [
    Runner {
        variable: "CRAMRC",
        file: ".cramrc",
        section: "cram",
    },
    Runner {
        variable: "PRYSKRC",
        file: ".pryskrc",
        section: "prysk",
    },
];

impl CramSettings {
    /// Those of the first file that has any. As for the runners, it lies in the current folder.
    pub fn of_runners() -> Result<Option<(PathBuf, Self)>, ProjectError> {
        for runner in RUNNERS {
            let named = std::env::var_os(runner.variable);
            let file = named.map_or(runner.file.into(), PathBuf::from);
            // `/dev/null` is the usual way to turn it off.
            let Some(file) = std::path::absolute(file).ok().filter(|file| file.is_file()) else {
                continue;
            };
            let settings = parse(&read_trusted(&file)?, runner.section, &file);
            match settings {
                Ok(settings) if settings == Self::default() => {}
                Ok(settings) => return Ok(Some((file, settings))),
                Err(mistake) => return Err(ProjectError::RunnerFile { file, mistake }),
            }
        }
        Ok(None)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RunnerMistake {
    #[error("this {0}")]
    Encoding(CaseErrorKind),
    #[error("this is not a valid INI file ({0}); write each setting as key = value")]
    Syntax(String),
    #[error("`{key}` stands before any section; put [{section}] on a line above it")]
    NoSection { key: String, section: &'static str },
    #[error("`indent` is `{0}`; write a number of spaces from 1 to 255, such as indent = 4")]
    Indent(String),
    #[error("`shell-opts` has an open quote; close it")]
    OpenQuote,
}

fn parse(
    content: &[u8],
    section: &'static str,
    file: &Path,
) -> Result<CramSettings, RunnerMistake> {
    let text = TextFile::decode(content)
        .map_err(RunnerMistake::Encoding)?
        .text;
    let mut ini = Ini::new();
    ini.set_default_section("");
    ini.set_inline_comment_symbols(Some(&[]));
    ini.read(String::from_utf8_lossy(&text).into_owned())
        .map_err(RunnerMistake::Syntax)?;
    let get = |key: &str| {
        if ini.get("", key).is_some() {
            let key = key.to_owned();
            return Err(RunnerMistake::NoSection { key, section });
        }
        Ok(ini.get(section, key).or_else(|| ini.get("default", key)))
    };
    let spaces = |text: String| {
        let number = text.parse().ok().filter(|spaces| *spaces > 0);
        number.ok_or_else(|| RunnerMistake::Indent(visible(text)))
    };
    let (program, options) = (get("shell")?, get("shell-opts")?);
    let mut shell = None;
    if program.is_some() || options.is_some() {
        let usual = if cfg!(windows) { "sh" } else { "/bin/sh" };
        let mut words = vec![program.unwrap_or_else(|| usual.to_owned())];
        let options = split_words(&options.unwrap_or_default());
        words.extend(options.ok_or(RunnerMistake::OpenQuote)?);
        shell = Some(ShellSetting {
            words,
            folder: std::env::current_dir().unwrap_or_default(),
            place: path_label(file),
        });
    }
    Ok(CramSettings {
        shell,
        indent: get("indent")?.map(spaces).transpose()?,
    })
}
