//! From actual text to patterns that will hold in the next run, and on another machine.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::case::{Case, Stream, Tokens, is_git_internal};
use crate::disk::TreePath;
use crate::pattern::{self, quote};
use crate::run::CaseResult;
use crate::text::{Bytes, is_binary, line_around, line_ranges, window};
use crate::verdict::Transcript;

/// A pattern for each of more lines than this would bury what a case is about.
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 2048;
/// A longer text is matched in stretches of about this size, as far as [`MOST_MATCHED_BYTES`].
const STRETCH: usize = 8 << 10;
pub const MOST_MATCHED_BYTES: usize = 1 << 20;

/// What changes with the clock, even if two runs in a row agree. Go and Rust read these alike.
const CLOCK_SHAPES: [&str; 13] = [
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?( ?(Z|[+-]\d\d:?\d\d))?",
    r"[A-Z][a-z]+ [A-Z][a-z]+ +\d+ \d\d:\d\d:\d\d( [A-Z]+| [+-]\d+)? \d{4}( [+-]\d{4})?",
    r"([A-Z][a-z]+,? )?\d\d? [A-Z][a-z]+ \d{4}\b( \d\d:\d\d:\d\d ([+-]\d{4}|[A-Z]{3,4}\b))?",
    r"([A-Z][a-z]+,? )?[A-Z][a-z]+ +\d\d?, \d{4}\b",
    r"[A-Z][a-z]+ [A-Z][a-z]+ +\d\d?\b",
    r"\d{4}-\d\d-\d\d",
    r"\d{4}/\d\d/\d\d\b",
    r"\d\d/\d\d/\d\d(\d\d)?\b",
    r"\d\d\.\d\d\.\d{4}\b",
    r"[A-Z][a-z]+ +\d+ \d\d:\d\d(:\d\d)?",
    r"\d\d:\d\d(:\d\d(\.\d+)?)?\b",
    r"\d+(\.\d+)? ?(ms|us|ns)\b",
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
];

/// A shape is written with any capitalized word, but found only by the name of a day or a month.
const ANY_NAME: &str = "[A-Z][a-z]+";
const CALENDAR_NAME: &str = "((Mon|Fri|Sun)(day)?|Tue(sday)?|Wed(nesday)?|Thu(rsday)?|Sat(urday)?|Jan(uary)?|Feb(ruary)?\
    |Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?)";

/// Matches at the start: a shape, a word, or failing those one byte.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let shapes: String = CLOCK_SHAPES
        .iter()
        .enumerate()
        .map(|(index, shape)| format!("(?<shape{index}>{shape})|"))
        .collect();
    let shapes = shapes.replace(ANY_NAME, CALENDAR_NAME);
    Regex::new(&format!(r"(?s-u)\A(?:{shapes}\d+\.\d+\b|\w+|.)")).expect("a valid pattern")
});
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\d+\.\d+\b|\w+").expect("a valid pattern"));

pub struct Generalizer {
    tokens: Tokens,
    /// Paths and names of this machine that have no token, with the pattern for each.
    places: Vec<(String, String)>,
    /// What the case itself supplies is the same in every run, whatever it looks like.
    inputs: Vec<Bytes>,
    /// The words that each of two runs had more often than the other.
    varying: [HashSet<Vec<u8>>; 2],
    varying_files: HashSet<TreePath>,
}

/// Streams have the roots replaced already, while file patterns may use every token.
#[derive(Clone, Copy)]
pub struct PatternWriter<'a> {
    generalizer: &'a Generalizer,
    has_tokens: bool,
}

impl Generalizer {
    pub fn new(result: &CaseResult, second: &CaseResult, program: &Path) -> Self {
        let tokens = result.observation.tokens.clone();
        let name = quote(program.file_name().unwrap_or_default().as_encoded_bytes());
        let sandbox = Path::new(&tokens.root).parent();
        let anywhere = [
            sandbox.map(|sandbox| sandbox.join("tmp")),
            sandbox.map(Path::to_owned),
            std::env::home_dir(),
        ];
        let anywhere = anywhere
            .into_iter()
            .flatten()
            .map(|folder| (folder, ".+".to_owned()));
        let places = std::iter::once((program.to_owned(), format!(".*{name}"))).chain(anywhere);
        let places = places.chain(
            own_names()
                .into_iter()
                .map(|name| (name.into(), r"[\w.-]+".to_owned())),
        );
        let places = places
            .map(|(path, pattern)| (path.to_string_lossy().into_owned(), pattern))
            .filter(|(path, _)| path.len() > 1)
            .collect();
        let inputs = inputs_of(&result.case);
        let mut generalizer = Self {
            tokens,
            places,
            inputs,
            varying: Default::default(),
            varying_files: HashSet::new(),
        };

        let runs = [result, second];
        let trees = runs.map(|run| run.observation.last_tree());
        generalizer.varying_files = trees[0]
            .changes_to(&trees[1])
            .into_iter()
            .map(|change| change.path)
            .collect();
        let counts = [0, 1].map(|run| {
            let transcript = Transcript::new(&runs[run].observation);
            let files = generalizer
                .varying_files
                .iter()
                .filter(|path| !is_git_internal(path))
                .filter_map(|path| trees[run].get(path)?.content());
            count_words(
                Stream::BOTH
                    .iter()
                    .map(|stream| transcript.text(*stream))
                    .chain(files),
            )
        });
        generalizer.varying = [0, 1].map(|run| {
            counts[run]
                .iter()
                .filter(|(word, count)| counts[1 - run].get(*word).unwrap_or(&0) < count)
                .map(|(word, _)| word.clone())
                .collect()
        });
        generalizer
    }

