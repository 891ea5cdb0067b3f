//! Keeping what the processes of a case print.

use crate::case::Stream;
use crate::observation::{Arrival, ArrivalRecorder, Streams};

/// For each stream, over all the steps of a case.
pub const OUTPUT_LIMIT: usize = 64 << 20;
/// How much each step keeps of a stream that passed the limit. More would only swell records.
const KEPT_AFTER_OVERFLOW: usize = 1 << 20;

/// What the processes have printed, up to the limit.
#[derive(Default)]
pub struct Capture {
    pub outputs: Vec<Streams<Vec<u8>>>,
    arrivals: Vec<ArrivalRecorder>,
    /// How many bytes were printed, including those past the limit.
    totals: Streams<usize>,
}

impl Capture {
    pub fn start_process(&mut self) {
        self.outputs.push(Streams::default());
        self.arrivals.push(ArrivalRecorder::default());
    }

    pub fn append(&mut self, process: usize, stream: Stream, bytes: &[u8]) {
        let room = OUTPUT_LIMIT.saturating_sub(self.totals[stream]);
        let kept = &bytes[..bytes.len().min(room)];
        self.outputs[process][stream].extend_from_slice(kept);
        self.arrivals[process].note(stream, kept);
        self.totals[stream] += bytes.len();
    }

    pub fn has_overflowed(&self, stream: Stream) -> bool {
        self.totals[stream] > OUTPUT_LIMIT
    }

    pub fn take(&mut self, process: usize, stream: Stream) -> Vec<u8> {
        let mut output = std::mem::take(&mut self.outputs[process][stream]);
        if self.has_overflowed(stream) {
            output.truncate(KEPT_AFTER_OVERFLOW);
            output.shrink_to_fit();
        }
        output
    }

    pub fn take_arrival(&mut self, process: usize) -> Arrival {
        std::mem::take(&mut self.arrivals[process]).finish()
    }
}
