//! What `check` finds without running a case: in its files, and in how Git would store them.

use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use crate::case::{Case, FormatId, Location};
use crate::corpus::{CaseRef, Corpus, Layout};
use crate::disk::{Tree, TreePath};
use crate::format::{self, Finding, FindingKind, Part};
use crate::sandbox::process::{Command, Input, run_alone};
use crate::sandbox::{CancelToken, Environment};

const GIT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// The findings in a case's files that hold in any corpus, in the order of file and line.
pub fn lint(case: &Case) -> Vec<Finding> {
    let mut findings = in_files(case);
    findings.retain(|finding| !finding.kind.is_about_upstream());
    findings
}

fn in_files(case: &Case) -> Vec<Finding> {
    let mut findings: Vec<Finding> = case.errors.iter().map(Finding::from).collect();
    findings.extend(format::get(case.format).lint(case));
    findings.sort_by(|one, other| one.at.cmp(&other.at));
    findings
}

/// Checks the cases of one corpus, and how they lie on disk.
#[derive(Default)]
pub struct Linter {
    /// The files that Git ignores, as paths within the corpus.
    ignored: Vec<TreePath>,
    minds_upstream: bool,
}

impl Linter {
    pub fn of(corpus: &Corpus, cancel: &CancelToken) -> Self {
        Self {
            ignored: ignored_files(corpus, cancel),
            minds_upstream: corpus.is_for_git_a2a(),
        }
    }

    pub fn findings(&self, case_ref: &CaseRef, case: &Case) -> Vec<Finding> {
        let in_case = self
            .ignored
            .iter()
            .filter_map(|path| path.below(&case_ref.name));
        let ignored: Vec<TreePath> = in_case.map(TreePath::new).collect();
        let mut findings = in_files(case);
        findings.extend(format::get(case.format).lint_on_disk(case, &case_ref.path, &ignored));
        findings.retain(|finding| self.minds_upstream || !finding.kind.is_about_upstream());
        findings
    }
}

/// The findings about the corpus as a whole.
pub fn corpus_findings(corpus: &Corpus, cancel: &CancelToken) -> Vec<Finding> {
    let mut findings = Vec::new();
    for folder in corpus.skipped_folders() {
        let kind = match folder.ancestors().next() {
            _ if corpus.layout == Layout::Nested => FindingKind::InsideCase,
            Some(_) => FindingKind::Nested,
            None => FindingKind::NotNamedAsCase,
        };
        findings.push(kind.at(Location::of(folder)));
    }
    let cases = corpus.cases().unwrap_or_default();
    let has_exact_files = cases.iter().any(|case| case.format == FormatId::Protocol2);
    if has_exact_files && may_convert_line_ends(corpus, cancel) {
        findings.push(FindingKind::CloneMayConvertLineEnds.at(Location::of("")));
    }
    findings
}

/// Asks Git what it would do with an exact file of some case.
fn may_convert_line_ends(corpus: &Corpus, cancel: &CancelToken) -> bool {
    let any_file = TreePath::new("any");
    let exact_file =
        format::get(FormatId::Protocol2).location(&Tree::default(), Part::ExactFile(&any_file));
    let sample = format!("000-any/{exact_file}");
    let arguments = ["check-attr", "-z", "text", "eol", "--", &sample];
    let fields = ask_git(&corpus.folder, &arguments, cancel);
    let is_protected = fields
        .iter()
        .any(|field| field == b"unset" || field == b"lf");
    !fields.is_empty() && !is_protected
}

fn ignored_files(corpus: &Corpus, cancel: &CancelToken) -> Vec<TreePath> {
    let arguments = [
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
    ];
    let paths = ask_git(&corpus.folder, &arguments, cancel);
    paths.into_iter().map(TreePath::new).collect()
}

/// The NUL-separated fields of Git's answer. There are none without Git, or outside a repository.
fn ask_git(folder: &Path, arguments: &[&str], cancel: &CancelToken) -> Vec<Vec<u8>> {
    let Ok(program) = which::which("git") else {
        return Vec::new();
    };
    let arguments = ["-c", "core.fsmonitor=false"].iter().chain(arguments);
    let arguments: Vec<String> = arguments.map(ToString::to_string).collect();
    let command = Command {
        program: &program,
        arguments: &arguments,
        folder,
        env: &Environment::of_caller(),
        input: Input::Null,
    };
    // No folder is this command's own, so no stray process is taken for one of its children.
    let home = folder.join(".none");
    match run_alone(&command, &home, GIT_TIME_LIMIT, cancel) {
        Ok(step) if step.succeeded() => {
            let fields = step.output.stdout.split_str("\0");
            let fields = fields.filter(|field| !field.is_empty());
            fields.map(<[u8]>::to_vec).collect()
        }
        _ => Vec::new(),
    }
}
