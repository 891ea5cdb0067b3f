//! What a process starts with: its variables and its umask.

use std::ffi::OsStr;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The strings are shared, since every case starts from a copy of the caller's.
    variables: Vec<(Arc<OsStr>, Arc<OsStr>)>,
    /// `None` for the caller's. Windows has none.
    pub umask: Option<u32>,
}

impl Environment {
    pub fn of_caller() -> Self {
        let variables = std::env::vars_os().map(|(name, value)| (name.into(), value.into()));
        Self {
            variables: variables.collect(),
            umask: None,
        }
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.iter()
            .find(|(own, _)| same_name(own, name))
            .map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.remove(name);
        self.variables
            .push((OsStr::new(name).into(), value.as_ref().into()));
    }

    /// The variables of `other` win.
    pub(super) fn extend(&mut self, other: &Self) {
        for (name, value) in other.named() {
            self.set(name, value);
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.retain(|own| !same_name(own, name));
    }

    pub fn retain(&mut self, keep: impl Fn(&OsStr) -> bool) {
        self.variables.retain(|(name, _)| keep(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        let variables = self.variables.iter();
        variables.map(|(name, value)| (&**name, &**value))
    }

    /// Those whose names are text.
    pub fn named(&self) -> impl Iterator<Item = (&str, &OsStr)> {
        let variables = self.iter();
        variables.filter_map(|(name, value)| Some((name.to_str()?, value)))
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

pub(super) fn is_one_of(name: impl AsRef<OsStr>, names: &[&str]) -> bool {
    names.iter().any(|other| same_name(name.as_ref(), other))
}
