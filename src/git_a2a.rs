//! All that Casebook knows of git-a2a: its name, its releases and where its fixture lies.

/// The name of the program, and of the package that its releases are published as.
pub const NAME: &str = "git-a2a";
/// What messages call the runner that protocol 2 comes from.
pub const RUNNER: &str = "git-a2a's own test runner";
/// The release that the bundled cases describe, as `--bin` takes it.
pub const DEFAULT_RELEASE: &str = "git-a2a@2.0.0";
/// The folder in the published package that holds the program.
pub const PACKAGE_FOLDER: &str = "git_a2a_bin";

/// The file that the program reads, which shows that a case is about it.
pub const MANIFEST: &str = "a2amodule.yml";
/// The program's own folder in a working directory. The protocol puts the fixture in it.
pub const STATE_FOLDER: &str = ".git-a2a";
pub const FIXTURE_FOLDER_NAME: &str = ".conformance-git";
pub const FIXTURE_FOLDER: &str = ".git-a2a/.conformance-git";
/// The repository that the fixture's files are committed to.
pub const FIXTURE_SOURCE: &str = ".git-a2a/.conformance-git/source";
/// Its bare clone, which `{{GIT_URL}}` names.
pub const FIXTURE_REMOTE: &str = ".git-a2a/.conformance-git/acme-lib.git";
