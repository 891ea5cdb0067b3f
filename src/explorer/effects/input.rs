//! The thread that reads the terminal.

use std::io;
use std::sync::mpsc::{self, Sender};

use crossterm::event::{self, Event, KeyEventKind, MouseEventKind};

use super::Wake;
use crate::explorer::message::Message;
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

/// After each event it waits for a word on the channel that is returned. So it never takes a key
/// that was meant for an editor or a shell, and needs no polling to be told so.
pub fn listen(wakes: Sender<Wake>, interrupt: CancelToken) -> io::Result<Sender<()>> {
    let (handled, answers) = mpsc::channel();
    spawn_thread(move || {
        while let Ok(event) = event::read() {
            let message = match event {
                Event::Key(key) if key.kind != KeyEventKind::Release => Message::Key(key),
                Event::Mouse(mouse)
                    if matches!(
                        mouse.kind,
                        MouseEventKind::Down(_)
                            | MouseEventKind::ScrollUp
                            | MouseEventKind::ScrollDown
                    ) =>
                {
                    Message::Mouse(mouse)
                }
                Event::Paste(text) => Message::Paste(text),
                Event::Resize(width, height) => Message::Resize(width, height),
                _ => continue,
            };
            if wakes.send(Wake::Input(message)).is_err() || answers.recv().is_err() {
                return;
            }
        }
        interrupt.cancel();
        let _ = wakes.send(Wake::Check);
    })?;
    Ok(handled)
}
