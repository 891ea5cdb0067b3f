//! A case's processes on Windows: one job object for each step, and a thread for each pipe.

use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};

use super::supervisor::State;
use super::{Command, Exit};
use crate::case::Stream;

const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const CHUNK: usize = 64 << 10;
/// How soon an exit is noticed once the pipes have closed.
const BLIND_WAIT: Duration = Duration::from_millis(1);

pub fn most_parallel_cases() -> usize {
    usize::MAX
}

/// Empty at the end of the stream.
type Chunk = (usize, Stream, Vec<u8>);

pub struct Family {
    jobs: Vec<Box<dyn ChildWrapper>>,
    /// For each step.
    open_pipes: Vec<u8>,
    chunks: (SyncSender<Chunk>, Receiver<Chunk>),
}

impl Family {
    pub fn new(_home: &Path) -> Self {
        Self {
            jobs: Vec::new(),
            open_pipes: Vec::new(),
            chunks: sync_channel(16),
        }
    }

    pub fn spawn(&mut self, command: &Command<'_>) -> io::Result<()> {
        let mut plain = std::process::Command::new(command.program);
        plain
            .args(command.arguments)
            .current_dir(command.folder)
            .env_clear()
            .envs(command.env.iter());
        plain
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let _permit = crate::disk::spawn_permit();
        // A console of its own keeps it from the user's, and from Ctrl-C.
        let mut job = CommandWrap::from(plain)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(JobObject)
            .spawn()?;
        let (stdout, stderr) = (job.stdout().take(), job.stderr().take());
        self.jobs.push(job);
        self.open_pipes.push(2);
        self.forward(Stream::Stdout, stdout)?;
        self.forward(Stream::Stderr, stderr)
    }

    fn forward(&self, stream: Stream, pipe: Option<impl Read + Send + 'static>) -> io::Result<()> {
        let mut pipe = pipe.ok_or_else(|| io::Error::other("the process has no output pipe"))?;
        let (step, sender) = (self.open_pipes.len() - 1, self.chunks.0.clone());
        let forwarding = std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; CHUNK];
            loop {
                let length = pipe.read(&mut buffer).unwrap_or(0);
                if sender
                    .send((step, stream, buffer[..length].to_vec()))
                    .is_err()
                    || length == 0
                {
                    return;
                }
            }
        });
        forwarding.map(drop)
    }

    pub fn holds_output(&self, step: usize) -> bool {
        self.open_pipes.get(step).is_some_and(|open| *open > 0)
    }

    /// Waits for output, and gives whether any came.
    pub fn read(
        &mut self,
        patience: Duration,
        printed: &mut dyn FnMut(usize, Stream, &[u8]),
    ) -> io::Result<bool> {
        let is_blind = !self.jobs.is_empty() && !self.holds_output(self.jobs.len() - 1);
        match self
            .chunks
            .1
            .recv_timeout(if is_blind { BLIND_WAIT } else { patience })
        {
            Ok((step, _, bytes)) if bytes.is_empty() => self.open_pipes[step] -= 1,
            Ok((step, stream, bytes)) => printed(step, stream, &bytes),
            Err(_) => return Ok(false),
        }
        Ok(true)
    }

    pub fn state(&mut self) -> io::Result<State> {
        // The process itself, not the job, which lasts as long as any background child.
        let status = self
            .jobs
            .last_mut()
            .map(|job| job.inner_mut().try_wait())
            .transpose()?
            .flatten();
        Ok(status.map_or(State::Running, |status| {
            State::Ended(Exit::Code(
                status.code().map_or(-1, |code| code.cast_unsigned().into()),
            ))
        }))
    }

    /// A process that has ended needs no reaping here.
    pub fn bury_the_dead(&mut self) {}

    pub fn kill(&mut self) {
        for mut job in self.jobs.drain(..) {
            // An error only says that the job is already gone.
            let _ = job.kill();
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}
