//! The rules of supervision, the same on every system: limits, cancelling and background children.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::system::Family;
use super::{CancelToken, Command, Exit};
use crate::case::Stream;
use crate::observation::{Halt, StepResult, Streams};
use crate::sandbox::Activity;

/// For each stream, over all the steps of a case.
const OUTPUT_LIMIT: usize = 64 << 20;
/// Of a stream that passed its limit. The rest would only swell records and reports.
const KEPT_OF_FLOOD: usize = 1 << 20;
/// How long a finished step waits for a background child to let go of its output.
const PIPE_GRACE: Duration = Duration::from_secs(1);
/// How long a stopped process may wait for another to resume it.
const STOP_GRACE: Duration = Duration::from_secs(3);
/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(25);
/// A wait that overran by more than this was spent suspended, which is not the case's time.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// What the system says of the process that was started last.
pub enum State {
    Running,
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no stop signal"))]
    Stopped,
    Ended(Exit),
}

/// Runs the steps of one case, and owns every process that comes of them.
pub struct Supervisor<'a> {
    family: Family,
    cancel: &'a CancelToken,
    limit: Duration,
    spent: Duration,
    tidied: Instant,
    capture: Capture,
    steps: Vec<StepResult>,
}

#[derive(Default)]
struct Capture {
    steps: Vec<Streams<Vec<u8>>>,
    totals: Streams<usize>,
}

impl<'a> Supervisor<'a> {
    /// A process that mentions the folder `home` is taken to belong to this case.
    pub fn new(home: &Path, limit: Duration, cancel: &'a CancelToken) -> Self {
        Self {
            family: Family::new(home),
            cancel,
            limit,
            spent: Duration::ZERO,
            tidied: Instant::now(),
            capture: Capture::default(),
            steps: Vec::new(),
        }
    }

    pub fn run(
        &mut self,
        command: &Command<'_>,
        report: &mut dyn FnMut(Activity<'_>),
    ) -> Result<Exit, Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        if !self.steps.is_empty() {
            self.family.bury_the_dead();
        }
        let started = Instant::now();
        self.family
            .spawn(command)
            .map_err(|error| not_started(command, &error))?;
        self.capture.steps.push(Streams::default());
        let ended = self.watch(report);
        self.steps.push(StepResult {
            exit: ended.clone().ok(),
            millis: started.elapsed().as_millis() as u64,
            ..StepResult::default()
        });
        ended
    }

    fn watch(&mut self, report: &mut dyn FnMut(Activity<'_>)) -> Result<Exit, Halt> {
        let step = self.capture.steps.len() - 1;
        let mut stopped_for = Duration::ZERO;
        let exit = loop {
            let waited = self.wait(TICK.min(self.limit.saturating_sub(self.spent)), report)?;
            self.spent += waited;
            match self.family.state().map_err(lost)? {
                State::Ended(exit) => break exit,
                State::Stopped => stopped_for += waited,
                State::Running => stopped_for = Duration::ZERO,
            }
            if stopped_for >= STOP_GRACE.min(self.limit / 2) && !stopped_for.is_zero() {
                return Err(Halt::Stopped);
            } else if self.spent >= self.limit {
                return Err(Halt::TimedOut {
                    millis: self.limit.as_millis() as u64,
                });
            }
        };
        let mut lingered = Duration::ZERO;
        while self.family.holds_output(step) && lingered < PIPE_GRACE {
            lingered += self.wait(TICK, report)?;
        }
        Ok(exit)
    }

    /// Reads output for a moment, and gives how long that took.
    fn wait(
        &mut self,
        patience: Duration,
        report: &mut dyn FnMut(Activity<'_>),
    ) -> Result<Duration, Halt> {
        let started = Instant::now();
        self.read(patience, report)?;
        if self.tidied.elapsed() >= TICK {
            self.family.bury_the_dead();
            self.tidied = Instant::now();
        }
        if self.cancel.is_cancelled() {
            Err(Halt::Cancelled)
        } else {
            Ok(started.elapsed().min(LONGEST_WAIT))
        }
    }

    /// Whether anything happened.
    fn read(
        &mut self,
        patience: Duration,
        report: &mut dyn FnMut(Activity<'_>),
    ) -> Result<bool, Halt> {
        let Capture { steps, totals } = &mut self.capture;
        let active = self.family.read(patience, &mut |step, stream, bytes| {
            let room = OUTPUT_LIMIT.saturating_sub(totals[stream]);
            steps[step][stream].extend_from_slice(&bytes[..bytes.len().min(room)]);
            totals[stream] += bytes.len();
            report(Activity::Printed {
                step,
                stream,
                bytes,
            });
        });
        match Stream::BOTH
            .into_iter()
            .find(|stream| totals[*stream] > OUTPUT_LIMIT)
        {
            Some(stream) => Err(Halt::TooMuchOutput {
                stream,
                limit: OUTPUT_LIMIT as u64,
            }),
            None => active.map_err(lost),
        }
    }

    /// Kills whatever is left, and collects what that had printed.
    pub fn finish(
        &mut self,
        report: &mut dyn FnMut(Activity<'_>),
    ) -> (Vec<StepResult>, Option<Halt>) {
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.leaked = step.exit.is_some() && self.family.holds_output(index);
        }
        self.family.kill();
        let deadline = Instant::now() + PIPE_GRACE;
        let mut last_read = Ok(true);
        while last_read == Ok(true)
            && Instant::now() < deadline
            && (0..self.steps.len()).any(|step| self.family.holds_output(step))
        {
            last_read = self.read(TICK, report);
        }
        for stream in Stream::BOTH
            .into_iter()
            .filter(|stream| self.capture.totals[*stream] > OUTPUT_LIMIT)
        {
            for printed in self.capture.steps.iter_mut().map(|step| &mut step[stream]) {
                printed.truncate(KEPT_OF_FLOOD);
                printed.shrink_to_fit();
            }
        }
        let mut steps = std::mem::take(&mut self.steps);
        for (step, output) in steps.iter_mut().zip(&mut self.capture.steps) {
            step.output = Streams::from_fn(|stream| std::mem::take(&mut output[stream]).into());
        }
        (steps, last_read.err())
    }
}

fn lost(error: io::Error) -> Halt {
    Halt::Lost {
        error: error.to_string(),
    }
}

fn not_started(command: &Command<'_>, error: &io::Error) -> Halt {
    let error = if !command.folder.is_dir() {
        "an earlier step removed the working directory".to_owned()
    } else if error.kind() == io::ErrorKind::NotFound && command.program.exists() {
        format!(
            "{}: its interpreter or loader is missing",
            command.program.display()
        )
    } else {
        format!("{}: {error}", command.program.display())
    };
    Halt::NotStarted { error }
}
