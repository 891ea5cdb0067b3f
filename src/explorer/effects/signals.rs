//! Waking the explorer when a signal comes.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

use super::Wake;
use super::loan::Loan;
use super::terminal::is_taken;
use crate::explorer::message::Effect;

pub fn forward(wakes: Sender<Wake>, loan: &Loan) -> io::Result<()> {
    for signal in [SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&loan.terminated))?;
    }
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT])?;
    let forwarding = crate::run::spawn_thread(move || {
        for signal in &mut signals {
            let wake = match (signal, is_taken()) {
                (SIGTSTP, true) => Wake::Do(Effect::Suspend),
                (SIGCONT, true) => Wake::Do(Effect::Repaint),
                // An editor has suspended the job that both belong to.
                (SIGTSTP, false) => {
                    crate::sandbox::process::follow_suspension();
                    Wake::Check
                }
                _ => Wake::Check,
            };
            let _ = wakes.send(wake);
        }
    });
    forwarding.map(drop)
}
