//! Holding the shell between two steps for good, and asking it what the steps have defined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use bstr::{ByteSlice, ByteVec};

use crate::case::{Case, Step};
use crate::sandbox::process::make_named_pipe;
use crate::sandbox::stand_in::quoted;
use crate::sandbox::{Definitions, Environment, Situation};
use crate::text::Bytes;

/// Variables that a shell keeps up itself, or that steer how it reads and prompts.
#[rustfmt::skip]
const SHELLS_OWN: [&str; 22] = [
    "_", "DIRSTACK", "ENV", "FUNCNAME", "HISTFILE", "IFS", "LINENO", "OLDPWD", "OPTIND",
    "PIPESTATUS", "PROMPT_COMMAND", "PS0", "PS1", "PS2", "PS3", "PS4", "PWD", "RANDOM", "SECONDS",
    "SHELLOPTS", "SHLVL", "SRANDOM",
];
const SHELLS_OWN_PREFIXES: [&str; 4] = ["BASH", "EPOCH", "ZSH_", "casebook_"];

/// The folders for what the shell knows before the first step, and at the pause.
const BEFORE: &str = "before";
const AFTER: &str = "after";

pub struct Pause {
    /// How many steps run before it.
    pub steps: usize,
    folder: PathBuf,
}

impl Pause {
    /// Its own files go into `folder`, which it makes.
    pub fn new(case: &Case, steps: usize, folder: PathBuf) -> io::Result<Self> {
        for moment in [BEFORE, AFTER] {
            fs::create_dir_all(folder.join(moment))?;
        }
        fs::write(folder.join("describe"), include_str!("describe.sh"))?;
        fs::write(folder.join("names"), questions_about_names(case))?;
        // Without one the shell ends, but only after it has answered.
        make_named_pipe(&folder.join("gate"));
        Ok(Self { steps, folder })
    }

    pub fn code_before_steps(&self) -> Vec<u8> {
        self.question(BEFORE)
    }

    /// After its `mark`, the shell waits at a gate that is never opened.
    pub fn code_after_steps(&self, mark: &str) -> Vec<u8> {
        let gate = word(&self.folder.join("gate"));
        let wait = [
            br"while \test -p ",
            &gate[..],
            br"; do \true <",
            &gate,
            b" || :; done\n",
        ];
        [self.question(AFTER), mark.into(), wait.concat()].concat()
    }

    fn question(&self, moment: &str) -> Vec<u8> {
        let [answers, names, script] =
            [moment, "names", "describe"].map(|name| word(&self.folder.join(name)));
        let words = [br"( \set --", &answers[..], &names, br"; \.", &script];
        [&bstr::join(" ", words)[..], b" ) >/dev/null 2>&1 || :; "].concat()
    }

    /// `env` is what the shell was started with.
    pub fn situation(&self, mut env: Environment) -> io::Result<Situation> {
        let (before, after) = (self.variables(BEFORE)?, self.variables(AFTER)?);
        let exported = [b"\n", &self.read(AFTER, "exported")?[..]].concat();
        for unset in before.keys().filter(|name| !after.contains_key(*name)) {
            env.remove(unset);
        }
        let mut definitions = self.aliases_and_functions()?;
        for (name, value) in after {
            if exported.contains_str([b"\n", name.as_bytes(), b"=", &value, b"\n"].concat()) {
                env.set(&name, value.to_os_str_lossy());
            } else if before.get(&name) != Some(&value) {
                env.remove(&name);
                definitions.variables.push((name, value));
            }
        }
        let umask = self.read(AFTER, "umask")?;
        let umask = u32::from_str_radix(umask.to_str_lossy().trim(), 8);
        env.umask = umask.ok().or(env.umask);
        let mut folder = self.read(AFTER, "folder")?;
        folder.pop();
        Ok(Situation {
            folder: folder.into_path_buf_lossy(),
            env,
            stdin: Bytes::default(),
            definitions,
        })
    }

    fn aliases_and_functions(&self) -> io::Result<Definitions> {
        let built_in = self.aliases(BEFORE)?;
        let mut aliases = self.aliases(AFTER)?;
        aliases.retain(|alias| !built_in.contains(alias));
        let kinds = self.read(AFTER, "kinds")?;
        Ok(Definitions {
            variables: Vec::new(),
            aliases,
            functions: kinds.lines().filter_map(function_name).collect(),
            printed_functions: self.read(AFTER, "functions")?,
        })
    }

    fn variables(&self, moment: &str) -> io::Result<BTreeMap<String, Vec<u8>>> {
        let all = self.read(moment, "variables")?;
        let pairs = all
            .split_str("\0")
            .filter_map(|one| one.split_once_str("="));
        let named = pairs.map(|(name, value)| (name.to_str_lossy().into_owned(), value.to_vec()));
        Ok(named.filter(|(name, _)| !is_shells_own(name)).collect())
    }

    /// Each is printed as one quoted word, and by bash after the word `alias`.
    fn aliases(&self, moment: &str) -> io::Result<Vec<(String, String)>> {
        let printed = self.read(moment, "aliases")?;
        let words = shlex::split(&printed.to_str_lossy()).unwrap_or_default();
        let pairs = words.iter().filter_map(|word| word.split_once('='));
        Ok(pairs
            .map(|(name, text)| (name.into(), text.into()))
            .collect())
    }

    fn read(&self, moment: &str, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.folder.join(moment).join(name))
    }
}

fn word(path: &Path) -> Vec<u8> {
    quoted(path.as_os_str().as_encoded_bytes())
}

fn is_shells_own(name: &str) -> bool {
    let mut prefixes = SHELLS_OWN_PREFIXES.iter();
    SHELLS_OWN.contains(&name) || prefixes.any(|prefix| name.starts_with(prefix))
}

/// Not every shell can list its functions, but each can say whether a name is one.
fn questions_about_names(case: &Case) -> Vec<u8> {
    let is_between_words = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
    let commands = case.steps.iter().filter_map(Step::source);
    let words = commands.flat_map(|code| code.split(is_between_words));
    let is_name = |word: &&[u8]| word.first().is_some_and(|first| !first.is_ascii_digit());
    let names = BTreeSet::from_iter(words.filter(is_name));
    bstr::concat(
        names
            .into_iter()
            .flat_map(|name| [b"command -V ", name, b"\n"]),
    )
}

/// From a line that `command -V` has printed.
fn function_name(line: &[u8]) -> Option<String> {
    let (name, kind) = line.to_str().ok()?.split_once(" is a ")?;
    let is_function = kind.trim_start_matches("shell ").starts_with("function");
    (is_function && !name.contains(' ')).then(|| name.to_owned())
}
