//! The state of parsing one case, and the ways to read a control file that all the parts share.

use std::collections::HashSet;

use super::json::{Document, Json, Member};
use super::read::LARGEST_CONTROL_FILE;
use crate::case::{Case, CaseError, CaseErrorKind, Location};
use crate::disk::{Node, TreePath};
use crate::format::{Finding, FindingKind, TextFile};
use crate::text::{nearest, size};

pub struct Parser {
    pub case: Case,
    /// What a run passes over, but the case's author may not have meant.
    pub findings: Vec<Finding>,
    /// The control file being read.
    file: &'static str,
}

impl Parser {
    pub fn new(case: Case) -> Self {
        Self {
            case,
            findings: Vec::new(),
            file: "",
        }
    }

    /// A line of the file being read.
    pub fn location(&self, line: usize) -> Location {
        Location::line_of(self.file, line)
    }

    pub fn error(&mut self, line: usize, kind: CaseErrorKind) {
        let at = self.location(line);
        self.case.errors.push(CaseError { at, kind });
    }

    pub fn file_error(&mut self, file: impl AsRef<[u8]>, kind: CaseErrorKind) {
        let at = Location::of(file);
        self.case.errors.push(CaseError { at, kind });
    }

    fn note(&mut self, line: usize, kind: FindingKind) {
        self.findings.push(kind.at(self.location(line)));
    }

    pub fn require(&mut self, file: &str, example: &'static str) {
        if self.case.files.at(file).is_none() {
            self.file_error(file, CaseErrorKind::Missing { example });
        }
    }

    /// Starts on a control file. `None` if it is absent or cannot be read.
    pub fn open(&mut self, file: &'static str) -> Option<TextFile> {
        self.file = file;
        let decoded = match self.case.files.at(file)? {
            Node::File { content, .. } => TextFile::decode(content),
            Node::Noted { .. } => Err(CaseErrorKind::TooLarge {
                limit: size(LARGEST_CONTROL_FILE),
            }),
            other => Err(CaseErrorKind::WrongKind {
                found: other.clone(),
                wanted: "a readable file",
            }),
        };
        match decoded {
            Ok(text) => {
                if text.has_bom() {
                    self.note(1, FindingKind::ByteOrderMark);
                }
                Some(text)
            }
            Err(kind) => {
                self.file_error(file, kind);
                None
            }
        }
    }

    /// Passes the value in a JSON file to `read`, if the file is there.
    pub fn json_file(&mut self, file: &'static str, read: fn(&mut Self, Json<'_>)) {
        let Some(text) = self.open(file) else { return };
        match Document::parse(&text.text) {
            Ok(document) => read(self, document.root()),
            Err(error) => self.error(error.line, error.kind),
        }
    }

    /// `value` as the type that `convert` gives, or else an empty value and an error.
    pub fn expect<'a, T: Default>(
        &mut self,
        value: Json<'a>,
        convert: fn(Json<'a>) -> Option<T>,
        wanted: &'static str,
    ) -> T {
        if value.is_null() {
            self.note(value.line(), FindingKind::Null);
        }
        convert(value).unwrap_or_else(|| {
            self.error(value.line(), CaseErrorKind::WrongShape { wanted });
            T::default()
        })
    }

    /// An object's members. As in Go, a repeated key has its last value.
    pub fn object<'a>(&mut self, value: Json<'a>, wanted: &'static str) -> Vec<Member<'a>> {
        let mut members = Vec::new();
        let mut seen = HashSet::new();
        for member in self.expect(value, Json::members, wanted).into_iter().rev() {
            if seen.insert(member.key.clone()) {
                members.push(member);
            } else {
                self.note(member.value.line(), FindingKind::RepeatedKey(member.key));
            }
        }
        members.reverse();
        members
    }

    pub fn unknown_key(&mut self, member: Member<'_>, known: &[&'static str]) {
        let likely = nearest(&member.key, known.iter().copied());
        let key = member.key;
        self.note(member.value.line(), FindingKind::UnknownKey { key, likely });
    }

    pub fn path(&mut self, path: &str, line: usize) -> Option<TreePath> {
        match TreePath::clean(path) {
            Ok(path) => Some(path),
            Err(error) => {
                let path = path.to_owned();
                self.error(line, CaseErrorKind::BadPath { path, error });
                None
            }
        }
    }

    /// A string that is handed to a program.
    pub fn os_string(&mut self, value: Json<'_>, wanted: &'static str) -> String {
        let text: String = self.expect(value, Json::scalar, wanted);
        if text.contains('\0') {
            self.error(value.line(), CaseErrorKind::HoldsNul);
        }
        text
    }
}
