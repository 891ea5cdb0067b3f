//! A case's processes on Unix: one session for each step.

use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, Resource, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::supervisor::State;
use super::{Command, Exit, spawn};
use crate::case::Stream;
use crate::observation::Streams;

const CHUNK: usize = 64 << 10;
/// With no handle to wait on, this is how soon an exit is noticed once the pipes have closed.
const BLIND_WAIT: Duration = Duration::from_millis(1);

/// As many as the limit on open files has room for.
pub fn most_parallel_cases() -> usize {
    const RESERVED: u64 = 16;
    const FOR_EACH_CASE: u64 = 8;
    let files = rustix::process::getrlimit(Resource::Nofile)
        .current
        .unwrap_or(u64::MAX);
    usize::try_from(files.saturating_sub(RESERVED) / FOR_EACH_CASE)
        .unwrap_or(usize::MAX)
        .max(1)
}

struct Pipe {
    step: usize,
    stream: Stream,
    reader: PipeReader,
}

pub struct Family {
    #[cfg(target_os = "linux")]
    guardian: Option<super::orphans::Guardian>,
    /// The first process of each step, whose id is also that of its group and its session.
    leaders: Vec<Pid>,
    /// Those that still have members. An empty group's id may be given to a stranger.
    groups: Vec<Pid>,
    running: Option<Pid>,
    /// Becomes readable when the running leader exits.
    exit_notice: Option<OwnedFd>,
    pipes: Vec<Pipe>,
    buffer: Vec<u8>,
}

impl Family {
    #[cfg_attr(
        not(target_os = "linux"),
        expect(unused_variables, reason = "only Linux can adopt orphans")
    )]
    pub fn new(home: &Path) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            guardian: Some(super::orphans::Guardian::new(home)),
            leaders: Vec::new(),
            groups: Vec::new(),
            running: None,
            exit_notice: None,
            pipes: Vec::new(),
            buffer: Vec::with_capacity(CHUNK),
        }
    }

    pub fn spawn(&mut self, command: &Command<'_>) -> io::Result<()> {
        let (stdout, stderr) = (io::pipe()?, io::pipe()?);
        let leader = spawn::spawn_detached(
            command,
            &Streams {
                stdout: stdout.1.into(),
                stderr: stderr.1.into(),
            },
        )?;
        let step = self.leaders.len();
        self.pipes.extend([
            Pipe {
                step,
                stream: Stream::Stdout,
                reader: stdout.0,
            },
            Pipe {
                step,
                stream: Stream::Stderr,
                reader: stderr.0,
            },
        ]);
        self.leaders.push(leader);
        self.groups.push(leader);
        self.running = Some(leader);
        #[cfg(target_os = "linux")]
        {
            self.exit_notice =
                rustix::process::pidfd_open(leader, rustix::process::PidfdFlags::empty()).ok();
        }
        Ok(())
    }

    pub fn holds_output(&self, step: usize) -> bool {
        self.pipes.iter().any(|pipe| pipe.step == step)
    }

    /// Waits for output or an exit, and gives whether either came.
    pub fn read(
        &mut self,
        patience: Duration,
        printed: &mut dyn FnMut(usize, Stream, &[u8]),
    ) -> io::Result<bool> {
        let is_blind = self.running.is_some()
            && self.exit_notice.is_none()
            && !self.holds_output(self.leaders.len() - 1);
        let timeout = Timespec::try_from(if is_blind { BLIND_WAIT } else { patience })
            .map_err(io::Error::other)?;
        let pipes = self
            .pipes
            .iter()
            .map(|pipe| PollFd::new(&pipe.reader, PollFlags::IN));
        let mut watched: Vec<PollFd<'_>> = pipes
            .chain(
                self.exit_notice
                    .iter()
                    .map(|notice| PollFd::new(notice, PollFlags::IN)),
            )
            .collect();
        let events = retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        let ready: Vec<usize> = (0..self.pipes.len())
            .filter(|index| !watched[*index].revents().is_empty())
            .collect();
        for index in ready.into_iter().rev() {
            let pipe = &self.pipes[index];
            self.buffer.clear();
            match rustix::io::read(
                &pipe.reader,
                rustix::buffer::spare_capacity(&mut self.buffer),
            ) {
                Ok(0) => drop(self.pipes.remove(index)),
                Ok(_) => printed(pipe.step, pipe.stream, &self.buffer),
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(events > 0)
    }

    pub fn state(&mut self) -> io::Result<State> {
        let Some(leader) = self.running else {
            return Ok(State::Running);
        };
        let options = WaitIdOptions::EXITED
            | WaitIdOptions::STOPPED
            | WaitIdOptions::NOHANG
            | WaitIdOptions::NOWAIT;
        let Some(status) = retry_on_intr(|| rustix::process::waitid(WaitId::Pid(leader), options))?
        else {
            return Ok(State::Running);
        };
        let exit = match (status.exit_status(), status.terminating_signal()) {
            (Some(code), _) => Exit::Code(code.into()),
            (_, Some(signal)) => Exit::by_signal(signal),
            _ => return Ok(State::Stopped),
        };
        self.reap_leader();
        Ok(State::Ended(exit))
    }

    fn reap_leader(&mut self) {
        self.exit_notice = None;
        if let Some(leader) = self.running.take() {
            let _ = retry_on_intr(|| rustix::process::waitpid(Some(leader), WaitOptions::empty()));
        }
        self.forget_empty_groups();
    }

    fn forget_empty_groups(&mut self) {
        self.groups
            .retain(|group| rustix::process::test_kill_process_group(*group).is_ok());
    }

    /// Until it is reaped, a dead process still answers `kill -0`, which a case may be asking.
    pub fn bury_the_dead(&mut self) {
        #[cfg(target_os = "linux")]
        super::orphans::reap_the_dead();
        self.forget_empty_groups();
    }

    /// SIGKILL at once: the working directory is about to go, so there is nothing to tidy up.
    pub fn kill(&mut self) {
        for group in self.groups.drain(..) {
            // An error only says that the group is already gone.
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
        self.reap_leader();
        #[cfg(target_os = "linux")]
        if let Some(guardian) = self.guardian.take() {
            guardian.end(&self.leaders);
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}
