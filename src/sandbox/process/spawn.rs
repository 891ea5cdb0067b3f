//! Starting children, with the system calls that have no safe wrapper.
//!
//! `std::process` can only start a new session from a `pre_exec` hook, which forces a full `fork`.
//! `posix_spawn` does it without copying this process.

use std::ffi::{CStr, CString, c_char, c_int, c_short};
use std::io::{self, PipeReader};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::process::Pid;

use super::Command;
use crate::observation::Streams;

#[cfg(not(target_vendor = "apple"))]
const NEW_SESSION: c_short = libc::POSIX_SPAWN_SETSID;
/// `POSIX_SPAWN_SETSID` and `POSIX_SPAWN_CLOEXEC_DEFAULT`. The second is needed because a pipe is
/// not marked close-on-exec atomically here, so another thread's child could inherit it.
#[cfg(target_vendor = "apple")]
const NEW_SESSION: c_short = 0x0400 | 0x4000;
const RESET_SIGNALS: c_short =
    (libc::POSIX_SPAWN_SETSIGMASK | libc::POSIX_SPAWN_SETSIGDEF) as c_short;

/// Starts `command` as the leader of a new session, with default signal handling.
pub fn spawn_detached(command: &Command<'_>, output: &Streams<OwnedFd>) -> io::Result<Pid> {
    let keeps_umask = !super::umask::must_be_set(command.env.umask);
    let Some(add_chdir) = find_add_chdir().filter(|_| keeps_umask) else {
        return super::fork::spawn_detached(command, output);
    };
    let image = Image::of(command)?;
    let folder = CString::new(command.folder.as_os_str().as_bytes())?;
    let input = command.input.open()?;
    let actions = FileActions::new(&folder, add_chdir, input.as_ref(), output)?;
    let attributes = Attributes::new()?;
    let mut pid = 0;

    let _permit = crate::disk::spawn_permit();
    // SAFETY: `actions` and `attributes` are initialized. Both lists end in null, and `image` owns
    // the strings that they point to.
    check(unsafe {
        libc::posix_spawn(
            &mut pid,
            image.program(),
            actions.0.as_ptr(),
            attributes.0.as_ptr(),
            image.argv(),
            image.envp(),
        )
    })?;
    Pid::from_raw(pid).ok_or_else(|| io::Error::other("the system gave no process id"))
}

type AddChdir = unsafe extern "C" fn(*mut libc::posix_spawn_file_actions_t, *const c_char) -> c_int;

/// glibc has it only from 2.29 on, so naming it would keep Casebook from linking on RHEL 8.
#[cfg(target_env = "gnu")]
fn find_add_chdir() -> Option<AddChdir> {
    static FOUND: std::sync::LazyLock<Option<AddChdir>> = std::sync::LazyLock::new(|| {
        let name = c"posix_spawn_file_actions_addchdir_np";
        // SAFETY: the name ends in NUL. Its address is null, which is `None`, or that of a
        // function of this type.
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())) }
    });
    *FOUND
}

#[cfg(not(target_env = "gnu"))]
fn find_add_chdir() -> Option<AddChdir> {
    Some(libc::posix_spawn_file_actions_addchdir_np)
}

/// A program with its arguments and its variables, in the form that the system takes.
pub struct Image {
    /// The first is the program.
    arguments: Vec<CString>,
    _variables: Vec<CString>,
    argv: Vec<*mut c_char>,
    envp: Vec<*mut c_char>,
}

// SAFETY: the pointers are to the value's own strings, which stay in place when it moves.
unsafe impl Send for Image {}
// SAFETY: nothing is written through the pointers.
unsafe impl Sync for Image {}

impl Image {
    pub fn of(command: &Command<'_>) -> io::Result<Self> {
        let arguments = argument_strings(command)?;
        let variables = variable_strings(command)?;
        Ok(Self {
            argv: null_terminated(&arguments),
            envp: null_terminated(&variables),
            arguments,
            _variables: variables,
        })
    }

    pub fn program(&self) -> *const c_char {
        self.arguments[0].as_ptr()
    }

    pub fn argv(&self) -> *const *mut c_char {
        self.argv.as_ptr()
    }

    pub fn envp(&self) -> *const *mut c_char {
        self.envp.as_ptr()
    }
}

