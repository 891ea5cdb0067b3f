//! Daemons that leave their process group. Linux can hand them to this process, which ends them.
//!
//! Orphans go to the main thread. It starts no child of its own, so its children are just those.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

use super::job::session_of;

/// Once adoption is on: the children that this process had from the start, which are the user's.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();
/// Whether any orphan might be the user's rather than a case's.
static STRANGERS: AtomicBool = AtomicBool::new(false);
/// How many cases have processes. Held while reaping, or another thread could signal a reused id.
static GUARDIANS: Mutex<usize> = Mutex::new(0);

pub fn adopt_orphans() {
    if let Some(inherited) = children().filter(|_| set_child_subreaper(Some(getpid())).is_ok()) {
        INHERITED.get_or_init(|| inherited);
    }
}

/// Call before running one of the user's own programs, whose daemons must survive.
pub fn spare_user_daemons() {
    STRANGERS.store(true, Ordering::Relaxed);
}

pub(super) fn reap_the_dead() {
    let _reaping = GUARDIANS.lock();
    end(|_| false);
}

/// Answers for the orphans of one case.
pub(super) struct Guardian {
    home: PathBuf,
}

impl Guardian {
    pub fn new(home: &Path) -> Self {
        *GUARDIANS.lock() += 1;
        Self {
            home: home.join(""),
        }
    }

    /// Ends the orphans that are in one of these sessions, or whose environment or folder is in its home.
    /// The last case to finish also ends those that hid every such trace.
    pub fn end(self, sessions: &[Pid]) {
        let mut guardians = GUARDIANS.lock();
        *guardians -= 1;
        let takes_the_rest = *guardians == 0 && !STRANGERS.load(Ordering::Relaxed);
        end(|pid| {
            let (entry, session) = (format!("/proc/{}", pid.as_raw_nonzero()), session_of(pid));
            let is_the_users = session == session_of(getpid())
                || INHERITED
                    .get()
                    .is_some_and(|inherited| inherited.contains(&pid));
            (takes_the_rest && !is_the_users)
                || session.is_some_and(|session| sessions.contains(&session))
                || fs::read_link(format!("{entry}/cwd"))
                    .is_ok_and(|folder| folder.starts_with(&self.home))
                || fs::read(format!("{entry}/environ")).is_ok_and(|env| {
                    memchr::memmem::find(&env, self.home.as_os_str().as_encoded_bytes()).is_some()
                })
        });
    }
}

fn children() -> Option<Vec<Pid>> {
    let listed =
        fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id())).ok()?;
    Some(
        listed
            .split_whitespace()
            .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
            .collect(),
    )
}

/// Kills those that belong, and reaps all that are dead. Repeats, because a death may bring new orphans.
fn end(belongs: impl Fn(Pid) -> bool) {
    let reap = |pid: &Pid| {
        let killed = belongs(*pid) && kill_process(*pid, Signal::KILL).is_ok();
        let options = if killed {
            WaitOptions::empty()
        } else {
            WaitOptions::NOHANG
        };
        matches!(
            rustix::io::retry_on_intr(|| waitpid(Some(*pid), options)),
            Ok(Some(_))
        )
    };
    while INHERITED.get().is_some()
        && children()
            .unwrap_or_default()
            .into_iter()
            .filter(reap)
            .count()
            > 0
    {}
}
