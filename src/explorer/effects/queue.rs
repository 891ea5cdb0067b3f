//! The one queue through which everything reaches the explorer's loop.

use std::sync::mpsc::{self, Receiver, Sender};

use crate::explorer::message::{Effect, Message};

pub enum Event {
    /// From the user. The input thread reads nothing more until this has been handled.
    Input(Message),
    /// From work in the background.
    Background(Message),
    /// What a signal asks for.
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no job control"))]
    Signal(Effect),
    /// The explorer may have to end: a signal came, a thread panicked, or the terminal is gone.
    Interrupt,
}

#[derive(Clone)]
pub struct EventSender {
    sender: Sender<Event>,
}

pub fn channel() -> (EventSender, Receiver<Event>) {
    let (sender, receiver) = mpsc::channel();
    (EventSender { sender }, receiver)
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
    pub fn send_error(&self, error: impl std::fmt::Display) {
        self.send(Message::Error(format!("{error}.")));
    }
}
