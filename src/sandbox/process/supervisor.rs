//! The rules of supervision on every system: limits, cancelling and background children.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::capture::{Capture, OUTPUT_LIMIT};
use super::system::ProcessTree;
use super::{CancelToken, Command, Exit};
use crate::case::{Signal, Stream};
use crate::observation::{Halt, StepResult, Streams};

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

/// What the system says of a process.
pub enum State {
    Running,
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no stop signal"))]
    Stopped,
    Ended(Exit),
}

/// Output that has just arrived. Processes count from 0, in the order in which they started.
pub struct Printed<'a> {
    pub process: usize,
    pub stream: Stream,
    pub bytes: &'a [u8],
}

type Listener<'a> = &'a mut dyn FnMut(Printed<'_>);

/// Runs the processes of one case, and owns every other that they start.
pub struct Supervisor<'a> {
    processes: ProcessTree,
    cancel: &'a CancelToken,
    time_limit: Duration,
    time_spent: Duration,
    stopped_for: Duration,
    last_reaped: Instant,
    capture: Capture,
    started: Vec<Started>,
}

struct Started {
    time: Instant,
    /// Its output is added at the end, as a background child may still print.
    result: StepResult,
}

impl<'a> Supervisor<'a> {
    /// `time_limit` is for all the processes together. An orphan that has the folder `home` in its
    /// working directory or its environment is taken to belong to this case.
    pub fn new(home: &Path, time_limit: Duration, cancel: &'a CancelToken) -> Self {
        Self {
            processes: ProcessTree::new(home),
            cancel,
            time_limit,
            time_spent: Duration::ZERO,
            stopped_for: Duration::ZERO,
            last_reaped: Instant::now(),
            capture: Capture::default(),
            started: Vec::new(),
        }
    }

    /// Runs one process. Its background children live on until [`finish`](Self::finish).
    pub fn run(&mut self, command: &Command<'_>, listener: Listener<'_>) -> Result<Exit, Halt> {
        let process = self.start(command)?;
        self.wait(process, listener)
    }

