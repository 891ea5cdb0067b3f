//! The programs that a script starts, in the foreground or the background.

use std::path::{PathBuf, is_separator};

use super::{LatestOutput, ScriptRun, Trouble, Turn};
use crate::case::{Place, Signal, Stream, Word};
use crate::observation::{Check, Exit, Halt, Streams};
use crate::sandbox::Activity;
use crate::sandbox::process::{Command, Input};
use crate::text::Bytes;

pub struct Background {
    /// May be empty.
    name: String,
    process: usize,
    /// That of the line which started it.
    place: Place,
}

impl ScriptRun<'_> {
    pub(super) fn find_program(&self, name: &str) -> Option<PathBuf> {
        which::which_in(name, self.env.get("PATH"), &self.folder).ok()
    }

    /// A program that cannot start has failed, and that is all that `! exec` asks for.
    pub(super) fn exec(
        &mut self,
        place: &Place,
        program: &Word,
        arguments: &[Word],
        background: Option<&str>,
        turn: &mut Turn<'_, '_>,
    ) -> Result<Option<Check>, Trouble> {
        self.latest = LatestOutput::default();
        let is_taken = |name: &&str| self.position_of(name).is_ok();
        if let Some(name) = background.filter(is_taken) {
            let error = format!("a program named `{name}` is in the background already");
            return Err(Halt::Script { error }.into());
        }
        let process = self.start(program, arguments, turn)?;
        self.current().process = Some(process);
        if let Some(name) = background {
            self.background.push(Background {
                name: name.to_owned(),
                process,
                place: place.clone(),
            });
            return Ok(None);
        }
        let exit = self.wait_for(process, turn)?;
        let output = |stream| turn.stage.supervisor.output(process, stream).into();
        self.set_latest(Streams::from_fn(output));
        Ok(Some(self.ends_with(exit)))
    }

    fn start(
        &mut self,
        program: &Word,
        arguments: &[Word],
        turn: &mut Turn<'_, '_>,
    ) -> Result<usize, Trouble> {
        let name = self.expand(program);
        let program = if name.contains(is_separator) {
            Some(self.folder.join(&name))
        } else {
            self.find_program(&name)
        };
        let program =
            program.ok_or_else(|| Trouble::NotStarted(format!("{name}: not found on PATH")))?;
        let arguments: Vec<String> = arguments.iter().map(|word| self.expand(word)).collect();
        let mut env = self.env.clone();
        env.set("PWD", &self.folder);
        let started = turn.stage.supervisor.start(&Command {
            program: &program,
            arguments: &arguments,
            folder: &self.folder,
            env: &env,
            input: Input::Pipe(std::mem::take(&mut self.stdin)),
        });
        started.map_err(|halt| match halt {
            Halt::NotStarted { error } => Trouble::NotStarted(error),
            halt => Trouble::Halts(halt),
        })
    }

    fn set_latest(&mut self, text: Streams<Bytes>) {
        let step = Some(self.steps.len() - 1);
        self.latest = LatestOutput { step, text };
    }

    fn wait_for(&self, process: usize, turn: &mut Turn<'_, '_>) -> Result<Exit, Halt> {
        let step_of = |process| {
            self.steps
                .iter()
                .rposition(|one| one.process == Some(process))
        };
        turn.stage.supervisor.wait(process, &mut |printed| {
            if let Some(step) = step_of(printed.process) {
                (turn.tell)(Activity::Printed {
                    step,
                    stream: printed.stream,
                    bytes: printed.bytes,
                });
            }
        })
    }

    fn position_of(&self, name: &str) -> Result<usize, Trouble> {
        let is_named = |one: &Background| !name.is_empty() && one.name == name;
        let position = self.background.iter().position(is_named);
        position.ok_or_else(|| Trouble::about(name, "nothing in the background has this name"))
    }

    /// The output of the programs, in the order in which they started, becomes that of this step.
    pub(super) fn wait(
        &mut self,
        name: Option<&Word>,
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), Trouble> {
        let awaited = match name {
            Some(name) => vec![
                self.background
                    .remove(self.position_of(&self.expand(name))?),
            ],
            None => std::mem::take(&mut self.background),
        };
        self.collect(&awaited, turn)?;
        for stream in Stream::BOTH {
            let output_of = |one: &Background| turn.stage.supervisor.output(one.process, stream);
            let joined = bstr::concat(awaited.iter().map(output_of));
            self.print(stream, &joined, turn);
        }
        let output = self.current().result.output.clone();
        self.set_latest(output);
        Ok(())
    }

    /// Waits for each in turn, until one has ended in the wrong way.
    fn collect(&mut self, awaited: &[Background], turn: &mut Turn<'_, '_>) -> Result<(), Halt> {
        for Background { process, place, .. } in awaited {
            if !self.has_failed() {
                let exit = self.wait_for(*process, turn)?;
                self.note(place, Check::Ended(exit), turn);
            }
        }
        Ok(())
    }

    pub(super) fn kill(
        &mut self,
        name: Option<&Word>,
        signal: Signal,
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), Trouble> {
        let targets = match name {
            Some(name) => &self.background[self.position_of(&self.expand(name))?..][..1],
            None => &self.background,
        };
        for target in targets {
            turn.stage.supervisor.signal(target.process, signal);
        }
        Ok(())
    }

    /// Interrupts what is still in the background. Each must then end as its line says.
    pub(super) fn end_background(&mut self, turn: &mut Turn<'_, '_>) -> Result<(), Halt> {
        let running = std::mem::take(&mut self.background);
        for one in &running {
            turn.stage.supervisor.signal(one.process, Signal::Interrupt);
        }
        self.collect(&running, turn)
    }
}
