//! Carrying out a script. It ends at the first line that goes wrong.

mod files;
mod look;
mod programs;
mod variables;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Instant;

use self::files::Files;
use self::programs::Background;
use super::driver::{Activity, Ending, Listener, Stage};
use super::{Definitions, Environment, Situation};
use crate::case::{
    Action, Case, Condition, Fact, Operation, Place, Rule, ScriptLine, Stream, Word,
};
use crate::observation::{Check, Exit, Halt, MOST_PROBED_BYTES, StepResult, Streams};
use crate::text::{Bytes, visible};

/// Says whether what a line found is what it wanted.
pub type Referee<'a> = &'a dyn Fn(&Rule, &Check) -> bool;

pub struct ScriptRun<'a> {
    case: &'a Case,
    folder: PathBuf,
    env: Environment,
    pub checks: BTreeMap<Place, Check>,
    /// What the next program reads.
    stdin: Bytes,
    latest: LatestOutput,
    background: Vec<Background>,
    steps: Vec<Started>,
    /// The first that has gone wrong.
    pub failed_line: Option<Place>,
    /// Whether what is in the background lives on after the last line.
    pub is_replay: bool,
    /// How many more bytes of files the checks may keep.
    budget: u64,
    /// How many bytes the variables have been replaced by.
    expanded: Cell<usize>,
}

/// What `stdout` and `stderr` stand for.
#[derive(Default)]
struct LatestOutput {
    step: Option<usize>,
    text: Streams<Bytes>,
}

#[derive(Default)]
struct Started {
    /// The supervisor's number for its program, which has the rest of its result.
    process: Option<usize>,
    result: StepResult,
}

/// What a line works with.
struct Turn<'t, 'a> {
    stage: &'t mut Stage<'a>,
    referee: Referee<'t>,
    tell: Listener<'t>,
}

/// Why a command did not do its work.
enum Trouble {
    /// It fails, as a program would that prints this to stderr.
    Fails(String),
    NotStarted(String),
    Halts(Halt),
}

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Self {
        Self::Halts(halt)
    }
}

impl Trouble {
    fn about(name: &str, cause: impl ToString) -> Self {
        Self::Fails(format!("{}: {}", visible(name), cause.to_string()))
    }
}

impl<'a> ScriptRun<'a> {
    pub fn new(case: &'a Case, stage: &Stage<'_>) -> Self {
        let mut env = stage.env.process.clone();
        // Each program gets its own, but the script has none.
        env.remove("PWD");
        Self {
            case,
            folder: stage.root.clone(),
            env,
            checks: BTreeMap::new(),
            stdin: Bytes::default(),
            latest: LatestOutput::default(),
            background: Vec::new(),
            steps: Vec::new(),

            failed_line: None,
            is_replay: false,
            budget: MOST_PROBED_BYTES,
            expanded: Cell::new(0),
        }
    }

    pub fn run_step(
        &mut self,
        stage: &mut Stage<'_>,
        referee: Referee<'_>,
        tell: Listener<'_>,
    ) -> Result<Ending, Halt> {
        let case = self.case;
        let Action::Script { lines } = &case.steps[self.steps.len()].action else {
            return Err(Halt::Broken);
        };
        let turn = &mut Turn {
            stage,
            referee,
            tell,
        };
        let started = Instant::now();
        self.steps.push(Started::default());
        let mut has_stopped = false;
        for line in lines {
            if self.has_failed() || has_stopped {
                break;
            }
            let stops = self.run_line(line, turn);
            self.check_expansion()?;
            has_stopped = stops?;
        }
        let result = &mut self.current().result;
        result.millis = started.elapsed().as_millis() as u64;
        let exit = result.exit.get_or_insert(Exit::Code(0)).clone();
        let is_at_end = has_stopped || self.steps.len() == case.steps.len();
        if is_at_end && !self.has_failed() && !self.is_replay {
            self.end_background(turn)?;
        }
        if has_stopped {
            self.waive_the_rest();
        }
        Ok(Ending {
            exit,
            ends_case: self.has_failed() || has_stopped,
        })
    }

    /// Returns whether the line stops the script on purpose.
    fn run_line(&mut self, line: &ScriptLine, turn: &mut Turn<'_, '_>) -> Result<bool, Halt> {
        if !line
            .conditions
            .iter()
            .all(|condition| self.holds(condition))
        {
            self.checks.insert(line.place.clone(), Check::Waived);
            return Ok(false);
        }
        let started = Instant::now();
        let spent_before = turn.stage.supervisor.time_spent();
        let check = match self.perform(line, turn) {
            Ok(check) => check,
            Err(Trouble::Halts(halt)) => return Err(halt),
            Err(Trouble::Fails(message)) => Some(self.fails_with(Exit::Code(1), &message, turn)),
            Err(Trouble::NotStarted(message)) => {
                Some(self.fails_with(Exit::NOT_FOUND, &message, turn))
            }
        };
        if let Some(check) = check {
            self.note(&line.place, check, turn);
        }
        // Only waiting for a program has been counted so far.
        if turn.stage.supervisor.time_spent() == spent_before {
            turn.stage.supervisor.spend(started.elapsed())?;
        }
        Ok(line.operation == Operation::Stop)
    }

