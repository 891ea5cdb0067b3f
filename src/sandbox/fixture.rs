//! Git fixtures: each distinct one is made once with `git`, and then copied from memory.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::process::{self, Command};
use super::workspace::Workspace;
use super::{CancelToken, Environment, Host};
use crate::case::Fixture;
use crate::disk::{Node, Tree, TreePath, TreeReader, write_tree};
use crate::observation::{Exit, Halt};

const GIT_TIME_LIMIT: Duration = Duration::from_secs(60);
const AUTHOR: (&str, &str) = ("Conformance", "conformance@example.invalid");
/// A fixed date makes the commit id depend on the files alone.
const DATE: u64 = 1_700_000_000;
/// Bounds the memory of a corpus in which every case has a fixture of its own.
const MOST_CACHED: usize = 256;
/// What Go leaves unescaped in a URL's path.
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'/')
    .remove(b':')
    .remove(b'@')
    .remove(b'$')
    .remove(b'&')
    .remove(b'+')
    .remove(b',')
    .remove(b';')
    .remove(b'=');

/// The repositories as they lie in a working directory.
pub struct Repositories {
    pub tree: Tree,
    pub commit: String,
    /// Where they were made, which the bare clone's config names.
    made_in: PathBuf,
}

type Slot = Arc<Mutex<Option<Arc<Repositories>>>>;

#[derive(Default)]
pub struct Fixtures(Mutex<HashMap<String, Slot>>);

impl Host {
    pub(super) fn repositories(
        &self,
        fixture: &Fixture,
        manifest: &Tree,
        cancel: &CancelToken,
    ) -> Result<Arc<Repositories>, Halt> {
        let start = starting_tree(fixture, manifest)?;
        let modes: Vec<u32> = start
            .iter()
            .filter_map(|(_, node)| {
                if let Node::File { mode, .. } = node {
                    Some(*mode)
                } else {
                    None
                }
            })
            .collect();
        let key = format!("{} {modes:?} {}", start.digest(), fixture.init_worktree);
        let slot = {
            let mut slots = self.fixtures.0.lock();
            if slots.len() >= MOST_CACHED {
                slots.clear();
            }
            Arc::clone(slots.entry(key).or_default())
        };
        // Held while making it, so that a second case waits instead of doing the same work.
        let mut slot = slot.lock();
        if let Some(made) = &*slot {
            return Ok(Arc::clone(made));
        }
        Ok(Arc::clone(slot.insert(Arc::new(make(
            self,
            &start,
            fixture.init_worktree,
            cancel,
        )?))))
    }
}

/// The part of the manifest that Git will see, with the fixture's files over it.
fn starting_tree(fixture: &Fixture, manifest: &Tree) -> Result<Tree, Halt> {
    let is_seen = |path: &TreePath| {
        path.is_at_or_below(Fixture::HOME)
            || path.as_bytes() == b".git-a2a"
            || (fixture.init_worktree && path.is_at_or_below(".git"))
    };
    let mut tree: Tree = manifest
        .iter()
        .filter(|(path, _)| is_seen(path))
        .map(|(path, node)| (path.clone(), node.clone()))
        .collect();
    for (path, node) in fixture.files.iter() {
        let path = TreePath::new(Fixture::SOURCE).join(path);
        let node = match (tree.get(&path), node) {
            (Some(Node::File { mode, .. }), Node::File { content, .. }) => Node::File {
                content: content.clone(),
                mode: *mode,
            },
            (Some(existing), _) if existing != node => {
                return Err(Halt::Fixture {
                    error: format!("manifest/{path} is in its way"),
                });
            }
            _ => node.clone(),
        };
        tree.insert(path, node);
    }
    // Either of these sends Git to another repository, which could be the user's.
    for git in [".git".to_owned(), format!("{}/.git", Fixture::SOURCE)] {
        if tree.at(&git).is_some_and(|node| *node != Node::Folder)
            || tree.at(&format!("{git}/commondir")).is_some()
        {
            return Err(Halt::Fixture {
                error: format!("{git} must be a folder, with no commondir in it"),
            });
        }
    }
    Ok(tree)
}

fn make(
    host: &Host,
    start: &Tree,
    init_worktree: bool,
    cancel: &CancelToken,
) -> Result<Repositories, Halt> {
    let workspace = Workspace::new()?;
    let root = workspace.root();
    let (source, bare) = (
        TreePath::new(Fixture::SOURCE).under(&root),
        TreePath::new(Fixture::BARE).under(&root),
    );
    write_tree(start, &root)?;
    date_source_files(start, &root)?;

    let git = Git {
        env: git_environment(host, &workspace)?,
        workspace: &workspace,
        cancel,
    };
    git.run(&source, &["init", "--quiet", "--initial-branch=main"])?;
    // Without inode and change time, the index stays true for a copy of the files.
    let settings = format!(
        "[user]\n\tname = {}\n\temail = {}\n[core]\n\tcheckStat = minimal\n\ttrustctime = false\n",
        AUTHOR.0, AUTHOR.1
    );
    io::Write::write_all(
        &mut File::options()
            .append(true)
            .open(source.join(".git").join("config"))?,
        settings.as_bytes(),
    )?;
    git.run(&source, &["add", "."])?;
    git.run(
        &source,
        &[
            "-c",
            "maintenance.auto=false",
            "commit",
            "--quiet",
            "--message=fixture",
        ],
    )?;
    let commit = git.run(&source, &["rev-parse", "HEAD"])?;
    git.run(
        &root,
        &[
            "clone",
            "--quiet",
            "--bare",
            &with_slashes(&source),
            &with_slashes(&bare),
        ],
    )?;
    if init_worktree {
        git.run(&root, &["init", "--quiet", "--initial-branch=main"])?;
    }
    Ok(Repositories {
        tree: TreeReader::WHOLE.read(&root)?.tree,
        commit,
        made_in: root,
    })
}

