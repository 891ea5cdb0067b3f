//! The variables that cram and testscript give to their tests.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, Path};

use super::LIST_SEPARATOR;

pub type Variables = Vec<(&'static str, OsString)>;

/// What the format of a case adds to its environment.
#[derive(Default)]
pub struct RunnerEnv {
    /// Whether it starts from what is needed to start a program, and not from all of the caller's.
    pub is_bare: bool,
    /// These replace the caller's, unless the environment is inherited as it is.
    pub fixed: Variables,
    /// These say where things are, and are set in every mode.
    pub places: Variables,
}

impl RunnerEnv {
    /// `root` lies in the folder that cram calls `CRAMTMP`.
    pub fn of_cram(file: &Path, shell: &Path, root: &Path, temp: &Path) -> Self {
        let fixed = [
            ("LANG", "C"),
            ("LC_ALL", "C"),
            ("LANGUAGE", "C"),
            ("TZ", "GMT"),
            ("CDPATH", ""),
            ("COLUMNS", "80"),
            ("GREP_OPTIONS", ""),
        ];
        let shared = root.parent().unwrap_or(root);
        let places = [
            ("TESTDIR", file.parent().unwrap_or(file)),
            ("TESTFILE", Path::new(file.file_name().unwrap_or_default())),
            ("TESTSHELL", shell),
            ("CRAMTMP", shared),
            ("PRYSK_TEMP", shared),
            ("TMPDIR", temp),
            ("TEMP", temp),
            ("TMP", temp),
        ];
        Self {
            is_bare: false,
            fixed: variables(fixed),
            places: variables(places),
        }
    }

    pub fn of_testscript(root: &Path, temp: &Path) -> Self {
        let [home, temp_name, null_device] = if cfg!(windows) {
            ["USERPROFILE", "TMP", "NUL"]
        } else {
            ["HOME", "TMPDIR", "/dev/null"]
        };
        let mut places = variables([("WORK", root), (temp_name, temp)]);
        places.extend(variables([
            ("devnull", null_device),
            ("/", MAIN_SEPARATOR_STR),
            (":", &LIST_SEPARATOR.to_string()),
            ("$", "$"),
            ("exe", std::env::consts::EXE_SUFFIX),
        ]));
        Self {
            is_bare: true,
            fixed: variables([(home, "/no-home")]),
            places,
        }
    }

    pub(super) fn sets(&self, name: &str) -> bool {
        let mut all = self.fixed.iter().chain(&self.places);
        all.any(|(own, _)| *own == name)
    }
}

fn variables<T: Into<OsString>, const N: usize>(pairs: [(&'static str, T); N]) -> Variables {
    pairs.map(|(name, value)| (name, value.into())).into()
}
