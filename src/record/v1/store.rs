//! From the program's own types to those of version 1.

use std::path::Path;

use crate::record::{v1, v2};
use crate::{binary, case, corpus, disk, observation, run, verdict};

fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn list<'a, T, Stored: From<&'a T>>(items: &'a [T]) -> Vec<Stored> {
    items.iter().map(Stored::from).collect()
}

impl From<&run::RunInfo> for v1::RunInfo {
    fn from(info: &run::RunInfo) -> Self {
        Self {
            casebook: info.casebook.clone(),
            started: info.started,
            corpus: path_text(&info.corpus),
            binary: (&info.binary).into(),
            shard: info.shard.map(Into::into),
            selection: info.selection.clone(),
        }
    }
}

impl From<corpus::Shard> for v1::Shard {
    fn from(corpus::Shard { index, total }: corpus::Shard) -> Self {
        Self { index, total }
    }
}

impl v1::End {
    pub fn new(results: usize, completeness: &run::Completeness) -> Self {
        let parts = completeness.parts.iter().cloned().map(|part| v1::Part {
            selection: part.selection,
            shard: part.shard.into(),
            cases: part.cases,
            left_out: part.left_out,
        });
        Self {
            results,
            parts: parts.collect(),
            binary_changed: completeness.binary_changed,
        }
    }
}

impl From<&binary::Binary> for v1::Binary {
    fn from(binary: &binary::Binary) -> Self {
        Self {
            path: path_text(&binary.path),
            version: binary.version.clone(),
            sha256: binary.sha256.clone(),
        }
    }
}

impl From<&run::CaseResult> for v1::CaseResult {
    fn from(result: &run::CaseResult) -> Self {
        let case = v1::Case {
            name: result.case.name.clone(),
            format: v2::Format::of(result.case.format),
            files: (&result.case.files).into(),
        };
        Self {
            case,
            status: result.status.into(),
            known: result.known.clone(),
            flakiness: result.flakiness.map(Into::into),
            millis: result.millis,
            observation: (&result.observation).into(),
            outcomes: list(&result.outcomes),
            binary: result.binary.as_ref().map(Into::into),
        }
    }
}

impl From<run::Status> for v1::Status {
    fn from(status: run::Status) -> Self {
        match status {
            run::Status::Pass => Self::Pass,
            run::Status::Xfail => Self::Xfail,
            run::Status::Skipped | run::Status::NotRun => Self::Skipped,
            run::Status::Unfinished => Self::Unfinished,
            run::Status::Xpass => Self::Xpass,
            run::Status::Flaky => Self::Flaky,
            run::Status::Fail => Self::Fail,
        }
    }
}

impl From<run::Flakiness> for v1::Flakiness {
    fn from(run::Flakiness { failed, attempts }: run::Flakiness) -> Self {
        Self { failed, attempts }
    }
}

impl From<&observation::Observation> for v1::Observation {
    fn from(observation: &observation::Observation) -> Self {
        let tokens = observation.tokens.clone();
        let probes = observation.readings.iter().map(|(probe, node)| v1::Probe {
            path: (&probe.path).into(),
            question: match probe.kind {
                observation::ProbeKind::Content => v1::Question::Content,
                observation::ProbeKind::Presence => v1::Question::Presence,
            },
            reading: node.as_ref().map(Into::into),
        });
        Self {
            tokens: v1::Tokens {
                root: tokens.root,
                corpus_root: tokens.corpus_root,
                git_url: tokens.git_url,
                git_commit: tokens.git_commit,
            },
            steps: list(&observation.steps),
            checks: observation.checks.iter().map(Into::into).collect(),
            halt: observation.halt.as_ref().map(Into::into),
            probes: probes.collect(),
            listing: list(&observation.listing),
            history: observation.snapshots.as_ref().map(Into::into),
            env: observation.env.clone().into(),
            home: observation.home.as_ref().map(Into::into),
            kept: observation.kept.as_deref().map(path_text),
        }
    }
}

impl From<&observation::StepResult> for v1::Step {
    fn from(step: &observation::StepResult) -> Self {
        Self {
            exit: step.exit.as_ref().map(Into::into),
            output: v1::Output {
                stdout: (&step.output.stdout).into(),
                stderr: (&step.output.stderr).into(),
            },
            arrival: step.arrival.turns().iter().map(Into::into).collect(),
            late_bytes: Some(step.late_bytes).filter(|bytes| *bytes > 0),
            millis: step.millis,
            leaked: step.leaked,
        }
    }
}

impl From<&observation::Turn> for v1::Turn {
    fn from(turn: &observation::Turn) -> Self {
        Self {
            stream: turn.stream.into(),
            lines: turn.lines,
        }
    }
}

impl From<&observation::Exit> for v1::Exit {
    fn from(exit: &observation::Exit) -> Self {
        match exit {
            observation::Exit::Code(code) => Self::Code(*code),
            observation::Exit::Signal(name) => Self::Signal(name.clone()),
        }
    }
}

impl From<case::Stream> for v1::Stream {
    fn from(stream: case::Stream) -> Self {
        match stream {
            case::Stream::Stdout => Self::Stdout,
            case::Stream::Stderr => Self::Stderr,
        }
    }
}

