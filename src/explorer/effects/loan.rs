//! Running one of the user's own programs on the terminal.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::sandbox::CancelToken;

/// The terminal while another program has it. Ctrl-C is then meant for that program.
pub struct Loan {
    pub interrupt: CancelToken,
    /// Set by the signals that end the explorer even during a loan.
    pub terminated: Arc<AtomicBool>,
}

impl Loan {
    /// Runs one of the user's own programs on the terminal, until it ends or the explorer must.
    pub fn run(&self, command: &mut Command) -> io::Result<ExitStatus> {
        #[cfg(target_os = "linux")]
        crate::sandbox::process::spare_user_daemons();
        let mut child = {
            let _permit = crate::disk::spawn_permit();
            command.spawn()?
        };
        let mut polls_since_terminated = 0;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            } else if self.terminated.load(Ordering::SeqCst) {
                // A hang-up lets an editor save what it has. Two seconds later it is killed.
                match polls_since_terminated {
                    #[cfg(unix)]
                    0 => rustix::process::kill_process(
                        rustix::process::Pid::from_child(&child),
                        rustix::process::Signal::HUP,
                    )?,
                    40 => child.kill()?,
                    _ => {}
                }
                polls_since_terminated += 1;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}
