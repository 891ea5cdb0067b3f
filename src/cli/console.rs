//! Results go to stdout; progress, notes and questions go to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};

use crate::report::inert;
use crate::sandbox::CancelToken;
use crate::text::visible;

/// Cancelled when the user interrupts. Printing then gives up on a reader that has stalled.
pub static INTERRUPT: OnceLock<CancelToken> = OnceLock::new();

/// Prints to stdout. A closed pipe is not an error, as the reader may be `head`.
pub fn print(text: &str) -> Result<()> {
    print_to_reader(text).map(drop)
}

/// Prints to stdout, and returns whether anyone still reads it.
pub fn print_to_reader(text: &str) -> Result<bool> {
    print_verbatim(&inert(text))
}

/// The same for a script or for commands to a CI service, which must keep their meaning.
pub fn print_verbatim(text: &str) -> Result<bool> {
    match write_stdout(text.as_bytes()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(anyhow!("cannot write to stdout: {error}")),
    }
}

#[cfg(unix)]
fn write_stdout(mut rest: &[u8]) -> io::Result<()> {
    use rustix::io::{retry_on_intr, write};

    let stdout = io::stdout().lock();
    while !rest.is_empty() {
        if wait_for_room(&stdout)? {
            // A pipe with any room takes this much without blocking.
            let chunk = &rest[..rest.len().min(libc::PIPE_BUF)];
            let written = retry_on_intr(|| write(&stdout, chunk))?;
            rest = &rest[written..];
        } else if INTERRUPT.get().is_some_and(CancelToken::is_cancelled) {
            return Err(io::ErrorKind::TimedOut.into());
        }
    }
    Ok(())
}

/// Waits up to a second, and returns whether stdout can be written to.
#[cfg(unix)]
fn wait_for_room(stdout: &io::StdoutLock<'_>) -> io::Result<bool> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let timeout = Timespec {
        tv_sec: 1,
        tv_nsec: 0,
    };
    let mut watched = [PollFd::new(stdout, PollFlags::OUT)];
    let ready = rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
    Ok(ready > 0)
}

#[cfg(not(unix))]
fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// Prints one line to stderr.
pub fn note(message: impl Display) {
    let message = visible(message.to_string());
    print_to_stderr(&format!("casebook: {message}\n"));
}

/// For text that is harmless to a terminal already.
pub fn print_to_stderr(text: &str) {
    // If stderr is gone, there is nowhere left to say so.
    let _ = io::stderr().write_all(inert(text).as_bytes());
}

pub fn is_coloured() -> bool {
    let is_turned_off = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    // Asking also turns the support on. Without that, the old console prints the codes as text.
    #[cfg(windows)]
    let is_turned_off = is_turned_off || !crossterm::ansi_support::supports_ansi();
    super::has_screen() && !is_turned_off
}

/// Drawn only if stderr is a terminal.
pub fn progress(total: usize) -> ProgressBar {
    let style = match ProgressStyle::with_template("{bar:30} {pos}/{len}  {elapsed}  {wide_msg}") {
        Ok(style) => style.progress_chars("━╸─"),
        Err(_) => ProgressStyle::default_bar(),
    };
    ProgressBar::new(total as u64).with_style(style)
}

/// Shows `message` while `work` runs: beside a spinner on a terminal, and otherwise as a note.
pub fn with_spinner<T>(message: String, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(visible(&message));
    if spinner.is_hidden() {
        note(message);
    } else {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    let result = work();
    spinner.finish_and_clear();
    result
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Asks a question. Anything but a yes counts as a no, and so does an interrupt.
pub fn confirm(question: &str, cancel: &CancelToken) -> Result<bool> {
    print(&format!("{question} [y/N] "))?;
    // Another thread reads the answer, because a blocked read does not notice Ctrl-C.
    let (sender, receiver) = mpsc::channel();
    crate::run::spawn_thread(move || sender.send(read_line()))?;
    while !cancel.is_cancelled() {
        if let Ok(line) = receiver.recv_timeout(Duration::from_millis(50)) {
            let answer = line?.trim().to_lowercase();
            return Ok(answer == "y" || answer == "yes");
        }
    }
    Ok(false)
}

/// Empty at the end of the input.
fn read_line() -> io::Result<String> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line)
}
