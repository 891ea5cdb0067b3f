//! What `check` finds without running a case: in its files, and in how Git would store them.

use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use crate::case::{Case, FormatId, Location};
use crate::corpus::{CaseRef, Corpus};
use crate::disk::TreePath;
use crate::format::{self, Finding, FindingKind, Part};
use crate::sandbox::process::{Command, run_alone};
use crate::sandbox::{CancelToken, Environment};

const GIT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// The findings in a case's files, in the order of file and line.
pub fn lint(case: &Case) -> Vec<Finding> {
    let mut findings: Vec<Finding> = case.errors.iter().map(Finding::from).collect();
    findings.extend(format::get(case.format).lint(case));
    findings.sort_by(|one, other| one.at.cmp(&other.at));
    findings
}

/// The findings in how a case lies on disk. `ignored` is what [`ignored_files`] gave.
pub fn lint_on_disk(case_ref: &CaseRef, case: &Case, ignored: &[TreePath]) -> Vec<Finding> {
    let in_case = ignored.iter().filter_map(|path| path.below(&case_ref.name));
    let ignored: Vec<TreePath> = in_case.map(TreePath::new).collect();
    format::get(case.format).lint_on_disk(case, &case_ref.folder, &ignored)
}

/// The findings about the corpus as a whole.
pub fn corpus_findings(corpus: &Corpus, cancel: &CancelToken) -> Vec<Finding> {
    let mut findings = Vec::new();
    for folder in corpus.skipped_folders() {
        let kind = match folder.ancestors().next() {
            Some(_) => FindingKind::Nested,
            None => FindingKind::NotNamedAsCase,
        };
        findings.push(kind.at(Location::of(folder)));
    }
    if may_convert_line_ends(corpus, cancel) {
        findings.push(FindingKind::CloneMayConvertLineEnds.at(Location::of("")));
    }
    findings
}

/// Asks Git what it would do with an exact file of some case.
fn may_convert_line_ends(corpus: &Corpus, cancel: &CancelToken) -> bool {
    let any_file = TreePath::new("any");
    let exact_file = format::get(FormatId::Protocol2).location(Part::ExactFile(&any_file));
    let sample = format!("000-any/{exact_file}");
    let arguments = ["check-attr", "-z", "text", "eol", "--", &sample];
    let fields = ask_git(&corpus.folder, &arguments, cancel);
    let is_protected = fields
        .iter()
        .any(|field| field == b"unset" || field == b"lf");
    !fields.is_empty() && !is_protected
}

/// The files that Git ignores, as paths within the corpus.
pub fn ignored_files(corpus: &Corpus, cancel: &CancelToken) -> Vec<TreePath> {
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
