//! The flags. Help, completions and the manual page all come from these definitions.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueHint};

use super::values::{Words, seconds, variable, words};
use crate::case::Variable;
use crate::corpus::Shard;
use crate::report::{ComparisonFormat, ReportFormat, SpecificationFormat};

const CASE_HELP: &str =
    "A case's name, number or path, a folder, a range such as 020-099, or a glob";

const EXAMPLES: &str = "\
Examples:
  casebook --bin git-a2a@2.0.0              Fetch that release, and explore the cases
  casebook tests/                           Explore the .t and .txtar files in that folder
  casebook --bin new --reference old        Explore, with old's results beside new's on `b`
  casebook run --bin ./git-a2a 500-599      Run the cases from 500 to 599
  casebook run --record ci.record           Save the run, for `casebook open ci.record`
  casebook compare --bin old --bin new      See what changed between two builds
  casebook new sorts --bin sort -- in.txt   Write a case from what a program does

The nearest casebook.toml gives the defaults of a project, such as: bin = \"target/debug/tool\"

Exit status: 0 all as expected, 1 something failed or was found, 2 could not run, 130 interrupted.";

/// Run a black-box conformance suite against an executable, and see exactly why a case failed.
///
/// Without a command, opens the explorer. If stdout is not a terminal, or a report is asked for,
/// it does the same as `run`.
#[derive(Parser)]
#[command(name = "casebook", version, args_conflicts_with_subcommands = true)]
#[command(after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub watch: WatchArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run cases and print their results
    #[command(after_help = "\
Examples:
  casebook run --bin git-a2a@2.0.0 --tag '!posix'
  casebook run --shard 1/4 --record 1.record --junit junit.xml")]
    Run(RunArgs),
    /// Print cases as a specification: input files, commands and what is expected
    #[command(after_help = "\
Examples:
  casebook show 100-125
  casebook show --tag pull --format oneline
  casebook show --format markdown > specification.md")]
    Show(ShowArgs),
    /// List the tags, each with the number of cases that have it
    Tags(SelectArgs),
    /// Explore saved runs; with no terminal, report them as one run
    #[command(after_help = "\
