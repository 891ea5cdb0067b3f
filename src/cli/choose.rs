//! The cases that a run takes: the selection, narrowed by `--shard` and `--failed`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::args::RunArgs;
use super::console;
use super::settings::Selected;

use crate::corpus::{CaseRef, Corpus};
use crate::project::Project;
use crate::record::Memory;

pub struct Chosen {
    pub project: Project,
    pub corpus: Arc<Corpus>,
    /// Before sharding.
    pub selection: Vec<CaseRef>,
    pub cases: Vec<CaseRef>,
    /// The cases of this shard that `--failed` left out.
    pub left_out: Option<Vec<CaseRef>>,
    /// What was said about where `--failed` got its cases. The explorer has to say it again.
    pub notice: Option<String>,
}

/// Sharding comes before `--failed`, so that one shard's run cannot move cases between the others.
pub fn choose(args: &RunArgs) -> Result<Chosen> {
    let Selected {
        project,
        corpus,
        cases: selection,
    } = args.select.resolve()?;
    if let Some(notice) = corpus.skipped_notice() {
        console::note(notice);
    }
    let mut cases = match args.shard {
        Some(shard) => shard.take(&selection),
        None => selection.clone(),
    };
    let mut left_out = None;
    let mut notice = None;
    if args.failed {
        let own = own_memory(args, &project, &corpus, &selection);
        let has_own = own.is_some();
        let memory = own.or_else(|| Memory::latest(&corpus.folder));
        notice = memory.as_ref().filter(|_| !has_own).map(borrowing_notice);
        if let Some(notice) = &notice {
            console::note(notice);
        }
        let failed = match memory {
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
        project,
        corpus,
        selection,
        cases,
        left_out,
        notice,
    })
}

/// `None` if there is no binary, or if it has not run these cases. Nothing is run for this.
fn own_memory(
    args: &RunArgs,
    project: &Project,
    corpus: &Corpus,
    cases: &[CaseRef],
) -> Option<Memory> {
    let named = args.binary.named(project).ok()?.for_cases(cases);
    let binary = named.locate(corpus).ok()??;
    Memory::of(&corpus.folder, &binary).filter(|memory| !memory.is_empty())
}

fn borrowing_notice(memory: &Memory) -> String {
    let source = match memory.binary_path() {
        Some(path) => format!(", which was of {}", path.display()),
        None => String::new(),
    };
    format!(
        "no run of this binary is remembered, so --failed takes the corpus's latest run{source}"
    )
}
