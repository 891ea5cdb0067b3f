//! How soon the explorer answers, timed from outside on a pseudo-terminal.

use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{CASEBOOK, Result, corpus, process_status};

const ROWS: u16 = 55;
const COLUMNS: u16 = 200;
const STARTS: usize = 11;
const PRESSES: usize = 200;

const ENTER: &str = "\r";
const BACKSPACE: &str = "\x7f";
const CTRL_C: &str = "\x03";

pub struct Explorer {
    child: Box<dyn Child + Send + Sync>,
    screen: vt100::Parser,
    output: Box<dyn Read + Send>,
    keyboard: Box<dyn Write + Send>,
    _terminal: Box<dyn MasterPty + Send>,
}

pub fn latency(scratch: &Path) -> Result {
    let cases = corpus::for_casebook(scratch, 10_000, false)?;
    first_frame(&cases)?;
    many_cases(&cases)?;
    large_output(&scratch.join("large"))?;
    long_diff(&scratch.join("diff"))
}

fn first_frame(cases: &Path) -> Result {
    let mut times = Vec::new();
    for _ in 0..STARTS {
        let started = Instant::now();
        let mut explorer = Explorer::open(cases, "/bin/echo")?;
        explorer.wait_for("q quit")?;
        times.push(started.elapsed());
    }
    report("first frame, 10,000 cases", times);
    Ok(())
}

fn many_cases(cases: &Path) -> Result {
    let last_case = "· 999-9-echo";
    let up_and_down = [("k", "· 999-8-echo"), ("j", last_case)];
    let type_and_delete = [("9", "filter: 999"), (BACKSPACE, "filter: 99 ")];

    let mut explorer = Explorer::open(cases, "/bin/echo")?;
    explorer.wait_for("q quit")?;
    explorer.press("G", last_case)?;
    report("moving", explorer.time(&up_and_down)?);

    explorer.press("/99", "filter: 99")?;
    report("filtering", explorer.time(&type_and_delete)?);
    let clear_filter = [BACKSPACE, BACKSPACE, ENTER].concat();
    explorer.press(&format!("{clear_filter}G"), last_case)?;

    explorer.press("R", "passed")?;
    report("moving during a run", explorer.time(&up_and_down)?);
    explorer.wait_for("10000 passed")?;

    explorer.press("?", "Keys")?;
    report_idle_wake_ups(&explorer);
    Ok(())
}

fn report_idle_wake_ups(explorer: &Explorer) {
    // Leave time for the results of the run to be saved.
    std::thread::sleep(Duration::from_secs(2));
    let before = explorer.wake_ups();
    std::thread::sleep(Duration::from_secs(3));
    let wake_ups = match (before, explorer.wake_ups()) {
        (Some(before), Some(after)) => (after - before).to_string(),
        _ => "not known here".to_owned(),
    };
    println!("  wake-ups in 3 s of idling: {wake_ups}");
}

