//! The built-in commands that change files. None of them reaches outside the case's own folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::look::stream_named;
use super::{ScriptRun, Trouble};
use crate::case::{FileChange, Word, unquote_file};
use crate::disk::{remove_tree, without_spawns};

const NEW_FILE_MODE: u32 = 0o666;
/// No system follows more links in one path.
const MOST_LINKS: usize = 40;

pub struct Files<'s, 'a> {
    script: &'s ScriptRun<'a>,
    /// The temporary folder that holds the working directory.
    home: &'s Path,
}

/// Whether a change acts on a link itself, or on what it leads to.
#[derive(Clone, Copy, PartialEq)]
enum Links {
    Follow,
    Keep,
}

impl<'s, 'a> Files<'s, 'a> {
    pub fn new(script: &'s ScriptRun<'a>, home: &'s Path) -> Self {
        Self { script, home }
    }

    pub fn change(&self, change: &FileChange) -> Result<(), Trouble> {
        let expand = |word| self.script.expand(word);
        match change {
            FileChange::Chmod { mode, paths } => {
                let mode = parse_mode(&expand(mode))?;
                self.each(paths, Links::Follow, |path| {
                    without_spawns(|| set_mode(path, mode))
                })
            }
            FileChange::Copy { sources, target } => self.copy(sources, &expand(target)),
            FileChange::MakeFolders(paths) => {
                self.each(paths, Links::Keep, |path| fs::create_dir_all(path))
            }
            FileChange::Move { source, target } => {
                let target = self.within_home(&expand(target), Links::Keep)?;
                self.act(&expand(source), Links::Keep, |source| {
                    // The system would replace an empty folder, but Go refuses.
                    if target.symlink_metadata().is_ok_and(|one| one.is_dir()) {
                        return Err(io::Error::other("a folder has its new name already"));
                    }
                    fs::rename(source, target)
                })
            }
            FileChange::Remove(paths) => self.each(paths, Links::Keep, remove_tree),
            FileChange::Symlink { link, target } => self.act(&expand(link), Links::Keep, |link| {
                symlink(&expand(target), link)
            }),
            FileChange::Unquote(paths) => self.rewrite(paths, |text| {
                unquote_file(text).ok_or_else(|| io::Error::other("is not quoted with `>`"))
            }),
            FileChange::ToCrlf(paths) => self.rewrite(paths, |text| Ok(to_crlf(text))),
        }
    }

    fn each(
        &self,
        words: &[Word],
        links: Links,
        action: impl Fn(&Path) -> io::Result<()>,
    ) -> Result<(), Trouble> {
        let mut names = words.iter().map(|word| self.script.expand(word));
        names.try_for_each(|name| self.act(&name, links, &action))
    }

    fn act(
        &self,
        name: &str,
        links: Links,
        action: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), Trouble> {
        action(&self.within_home(name, links)?).map_err(|error| Trouble::about(name, error))
    }

    /// A variable that is not set makes `rm $OUT/` mean the whole disk.
    fn within_home(&self, name: &str, links: Links) -> Result<PathBuf, Trouble> {
        let real = real_path(&self.script.path_of(name), links, MOST_LINKS);
        let real = real.map_err(|error| Trouble::about(name, error))?;
        if real
            .parent()
            .is_some_and(|parent| parent.starts_with(self.home))
        {
            return Ok(real);
        }
        let cause = "lies outside the case's temporary folder, which only a program may change";
        Err(Trouble::about(name, cause))
    }

    fn copy(&self, sources: &[Word], target: &str) -> Result<(), Trouble> {
        let is_folder = self.script.path_of(target).is_dir();
        // Only a relative path loses its final slash.
        let names_folder = Path::new(target).is_absolute() && target.ends_with('/');
        if (sources.len() > 1 || names_folder) && !is_folder {
            return Err(Trouble::about(target, io::ErrorKind::NotADirectory));
        }
        for source in sources.iter().map(|word| self.script.expand(word)) {
            let (content, mode) = match stream_named(&source) {
                Some(_) => (self.script.read(&source)?, NEW_FILE_MODE),
                None => self.script.read_file(&source)?,
            };
            let mut target = PathBuf::from(target);
            if is_folder {
                target.push(Path::new(&source).file_name().unwrap_or_default());
            }
            if target != Path::new("/dev/null") {
                let name = target.to_string_lossy();
                self.act(&name, Links::Follow, |path| write(path, &content, mode))?;
            }
        }
        Ok(())
    }

    fn rewrite(
        &self,
        words: &[Word],
        convert: fn(&[u8]) -> io::Result<Vec<u8>>,
    ) -> Result<(), Trouble> {
        for name in words.iter().map(|word| self.script.expand(word)) {
            let (content, mode) = self.script.read_file(&name)?;
            self.act(&name, Links::Follow, |path| {
                write(path, &convert(&content)?, mode)
            })?;
        }
        Ok(())
    }
}

/// Where `path` leads, though its last names may not exist yet.
fn real_path(path: &Path, links: Links, links_left: usize) -> io::Result<PathBuf> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return dunce::canonicalize(path);
    };
    let parent = match dunce::canonicalize(parent) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            real_path(parent, Links::Follow, links_left)?
        }
        found => found?,
    };
    let own = parent.join(name);
    match (fs::read_link(&own), links_left.checked_sub(1)) {
        (Ok(target), Some(left)) if links == Links::Follow => {
            real_path(&parent.join(target), links, left)
        }
        (Ok(_), None) => Err(io::Error::other("its links lead in a circle")),
        _ => Ok(own),
    }
}

fn parse_mode(text: &str) -> Result<u32, Trouble> {
    let mode = u32::from_str_radix(text, 8)
        .ok()
        .filter(|mode| *mode <= 0o777 && !text.starts_with('+'));
    mode.ok_or_else(|| Trouble::about(text, "is not an octal mode from 000 to 777"))
}

/// A file that is there keeps its mode.
#[cfg_attr(windows, expect(unused_variables, reason = "Windows has no modes"))]
fn write(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let mut options = fs::File::options();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        // A named pipe that nothing reads would block for good.
        options.mode(mode).custom_flags(libc::O_NONBLOCK);
    }
    without_spawns(|| options.open(path)?.write_all(content))
}

fn to_crlf(text: &[u8]) -> Vec<u8> {
    let lines = text.lines_with_terminator().map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    });
    bstr::concat(lines.flat_map(|line| [line, b"\r\n"]))
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

#[cfg(unix)]
fn symlink(target: &str, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn symlink(target: &str, link: &Path) -> io::Result<()> {
    if link.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}