    pub fn varies(&self, path: &TreePath) -> bool {
        self.varying_files.contains(path)
    }

    /// A word from each run that the other had not. Unlike an id or a number, it may be the very result.
    pub fn varying_words(&self) -> Option<[String; 2]> {
        let [one, other] = self.varying.each_ref().map(|words| {
            let plain = words
                .iter()
                .filter(|word| word.iter().all(u8::is_ascii_alphabetic))
                .min()?;
            Some(crate::text::clip(&String::from_utf8_lossy(plain), 40))
        });
        Some([one?, other?])
    }

    pub fn for_stream(&self) -> PatternWriter<'_> {
        PatternWriter {
            generalizer: self,
            has_tokens: false,
        }
    }

    pub fn for_file(&self) -> PatternWriter<'_> {
        PatternWriter {
            generalizer: self,
            has_tokens: true,
        }
    }

    fn is_input(&self, text: &[u8]) -> bool {
        self.inputs
            .iter()
            .any(|input| memchr::memmem::find(input, text).is_some())
    }

    /// The pattern for a word, if it is not the same in every run.
    fn word_pattern(&self, word: &[u8]) -> Option<&'static str> {
        let all = |word: &[u8], test: fn(&u8) -> bool| word.iter().all(test);
        let is_hex = word.len() >= 7 && all(word, |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let is_commit = is_hex
            && self
                .tokens
                .git_commit
                .as_ref()
                .is_some_and(|commit| commit.as_bytes().starts_with(word));
        if !is_commit && !self.varying[0].contains(word) {
            return None;
        }
        // An id may be all digits by chance. Its twin in the other run then shows what it is.
        let twins = self.varying[1]
            .iter()
            .filter(|twin| twin.len() == word.len());
        let twin_has_letters = twins.map(|twin| all(twin, u8::is_ascii_digit)).max() == Some(false);
        Some(match word {
            _ if word.contains(&b'.') => r"[\d.]+",
            _ if all(word, u8::is_ascii_digit) && !twin_has_letters && !is_commit => r"\d+",
            _ if is_hex && word.len() == 40 => "[0-9a-f]{40}",
            _ if is_hex => "[0-9a-f]+",
            _ => r"\w+",
        })
    }
}

/// All the text that the case hands to the binary.
fn inputs_of(case: &Case) -> Vec<Bytes> {
    let fixture_files = case.fixture.iter().flat_map(|fixture| fixture.files.iter());
    let files = case.initial_tree.iter().chain(fixture_files);
    let mut inputs: Vec<Bytes> = files
        .filter_map(|(_, node)| node.content().cloned())
        .collect();
    let arguments = case.steps.iter().flat_map(|step| &step.arguments);
    let values = case.env.iter().map(|variable| &variable.value);
    inputs.extend(arguments.chain(values).map(|text| text.as_str().into()));
    inputs
}

/// Those of the user and of the machine.
fn own_names() -> Vec<String> {
    let mut names: Vec<String> = ["USER", "LOGNAME", "USERNAME", "COMPUTERNAME"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .collect();
    #[cfg(unix)]
    names.extend([rustix::system::uname()
        .nodename()
        .to_string_lossy()
        .into_owned()]);
    // A short name is more likely an ordinary word.
    names.retain(|name| name.len() > 3);
    names
}

fn count_words<'a>(texts: impl Iterator<Item = &'a Bytes>) -> HashMap<Vec<u8>, usize> {
    let mut counts = HashMap::new();
    for word in texts
        .filter(|text| !is_binary(text))
        .flat_map(|text| WORD.find_iter(&text[..text.len().min(MOST_MATCHED_BYTES)]))
    {
        *counts.entry(word.as_bytes().to_vec()).or_default() += 1;
    }
    counts
}

