//! Finding what a killed Casebook left behind, without ever going by a name alone.
//!
//! Before Casebook makes a temporary file or folder, it writes the name into a *ledger* in the same
//! folder, which it keeps locked. The system releases the lock however the process ends, and a lock
//! means the same in every PID namespace. So a ledger that is not locked lists only leftovers.
//!
//! Ledgers have numbered names, so that they are found without listing a folder that may be huge.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use super::remove_tree;

/// The first line of a ledger is this, followed by [`MACHINE`].
const SIGNATURE: &str = "Casebook's temporary files, version 1, on ";
const MOST_LEDGERS: usize = 4096;
/// A sweep ends after this many unused numbers in a row.
const LONGEST_GAP: usize = 64;
const LARGEST_LEDGER: u64 = 64 << 20;
/// A ledger is empty and unlocked only for the moment after it is created.
const EMPTY_IS_STALE_AFTER: Duration = Duration::from_secs(60);
/// A shared disk may not show the locks of another machine, so its ledgers must also be old.
const FOREIGN_IS_STALE_AFTER: Duration = Duration::from_secs(24 * 3600);

/// The same for all processes that are sure to see each other's locks.
static MACHINE: LazyLock<String> = LazyLock::new(|| {
    let boot_id = fs::read_to_string("/proc/sys/kernel/random/boot_id");
    boot_id.unwrap_or_else(|_| host_name()).trim().to_owned()
});

