//! A case's processes on Windows: a job object for each that is started, and a thread per pipe.

use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

use super::supervisor::State;
use super::{Command, Exit};
use crate::case::{Signal, Stream};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// How many chunks may wait to be read before the threads that send them block.
const MAX_QUEUED_CHUNKS: usize = 16;
const READ_BUFFER_BYTES: usize = 64 << 10;
/// How often to check for an exit once the pipes have closed.
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(1);

/// After the kill, silence does not show that a pipe is empty, because its thread may be late.
const LAST_OUTPUT_PATIENCE: Duration = Duration::from_secs(1);

pub fn most_parallel_cases() -> usize {
    usize::MAX
}

/// What one read from a pipe gave.
struct Chunk {
    process: usize,
    stream: Stream,
    /// Empty at the end of the stream.
    bytes: Vec<u8>,
}

/// Every process that the steps of a case have started. Dropping it kills them.
pub struct ProcessTree {
    jobs: Vec<Box<dyn ChildWrapper>>,
    /// For each process, how many of its pipes have not reached their end.
    open_pipes: Vec<u8>,
    sender: SyncSender<Chunk>,
    receiver: Receiver<Chunk>,
}

impl ProcessTree {
    pub fn new(_home: &Path) -> Self {
        let (sender, receiver) = sync_channel(MAX_QUEUED_CHUNKS);
        Self {
            jobs: Vec::new(),
            open_pipes: Vec::new(),
            sender,
            receiver,
        }
    }

    pub fn spawn(&mut self, command: &Command<'_>) -> io::Result<()> {
        let mut process = std::process::Command::new(command.program);
        process
            .args(command.arguments)
            .current_dir(command.folder)
            .env_clear()
            .envs(command.env.iter())
            .stdin(command.input.open()?.map_or_else(Stdio::null, Stdio::from))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let _permit = crate::disk::spawn_permit();
        let mut job = CommandWrap::from(process)
            // With a hidden console of its own, it cannot write to the user's or receive Ctrl-C.
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(JobObject)
            // Windows then ends the job when its handle closes, even if Casebook is killed.
            .wrap(KillOnDrop)
            .spawn()?;
        let stdout = job.stdout().take();
        let stderr = job.stderr().take();
        self.jobs.push(job);
        self.open_pipes.push(2);
        self.forward(Stream::Stdout, stdout)?;
        self.forward(Stream::Stderr, stderr)
    }

    /// Starts a thread that sends on whatever comes from a pipe of the latest process.
    fn forward(&self, stream: Stream, pipe: Option<impl Read + Send + 'static>) -> io::Result<()> {
        let mut pipe = pipe.ok_or_else(|| io::Error::other("the process has no output pipe"))?;
        let process = self.open_pipes.len() - 1;
        let sender = self.sender.clone();
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; READ_BUFFER_BYTES];
            loop {
                // An error counts as the end of the stream.
                let length = pipe.read(&mut buffer).unwrap_or(0);
                let chunk = Chunk {
                    process,
                    stream,
                    bytes: buffer[..length].to_vec(),
                };
                if sender.send(chunk).is_err() || length == 0 {
                    return;
                }
            }
        })?;
        Ok(())
    }

    /// Whether any process still has this one's stdout or stderr open.
    pub fn has_open_pipes(&self, process: usize) -> bool {
        self.open_pipes.get(process).is_some_and(|open| *open > 0)
    }

    /// Waits for output, and returns whether any came.
    /// `on_output` is given the process, the stream and the bytes.
    pub fn read(
        &mut self,
        awaited: usize,
        mut timeout: Duration,
        on_output: &mut dyn FnMut(usize, Stream, &[u8]),
    ) -> io::Result<bool> {
        if self.jobs.is_empty() {
            timeout = LAST_OUTPUT_PATIENCE;
        } else if !self.has_open_pipes(awaited) {
            timeout = EXIT_POLL_INTERVAL;
        }
        let Ok(chunk) = self.receiver.recv_timeout(timeout) else {
            return Ok(false);
        };
        if chunk.bytes.is_empty() {
            self.open_pipes[chunk.process] -= 1;
        } else {
            on_output(chunk.process, chunk.stream, &chunk.bytes);
        }
        Ok(true)
    }

    pub fn has_ended(&mut self, process: usize) -> bool {
        matches!(self.state(process), Ok(State::Ended(_)))
    }

    pub fn state(&mut self, process: usize) -> io::Result<State> {
        let Some(job) = self.jobs.get_mut(process) else {
            return Ok(State::Running);
        };
        // The process lies inside two wrappers. Its job would last as long as any background child.
        let process = job.inner_mut().inner_mut();
        let Some(status) = process.try_wait()? else {
            return Ok(State::Running);
        };
        // Exit codes are unsigned on Windows.
        let code = status.code().map_or(-1, |code| code.cast_unsigned().into());
        Ok(State::Ended(Exit::Code(code)))
    }

    /// A process that has ended needs no reaping here.
    pub fn reap_exited(&mut self) {}

    /// Windows cannot interrupt a process that has no console in common with this one.
    pub fn signal(&mut self, process: usize, _: Signal) {
        if let Some(job) = self.jobs.get_mut(process) {
            // An error only says that it has ended already.
            let _ = job.start_kill();
        }
    }

    /// Windows has no signal that asks a process to end.
    pub fn terminate(&mut self) {}

    pub fn is_terminating(&mut self) -> bool {
        false
    }

    pub fn kill(&mut self) {
        // Dropping a job kills its processes, and waits for them.
        self.jobs.clear();
    }
}