fn large_output(cases: &Path) -> Result {
    let script = "echo first; \
        yes 'a line of some fifty bytes, as logs have them ...' | head -n 1000000; \
        echo took 12 s";
    let case = cases.join("001-large");
    corpus::write(&case.join("command"), &format!(r#"[["-c", "{script}"]]"#))?;
    corpus::write(&case.join("expected/exit-code"), "0")?;
    corpus::write(&case.join("expected/stdout"), "took \\d+ ms\nfirst")?;

    let mut explorer = Explorer::open(cases, "/bin/sh")?;
    explorer.wait_for("Not run yet")?;
    explorer.press("r", "1 failed")?;
    explorer.press("n", "it stops at")?;
    let down_and_up = [("j", "As expected"), ("k", "it stops at")];
    report("selecting, 50 MB of output", explorer.time(&down_and_up)?);

    explorer.press(ENTER, "W wrap")?;
    let top_and_end = [("g", "1 first"), ("G", "took 12 s")];
    report("scrolling, 50 MB of output", explorer.time(&top_and_end)?);
    Ok(())
}

fn long_diff(cases: &Path) -> Result {
    let line = |number: usize| match number % 10 {
        0 => format!("{number} is old\\n"),
        _ => format!("{number}\\n"),
    };
    let pattern: String = (1..=1000).map(line).collect();
    let case = cases.join("001-diff");
    corpus::write(&case.join("command"), r#"[["1000"]]"#)?;
    corpus::write(&case.join("expected/exit-code"), "0")?;
    corpus::write(
        &case.join("expected/stdout"),
        &format!("\\A{pattern}\\z\n500"),
    )?;

    let mut explorer = Explorer::open(cases, "seq")?;
    explorer.wait_for("Not run yet")?;
    explorer.press("r", "1 failed")?;
    explorer.press("n", "100 changed lines")?;
    let down_and_up = [("j", "As expected"), ("k", "100 changed lines")];
    report("selecting, 100 changes", explorer.time(&down_and_up)?);
    Ok(())
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let percentile_millis = |percent: usize| {
        let index = (times.len() - 1) * percent / 100;
        times[index].as_secs_f64() * 1000.0
    };
    let median = percentile_millis(50);
    let slow = percentile_millis(99);
    println!("  {what:<28} median {median:>5.1} ms, 99th percentile {slow:>5.1} ms");
}

impl Explorer {
    fn open(cases: &Path, binary: &str) -> Result<Self> {
        Self::open_with(cases, &["--bin", binary])
    }

    pub fn open_with(cases: &Path, flags: &[&str]) -> Result<Self> {
        let pty = native_pty_system().openpty(PtySize {
            rows: ROWS,
            cols: COLUMNS,
            ..PtySize::default()
        })?;
        let mut command = CommandBuilder::new(CASEBOOK);
        command.args(flags);
        command.args(["--jobs", "2", "--cases"]);
        command.arg(cases);
        command.env("TERM", "xterm");
        command.env("XDG_STATE_HOME", cases.with_file_name("state"));
        Ok(Self {
            child: pty.slave.spawn_command(command)?,
            screen: vt100::Parser::new(ROWS.try_into()?, COLUMNS.try_into()?, 0),
            output: pty.master.try_clone_reader()?,
            keyboard: pty.master.take_writer()?,
            _terminal: pty.master,
        })
    }

    pub fn wait_for(&mut self, text: &str) -> Result {
        let mut buffer = vec![0; 1 << 16];
        while !self.screen.screen().contents().contains(text) {
            match self.output.read(&mut buffer)? {
                0 => return Err(format!("the explorer ended before it showed {text:?}").into()),
                length => self.screen.process(&buffer[..length]),
            }
        }
        Ok(())
    }

    /// Types `keys`, and returns how long it takes until the screen shows `expected`.
    pub fn press(&mut self, keys: &str, expected: &str) -> Result<Duration> {
        let started = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        self.wait_for(expected)?;
        Ok(started.elapsed())
    }

    /// Presses the keys in turn, many times over. Each comes with a text that is on the screen
    /// after it and not before.
    fn time(&mut self, turns: &[(&str, &str)]) -> Result<Vec<Duration>> {
        let mut times = Vec::new();
        for (key, expected) in turns.iter().cycle().take(PRESSES) {
            times.push(self.press(key, expected)?);
        }
        Ok(times)
    }

    /// How often its threads have slept and woken so far. `None` on a system without `/proc`.
    fn wake_ups(&self) -> Option<u64> {
        let pid = self.child.process_id()?;
        let mut total = 0;
        for thread in std::fs::read_dir(format!("/proc/{pid}/task")).ok()? {
            let name = thread.ok()?.file_name();
            let thread_id = name.to_str()?.parse().ok()?;
            total += process_status(thread_id, "voluntary_ctxt_switches:")?;
        }
        Some(total)
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.keyboard.write_all(CTRL_C.as_bytes());
        let _ = std::io::copy(&mut self.output, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
