//! From the types of version 1 to the program's own.

use std::sync::{Arc, OnceLock};

use crate::case::{self, FormatId, Place, Scope};
use crate::record::{v1, v2};
use crate::{binary, corpus, disk, format, observation, run, verdict};

fn list<Stored, T: From<Stored>>(items: Vec<Stored>) -> Vec<T> {
    items.into_iter().map(T::from).collect()
}

impl From<v1::RunInfo> for run::RunInfo {
    fn from(info: v1::RunInfo) -> Self {
        Self {
            casebook: info.casebook,
            started: info.started,
            corpus: info.corpus.into(),
            binary: info.binary.into(),
            shard: info.shard.map(Into::into),
            selection: info.selection,
        }
    }
}

impl From<v1::Shard> for corpus::Shard {
    fn from(v1::Shard { index, total }: v1::Shard) -> Self {
        Self { index, total }
    }
}

impl v1::End {
    /// `names` are those of the record's results.
    pub fn completeness<'a>(
        self,
        info: &run::RunInfo,
        names: impl Iterator<Item = &'a String>,
    ) -> run::Completeness {
        let parts = self.parts.into_iter().map(|part| run::ShardCases {
            selection: part.selection,
            shard: part.shard.into(),
            cases: part.cases,
            left_out: part.left_out,
        });
        let mut parts: Vec<run::ShardCases> = parts.collect();
        if let Some(shard) = info.shard
            && parts.is_empty()
        {
            parts.push(run::ShardCases {
                selection: info.selection.clone(),
                shard,
                cases: names.cloned().collect(),
                left_out: None,
            });
        }
        run::Completeness {
            parts,
            binary_changed: self.binary_changed,
        }
    }
}

impl From<v1::Binary> for binary::Binary {
    fn from(binary: v1::Binary) -> Self {
        Self {
            path: binary.path.into(),
            wrapper: None,
            version: binary.version,
            sha256: binary.sha256,
            stamp: None,
        }
    }
}

impl From<v1::CaseResult> for run::CaseResult {
    fn from(result: v1::CaseResult) -> Self {
        let v1::Case {
            name,
            format,
            files,
        } = result.case;
        let format = format.map_or(FormatId::Protocol2, Into::into);
        let status = match (result.status, &result.observation.halt) {
            (v1::Status::Skipped, Some(v1::Halt::Added(v2::Halt::SkippedItself { .. }))) => {
                run::Status::Skipped
            }
            (status, _) => status.into(),
        };
        Self {
            case: Arc::new(format::get(format).parse(name, files.into())),
            status,
            known: result.known,
            flakiness: result
                .flakiness
                .map(|v1::Flakiness { failed, attempts }| run::Flakiness { failed, attempts }),
            millis: result.millis,
            observation: result.observation.into(),
            outcomes: outcomes(result.outcomes),
            binary: result.binary.map(Into::into),
            cached_evidence: OnceLock::new(),
        }
    }
}

impl From<v1::Status> for run::Status {
    fn from(status: v1::Status) -> Self {
        match status {
            v1::Status::Pass => Self::Pass,
            v1::Status::Xfail => Self::Xfail,
            v1::Status::Skipped => Self::NotRun,
            v1::Status::Unfinished => Self::Unfinished,
            v1::Status::Xpass => Self::Xpass,
            v1::Status::Flaky => Self::Flaky,
            v1::Status::Fail => Self::Fail,
        }
    }
}

impl From<v1::Observation> for observation::Observation {
    fn from(stored: v1::Observation) -> Self {
        let readings = stored.probes.into_iter().map(|stored| {
            let probe = observation::Probe {
                scope: Scope::Run,
                path: stored.path.into(),
                kind: match stored.question {
                    v1::Question::Content => observation::ProbeKind::Content,
                    v1::Question::Presence => observation::ProbeKind::Presence,
                },
            };
            (probe, stored.reading.map(Into::into))
        });
        let steps: Vec<observation::StepResult> = list(stored.steps);
        let checks = stored.checks.into_iter().map(|check| check.load(&steps));
        Self {
            checks: checks.collect(),
            tokens: case::Tokens {
                root: stored.tokens.root,
                corpus_root: stored.tokens.corpus_root,
                git_url: stored.tokens.git_url,
                git_commit: stored.tokens.git_commit,
            },
            steps,
            halt: stored.halt.map(Into::into),
            readings: readings.collect(),
            listing: list(stored.listing),
            snapshots: stored.history.map(Into::into),
            env: stored.env.into(),
            home: stored.home.map(Into::into),
            kept: stored.kept.map(Into::into),
        }
    }
}

impl From<v1::Step> for observation::StepResult {
    fn from(step: v1::Step) -> Self {
        Self {
            exit: step.exit.map(Into::into),
            output: observation::Streams {
                stdout: step.output.stdout.0,
                stderr: step.output.stderr.0,
            },
            arrival: observation::Arrival::new(list(step.arrival)),
            late_bytes: step.late_bytes.unwrap_or(0),
            millis: step.millis,
            leaked: step.leaked,
        }
    }
}

