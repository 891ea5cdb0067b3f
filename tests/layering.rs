//! The rules of the architecture that the compiler does not enforce.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

struct Source {
    /// Relative to `src/`, with `/` between folders.
    path: String,
    /// Without comments, and without the tests at its end.
    code: String,
}

fn sources() -> Vec<Source> {
    let mut sources = Vec::new();
    let mut folders = vec![source_folder()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_name().unwrap().to_str().unwrap();
            if ["tests", "tests.rs", "testing.rs"].contains(&name) {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else if name.ends_with(".rs") {
                sources.push(read_source(&path));
            }
        }
    }
    sources
}

fn read_source(path: &Path) -> Source {
    let text = fs::read_to_string(path).unwrap();
    let code: Vec<&str> = text
        .lines()
        .take_while(|line| *line != "mod tests {")
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let relative = path.strip_prefix(source_folder()).unwrap();
    Source {
        path: relative.to_str().unwrap().replace('\\', "/"),
        code: code.join("\n"),
    }
}

impl Source {
    /// The names in this file's module path, such as `["explorer", "view", "footer"]`.
    fn module(&self) -> Vec<&str> {
        let names = self.path.trim_end_matches(".rs").split('/');
        names.filter(|name| *name != "mod").collect()
    }

    /// Every path in the code that starts with `crate` or `super`, from the crate's root.
    fn paths(&self) -> Vec<Vec<&str>> {
        let start = Regex::new(r"\b(crate::|(?:super::)+)").unwrap();
        let mut paths = Vec::new();
        for found in start.find_iter(&self.code) {
            let mut base = self.module();
            match found.as_str().matches("super").count() {
                0 => base.clear(),
                levels => base.truncate(base.len() - levels),
            }
            expand(&self.code[found.end()..], base, &mut paths);
        }
        paths
    }
}

/// Adds the paths that `text` starts with, such as the two in `a::{b, c::d}`, and gives the rest.
fn expand<'a>(mut text: &'a str, mut path: Vec<&'a str>, paths: &mut Vec<Vec<&'a str>>) -> &'a str {
    loop {
        if let Some(mut group) = text.strip_prefix('{') {
            loop {
                let rest = expand(group.trim_start(), path.clone(), paths);
                let end = rest.find([',', '}']).unwrap();
                group = &rest[end + 1..];
                if rest[end..].starts_with('}') {
                    return group;
                }
            }
        }
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        path.push(name);
        match rest.strip_prefix("::") {
            Some(more) => text = more,
            None => {
                paths.push(path);
                return rest;
            }
        }
    }
}

/// Checks that each child of the module `parent` uses only those declared before it in `file`.
fn assert_layered(parent: &[&str], file: &str) {
    let declarations = read_source(&source_folder().join(file)).code;
    let declaration = Regex::new(r"(?m)^mod (\w+);").unwrap();
    let order: Vec<String> = declaration
        .captures_iter(&declarations)
        .map(|found| found[1].to_owned())
        .collect();
    let layer = |path: &[&str]| {
        let child = path.strip_prefix(parent)?.first()?;
        order.iter().position(|name| name == child)
    };
    let mut downward = 0;
    let mut upward = Vec::new();
    for source in sources() {
        let Some(own) = layer(&source.module()) else {
            continue;
        };
        for path in source.paths() {
            match layer(&path) {
                Some(used) if used > own => {
                    upward.push(format!("{} uses {}", source.path, path.join("::")));
                }
                Some(used) if used < own => downward += 1,
                _ => {}
            }
        }
    }
    assert_eq!(upward, [""; 0], "the order is that of {file}");
    assert!(downward > 0, "no import was recognized");
}

/// The files whose code matches `pattern`, in name order.
fn files_with(pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let matching = sources()
        .into_iter()
        .filter(|source| pattern.is_match(&source.code));
    let mut paths: Vec<String> = matching.map(|source| source.path).collect();
    paths.sort();
    paths
}

#[test]
fn each_folder_uses_only_those_before_it() {
    assert_layered(&[], "lib.rs");
}

#[test]
fn each_part_of_the_explorer_uses_only_those_before_it() {
    assert_layered(&["explorer"], "explorer/mod.rs");
}

/// Whether a sentence names a key itself, where it should have a `{placeholder}` for one.
fn spells_out_a_key(text: &str) -> bool {
    let after_press = r"\b[Pp]ress(ing)? [^{]";
    let by_name = r"\b(Enter|Esc|Tab|Space|PgUp|PgDn|Ctrl)\b|[←→↑↓] ";
    // "a", "A" and "I" are words, and "i" is the sign of a note.
    let by_letter = r"(^| )[b-hj-zB-HJ-Z][ ,.]";
    let spelled = Regex::new(&[after_press, by_name, by_letter].join("|")).unwrap();
    spelled.is_match(text)
}

#[test]
fn only_the_key_table_spells_out_keys() {
    for spelled in ["Press [ first", "Esc cancels", "R runs all", "← scrolls"] {
        assert!(spells_out_a_key(spelled), "{spelled}");
    }
    // A character such as '"' is matched too, so that it starts no string.
    let literal = Regex::new(r#"(?s)'\\?"'|"((?:[^"\\]|\\.)*)""#).unwrap();
    let mut strings = Vec::new();
    for source in sources() {
        if source.path.starts_with("explorer/") && !source.path.starts_with("explorer/keys/") {
            let found = literal.captures_iter(&source.code);
            strings.extend(found.filter_map(|one| Some(one.get(1)?.as_str().to_owned())));
        }
    }
    assert!(strings.iter().any(|text| text.starts_with("Not run yet")));
    strings.retain(|text| spells_out_a_key(text));
    assert_eq!(strings, [""; 0], "take the name from `keys::name`");
}

#[test]
fn verdicts_do_not_depend_on_the_sandbox() {
    let users = files_with(r"\bsandbox::");
    assert!(users.iter().any(|path| path.starts_with("run/")));
    assert!(!users.iter().any(|path| path.starts_with("verdict/")));
}

#[test]
fn git_a2a_is_named_in_one_module_and_in_the_help() {
    let naming = files_with(r"git-a2a|git_a2a_bin|conformance-git|acme-lib");
    assert_eq!(naming, ["cli/args.rs", "git_a2a.rs"]);
}

#[test]
fn only_its_own_folder_opens_the_files_of_protocol_2() {
    let naming =
        files_with(r#""(command|manifest|expected/[\w.-]+|[\w-]*(case|env|fixture)\.json)""#);
    assert_eq!(naming, ["format/protocol2/layout.rs"]);
}

#[test]
fn only_records_derive_a_stored_form() {
    let deriving = files_with(r"derive\([^)]*(Serialize|Deserialize)");
    assert!(!deriving.is_empty());
    assert!(
        deriving.iter().all(|path| path.starts_with("record/")),
        "{deriving:?}"
    );
}
