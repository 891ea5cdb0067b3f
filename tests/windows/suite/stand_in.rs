//! The binary under test. Like `sh`, it takes `-c` and a script, whose commands are split at `;`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::{env, thread};

use super::support::{Project, wait_until};

const DETACHED_PROCESS: u32 = 0x0008;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x0200;

pub fn run(script: &str, arguments: &[String]) {
    for command in script.split(';') {
        let words = shlex::split(command).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        run_command(&words, arguments);
    }
}

fn run_command(words: &[&str], arguments: &[String]) {
    match *words {
        ["echo", text] => print!("{text}\r\n"),
        ["warn", text] => eprint!("{text}\r\n"),
        ["exit", code] => process::exit(code.parse::<u32>().unwrap().cast_signed()),
        ["env", name] => println!("{name}={}", env::var(name).unwrap_or_default()),
        ["pwd"] => println!("{}", env::current_dir().unwrap().display()),
        ["cat"] => _ = io::copy(&mut io::stdin(), &mut io::stdout()).unwrap(),
        ["cat", path] => print!("{}", fs::read_to_string(exactly(path)).unwrap()),
        ["flood"] => while io::stdout().write_all(&[b'x'; 1 << 16]).is_ok() {},
        ["write", path, text] => write(&exactly(path), text),
        ["save-arguments"] => write(&exactly("arguments"), &format!("{arguments:?}")),
        ["protect", path] => {
            let mut permissions = fs::metadata(path).unwrap().permissions();
            permissions.set_readonly(true);
            fs::set_permissions(path, permissions).unwrap();
        }
        ["git", ..] => {
            let status = Command::new("git").args(&words[1..]).status();
            assert!(status.unwrap().success());
        }
        ["hang", name] => hang(name),
        ["start", name] => start(name, &mut hanging_child(name)),
        ["detach", name] => start(
            name,
            hanging_child(name)
                .creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP)
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        ),
        ["nest", script] => assert!(child(script).status().unwrap().success()),
        ["is-alive", name] => assert!(is_alive(&project_folder(), name)),
        _ => panic!("the stand-in cannot {words:?}"),
    }
}

/// Below a path that starts with `\\?\`, Windows takes every name as it is, even `nul`.
fn exactly(path: &str) -> PathBuf {
    fs::canonicalize(".").unwrap().join(path)
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn project_folder() -> PathBuf {
    env::var_os("PROJECT").unwrap().into()
}

fn child(script: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["-c", script]);
    command
}

fn hanging_child(name: &str) -> Command {
    child(&format!("hang {name}"))
}

#[expect(clippy::zombie_processes, reason = "Casebook has to end it")]
fn start(name: &str, command: &mut Command) {
    command.spawn().unwrap();
    wait_until(name, || has_started(&project_folder(), name));
}

/// Holds a lock for as long as it lives. A process id would not do, since Windows soon reuses it.
fn hang(name: &str) -> ! {
    let lock = File::create(project_folder().join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();
    fs::write(project_folder().join(format!("{name}.started")), "").unwrap();
    loop {
        thread::park();
    }
}

pub fn has_started(project: &Path, name: &str) -> bool {
    project.join(format!("{name}.started")).exists()
}

fn is_alive(project: &Path, name: &str) -> bool {
    let lock = File::open(project.join(format!("{name}.lock"))).unwrap();
    lock.try_lock().is_err()
}

/// Each of these processes got as far as `hang`, and has ended since.
#[track_caller]
pub fn assert_ended(project: &Project, names: &[&str]) {
    for name in names {
        assert!(has_started(&project.root, name), "{name} never started");
        wait_until(&format!("the end of {name}"), || {
            !is_alive(&project.root, name)
        });
    }
}
