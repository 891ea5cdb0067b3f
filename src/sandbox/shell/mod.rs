//! Running the steps of a transcript, all in one shell.
//!
//! The shell reads them from a file, so that its stdin can be an empty pipe. Between two steps it
//! prints a mark, which tells where the output of the first one ends and what its exit code was.

mod gate;
mod marks;
mod pause;
mod settings;

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Instant;

use bstr::ByteSlice;

use self::gate::Gate;
use self::marks::{Mark, Marks, Piece};
use self::pause::Pause;
pub use self::settings::Shell;
use super::Situation;
use super::driver::{Activity, Ending, Listener, Stage};
use super::process::{Command, Input};
use crate::case::{Action, Case, Stream};
use crate::observation::{Exit, Halt, StepResult, Streams};
use crate::text::{Bytes, clip};

/// The exit code by which the shell asks for its case to be skipped.
const SKIP: Exit = Exit::Code(80);
const LONGEST_REASON: usize = 200;
/// The supervisor's number for the shell.
const PROCESS: usize = 0;

pub struct ShellRun<'a> {
    case: &'a Case,
    shell: &'a Shell,
    script: PathBuf,
    marks: Marks,
    /// Where the shell waits between two steps, if their files are to be looked at.
    gate: Option<Gate>,
    pause: Option<Pause>,
    /// How many marks the shell has printed.
    marks_seen: usize,
    /// Without a gate, it may have ended while some of its marks are still to be read.
    exit: Option<Exit>,
    steps: Vec<Started>,
}

struct Started {
    /// Its part of the shell's output.
    output: Range<usize>,
    exit: Option<Exit>,
    millis: u64,
}

impl<'a> ShellRun<'a> {
    /// Its own files go into `folder`, which it makes.
    pub fn new(
        case: &'a Case,
        shell: &'a Shell,
        folder: PathBuf,
        pauses: bool,
    ) -> Result<Self, Halt> {
        fs::create_dir(&folder)?;
        let run = Self {
            case,
            shell,
            // With the shell's name, `basename "$0"` is what it would be if the shell read stdin.
            script: folder.join(shell.program.file_name().unwrap_or("sh".as_ref())),
            marks: Marks::new(),
            gate: pauses.then(|| Gate::make(&folder)).flatten(),
            pause: None,
            marks_seen: 0,
            exit: None,
            steps: Vec::new(),
        };
        fs::write(&run.script, run.code())?;
        Ok(run)
    }

    /// One line stands before each step, as with cram, so the shell's messages number lines alike.
    fn code(&self) -> Vec<u8> {
        let mut code = b"exec 2>&1; ".to_vec();
        code.extend(self.pause.iter().flat_map(Pause::code_before_steps));
        code.extend(self.marks.line(0, None).bytes());
        let count = self.pause.as_ref().map_or(usize::MAX, |pause| pause.steps);
        for (step, number) in self.case.steps.iter().zip(1..=count) {
            if let Action::Shell { code: own } = &step.action {
                code.extend(own.iter());
            }
            let gate = self
                .gate
                .as_ref()
                .filter(|_| number < self.case.steps.len());
            code.extend(
                self.marks
                    .line(number, gate.map(|gate| gate.path(number)))
                    .bytes(),
            );
        }
        if let Some(pause) = &self.pause {
            code.extend(pause.code_after_steps(&self.marks.line(pause.steps + 1, None)));
        }
        code
    }

    /// Before the first step. The shell then lives on after this many, so no trap on its exit runs.
    pub fn pause_after(&mut self, steps: usize) -> Result<(), Halt> {
        let folder = self.script.with_file_name(".pause");
        self.pause = Some(Pause::new(self.case, steps, folder)?);
        self.gate = None;
        Ok(fs::write(&self.script, self.code())?)
    }

    /// Once the steps before the pause have run. The shell answers as if in one more step.
    pub fn situation(&mut self, stage: &mut Stage<'_>) -> Result<Situation, Halt> {
        self.run_step(stage, &mut |_| {})?;
        let pause = self.pause.as_ref().ok_or(Halt::OutOfStep)?;
        Ok(pause.situation(stage.env.process.clone())?)
    }

    pub fn run_step(&mut self, stage: &mut Stage<'_>, tell: Listener<'_>) -> Result<Ending, Halt> {
        let started = Instant::now();
        match &mut self.gate {
            _ if self.steps.is_empty() => self.start(stage)?,
            Some(gate) => gate.open(self.steps.len()),
            None => {}
        }
        let start = self.steps.last().map_or(0, |previous| previous.output.end);
        let mut step = Started {
            output: start..start,
            exit: None,
            millis: 0,
        };
        let ending = self.follow(&mut step, stage, tell);
        step.millis = started.elapsed().as_millis() as u64;
        self.steps.push(step);
        Ok(Ending {
            exit: ending?,
            ends_case: false,
        })
    }

    fn start(&self, stage: &mut Stage<'_>) -> Result<(), Halt> {
        let script = self.script.to_string_lossy().into_owned();
        stage.supervisor.start(&Command {
            program: &self.shell.program,
            arguments: &[&self.shell.arguments[..], &[script]].concat(),
            folder: &stage.root,
            env: &stage.env.process,
            input: Input::Pipe(Bytes::default()),
        })?;
        Ok(())
    }