    /// Gives the number of the process. Its output is read whenever any process is waited for.
    pub fn start(&mut self, command: &Command<'_>) -> Result<usize, Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        if !self.started.is_empty() {
            self.processes.reap_exited();
        }
        let time = Instant::now();
        self.processes
            .spawn(command)
            .map_err(|error| not_started(command, &error))?;
        self.capture.start_process();
        let result = StepResult::default();
        self.started.push(Started { time, result });
        Ok(self.started.len() - 1)
    }

    pub fn wait(&mut self, process: usize, listener: Listener<'_>) -> Result<Exit, Halt> {
        loop {
            if let Some(exit) = self.advance(process, listener)? {
                return Ok(exit);
            }
        }
    }

    /// Waits until some output comes, or for a moment. Gives the exit if the process has ended.
    pub fn advance(
        &mut self,
        process: usize,
        listener: Listener<'_>,
    ) -> Result<Option<Exit>, Halt> {
        let mut ending = self.poll_for_exit(process, listener);
        if let Ok(Some(exit)) = &ending {
            self.started[process].result.exit = Some(exit.clone());
            ending = self.wait_for_pipes(process, listener).and(ending);
        }
        let Started { time, result } = &mut self.started[process];
        result.millis = time.elapsed().as_millis() as u64;
        if let Err(Halt::TimedOut { .. } | Halt::Stopped | Halt::Cancelled) = ending {
            self.terminate(process, listener);
        }
        ending
    }

    pub fn signal(&mut self, process: usize, signal: Signal) {
        self.processes.signal(process, signal);
    }

    /// What a process has printed so far.
    pub fn output(&self, process: usize, stream: Stream) -> &[u8] {
        &self.capture.outputs[process][stream]
    }

    pub fn time_spent(&self) -> Duration {
        self.time_spent
    }

    /// Counts work that Casebook did in the place of a process.
    pub fn spend(&mut self, time: Duration) -> Result<(), Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        self.time_spent += time.min(MAX_COUNTED_WAIT);
        self.check_time_limit()
    }

    fn poll_for_exit(
        &mut self,
        process: usize,
        listener: Listener<'_>,
    ) -> Result<Option<Exit>, Halt> {
        // One that has ended in the background would wake no wait.
        let waited = if self.processes.has_ended(process) {
            Duration::ZERO
        } else {
            self.poll(process, listener)?
        };
        match self.processes.state(process).map_err(lost)? {
            State::Ended(exit) => return Ok(Some(exit)),
            State::Stopped => self.stopped_for += waited,
            State::Running => self.stopped_for = Duration::ZERO,
        }
        // Under a short time limit, a stopped process should still be reported as stopped.
        let stop_grace = STOP_GRACE.min(self.time_limit / 2);
        if !self.stopped_for.is_zero() && self.stopped_for >= stop_grace {
            return Err(Halt::Stopped);
        }
        self.check_time_limit().map(|()| None)
    }

    /// Waits a little for the background children of a process that has just exited.
    fn wait_for_pipes(&mut self, process: usize, listener: Listener<'_>) -> Result<(), Halt> {
        let mut waited = Duration::ZERO;
        while self.processes.has_open_pipes(process) {
            self.check_time_limit()?;
            if waited >= PIPE_GRACE {
                break;
            }
            waited += self.poll(process, listener)?;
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
    fn terminate(&mut self, awaited: usize, listener: Listener<'_>) {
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
            if is_overdue
                || self
                    .read_output(awaited, TERM_POLL_INTERVAL, listener)
                    .is_err()
            {
                return;
            }
        }
    }

    /// Call this before processes are ended, which closes their pipes.
    fn note_leaks(&mut self) {
        for (process, Started { result, .. }) in self.started.iter_mut().enumerate() {
            result.leaked |= result.exit.is_some() && self.processes.has_open_pipes(process);
        }
    }

    /// One round of waiting: reads output, reaps, and checks for a cancellation.
    /// Returns how long it took, which counts towards the time limit.
    fn poll(&mut self, awaited: usize, listener: Listener<'_>) -> Result<Duration, Halt> {
        let started = Instant::now();
        let time_left = self.time_limit.saturating_sub(self.time_spent);
        self.read_output(awaited, POLL_INTERVAL.min(time_left), listener)?;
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
        awaited: usize,
        timeout: Duration,
        listener: Listener<'_>,
    ) -> Result<bool, Halt> {
        let had_event = self
            .processes
            .read(awaited, timeout, &mut |process, stream, bytes| {
                self.capture.append(process, stream, bytes);
                listener(Printed {
                    process,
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

    /// Kills every process that is left. Returns the results of those that were started, and the
    /// reason if the last of their output could not be read.
    pub fn finish(&mut self) -> (Vec<StepResult>, Option<Halt>) {
        self.note_leaks();
        self.processes.kill();
        let halt = self.drain_pipes().err();
        let mut results = Vec::new();
        for (process, started) in self.started.drain(..).enumerate() {
            results.push(StepResult {
                output: Streams::from_fn(|stream| self.capture.take(process, stream).into()),
                arrival: self.capture.take_arrival(process),
                ..started.result
            });
        }
        (results, halt)
    }

    /// Reads what the killed processes left in their pipes.
    fn drain_pipes(&mut self) -> Result<(), Halt> {
        let deadline = Instant::now() + PIPE_GRACE;
        while Instant::now() < deadline
            && let Some(process) = self.any_with_open_pipe()
        {
            let had_event = self.read_output(process, POLL_INTERVAL, &mut |_| {})?;
            if !had_event {
                break;
            }
        }
        Ok(())
    }

    fn any_with_open_pipe(&self) -> Option<usize> {
        (0..self.started.len()).find(|process| self.processes.has_open_pipes(*process))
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
