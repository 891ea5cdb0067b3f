//! What a headless run costs, compared with the least that the same work could cost.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::{CASEBOOK, Result, TRYCMD_FLAG, corpus, process_status};

const JOBS: usize = 2;
const SUITE_VARIABLE: &str = "BENCH_TRANSCRIPTS";

/// One way to do the work that is being timed.
struct Contender<'a> {
    name: &'a str,
    work: Box<dyn Fn() -> Result + 'a>,
    millis: Vec<f64>,
}

impl<'a> Contender<'a> {
    fn new(name: &'a str, work: impl Fn() -> Result + 'a) -> Self {
        Self {
            name,
            work: Box::new(work),
            millis: Vec::new(),
        }
    }

    fn time_once(&mut self) -> Result {
        let started = Instant::now();
        (self.work)()?;
        self.millis.push(started.elapsed().as_secs_f64() * 1000.0);
        self.millis.sort_by(f64::total_cmp);
        Ok(())
    }

    fn median(&self) -> f64 {
        self.millis[self.millis.len() / 2]
    }
}

pub fn overhead(scratch: &Path) -> Result {
    let cases = corpus::for_casebook(scratch, 500, false)?;
    let mut contenders = vec![
        Contender::new("bare loop, 500 cases", || bare_loop(500, |_| Ok(()))),
        Contender::new("casebook", || run_quietly(&mut casebook(&cases))),
    ];
    if cfg!(feature = "bench-trycmd") {
        let glob = corpus::for_trycmd(scratch, 500)?;
        contenders.push(Contender::new("trycmd", move || run_trycmd(&glob)));
    } else {
        println!("  trycmd is left out; to measure it, run: cargo bench --features bench-trycmd");
    }
    compare(21, contenders)
}

pub fn fixtures(scratch: &Path) -> Result {
    let cases = corpus::for_casebook(scratch, 200, true)?;
    let contenders = vec![
        Contender::new("git each time, 200 cases", || bare_loop(200, make_fixture)),
        Contender::new("casebook", || run_quietly(&mut casebook(&cases))),
    ];
    compare(5, contenders)
}

pub fn scale(scratch: &Path) -> Result {
    let few = corpus::for_casebook(scratch, 500, false)?;
    let many = corpus::for_casebook(scratch, 5000, false)?;
    let contenders = vec![
        Contender::new("500 cases", || run_quietly(&mut casebook(&few))),
        Contender::new("5,000 cases", || run_quietly(&mut casebook(&many))),
    ];
    compare(7, contenders)?;
    let peak = match peak_memory_kib(&mut casebook(&many))? {
        Some(kib) => format!("{:.1} MB", kib as f64 * 1024.0 / 1e6),
        None => "not known here".to_owned(),
    };
    println!("  peak memory, 5,000 cases: {peak}");
    Ok(())
}

/// On a real suite, which every runner must pass.
pub fn transcripts(scratch: &Path) -> Result {
    let (Some(suite), Ok(cram)) = (std::env::var_os(SUITE_VARIABLE), which::which("cram")) else {
        println!("  left out; install cram, and set {SUITE_VARIABLE} to a folder of .t files");
        return Ok(());
    };
    let with_casebook = |jobs: usize| {
        let mut command = Command::new(CASEBOOK);
        command
            .args(["run", "--jobs", &jobs.to_string(), "--cases"])
            .arg(&suite);
        run_quietly(command.env("XDG_STATE_HOME", scratch))
    };
    let contenders = vec![
        Contender::new("cram", || run_quietly(Command::new(&cram).arg(&suite))),
        Contender::new("casebook", || with_casebook(JOBS)),
        Contender::new("casebook, one job", || with_casebook(1)),
    ];
    compare(21, contenders)
}

/// Prints each contender's median time, and its ratio to that of the first.
/// They take turns, so that a change in the machine's load affects them all alike.
fn compare(rounds: usize, mut contenders: Vec<Contender<'_>>) -> Result {
    for _ in 0..rounds {
        for contender in &mut contenders {
            contender.time_once()?;
        }
    }
    let baseline = contenders[0].median();
    for contender in &contenders {
        let name = contender.name;
        let median = contender.median();
        let ratio = median / baseline;
        let fastest = contender.millis[0];
        let slowest = contender.millis[rounds - 1];
        let spread = format!("from {fastest:.0} to {slowest:.0} ms");
        println!("  {name:<26}{median:>6.0} ms  {ratio:>5.2}x  ({spread})");
    }
    Ok(())
}

fn peak_memory_kib(command: &mut Command) -> Result<Option<u64>> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        peak = peak.max(process_status(child.id(), "VmHWM:"));
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(peak)
}

fn casebook(cases: &Path) -> Command {
    let mut command = Command::new(CASEBOOK);
    command.args(["run", "--bin", "/bin/echo"]);
    command.arg("--jobs").arg(JOBS.to_string());
    command.arg("--cases").arg(cases);
    command.env("XDG_STATE_HOME", cases.with_file_name("state"));
    command
}

fn run_trycmd(glob: &Path) -> Result {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(TRYCMD_FLAG).arg(glob);
    command.env("RAYON_NUM_THREADS", JOBS.to_string());
    run_quietly(&mut command)
}

/// It is an error if the command fails, because a failed run's time means nothing.
fn run_quietly(command: &mut Command) -> Result {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let status = command.status()?;
    if !status.success() {
        return Err(format!("{command:?} ended with {status}").into());
    }
    Ok(())
}

/// For each case: makes a folder, runs the command, and removes the folder.
/// Unlike a real runner, it reads no case and isolates nothing.
fn bare_loop(cases: usize, prepare: fn(&Path) -> Result) -> Result {
    let started_cases = AtomicUsize::new(0);
    let work = || -> Result {
        while started_cases.fetch_add(1, Ordering::Relaxed) < cases {
            bare_case(prepare)?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..JOBS).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            worker.join().map_err(|_| "a worker panicked")??;
        }
        Ok(())
    })
}

fn bare_case(prepare: fn(&Path) -> Result) -> Result {
    let folder = tempfile::tempdir()?;
    for (name, content) in corpus::FILES {
        std::fs::write(folder.path().join(name), content)?;
    }
    prepare(folder.path())?;
    let output = Command::new("/bin/echo")
        .arg("hello")
        .current_dir(&folder)
        .output()?;
    std::hint::black_box(output);
    Ok(())
}

/// Builds a Git fixture from nothing, as a runner that shares none would do for every case.
fn make_fixture(root: &Path) -> Result {
    let source = root.join(".git-a2a/.conformance-git/source");
    corpus::write_files(&source)?;
    git(&source, "init -b main")?;
    git(&source, "config user.name x")?;
    git(&source, "config user.email x@example.invalid")?;
    git(&source, "add .")?;
    git(&source, "commit -m x")?;
    git(&source, "rev-parse HEAD")?;
    git(&source, "clone --bare . ../acme-lib.git")?;
    git(root, "init -b main")
}

fn git(folder: &Path, arguments: &str) -> Result {
    let mut command = Command::new("git");
    command.args(arguments.split(' ')).current_dir(folder);
    command.env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    run_quietly(&mut command)
}