    /// Reads up to the step's mark. The last step lasts until the shell ends, since a trap may
    /// still print or skip.
    fn follow(
        &mut self,
        step: &mut Started,
        stage: &mut Stage<'_>,
        tell: Listener<'_>,
    ) -> Result<Exit, Halt> {
        let is_last = self.pause.is_none() && self.steps.len() + 1 == self.case.steps.len();

        loop {
            let output = stage.supervisor.output(PROCESS, Stream::Stdout);
            let length = output.len();
            self.read_marks(step, output, tell)?;
            match (&step.exit, self.exit.clone()) {
                (Some(exit), _) if !is_last => return Ok(exit.clone()),
                (_, Some(exit)) => return self.after_exit(step, exit, output, is_last),
                (_, None) => self.exit = stage.supervisor.advance(PROCESS, &mut |_| {})?,
            }

            let is_quiet = stage.supervisor.output(PROCESS, Stream::Stdout).len() == length;
            if is_quiet && let Some(gate) = &mut self.gate {
                gate.release_straggler();
            }
        }
    }

    fn read_marks(
        &mut self,
        step: &mut Started,
        output: &[u8],
        tell: Listener<'_>,
    ) -> Result<(), Halt> {
        while step.exit.is_none()
            && let Some(piece) = self.marks.next_in(output, &mut step.output.end)
        {
            match piece {
                Piece::Output(bytes) => tell(Activity::Printed {
                    step: self.steps.len(),
                    stream: Stream::Stdout,
                    bytes,
                }),
                Piece::Mark(Some(Mark { number, code })) if number == self.marks_seen => {
                    self.marks_seen += 1;
                    step.exit = (number > 0).then_some(Exit::Code(code));
                }
                Piece::Mark(_) => return Err(Halt::OutOfStep),
            }
        }
        Ok(())
    }

    fn after_exit(
        &self,
        step: &mut Started,
        exit: Exit,
        output: &[u8],
        is_last: bool,
    ) -> Result<Exit, Halt> {
        let step_exit = step.exit.clone();
        step.exit.get_or_insert(exit.clone());
        match step_exit {
            _ if exit == SKIP => Err(self.skip(&output[step.output.start..])),
            Some(own) => Ok(own),
            None if is_last && exit == Exit::Code(0) => Ok(exit),
            None => Err(Halt::ShellEnded { exit }),
        }
    }

    /// A step that skips usually says why first.
    fn skip(&self, output: &[u8]) -> Halt {
        let output = self.marks.remove_from(output);
        let said = output
            .lines()
            .map(<[u8]>::trim_ascii)
            .rfind(|line| !line.is_empty());
        let at = self
            .case
            .steps
            .get(self.steps.len())
            .and_then(|step| step.at.as_ref());
        let reason = match (said, at.and_then(|at| at.line)) {
            (Some(line), _) => clip(&line.to_str_lossy(), LONGEST_REASON),
            (None, Some(line)) => format!("the command on line {line} {SKIP}"),
            (None, None) => format!("the shell {SKIP}"),
        };
        Halt::Skipped { reason }
    }

    /// Shares out what the shell printed. All that came late goes to the last step that started.
    pub fn results(&self, processes: &[StepResult]) -> Vec<StepResult> {
        let Some(shell) = processes.get(PROCESS) else {
            return Vec::new();
        };
        let all = &shell.output.stdout;
        let mut results = Vec::new();
        for (step, number) in self.steps.iter().zip(1..) {
            let is_last = number == self.steps.len();
            // Output that passed the limit has been cut.
            let rest = &all[step.output.start.min(all.len())..];
            let (own, late) = rest.split_at(step.output.len().min(rest.len()));
            let late = if is_last {
                self.cleaned(late)
            } else {
                Vec::new()
            };
            let early: &[u8] = if number == 1 {
                &shell.output.stderr
            } else {
                b""
            };
            let mut output = [early, &self.cleaned(own), &late].concat();
            let has_mark = self.marks.ends(own);
            let mut late_bytes = if has_mark { late.len() } else { 0 };
            // cram drops the last byte of all, taking it for the end of its own mark.
            let has_run_through = number == self.case.steps.len() && step.exit.is_some();
            if has_run_through && (!has_mark || late_bytes > 0) && output.ends_with(b"\n") {
                output.pop();
                late_bytes = late_bytes.saturating_sub(1);
            }
            results.push(StepResult {
                exit: step.exit.clone(),
                output: Streams {
                    stdout: output.into(),
                    stderr: Bytes::default(),
                },
                late_bytes,
                millis: step.millis,
                leaked: is_last && shell.leaked,
                ..StepResult::default()
            });
        }
        results
    }

    /// Without marks. A shell that reads a file starts its messages with that file's path, so its
    /// own is put back.
    fn cleaned(&self, output: &[u8]) -> Vec<u8> {
        let [script, shell] = [&self.script, &self.shell.program].map(|path| path.as_os_str());
        self.marks
            .remove_from(output)
            .replace(script.as_encoded_bytes(), shell.as_encoded_bytes())
    }
}
