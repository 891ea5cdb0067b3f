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
    /// Set by the signals that end the explorer even while another program has the terminal.
    pub terminated: Arc<AtomicBool>,
}

impl Foreground {
    /// Runs the program until it ends, or until the explorer must.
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

    pub fn is_terminated(&self) -> bool {
        self.terminated.load(Ordering::SeqCst)
    }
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
