//! A set of environment variables.

use std::ffi::OsStr;
use std::sync::Arc;

/// Shares its strings, since every case starts from a copy of the caller's.
#[derive(Clone, Debug, Default)]
pub struct Environment(Vec<(Arc<OsStr>, Arc<OsStr>)>);

impl Environment {
    pub fn of_caller() -> Self {
        Self(
            std::env::vars_os()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        )
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.iter()
            .find(|(own, _)| same_name(own, name))
            .map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.remove(name);
        self.0
            .push((OsStr::new(name).into(), value.as_ref().into()));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(own, _)| !same_name(own, name));
    }

    pub fn retain(&mut self, keep: impl Fn(&OsStr) -> bool) {
        self.0.retain(|(name, _)| keep(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }
}

/// Windows ignores letter case in the names of variables.
pub(super) fn same_name(one: &OsStr, other: &str) -> bool {
    if cfg!(windows) {
        one.eq_ignore_ascii_case(other)
    } else {
        one == other
    }
}
