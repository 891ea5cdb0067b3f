//! Waking the explorer when a signal comes.

use std::io;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::queue::{Event, EventSender};
use super::terminal::is_taken;
use crate::explorer::message::Effect;
use crate::run::spawn_thread;
use crate::sandbox::process::follow_suspension;

pub fn forward(events: EventSender) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT])?;
    spawn_thread(move || {
        for signal in &mut signals {
            let event = match signal {
                SIGTSTP if is_taken() => Event::Signal(Effect::Suspend),
                SIGCONT if is_taken() => Event::Signal(Effect::Repaint),
                // An editor has suspended the job that both belong to.
                SIGTSTP => {
                    follow_suspension();
                    continue;
                }
                _ => Event::Interrupt,
            };
            events.send_event(event);
        }
    })?;
    Ok(())
}
