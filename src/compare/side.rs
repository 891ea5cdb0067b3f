//! One binary's result, with everything taken out that is only about where it ran.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::case::{Stream, Token, Tokens, is_git_internal};
use crate::disk::{Node, Tree};
use crate::observation::{Snapshots, StepResult};
use crate::run::{CaseResult, Plan};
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
        let normalizer = Normalizer::new(&programs, &result.observation.tokens);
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
        match &self.result.observation.halt {
            Some(halt) => format!("fails: {halt}"),
            None if self.result.status.held() => "passes".to_owned(),
            None => "fails".to_owned(),
        }
    }

    /// Why not all that the binary did could be seen, if that is so.
    pub fn blind_spot(&self) -> Option<String> {
        let observation = &self.result.observation;
        if observation.halt.is_some() {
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
    pub fn new(programs: &[PathBuf], tokens: &Tokens) -> Self {
        let mut normalizer = Self(Vec::new());
        for token in [Token::GitUrl, Token::Root] {
            if let Some(value) = tokens.value(token) {
                normalizer.add(value, token.text());
            }
        }
        if let Some(workspace) = Path::new(&tokens.root).parent() {
            normalizer.add(workspace, "<ROOT>/..");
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
