//! Ways in which one run can be made to differ from the usual, as it would on another machine.

use std::path::PathBuf;

use super::Environment;
use super::environment::same_name;
use crate::case::{Case, Variable};

#[derive(Clone, Debug, Default)]
pub struct Variation {
    /// Another name for the working directory.
    pub root_name: Option<&'static str>,
    /// Another path to the same binary.
    pub program: Option<PathBuf>,
    /// These replace the caller's variables, but not those that the case sets.
    pub variables: Vec<Variable>,
}

pub static NO_VARIATION: Variation = Variation {
    root_name: None,
    program: None,
    variables: Vec::new(),
};

impl Variation {
    pub(super) fn applied_to(&self, mut env: Environment, case: &Case) -> Environment {
        for Variable { name, value } in &self.variables {
            let mut own = case.env.iter();
            if !own.any(|variable| same_name(variable.name.as_ref(), name)) {
                env.set(name, value);
            }
        }
        env
    }
}
