//! Starting a child with `fork`, where `posix_spawn` cannot set its working directory or umask.

use std::ffi::c_int;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{self, Stdio};
use std::ptr;

use rustix::process::{Pid, setsid};

use super::Command;
use super::spawn::Image;
use crate::observation::Streams;

/// No system that this runs on has a signal with a higher number.
const HIGHEST_SIGNAL: c_int = 128;

/// Gives the child all that [`super::spawn::spawn_detached`] promises.
pub fn spawn_detached(command: &Command<'_>, output: &Streams<OwnedFd>) -> io::Result<Pid> {
    let image = Image::of(command)?;
    let mut child = process::Command::new(command.program);
    child
        .current_dir(command.folder)
        .stdin(command.input.open()?.map_or_else(Stdio::null, Stdio::from))
        .stdout(output.stdout.try_clone()?)
        .stderr(output.stderr.try_clone()?);
    super::set_umask(&mut child, command.env.umask);
    // SAFETY: the hook allocates nothing, takes no lock, and makes only calls that are safe after
    // a fork.
    unsafe { child.pre_exec(move || detach_and_execute(&image)) };

    let _permit = crate::disk::spawn_permit();
    // Until the child has reset them, a signal would run this process's handlers there.
    let before = set_mask(&signal_set(libc::sigfillset));
    let child = child.spawn();
    set_mask(&before);
    Ok(Pid::from_child(&child?))
}

/// Returns only if it fails. The standard library would go on to `execvp`, which hands a file that
/// is no program to a shell instead of refusing it.
fn detach_and_execute(image: &Image) -> io::Result<()> {
    setsid()?;
    for signal in 1..=HIGHEST_SIGNAL {
        // SAFETY: the default action runs no code of ours, and a number that is no signal is
        // refused.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    set_mask(&signal_set(libc::sigemptyset));
    // SAFETY: both lists end in null, and `image` owns the strings that they point to.
    unsafe { libc::execve(image.program(), image.argv().cast(), image.envp().cast()) };
    Err(io::Error::last_os_error())
}

fn signal_set(initialize: unsafe extern "C" fn(*mut libc::sigset_t) -> c_int) -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: a zeroed set is valid, and the call only writes to it.
    unsafe {
        initialize(set.as_mut_ptr());
        set.assume_init()
    }
}

/// Blocks just these signals on this thread, and returns those that were blocked before.
fn set_mask(blocked: &libc::sigset_t) -> libc::sigset_t {
    let mut before = signal_set(libc::sigemptyset);
    // SAFETY: both pointers are to initialized sets.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, ptr::from_ref(blocked), &mut before) };
    before
}

/// Each test holds both ways of starting a child to the same promise.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    use rustix::process::{WaitOptions, waitpid};

    use super::*;
    use crate::sandbox::Environment;
    use crate::sandbox::process::Input;

    type Spawn = fn(&Command<'_>, &Streams<OwnedFd>) -> io::Result<Pid>;
    const WAYS: [Spawn; 2] = [super::super::spawn::spawn_detached, spawn_detached];

    /// The child's id, its stdout and its stderr.
    fn run(spawn: Spawn, words: &[&str], folder: &Path) -> io::Result<(Pid, String, String)> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let mut env = Environment::default();
        env.set("ONLY", "this");
        let arguments: Vec<String> = words[1..].iter().map(ToString::to_string).collect();
        let program = which::which(words[0]).unwrap();
        let command = Command {
            program: &program,
            arguments: &arguments,
            folder,
            env: &env,
            input: Input::Null,
        };
        let writers = Streams {
            stdout: stdout_writer.into(),
            stderr: stderr_writer.into(),
        };
        let pid = spawn(&command, &writers)?;
        drop(writers);
        let printed = (io::read_to_string(stdout)?, io::read_to_string(stderr)?);
        waitpid(Some(pid), WaitOptions::empty())?;
        Ok((pid, printed.0, printed.1))
    }

    fn stdout(spawn: Spawn, words: &[&str]) -> String {
        run(spawn, words, Path::new("/dev")).unwrap().1
    }

    #[test]
    fn the_child_has_its_folder_its_variables_and_only_its_streams() {
        let descriptors = WAYS.map(|spawn| stdout(spawn, &["ls", "/proc/self/fd"]));
        assert_eq!(descriptors[0], descriptors[1]);
        for spawn in WAYS {
            let links = stdout(spawn, &["readlink", "/proc/self/cwd", "/proc/self/fd/0"]);
            assert_eq!(links, "/dev\n/dev/null\n");
            assert_eq!(stdout(spawn, &["env"]), "ONLY=this\n");
            let words = ["sh", "-c", "echo out; echo err >&2"];
            let (_, out, err) = run(spawn, &words, Path::new("/")).unwrap();
            assert_eq!([out, err], ["out\n", "err\n"]);
        }
    }

    #[test]
    fn the_child_leads_a_new_session_and_group() {
        for spawn in WAYS {
            let (pid, stat, _) = run(spawn, &["cat", "/proc/self/stat"], Path::new("/")).unwrap();
            let group_and_session: Vec<&str> = stat.split(' ').skip(4).take(2).collect();
            assert_eq!(group_and_session, [pid.to_string(), pid.to_string()]);
        }
    }

    #[test]
    fn the_child_blocks_and_ignores_no_signal_whatever_its_parent_does() {
        /// The C library keeps signals 32 to 34 for itself.
        const RESERVED: u64 = 0b111 << 31;
        let mask = |status: &str, field: &str| {
            let digits = status.lines().find_map(|line| line.strip_prefix(field));
            u64::from_str_radix(digits.unwrap().trim(), 16).unwrap() & !RESERVED
        };
        let own = || fs::read_to_string("/proc/thread-self/status").unwrap();
        assert_ne!(mask(&own(), "SigIgn:"), 0);
        let unblocked = signal_set(libc::sigemptyset);
        for blocked in [signal_set(libc::sigfillset), unblocked] {
            set_mask(&blocked);
            let before = mask(&own(), "SigBlk:");
            for spawn in WAYS {
                let status = stdout(spawn, &["cat", "/proc/self/status"]);
                assert_eq!([mask(&status, "SigBlk:"), mask(&status, "SigIgn:")], [0, 0]);
                assert_eq!(mask(&own(), "SigBlk:"), before);
            }
        }
    }

    #[test]
    fn what_cannot_start_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let text = folder.path().join("text");
        // Another test's child could inherit the file if it were written here, and keep it busy.
        run(WAYS[0], &["sh", "-c", "echo true > text"], folder.path()).unwrap();
        fs::set_permissions(&text, fs::Permissions::from_mode(0o755)).unwrap();
        for spawn in WAYS {
            let error =
                |program, folder| run(spawn, &[program], folder).unwrap_err().raw_os_error();
            assert_eq!(
                error(text.to_str().unwrap(), folder.path()),
                Some(libc::ENOEXEC)
            );
            assert_eq!(
                error("true", Path::new("/no/such/folder")),
                Some(libc::ENOENT)
            );
        }
    }
}