Examples:
  casebook open ci.record
  casebook open shards/*.record --format markdown")]
    Open(OpenArgs),
    /// Open a shell in a case, just before one of its steps
    #[command(after_help = "\
Examples:
  casebook shell 012 --bin ./git-a2a
  casebook shell 012 --bin ./git-a2a --step 1")]
    Shell(ShellArgs),
    /// Show where binaries differ over one corpus
    #[command(after_help = "\
Examples:
  casebook compare --bin git-a2a@2.0.0 --bin git-a2a@2.1.1
  casebook compare --bin old --bin new --verdicts-only --format markdown")]
    Compare(CompareArgs),
    /// Find mistakes and weak spots in cases
    #[command(after_help = "\
Examples:
  casebook check
  casebook check --run --bin ./git-a2a")]
    Check(CheckArgs),
    /// Record a new case from what the binary does
    #[command(after_help = "\
Examples:
  casebook new sorts-numbers --bin sort --from input -- -n numbers.txt
  casebook new first-status --bin git -- init --quiet --then status")]
    New(NewArgs),
    /// Update failed expectations from the actual result
    #[command(after_help = "\
Example:
  casebook bless 012 --bin ./git-a2a")]
    Bless(BlessArgs),
    /// Write out the bundled corpus, to edit
    Export {
        /// A folder that is new or empty
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
#[group(conflicts_with_all = ["list", "format", "junit", "record", "write_known_failures"])]
pub struct WatchArgs {
    /// In the explorer, rerun when the binary or a case changes
    #[arg(long)]
    pub watch: bool,
    /// Watch, and also rerun when this file or folder changes; may be repeated
    #[arg(long = "watch-path", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub watch_paths: Vec<PathBuf>,
}

#[derive(Args, Clone)]
pub struct CorpusArg {
    /// The folder of cases [default: `cases` in casebook.toml, else the nearest conformance/cases
    /// or cases, else the bundled ones]
    #[arg(long = "cases", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub folder: Option<PathBuf>,
    /// How many spaces stand before the commands of a .t file [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub indent: Option<u8>,
}

#[derive(Args)]
pub struct ShowArgs {
    #[command(flatten)]
    pub select: SelectArgs,
    /// What to print; `oneline` gives each case's name and description
    #[arg(long, value_enum, default_value_t)]
    pub format: SpecificationFormat,
    /// Also give each pattern as it is written
    #[arg(long)]
    pub patterns: bool,
}

#[derive(Args)]
pub struct SelectArgs {
    /// A case's name, number or path, a folder, a range such as 020-099, or a glob [default: all]
    #[arg(value_name = "CASE", value_hint = ValueHint::AnyPath)]
    pub names: Vec<String>,
    #[command(flatten)]
    pub corpus: CorpusArg,
    /// Only cases with this tag; `a,b` means either, and `!` first means without. If repeated, a
    /// case must meet them all
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
}

#[derive(Args)]
pub struct BinaryArg {
    /// The binary to test: a path, or git-a2a@VERSION
    /// [default: $CONFORMANCE_BIN, else `bin` in casebook.toml, else git-a2a on PATH].
    /// A .t or .txtar file needs none, and finds a given one first on PATH
    #[arg(long, value_name = "BIN", value_hint = ValueHint::ExecutablePath)]
    pub bin: Option<OsString>,
    #[command(flatten)]
    pub wrapper: WrapperArg,
}

#[derive(Args)]
pub struct WrapperArg {
    /// Run the binary through this interpreter, emulator or checker; '' for none
    #[arg(long, value_name = "'PROGRAM ARG...'", value_hint = ValueHint::CommandString)]
    pub wrapper: Option<String>,
}

#[derive(Args)]
pub struct ReferenceArg {
    /// A binary that shows what right looks like: a path, or git-a2a@VERSION. It changes no
    /// verdict: `b` in the explorer shows its result, and `run` says which failures it shares
    #[arg(long, value_name = "BIN", value_hint = ValueHint::ExecutablePath)]
    pub reference: Option<OsString>,
}

#[derive(Args)]
pub struct SinceArg {
    /// Count fixed and broken cases from this saved run; repeat it for a run's shards
    #[arg(long, value_name = "RECORD")]
    pub since: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct SandboxArgs {
    /// How many cases run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// The time limit for a case that sets none of its own [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Let the binary see your Git settings and TMPDIR
    #[arg(long)]
    pub inherit_env: bool,
    /// Give each case a private home and a fixed environment
    #[arg(long, conflicts_with = "inherit_env")]
    pub clean_env: bool,
    /// The shell that runs .t files, with its options [default: /bin/sh]
    #[arg(long, value_name = "'PROGRAM ARG...'", value_hint = ValueHint::CommandString)]
    #[arg(value_parser = words)]
    pub shell: Option<Words>,
}

#[derive(Args)]
#[command(next_help_heading = "Known failures")]
pub struct KnownArgs {
    /// Expect the cases listed in this file to fail [default: the corpus's list for the release]
    #[arg(long, value_name = "FILE")]
    pub known_failures: Option<PathBuf>,
    /// Expect no case to fail
    #[arg(long, conflicts_with = "known_failures")]
    pub no_known_failures: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Known failures")]
pub struct WriteKnownArg {
    /// Bring this list up to date: add the cases that failed, drop those that passed
    #[arg(long, value_name = "FILE")]
    pub write_known_failures: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// What to print [default: text]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also save the whole run, for `casebook open`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub binary: BinaryArg,
    #[command(flatten)]
    pub reference: ReferenceArg,
    #[command(flatten)]
    pub since: SinceArg,
    #[command(flatten)]
    pub select: SelectArgs,
    /// Only the cases that failed when this binary last ran them
    #[arg(long)]
    pub failed: bool,
    /// Only part I of N of the selection
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Print the names of the cases that would run, and run nothing
    #[arg(long)]
    pub list: bool,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
    /// Start no further case after a failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Keep the working directories of failed cases, and say where
    #[arg(long)]
    pub keep: bool,
    /// Run each case N times; one whose verdict varies is flaky, and fails
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
    #[command(flatten)]
    pub known: KnownArgs,
    #[command(flatten)]
    pub write_known: WriteKnownArg,
    #[command(flatten)]
    pub report: ReportArgs,
}

#[derive(Args)]
pub struct OpenArgs {
    /// Files written by --record
    #[arg(value_name = "RECORD", required = true)]
    pub records: Vec<PathBuf>,
    #[command(flatten)]
    pub binary: BinaryArg,
    #[command(flatten)]
    pub reference: ReferenceArg,
    #[command(flatten)]
    pub since: SinceArg,
    #[command(flatten)]
    pub corpus: CorpusArg,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
    #[command(flatten)]
    pub known: KnownArgs,
    #[command(flatten)]
    pub write_known: WriteKnownArg,
    #[command(flatten)]
    pub report: ReportArgs,
}

#[derive(Args)]
pub struct ShellArgs {
    /// A case's name, number or path
    #[arg(value_name = "CASE", value_hint = ValueHint::AnyPath)]
    pub case: String,
    /// Stop before this step, or before an earlier one that ends the case [default: the last]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    #[command(flatten)]
    pub binary: BinaryArg,
    #[command(flatten)]
    pub corpus: CorpusArg,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
}

#[derive(Args)]
pub struct CompareArgs {
    /// A binary to compare: a path, or git-a2a@VERSION; give two or more
    #[arg(long, value_name = "BIN", required = true, value_hint = ValueHint::ExecutablePath)]
    pub bin: Vec<OsString>,
    #[command(flatten)]
    pub wrapper: WrapperArg,
    #[command(flatten)]
    pub select: SelectArgs,
    /// List only the cases that one binary passes and another fails; exit 1 if there are any
    #[arg(long)]
    pub verdicts_only: bool,
    /// Print a report instead of opening the explorer
    #[arg(long, value_enum)]
    pub format: Option<ComparisonFormat>,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub select: SelectArgs,
    /// Also run the cases, to find those that check too little
    #[arg(long)]
    pub run: bool,
    #[command(flatten)]
    pub binary: BinaryArg,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
}

#[derive(Args)]
pub struct NewArgs {
    /// The case's name; it gets the next free number if it has none
    pub name: String,
    /// The binary's arguments; --then starts another step
    #[arg(value_name = "ARG", last = true, required = true)]
    pub arguments: Vec<String>,
    #[command(flatten)]
    pub binary: BinaryArg,
    #[command(flatten)]
    pub corpus: CorpusArg,
    /// Copy this folder as the initial working directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub from: Option<PathBuf>,
    /// Copy this file as git-fixture.json
    #[arg(long, value_name = "FILE")]
    pub fixture: Option<PathBuf>,
    /// Set a variable for the case; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub env: Vec<Variable>,
    /// What the case shows [default: its name in words]
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// Write the case even if the binary succeeds without printing or changing anything
    #[arg(long)]
    pub allow_silent: bool,
    /// Give the case a tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
}

#[derive(Args)]
#[command(mut_arg("names", |names| names.required(true).help(CASE_HELP)))]
pub struct BlessArgs {
    #[command(flatten)]
    pub select: SelectArgs,
    #[command(flatten)]
    pub binary: BinaryArg,
    /// Write without asking
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
    #[command(flatten)]
    pub known: KnownArgs,
}
