//! What a headless run costs, over the least that the same work could cost.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::{CASEBOOK, Outcome, corpus, process_status};

const JOBS: usize = 2;

type Contender<'a> = (&'a str, &'a dyn Fn() -> Outcome);

pub fn overhead(scratch: &Path) -> Outcome {
    let (cases, glob) = (
        corpus::for_casebook(scratch, 500, false)?,
        corpus::for_trycmd(scratch, 500)?,
    );
    let trycmd = || {
        succeed(
            Command::new(std::env::current_exe()?)
                .arg("--trycmd")
                .arg(&glob)
                .env("RAYON_NUM_THREADS", JOBS.to_string()),
        )
    };
    race(
        21,
        &[
            ("bare loop, 500 cases", &|| bare_loop(500, |_| Ok(()))),
            ("casebook", &|| succeed(&mut casebook(&cases))),
            ("trycmd", &trycmd),
        ],
    )
}

pub fn fixtures(scratch: &Path) -> Outcome {
    let cases = corpus::for_casebook(scratch, 200, true)?;
    race(
        5,
        &[
            ("git each time, 200 cases", &|| bare_loop(200, make_fixture)),
            ("casebook", &|| succeed(&mut casebook(&cases))),
        ],
    )
}

pub fn scale(scratch: &Path) -> Outcome {
    let (few, many) = (
        corpus::for_casebook(scratch, 500, false)?,
        corpus::for_casebook(scratch, 5000, false)?,
    );
    race(
        7,
        &[
            ("500 cases", &|| succeed(&mut casebook(&few))),
            ("5,000 cases", &|| succeed(&mut casebook(&many))),
        ],
    )?;
    let mut run = casebook(&many)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak = None;
    while run.try_wait()?.is_none() {
        peak = peak.max(process_status(run.id(), "VmHWM:"));
        std::thread::sleep(Duration::from_millis(1));
    }
    println!(
        "  peak memory, 5,000 cases: {}",
        peak.map_or("not known here".to_owned(), |kib| format!(
            "{:.1} MB",
            kib as f64 * 1024.0 / 1e6
        ))
    );
    Ok(())
}

/// The contenders take turns, so that a change in the machine's load falls on all alike.
fn race(rounds: usize, contenders: &[Contender<'_>]) -> Outcome {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        for ((_, work), times) in contenders.iter().zip(&mut times) {
            let started = Instant::now();
            work()?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    times
        .iter_mut()
        .for_each(|times| times.sort_by(f64::total_cmp));
    for ((name, _), own) in contenders.iter().zip(&times) {
        let median = own[rounds / 2];
        println!(
            "  {name:<26}{median:>6.0} ms  {:>5.2}x  (from {:.0} to {:.0} ms)",
            median / times[0][rounds / 2],
            own[0],
            own[rounds - 1]
        );
    }
    Ok(())
}

fn casebook(cases: &Path) -> Command {
    let mut command = Command::new(CASEBOOK);
    command
        .args([
            "run",
            "--bin",
            "/bin/echo",
            "--jobs",
            &JOBS.to_string(),
            "--cases",
        ])
        .arg(cases);
    command.env("XDG_STATE_HOME", cases.with_file_name("state"));
    command
}

fn succeed(command: &mut Command) -> Outcome {
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?;
    if status.success() {
        Ok(())
    } else {
        Err(format!("{command:?} ended with {status}").into())
    }
}

/// Makes the folder, spawns, and cleans up. It reads no case and isolates nothing.
fn bare_loop(cases: usize, prepare: fn(&Path) -> Outcome) -> Outcome {
    let next = AtomicUsize::new(0);
    let work = || -> Outcome {
        while next.fetch_add(1, Ordering::Relaxed) < cases {
            let folder = tempfile::tempdir()?;
            corpus::FILES.iter().try_for_each(|(name, content)| {
                std::fs::write(folder.path().join(name), content)
            })?;
            prepare(folder.path())?;
            std::hint::black_box(
                Command::new("/bin/echo")
                    .arg("hello")
                    .current_dir(&folder)
                    .output()?,
            );
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        [(); JOBS]
            .map(|()| scope.spawn(work))
            .into_iter()
            .try_for_each(|worker| worker.join().map_err(|_| "a worker panicked")?)
    })
}

fn make_fixture(root: &Path) -> Outcome {
    let source = root.join(".git-a2a/.conformance-git/source");
    corpus::write_files(&source)?;
    let git = |folder: &Path, line: &str| {
        succeed(
            Command::new("git")
                .args(line.split(' '))
                .current_dir(folder)
                .env_clear()
                .env("PATH", std::env::var_os("PATH").unwrap_or_default()),
        )
    };
    let lines = [
        "init -b main",
        "config user.name x",
        "config user.email x@example.invalid",
        "add .",
        "commit -m x",
        "rev-parse HEAD",
        "clone --bare . ../acme-lib.git",
    ];
    lines.iter().try_for_each(|line| git(&source, line))?;
    git(root, "init -b main")
}
