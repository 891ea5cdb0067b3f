//! The thread that reads the terminal.

use std::io;
use std::sync::mpsc::{self, Sender};

use crossterm::event::{self, Event as TerminalEvent, KeyEventKind, MouseEventKind};
use ratatui::layout::Size;

use super::queue::{Event, EventSender};
use crate::explorer::message::Message;
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

/// After each message the thread waits to be told to go on. So it never takes a key that was meant
/// for an editor or a shell, and it needs no polling to know when one has the terminal.
pub struct InputThread {
    permits: Sender<()>,
}

impl InputThread {
    pub fn read_next(&self) {
        // If the thread is gone, it has said so itself.
        let _ = self.permits.send(());
    }
}

pub fn listen(events: EventSender, interrupt: CancelToken) -> io::Result<InputThread> {
    let (permits, permitted) = mpsc::channel();
    spawn_thread(move || {
        while let Ok(event) = event::read() {
            let Some(message) = message_of(event) else {
                continue;
            };
            if !events.send_event(Event::Input(message)) || permitted.recv().is_err() {
                return;
            }
        }
        interrupt.cancel();
        events.send_event(Event::Interrupt);
    })?;
    Ok(InputThread { permits })
}

/// `None` for an event that is not worth a frame.
fn message_of(event: TerminalEvent) -> Option<Message> {
    match event {
        TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => Some(Message::Key(key)),
        TerminalEvent::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(_) | MouseEventKind::ScrollUp | MouseEventKind::ScrollDown => {
                Some(Message::Mouse(mouse))
            }
            _ => None,
        },
        TerminalEvent::Paste(text) => Some(Message::Paste(text)),
        TerminalEvent::Resize(width, height) => Some(Message::Resize(Size { width, height })),
        _ => None,
    }
}
