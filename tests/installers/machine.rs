//! A project on a machine that has just the installers that a test asks for.

use std::fs;
use std::process::Command;

use libtest_mimic::{Completion, Trial};

use crate::index::{Index, SECRET, WHEEL};
use crate::support::{Finished, Project, finish};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Pip,
    Uv,
}

pub struct Machine {
    pub project: Project,
    pub index: Index,
}

/// A test that is ignored if one of its tools is missing. When `CI` is set, only uv may be.
pub fn trial(tools: &'static [Tool], name: &str, test: fn(&Machine)) -> Trial {
    let is_ci = std::env::var_os("CI").is_some_and(|value| !value.is_empty());
    Trial::ignorable_test(name, move || match Machine::with(tools) {
        Ok(machine) => {
            test(&machine);
            Ok(Completion::Completed)
        }
        Err(Tool::Pip) if is_ci => Err("CI is set, but there is no python3 with pip".into()),
        Err(Tool::Pip) => Ok(Completion::ignored_with("there is no python3 with pip")),
        Err(Tool::Uv) => Ok(Completion::ignored_with("there is no uv")),
    })
}

/// The interpreter itself, since a shim would not work without the user's home.
fn python_with_pip() -> Option<String> {
    let script = "import pip, sys; print(sys.executable, end='')";
    let output = Command::new("python3").args(["-c", script]).output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| output.status.success())
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap().into_owned()
}

impl Machine {
    /// The wheel is in `wheels/` as well as on the index. The error is the tool that is missing.
    fn with(tools: &[Tool]) -> Result<Self, Tool> {
        let python = quoted(&python_with_pip().ok_or(Tool::Pip)?);
        let project = Project::new();
        if tools.contains(&Tool::Pip) {
            project.script("bin/pip", &format!(r#"exec {python} -m pip "$@""#));
        }
        if tools.contains(&Tool::Uv) {
            let uv = which::which("uv").map_err(|_| Tool::Uv)?;
            let uv = quoted(uv.to_str().unwrap());
            project.script("bin/uv", &format!(r#"UV_PYTHON={python} exec {uv} "$@""#));
        }
        project.case("001-any", &["true"], &[]);
        project.script("package/git_a2a_bin/git-a2a", r#"exec /bin/sh "$@""#);
        for (file, text) in [
            (
                "METADATA",
                "Metadata-Version: 2.1\nName: git-a2a\nVersion: 9.9\n",
            ),
            ("WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n"),
            ("RECORD", ""),
        ] {
            project.write(&format!("package/git_a2a-9.9.dist-info/{file}"), text);
        }
        let pack = format!("mkdir wheels && {python} -m zipfile -c wheels/{WHEEL} package/*");
        project.shell(&pack).exits(0);
        let index = Index::start(fs::read(project.path("wheels").join(WHEEL)).unwrap());
        Ok(Self { project, index })
    }

    /// Fetches anew. Unless `variables` say otherwise, the installers read no file of settings and
    /// ask only the local index, which does not have the package.
    #[track_caller]
    pub fn fetch(&self, variables: &[(&str, &str)]) -> Finished {
        let _ = fs::remove_dir_all(self.project.path("home/.cache"));
        let before = self.project.list(".");
        let index = self.index.url("", "404");
        let mut command = self.project.casebook("--bin git-a2a@9.9");
        command
            .env("PATH", self.project.path("bin"))
            .envs([("PIP_INDEX_URL", &index), ("UV_INDEX_URL", &index)])
            .envs([("PIP_CONFIG_FILE", "/dev/null"), ("UV_NO_CONFIG", "1")])
            .env("UV_HTTP_RETRIES", "0")
            .envs(variables.iter().copied());
        let run = finish(&mut command);
        assert!(!run.stderr.contains(SECRET), "{}", run.stderr);
        assert_eq!(self.project.list("."), before);
        self.project.assert_tidy();
        run
    }
}
