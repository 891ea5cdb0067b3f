//! `casebook shell`.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, anyhow, bail};

use super::ExitStatus;
use super::args::{SelectArgs, ShellArgs};
use super::settings::Selected;
use crate::corpus::CaseRef;
use crate::observation::Halt;
use crate::run::{Options, Plan};
use crate::sandbox::CancelToken;
use crate::shell::{self, Foreground, ShellError, Stop};
use crate::text::count;

pub fn shell(args: &ShellArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let select = SelectArgs {
        names: vec![args.case.clone()],
        corpus: args.corpus.clone(),
        tags: Vec::new(),
    };
    let Selected {
        project,
        corpus,
        cases,
    } = select.resolve()?;
    let case_ref = match &cases[..] {
        [only] => only.clone(),
        several => bail!(
            "`{}` selects {}, and a shell is for one; give its whole name",
            args.case,
            count(several.len(), "case")
        ),
    };
    let stop = stop(&case_ref, args.step)?;
    let named = args.binary.named(&project)?.for_cases(&cases);
    let binary = named.resolve(&corpus, cancel)?;
    let options = Options {
        snapshots: false,
        ..args.sandbox.options(&project, &cases)?
    };
    let plan = Plan::new(corpus, cases, binary.into(), options);
    plan.check_ready()?;

    let foreground = Foreground::new(cancel)?;
    let open = || shell::open(&plan, &case_ref, stop, &foreground);
    let outcome = if stdin().is_terminal() {
        foreground.lend(open)?
    } else {
        open()
    };
    match outcome {
        Ok(()) => Ok(ExitStatus::AsExpected),
        Err(ShellError::Halted(Halt::Cancelled)) => Ok(ExitStatus::Interrupted),
        Err(error) => Err(anyhow!("no shell in {}: {error}", case_ref.name)),
    }
}

fn stop(case_ref: &CaseRef, step: Option<usize>) -> Result<Stop> {
    let Some(number) = step else {
        return Ok(Stop::BeforeLast);
    };
    let case = case_ref.load();
    let last = case.steps.len();
    // The shell reports a broken case, whose steps may not have been read.
    if !(1..=last).contains(&number) && !case.is_broken() {
        let name = &case.name;
        bail!("{name} has no step {number}; give --step a number from 1 to {last}");
    }
    Ok(Stop::Before(number.saturating_sub(1)))
}
