//! One binary's result, with everything taken out that is only about where it ran.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::case::{FormatId, Stream, Token, is_git_internal};
use crate::disk::{Node, Tree};
use crate::observation::{Halt, Snapshots, StepResult};
use crate::run::{CaseResult, Plan, Status};
use crate::text::Bytes;

pub struct Side<'a> {
    result: &'a CaseResult,
    normalizer: Normalizer,
    /// The files at the end, without Git's internals.
    pub tree: Tree,
}

impl<'a> Side<'a> {
    pub fn new(plan: &Plan, result: &'a CaseResult) -> Self {
        let targets = plan.targets().iter();
        let programs: Vec<PathBuf> = targets.map(|one| one.binary.path.clone()).collect();
        let normalizer = Normalizer::new(&programs, result);
        let last_tree = result.observation.last_tree();
        let tree = last_tree.filtered(|path| !is_git_internal(path));
        Self::with_tree(result, normalizer, tree)
    }

    /// `tree` holds the files at the end that are to be compared.
    pub fn with_tree(result: &'a CaseResult, normalizer: Normalizer, mut tree: Tree) -> Self {
        for (_, node) in tree.iter_mut() {
            normalizer.apply_to_node(node);
        }
        Self {
            result,
            normalizer,
            tree,
        }
    }

    pub fn steps(&self) -> &[StepResult] {
        &self.result.observation.steps
    }

    pub fn verdict(&self) -> String {
        let result = self.result;
        let is_script = result.case.format == FormatId::Testscript;
        // A script ends at its first failure, so that line is a part of what it did.
        let last_line = result.mismatches().next().filter(|_| is_script);
        let verdict = match (&result.observation.halt, last_line) {
            (Some(Halt::Skipped { reason }), _) => format!("skips: {reason}"),
            (Some(halt), _) => format!("fails: {halt}"),
            (None, _) if result.status.held() => "passes".to_owned(),
            (None, Some(failed)) => format!("fails at {}", failed.expectation.place.at),
            (None, None) => "fails".to_owned(),
        };
        let normal = self.normalizer.apply(&verdict.into_bytes().into());
        String::from_utf8_lossy(&normal).into_owned()
    }

    /// Whether its steps are the commands of one file, of which there may be hundreds.
    pub fn is_single_file(&self) -> bool {
        self.result.case.format.is_single_file()
    }

    /// Why not all that the binary did could be seen, if that is so.
    pub fn blind_spot(&self) -> Option<String> {
        let observation = &self.result.observation;
        if observation.halt.is_some() && self.result.status != Status::Skipped {
            return self.result.first_failure();
        }
        if let Some(snapshots) = &observation.snapshots
            && snapshots.partial
        {
            return Some("it left too many files to look at".to_owned());
        }
        self.tree.iter().find_map(|(path, node)| match node {
            Node::Noted { sha256: None, .. } | Node::Unreadable { .. } => {
                Some(format!("{path} is {node}, and was not read"))
            }
            _ => None,
        })
    }

    pub fn exit(&self, step: usize) -> String {
        match self.steps().get(step) {
            Some(step) => step.ending(),
            None => "never ran".to_owned(),
        }
    }

    pub fn output(&self, step: usize, stream: Stream) -> Bytes {
        match self.steps().get(step) {
            Some(step) => self.normalizer.apply(&step.output[stream]),
            None => Bytes::default(),
        }
    }

    /// What all the steps printed to this stream.
    pub fn all_output(&self, stream: Stream) -> Bytes {
        let parts = self.steps().iter().map(|step| &step.output[stream]);
        self.normalizer.apply(&bstr::concat(parts).into())
    }

    pub fn snapshots(&self) -> Option<Snapshots> {
        let mut snapshots = self.result.observation.snapshots.clone()?;
        let initial = snapshots.initial.iter_mut().map(|(_, node)| node);
        let changes = snapshots.steps.iter_mut().flatten();
        for node in initial.chain(changes.filter_map(|change| change.node.as_mut())) {
            self.normalizer.apply_to_node(node);
        }
        Some(snapshots)
    }
}

/// Replaces the paths of one run with placeholders, the longest path first.
pub struct Normalizer(Vec<Replacement>);

struct Replacement {
    path: String,
    placeholder: &'static str,
}

impl Normalizer {
    pub fn new(programs: &[PathBuf], result: &CaseResult) -> Self {
        let tokens = &result.observation.tokens;
        let mut normalizer = Self(Vec::new());
        for token in [Token::GitUrl, Token::Root] {
            if let Some(value) = tokens.value(token) {
                normalizer.add(value, token.text());
            }
        }
        // A transcript runs one folder further down.
        let depth = match result.case.format {
            FormatId::Cram { .. } => 2,
            FormatId::Protocol2 | FormatId::Testscript => 1,
        };
        let above = Path::new(&tokens.root).ancestors().skip(1).take(depth);
        for (folder, placeholder) in above.zip(["<ROOT>/..", "<ROOT>/../.."]) {
            normalizer.add(folder, placeholder);
        }
        // Every binary's path on every side, since a case may name one of them itself.
        for program in programs {
            normalizer.add(program, "<BIN>");
        }
        normalizer
    }

    pub fn add(&mut self, path: impl AsRef<Path>, placeholder: &'static str) {
        let path = path.as_ref().to_string_lossy().into_owned();
        if path.len() > 1 {
            self.0.push(Replacement { path, placeholder });
            self.0.sort_by_key(|one| Reverse(one.path.len()));
        }
    }

    fn apply_to_node(&self, node: &mut Node) {
        if let Node::File { content: bytes, .. } | Node::Link { target: bytes } = node {
            *bytes = self.apply(bytes);
        }
    }

    fn apply(&self, bytes: &Bytes) -> Bytes {
        let mut bytes = bytes.clone();
        for Replacement { path, placeholder } in &self.0 {
            bytes = bytes.replace(path, placeholder);
        }
        bytes
    }
}
