//! Working out how the list of known failures should change, from the results in the explorer.

use std::path::PathBuf;

use anyhow::Result;

use super::runner::{Context, Runner};
use crate::binary::Binary;
use crate::corpus::{Layout, Origin};
use crate::explorer::message::Message;
use crate::explorer::state::{InForce, LeftOut, ListProposal, State, Verdict};
use crate::run::{KnownFailures, KnownFailuresWriter, KnownPolicy};
use crate::sandbox::CancelToken;

/// In the current folder, for when the user has no list yet.
const NEW_LIST: &str = "known.txt";

struct ListTask {
    policy: KnownPolicy,
    binary: Option<Binary>,
    all_cases: Vec<String>,
    /// With the name of each case.
    verdicts: Vec<(String, Verdict)>,
    stale: usize,
}

impl Runner {
    pub fn propose_list(&mut self, state: &State) {
        let task = ListTask::of(state);
        self.start(move |context, cancel| {
            let proposal = task.perform(context, cancel);
            if !cancel.is_cancelled() {
                let proposal = Box::new(proposal.map_err(|error| error.to_string()));
                context.events.send(Message::ListProposed(proposal));
            }
            Ok(())
        });
    }
}

impl ListTask {
    fn of(state: &State) -> Self {
        let entries = state.list.entries();
        let mut verdicts = Vec::new();
        for entry in entries.iter().filter(|entry| entry.staleness.is_none()) {
            let verdict = entry.verdicts.first().cloned();
            verdicts.extend(verdict.map(|verdict| (entry.name.clone(), verdict)));
        }
        Self {
            policy: state.known.in_force.policy.clone(),
            binary: state.binaries().first().cloned(),
            all_cases: entries.iter().map(|entry| entry.name.clone()).collect(),
            verdicts,
            stale: state.list.counts().stale,
        }
    }

    fn perform(mut self, context: &Context, cancel: &CancelToken) -> Result<ListProposal> {
        let list = self.list_in_force(context, cancel)?;
        let corpus = context.corpus.as_deref();
        let own_corpus = corpus.filter(|corpus| corpus.origin == Origin::Folder);
        // The lists of the bundled corpus are as read-only as its cases.
        let is_writable = self.policy != KnownPolicy::Automatic || own_corpus.is_some();
        let path = list.source.clone().filter(|_| is_writable);
        let layout = corpus.map_or(Layout::Nested, |corpus| corpus.layout);
        let mut writer =
            KnownFailuresWriter::open(&path.unwrap_or(PathBuf::from(NEW_LIST)), layout)?;
        let mut without_details = 0;
        for (name, verdict) in self
            .verdicts
            .into_iter()
            .take_while(|_| !cancel.is_cancelled())
        {
            match (verdict.held_details(), &verdict.stored) {
                _ if verdict.status.held() => writer.add_passed(name),
                (Some(details), _) => writer.add(&details.result),
                (None, Some(stored)) => writer.add(&stored.load()?),
                (None, None) => without_details += 1,
            }
        }
        self.all_cases.extend(
            own_corpus
                .into_iter()
                .flat_map(|corpus| corpus.case_names()),
        );
        Ok(ListProposal {
            edit: writer.plan(&self.all_cases)?,
            left_out: LeftOut {
                stale: self.stale,
                inexcusable: writer.inexcusable,
                without_details,
            },
            replaced: InForce {
                policy: self.policy,
                list: Some(list),
            },
        })
    }

    fn list_in_force(&self, context: &Context, cancel: &CancelToken) -> Result<KnownFailures> {
        let env = &context.options.env;
        Ok(match (&context.corpus, self.binary.clone()) {
            (Some(corpus), Some(binary)) => self.policy.target(corpus, binary, env, cancel)?.known,
            _ => self.policy.named_list()?.unwrap_or_default(),
        })
    }
}
