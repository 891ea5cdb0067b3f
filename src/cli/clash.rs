//! Refusing a command line on which one output would overwrite another, or an input.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::args::{KnownArgs, OpenArgs, ReportArgs, RunArgs, SinceArg, WriteKnownArg};
use crate::disk::resolve_output;
use crate::project::Project;

/// A file that the command line names.
struct Named {
    /// How the user named it, such as `--junit`.
    role: &'static str,
    content: Content,
    is_written: bool,
    path: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Junit,
    Record,
    KnownFailures,
    Program,
    Settings,
}

#[derive(Default)]
struct Files(Vec<Named>);

pub fn check_run(
    args: &RunArgs,
    project: &Project,
    binary: &Path,
    reference: Option<&Path>,
) -> Result<()> {
    let mut files = Files::of(&args.report, &args.known, &args.write_known, &args.since);
    files.add_project(project);
    files.add("the binary", Content::Program, false, Some(binary));
    files.add("the reference", Content::Program, false, reference);
    files.check()
}

pub fn check_open(args: &OpenArgs, project: &Project) -> Result<()> {
    let mut files = Files::of(&args.report, &args.known, &args.write_known, &args.since);
    files.add_project(project);
    let reference = args.reference.reference.as_ref().map(Path::new);
    files.add("the reference", Content::Program, false, reference);
    for record in &args.records {
        files.add("a record to open", Content::Record, false, Some(record));
    }
    files.check()
}

impl Files {
    fn of(
        report: &ReportArgs,
        known: &KnownArgs,
        written: &WriteKnownArg,
        since: &SinceArg,
    ) -> Self {
        let mut files = Self::default();
        files.add("--junit", Content::Junit, true, report.junit.as_deref());
        files.add("--record", Content::Record, true, report.record.as_deref());
        let list = known.known_failures.as_deref();
        files.add("--known-failures", Content::KnownFailures, false, list);
        let list = written.write_known_failures.as_deref();
        files.add("--write-known-failures", Content::KnownFailures, true, list);
        for record in &since.since {
            files.add("--since", Content::Record, false, Some(record));
        }
        files
    }

    fn add_project(&mut self, project: &Project) {
        self.add(
            "the project file",
            Content::Settings,
            false,
            project.file.as_deref(),
        );
        for (role, content, setting) in [
            ("the project's binary", Content::Program, &project.bin),
            (
                "the project's reference",
                Content::Program,
                &project.reference,
            ),
            (
                "the project's known failures",
                Content::KnownFailures,
                &project.known_failures,
            ),
        ] {
            let path = setting.as_ref().map(|setting| project.path(setting));
            self.add(role, content, false, path.as_deref());
        }
    }

    fn add(&mut self, role: &'static str, content: Content, is_written: bool, path: Option<&Path>) {
        if let Some(path) = path {
            self.0.push(Named {
                role,
                content,
                is_written,
                path: resolve_output(path),
            });
        }
    }

    /// A record or a list may be written back to where it was read, since that loses nothing.
    fn check(&self) -> Result<()> {
        for output in self.0.iter().filter(|file| file.is_written) {
            let clashes =
                |other: &&Named| other.path == output.path && other.content != output.content;
            if let Some(other) = self.0.iter().find(clashes) {
                bail!(
                    "{} and {} are the same file, {}, so one would overwrite the other; \
                     give each a file of its own",
                    output.role,
                    other.role,
                    output.path.display()
                );
            }
        }
        Ok(())
    }
}
