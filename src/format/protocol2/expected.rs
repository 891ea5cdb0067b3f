//! Reading `expected/` into expectations. In this format, each is about the whole run.

use bstr::ByteSlice;

use super::json::{Json, Member};
use super::layout::{self, file};
use super::parser::Parser;
use crate::case::{CaseErrorKind, Expectation, Location, Place, Rule, Scope, Stream, Tokens};
use crate::pattern::Syntax;
use crate::text::clip;

impl Parser {
    pub fn expectations(&mut self) {
        self.exit_code();
        for stream in Stream::BOTH {
            self.each_line(layout::pattern_file(stream), |parser, text, line| {
                parser.output_pattern(stream, text, line)
            });
        }
        self.exact_files();
        self.json_file(file::FILE_PATTERNS, Self::file_patterns);
        self.each_line(file::ABSENT, Self::absent_path);
    }

    fn add(&mut self, at: Location, rule: Rule) {
        let previous = self.case.expectations.last().map(|last| &last.place);
        let expectation = Expectation {
            place: Place::after(previous, at),
            scope: Scope::Run,
            rule,
        };
        self.case.expectations.push(expectation);
    }

    /// Passes each line that is not blank or a comment to `read`, with its number.
    fn each_line(&mut self, file: &'static str, read: impl Fn(&mut Self, &str, usize)) {
        let Some(text) = self.open(file) else { return };
        for entry in text.entries() {
            match entry.text {
                Ok(line) => read(self, line, entry.number),
                Err(kind) => self.error(entry.number, kind),
            }
        }
    }

    fn check_pattern(&mut self, pattern: &str, line: usize) {
        if let Err(error) = Syntax::parse(pattern) {
            self.error(line, CaseErrorKind::BadPattern(error));
        }
    }

    fn exit_code(&mut self) {
        self.require(file::EXIT_CODE, "0");
        let Some(file) = self.open(file::EXIT_CODE) else {
            return;
        };
        let line = file.entries().next().map_or(1, |entry| entry.number);
        let text = file.text.to_str_lossy();
        match text.trim().parse() {
            Ok(code) => self.add(self.location(line), Rule::ExitCode { code }),
            Err(_) => self.error(line, CaseErrorKind::NotAnInteger(clip(text.trim(), 40))),
        }
    }

    fn output_pattern(&mut self, stream: Stream, text: &str, line: usize) {
        let pattern = text.strip_prefix('!').unwrap_or(text);
        self.check_pattern(pattern, line);
        let rule = Rule::Output {
            stream,
            pattern: pattern.to_owned(),
            negated: text.starts_with('!'),
        };
        self.add(self.location(line), rule);
    }

    fn exact_files(&mut self) {
        for (path, node) in self.case.files.subtree(file::FILES).iter() {
            if let Some(content) = node.content() {
                let rule = Rule::FileEquals {
                    path: path.clone(),
                    content: content.clone(),
                };
                self.add(Location::of(layout::exact_file(path)), rule);
            }
        }
    }

    fn file_patterns(&mut self, root: Json<'_>) {
        let tokens = Tokens::samples(self.case.fixture.is_some());
        let wanted = r#"an object from path to patterns, such as {"a.txt": ["^one"]}"#;
        for Member { key, value } in self.object(root, wanted) {
            let items = self.expect(value, Json::items, "each path's patterns as a list");
            let Some(path) = self.path(&key, value.line()) else {
                continue;
            };
            if items.is_empty() {
                let path = path.clone();
                self.add(self.location(value.line()), Rule::FileExists { path });
            }
            for item in items {
                let pattern: String = self.expect(item, Json::scalar, "each pattern as a string");
                self.check_pattern(&tokens.fill_pattern(&pattern), item.line());
                let path = path.clone();
                self.add(
                    self.location(item.line()),
                    Rule::FileMatches { path, pattern },
                );
            }
        }
    }

    fn absent_path(&mut self, text: &str, line: usize) {
        if let Some(path) = self.path(text, line) {
            self.add(self.location(line), Rule::Absent { path });
        }
    }
}
