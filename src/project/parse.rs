//! From the text of a project file to its settings.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Mistake, MistakeKind};
use super::guess::{
    LONGEST_QUOTE, as_list, likely_boolean, likely_key, likely_seconds, positive, quoted,
    with_quotes,
};
use super::{CramSettings, EnvSettings, Project, Setting, ShellSetting};
use crate::case::{CaseErrorKind, Variable};
use crate::format::TextFile;
use crate::text::{clip, series, split_words};

const KEYS: [&str; 9] = [
    "bin",
    "wrapper",
    "reference",
    "cases",
    "known-failures",
    "timeout",
    "watch",
    "env",
    "cram",
];
const ENV_KEYS: [&str; 3] = ["clean", "pass", "set"];
const CRAM_KEYS: [&str; 2] = ["shell", "indent"];

pub fn parse(content: &[u8], file: &Path) -> Result<Project, Mistake> {
    let text = decode(content)?;
    let table = DeTable::parse(&text).map_err(|error| syntax_mistake(&text, &error))?;
    let mut project = Project {
        file: Some(file.to_owned()),
        ..Project::default()
    };
    for entry in entries(table.get_ref(), &text) {
        match entry.key {
            "bin" => project.bin = Some(entry.text("target/debug/tool")?),
            "wrapper" => project.wrapper = Some(entry.command()?),
            "reference" => project.reference = Some(entry.text("old/tool")?),
            "cases" => project.cases = Some(entry.text("tests/cli")?),
            "known-failures" => project.known_failures = Some(entry.text("known.txt")?),
            "timeout" => project.timeout = Some(entry.seconds()?),
            "watch" => project.watch = entry.texts("src")?,
            "env" => project.env = env_settings(&entry)?,
            "cram" => project.cram = cram_settings(&entry, &project)?,
            key if CRAM_KEYS.contains(&key) => {
                return Err(entry.unknown(&KEYS, &CRAM_KEYS, "below [cram]"));
            }
            _ => return Err(entry.unknown(&KEYS, &ENV_KEYS, "below [env]")),
        }
    }
    Ok(project)
}

fn env_settings(table: &Entry<'_>) -> Result<EnvSettings, Mistake> {
    let mut env = EnvSettings::default();
    for entry in table.entries("[env] on a line of its own, and its keys below that")? {
        match entry.key {
            "clean" => env.clean = entry.boolean()?,
            "pass" => env.pass = entry.variable_names()?,
            "set" => env.set = entry.variables()?,
            _ => return Err(entry.unknown(&ENV_KEYS, &KEYS, "above [env]")),
        }
    }
    Ok(env)
}

fn cram_settings(table: &Entry<'_>, project: &Project) -> Result<CramSettings, Mistake> {
    let mut cram = CramSettings::default();
    for entry in table.entries("[cram] on a line of its own, and its keys below that")? {
        match entry.key {
            "shell" => {
                let words = entry.shell()?;
                cram.shell = Some(ShellSetting {
                    folder: project.folder().map(Path::to_owned).unwrap_or_default(),
                    place: project.place(&words),
                    words: words.value,
                });
            }
            "indent" => cram.indent = Some(entry.spaces()?),
            _ => return Err(entry.unknown(&CRAM_KEYS, &KEYS, "above [cram]")),
        }
    }
    Ok(cram)
}

fn decode(content: &[u8]) -> Result<String, Mistake> {
    let at = |line, kind| Mistake {
        line,
        kind: MistakeKind::Encoding(kind),
    };
    let file = TextFile::decode(content).map_err(|kind| at(1, kind))?;
    String::from_utf8(file.text).map_err(|error| {
        let line = line_of(error.as_bytes(), error.utf8_error().valid_up_to());
        at(line, CaseErrorKind::NotUtf8)
    })
}

fn line_of(text: &[u8], offset: usize) -> usize {
    let before = text.iter().take(offset);
    before.filter(|byte| **byte == b'\n').count() + 1
}

fn syntax_mistake(text: &str, error: &toml::de::Error) -> Mistake {
    let line = line_of(text.as_bytes(), error.span().map_or(0, |span| span.start));
    let source = text.lines().nth(line - 1).unwrap_or_default();
    let cause = error.message().to_owned();
    let fix = if cause.contains("duplicate") {
        "keep only one of them".to_owned()
    } else if cause.contains("escape") || cause.contains("unicode value") {
        r"write \\ for a backslash, or put the text in 'single quotes'".to_owned()
    } else {
        let mended = with_quotes(source);
        let mended = mended.unwrap_or_else(|| r#"each setting as key = "value""#.to_owned());
        format!("write {mended}")
    };
    Mistake {
        line,
        kind: MistakeKind::Syntax { cause, fix },
    }
}

/// A key with its value, or with one item of its list.
#[derive(Clone)]
struct Entry<'a> {
    key: &'a str,
    value: &'a DeValue<'a>,
    span: Range<usize>,
    file: &'a str,
}

/// In the order of the file, so that the first mistake is the one reported.
fn entries<'a>(table: &'a DeTable<'a>, file: &'a str) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (key, value) in table {
        entries.push(Entry {
            key: key.get_ref(),
            value: value.get_ref(),
            span: value.span(),
            file,
        });
    }
    entries.sort_by_key(|entry| entry.span.start);
    entries
}

impl<'a> Entry<'a> {
    fn setting<T>(&self, value: T) -> Setting<T> {
        let line = line_of(self.file.as_bytes(), self.span.start);
        Setting { value, line }
    }

    fn mistake(&self, kind: MistakeKind) -> Mistake {
        let Setting { value: kind, line } = self.setting(kind);
        Mistake { line, kind }
    }

