//! Several runs of one case, which together show what is steady and what varies.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::Refusal;
use crate::case::Variable;
use crate::disk::Tree;
use crate::observation::Halt;
use crate::run::{CaseResult, Plan};
use crate::sandbox::{CancelToken, Variation};
use crate::verdict::Transcript;

const USER_VARIABLES: [&str; 3] = ["USER", "LOGNAME", "USERNAME"];
const HOST_VARIABLES: [&str; 2] = ["HOSTNAME", "COMPUTERNAME"];

/// A time zone by its name, and as a POSIX rule for a system that has no list of zones.
struct TimeZone {
    name: &'static str,
    rule: &'static str,
}

// These are 25 hours apart, so any moment has one date in the first and another in the second.
const FAR_EAST: TimeZone = TimeZone {
    name: "Pacific/Kiritimati",
    rule: "EAST-14",
};
const FAR_WEST: TimeZone = TimeZone {
    name: "Pacific/Pago_Pago",
    rule: "WEST+11",
};

pub struct Sample {
    pub result: CaseResult,
    pub transcript: Transcript,
    /// The working directory at the end.
    pub tree: Tree,
}

pub struct Samples {
    /// Never empty. Expectations are written from the first.
    runs: Vec<Sample>,
    /// Empty if no binary was given.
    pub program: PathBuf,
    /// The folder that the case lies in, if it is on disk.
    pub folder: Option<PathBuf>,
    /// Whether a step ended in another way when the run was made to differ.
    pub ends_differently_elsewhere: bool,
}

impl Samples {
    pub fn of(first: CaseResult, program: &Path) -> Self {
        let mut samples = Self {
            runs: Vec::new(),
            program: program.to_owned(),
            folder: None,
            ends_differently_elsewhere: false,
        };
        samples.push(first);
        samples
    }

    /// Runs the case of `first` again, to show what varies.
    pub fn take(plan: &Plan, first: &CaseResult, cancel: &CancelToken) -> Result<Self, Refusal> {
        let mut samples = Self::of(first.clone(), &plan.first_target().binary.path);
        let path = plan.corpus.folder.join(&first.case.name);
        samples.folder = path.parent().map(Path::to_owned);
        // A result that was remembered from `casebook run` has no snapshots to compare files by.
        if first.observation.snapshots.is_none() {
            samples.replace_first(plan.run_once(Arc::clone(&first.case), cancel))?;
        }
        samples.run_elsewhere(plan, cancel)?;
        Ok(samples)
    }

    /// Runs the case twice more, in the ways in which other machines would differ.
    pub fn run_elsewhere(&mut self, plan: &Plan, cancel: &CancelToken) -> Result<(), Refusal> {
        let started = SystemTime::now();
        self.run(plan, &another_machine(&self.program), cancel)?;
        wait_for_second_after(started);
        let another_time_zone = Variation {
            variables: vec![FAR_WEST.variable()],
            ..Variation::default()
        };
        self.run(plan, &another_time_zone, cancel)
    }

    fn run(
        &mut self,
        plan: &Plan,
        variation: &Variation,
        cancel: &CancelToken,
    ) -> Result<(), Refusal> {
        let case = Arc::clone(&self.first().result.case);
        let varied = plan.run_varied(Arc::clone(&case), variation, cancel);
        if self.add(varied).is_ok() {
            return Ok(());
        }
        // The program may have good reason to refuse a stranger.
        self.ends_differently_elsewhere = true;
        self.add(plan.run_once(case, cancel))
    }

    /// Refuses a run that went another way, because beside it every word would seem to vary.
    pub fn add(&mut self, run: CaseResult) -> Result<(), Refusal> {
        if run.observation.halt == Some(Halt::Cancelled) {
            return Err(Refusal::Halted(Halt::Cancelled));
        }
        if run.binary.is_some() {
            return Err(Refusal::BinaryChanged);
        }
        let usual_exits = self.first().result.observation.exits();
        if run.observation.halt.is_some() || run.observation.exits() != usual_exits {
            return Err(Refusal::SecondRunDiffers);
        }
        self.push(run);
        Ok(())
    }

    pub fn replace_first(&mut self, run: CaseResult) -> Result<(), Refusal> {
        self.add(run)?;
        self.runs.swap_remove(0);
        Ok(())
    }

    fn push(&mut self, result: CaseResult) {
        self.runs.push(Sample {
            transcript: Transcript::new(&result.case, &result.observation),
            tree: result.observation.last_tree(),
            result,
        });
    }

    pub fn first(&self) -> &Sample {
        &self.runs[0]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sample> {
        self.runs.iter()
    }
}

fn another_machine(program: &Path) -> Variation {
    let mut variables = vec![FAR_EAST.variable()];
    variables.extend(USER_VARIABLES.map(|name| variable(name, "anotheruser")));
    variables.extend(HOST_VARIABLES.map(|name| variable(name, "anotherhost")));
    if let Some(home) = std::env::var_os("HOME")
        && let Some(home) = respelled(home.as_ref()).to_str()
    {
        variables.push(variable("HOME", home));
    }
    Variation {
        root_name: Some("anotherworkingdirectory"),
        program: Some(respelled(program)).filter(|path| !path.as_os_str().is_empty()),
        variables,
        added: Vec::new(),
    }
}

/// Another way to write the same path. A copy or a link could cut a program off from the files
/// that lie beside it, and this cannot.
pub fn respelled(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(unix) && text.starts_with('/') => format!("/././.{text}").into(),
        _ => path.to_owned(),
    }
}

/// The names of the user and of the machine, as far as they are known.
pub fn own_names() -> Vec<String> {
    let variables = USER_VARIABLES.into_iter().chain(HOST_VARIABLES);
    let mut names: Vec<String> = variables.flat_map(std::env::var).collect();
    #[cfg(unix)]
    {
        let host = rustix::system::uname();
        names.push(host.nodename().to_string_lossy().into_owned());
        if rustix::process::geteuid().is_root() {
            names.push("root".to_owned());
        }
    }
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    names
}

impl TimeZone {
    fn variable(&self) -> Variable {
        // Go and Java know only the names.
        let is_listed = Path::new("/usr/share/zoneinfo").join(self.name).exists();
        variable("TZ", if is_listed { self.name } else { self.rule })
    }
}

fn variable(name: &str, value: &str) -> Variable {
    Variable {
        name: name.to_owned(),
        value: value.to_owned(),
    }
}

/// Whatever depends on the clock's seconds then differs in the next run.
fn wait_for_second_after(start: SystemTime) {
    let since_epoch = start.duration_since(SystemTime::UNIX_EPOCH);
    let into_second = since_epoch.unwrap_or_default().subsec_millis();
    // The clock that dates files can lag by a few milliseconds.
    let wait = Duration::from_millis(1020 - u64::from(into_second));
    std::thread::sleep(wait.saturating_sub(start.elapsed().unwrap_or_default()));
}