/// One line of a ledger.
pub enum Entry<'a> {
    /// This name in the ledger's folder is about to be taken.
    Claimed(&'a str),
    /// The name is no longer Casebook's to remove.
    Released(&'a str),
    /// Another folder has a ledger of the same process.
    Elsewhere(&'a str),
}

impl<'a> Entry<'a> {
    fn line(&self) -> String {
        match self {
            Self::Claimed(name) => format!("+{name}\n"),
            Self::Released(name) => format!("-{name}\n"),
            Self::Elsewhere(folder) => format!(">{folder}\n"),
        }
    }

    fn parse(line: &'a str) -> Option<Self> {
        match line.split_at_checked(1)? {
            ("+", name) if is_temporary_name(name) => Some(Self::Claimed(name)),
            ("-", name) => Some(Self::Released(name)),
            (">", folder) => Some(Self::Elsewhere(folder)),
            _ => None,
        }
    }
}

/// Keeps a damaged ledger from naming anything else, such as a path that leaves the folder.
fn is_temporary_name(name: &str) -> bool {
    let visible_name = name.strip_prefix('.').unwrap_or(name);
    let random_part = visible_name.strip_prefix("casebook-");
    random_part.is_some_and(|part| part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Locked for as long as it lives, and removed when it is dropped.
pub struct Ledger {
    path: PathBuf,
    file: File,
}

impl Ledger {
    /// `None` if the folder cannot have one, for example because its disk has no locks.
    pub fn create(folder: &Path) -> Option<Self> {
        let mut options = File::options();
        options.read(true).append(true).create_new(true);
        #[cfg(unix)]
        options.mode(0o600);
        for path in ledger_paths(folder) {
            let mut ledger = match options.open(&path) {
                Ok(file) => Self { path, file },
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                Err(_) => return None,
            };
            ledger.file.try_lock().ok()?;
            let first_line = format!("{SIGNATURE}{}\n", *MACHINE);
            ledger.file.write_all(first_line.as_bytes()).ok()?;
            return Some(ledger);
        }
        None
    }

    /// A ledger with a line missing could cost the user a kept folder, so it is removed instead.
    pub fn append(&self, entry: &Entry<'_>) {
        if (&self.file).write_all(entry.line().as_bytes()).is_err() {
            self.remove();
        }
    }

    /// Makes the lines so far survive a crash of the machine.
    pub fn sync(&self) {
        if self.file.sync_data().is_err() {
            self.remove();
        }
    }

    fn remove(&self) {
        // Once this file has lost its name, the name may be another process's.
        if self.file.metadata().is_ok_and(|file| has_name(&file)) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.remove();
    }
}

fn ledger_paths(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let user = user_id();
    (0..MOST_LEDGERS).map(move |number| folder.join(format!(".casebook-{user}-{number}.ledger")))
}

/// Removes what this user's killed runs left in `folder`, and in the folders that they noted there.
/// Whatever cannot be checked or removed is left as it is.
pub fn sweep(folder: &Path) {
    let mut gap = 0;
    for path in ledger_paths(folder) {
        let Ok(metadata) = fs::symlink_metadata(&path) else {
            gap += 1;
            if gap == LONGEST_GAP {
                return;
            }
            continue;
        };
        gap = 0;
        if metadata.is_file()
            && is_own(&metadata)
            && let Some(ledger) = take_over(path)
            && let Some(text) = read_text(&ledger.file)
        {
            remove_listed(folder, &text);
        }
    }
}

/// Locks a ledger whose process is gone.
fn take_over(path: PathBuf) -> Option<Ledger> {
    let mut options = File::options();
    #[cfg(unix)]
    options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.read(true).write(true).open(&path).ok()?;
    if !may_be_stale(&file)? {
        return None;
    }
    file.try_lock().ok()?;
    // Its process may have ended in good order since the file was opened.
    if !has_name(&file.metadata().ok()?) {
        return None;
    }
    Some(Ledger { path, file })
}

/// Whether the file is a ledger whose lock can be trusted to show if its process lives.
fn may_be_stale(file: &File) -> Option<bool> {
    let modified = file.metadata().ok()?.modified().ok()?;
    let age = modified.elapsed().unwrap_or_default();
    let mut start = Vec::new();
    file.take(512).read_to_end(&mut start).ok()?;
    if start.is_empty() {
        return Some(age > EMPTY_IS_STALE_AFTER);
    }
    let start = String::from_utf8_lossy(&start);
    let machine = start.lines().next()?.strip_prefix(SIGNATURE)?;
    Some(machine == *MACHINE || age > FOREIGN_IS_STALE_AFTER)
}

/// All of the ledger or nothing, because a later line can take back an earlier one.
fn read_text(mut file: &File) -> Option<String> {
    if file.metadata().ok()?.len() > LARGEST_LEDGER {
        return None;
    }
    let mut text = String::new();
    file.rewind().ok()?;
    file.read_to_string(&mut text).ok()?;
    text.ends_with('\n').then_some(text)
}

fn remove_listed(folder: &Path, text: &str) {
    let mut claimed = BTreeSet::new();
    for line in text.lines().skip(1) {
        match Entry::parse(line) {
            Some(Entry::Claimed(name)) => {
                claimed.insert(name);
            }
            Some(Entry::Released(name)) => {
                claimed.remove(name);
            }
            Some(Entry::Elsewhere(other)) => sweep(Path::new(other)),
            None => return,
        }
    }
    for name in claimed {
        let leftover = folder.join(name);
        if fs::symlink_metadata(&leftover).is_ok_and(|found| is_own(&found)) {
            let _ = remove_tree(&leftover);
        }
    }
}

#[cfg(unix)]
fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

#[cfg(unix)]
fn is_own(file: &Metadata) -> bool {
    file.uid() == user_id()
}

#[cfg(unix)]
fn has_name(file: &Metadata) -> bool {
    file.nlink() > 0
}

#[cfg(unix)]
fn host_name() -> String {
    let system = rustix::system::uname();
    system.nodename().to_string_lossy().into_owned()
}

/// Each user of Windows has a temporary folder of their own.
#[cfg(not(unix))]
fn user_id() -> u32 {
    0
}

#[cfg(not(unix))]
fn is_own(_: &Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn has_name(_: &Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    const LEFTOVER: &str = "casebook-abc123";

    /// A folder with one leftover, and an unlocked ledger with this number, text and age.
    fn abandoned(number: usize, text: &str, age: Duration) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join(LEFTOVER)).unwrap();
        let path = ledger_paths(folder.path()).nth(number).unwrap();
        let mut file = File::create(path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_modified(SystemTime::now() - age).unwrap();
        folder
    }

    fn entries_after_sweep(folder: &tempfile::TempDir) -> usize {
        sweep(folder.path());
        fs::read_dir(folder).unwrap().count()
    }

    fn own_ledger(lines: &str) -> String {
        format!("{SIGNATURE}{}\n{lines}", *MACHINE)
    }

    #[test]
    fn a_ledger_is_found_though_those_before_it_are_gone() {
        let text = own_ledger(&format!("+{LEFTOVER}\n"));
        let folder = abandoned(LONGEST_GAP - 1, &text, Duration::ZERO);
        assert_eq!(entries_after_sweep(&folder), 0);
    }

    #[test]
    fn a_ledger_of_another_machine_is_trusted_only_when_it_is_old() {
        let text = format!("{SIGNATURE}elsewhere\n+{LEFTOVER}\n");
        let recent = abandoned(0, &text, Duration::from_secs(3600));
        assert_eq!(entries_after_sweep(&recent), 2);
        let old = abandoned(0, &text, FOREIGN_IS_STALE_AFTER * 2);
        assert_eq!(entries_after_sweep(&old), 0);
    }

    #[test]
    fn a_file_that_only_has_the_name_of_a_ledger_stays() {
        let text = format!("my notes\n+{LEFTOVER}\n");
        let folder = abandoned(0, &text, FOREIGN_IS_STALE_AFTER * 2);
        assert_eq!(entries_after_sweep(&folder), 2);
    }

    #[test]
    fn a_damaged_ledger_removes_nothing_but_itself() {
        for lines in [
            format!("+{LEFTOVER}\n-caseb"),
            format!("+{LEFTOVER}\n\0\0\0\n"),
            format!("+./{LEFTOVER}\n"),
            "+\n".to_owned(),
        ] {
            let folder = abandoned(0, &own_ledger(&lines), Duration::ZERO);
            assert_eq!(entries_after_sweep(&folder), 1, "{lines:?}");
            assert!(folder.path().join(LEFTOVER).exists(), "{lines:?}");
        }
    }
}
