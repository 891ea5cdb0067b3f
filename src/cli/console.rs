//! Results go to stdout; progress, notes and questions go to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};

use crate::sandbox::CancelToken;
use crate::text::visible;

/// Set once, so that a reader that has stalled cannot hold up an interrupted run.
pub static INTERRUPT: OnceLock<CancelToken> = OnceLock::new();

/// A reader that has gone away is no error.
pub fn print(text: &str) -> Result<()> {
    match write_out(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow!("cannot write to stdout: {error}"))
        }
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn write_out(mut rest: &[u8]) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::retry_on_intr;

    let stdout = io::stdout().lock();
    while !rest.is_empty() {
        let patience = Timespec {
            tv_sec: 1,
            tv_nsec: 0,
        };
        if retry_on_intr(|| poll(&mut [PollFd::new(&stdout, PollFlags::OUT)], Some(&patience)))? > 0
        {
            // A pipe with any room takes this much without blocking.
            rest = &rest[retry_on_intr(|| {
                rustix::io::write(&stdout, &rest[..rest.len().min(libc::PIPE_BUF)])
            })?..];
        } else if INTERRUPT.get().is_some_and(CancelToken::is_cancelled) {
            return Err(io::ErrorKind::TimedOut.into());
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn write_out(bytes: &[u8]) -> io::Result<()> {
    io::stdout()
        .write_all(bytes)
        .and_then(|()| io::stdout().flush())
}

pub fn note(message: impl Display) {
    // If stderr is gone, there is nowhere left to say so.
    let _ = io::stderr().write_all(
        format!(
            "casebook: {}\n",
            crate::report::inert(&visible(message.to_string()))
        )
        .as_bytes(),
    );
}

pub fn is_coloured() -> bool {
    super::has_screen() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Drawn only if stderr is a terminal.
pub fn progress(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}  {elapsed}  {wide_msg}")
        .map(|style| style.progress_chars("━╸─"));
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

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

pub fn confirm(question: &str, cancel: &CancelToken) -> Result<bool> {
    print(&format!("{question} [y/N] "))?;
    // Read aside, because a blocked read does not notice Ctrl-C.
    let (sender, answer) = mpsc::channel();
    crate::run::spawn_thread(move || sender.send(io::stdin().lines().next()))?;
    while !cancel.is_cancelled() {
        if let Ok(line) = answer.recv_timeout(Duration::from_millis(50)) {
            return Ok(line
                .transpose()?
                .is_some_and(|line| ["y", "yes"].contains(&line.trim().to_lowercase().as_str())));
        }
    }
    Ok(false)
}
