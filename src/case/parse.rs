//! From a case folder's files to a [`Case`]. Every problem is collected, not only the first.

use std::collections::HashSet;
use std::time::Duration;

use super::json::{Json, Member};
use super::load::LARGEST_CONTROL_FILE;
use super::{Case, ControlText, Document, Fault, Fixture, Location, Oddity, Problem, Remark, file};
use crate::disk::{Node, Tree, TreePath};
use crate::text::{nearest, size};

const COMMAND_SHAPE: &str =
    r#"one or more lists of arguments, such as [["init"], ["list", "--json"]]"#;
const VERSION_1_FILES: [(&str, &str); 4] = [
    (
        "http-fixture.json",
        "cases use no network now: publish the files with git-fixture.json",
    ),
    (
        "fixture.sh",
        "put the initial files in manifest/ and the repository in git-fixture.json",
    ),
    ("cache", "put its files below manifest/"),
    ("platform", "remove it, and use a tag in case.json"),
];

impl Case {
    pub fn parse(name: String, files: Tree) -> Self {
        let mut reader = Reader {
            case: Self {
                name,
                files,
                ..Self::default()
            },
            file: file::COMMAND,
        };
        reader.layout();
        reader.require(file::COMMAND, r#"[["--help"]]"#);
        reader.json(file::COMMAND, Reader::commands);
        reader.json(file::ENV, Reader::env);
        reader.json(file::FIXTURE, Reader::fixture);
        reader.json(file::ABOUT, Reader::about);
        reader.expectations();
        reader.case
    }
}

pub(super) struct Reader {
    pub case: Case,
    /// The control file being read.
    pub file: &'static str,
}

impl Reader {
    pub fn problem(&mut self, at: Location, fault: Fault) {
        self.case.problems.push(Problem { at, fault });
    }

    pub fn line(&self, line: usize) -> Location {
        Location::line_of(self.file, line)
    }

    pub fn require(&mut self, file: &str, example: &'static str) {
        if self.case.files.at(file).is_none() {
            self.problem(Location::of(file), Fault::Missing { example });
        }
    }

    /// Starts on a control file. `None` if it is absent or cannot be read.
    pub fn open(&mut self, file: &'static str) -> Option<ControlText> {
        self.file = file;
        let decoded = match self.case.files.at(file)? {
            Node::File { content, .. } => ControlText::decode(content),
            Node::Noted { .. } => Err(Fault::TooLarge {
                limit: size(LARGEST_CONTROL_FILE),
            }),
            other => Err(Fault::WrongKind {
                found: other.clone(),
                wanted: "a readable file",
            }),
        };
        let text = decoded
            .map_err(|fault| self.problem(Location::of(file), fault))
            .ok()?;
        if text.has_bom() {
            self.case.remarks.push(Remark {
                at: self.line(1),
                oddity: Oddity::ByteOrderMark,
            });
        }
        Some(text)
    }

    pub fn json(&mut self, file: &'static str, read: fn(&mut Self, Json<'_>)) {
        let Some(text) = self.open(file) else { return };
        match Document::parse(&text.text) {
            Ok(document) => read(self, document.root()),
            Err((line, fault)) => self.problem(self.line(line), fault),
        }
    }

    /// `value` as the kind that `read` gives, or else the empty value and a problem.
    pub fn expect<'a, T: Default>(
        &mut self,
        value: Json<'a>,
        read: fn(Json<'a>) -> Option<T>,
        wanted: &'static str,
    ) -> T {
        if value.is_null() {
            self.remark(value, Oddity::Null);
        }
        read(value).unwrap_or_else(|| {
            self.problem(self.line(value.line()), Fault::WrongShape { wanted });
            T::default()
        })
    }

    /// An object's members, each key with its last value.
    pub fn object<'a>(&mut self, value: Json<'a>, wanted: &'static str) -> Vec<Member<'a>> {
        let mut members = self.expect(value, Json::members, wanted);
        let mut seen = HashSet::new();
        members.reverse();
        members.retain(|Member { key, value }| {
            let is_last = seen.insert(key.clone());
            if !is_last {
                self.remark(*value, Oddity::RepeatedKey(key.clone()));
            }
            is_last
        });
        members.reverse();
        members
    }

    pub fn path(&mut self, path: &str, line: usize) -> Option<TreePath> {
        TreePath::clean(path)
            .map_err(|error| {
                self.problem(
                    self.line(line),
                    Fault::BadPath {
                        path: path.to_owned(),
                        error,
                    },
                )
            })
            .ok()
    }

    fn remark(&mut self, value: Json<'_>, oddity: Oddity) {
        self.case.remarks.push(Remark {
            at: self.line(value.line()),
            oddity,
        });
    }

