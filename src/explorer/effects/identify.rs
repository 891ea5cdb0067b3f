//! Finding out which builds the binaries are now, and which failures are expected of them.

use std::time::Duration;

use anyhow::Result;

use super::runner::Context;
use crate::binary::Binary;
use crate::explorer::message::Message;
use crate::run::Plan;
use crate::sandbox::CancelToken;
use crate::sandbox::process::is_open_for_writing;

const WRITER_CHECK_INTERVAL: Duration = Duration::from_millis(15);

/// Returns when no binary of the plan is being written, or on a cancellation.
pub fn wait_for_writers(plan: &Plan, cancel: &CancelToken) {
    for target in plan.targets() {
        while is_open_for_writing(&target.binary.path) && !cancel.is_cancelled() {
            std::thread::sleep(WRITER_CHECK_INTERVAL);
        }
    }
}

impl Context {
    pub(super) fn identify(&self, plan: &mut Plan, cancel: &CancelToken) -> Result<()> {
        self.find_builds(plan, cancel)?;
        self.ask_versions(plan, cancel)
    }

    /// A build may have replaced a binary since it was last looked at. Call
    /// [`ask_versions`](Self::ask_versions) after this, or a listed case waits for ever.
    pub(super) fn find_builds(&self, plan: &mut Plan, cancel: &CancelToken) -> Result<()> {
        let corpus = plan.corpus.clone();
        let env = &self.options.env;
        let mut binaries = Vec::new();
        for target in plan.targets_mut() {
            let old = &target.binary;
            let mut binary = old.resolve_again(cancel)?;
            if binary.sha256 == old.sha256 {
                binary.version.clone_from(&old.version);
            }
            binaries.push(binary.clone());
            *target = self
                .known
                .target_before_version(&corpus, binary, env, cancel)?;
        }
        self.announce(binaries, Vec::new(), cancel);
        Ok(())
    }

    /// The plan's cases may be running meanwhile.
    pub(super) fn ask_versions(&self, plan: &Plan, cancel: &CancelToken) -> Result<()> {
        let mut binaries = Vec::new();
        let mut notices = Vec::new();
        let env = &self.options.env;
        for target in plan.targets() {
            let mut binary = target.binary.clone();
            if binary.version.is_none() {
                _ = binary.ask_version(env, plan.corpus.root(), cancel);
            }
            let found = self.known.target(&plan.corpus, binary, env, cancel);
            // The cancellation releases the cases that wait for a list.
            let found = found.inspect_err(|_| cancel.cancel())?;
            if cancel.is_cancelled() {
                return Ok(());
            }
            notices.extend(found.known.notices(&plan.corpus));
            binaries.push(found.binary);
            target.choose_list(found.known);
        }
        let mut last_notices = self.last_notices.lock();
        if *last_notices == notices {
            notices.clear();
        } else {
            last_notices.clone_from(&notices);
        }
        self.announce(binaries, notices, cancel);
        Ok(())
    }

    fn announce(&self, binaries: Vec<Binary>, notices: Vec<String>, cancel: &CancelToken) {
        if !cancel.is_cancelled() {
            self.events.send(Message::Identified { binaries, notices });
        }
    }
}
