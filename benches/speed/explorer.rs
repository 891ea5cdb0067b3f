//! How soon the explorer answers, timed from outside on a pseudo-terminal.

use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{CASEBOOK, Outcome, corpus, process_status};

const SIZE: (u16, u16) = (55, 200);
const PRESSES: usize = 200;

struct Explorer {
    child: Box<dyn Child + Send + Sync>,
    screen: vt100::Parser,
    output: Box<dyn Read + Send>,
    keyboard: Box<dyn Write + Send>,
    _terminal: Box<dyn MasterPty + Send>,
}

pub fn latency(scratch: &Path) -> Outcome {
    let cases = corpus::for_casebook(scratch, 10_000, false)?;
    let first_frame = |_| {
        let started = Instant::now();
        let mut explorer = Explorer::open(&cases, "/bin/echo")?;
        explorer.until("q quit").map(|()| started.elapsed())
    };
    report(
        "first frame, 10,000 cases",
        (0..11).map(first_frame).collect::<Outcome<_>>()?,
    );

    let mut explorer = Explorer::open(&cases, "/bin/echo")?;
    explorer.until("q quit")?;
    explorer.press("G", "About · 999-9-echo")?;
    let up_and_down = [("k", "About · 999-8-echo"), ("j", "About · 999-9-echo")];
    report("moving", explorer.time(&up_and_down)?);
    explorer.press("/99", "filter: 99")?;
    report(
        "filtering",
        explorer.time(&[("9", "filter: 999"), ("\x7f", "filter: 99 ")])?,
    );
    explorer.press("\x7f\x7f\rG", "About · 999-9-echo")?;
    explorer.press("R", "passed")?;
    report("moving during a run", explorer.time(&up_and_down)?);
    explorer.until("10000 passed")?;
    explorer.press("?", "Keys")?;
    // The results are still being put into memory.
    std::thread::sleep(Duration::from_secs(2));
    let before = explorer.wake_ups();
    std::thread::sleep(Duration::from_secs(3));
    println!(
        "  wake-ups in 3 s of idling: {}",
        before
            .zip(explorer.wake_ups())
            .map_or("not known here".to_owned(), |(before, after)| (after
                - before)
                .to_string())
    );

    let large = scratch.join("large/001-large");
    corpus::write(
        &large.join("command"),
        r#"[["-c", "echo first; yes 'a line of some fifty bytes, as logs have them ...' | head -n 1000000; echo took 12 s"]]"#,
    )?;
    corpus::write(&large.join("expected/exit-code"), "0")?;
    corpus::write(&large.join("expected/stdout"), "took \\d+ ms\nfirst")?;
    let mut explorer = Explorer::open(&scratch.join("large"), "/bin/sh")?;
    explorer.until("Not run yet")?;
    explorer.press("r", "1 failed")?;
    explorer.press("n", "it stops at")?;
    report(
        "selecting, 50 MB of output",
        explorer.time(&[("j", "It matches"), ("k", "it stops at")])?,
    );
    explorer.press("\r", "W wrap")?;
    report(
        "scrolling, 50 MB of output",
        explorer.time(&[("g", "1 first"), ("G", "took 12 s")])?,
    );
    Ok(())
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |share: usize| times[(times.len() - 1) * share / 100].as_secs_f64() * 1000.0;
    println!(
        "  {what:<28} median {:>5.1} ms, 99th percentile {:>5.1} ms",
        at(50),
        at(99)
    );
}

impl Explorer {
    fn open(cases: &Path, binary: &str) -> Outcome<Self> {
        let pty = native_pty_system().openpty(PtySize {
            rows: SIZE.0,
            cols: SIZE.1,
            ..PtySize::default()
        })?;
        let mut command = CommandBuilder::new(CASEBOOK);
        command.args(["--jobs", "2", "--bin", binary, "--cases"]);
        command.arg(cases);
        command.env("TERM", "xterm");
        command.env("XDG_STATE_HOME", cases.with_file_name("state"));
        Ok(Self {
            child: pty.slave.spawn_command(command)?,
            screen: vt100::Parser::new(SIZE.0.try_into()?, SIZE.1.try_into()?, 0),
            output: pty.master.try_clone_reader()?,
            keyboard: pty.master.take_writer()?,
            _terminal: pty.master,
        })
    }

    fn until(&mut self, text: &str) -> Outcome {
        let mut buffer = vec![0; 1 << 16];
        while !self.screen.screen().contents().contains(text) {
            match self.output.read(&mut buffer)? {
                0 => return Err(format!("the explorer ended before it showed {text:?}").into()),
                length => self.screen.process(&buffer[..length]),
            }
        }
        Ok(())
    }

    fn press(&mut self, keys: &str, until: &str) -> Outcome<Duration> {
        let started = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        self.until(until).map(|()| started.elapsed())
    }

    /// Each key, with what its frame shows and the one before does not.
    fn time(&mut self, turns: &[(&str, &str)]) -> Outcome<Vec<Duration>> {
        turns
            .iter()
            .cycle()
            .take(PRESSES)
            .map(|(key, until)| self.press(key, until))
            .collect()
    }

    fn wake_ups(&self) -> Option<u64> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.process_id()?)).ok()?;
        threads
            .map(|thread| {
                process_status(
                    thread.ok()?.file_name().to_str()?.parse().ok()?,
                    "voluntary_ctxt_switches:",
                )
            })
            .sum()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.keyboard.write_all(b"\x03");
        let _ = std::io::copy(&mut self.output, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
