//! `casebook` with no command, on a terminal.

use anyhow::{Result, bail};

use super::args::{RunArgs, WatchArgs};
use super::binaries::NamedBinary;
use super::choose::{Chosen, choose};
use super::{ExitStatus, settings};
use crate::binary::{Binary, BinaryRequest};
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::{Launch, Source};
use crate::sandbox::CancelToken;

pub fn explore(args: &RunArgs, watch: &WatchArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let Chosen {
        project,
        corpus,
        selection,
        cases,
        mut notice,
        ..
    } = choose(args)?;
    let watch_paths = watch.paths(&project)?;
    if !super::has_screen() {
        bail!("--watch opens the explorer, which needs a terminal; use `casebook run` without it");
    }
    let named = args.binary.named(&project)?.for_cases(&selection);
    let wrapper = named.wrapper.as_ref();
    // With no binary the cases can still be browsed, but one that was typed must be there.
    let binary = match first_binary(&named, &corpus, watch, cancel) {
        Ok(binary) => binary,
        Err(_) if named.request == BinaryRequest::Default => {
            let can_run_some = !cases.iter().all(CaseRef::needs_binary);
            can_run_some.then(Binary::default)
        }
        Err(error) if named.is_typed() || watch.is_on() => return Err(error),
        Err(error) => {
            notice = Some(error.to_string());
            None
        }
    };
    let known = args.known.policy(&project, Some(&corpus))?;
    known.check(&corpus)?;
    let is_whole_corpus = |name: &String| corpus.is_named_whole(name);
    let is_everything = args.select.names.iter().all(is_whole_corpus)
        && args.select.tags.is_empty()
        && !args.failed
        && args.shard.is_none();
    let options = args.options(&project, &cases)?;
    let source = Source::Corpus {
        cases,
        is_everything,
    };
    let mut verdict_flags = args.verdict_flags();
    verdict_flags.extend(args.binary.wrapper.flag(wrapper));
    let launch = Launch {
        corpus: Some(corpus),
        untried_binary: Some(named.request.clone())
            .filter(|one| binary.is_none() && *one != BinaryRequest::Default),
        binaries: binary.into_iter().collect(),
        wrapper: wrapper.cloned(),
        may_ask_versions: !named.is_from_project(),
        reference: args.reference.resolve(wrapper, cancel)?,
        untried_reference: args.reference.of_project(&project),
        since: args.since.open(None)?,
        notice,
        watch: watch.is_on(),
        watch_paths,
        ..settings::launch(source, &project, options, known, verdict_flags)
    };
    settings::explore(launch, cancel)
}

/// Browsing runs nothing that the project file names, and fetches nothing for it.
fn first_binary(
    named: &NamedBinary<'_>,
    corpus: &Corpus,
    watch: &WatchArgs,
    cancel: &CancelToken,
) -> Result<Option<Binary>> {
    if watch.is_on() || named.is_typed() || !named.is_from_project() {
        named.resolve(corpus, cancel).map(Some)
    } else {
        named.locate(corpus)
    }
}
