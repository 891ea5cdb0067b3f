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
        let root = dunce::canonicalize(folder.path()).unwrap();
        fs::create_dir(root.join("home")).unwrap();
        fs::create_dir(root.join("tmp")).unwrap();
        Self {
            _folder: folder,
            root,
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Writes an executable shell script. A child process does the writing, because another test's
    /// fork could inherit a file that is open here, and the script would then be too busy to run.
    pub fn script(&self, path: &str, body: &str) {
        let mut writer = Command::new("sh")
            .args(["-c", r#"mkdir -p "${0%/*}" && cat > "$0" && chmod +x "$0""#])
            .arg(self.path(path))
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = writer.stdin.take().unwrap();
        writeln!(input, "#!/bin/sh\n{body}").unwrap();
        drop(input);
        assert!(writer.wait().unwrap().success());
    }

    /// A case whose steps are shell scripts, and that should exit 0 unless `files` says otherwise.
    pub fn case(&self, name: &str, steps: &[&str], files: &[(&str, &str)]) {
        let write =
            |path: &str, content: &str| self.write(&format!("cases/{name}/{path}"), content);
        let commands: Vec<_> = steps.iter().map(|step| ["-c", step]).collect();
        write("command", &serde_json::to_string(&commands).unwrap());
        write("expected/exit-code", "0\n");
        for (path, content) in files {
            write(path, content);
        }
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }

    /// A checksum of each file in a folder, to show later that none has changed.
    #[track_caller]
    pub fn fingerprint(&self, folder: &str) -> String {
        let sums = self.shell(&format!("find {folder} -type f -exec cksum {{}} + | sort"));
        sums.exits(0).prints(&format!(" {folder}/"));
        sums.stdout
    }

    /// The binary under test is the test's own executable, which stands in for `sh`.
    #[cfg(windows)]
    pub fn environment(&self) -> Vec<(&str, std::ffi::OsString)> {
        let mut variables = vec![
            ("USERPROFILE", self.path("home").into()),
            ("APPDATA", self.path(r"home\roaming").into()),
            ("LOCALAPPDATA", self.path(r"home\local").into()),
            ("TMP", self.path("tmp").into()),
            ("PROJECT", self.root.clone().into()),
            ("CONFORMANCE_BIN", std::env::current_exe().unwrap().into()),
        ];
        for name in ["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC"] {
            variables.push((name, std::env::var_os(name).unwrap()));
        }
        variables
    }

    /// `$PROJECT` lets a case write outside its sandbox.
    #[cfg(unix)]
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

    /// Runs Casebook to its end, and checks that it left nothing behind.
    pub fn run(&self, line: &str) -> Finished {
        let finished = finish(&mut self.casebook(line));
        self.assert_tidy();
        finished
    }

    /// Runs a shell script in which `$0` is Casebook.
    pub fn shell(&self, script: &str) -> Finished {
        finish(self.program("sh").args(["-c", script, CASEBOOK]))
    }

    /// No temporary folder is left, and no process whose id a case added to `$PROJECT/pids`.
    #[track_caller]
    pub fn assert_tidy(&self) {
        let leftovers = self.list("tmp");
        assert!(leftovers.is_empty(), "left in TMPDIR: {leftovers:?}");
        let pids = fs::read_to_string(self.path("pids")).unwrap_or_default();
        for pid in pids.split_whitespace() {
            let is_gone = || !signal(pid.parse().unwrap(), "0");
            wait_until(&format!("process {pid} is gone"), is_gone);
        }
    }

    /// Waits until the file exists and is not empty.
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

/// Sends a signal, and returns whether the process was there to receive it.
pub fn signal(pid: u32, name: &str) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {pid}")])
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .success()
}

/// Whether the condition comes true within a generous deadline.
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

    /// Asserts that stdout contains the text.
    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in\n{}",
            self.stdout
        );
        self
    }

    /// Asserts that stderr contains the text.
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
