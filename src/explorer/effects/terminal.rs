//! Taking over the terminal, lending it out, and giving it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{clipboard, cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Frame, Terminal};

use super::Wake;
use crate::sandbox::Cancel;

/// Global, because a panic on any thread must be able to give the terminal back.
static TAKEN: AtomicBool = AtomicBool::new(false);
static PANICKED: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    loan: Loan,
}

/// The terminal while another program has it. Ctrl-C is then meant for that program.
pub struct Loan {
    pub interrupt: Cancel,
    /// Set by the signals that end the explorer even during a loan.
    terminated: Arc<AtomicBool>,
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, cursor::Hide)?;
    // The old Windows console has no such mode.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

/// Does as much as it can: the terminal may be gone.
fn leave() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

impl Screen {
    pub(super) fn take(wakes: Sender<Wake>, interrupt: &Cancel) -> io::Result<Self> {
        let loan = Loan { interrupt: interrupt.clone(), terminated: Arc::default() };
        #[cfg(unix)]
        unix::forward_signals(wakes.clone(), &loan)?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICKED.store(true, Ordering::SeqCst);
            leave();
            report(panic);
            let _ = wakes.send(Wake::Check);
        }));
        let screen = Self {
            terminal: Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?,
            loan,
        };
        enter()?;
        Ok(screen)
    }

    pub fn area(&self) -> io::Result<Rect> {
        self.terminal.size().map(Rect::from)
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        if PANICKED.load(Ordering::SeqCst) {
            return Err(io::Error::other("stopped by a bug in Casebook; please report the message above"));
        }
        self.terminal.draw(render).map(drop)
    }

    pub fn repaint(&mut self) -> io::Result<()> {
        // Not `clear`, which asks the terminal for its cursor and so competes for its input.
        self.terminal.resize(self.area()?)
    }

    pub fn copy(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), clipboard::CopyToClipboard::to_clipboard_from(text))
    }

    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            leave();
            crate::sandbox::process::suspend_job();
            enter()?;
        }
        self.repaint()
    }

    pub fn lend<T>(&mut self, borrower: impl FnOnce(&Loan) -> T) -> io::Result<T> {
        leave();
        #[cfg(unix)]
        let settings = rustix::termios::tcgetattr(io::stdout())?;
        let result = borrower(&self.loan);
        #[cfg(unix)]
        {
            // Whatever the borrower left behind must not become the settings that are restored at the end.
            crate::sandbox::process::reclaim_terminal(io::stdout());
            rustix::termios::tcsetattr(io::stdout(), rustix::termios::OptionalActions::Now, &settings)?;
        }
        if !self.loan.terminated.load(Ordering::SeqCst) {
            self.loan.interrupt.reset();
        }
        enter()?;
        self.repaint().map(|()| result)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        leave();
        // Its own drop would report, and so panic, if the terminal has hung up.
        if self.terminal.show_cursor().is_err() {
            let _ = Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))
                .map(|idle| std::mem::forget(std::mem::replace(&mut self.terminal, idle)));
        }
    }
}

impl Loan {
    /// Runs one of the user's own programs on the terminal, until it ends or the explorer must.
    pub fn run(&self, command: &mut Command) -> io::Result<ExitStatus> {
        #[cfg(target_os = "linux")]
        crate::sandbox::process::spare_strangers();
        let mut child = {
            let _permit = crate::disk::spawn_permit();
            command.spawn()?
        };
        let mut polls_since_terminated = 0;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            } else if self.terminated.load(Ordering::SeqCst) {
                // A hang-up lets an editor save what it has. Two seconds later it is killed.
                match polls_since_terminated {
                    #[cfg(unix)]
                    0 => rustix::process::kill_process(
                        rustix::process::Pid::from_child(&child),
                        rustix::process::Signal::HUP,
                    )?,
                    40 => child.kill()?,
                    _ => {}
                }
                polls_since_terminated += 1;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

#[cfg(unix)]
mod unix {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

    use super::{Arc, Loan, Ordering, Sender, TAKEN, Wake, io};
    use crate::explorer::message::Effect;

    pub fn forward_signals(wakes: Sender<Wake>, loan: &Loan) -> io::Result<()> {
        for signal in [SIGTERM, SIGHUP] {
            signal_hook::flag::register(signal, Arc::clone(&loan.terminated))?;
        }
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT])?;
        let forwarding = crate::run::spawn_thread(move || {
            for signal in &mut signals {
                let wake = match (signal, TAKEN.load(Ordering::SeqCst)) {
                    (SIGTSTP, true) => Wake::Do(Effect::Suspend),
                    (SIGCONT, true) => Wake::Do(Effect::Repaint),
                    // An editor has suspended the job that both belong to.
                    (SIGTSTP, false) => {
                        signal_hook::low_level::emulate_default_handler(signal).map_or(Wake::Check, |()| Wake::Check)
                    }
                    _ => Wake::Check,
                };
                let _ = wakes.send(wake);
            }
        });
        forwarding.map(drop)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    #[test]
    #[ignore = "the next test runs it on a terminal of its own"]
    fn panics_on_another_thread() {
        let mut screen = Screen::take(std::sync::mpsc::channel().0, &Cancel::default()).unwrap();
        assert!(std::thread::spawn(|| panic!("on purpose")).join().is_err());
        assert!(screen.draw(|_| {}).is_err());
        // Only the hook may have restored the terminal.
        std::mem::forget(screen);
    }

    #[test]
    fn a_panic_gives_the_terminal_back_before_its_message() {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let before = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["panics_on_another_thread", "--ignored", "--nocapture"]);
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut written = Vec::new();
        let _ = pty.master.try_clone_reader().unwrap().read_to_end(&mut written);
        assert!(child.wait().unwrap().success());
        let written = String::from_utf8_lossy(&written);
        assert!(written.find("\x1b[?1049l").unwrap() < written.find("on purpose").unwrap());
        assert_eq!(pty.master.get_termios(), before);
    }
}