    /// `None` for a program in the background, whose exit is not known yet.
    fn perform(
        &mut self,
        line: &ScriptLine,
        turn: &mut Turn<'_, '_>,
    ) -> Result<Option<Check>, Trouble> {
        match &line.operation {
            Operation::Check(assertion) => return Ok(Some(self.look(assertion, &turn.stage.root))),
            Operation::Exec {
                program,
                arguments,
                background,
            } => return self.exec(&line.place, program, arguments, background.as_deref(), turn),
            Operation::Wait(name) => self.wait(name.as_ref(), turn)?,
            Operation::Kill { name, signal } => self.kill(name.as_ref(), *signal, turn)?,
            Operation::Cd(folder) => self.cd(&self.expand(folder))?,
            Operation::Env(settings) => self.set_or_show(settings, turn),
            Operation::Stdin(name) => self.stdin = self.read(&self.expand(name))?,
            Operation::Change(change) => Files::new(self, &turn.stage.home).change(change)?,
            Operation::Skip(reason) => self.skip(line, reason.as_ref(), turn)?,
            Operation::Stop => {}
        }
        Ok(Some(self.ends_with(Exit::Code(0))))
    }

    fn has_failed(&self) -> bool {
        self.failed_line.is_some()
    }

    fn current(&mut self) -> &mut Started {
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    fn ends_with(&mut self, exit: Exit) -> Check {
        self.current().result.exit = Some(exit.clone());
        Check::Ended(exit)
    }

    fn fails_with(&mut self, exit: Exit, message: &str, turn: &mut Turn<'_, '_>) -> Check {
        self.print(Stream::Stderr, format!("{message}\n").as_bytes(), turn);
        self.ends_with(exit)
    }

    /// Keeps what a line found, and has it judged, since the script goes on only if it is right.
    fn note(&mut self, place: &Place, check: Check, turn: &Turn<'_, '_>) {
        let expectation = self.case.expectation_at(place);
        if !expectation.is_some_and(|one| (turn.referee)(&one.rule, &check)) {
            self.failed_line.get_or_insert_with(|| place.clone());
        }
        self.checks.insert(place.clone(), check);
    }

    fn waive_the_rest(&mut self) {
        for expectation in &self.case.expectations {
            let place = expectation.place.clone();
            self.checks.entry(place).or_insert(Check::Waived);
        }
    }

    /// Adds to the output of a command that is built in.
    fn print(&mut self, stream: Stream, bytes: &[u8], turn: &mut Turn<'_, '_>) {
        let output = &mut self.current().result.output[stream];
        *output = [output, bytes].concat().into();
        (turn.tell)(Activity::Printed {
            step: self.steps.len() - 1,
            stream,
            bytes,
        });
    }

    /// Go takes `..` out of a relative path as text, and does not ask where a link leads.
    fn path_of(&self, name: &str) -> PathBuf {
        let path = Path::new(name);
        if path.is_absolute() {
            return path.to_owned();
        }
        let mut joined = self.folder.clone();
        for component in path.components() {
            match component {
                Component::ParentDir => drop(joined.pop()),
                Component::CurDir => {}
                name => joined.push(name),
            }
        }
        joined
    }

    fn holds(&self, condition: &Condition) -> bool {
        let is_true = match &condition.fact {
            Fact::Fixed(is_true) => *is_true,
            Fact::OnPath(program) => self.find_program(&self.expand(program)).is_some(),
        };
        is_true != condition.negated
    }

    fn cd(&mut self, name: &str) -> Result<(), Trouble> {
        let folder = self.path_of(name);
        let metadata = folder.metadata();
        if !metadata
            .map_err(|error| Trouble::about(name, error))?
            .is_dir()
        {
            return Err(Trouble::about(name, io::ErrorKind::NotADirectory));
        }
        self.folder = folder;
        Ok(())
    }

    /// A background program that has gone wrong still fails the script.
    fn skip(
        &mut self,
        line: &ScriptLine,
        reason: Option<&Word>,
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), Halt> {
        self.end_background(turn)?;
        if self.has_failed() {
            return Ok(());
        }
        self.ends_with(Exit::Code(0));
        let number = line.place.at.line.unwrap_or_default();
        let reason = reason
            .map(|word| self.expand(word))
            .filter(|text| !text.is_empty());
        let reason = reason.unwrap_or_else(|| format!("line {number} says `{}`", line.text));
        Err(Halt::Skipped { reason })
    }

    pub fn situation(&self) -> Situation {
        Situation {
            folder: self.folder.clone(),
            env: self.env.clone(),
            stdin: self.stdin.clone(),
            definitions: Definitions::default(),
        }
    }

    pub fn results(&self, processes: &[StepResult]) -> Vec<StepResult> {
        let result_of = |step: &Started| match step.process.and_then(|one| processes.get(one)) {
            Some(process) => process.clone(),
            None => step.result.clone(),
        };
        self.steps.iter().map(result_of).collect()
    }
}
