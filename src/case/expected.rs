//! Reading `expected/` into expectations.

use super::json::{Json, Member};
use super::parse::Reader;
use super::{Expectation, Fault, Location, Rule, Stream, Tokens, file};
use crate::pattern::Syntax;
use crate::text::clip;

impl Reader {
    pub fn expectations(&mut self) {
        self.exit_code();
        for stream in Stream::BOTH {
            self.lines(stream.file(), |reader, line, number| {
                let negation = line.strip_prefix('!');
                let pattern = negation.unwrap_or(line);
                reader.validate(pattern, number);
                Some(Rule::Output {
                    stream,
                    pattern: pattern.to_owned(),
                    negated: negation.is_some(),
                })
            });
        }
        for (path, node) in self.case.files.subtree(file::FILES).iter() {
            if let Some(content) = node.content() {
                let at = Location::of([file::FILES.as_bytes(), b"/", path.as_bytes()].concat());
                self.add(
                    at,
                    Rule::FileEquals {
                        path: path.clone(),
                        content: content.clone(),
                    },
                );
            }
        }
        self.json(file::FILE_PATTERNS, Self::file_patterns);
        self.lines(file::ABSENT, |reader, line, number| {
            Some(Rule::Absent {
                path: reader.path(line, number)?,
            })
        });
    }

    fn add(&mut self, at: Location, rule: Rule) {
        self.case.expectations.push(Expectation { at, rule });
    }

    fn validate(&mut self, pattern: &str, line: usize) {
        if let Err(error) = Syntax::parse(pattern) {
            self.problem(self.line(line), Fault::BadPattern(error));
        }
    }

    fn exit_code(&mut self) {
        self.require(file::EXIT_CODE, "0");
        let Some(control) = self.open(file::EXIT_CODE) else {
            return;
        };
        let text = String::from_utf8_lossy(&control.text);
        let at = self.line(control.entries().next().map_or(1, |entry| entry.number));
        match text.trim().parse() {
            Ok(code) => self.add(at, Rule::ExitCode { code }),
            Err(_) => self.problem(at, Fault::NotAnInteger(clip(text.trim(), 40))),
        }
    }

    fn lines(&mut self, file: &'static str, rule: impl Fn(&mut Self, &str, usize) -> Option<Rule>) {
        let Some(control) = self.open(file) else {
            return;
        };
        for entry in control.entries() {
            match entry.text.map(|line| rule(self, line, entry.number)) {
                Ok(Some(rule)) => self.add(self.line(entry.number), rule),
                Ok(None) => {}
                Err(fault) => self.problem(self.line(entry.number), fault),
            }
        }
    }

    fn file_patterns(&mut self, root: Json<'_>) {
        let tokens = Tokens::samples(self.case.fixture.is_some());
        for Member { key, value } in self.object(
            root,
            r#"an object from path to patterns, such as {"a.txt": ["^one"]}"#,
        ) {
            let patterns = self.expect(value, Json::items, "each path's patterns as a list");
            let Some(path) = self.path(&key, value.line()) else {
                continue;
            };
            if patterns.is_empty() {
                self.add(
                    self.line(value.line()),
                    Rule::FileExists { path: path.clone() },
                );
            }
            for item in patterns {
                let pattern: String = self.expect(item, Json::scalar, "each pattern as a string");
                self.validate(&tokens.fill_pattern(&pattern), item.line());
                self.add(
                    self.line(item.line()),
                    Rule::FileMatches {
                        path: path.clone(),
                        pattern,
                    },
                );
            }
        }
    }
}
