//! The command line: flags, resolved once, and one file for each command.

mod args;
mod binaries;
mod bless;
mod changes;
mod check;
mod choose;
mod clash;
mod compare;
mod console;
mod explore;
mod export;
mod known;
mod manual;
mod new;
mod open;
mod outputs;
mod reference;
mod run;
mod settings;
mod shell;
mod show;
mod tags;
mod transcripts;
mod values;

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use crate::sandbox::CancelToken;

#[derive(Clone, Copy, Debug, PartialEq)]
enum ExitStatus {
    AsExpected = 0,
    /// A case failed, or `check` or `compare` found something.
    Found = 1,
    CouldNotRun = 2,
    Interrupted = 130,
}

impl ExitStatus {
    fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::AsExpected }
    }
}

/// Runs the `casebook` program with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let cancel = console::INTERRUPT.get_or_init(crate::sandbox::process::init_supervision);
    let worker = crate::run::spawn_thread(move || dispatch(cli, cancel));
    let outcome = worker.map_err(anyhow::Error::from).and_then(|worker| {
        worker.join().unwrap_or_else(|_| {
            Err(anyhow::anyhow!(
                "stopped by a bug in Casebook; please report the message above"
            ))
        })
    });
    let exit = match outcome {
        _ if cancel.is_cancelled() => ExitStatus::Interrupted,
        Ok(exit) => exit,
        Err(error) => {
            console::note(error);
            ExitStatus::CouldNotRun
        }
    };
    crate::sandbox::process::end_supervision();
    ExitCode::from(exit as u8)
}

fn dispatch(cli: Cli, cancel: &CancelToken) -> Result<ExitStatus> {
    match cli.command {
        None if cli.run.list => run::list(&cli.run),
        None if cli.watch.is_on() || (has_screen() && !cli.run.wants_report()) => {
            explore::explore(&cli.run, &cli.watch, cancel)
        }
        None => run::run(&cli.run, cancel),
        Some(Command::Run(args)) if args.list => run::list(&args),
        Some(Command::Run(args)) => run::run(&args, cancel),
        Some(Command::Show(args)) => show::show(&args, cancel),
        Some(Command::Tags(args)) => tags::tags(&args),
        Some(Command::Open(args)) => open::open(&args, cancel),
        Some(Command::Compare(args)) => compare::compare(&args, cancel),
        Some(Command::Check(args)) => check::check(&args, cancel),
        Some(Command::New(args)) => new::new(&args, cancel),
        Some(Command::Bless(args)) => bless::bless(&args, cancel),
        Some(Command::Shell(args)) => shell::shell(&args, cancel),
        Some(Command::Export { folder }) => export::export(&folder),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "casebook", &mut script);
            console::print_verbatim(&String::from_utf8_lossy(&script))
                .map(|_| ExitStatus::AsExpected)
        }
        Some(Command::Man) => console::print(&manual::manual()?).map(|()| ExitStatus::AsExpected),
    }
}

fn has_screen() -> bool {
    std::io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
