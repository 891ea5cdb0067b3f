//! Taking over the terminal, handing it to another program, and giving it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{clipboard, cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Frame, Terminal};

use super::queue::{Event, EventSender};
use crate::sandbox::CancelToken;
use crate::shell::Foreground;

/// Enough for a whole frame to reach the terminal in one write.
const FRAME_BYTES: usize = 64 << 10;

/// Global, because a panic on any thread must be able to give the terminal back.
static TAKEN: AtomicBool = AtomicBool::new(false);
static PANICKED: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    /// Its own drop only shows the cursor, and would panic if the terminal has hung up.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    foreground: Foreground,
    captures_mouse: bool,
}

#[cfg(unix)]
pub fn is_taken() -> bool {
    TAKEN.load(Ordering::SeqCst)
}

fn enter(captures_mouse: bool) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)?;
    set_mouse_capture(captures_mouse)?;
    // The old Windows console has no such mode.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

fn set_mouse_capture(captures: bool) -> io::Result<()> {
    if captures {
        execute!(io::stdout(), EnableMouseCapture)
    } else {
        execute!(io::stdout(), DisableMouseCapture)
    }
}

/// Does as much as it can: the terminal may be gone.
fn leave() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

impl Screen {
    pub fn take(events: EventSender, interrupt: &CancelToken) -> io::Result<Self> {
        let foreground = Foreground::new(interrupt)?;
        #[cfg(unix)]
        super::signals::forward(events.clone())?;
        crate::sandbox::process::on_forced_exit(leave);
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICKED.store(true, Ordering::SeqCst);
            leave();
            report(panic);
            events.send_event(Event::Interrupt);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let screen = Self {
            terminal: ManuallyDrop::new(Terminal::new(backend)?),
            foreground,
            captures_mouse: true,
        };
        enter(screen.captures_mouse)?;
        Ok(screen)
    }

    pub fn area(&self) -> io::Result<Rect> {
        self.terminal.size().map(Rect::from)
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        if PANICKED.load(Ordering::SeqCst) {
            return Err(io::Error::other(
                "stopped by a bug in Casebook; please report the message above",
            ));
        }
        self.terminal.draw(render).map(drop)
    }

    pub fn repaint(&mut self) -> io::Result<()> {
        // Not `clear`, which asks the terminal for its cursor and so competes for its input.
        self.area().and_then(|area| self.terminal.resize(area))
    }

    pub fn copy(&self, text: &str) -> io::Result<()> {
        execute!(
            io::stdout(),
            clipboard::CopyToClipboard::to_clipboard_from(text)
        )
    }

    pub fn capture_mouse(&mut self, captures: bool) -> io::Result<()> {
        self.captures_mouse = captures;
        set_mouse_capture(captures)
    }

    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            leave();
            crate::sandbox::process::suspend_job();
            enter(self.captures_mouse)?;
        }
        self.repaint()
    }

    /// Gives the terminal to another program while `work` runs.
    pub fn hand_over<T>(&mut self, work: impl FnOnce(&Foreground) -> T) -> io::Result<T> {
        leave();
        let result = self.foreground.lend(|| work(&self.foreground))?;
        enter(self.captures_mouse)?;
        self.repaint().map(|()| result)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        crate::sandbox::process::count_as_interrupt();
        leave();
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
        let (events, _receiver) = crate::explorer::effects::queue::channel();
        let mut screen = Screen::take(events, &CancelToken::default()).unwrap();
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
        let _ = pty
            .master
            .try_clone_reader()
            .unwrap()
            .read_to_end(&mut written);
        assert!(child.wait().unwrap().success());
        let written = String::from_utf8_lossy(&written);
        assert!(written.find("\x1b[?1049l").unwrap() < written.find("on purpose").unwrap());
        assert_eq!(pty.master.get_termios(), before);
    }
}
