//! The cases that a run takes: the selection, narrowed by `--shard` and `--failed`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::args::RunArgs;
use super::console;
use crate::corpus::{CaseRef, Corpus};
use crate::record::Memory;

pub struct Chosen {
    pub corpus: Arc<Corpus>,
    /// Before sharding.
    pub selection: Vec<CaseRef>,
    pub cases: Vec<CaseRef>,
    /// The cases of this shard that `--failed` left out.
    pub left_out: Option<Vec<CaseRef>>,
}

/// Sharding comes before `--failed`, so that one shard's run cannot move cases between the others.
pub fn choose(args: &RunArgs) -> Result<Chosen> {
    let (corpus, selection) = args.select.resolve()?;
    if let Some(notice) = corpus.skipped_notice() {
        console::note(notice);
    }
    let mut cases = match args.shard {
        Some(shard) => shard.take(&selection),
        None => selection.clone(),
    };
    let mut left_out = None;
    if args.failed {
        let failed = match Memory::of(&corpus.folder) {
            Some(memory) => memory.failed(&selection)?,
            None => BTreeSet::new(),
        };
        if failed.is_empty() {
            bail!("no selected case failed when it last ran; leave out --failed to run them all");
        }
        let has_not_failed = |case: &mut CaseRef| !failed.contains(&case.name);
        left_out = Some(cases.extract_if(.., has_not_failed).collect());
    }
    if let Some(shard) = args.shard
        && cases.is_empty()
    {
        console::note(format!(
            "shard {shard} has no case to run; the other shards have them all"
        ));
    }
    Ok(Chosen {
        corpus,
        selection,
        cases,
        left_out,
    })
}