    fn wrong(&self, wanted: &'static str, example: impl std::fmt::Display) -> Mistake {
        self.wrong_line(wanted, format!("{} = {example}", self.key))
    }

    fn wrong_line(&self, wanted: &'static str, example: String) -> Mistake {
        self.mistake(MistakeKind::WrongValue {
            key: self.key.to_owned(),
            wanted,
            example,
        })
    }

    /// The keys of the other table are `elsewhere`, which is at `place`.
    fn unknown(&self, own: &[&str], elsewhere: &[&str], place: &str) -> Mistake {
        let fix = match likely_key(self.key, &[own, elsewhere].concat()) {
            Some(likely) if own.contains(&likely) => format!("did you mean `{likely}`?"),
            Some(likely) => format!("`{likely}` belongs {place}"),
            None => format!("the keys are {}", series(own, "and")),
        };
        let key = clip(self.key, LONGEST_QUOTE).to_string();
        self.mistake(MistakeKind::UnknownKey { key, fix })
    }

    /// The value as it is written, without its quotes.
    fn source(&self) -> &'a str {
        let written = || self.file.get(self.span.clone()).unwrap_or_default();
        self.value.as_str().unwrap_or_else(written)
    }

    fn entries(&self, example: &str) -> Result<Vec<Self>, Mistake> {
        match self.value.as_table() {
            Some(table) => Ok(entries(table, self.file)),
            None => Err(self.wrong_line("a table", example.to_owned())),
        }
    }

    fn items(&self, example: &str) -> Result<Vec<Self>, Mistake> {
        let Some(items) = self.value.as_array() else {
            let own = self.value.as_str().filter(|own| !own.trim().is_empty());
            return Err(self.wrong("a list", as_list(own.unwrap_or(example))));
        };
        let entry = |item: &'a Spanned<DeValue<'a>>| Self {
            value: item.get_ref(),
            span: item.span(),
            ..*self
        };
        Ok(items.iter().map(entry).collect())
    }

    /// The system takes no NUL in a path, an argument or a variable.
    fn string(&self) -> Option<&'a str> {
        self.value.as_str().filter(|text| !text.contains('\0'))
    }

    fn text(&self, example: &str) -> Result<Setting<String>, Mistake> {
        match self.string().filter(|text| !text.is_empty()) {
            Some(text) => Ok(self.setting(text.to_owned())),
            None => Err(self.wrong("one path in quotes", quoted(example))),
        }
    }

    fn texts(&self, example: &str) -> Result<Vec<Setting<String>>, Mistake> {
        let text = |item: &Self| {
            let wrong = |_| item.wrong("a list of texts in quotes", as_list(example));
            item.text(example).map_err(wrong)
        };
        self.items(example)?.iter().map(text).collect()
    }

    fn command(&self) -> Result<Setting<Vec<String>>, Mistake> {
        let example = "valgrind -q";
        let mut words = Vec::new();
        for item in self.items(example)? {
            let word = item
                .string()
                .filter(|word| !(word.is_empty() && words.is_empty()));
            let wrong = || item.wrong("a program and its arguments in quotes", as_list(example));
            words.push(word.ok_or_else(wrong)?.to_owned());
        }
        Ok(self.setting(words))
    }

    /// As for the flag, or as a list like `wrapper`.
    fn shell(&self) -> Result<Setting<Vec<String>>, Mistake> {
        let words = match self.string() {
            Some(line) => split_words(line),
            None => self.command().ok().map(|words| words.value),
        };
        let words = words.filter(|words| !words.is_empty());
        let wrong = || self.wrong("a shell and its options in quotes", quoted("bash -e"));
        Ok(self.setting(words.ok_or_else(wrong)?))
    }

    fn spaces(&self) -> Result<u8, Mistake> {
        let written = self.source().parse().ok().filter(|spaces| *spaces > 0);
        let wrong = || self.wrong("a number of spaces from 1 to 255", written.unwrap_or(4));
        written
            .filter(|_| self.value.is_integer())
            .ok_or_else(wrong)
    }

    fn boolean(&self) -> Result<bool, Mistake> {
        let wrong = || self.wrong("true or false", likely_boolean(self.source()));
        self.value.as_bool().ok_or_else(wrong)
    }

    fn seconds(&self) -> Result<Duration, Mistake> {
        let seconds = match self.value {
            DeValue::Integer(number) => {
                let whole = u32::from_str_radix(number.as_str(), number.radix());
                whole.ok().map(f64::from)
            }
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        };
        seconds.and_then(positive).ok_or_else(|| {
            self.wrong(
                "a positive number of seconds",
                likely_seconds(self.source()),
            )
        })
    }

    fn variable_names(&self) -> Result<Vec<String>, Mistake> {
        let example = "RUSTUP_HOME";
        let mut names = Vec::new();
        for item in self.items(example)? {
            let name = item.string().filter(|name| is_variable_name(name));
            let wrong = || item.wrong("the bare names of variables", as_list(example));
            names.push(name.ok_or_else(wrong)?.to_owned());
        }
        Ok(names)
    }

    fn variables(&self) -> Result<Vec<Variable>, Mistake> {
        let example = r#"set = { NO_COLOR = "1" }"#;
        let mut variables = Vec::new();
        for entry in self.entries(example)? {
            if !is_variable_name(entry.key) {
                let whole = Self {
                    key: "set",
                    ..entry
                };
                return Err(whole.wrong_line("names of variables", example.to_owned()));
            }
            let wrong = || entry.wrong("a text in quotes", quoted(entry.source()));
            variables.push(Variable {
                name: entry.key.to_owned(),
                value: entry.string().ok_or_else(wrong)?.to_owned(),
            });
        }
        Ok(variables)
    }
}

fn is_variable_name(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(['=', '\0', '$', '%', ','])
        && !name.contains(char::is_whitespace)
}
