//! Searching all of Linux's processes for those of a case, when there is no worker to end them.
//!
//! This finds a process that left its step's group, and a step that had only just been started.

use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;

use rustix::process::{Pid, Signal, getpid, kill_process};

use super::job::session_of;
use super::orphans::proc_file;
use super::registry::{Registration, SharedList};

/// The hashes of the running cases' folders.
static HOMES: SharedList = SharedList::new();
/// The session that Casebook was started in. A shell that the explorer opens is in it too.
static USER_SESSION: OnceLock<Option<Pid>> = OnceLock::new();

pub fn init() {
    HOMES.map();
    USER_SESSION.get_or_init(|| session_of(getpid()));
}

pub fn add_home(home: &Path) -> Registration {
    HOMES.add(hash(home))
}

fn hash(path: &Path) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(path)
}

/// Kills each process that is in one of the steps' `sessions`, or has a running case's `TMPDIR`.
/// A working directory proves nothing here, because the user's own shell may be looking around.
pub fn kill(sessions: &[Pid]) {
    let homes = HOMES.values();
    if homes.is_empty() {
        return;
    }
    for process in all_processes().unwrap_or_default() {
        let session = session_of(process);
        if USER_SESSION.get() == Some(&session) {
            continue;
        }
        let is_in_step = session.is_some_and(|session| sessions.contains(&session));
        if is_in_step || has_temp_dir_in(process, &homes) {
            // An error only says that the process is already gone.
            let _ = kill_process(process, Signal::KILL);
        }
    }
}

fn has_temp_dir_in(process: Pid, homes: &[u64]) -> bool {
    let environment = fs::read(proc_file(process, "environ")).unwrap_or_default();
    let mut variables = environment.split(|byte| *byte == 0);
    let Some(value) = variables.find_map(|variable| variable.strip_prefix(b"TMPDIR=")) else {
        return false;
    };
    let mut folders = Path::new(OsStr::from_bytes(value)).ancestors();
    folders.any(|folder| homes.contains(&hash(folder)))
}

/// `None` if `/proc` is missing, or shows another PID namespace, whose ids mean nothing here.
fn all_processes() -> Option<Vec<Pid>> {
    let id_in = |name: &OsStr| Pid::from_raw(name.to_str()?.parse().ok()?);
    if id_in(fs::read_link("/proc/self").ok()?.as_os_str()) != Some(getpid()) {
        return None;
    }
    let entries = fs::read_dir("/proc").ok()?.flatten();
    let processes = entries.filter_map(|entry| id_in(&entry.file_name()));
    Some(processes.collect())
}
