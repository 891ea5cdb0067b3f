//! What all the cases of a run share.

use std::sync::Arc;

use super::environment::EnvMaker;
use super::fixture::{FixtureCache, GitError, Repositories, check_git};
use super::workspace::Workspaces;
use super::{CancelToken, EnvPolicy, Withheld};
use crate::case::Fixture;
use crate::disk::Tree;
use crate::observation::Halt;

pub struct Context {
    pub(super) environments: EnvMaker,
    fixtures: FixtureCache,
    pub(super) workspaces: Workspaces,
}

impl Context {
    pub fn new(policy: EnvPolicy) -> Self {
        Self {
            environments: EnvMaker::new(policy),
            fixtures: FixtureCache::default(),
            workspaces: Workspaces::default(),
        }
    }

    pub(super) fn repositories(
        &self,
        fixture: &Fixture,
        initial_tree: &Tree,
        cancel: &CancelToken,
    ) -> Result<Arc<Repositories>, Halt> {
        self.fixtures.get(fixture, initial_tree, self, cancel)
    }

    /// Whether the installed Git can serve a case that has a fixture.
    pub fn check_git(&self) -> Result<(), GitError> {
        check_git(&self.environments)
    }

    /// The caller's variables that a case does not get, and that are safe to try on one.
    pub fn withheld_variables(&self) -> Vec<Withheld> {
        self.environments.withheld()
    }
}
