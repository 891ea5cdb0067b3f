//! A case's processes on Unix: one session for each that Casebook starts.

use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{
    Pid, Resource, Signal, WaitId, WaitIdOptions, WaitOptions, getrlimit, kill_process,
    kill_process_group, test_kill_process_group, waitid, waitpid,
};

#[cfg(target_os = "linux")]
use super::orphans::{self, OrphanReaper};
use super::registry::{self, Registration};
#[cfg(target_os = "linux")]
use super::strays;
use super::supervisor::State;
use super::{Command, Exit, spawn};
use crate::case::{self, Stream};
use crate::observation::Streams;

const READ_BUFFER_BYTES: usize = 64 << 10;
/// How often to check for an exit when there is no pipe or pidfd left that would signal it.
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(1);

/// How many cases can run at once within the limit on open files.
pub fn most_parallel_cases() -> usize {
    const RESERVED_FILES: u64 = 32;
    const FILES_PER_CASE: u64 = 8;
    let max_files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let cases = max_files.saturating_sub(RESERVED_FILES) / FILES_PER_CASE;
    usize::try_from(cases).unwrap_or(usize::MAX).max(1)
}

struct Pipe {
    process: usize,
    stream: Stream,
    reader: PipeReader,
}

/// A process that Casebook started. Its id is also that of its group and its session.
struct Leader {
    id: Pid,
    /// Becomes readable when it exits. Only Linux has it.
    pidfd: Option<OwnedFd>,
    /// It is reaped as soon as this is known, and must not be signalled after that.
    exit: Option<Exit>,
}

struct Group {
    id: Pid,
    _registration: Registration,
}

/// Every process that the steps of a case have started. Dropping it kills them.
pub struct ProcessTree {
    #[cfg(target_os = "linux")]
    orphan_reaper: Option<OrphanReaper>,
    #[cfg(target_os = "linux")]
    _home: Registration,
    leaders: Vec<Leader>,
    /// The groups that still have members. An empty group must not be signalled, because its id
    /// may have been given to an unrelated process.
    groups: Vec<Group>,

    /// The pipes that have not reached their end.
    pipes: Vec<Pipe>,
    buffer: Vec<u8>,
}