impl From<&observation::Halt> for v1::Halt {
    fn from(halt: &observation::Halt) -> Self {
        use observation::Halt;
        match halt.clone() {
            Halt::Broken => Self::Broken,
            Halt::Setup { error } => Self::Setup { error },
            Halt::Fixture { error } => Self::Fixture { error },
            Halt::NotStarted { error } => Self::NotStarted { error },
            Halt::TimedOut { millis } => Self::TimedOut { millis },
            Halt::TooMuchOutput { stream, limit } => Self::TooMuchOutput {
                stream: stream.into(),
                limit,
            },
            Halt::Stopped => Self::Stopped,
            Halt::Lost { error } => Self::Lost { error },
            Halt::Cancelled => Self::Cancelled,
            Halt::NotRun => Self::Skipped,
            Halt::Skipped { reason } => Self::Added(v2::Halt::SkippedItself { reason }),
            Halt::ShellEnded { exit } => Self::Added(v2::Halt::ShellEnded {
                exit: (&exit).into(),
            }),
            Halt::OutOfStep => Self::Added(v2::Halt::OutOfStep),
            Halt::Script { error } => Self::Added(v2::Halt::Script { error }),
        }
    }
}

impl From<&observation::Snapshots> for v1::History {
    fn from(snapshots: &observation::Snapshots) -> Self {
        Self {
            initial: (&snapshots.initial).into(),
            steps: snapshots.steps.iter().map(|step| list(step)).collect(),
            partial: snapshots.partial,
        }
    }
}

impl From<&disk::Tree> for v1::Tree {
    fn from(tree: &disk::Tree) -> Self {
        let entries = tree.iter().map(|(path, node)| v1::Change {
            path: path.into(),
            node: Some(node.into()),
        });
        Self(entries.collect())
    }
}

impl From<&disk::Change> for v1::Change {
    fn from(change: &disk::Change) -> Self {
        Self {
            path: (&change.path).into(),
            node: change.node.as_ref().map(Into::into),
        }
    }
}

impl From<&disk::Node> for v1::Node {
    fn from(node: &disk::Node) -> Self {
        match node.clone() {
            disk::Node::Folder => Self::Folder,
            disk::Node::File { content, mode } => Self::File {
                content: v1::Bytes(content),
                mode,
            },
            disk::Node::Noted { size, sha256 } => Self::Noted { size, sha256 },
            disk::Node::Link { target } => Self::Link {
                target: v1::Bytes(target),
            },
            disk::Node::Special => Self::Special,
            disk::Node::Unreadable { error } => Self::Unreadable { error },
        }
    }
}

impl From<&verdict::Outcome> for v1::Outcome {
    fn from(outcome: &verdict::Outcome) -> Self {
        let at = outcome.expectation.at();
        Self {
            expectation: v1::Expectation {
                at: v1::Location {
                    file: (&at.file).into(),
                    line: at.line,
                },
                step: outcome.expectation.step(),
                rule: (&outcome.expectation.rule).into(),
            },
            holds: outcome.holds,
            actual: (&outcome.actual).into(),
        }
    }
}

impl From<&case::Rule> for v1::Rule {
    fn from(rule: &case::Rule) -> Self {
        match rule {
            case::Rule::ExitCode { code } => Self::ExitCode { code: *code },
            case::Rule::Output {
                stream,
                pattern,
                negated,
            } => Self::Output {
                stream: (*stream).into(),
                pattern: pattern.clone(),
                negated: *negated,
            },
            case::Rule::FileEquals { path, content } => Self::FileEquals {
                path: path.into(),
                content: content.into(),
            },
            case::Rule::FileMatches { path, pattern } => Self::FileMatches {
                path: path.into(),
                pattern: pattern.clone(),
            },
            case::Rule::FileExists { path } => Self::FileExists { path: path.into() },
            case::Rule::Absent { path } => Self::Absent { path: path.into() },
            case::Rule::Prints { lines, indent } => Self::Added(v2::Rule::Prints {
                lines: list(lines),
                indent: *indent,
            }),
            case::Rule::Succeeds { negated } => {
                Self::Added(v2::Rule::Succeeds { negated: *negated })
            }
            case::Rule::Asserts(assertion) => Self::Added(v2::Rule::Asserts(assertion.into())),
        }
    }
}

impl From<&verdict::Actual> for v1::Actual {
    fn from(actual: &verdict::Actual) -> Self {
        use verdict::Actual;
        match actual {
            Actual::Exit { step, exit } => Self::Exit {
                step: *step,
                exit: exit.into(),
            },
            Actual::NoExit => Self::NoExit,
            Actual::Match { span } => Self::Match { span: span.clone() },
            Actual::NoMatch => Self::NoMatch,
            Actual::Found { node } => Self::Found { node: node.into() },
            Actual::Missing => Self::Missing,
            Actual::Same => Self::Added(v2::Actual::Same),
            Actual::Different => Self::Added(v2::Actual::Different),
            Actual::Miscount {
                span,
                count,
                is_all,
            } => Self::Added(v2::Actual::Miscount {
                span: span.clone(),
                count: *count,
                is_all: *is_all,
            }),
            Actual::NoText { side, node } => Self::Added(v2::Actual::NoText {
                side: *side,
                node: node.as_ref().map(Into::into),
            }),
            Actual::Writable => Self::Added(v2::Actual::Writable),
            Actual::Waived => Self::Added(v2::Actual::Waived),
            Actual::Unjudged { error } => Self::Unjudged {
                error: error.clone(),
            },
        }
    }
}
