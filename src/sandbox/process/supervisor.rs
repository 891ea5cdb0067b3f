//! The rules of supervision on every system: limits, cancelling and background children.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::system::ProcessTree;
use super::{CancelToken, Command, Exit};
use crate::case::Stream;
use crate::observation::{Arrival, ArrivalRecorder, Halt, StepResult, Streams};
use crate::sandbox::Activity;

/// For each stream, over all the steps of a case.
const OUTPUT_LIMIT: usize = 64 << 20;
/// How much each step keeps of a stream that passed the limit. More would only swell records.
const KEPT_AFTER_OVERFLOW: usize = 1 << 20;
/// How long a finished step waits for a background child to close its output.
const PIPE_GRACE: Duration = Duration::from_secs(1);
/// How long a stopped process may wait for another to resume it.
const STOP_GRACE: Duration = Duration::from_secs(3);
/// How long processes have between SIGTERM and SIGKILL.
const TERM_GRACE: Duration = Duration::from_secs(2);
/// The same after a cancellation, when a person is waiting.
const CANCEL_GRACE: Duration = Duration::from_millis(500);
/// The same when another run is waiting.
const URGENT_GRACE: Duration = Duration::from_millis(50);
/// The longest wait between checks for the end of processes that were sent SIGTERM.
const TERM_POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The longest wait between checks, and so how soon a cancellation is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// The most that one wait counts towards the time limit. If it took longer, Casebook was suspended,
/// which is not the case's fault.
const MAX_COUNTED_WAIT: Duration = Duration::from_millis(500);

/// What the system says of the process that was started last.
pub enum State {
    Running,
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no stop signal"))]
    Stopped,
    Ended(Exit),
}

/// Runs the steps of one case, and owns every process that they start.
pub struct Supervisor<'a> {
    processes: ProcessTree,
    cancel: &'a CancelToken,
    time_limit: Duration,
    time_spent: Duration,
    last_reaped: Instant,
    capture: Capture,
    /// The steps so far. Their output is added at the end, as a background child may still print.
    steps: Vec<StepResult>,
}

impl<'a> Supervisor<'a> {
    /// `time_limit` is for all the steps together. An orphan that has the folder `home` in its
    /// working directory or its environment is taken to belong to this case.
    pub fn new(home: &Path, time_limit: Duration, cancel: &'a CancelToken) -> Self {
        Self {
            processes: ProcessTree::new(home),
            cancel,
            time_limit,
            time_spent: Duration::ZERO,
            last_reaped: Instant::now(),
            capture: Capture::default(),
            steps: Vec::new(),
        }
    }

    /// Runs one step. Its background children live on until [`finish`](Self::finish).
    pub fn run(
        &mut self,
        command: &Command<'_>,
        listener: &mut dyn FnMut(Activity<'_>),
    ) -> Result<Exit, Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        if !self.steps.is_empty() {
            self.processes.reap_exited();
        }
        let started = Instant::now();
        self.processes
            .spawn(command)
            .map_err(|error| not_started(command, &error))?;
        self.capture.start_step();
        let own_ending = self.wait_for_exit(listener);
        let exit = own_ending.clone().ok();
        let ending = own_ending.and_then(|exit| self.wait_for_pipes(listener).map(|()| exit));
        self.steps.push(StepResult {
            exit,
            millis: started.elapsed().as_millis() as u64,
            ..StepResult::default()
        });
        if let Err(Halt::TimedOut { .. } | Halt::Stopped | Halt::Cancelled) = ending {
            self.terminate(listener);
        }
        ending
    }

