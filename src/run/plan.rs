//! What to run, against what, and how.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::KnownFailures;
use crate::binary::{Binary, Monitor};
use crate::corpus::{CaseRef, Corpus};
use crate::observation::EnvId;
use crate::sandbox::{
    CancelToken, Context, EnvPolicy, GitError, Settings, Shell, TempDirError, Withheld,
    check_temp_dir,
};
use crate::text::Digest;
use crate::verdict::is_met;

const LIST_CHECK_INTERVAL: Duration = Duration::from_millis(2);

#[derive(Clone, Debug)]
pub struct Options {
    pub jobs: usize,
    pub timeout: Duration,
    pub env: EnvPolicy,
    pub keep: bool,
    pub fail_fast: bool,
    pub repeat: u32,
    pub snapshots: bool,
    /// For transcripts.
    pub shell: Shell,
}

impl Options {
    /// Results under another shell are not those of the same environment. The shell's folder does
    /// not count, as it differs between machines.
    pub fn env_id(&self) -> EnvId {
        let mut id = self.env.id();
        if self.shell != Shell::default() {
            let name = self.shell.program.file_name().unwrap_or_default();
            let mut digest = Digest::default();
            digest.field(id.settings.unwrap_or_default().as_bytes());
            digest.field(name.as_encoded_bytes());
            digest.field(self.shell.arguments.join("\0").as_bytes());
            id.settings = Some(digest.hex()[..16].to_owned());
        }
        id
    }
}

/// A binary, and the failures that are expected of it.
#[derive(Debug)]
pub struct Target {
    pub binary: Binary,
    pub known: KnownFailures,
    /// If the binary's version is still to be asked, the lists that it may choose from.
    candidate_lists: Vec<KnownFailures>,
    chosen_list: OnceLock<KnownFailures>,
    monitor: Monitor,
}

impl Target {
    pub fn new(binary: Binary, known: KnownFailures) -> Self {
        Self {
            binary,
            known,
            candidate_lists: Vec::new(),
            chosen_list: OnceLock::new(),
            monitor: Monitor::default(),
        }
    }

    /// Cases can run at once. One that is on any of the lists gets its status only after
    /// [`choose_list`](Self::choose_list).
    pub(super) fn with_candidate_lists(binary: Binary, lists: Vec<KnownFailures>) -> Self {
        Self {
            candidate_lists: lists,
            ..Self::from(binary)
        }
    }

    pub fn choose_list(&self, list: KnownFailures) {
        self.chosen_list.get_or_init(|| list);
    }

    /// The list that decides this case's status. `None` if the wait for it was cancelled.
    pub(super) fn list_for(&self, case: &str, cancel: &CancelToken) -> Option<&KnownFailures> {
        let mut candidates = self.candidate_lists.iter();
        if !candidates.any(|list| list.reason(case).is_some()) {
            return Some(&self.known);
        }
        while self.chosen_list.get().is_none() && !cancel.is_cancelled() {
            std::thread::sleep(LIST_CHECK_INTERVAL);
        }
        self.chosen_list.get()
    }

    /// The build that is now at the binary's path, if it is another.
    pub(super) fn replacement(&self) -> Option<Binary> {
        self.monitor.replacement(&self.binary)
    }
}

impl From<Binary> for Target {
    fn from(binary: Binary) -> Self {
        Self::new(binary, KnownFailures::default())
    }
}

/// Every case is run against every target.
pub struct Plan {
    pub corpus: Arc<Corpus>,
    pub cases: Vec<CaseRef>,
    pub options: Options,
    /// Never empty.
    targets: Vec<Target>,
    /// What scripts call every target.
    program_name: OsString,
    /// One for all that the plan runs, so that each fixture is made once.
    context: Context,
}

#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    #[error(
        "{0} has a Git fixture, but git is not on PATH; \
         install git, or select cases without a fixture"
    )]
    NoGit(String),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    TempDir(#[from] TempDirError),
}

impl Plan {
    pub fn new(corpus: Arc<Corpus>, cases: Vec<CaseRef>, target: Target, options: Options) -> Self {
        Self {
            context: Context::new(options.env.clone()),
            program_name: target
                .binary
                .path
                .file_name()
                .unwrap_or_default()
                .to_owned(),
            targets: vec![target],
            corpus,
            cases,
            options,
        }
    }

    /// Adds targets to compare with the first.
    pub fn with_targets(mut self, more: impl IntoIterator<Item = Target>) -> Self {
        self.targets.extend(more);
        self
    }

    /// For a reference, which scripts have to find under the name of the binary that is tested.
    pub fn in_place_of(mut self, tested: &Binary) -> Self {
        if let Some(name) = tested.path.file_name() {
            self.program_name = name.to_owned();
        }
        self
    }

    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    pub fn targets_mut(&mut self) -> &mut [Target] {
        &mut self.targets
    }

    pub fn first_target(&self) -> &Target {
        &self.targets[0]
    }

    /// Whether some binary was replaced by another build while the plan's cases ran.
    pub fn binary_changed(&self) -> bool {
        self.targets
            .iter()
            .any(|target| target.monitor.has_changed())
    }

    /// Finds what would make every case fail for the same reason.
    pub fn check_ready(&self) -> Result<(), NotReady> {
        check_temp_dir()?;
        if let Some(case) = self.cases.iter().find(|case| case.needs_git()) {
            which::which("git").map_err(|_| NotReady::NoGit(case.name.clone()))?;
            self.context.check_git()?;
        }
        Ok(())
    }

    pub(super) fn withheld_variables(&self) -> Vec<Withheld> {
        self.context.withheld_variables()
    }

    pub fn settings<'a>(&'a self, target: &'a Target, cancel: &'a CancelToken) -> Settings<'a> {
        Settings {
            context: &self.context,
            program: target.binary.is_given().then_some(&target.binary.path),
            program_name: &self.program_name,
            shell: &self.options.shell,
            corpus_folder: &self.corpus.folder,
            referee: is_met,
            wrapper: target.binary.wrapper.as_ref(),
            corpus_root: self.corpus.root(),
            timeout: self.options.timeout,
            snapshots: self.options.snapshots,
            cancel,
        }
    }
}
