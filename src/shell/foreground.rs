//! Running one of the user's own programs on the terminal.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::sandbox::CancelToken;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a program has to end after a hang-up, before it is killed.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// The terminal while another program has it. Ctrl-C is then meant for that program.
pub struct Foreground {
    pub interrupt: CancelToken,
    /// Set by the signals that end Casebook even while another program has the terminal.
    terminated: Arc<AtomicBool>,
}

impl Foreground {
    pub fn new(interrupt: &CancelToken) -> io::Result<Self> {
        let terminated = Arc::default();
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP] {
            signal_hook::flag::register(signal, Arc::clone(&terminated))?;
        }
        Ok(Self {
            interrupt: interrupt.clone(),
            terminated,
        })
    }

    /// Lends the terminal while `work` runs, and takes it back with the settings that it had.
    pub fn lend<T>(&self, work: impl FnOnce() -> T) -> io::Result<T> {
        let _keyboard = crate::sandbox::process::share_keyboard();
        let result = with_settings_restored(work)?;
        if !self.is_terminated() {
            self.interrupt.reset();
        }
        Ok(result)
    }

    /// Runs the program until it ends, or until Casebook must.
    pub fn run(&self, command: &mut Command) -> io::Result<ExitStatus> {
        #[cfg(target_os = "linux")]
        crate::sandbox::process::spare_user_daemons();
        let mut child = {
            let _permit = crate::disk::spawn_permit();
            command.spawn()?
        };
        if let Some(status) = wait_until(&mut child, || self.is_terminated())? {
            return Ok(status);
        }
        // A hang-up lets an editor save what it has.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process};
            kill_process(Pid::from_child(&child), Signal::HUP)?;
        }
        let deadline = Instant::now() + GRACE_PERIOD;
        if let Some(status) = wait_until(&mut child, || Instant::now() >= deadline)? {
            return Ok(status);
        }
        child.kill()?;
        child.wait()
    }

    fn is_terminated(&self) -> bool {
        self.terminated.load(Ordering::SeqCst)
    }
}

#[cfg(unix)]
fn with_settings_restored<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    use std::io::IsTerminal;
    use std::os::fd::AsFd;

    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

    let (stdin, stdout) = (io::stdin(), io::stdout());
    let terminal = if stdout.is_terminal() {
        stdout.as_fd()
    } else {
        stdin.as_fd()
    };
    let settings = tcgetattr(terminal)?;
    let result = work();
    crate::sandbox::process::reclaim_terminal(terminal);
    tcsetattr(terminal, OptionalActions::Now, &settings)?;
    Ok(result)
}

#[cfg(not(unix))]
fn with_settings_restored<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    Ok(work())
}

/// `None` if `gives_up` came true before the child ended.
fn wait_until(child: &mut Child, gives_up: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
    loop {
        let status = child.try_wait()?;
        if status.is_some() || gives_up() {
            return Ok(status);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}
