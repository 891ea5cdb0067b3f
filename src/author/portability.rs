//! What upstream's runner, or a Git clone of the corpus, would treat differently.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Finding, Issue};
use crate::case::{Case, CaseRef, Corpus, Location, file, is_portable_name};
use crate::disk::{Node, TreePath};
use crate::observation::StepResult;
use crate::sandbox::process::{Command, run_alone};
use crate::sandbox::{CancelToken, Environment};

/// From the case's files alone.
pub fn case_findings(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut found = |at: &[u8], issue| {
        findings.push(Finding {
            at: Location::of(at),
            issue,
        })
    };
    if case
        .manifest()
        .iter()
        .all(|(_, node)| *node == Node::Folder)
    {
        found(file::MANIFEST.as_bytes(), Issue::UpstreamNeedsManifest);
    }
    let mut folded_names = HashMap::new();
    let mut entries = case.files.iter().peekable();
    while let Some((path, node)) = entries.next() {
        let in_manifest = path.below(file::MANIFEST).is_some();
        let issue = match node {
            _ if path.name() == b".git" => Some(Issue::CloneRefusesGitFolder),
            _ if path.is_git_internal() => None,
            Node::Folder
                if in_manifest
                    && entries
                        .peek()
                        .is_none_or(|(next, _)| next.below(path).is_none()) =>
            {
                Some(Issue::CloneDropsFolder)
            }
            // The other bits follow each user's umask.
            Node::File { mode, .. } if in_manifest && mode & 0o600 != 0o600 => {
                Some(Issue::CloneChangesMode(*mode))
            }
            _ => folded_names
                .insert(path.as_bytes().to_ascii_lowercase(), path)
                .map(|other| Issue::CloneMergesNames(other.clone())),
        };
        if let Some(issue) = issue {
            found(path.as_bytes(), issue);
        }
    }
    findings
}

/// From how the case lies on disk. `ignored` holds paths within the corpus.
pub fn clone_findings(place: &CaseRef, case: &Case, ignored: &[TreePath]) -> Vec<Finding> {
    let skipped = (!is_portable_name(&place.name) || place.folder.is_symlink()).then(|| Finding {
        at: Location::of(""),
        issue: Issue::UpstreamSkips,
    });
    // A link is read as an executable copy, so only those can be one.
    let links = case
        .files
        .iter()
        .filter(|(path, node)| node.is_executable() && path.under(&place.folder).is_symlink());
    let ignored = ignored
        .iter()
        .filter_map(|path| Some(TreePath::new(path.below(&place.name)?)));
    let matters = |path: &TreePath| {
        [file::MANIFEST, file::FILES]
            .iter()
            .any(|data| path.below(data).is_some())
            || !crate::case::is_litter(&String::from_utf8_lossy(path.name()))
    };
    let ignored = ignored.filter(matters).map(|path| Finding {
        at: Location::of(path),
        issue: Issue::CloneLacksIgnored,
    });
    skipped
        .into_iter()
        .chain(links.map(|(path, _)| Finding {
            at: Location::of(path),
            issue: Issue::CloneMayLackLink,
        }))
        .chain(ignored)
        .collect()
}

/// The findings about the corpus as a whole.
pub fn corpus_findings(corpus: &Corpus, cancel: &CancelToken) -> Vec<Finding> {
    let cases = corpus.cases().unwrap_or_default();
    let folders = fs::read_dir(&corpus.folder).into_iter().flatten().flatten();
    let mut findings: Vec<Finding> = folders
        .filter(|entry| {
            cases
                .binary_search_by(|case| {
                    case.name.as_str().cmp(&entry.file_name().to_string_lossy())
                })
                .is_err()
        })
        .filter(|entry| {
            [file::COMMAND, file::EXPECTED]
                .iter()
                .any(|part| entry.path().join(part).exists())
        })
        .map(|entry| Finding {
            at: Location::of(entry.file_name().as_encoded_bytes()),
            issue: Issue::NotNamedAsCase,
        })
        .collect();
    findings.sort_by(|one, other| one.at.cmp(&other.at));
    let sample = format!("000-any/{}/any", file::FILES);
    let attributes = ask_git(
        &corpus.folder,
        &["check-attr", "-z", "text", "eol", "--", &sample],
        cancel,
    )
    .unwrap_or_default();
    if !attributes.is_empty()
        && !attributes
            .iter()
            .any(|field| field == b"unset" || field == b"lf")
    {
        findings.push(Finding {
            at: Location::of(""),
            issue: Issue::CloneMayConvertLineEnds,
        });
    }
    findings
}

/// The files in the corpus that Git ignores.
pub fn ignored_files(corpus: &Corpus, cancel: &CancelToken) -> Vec<TreePath> {
    let ignored = ask_git(
        &corpus.folder,
        &[
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
        ],
        cancel,
    );
    ignored.into_iter().flatten().map(TreePath::new).collect()
}

/// The fields of the answer. `None` without Git, or outside a repository.
fn ask_git(folder: &Path, arguments: &[&str], cancel: &CancelToken) -> Option<Vec<Vec<u8>>> {
    let arguments: Vec<String> = ["-c", "core.fsmonitor=false"]
        .iter()
        .chain(arguments)
        .map(|argument| (*argument).to_owned())
        .collect();
    let command = Command {
        program: &which::which("git").ok()?,
        arguments: &arguments,
        folder,
        env: &Environment::of_caller(),
    };
    // No folder is this command's own, so no stray process is taken for one of its children.
    let step = run_alone(
        &command,
        &folder.join(".none"),
        Duration::from_secs(30),
        cancel,
    )
    .ok()
    .filter(StepResult::succeeded)?;
    Some(
        step.output
            .stdout
            .split(|byte| *byte == 0)
            .filter(|field| !field.is_empty())
            .map(<[u8]>::to_vec)
            .collect(),
    )
}
