//! How long after a change the selected case's verdict appears, while every worker is busy.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::explorer::Explorer;
use crate::{Result, corpus};

const OTHER_CASES: usize = 499;
/// Even, so that the case passes again at the end.
const CHANGES: usize = 16;
/// Time for the worker that ran the selected case to be busy with another.
const PAUSE: Duration = Duration::from_millis(300);

/// The selected case exits with the sum of `code` and the number in the file `src/code.sh`.
fn program(code: usize) -> String {
    format!(
        r#"#!/bin/sh
case $1 in
  --version) sleep 0.2; echo tool 1.0 ;;
  selected) . "${{0%/*}}/src/code.sh"; sleep 0.2; exit $((code + {code})) ;;
  *) trap '' TERM; while :; do :; done ;;
esac
"#
    )
}

pub fn latency(scratch: &Path) -> Result {
    let cases = corpus::for_casebook(scratch, OTHER_CASES, false)?;
    corpus::write(&cases.join("999-selected/command"), r#"[["selected"]]"#)?;
    corpus::write(&cases.join("999-selected/expected/exit-code"), "0")?;
    let (tool, sources) = (scratch.join("tool"), scratch.join("src"));
    let build = |code| save(&tool, &program(code));
    let edit = |code| save(&sources.join("code.sh"), &format!("code={code}"));
    fs::create_dir(&sources)?;
    build(0)?;
    edit(0)?;
    let own_time = running_time(&tool)?;
    println!(
        "  the case alone takes {} ms, and this is added:",
        own_time.as_millis()
    );

    let (binary, watched) = (tool.to_string_lossy(), sources.to_string_lossy());
    let mut explorer = Explorer::open_with(&cases, &["--bin", &binary, "--watch-path", &watched])?;
    explorer.wait_for("watching")?;
    explorer.press("G", "999-selected")?;
    report(
        "the binary is replaced",
        time(&mut explorer, &build)?,
        own_time,
    );
    report(
        "a watched file is saved",
        time(&mut explorer, &edit)?,
        own_time,
    );
    Ok(())
}

/// As an editor or a linker does it, by renaming a new file.
fn save(path: &Path, content: &str) -> Result {
    let draft = path.with_file_name(".draft");
    fs::write(&draft, content)?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(fs::rename(draft, path)?)
}

/// The shortest of several runs.
fn running_time(tool: &Path) -> Result<Duration> {
    let mut shortest = Duration::MAX;
    for _ in 0..5 {
        let started = Instant::now();
        Command::new(tool).arg("selected").status()?;
        shortest = shortest.min(started.elapsed());
    }
    Ok(shortest)
}

/// Each change turns the verdict round, so that an old one is never taken for the new.
fn time(explorer: &mut Explorer, change: &dyn Fn(usize) -> Result) -> Result<Vec<Duration>> {
    let turns = [(1, "✗ 999-selected"), (0, "✓ 999-selected")];
    let mut times = Vec::new();
    for (code, verdict) in turns.into_iter().cycle().take(CHANGES) {
        std::thread::sleep(PAUSE);
        let started = Instant::now();
        change(code)?;
        explorer.wait_for(verdict)?;
        times.push(started.elapsed());
    }
    Ok(times)
}

fn report(what: &str, mut times: Vec<Duration>, own_time: Duration) {
    times.sort();
    let added_millis = |index: usize| times[index].saturating_sub(own_time).as_millis();
    let (median, slowest) = (added_millis(CHANGES / 2), added_millis(CHANGES - 1));
    println!("  {what:<28} median {median:>4} ms, slowest {slowest:>4} ms");
}