    fn unknown_key(&mut self, member: Member<'_>, known: &[&'static str]) {
        let likely = nearest(&member.key, known.iter().copied());
        self.remark(
            member.value,
            Oddity::UnknownKey {
                key: member.key,
                likely,
            },
        );
    }

    /// A string that is handed to a program.
    fn os_string(&mut self, value: Json<'_>, wanted: &'static str) -> String {
        let text: String = self.expect(value, Json::scalar, wanted);
        if text.contains('\0') {
            self.problem(self.line(value.line()), Fault::HoldsNul);
        }
        text
    }

    fn layout(&mut self) {
        let faults = self.case.files.iter().filter_map(|(path, node)| {
            Some(Problem {
                fault: layout_fault(path, node)?,
                at: Location::of(path),
            })
        });
        self.case.problems = faults.collect();
    }

    fn commands(&mut self, root: Json<'_>) {
        let steps = root.items().unwrap_or_default();
        if steps
            .first()
            .is_some_and(|first| first.items().is_none() && first.scalar::<String>().is_some())
        {
            let instead = r#"wrap the flat list in another, as in [["list", "--json"]]"#;
            return self.problem(self.line(root.line()), Fault::Version1 { instead });
        } else if steps.is_empty() {
            return self.problem(
                self.line(root.line()),
                Fault::WrongShape {
                    wanted: COMMAND_SHAPE,
                },
            );
        }
        for step in steps {
            let arguments = step.items().unwrap_or_default();
            if arguments.is_empty() {
                self.problem(
                    self.line(step.line()),
                    Fault::WrongShape {
                        wanted: COMMAND_SHAPE,
                    },
                );
            }
            let arguments = arguments
                .into_iter()
                .map(|argument| self.os_string(argument, "each argument as a string"))
                .collect();
            self.case.commands.push(arguments);
        }
    }

    fn env(&mut self, root: Json<'_>) {
        for Member { key, value } in
            self.object(root, r#"an object of strings, such as {"NAME": "value"}"#)
        {
            if key.contains('\0') {
                self.problem(self.line(value.line()), Fault::HoldsNul);
            }
            let value = self.os_string(value, "each value as a string");
            self.case.env.push((key, value));
        }
    }

    fn fixture(&mut self, root: Json<'_>) {
        let problems = self.case.problems.len();
        let mut fixture = Fixture::default();
        for member in self.object(root, r#"an object, such as {"files": {"README": "text"}}"#) {
            match member.key.to_lowercase().as_str() {
                "files" => fixture.files = self.fixture_files(member.value),
                "initworktree" => {
                    fixture.init_worktree = self.expect(member.value, Json::scalar, "true or false")
                }
                _ => self.unknown_key(member, &["files", "initWorktree"]),
            }
        }
        let from_manifest = self
            .case
            .files
            .at(&format!("{}/{}", file::MANIFEST, Fixture::SOURCE))
            .is_some();
        if fixture.files.len() == 0 && !from_manifest && self.case.problems.len() == problems {
            self.problem(Location::of(file::FIXTURE), Fault::EmptyFixture);
        }
        self.case.fixture = Some(fixture);
    }

    fn fixture_files(&mut self, object: Json<'_>) -> Tree {
        let mut files = Tree::default();
        for Member { key, value } in self.object(object, "an object from path to text") {
            let text: String = self.expect(value, Json::scalar, "each file's text as a string");
            let Some(path) = self.path(&key, value.line()) else {
                continue;
            };
            let is_folder = path.as_bytes().is_empty() || files.get(&path) == Some(&Node::Folder);
            if is_folder
                || path
                    .ancestors()
                    .any(|folder| files.get(&folder).is_some_and(|node| *node != Node::Folder))
            {
                self.problem(self.line(value.line()), Fault::PathConflict(key));
            }
            files.insert(path, Node::file(text));
        }
        files
    }

    fn about(&mut self, root: Json<'_>) {
        for member in self.object(
            root,
            r#"an object, such as {"description": "What it shows."}"#,
        ) {
            let value = member.value;
            match member.key.as_str() {
                "description" => {
                    self.case.description =
                        self.expect(value, Json::scalar, "the description as a string")
                }
                "tags" => {
                    self.case.tags =
                        self.expect(value, Json::scalar, "the tags as a list of strings")
                }
                "timeout" => {
                    self.case.timeout = self.expect(
                        value,
                        timeout,
                        "the timeout as a positive number of seconds",
                    )
                }
                _ => self.unknown_key(member, &["description", "tags", "timeout"]),
            }
        }
    }
}

fn timeout(value: Json<'_>) -> Option<Option<Duration>> {
    match value.scalar::<Option<f64>>()? {
        Some(seconds) => Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|time| !time.is_zero())
            .map(Some),
        None => Some(None),
    }
}

fn layout_fault(path: &TreePath, node: &Node) -> Option<Fault> {
    let is = |name: &str| path.as_bytes() == name.as_bytes();
    let wrong_kind = |wanted| {
        Some(Fault::WrongKind {
            found: node.clone(),
            wanted,
        })
    };
    if let Some((_, instead)) = VERSION_1_FILES.iter().find(|(name, _)| is(name)) {
        Some(Fault::Version1 { instead })
    } else if [file::MANIFEST, file::EXPECTED, file::FILES]
        .into_iter()
        .any(is)
    {
        if *node == Node::Folder {
            None
        } else {
            wrong_kind("a folder")
        }
    } else if path
        .below(file::MANIFEST)
        .or(path.below(file::FILES))
        .is_some()
    {
        match node {
            Node::Folder | Node::File { .. } => None,
            Node::Noted { .. } => Some(Fault::TooLarge {
                limit: format!("{} for one case", size(super::load::LARGEST_CASE)),
            }),
            _ => wrong_kind("a file, a folder or a link to a file"),
        }
    } else {
        let name = String::from_utf8_lossy(path.below(file::EXPECTED)?);
        let known = file::EXPECTATIONS.map(|known| &known[file::EXPECTED.len() + 1..]);
        (!known.contains(&&*name) && !is_litter(&name)).then(|| Fault::UnknownExpectation {
            likely: nearest(&name, known),
        })
    }
}

/// What editors and operating systems leave beside a file.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with(".orig")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}
