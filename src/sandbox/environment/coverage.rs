//! The variables that say where a program writes its coverage.
//!
//! A relative path would lead into the working directory, which is deleted after the case.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::Environment;
use super::variables::is_one_of;
use crate::case::{Token, Variable};
use crate::disk::temp_dir;

const VARIABLES: [&str; 5] = [
    "LLVM_PROFILE_FILE",
    "GOCOVERDIR",
    "COVERAGE_FILE",
    "COVERAGE_PROCESS_START",
    "COVERAGE_RCFILE",
];

pub fn is_variable(name: &OsStr) -> bool {
    is_one_of(name, &VARIABLES)
}

/// Makes the caller's paths absolute.
pub fn anchor(env: &mut Environment) {
    let folder = std::env::current_dir().unwrap_or_default();
    for name in VARIABLES {
        if let Some(path) = env.get(name).map(|value| absolute(value, &folder)) {
            env.set(name, path);
        }
    }
}

/// The same for a variable that a file in `folder` sets.
pub fn anchor_coverage(mut variable: Variable, folder: &Path) -> Variable {
    let starts_with = |token: &Token| variable.value.starts_with(token.text());
    if is_variable(variable.name.as_ref()) && !Token::ALL.iter().any(starts_with) {
        let path = absolute(variable.value.as_ref(), folder);
        variable.value = path.to_string_lossy().into_owned();
    }
    variable
}

fn absolute(value: &OsStr, folder: &Path) -> OsString {
    // LLVM puts TMPDIR in place of `%t`, and a case's TMPDIR is deleted too.
    match Path::new(value).strip_prefix("%t") {
        Ok(rest) => folder.join(temp_dir()).join(rest).into(),
        Err(_) if value.is_empty() => OsString::new(),
        Err(_) => folder.join(value).into(),
    }
}