fn git_environment(host: &Host, workspace: &Workspace) -> io::Result<Environment> {
    // The host's template may hold hooks. This one has only the folders that a case may write to.
    let template = workspace.temp().join("template");
    fs::create_dir_all(template.join("hooks"))?;
    fs::create_dir_all(template.join("info"))?;
    let mut env = host.isolated(workspace);
    env.set("GIT_TEMPLATE_DIR", template);
    env.set("GIT_AUTHOR_DATE", format!("{DATE} +0000"));
    env.set("GIT_COMMITTER_DATE", format!("{DATE} +0000"));
    env.set("LC_ALL", "C");
    Ok(env)
}

struct Git<'a> {
    env: Environment,
    workspace: &'a Workspace,
    cancel: &'a CancelToken,
}

impl Git<'_> {
    fn run(&self, folder: &Path, arguments: &[&str]) -> Result<String, Halt> {
        let failed = |error| Halt::Fixture { error };
        let program =
            which::which("git").map_err(|_| failed("git is not on PATH; install it".to_owned()))?;
        let arguments: Vec<String> = arguments
            .iter()
            .map(|argument| (*argument).to_owned())
            .collect();
        let command = Command {
            program: &program,
            arguments: &arguments,
            folder,
            env: &self.env,
        };
        let step =
            process::run_alone(&command, self.workspace.path(), GIT_TIME_LIMIT, self.cancel)?;
        let said = String::from_utf8_lossy(&[&*step.output.stdout, &step.output.stderr].concat())
            .trim()
            .to_owned();
        match step.exit {
            Some(Exit::Code(0)) => Ok(String::from_utf8_lossy(&step.output.stdout)
                .trim()
                .to_owned()),
            _ if said.contains("nothing to commit") => Err(failed(
                "there is nothing to commit; add a file that is not ignored".to_owned(),
            )),
            _ => Err(failed(format!(
                "`git {}` said: {said}",
                arguments.join(" ")
            ))),
        }
    }
}

impl Repositories {
    /// Lays them over `tree`, as if they had been made in `root`.
    pub fn add_to(&self, tree: &mut Tree, root: &Path) {
        let origin = |root: &Path| {
            format!(
                "url = {}\n",
                config_value(&with_slashes(&TreePath::new(Fixture::SOURCE).under(root)))
            )
        };
        tree.extend(
            self.tree
                .iter()
                .map(|(path, node)| (path.clone(), node.clone())),
        );
        let config = TreePath::new(Fixture::BARE).join("config");
        if let Some(text) = tree.get(&config).and_then(Node::content) {
            let moved =
                String::from_utf8_lossy(text).replace(&origin(&self.made_in), &origin(root));
            tree.insert(config, Node::file(moved));
        }
    }

    /// Dates the source's files as its index remembers them, unless a token has changed them.
    pub fn settle(&self, written: &Tree, root: &Path) -> io::Result<()> {
        let unchanged = self
            .tree
            .iter()
            .filter(|(path, node)| is_source_file(path, node) && written.get(path) == Some(node));
        unchanged
            .into_iter()
            .try_for_each(|(path, _)| set_date(&path.under(root)))
    }
}

fn is_source_file(path: &TreePath, node: &Node) -> bool {
    node.content().is_some()
        && path
            .below(Fixture::SOURCE)
            .is_some_and(|rest| !rest.starts_with(b".git/"))
}

fn date_source_files(tree: &Tree, root: &Path) -> io::Result<()> {
    tree.iter()
        .filter(|(path, node)| is_source_file(path, node))
        .try_for_each(|(path, _)| set_date(&path.under(root)))
}

fn set_date(file: &Path) -> io::Result<()> {
    File::options()
        .read(true)
        .write(cfg!(windows))
        .open(file)?
        .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(DATE))
}

/// The value of `{{GIT_URL}}`.
pub fn url(root: &Path) -> String {
    let path = with_slashes(&TreePath::new(Fixture::BARE).under(root));
    let before_drive = if path.starts_with('/') { "" } else { "/" };
    format!(
        "file://{before_drive}{}",
        utf8_percent_encode(&path, ESCAPED_IN_URL)
    )
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// As Git writes a value into a config file.
fn config_value(value: &str) -> String {
    let escaped = value
        .replace('\\', r"\\")
        .replace('"', r#"\""#)
        .replace('\n', r"\n")
        .replace('\t', r"\t");
    if value.contains([';', '#']) {
        format!("\"{escaped}\"")
    } else {
        escaped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_percent_encoded_and_take_a_drive() {
        assert_eq!(
            url(Path::new("/t/é #1")),
            "file:///t/%C3%A9%20%231/.git-a2a/.conformance-git/acme-lib.git"
        );
        assert_eq!(
            url(Path::new("C:/t")),
            "file:///C:/t/.git-a2a/.conformance-git/acme-lib.git"
        );
    }
}