    fn wait_for_exit(&mut self, listener: &mut dyn FnMut(Activity<'_>)) -> Result<Exit, Halt> {
        // Under a short time limit, a stopped process should still be reported as stopped.
        let stop_grace = STOP_GRACE.min(self.time_limit / 2);
        let mut stopped_for = Duration::ZERO;
        loop {
            let waited = self.poll(listener)?;
            match self.processes.state().map_err(lost)? {
                State::Ended(exit) => return Ok(exit),
                State::Stopped => stopped_for += waited,
                State::Running => stopped_for = Duration::ZERO,
            }
            if !stopped_for.is_zero() && stopped_for >= stop_grace {
                return Err(Halt::Stopped);
            }
            self.check_time_limit()?;
        }
    }

    /// Waits a little for the background children of the step that has just exited.
    fn wait_for_pipes(&mut self, listener: &mut dyn FnMut(Activity<'_>)) -> Result<(), Halt> {
        let step = self.steps.len();
        let mut waited = Duration::ZERO;
        while self.processes.has_open_pipes(step) {
            self.check_time_limit()?;
            if waited >= PIPE_GRACE {
                break;
            }
            waited += self.poll(listener)?;
        }
        Ok(())
    }

    fn check_time_limit(&self) -> Result<(), Halt> {
        if self.time_spent < self.time_limit {
            return Ok(());
        }
        Err(Halt::TimedOut {
            millis: self.time_limit.as_millis() as u64,
        })
    }

    /// Asks every process to end, and keeps what they print while they do. How they end changes
    /// nothing, since the case has halted already.
    fn terminate(&mut self, listener: &mut dyn FnMut(Activity<'_>)) {
        self.note_leaks();
        self.processes.terminate();
        let started = Instant::now();
        while self.processes.is_terminating() {
            let grace = if self.cancel.is_urgent() {
                URGENT_GRACE
            } else if self.cancel.is_cancelled() {
                CANCEL_GRACE
            } else {
                TERM_GRACE
            };
            let is_overdue = started.elapsed() >= grace;
            if is_overdue || self.read_output(TERM_POLL_INTERVAL, listener).is_err() {
                return;
            }
        }
    }

    /// Call this before processes are ended, which closes their pipes.
    fn note_leaks(&mut self) {
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.leaked |= step.exit.is_some() && self.processes.has_open_pipes(index);
        }
    }

    /// One round of waiting: reads output, reaps, and checks for a cancellation.
    /// Returns how long it took, which counts towards the time limit.
    fn poll(&mut self, listener: &mut dyn FnMut(Activity<'_>)) -> Result<Duration, Halt> {
        let started = Instant::now();
        let time_left = self.time_limit.saturating_sub(self.time_spent);
        self.read_output(POLL_INTERVAL.min(time_left), listener)?;
        if self.last_reaped.elapsed() >= POLL_INTERVAL {
            self.processes.reap_exited();
            self.last_reaped = Instant::now();
        }
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        let waited = started.elapsed().min(MAX_COUNTED_WAIT);
        self.time_spent += waited;
        Ok(waited)
    }

    /// Returns false if nothing happened before the timeout.
    fn read_output(
        &mut self,
        timeout: Duration,
        listener: &mut dyn FnMut(Activity<'_>),
    ) -> Result<bool, Halt> {
        let had_event = self.processes.read(timeout, &mut |step, stream, bytes| {
            self.capture.append(step, stream, bytes);
            listener(Activity::Printed {
                step,
                stream,
                bytes,
            });
        });
        for stream in Stream::BOTH {
            if self.capture.has_overflowed(stream) {
                return Err(Halt::TooMuchOutput {
                    stream,
                    limit: OUTPUT_LIMIT as u64,
                });
            }
        }
        had_event.map_err(lost)
    }

    /// Kills every process that is left. Returns the steps with their output, and the reason if the
    /// last of that output could not be read.
    pub fn finish(
        &mut self,
        listener: &mut dyn FnMut(Activity<'_>),
    ) -> (Vec<StepResult>, Option<Halt>) {
        self.note_leaks();
        self.processes.kill();
        let halt = self.drain_pipes(listener).err();
        let mut steps = std::mem::take(&mut self.steps);
        for (index, step) in steps.iter_mut().enumerate() {
            step.output = Streams::from_fn(|stream| self.capture.take(index, stream).into());
            step.arrival = self.capture.take_arrival(index);
        }
        (steps, halt)
    }

    /// Reads what the killed processes left in their pipes.
    fn drain_pipes(&mut self, listener: &mut dyn FnMut(Activity<'_>)) -> Result<(), Halt> {
        let deadline = Instant::now() + PIPE_GRACE;
        while Instant::now() < deadline && self.has_any_open_pipe() {
            let had_event = self.read_output(POLL_INTERVAL, listener)?;
            if !had_event {
                break;
            }
        }
        Ok(())
    }

    fn has_any_open_pipe(&self) -> bool {
        (0..self.steps.len()).any(|step| self.processes.has_open_pipes(step))
    }
}

/// What the steps have printed, up to the limit.
#[derive(Default)]
struct Capture {
    steps: Vec<Streams<Vec<u8>>>,
    arrivals: Vec<ArrivalRecorder>,
    /// How many bytes were printed, including those past the limit.
    totals: Streams<usize>,
}

impl Capture {
    fn start_step(&mut self) {
        self.steps.push(Streams::default());
        self.arrivals.push(ArrivalRecorder::default());
    }

    fn append(&mut self, step: usize, stream: Stream, bytes: &[u8]) {
        let room = OUTPUT_LIMIT.saturating_sub(self.totals[stream]);
        let kept = &bytes[..bytes.len().min(room)];
        self.steps[step][stream].extend_from_slice(kept);
        self.arrivals[step].note(stream, kept);
        self.totals[stream] += bytes.len();
    }

    fn has_overflowed(&self, stream: Stream) -> bool {
        self.totals[stream] > OUTPUT_LIMIT
    }

    fn take(&mut self, step: usize, stream: Stream) -> Vec<u8> {
        let mut output = std::mem::take(&mut self.steps[step][stream]);
        if self.has_overflowed(stream) {
            output.truncate(KEPT_AFTER_OVERFLOW);
            output.shrink_to_fit();
        }
        output
    }

    fn take_arrival(&mut self, step: usize) -> Arrival {
        std::mem::take(&mut self.arrivals[step]).finish()
    }
}

fn lost(error: io::Error) -> Halt {
    Halt::Lost {
        error: error.to_string(),
    }
}

fn not_started(command: &Command<'_>, error: &io::Error) -> Halt {
    let program = command.program.display();
    let error = if !command.folder.is_dir() {
        "an earlier step removed the working directory".to_owned()
    } else if error.kind() == io::ErrorKind::NotFound && command.program.exists() {
        format!("{program}: its interpreter or loader is missing")
    } else {
        format!("{program}: {error}")
    };
    Halt::NotStarted { error }
}