fn argument_strings(command: &Command<'_>) -> io::Result<Vec<CString>> {
    let mut strings = vec![CString::new(command.program.as_os_str().as_bytes())?];
    for argument in command.arguments {
        strings.push(CString::new(argument.as_bytes())?);
    }
    Ok(strings)
}

fn variable_strings(command: &Command<'_>) -> io::Result<Vec<CString>> {
    let mut strings = Vec::new();
    for (name, value) in command.env.iter() {
        let variable = [name.as_bytes(), b"=", value.as_bytes(), b"\0"].concat();
        strings.push(CString::from_vec_with_nul(variable).map_err(io::Error::other)?);
    }
    Ok(strings)
}

fn null_terminated(strings: &[CString]) -> Vec<*mut c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr().cast_mut())
        .chain([ptr::null_mut()])
        .collect()
}

/// The child's standard streams and working directory.
/// The value is always initialized, and is boxed because it must not move after that.
struct FileActions(Box<MaybeUninit<libc::posix_spawn_file_actions_t>>);

impl FileActions {
    fn new(
        folder: &CStr,
        add_chdir: AddChdir,
        input: Option<&PipeReader>,
        output: &Streams<OwnedFd>,
    ) -> io::Result<Self> {
        use libc::{
            O_RDONLY, STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO,
            posix_spawn_file_actions_adddup2 as add_dup2,
            posix_spawn_file_actions_addopen as add_open,
        };

        let mut storage = Box::new_uninit();
        // SAFETY: the pointer is to writable memory of the right type.
        check(unsafe { libc::posix_spawn_file_actions_init(storage.as_mut_ptr()) })?;
        let mut actions = Self(storage);
        let raw = actions.0.as_mut_ptr();
        let null_device = c"/dev/null";
        // SAFETY: `raw` is initialized, and the calls copy the strings that they are given.
        unsafe {
            check(add_dup2(raw, output.stdout.as_raw_fd(), STDOUT_FILENO))?;
            check(add_dup2(raw, output.stderr.as_raw_fd(), STDERR_FILENO))?;
            check(match input {
                Some(pipe) => add_dup2(raw, pipe.as_raw_fd(), STDIN_FILENO),
                None => add_open(raw, STDIN_FILENO, null_device.as_ptr(), O_RDONLY, 0),
            })?;
            check(add_chdir(raw, folder.as_ptr()))?;
        }
        Ok(actions)
    }
}

impl Drop for FileActions {
    fn drop(&mut self) {
        // SAFETY: the value is initialized, and is not used again.
        unsafe { libc::posix_spawn_file_actions_destroy(self.0.as_mut_ptr()) };
    }
}

/// Asks for a new session, in which no signal is blocked and each has its default action.
/// The value is always initialized, and is boxed because it must not move after that.
struct Attributes(Box<MaybeUninit<libc::posix_spawnattr_t>>);

impl Attributes {
    fn new() -> io::Result<Self> {
        let mut storage = Box::new_uninit();
        // SAFETY: the pointer is to writable memory of the right type.
        check(unsafe { libc::posix_spawnattr_init(storage.as_mut_ptr()) })?;
        let mut attributes = Self(storage);
        let raw = attributes.0.as_mut_ptr();
        let mut no_signals = MaybeUninit::uninit();
        let mut all_signals = MaybeUninit::uninit();
        let flags = NEW_SESSION | RESET_SIGNALS;
        // SAFETY: `raw` is initialized. Each set is initialized before the call that copies it.
        unsafe {
            libc::sigemptyset(no_signals.as_mut_ptr());
            libc::sigfillset(all_signals.as_mut_ptr());
            check(libc::posix_spawnattr_setsigmask(raw, no_signals.as_ptr()))?;
            check(libc::posix_spawnattr_setsigdefault(
                raw,
                all_signals.as_ptr(),
            ))?;
            check(libc::posix_spawnattr_setflags(raw, flags))?;
        }
        Ok(attributes)
    }
}

impl Drop for Attributes {
    fn drop(&mut self) {
        // SAFETY: the value is initialized, and is not used again.
        unsafe { libc::posix_spawnattr_destroy(self.0.as_mut_ptr()) };
    }
}

/// The `posix_spawn` functions return their error number, and do not set `errno`.
fn check(code: c_int) -> io::Result<()> {
    if code == 0 {
        Ok(())
    } else {
        Err(io::Error::from_raw_os_error(code))
    }
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

/// Whoever started this process may have left SIGCHLD ignored, which discards exit codes.
pub fn reset_child_signal() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
