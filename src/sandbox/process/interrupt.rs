//! Signals that ask Casebook to stop. The first cancels the work, and the second exits at once.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use parking_lot::Mutex;
#[cfg(windows)]
use signal_hook::consts::SIGBREAK;
#[cfg(unix)]
use signal_hook::consts::{SIGHUP, SIGQUIT};
use signal_hook::consts::{SIGINT, SIGTERM};

const EXIT_CODE: c_int = 130;
/// Signals this close together are one interrupt. A wrapper such as `timeout` passes on a Ctrl-C
/// that the terminal has delivered already.
const SAME_INTERRUPT: Duration = Duration::from_millis(100);
/// How long a terminal that has stalled may delay the exit.
const RESTORE_PATIENCE: Duration = Duration::from_millis(200);

static FIRST_INTERRUPT: Mutex<Option<Instant>> = Mutex::new(None);
static IS_KEYBOARD_SHARED: AtomicBool = AtomicBool::new(false);
static RESTORE_TERMINAL: OnceLock<fn()> = OnceLock::new();

/// Makes each signal that would end this process set `cancelled` instead.
pub fn listen(cancelled: &Arc<AtomicBool>) {
    for signal in cancelling_signals() {
        // If the handler cannot be set, the signal keeps its default effect.
        let _ = signal_hook::flag::register(signal, Arc::clone(cancelled));
    }
    // It has a thread of its own, because any other may be stuck. If that cannot be started, a
    // second interrupt does no more than the first.
    let _ = start_counting();
}

#[cfg(unix)]
fn cancelling_signals() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM, SIGQUIT];
    // Under `nohup`, a hang-up is meant to change nothing.
    if !super::spawn::is_ignored(SIGHUP) {
        signals.push(SIGHUP);
    }
    signals
}

#[cfg(windows)]
fn cancelling_signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM, SIGBREAK]
}

/// A hang-up is not counted. It can come more than once, and nobody is left to be impatient.
#[cfg(unix)]
fn start_counting() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGQUIT])?;
    thread::Builder::new().spawn(move || signals.forever().for_each(count))?;
    Ok(())
}

/// Windows offers no way to wait for a signal.
#[cfg(windows)]
fn start_counting() -> io::Result<()> {
    let has_arrived = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGBREAK] {
        signal_hook::flag::register(signal, Arc::clone(&has_arrived))?;
    }
    thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(SAME_INTERRUPT / 2);
            if has_arrived.swap(false, Ordering::SeqCst) {
                count(SIGINT);
            }
        }
    })?;
    Ok(())
}

fn count(signal: c_int) {
    let is_from_keyboard = signal != SIGTERM;
    if is_from_keyboard && IS_KEYBOARD_SHARED.load(Ordering::SeqCst) {
        return;
    }
    let first = *FIRST_INTERRUPT.lock().get_or_insert_with(Instant::now);
    if first.elapsed() >= SAME_INTERRUPT {
        force_exit();
    }
}

/// For a request to stop that came as a key and not as a signal. The next interrupt exits at once.
pub fn count_as_interrupt() {
    FIRST_INTERRUPT.lock().get_or_insert_with(Instant::now);
}

/// Names the function that gives the terminal back if a second interrupt ends the process.
pub fn on_forced_exit(restore_terminal: fn()) {
    RESTORE_TERMINAL.get_or_init(|| restore_terminal);
}

/// While the result lives, Ctrl-C is meant for another program, and never ends this one.
#[must_use]
pub fn share_keyboard() -> SharedKeyboard {
    IS_KEYBOARD_SHARED.store(true, Ordering::SeqCst);
    SharedKeyboard
}

pub struct SharedKeyboard;

impl Drop for SharedKeyboard {
    fn drop(&mut self) {
        IS_KEYBOARD_SHARED.store(false, Ordering::SeqCst);
    }
}

/// Temporary folders and drafts stay, since removing them can take long. A later run does that.
fn force_exit() -> ! {
    #[cfg(unix)]
    super::registry::kill_before_exit();
    if let Some(restore) = RESTORE_TERMINAL.get() {
        restore_terminal(*restore);
    }
    signal_hook::low_level::exit(EXIT_CODE)
}

fn restore_terminal(restore: fn()) {
    let (done, is_done) = mpsc::channel();
    let _ = thread::Builder::new().spawn(move || {
        restore();
        // Another thread may have begun to restore it, and still be writing.
        drop(io::stdout().lock());
        done.send(())
    });
    let _ = is_done.recv_timeout(RESTORE_PATIENCE);
    // A terminal that takes no output can still have its settings back.
    let _ = crossterm::terminal::disable_raw_mode();
}