impl PatternWriter<'_> {
    /// A pattern as it is searched for.
    pub fn fill(self, source: &str) -> String {
        if self.has_tokens {
            self.generalizer.tokens.fill_pattern(source)
        } else {
            source.to_owned()
        }
    }

    pub fn find(self, source: &str, text: &[u8]) -> Option<std::ops::Range<usize>> {
        pattern::find(&self.fill(source), text)
    }

    /// An unanchored pattern for exactly this text, less what varies.
    pub fn pattern(self, text: &[u8]) -> String {
        let (mut pattern, mut quoted, mut at) = (String::new(), 0, 0);
        while at < text.len() {
            let (length, general) = self.next_piece(&text[at..]);
            if let Some(general) = general {
                pattern += &(self.literal(&text[quoted..at]) + &general);
                quoted = at + length;
            }
            at += length;
        }
        pattern + &self.literal(&text[quoted..])
    }

    /// Text that only looks like a token must not be replaced as one.
    fn literal(self, text: &[u8]) -> String {
        if self.has_tokens {
            quote(text).replace("ROOT>", r"ROOT\>")
        } else {
            quote(text)
        }
    }

    fn next_piece(self, rest: &[u8]) -> (usize, Option<String>) {
        let generalizer = self.generalizer;
        let tokens = generalizer
            .tokens
            .values()
            .filter(|_| self.has_tokens)
            .map(|(token, value)| (value, token.text()));
        let places = generalizer
            .places
            .iter()
            .map(|(place, pattern)| (place.as_str(), pattern.as_str()));
        let is_whole = |value: &str| {
            value.len() > 1
                && rest
                    .strip_prefix(value.as_bytes())
                    .is_some_and(|after| !after.first().is_some_and(u8::is_ascii_alphanumeric))
        };
        if let Some((value, pattern)) = tokens
            .chain(places)
            .filter(|(value, _)| is_whole(value) && !generalizer.is_input(value.as_bytes()))
            .max_by_key(|(value, _)| value.len())
        {
            return (value.len(), Some(pattern.to_owned()));
        }
        let Some(captures) = PIECE.captures(rest) else {
            return (rest.len(), None);
        };
        let piece = captures.get_match().as_bytes();
        let shape_groups = PIECE
            .capture_names()
            .zip(captures.iter())
            .filter_map(|(name, found)| name.map(|_| found));
        let shape = shape_groups
            .zip(CLOCK_SHAPES)
            .find_map(|(found, shape)| found.map(|_| shape));
        (
            piece.len(),
            shape
                .filter(|_| !generalizer.is_input(piece))
                .or_else(|| generalizer.word_pattern(piece))
                .map(str::to_owned),
        )
    }

    /// Whether the content holds the working directory's path.
    pub fn names_root(self, content: &[u8]) -> bool {
        let tokens = &self.generalizer.tokens;
        tokens.git_url.iter().chain([&tokens.root]).any(|value| {
            !value.is_empty() && memchr::memmem::find(content, value.as_bytes()).is_some()
        })
    }

    /// Whether the content can be expected byte for byte.
    pub fn is_fixed(self, content: &[u8]) -> bool {
        !self.names_root(content)
            && (is_binary(content) || self.pattern(content) == self.literal(content))
    }

    pub fn line_pattern(self, line: &[u8]) -> String {
        let shown = window(line, 0..line.len(), 0, LONGEST_LINE);
        format!(
            "(?m)^{}{}",
            self.pattern(&line[shown.clone()]),
            if shown.end == line.len() { "$" } else { "" }
        )
    }

    /// A pattern for each line, which tells what is missing, and then the text in order, which tells the rest.
    pub fn text_patterns(self, text: &[u8]) -> Vec<String> {
        let lines: Vec<&[u8]> = line_ranges(text)
            .take(MOST_LINES + 1)
            .map(|line| &text[line])
            .collect();
        let mut seen = HashSet::new();
        let each = lines
            .iter()
            .filter(|line| !line.is_empty() && (2..=MOST_LINES).contains(&lines.len()))
            .map(|line| self.line_pattern(line));
        each.filter(|pattern| seen.insert(pattern.clone()))
            .chain(self.stretches(text))
            .collect()
    }

    /// Each starts with the last line of the one before, so that nothing can come between them.
    fn stretches(self, text: &[u8]) -> Vec<String> {
        let (mut patterns, mut start) = (Vec::new(), 0);
        loop {
            let reach = window(text, start..text.len(), start, STRETCH).end;
            let last_line = line_around(text, line_around(text, reach).start.saturating_sub(1));
            let (end, next) = if reach < text.len() && last_line.start > start {
                (last_line.end + 1, last_line.start)
            } else {
                (reach, reach)
            };
            let (opening, closing) = (
                if start == 0 { r"\A" } else { "" },
                if end == text.len() { r"\z" } else { "" },
            );
            patterns.push(format!(
                "{opening}{}{closing}",
                self.pattern(&text[start..end])
            ));
            if end == text.len() || end >= MOST_MATCHED_BYTES {
                return patterns;
            }
            start = next;
        }
    }
}
