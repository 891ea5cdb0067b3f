//! One binary's result, made fit to set beside another's.

use std::path::Path;

use crate::case::{Stream, Token};
use crate::disk::{Node, Tree};
use crate::observation::StepResult;
use crate::run::{CaseResult, Plan};
use crate::text::Bytes;

/// One binary's result, with everything taken out that is only about where it ran.
pub struct Side<'a> {
    result: &'a CaseResult,
    places: Vec<(String, &'static str)>,
    pub tree: Tree,
}

impl<'a> Side<'a> {
    pub fn new(plan: &Plan, result: &'a CaseResult) -> Self {
        let tokens = &result.observation.tokens;
        let mut places: Vec<(String, &str)> = tokens
            .git_url
            .iter()
            .map(|url| (url.clone(), Token::GitUrl.text()))
            .collect();
        places.push((tokens.root.clone(), Token::Root.text()));
        places.extend(
            Path::new(&tokens.root)
                .parent()
                .map(|sandbox| (sandbox.to_string_lossy().into_owned(), "<ROOT>/..")),
        );
        // Every binary's path on every side, since a case may name one of them itself.
        places.extend(
            plan.targets
                .iter()
                .map(|target| (target.binary.path.to_string_lossy().into_owned(), "<BIN>")),
        );
        places.sort_by_key(|(place, _)| std::cmp::Reverse(place.len()));
        places.retain(|(place, _)| place.len() > 1);
        let mut side = Self {
            result,
            places,
            tree: Tree::default(),
        };
        let last = result.observation.last_tree();
        let normalized = |node: &Node| match node {
            Node::File { content, mode } => Node::File {
                content: side.normalize(content),
                mode: *mode,
            },
            Node::Link { target } => Node::Link {
                target: side.normalize(target),
            },
            other => other.clone(),
        };
        side.tree = last
            .iter()
            .filter(|(path, _)| !path.is_git_internal())
            .map(|(path, node)| (path.clone(), normalized(node)))
            .collect();
        side
    }

    fn normalize(&self, bytes: &Bytes) -> Bytes {
        self.places
            .iter()
            .fold(bytes.clone(), |bytes, (place, token)| {
                bytes.replace(place, token)
            })
    }

    pub fn steps(&self) -> &[StepResult] {
        &self.result.observation.steps
    }

    pub fn verdict(&self) -> String {
        let passes = if self.result.status.held() {
            "passes"
        } else {
            "fails"
        };
        self.result
            .observation
            .halt
            .as_ref()
            .map_or(passes.to_owned(), |halt| format!("fails: {halt}"))
    }

    pub fn blind_spot(&self) -> Option<String> {
        let observation = &self.result.observation;
        let unread = self.tree.iter().find(|(_, node)| {
            matches!(
                node,
                Node::Noted { sha256: None, .. } | Node::Unreadable { .. }
            )
        });
        match (&observation.halt, &observation.history, unread) {
            (Some(_), ..) => self.result.cause(),
            (_, Some(history), _) if history.partial => {
                Some("it left too many files to look at".to_owned())
            }
            (.., unread) => {
                unread.map(|(path, node)| format!("{path} is {node}, and was not read"))
            }
        }
    }

    pub fn exit(&self, step: usize) -> String {
        self.steps()
            .get(step)
            .map_or("never ran".to_owned(), StepResult::ending)
    }

    pub fn output(&self, step: usize, stream: Stream) -> Bytes {
        self.steps()
            .get(step)
            .map(|step| self.normalize(&step.output[stream]))
            .unwrap_or_default()
    }
}
