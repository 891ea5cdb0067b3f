//! One binary's result, with everything taken out that is only about where it ran.

use std::cmp::Reverse;
use std::path::Path;

use crate::case::{Stream, Token, Tokens, is_git_internal};
use crate::disk::{Node, Tree};
use crate::observation::StepResult;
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
        let normalizer = Normalizer::new(plan, &result.observation.tokens);
        let last_tree = result.observation.last_tree();
        let mut tree = last_tree.filtered(|path| !is_git_internal(path));
        for (_, node) in tree.iter_mut() {
            if let Node::File { content: bytes, .. } | Node::Link { target: bytes } = node {
                *bytes = normalizer.apply(bytes);
            }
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
            return self.result.cause();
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
}

/// Replaces the paths of one run with placeholders, the longest path first.
struct Normalizer(Vec<Replacement>);

struct Replacement {
    path: String,
    placeholder: &'static str,
}

impl Normalizer {
    fn new(plan: &Plan, tokens: &Tokens) -> Self {
        let mut replacements = Vec::new();
        let mut add = |path: &Path, placeholder| {
            let path = path.to_string_lossy().into_owned();
            if path.len() > 1 {
                replacements.push(Replacement { path, placeholder });
            }
        };
        for token in [Token::GitUrl, Token::Root] {
            if let Some(value) = tokens.value(token) {
                add(Path::new(value), token.text());
            }
        }
        if let Some(workspace) = Path::new(&tokens.root).parent() {
            add(workspace, "<ROOT>/..");
        }
        // Every binary's path on every side, since a case may name one of them itself.
        for target in plan.targets() {
            add(&target.binary.path, "<BIN>");
        }
        replacements.sort_by_key(|replacement| Reverse(replacement.path.len()));
        Self(replacements)
    }

    fn apply(&self, bytes: &Bytes) -> Bytes {
        let mut bytes = bytes.clone();
        for Replacement { path, placeholder } in &self.0 {
            bytes = bytes.replace(path, placeholder);
        }
        bytes
    }
}
