//! The output of running steps, on its way to the screen.
//!
//! A step never waits for the screen, which may be with an editor for an hour. So what it prints
//! is added to the message that is already in the queue, and only the end of that is kept.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::case::Stream;
use crate::explorer::message::{CaseEvent, Message};
use crate::explorer::state::{RunId, append_live_output};

/// How many messages of one case may wait. After that, the order of its streams is given up.
const MOST_WAITING: usize = 64;

/// What one step has printed to one stream, and the loop has not yet taken.
pub struct PendingOutput {
    run: RunId,
    name: String,
    step: usize,
    stream: Stream,
    /// `None` once it has been taken.
    bytes: Mutex<Option<Vec<u8>>>,
}

pub struct LiveOutput {
    run: RunId,
    /// By the name of the case.
    pending: Mutex<HashMap<String, Vec<Arc<PendingOutput>>>>,
}

impl PendingOutput {
    pub fn take(&self) -> Option<Message> {
        let event = CaseEvent::Printed {
            step: self.step,
            stream: self.stream,
            bytes: self.bytes.lock().take()?,
        };
        Some(Message::Case {
            run: self.run,
            name: self.name.clone(),
            event,
        })
    }

    fn is_waiting(&self) -> bool {
        self.bytes.lock().is_some()
    }

    /// Returns false if it is too late for that.
    fn append(&self, more: &[u8]) -> bool {
        let mut bytes = self.bytes.lock();
        let Some(bytes) = bytes.as_mut() else {
            return false;
        };
        append_live_output(bytes, more);
        true
    }
}

impl LiveOutput {
    pub fn new(run: RunId) -> Self {
        let pending = Mutex::default();
        Self { run, pending }
    }

    /// Returns what to put in the queue, unless the bytes have joined something that is there.
    pub fn add(
        &self,
        name: &str,
        step: usize,
        stream: Stream,
        bytes: &[u8],
    ) -> Option<Arc<PendingOutput>> {
        let mut pending = self.pending.lock();
        let of_case = pending.entry(name.to_owned()).or_default();
        of_case.retain(|one| one.is_waiting());
        let is_same = |one: &Arc<PendingOutput>| one.step == step && one.stream == stream;
        if let Some(index) = of_case.iter().rposition(is_same) {
            let keeps_order = index + 1 == of_case.len();
            let may_join = keeps_order || of_case.len() >= MOST_WAITING;
            if may_join && of_case[index].append(bytes) {
                return None;
            }
        }
        let output = Arc::new(PendingOutput {
            run: self.run,
            name: name.to_owned(),
            step,
            stream,
            bytes: Mutex::new(Some(Vec::new())),
        });
        output.append(bytes);
        of_case.push(Arc::clone(&output));
        Some(output)
    }

    /// For a case that has ended or starts again, so that its live output is of no more use.
    pub fn discard(&self, name: &str) {
        for output in self.pending.lock().remove(name).unwrap_or_default() {
            *output.bytes.lock() = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_of(output: &PendingOutput) -> Option<Vec<u8>> {
        match output.take()? {
            Message::Case {
                event: CaseEvent::Printed { bytes, .. },
                ..
            } => Some(bytes),
            _ => panic!("not output"),
        }
    }

    #[test]
    fn a_flood_that_nobody_takes_is_one_small_message_with_its_end() {
        let live = LiveOutput::new(1);
        let print = |bytes: &[u8]| live.add("001", 0, Stream::Stdout, bytes);
        let queued = print(b"first").unwrap();
        for _ in 0..100 {
            assert!(print(&[b'x'; 50_000]).is_none());
        }
        assert!(print(b"last").is_none());
        let bytes = bytes_of(&queued).unwrap();
        assert_eq!(bytes.len(), 32 << 10);
        assert!(bytes.ends_with(b"xlast"));
        assert_eq!(bytes_of(&print(b"more").unwrap()).unwrap(), b"more");
    }

    #[test]
    fn streams_that_take_turns_keep_their_order_until_too_many_messages_wait() {
        let live = LiveOutput::new(1);
        let turns = Stream::BOTH.repeat(MOST_WAITING).into_iter();
        let queued: Vec<_> = turns
            .filter_map(|stream| live.add("001", 0, stream, b"x"))
            .collect();
        let streams: Vec<Stream> = queued.iter().map(|output| output.stream).collect();
        assert_eq!(streams, Stream::BOTH.repeat(MOST_WAITING / 2));
        let bytes = queued.iter().flat_map(|output| bytes_of(output).unwrap());
        assert_eq!(bytes.count(), 2 * MOST_WAITING);
    }

    #[test]
    fn a_case_that_has_ended_leaves_no_output_in_the_queue() {
        let live = LiveOutput::new(1);
        let ended = live.add("001", 0, Stream::Stdout, b"one").unwrap();
        let running = live.add("002", 0, Stream::Stdout, b"two").unwrap();
        live.discard("001");
        assert_eq!(bytes_of(&ended), None);
        assert_eq!(bytes_of(&running).unwrap(), b"two");
    }
}