impl From<v1::Turn> for observation::Turn {
    fn from(turn: v1::Turn) -> Self {
        Self {
            stream: turn.stream.into(),
            lines: turn.lines,
        }
    }
}

impl From<v1::Exit> for observation::Exit {
    fn from(exit: v1::Exit) -> Self {
        match exit {
            v1::Exit::Code(code) => Self::Code(code),
            v1::Exit::Signal(name) => Self::Signal(name),
        }
    }
}

impl From<v1::Stream> for case::Stream {
    fn from(stream: v1::Stream) -> Self {
        match stream {
            v1::Stream::Stdout => Self::Stdout,
            v1::Stream::Stderr => Self::Stderr,
        }
    }
}

impl From<v1::Halt> for observation::Halt {
    fn from(halt: v1::Halt) -> Self {
        match halt {
            v1::Halt::Broken => Self::Broken,
            v1::Halt::Setup { error } => Self::Setup { error },
            v1::Halt::Fixture { error } => Self::Fixture { error },
            v1::Halt::NotStarted { error } => Self::NotStarted { error },
            v1::Halt::TimedOut { millis } => Self::TimedOut { millis },
            v1::Halt::TooMuchOutput { stream, limit } => Self::TooMuchOutput {
                stream: stream.into(),
                limit,
            },
            v1::Halt::Stopped => Self::Stopped,
            v1::Halt::Lost { error } => Self::Lost { error },
            v1::Halt::Cancelled => Self::Cancelled,
            v1::Halt::Skipped => Self::NotRun,
            v1::Halt::Added(halt) => halt.into(),
        }
    }
}

impl From<v1::History> for observation::Snapshots {
    fn from(history: v1::History) -> Self {
        Self {
            initial: history.initial.into(),
            steps: history.steps.into_iter().map(list).collect(),
            partial: history.partial,
        }
    }
}

impl From<v1::Tree> for disk::Tree {
    fn from(stored: v1::Tree) -> Self {
        let mut tree = Self::default();
        tree.apply(&list(stored.0));
        tree
    }
}

impl From<v1::Change> for disk::Change {
    fn from(change: v1::Change) -> Self {
        Self {
            path: change.path.into(),
            node: change.node.map(Into::into),
        }
    }
}

impl From<v1::Node> for disk::Node {
    fn from(node: v1::Node) -> Self {
        match node {
            v1::Node::Folder => Self::Folder,
            v1::Node::File { content, mode } => Self::File {
                content: content.0,
                mode,
            },
            v1::Node::Noted { size, sha256 } => Self::Noted { size, sha256 },
            v1::Node::Link { target } => Self::Link { target: target.0 },
            v1::Node::Special => Self::Special,
            v1::Node::Unreadable { error } => Self::Unreadable { error },
        }
    }
}

/// Outcomes are stored in the order of their expectations, which gives each its place.
fn outcomes(stored: Vec<v1::Outcome>) -> Vec<verdict::Outcome> {
    let mut outcomes: Vec<verdict::Outcome> = Vec::new();
    for outcome in stored {
        let v1::Expectation { at, step, rule } = outcome.expectation;
        let at = case::Location {
            file: at.file.into(),
            line: at.line,
        };
        let previous = outcomes.last().map(|last| &last.expectation.place);
        outcomes.push(verdict::Outcome {
            expectation: case::Expectation {
                place: Place::after(previous, at),
                scope: step.map_or(Scope::Run, Scope::Step),
                rule: rule.into(),
            },
            holds: outcome.holds,
            actual: outcome.actual.into(),
        });
    }
    outcomes
}

impl From<v1::Rule> for case::Rule {
    fn from(rule: v1::Rule) -> Self {
        match rule {
            v1::Rule::ExitCode { code } => Self::ExitCode { code },
            v1::Rule::Output {
                stream,
                pattern,
                negated,
            } => Self::Output {
                stream: stream.into(),
                pattern,
                negated,
            },
            v1::Rule::FileEquals { path, content } => Self::FileEquals {
                path: path.into(),
                content: content.0,
            },
            v1::Rule::FileMatches { path, pattern } => Self::FileMatches {
                path: path.into(),
                pattern,
            },
            v1::Rule::FileExists { path } => Self::FileExists { path: path.into() },
            v1::Rule::Absent { path } => Self::Absent { path: path.into() },
            v1::Rule::Added(rule) => rule.into(),
        }
    }
}

impl From<v1::Actual> for verdict::Actual {
    fn from(actual: v1::Actual) -> Self {
        match actual {
            v1::Actual::Exit { step, exit } => Self::Exit {
                step,
                exit: exit.into(),
            },
            v1::Actual::NoExit => Self::NoExit,
            v1::Actual::Match { span } => Self::Match { span },
            v1::Actual::NoMatch => Self::NoMatch,
            v1::Actual::Found { node } => Self::Found { node: node.into() },
            v1::Actual::Missing => Self::Missing,
            v1::Actual::Unjudged { error } => Self::Unjudged { error },
            v1::Actual::Added(actual) => actual.into(),
        }
    }
}
