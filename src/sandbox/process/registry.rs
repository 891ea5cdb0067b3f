//! What all the running cases have started, so that it can be killed without their workers' help.
//!
//! The lists lie in memory that the watchdog shares. Keeping them therefore takes no system call.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{ptr, slice, thread};

use parking_lot::{RwLock, RwLockReadGuard};
use rustix::process::{
    Pid, Signal, WaitOptions, kill_process_group, test_kill_process_group, wait,
};

const CAPACITY: usize = 16 << 10;
const FREE: u64 = 0;
/// The longest that each stage of [`kill_before_exit`] waits.
const PATIENCE: Duration = Duration::from_millis(100);

/// The ids of the steps' process groups, which are also those of their sessions.
static GROUPS: SharedList = SharedList::new();
/// Workers take this to read. It is taken to write only once, and is then never released.
static FREEZE: RwLock<()> = RwLock::new(());

/// Until this is called, nothing is registered.
pub fn init() {
    GROUPS.map();
    #[cfg(target_os = "linux")]
    super::strays::init();
}

pub struct SharedList(OnceLock<&'static [AtomicU64]>);

impl SharedList {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn map(&self) {
        let bytes = CAPACITY * size_of::<AtomicU64>();
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_SHARED | libc::MAP_ANON;
        // SAFETY: the system chooses the address, so no existing memory is affected.
        let start = unsafe { libc::mmap(ptr::null_mut(), bytes, access, kind, -1, 0) };
        if start != libc::MAP_FAILED {
            // SAFETY: the memory is aligned, zeroed and large enough, and is never unmapped. Both
            // processes reach it only through these atomics.
            let slots = unsafe { slice::from_raw_parts(start.cast(), CAPACITY) };
            self.0.get_or_init(|| slots);
        }
    }

    fn slots(&self) -> &'static [AtomicU64] {
        self.0.get().copied().unwrap_or_default()
    }

    pub fn add(&self, value: u64) -> Registration {
        let take = |slot: &&AtomicU64| {
            slot.compare_exchange(FREE, value, Ordering::SeqCst, Ordering::SeqCst)
                .is_ok()
        };
        Registration(self.slots().iter().find(take))
    }

    pub fn values(&self) -> Vec<u64> {
        let slots = self.slots().iter();
        let values = slots.map(|slot| slot.load(Ordering::SeqCst));
        values.filter(|value| *value != FREE).collect()
    }
}

/// Takes its entry off the list when it is dropped.
pub struct Registration(Option<&'static AtomicU64>);

impl Drop for Registration {
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(FREE, Ordering::SeqCst);
        }
    }
}

pub fn add_group(group: Pid) -> Registration {
    GROUPS.add(group.as_raw_pid() as u64)
}

pub fn groups() -> Vec<Pid> {
    let ids = GROUPS.values().into_iter();
    ids.filter_map(|id| Pid::from_raw(id as i32)).collect()
}

/// Hold this while starting a step or finding out how it ended. It blocks for good once the process
/// is about to exit, so that no step is missed, and none is judged by the way that it was killed.
pub fn permit() -> RwLockReadGuard<'static, ()> {
    FREEZE.read()
}

pub fn kill_groups(groups: &[Pid]) {
    for group in groups {
        // An error only says that the group is already gone.
        let _ = kill_process_group(*group, Signal::KILL);
    }
}

/// Kills and reaps the processes of every case. No worker gets any further after this.
pub fn kill_before_exit() {
    std::mem::forget(FREEZE.try_write_for(PATIENCE));
    let groups = groups();
    kill_groups(&groups);
    #[cfg(target_os = "linux")]
    super::strays::kill(&groups);
    let deadline = Instant::now() + PATIENCE;
    let has_members = |group: &Pid| test_kill_process_group(*group).is_ok();
    while groups.iter().any(has_members) && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }
}
