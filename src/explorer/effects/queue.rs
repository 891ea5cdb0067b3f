//! The one queue through which everything reaches the explorer's loop.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::live::PendingOutput;
use crate::explorer::message::{Effect, Message};
use crate::sandbox::CancelToken;

/// For the results that wait in the queue, as they do while an editor has the terminal.
const MOST_QUEUED_BYTES: usize = 32 << 20;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub enum Event {
    /// From the user. The input thread reads nothing more until this has been handled.
    Input(Message),
    /// From work in the background.
    Background(Message),
    /// The same, with results that count against the queue's limit.
    Results {
        message: Message,
        _reservation: Reservation,
    },
    Printed(Arc<PendingOutput>),
    /// What a signal asks for.
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no job control"))]
    Signal(Effect),
    /// The explorer may have to end: a signal came, a thread panicked, or the terminal is gone.
    Interrupt,
}

#[derive(Clone)]
pub struct EventSender {
    sender: Sender<Event>,
    usage: Arc<Usage>,
}

#[derive(Default)]
struct Usage {
    queued_bytes: Mutex<usize>,
    released: Condvar,
}

/// Room in the queue, which is free again when this is dropped.
pub struct Reservation {
    usage: Arc<Usage>,
    bytes: usize,
}

pub fn channel() -> (EventSender, Receiver<Event>) {
    let (sender, receiver) = mpsc::channel();
    let usage = Arc::default();
    (EventSender { sender, usage }, receiver)
}

impl EventSender {
    /// Returns whether the explorer is still there to receive it.
    pub fn send_event(&self, event: Event) -> bool {
        self.sender.send(event).is_ok()
    }

    pub fn send(&self, message: Message) -> bool {
        self.send_event(Event::Background(message))
    }

    /// Tells the user. The error is worded as a sentence without its full stop.
    pub fn send_error(&self, error: impl Display) {
        self.send(Message::Error(format!("{error}.")));
    }

    /// Waits until the queue has room for this many bytes. Returns whether the message was sent.
    pub fn send_results(&self, message: Message, bytes: usize, cancel: &CancelToken) -> bool {
        let Some(_reservation) = self.reserve(bytes, cancel) else {
            return false;
        };
        self.send_event(Event::Results {
            message,
            _reservation,
        })
    }

    fn reserve(&self, bytes: usize, cancel: &CancelToken) -> Option<Reservation> {
        let usage = Arc::clone(&self.usage);
        let mut queued = self.usage.queued_bytes.lock();
        // A result that is larger than the limit goes alone.
        while *queued > 0 && *queued + bytes > MOST_QUEUED_BYTES {
            if cancel.is_cancelled() {
                return None;
            }
            usage.released.wait_for(&mut queued, CANCEL_CHECK_INTERVAL);
        }
        *queued += bytes;
        Some(Reservation { usage, bytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        *self.usage.queued_bytes.lock() -= self.bytes;
        self.usage.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_takes_no_result_until_one_has_left_it() {
        let (events, receiver) = channel();
        // With a cancelled token, a send that would wait gives up instead.
        let cancelled = CancelToken::default();
        cancelled.cancel();
        let send = |bytes| events.send_results(Message::Drawn, bytes, &cancelled);
        assert!(send(MOST_QUEUED_BYTES * 2));
        assert!(!send(1));
        drop(receiver.recv());
        assert!(send(MOST_QUEUED_BYTES - 1) && send(1));
        assert!(!send(1));
    }
}