impl ProcessTree {
    #[cfg_attr(
        not(target_os = "linux"),
        expect(unused_variables, reason = "only Linux can adopt orphans")
    )]
    pub fn new(home: &Path) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            orphan_reaper: Some(OrphanReaper::new(home)),
            #[cfg(target_os = "linux")]
            _home: strays::add_home(home),
            leaders: Vec::new(),
            groups: Vec::new(),

            pipes: Vec::new(),
            buffer: Vec::with_capacity(READ_BUFFER_BYTES),
        }
    }

    pub fn spawn(&mut self, command: &Command<'_>) -> io::Result<()> {
        let (stdout_reader, stdout_writer) = io::pipe()?;
        let (stderr_reader, stderr_writer) = io::pipe()?;
        let writers = Streams {
            stdout: stdout_writer.into(),
            stderr: stderr_writer.into(),
        };
        let _permit = registry::permit();
        let leader = spawn::spawn_detached(command, &writers)?;
        self.groups.push(Group {
            id: leader,
            _registration: registry::add_group(leader),
        });
        // A pipe reaches its end only when every writer is closed, including this process's.
        drop(writers);

        let process = self.leaders.len();
        self.pipes.push(Pipe {
            process,
            stream: Stream::Stdout,
            reader: stdout_reader,
        });
        self.pipes.push(Pipe {
            process,
            stream: Stream::Stderr,
            reader: stderr_reader,
        });
        self.leaders.push(Leader {
            id: leader,
            pidfd: open_pidfd(leader),
            exit: None,
        });
        Ok(())
    }

    /// Whether any process still has this one's stdout or stderr open.
    pub fn has_open_pipes(&self, process: usize) -> bool {
        self.pipes.iter().any(|pipe| pipe.process == process)
    }

    /// Waits for any output or the exit of `awaited`, and returns whether either came.
    /// `on_output` is given the process, the stream and the bytes.
    pub fn read(
        &mut self,
        awaited: usize,
        mut timeout: Duration,
        on_output: &mut dyn FnMut(usize, Stream, &[u8]),
    ) -> io::Result<bool> {
        let leader = self.leaders.get(awaited).filter(|one| one.exit.is_none());
        let pidfd = leader.and_then(|leader| leader.pidfd.as_ref());
        // It could exit without waking `poll`.
        if leader.is_some() && pidfd.is_none() && !self.has_open_pipes(awaited) {
            timeout = EXIT_POLL_INTERVAL;
        }
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        let mut watched = Vec::new();
        for pipe in &self.pipes {
            watched.push(PollFd::new(&pipe.reader, PollFlags::IN));
        }
        if let Some(pidfd) = pidfd {
            watched.push(PollFd::new(pidfd, PollFlags::IN));
        }
        let events = retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        let ready_pipes: Vec<usize> = (0..self.pipes.len())
            .filter(|index| !watched[*index].revents().is_empty())
            .collect();
        // If both pipes of a process are ready, nothing tells which was written first. Stdout is
        // read first, because an error more often follows output than precedes it.
        let pipes_before = self.pipes.len();
        for index in ready_pipes {
            let removed = pipes_before - self.pipes.len();
            self.read_pipe(index - removed, on_output)?;
        }
        Ok(events > 0)
    }

    /// Reads once from a pipe that is ready, and removes it if it has reached its end.
    fn read_pipe(
        &mut self,
        index: usize,
        on_output: &mut dyn FnMut(usize, Stream, &[u8]),
    ) -> io::Result<()> {
        let pipe = &self.pipes[index];
        self.buffer.clear();
        match rustix::io::read(&pipe.reader, spare_capacity(&mut self.buffer)) {
            Ok(0) => {
                self.pipes.remove(index);
            }
            Ok(_) => on_output(pipe.process, pipe.stream, &self.buffer),
            Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Whether its exit has been seen already.
    pub fn has_ended(&self, process: usize) -> bool {
        self.leaders[process].exit.is_some()
    }

    pub fn state(&mut self, process: usize) -> io::Result<State> {
        let leader = &mut self.leaders[process];
        if let Some(exit) = &leader.exit {
            return Ok(State::Ended(exit.clone()));
        }
        let _permit = registry::permit();
        // `NOWAIT` leaves the status in place, so a stopped process is reported every time.
        let options = WaitIdOptions::EXITED
            | WaitIdOptions::STOPPED
            | WaitIdOptions::NOHANG
            | WaitIdOptions::NOWAIT;
        let Some(status) = retry_on_intr(|| waitid(WaitId::Pid(leader.id), options))? else {
            return Ok(State::Running);
        };
        let exit = if let Some(code) = status.exit_status() {
            Exit::Code(code.into())
        } else if let Some(signal) = status.terminating_signal() {
            Exit::by_signal(signal)
        } else {
            return Ok(State::Stopped);
        };
        leader.reap(exit.clone());
        self.forget_empty_groups();
        Ok(State::Ended(exit))
    }

    fn forget_empty_groups(&mut self) {
        self.groups
            .retain(|group| test_kill_process_group(group.id).is_ok());
    }

    /// Until it is reaped, a dead process looks alive to a case that checks it with `kill -0`.
    pub fn reap_exited(&mut self) {
        for process in 0..self.leaders.len() {
            // An error shows again if the process is waited for.
            let _ = self.state(process);
        }
        #[cfg(target_os = "linux")]
        orphans::reap_exited();
        self.forget_empty_groups();
    }

    /// Signals the process alone, and not its group.
    pub fn signal(&mut self, process: usize, signal: case::Signal) {
        let signal = match signal {
            case::Signal::Interrupt => Signal::INT,
            case::Signal::Kill => Signal::KILL,
        };
        let leader = &self.leaders[process];
        if leader.exit.is_none() {
            // It has not been reaped, so its id is still its own.
            let _ = kill_process(leader.id, signal);
        }
    }

    /// Sends SIGTERM to every group.
    pub fn terminate(&mut self) {
        self.forget_empty_groups();
        for group in &self.groups {
            // An error only says that the group is already gone.
            let _ = kill_process_group(group.id, Signal::TERM);
            // A stopped process does not act on the signal until it is resumed.
            let _ = kill_process_group(group.id, Signal::CONT);
        }
    }

    /// Whether any process that was sent SIGTERM is still there.
    pub fn is_terminating(&mut self) -> bool {
        // A leader counts as a member of its group until it is reaped.
        self.reap_exited();
        !self.groups.is_empty()
    }

    /// Sends SIGKILL to all that is left.
    pub fn kill(&mut self) {
        for group in self.groups.drain(..) {
            // An error only says that the group is already gone.
            let _ = kill_process_group(group.id, Signal::KILL);
        }
        for leader in &mut self.leaders {
            if leader.exit.is_none() {
                leader.reap(Exit::by_signal(libc::SIGKILL));
            }
        }
        #[cfg(target_os = "linux")]
        if let Some(orphan_reaper) = self.orphan_reaper.take() {
            let sessions: Vec<Pid> = self.leaders.iter().map(|leader| leader.id).collect();
            orphan_reaper.kill_orphans(&sessions);
        }
    }
}

impl Leader {
    fn reap(&mut self, exit: Exit) {
        let _ = retry_on_intr(|| waitpid(Some(self.id), WaitOptions::empty()));
        self.pidfd = None;
        self.exit = Some(exit);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(target_os = "linux")]
fn open_pidfd(process: Pid) -> Option<OwnedFd> {
    use rustix::process::{PidfdFlags, pidfd_open};

    pidfd_open(process, PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn open_pidfd(_: Pid) -> Option<OwnedFd> {
    None
}
