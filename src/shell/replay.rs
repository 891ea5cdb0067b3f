//! Running a case up to the place where its shell opens.

use super::dialect::Dialect;
use super::say;
use crate::case::{Case, FormatId, Step};
use crate::observation::Halt;
use crate::sandbox::{Activity, Sandbox, Settings};
use crate::text::visible;

/// Where a shell is wanted. If a step on the way ends the case, it opens before that step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Counted from 0.
    Before(usize),
    BeforeLast,
    /// After this many steps, even if the last of them exits in a way that ends the case.
    After(usize),
}

pub struct Replay<'a> {
    pub case: &'a Case,
    pub settings: Settings<'a>,
    /// What the binary is called in the shell.
    pub name: String,
    pub dialect: Dialect,
}

impl<'a> Replay<'a> {
    /// Gives the sandbox, and how many steps have run in it.
    pub fn until(&self, stop: Stop) -> Result<(Sandbox<'a>, usize), Halt> {
        let total = self.case.steps.len();
        let mut wanted = match stop {
            Stop::Before(step) => step.min(total.saturating_sub(1)),
            Stop::BeforeLast => total.saturating_sub(1),
            Stop::After(steps) => steps.min(total),
        };
        loop {
            let mut sandbox = Sandbox::prepare(self.case, self.settings)?;
            let Some(ending) = self.run_steps(&mut sandbox, wanted)? else {
                return Ok((sandbox, wanted));
            };
            let Ending { step, how, exited } = ending;
            let number = step + 1;
            if exited && stop == Stop::After(number) {
                say(&format!("Step {number} {how}, which ends the case."));
                return Ok((sandbox, number));
            }
            say(&format!(
                "Step {number} {how}, which ends the case. Starting again, to stop before it."
            ));
            wanted = step;
        }
    }

    /// `None` if the case could go on after these steps.
    fn run_steps(&self, sandbox: &mut Sandbox<'_>, count: usize) -> Result<Option<Ending>, Halt> {
        let steps = self.case.steps.iter();
        let lines: Vec<String> = steps.map(|step| self.command_line(sandbox, step)).collect();
        let mut current = 0;
        let mut ending = None;
        let outcome = sandbox.replay(count, &mut |activity| match activity {
            Activity::StepStarted { step } => {
                current = step;
                say(&format!("Replaying step {}: {}", step + 1, lines[step]));
            }
            Activity::StepEnded { exit, ends_case } if ends_case => {
                ending = Some(Ending {
                    step: current,
                    how: exit.to_string(),
                    exited: true,
                });
            }
            _ => {}
        });
        match outcome {
            Ok(()) => Ok(ending.map(|ending| self.in_terms_of_script(sandbox, ending))),
            Err(Halt::Cancelled) => Err(Halt::Cancelled),
            Err(halt) => {
                let is_skip = matches!(halt, Halt::Skipped { .. });
                let verb = if is_skip { "skipped" } else { "was halted" };
                Ok(Some(Ending {
                    step: current,
                    how: format!("{verb} ({})", visible(halt.to_string())),
                    exited: false,
                }))
            }
        }
    }

    /// No exit code ends a script by itself.
    fn in_terms_of_script(&self, sandbox: &Sandbox<'_>, mut ending: Ending) -> Ending {
        if let Some(place) = sandbox.failed_line() {
            ending.how = format!("failed at {}", place.at);
        } else if self.case.format == FormatId::Testscript {
            "says `stop`".clone_into(&mut ending.how);
        }
        ending
    }

    pub fn command_line(&self, sandbox: &Sandbox<'_>, step: &Step) -> String {
        if step.source().is_some() {
            return step.summary();
        }
        let mut words = vec![self.name.clone()];
        // On Windows, the name cannot be made to stand for the wrapper too.
        if let Some(wrapper) = self.settings.wrapper.filter(|_| cfg!(windows)) {
            words = wrapper.words();
            words.extend(self.settings.program.map(|path| path.display().to_string()));
        }
        words.extend(sandbox.arguments(step));
        self.dialect.line(&words)
    }
}

/// A step after which a run goes no further.
struct Ending {
    /// Counted from 0.
    step: usize,
    how: String,
    exited: bool,
}
