//! Comparing a case's result with the one that it had before.

use std::path::PathBuf;
use std::sync::Arc;

use super::runner::Runner;
use crate::compare::Pair;
use crate::explorer::message::Message;
use crate::explorer::state::{EarlierComparison, ResultDetails, State};

impl Runner {
    /// For the current case.
    pub fn compare_with_earlier(&mut self, state: &State) {
        let (Some(verdict), Some(now)) = (state.earlier_verdict(), state.details()) else {
            return;
        };
        let (verdict, now) = (verdict.clone(), Arc::clone(now));
        let origin = &state.origin;
        let binaries = state.binaries().iter().chain(&origin.recorded_with);
        let binaries = binaries.chain(&origin.since_with).chain(&now.result.binary);
        let programs: Vec<PathBuf> = binaries.map(|one| one.path.clone()).collect();
        self.start(move |context, cancel| {
            if cancel.is_cancelled() {
                return Ok(());
            }
            let earlier = match (verdict.held_details(), &verdict.stored) {
                (Some(held), _) => Arc::clone(held),
                (None, Some(stored)) => Arc::new(ResultDetails::new(stored.load()?)),
                (None, None) => return Ok(()),
            };
            let pair = Pair::new([&earlier.result, &now.result], &programs);
            let comparison = Box::new(EarlierComparison { earlier, now, pair });
            context
                .events
                .send(Message::ComparedWithEarlier(comparison));
            Ok(())
        });
    }
}
