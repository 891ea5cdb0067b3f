//! Daemons that leave their process group. Linux can hand them to this process, which ends them.
//!
//! Orphans go to the main thread. It starts no child of its own, so its children are just those.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid};

/// The list of the main thread's children, once adoption is on.
static CHILDREN: OnceLock<String> = OnceLock::new();
/// Whether an orphan might be the user's rather than a case's.
static STRANGERS: AtomicBool = AtomicBool::new(false);
/// Only one thread may reap at a time, or another could signal an id that has been reused.
static REAPING: Mutex<()> = Mutex::new(());

pub fn adopt_orphans() {
    let list = format!("/proc/self/task/{}/children", getpid().as_raw_nonzero());
    // A shell that used `exec` hands over its own background jobs.
    let Ok(inherited) = fs::read_to_string(&list) else { return };
    if !inherited.trim().is_empty() {
        spare_strangers();
    }
    if set_child_subreaper(Some(getpid())).is_ok() {
        CHILDREN.get_or_init(|| list);
    }
}

/// Call before running one of the user's own programs, whose daemons must survive.
pub fn spare_strangers() {
    STRANGERS.store(true, Ordering::Relaxed);
}

/// Ends the orphans that no case could be recognized in.
pub fn end_orphans() {
    if !STRANGERS.load(Ordering::Relaxed) {
        end(|_| true);
    }
}

/// Ends the orphans that are in one of these sessions, or whose environment or folder is in `home`.
pub(super) fn end_those_of(sessions: &[Pid], home: &Path) {
    let mention = home.join("");
    end(|pid| {
        let entry = format!("/proc/{}", pid.as_raw_nonzero());
        rustix::process::getsid(Some(pid)).is_ok_and(|session| sessions.contains(&session))
            || fs::read_link(format!("{entry}/cwd")).is_ok_and(|folder| folder.starts_with(home))
            || fs::read(format!("{entry}/environ"))
                .is_ok_and(|env| memchr::memmem::find(&env, mention.as_os_str().as_encoded_bytes()).is_some())
    });
}

/// Repeats, because each death may bring new orphans.
fn end(belongs: impl Fn(Pid) -> bool) {
    let Some(list) = CHILDREN.get() else { return };
    let _reaping = REAPING.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        let listed = fs::read_to_string(list).unwrap_or_default();
        let orphans = listed.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?));
        let reaped = orphans.filter(|pid| {
            let killed = belongs(*pid) && kill_process(*pid, Signal::KILL).is_ok();
            let options = if killed { WaitOptions::empty() } else { WaitOptions::NOHANG };
            matches!(rustix::io::retry_on_intr(|| waitpid(Some(*pid), options)), Ok(Some(_)))
        });
        if reaped.count() == 0 {
            return;
        }
    }
}
