//! Daemons that leave their process group. Linux can hand them to this process, which ends them.
//!
//! Orphans become children of the main thread. That thread starts no child but the watchdog, so the
//! rest of its children are the orphans.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

use bstr::ByteSlice;
use parking_lot::Mutex;
use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

use super::job::session_of;
use super::watchdog;

/// The system's list of the main thread's children. It stays open, as it is read for every case.
static CHILD_LIST: LazyLock<Option<File>> = LazyLock::new(|| {
    let main_thread = std::process::id();
    File::open(format!("/proc/self/task/{main_thread}/children")).ok()
});
/// The children that this process had from the start, which are the user's.
/// It is set only if this process adopts orphans.
static INHERITED_CHILDREN: OnceLock<Vec<Pid>> = OnceLock::new();
/// Whether one of the user's own programs has run, so that an orphan may be its daemon.
static MAY_HAVE_USER_DAEMONS: AtomicBool = AtomicBool::new(false);
/// How many cases have processes. The lock is held while reaping, because a reaped process's id can
/// be reused, and another thread might be about to signal it.
static ACTIVE_CASES: Mutex<usize> = Mutex::new(0);

/// Makes this process the parent of every descendant whose own parent dies.
pub fn adopt_orphans() {
    // Orphans that cannot be listed could never be reaped.
    let Some(inherited) = children() else {
        return;
    };
    if set_child_subreaper(Some(getpid())).is_ok() {
        INHERITED_CHILDREN.get_or_init(|| inherited);
    }
}

/// Call before running one of the user's own programs, whose daemons must survive.
pub fn spare_user_daemons() {
    MAY_HAVE_USER_DAEMONS.store(true, Ordering::Relaxed);
}

/// Reaps the orphans that have exited, and kills none.
pub(super) fn reap_exited() {
    let _reaping = ACTIVE_CASES.lock();
    kill_and_reap(|_| false);
}

/// Ends the orphans of one case.
pub(super) struct OrphanReaper {
    /// The case's folder. It ends in a slash, so that it is not the start of another's name.
    home: PathBuf,
}

impl OrphanReaper {
    pub fn new(home: &Path) -> Self {
        *ACTIVE_CASES.lock() += 1;
        Self {
            home: home.join(""),
        }
    }

    /// Kills the orphans that can be traced to this case, whose steps ran in `sessions`.
    ///
    /// An orphan that cannot be traced may belong to any case, so the last one to finish kills it.
    pub fn kill_orphans(self, sessions: &[Pid]) {
        let mut active_cases = ACTIVE_CASES.lock();
        *active_cases -= 1;
        let is_last_case = *active_cases == 0;
        let kills_untraced = is_last_case && !MAY_HAVE_USER_DAEMONS.load(Ordering::Relaxed);
        kill_and_reap(|orphan| {
            (kills_untraced && !belongs_to_user(orphan)) || self.belongs_to_case(orphan, sessions)
        });
    }

    fn belongs_to_case(&self, orphan: Pid, sessions: &[Pid]) -> bool {
        let is_in_session = session_of(orphan).is_some_and(|session| sessions.contains(&session));
        is_in_session || self.works_in_home(orphan) || self.has_home_in_environment(orphan)
    }

    fn works_in_home(&self, process: Pid) -> bool {
        let folder = fs::read_link(proc_file(process, "cwd"));
        folder.is_ok_and(|folder| folder.starts_with(&self.home))
    }

    fn has_home_in_environment(&self, process: Pid) -> bool {
        let environment = fs::read(proc_file(process, "environ"));
        environment.is_ok_and(|bytes| bytes.contains_str(self.home.as_os_str().as_bytes()))
    }
}

/// Every step has a session of its own, so a process in Casebook's session is not from a case.
fn belongs_to_user(process: Pid) -> bool {
    let is_inherited = INHERITED_CHILDREN
        .get()
        .is_some_and(|inherited| inherited.contains(&process));
    is_inherited || session_of(process) == session_of(getpid())
}

pub(super) fn proc_file(process: Pid, name: &str) -> String {
    format!("/proc/{}/{name}", process.as_raw_nonzero())
}

/// The children of the main thread, without the watchdog. `None` if the system does not list them.
fn children() -> Option<Vec<Pid>> {
    let file = CHILD_LIST.as_ref()?;
    let mut list = Vec::new();
    let mut buffer = [0; 4096];
    loop {
        match file.read_at(&mut buffer, list.len() as u64).ok()? {
            0 => break,
            length => list.extend_from_slice(&buffer[..length]),
        }
    }
    let children = list
        .to_str()
        .ok()?
        .split_whitespace()
        .filter_map(|word| Pid::from_raw(word.parse().ok()?))
        .filter(|child| Some(*child) != watchdog::id())
        .collect();
    Some(children)
}

/// Kills the orphans that `should_kill` picks, and reaps all that are dead.
fn kill_and_reap(should_kill: impl Fn(Pid) -> bool) {
    let adopts_orphans = INHERITED_CHILDREN.get().is_some();
    if !adopts_orphans {
        return;
    }
    // The children of a dead orphan are new orphans, so this repeats until none has died.
    loop {
        let mut reaped_any = false;
        for orphan in children().unwrap_or_default() {
            let was_killed = should_kill(orphan) && kill_process(orphan, Signal::KILL).is_ok();
            let options = if was_killed {
                WaitOptions::empty()
            } else {
                WaitOptions::NOHANG
            };
            if let Ok(Some(_)) = retry_on_intr(|| waitpid(Some(orphan), options)) {
                reaped_any = true;
            }
        }
        if !reaped_any {
            return;
        }
    }
}
