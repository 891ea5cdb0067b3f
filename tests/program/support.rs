//! A scratch project with its own cases, home and temporary folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const CASEBOOK: &str = env!("CARGO_BIN_EXE_casebook");

pub struct Project {
    _folder: TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap();
        ["home", "tmp"]
            .iter()
            .for_each(|name| fs::create_dir(root.join(name)).unwrap());
        Self {
            _folder: folder,
            root,
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Written by a child, so that no other test's fork can hold it open for writing.
    pub fn script(&self, path: &str, body: &str) {
        let mut writer = Command::new("sh")
            .args(["-c", r#"mkdir -p "${0%/*}" && cat > "$0" && chmod +x "$0""#])
            .arg(self.path(path))
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        writer
            .stdin
            .take()
            .unwrap()
            .write_all(format!("#!/bin/sh\n{body}\n").as_bytes())
            .unwrap();
        assert!(writer.wait().unwrap().success());
    }

    /// A case whose steps are shell scripts, and that should exit 0 unless `files` says otherwise.
    pub fn case(&self, name: &str, steps: &[&str], files: &[(&str, &str)]) {
        let command =
            serde_json::to_string(&steps.iter().map(|step| ["-c", step]).collect::<Vec<_>>())
                .unwrap();
        for (path, content) in [
            &[("command", command.as_str()), ("expected/exit-code", "0\n")],
            files,
        ]
        .concat()
        {
            self.write(&format!("cases/{name}/{path}"), content);
        }
    }

    /// `$PROJECT` lets a case leave a sign outside its sandbox.
    pub fn environment(&self) -> Vec<(&str, std::ffi::OsString)> {
        vec![
            ("PATH", std::env::var_os("PATH").unwrap()),
            ("HOME", self.path("home").into()),
            ("TMPDIR", self.path("tmp").into()),
            ("PROJECT", self.root.clone().into()),
            ("CONFORMANCE_BIN", "/bin/sh".into()),
        ]
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .envs(self.environment())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// The words of `line` are split as a shell would.
    pub fn casebook(&self, line: &str) -> Command {
        let mut command = self.program(CASEBOOK);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        let finished = finish(&mut self.casebook(line));
        self.assert_tidy();
        finished
    }

    /// `$0` is Casebook.
    pub fn shell(&self, script: &str) -> Finished {
        finish(self.program("sh").args(["-c", script, CASEBOOK]))
    }

    /// No temporary folder is left, and no process whose id a case added to `$PROJECT/pids`.
    #[track_caller]
    pub fn assert_tidy(&self) {
        assert_eq!(
            fs::read_dir(self.path("tmp"))
                .unwrap()
                .map(|entry| entry.unwrap().path())
                .collect::<Vec<_>>(),
            Vec::<PathBuf>::new()
        );
        for pid in fs::read_to_string(self.path("pids"))
            .unwrap_or_default()
            .split_whitespace()
        {
            wait_until(&format!("process {pid} is gone"), || {
                !signal(pid.parse().unwrap(), "0")
            });
        }
    }

    pub fn wait_for(&self, path: &str) {
        wait_until(path, || {
            fs::metadata(self.path(path)).is_ok_and(|file| file.len() > 0)
        });
    }
}

pub fn finish(command: &mut Command) -> Finished {
    collect(command.spawn().unwrap())
}

pub fn collect(child: Child) -> Finished {
    let output = child.wait_with_output().unwrap();
    Finished {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Whether the process was there to be signalled.
pub fn signal(pid: u32, name: &str) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {pid}")])
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .success()
}

pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(30);
    while Instant::now() < deadline {
        if condition() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    false
}

#[track_caller]
pub fn wait_until(what: &str, condition: impl FnMut() -> bool) {
    assert!(eventually(condition), "gave up waiting for: {what}");
}

pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Finished {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn notes(&self, text: &str) -> &Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in\n{}",
            self.stderr
        );
        self
    }

    /// The first word and the name of each verdict line.
    pub fn verdicts(&self) -> Vec<&str> {
        self.stdout
            .lines()
            .filter(|line| line.starts_with(char::is_uppercase))
            .map(|line| line.split(':').next().unwrap())
            .collect()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
