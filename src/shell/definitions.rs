//! Code that gives the user's shell a transcript's aliases, functions and unexported variables.
//!
//! Names and values are quoted, and a function's body runs only when the user calls it.

use std::path::Path;

use bstr::ByteSlice;

use super::dialect::Dialect;
use crate::case::Step;
use crate::sandbox::{Definitions, Shell, quoted};
use crate::text::{some_of, visible};

/// The function by which fish has the transcript's shell run some code.
pub const FISH_RUNNER: &str = "as-transcript";
const MOST_NAMED: usize = 8;

pub struct Inheritance<'a> {
    pub definitions: &'a Definitions,
    /// Those that have run.
    pub steps: &'a [Step],
    /// The transcript's.
    pub shell: &'a Shell,
}

impl Inheritance<'_> {
    /// For any shell but fish.
    pub fn code(&self, dialect: Dialect) -> Vec<u8> {
        let mut lines: Vec<Vec<u8>> = Vec::new();
        for (name, value) in &self.definitions.variables {
            // To zsh, names such as `path` and `status` are its own.
            let guard = match dialect {
                Dialect::Zsh => format!("[[ ${{parameters[{name}]-}} == *special* ]] || "),
                _ => String::new(),
            };
            lines.push([guard.as_bytes(), name.as_bytes(), b"=", &quoted(value)].concat());
        }
        for name in &self.definitions.functions {
            // An alias of the user's would replace the name in the definition.
            lines.push([br"\unalias ", &quoted(name.as_bytes())[..], b" 2>/dev/null"].concat());
        }
        // A shell prints functions with their aliases filled in, but the file has them as written.
        lines.push(self.definitions.printed_functions.clone());
        for (name, text) in &self.definitions.aliases {
            lines.push(
                [
                    br"\alias ",
                    &quoted(format!("{name}={text}").as_bytes())[..],
                ]
                .concat(),
            );
        }
        let written = self.unprinted().filter_map(|name| self.definition_of(name));
        lines.extend(written.map(<[u8]>::to_vec));
        lines.push(Vec::new());
        bstr::join("\n", lines)
    }

    /// Aliases and functions call the transcript's shell, which reads their code in `file`.
    pub fn code_for_fish(&self, file: &Path) -> String {
        let line = |words: &[&str]| {
            Dialect::Fish.line(&Vec::from_iter(words.iter().map(|word| (*word).to_owned())))
        };
        let [shell, file] = [&self.shell.program, file].map(Path::to_string_lossy);
        let run = "shopt -s expand_aliases 2>/dev/null; . \"$0\"; eval \"shift; $1\"";
        let runner = line(&[&shell, "-c", run, &file]);
        let mut code = format!("function {FISH_RUNNER}; {runner} $argv; end\n");
        for name in self.commands() {
            let call = line(&[FISH_RUNNER, &format!("{name} \"$@\"")]);
            code += &format!("function {}; {call} $argv; end\n", line(&[name]));
        }
        for (name, value) in &self.definitions.variables {
            code += &line(&["set", "--global", "--", name, &value.to_str_lossy()]);
            code.push('\n');
        }
        code
    }

    /// Lines for the greeting.
    pub fn advice(&self, dialect: Dialect) -> Vec<String> {
        let Definitions { variables, .. } = self.definitions;
        let mut names = self.commands();
        names.extend(variables.iter().map(|(name, _)| name.as_str()));
        let mut lines = Vec::new();
        if !names.is_empty() {
            let names = visible(some_of(&names, MOST_NAMED));
            lines.push(match dialect {
                Dialect::Other => format!("Your shell cannot be given these: {names}."),
                _ => format!("Besides its exported variables, you have: {names}."),
            });
        }
        let lost: Vec<&str> = self.unprinted().filter(|name| self.is_lost(name)).collect();
        if !lost.is_empty() {
            lines.push(format!(
                "You lack {}: the transcript's shell cannot print functions. `--shell bash` can.",
                visible(some_of(&lost, MOST_NAMED))
            ));
        }
        lines
    }

    /// The names of the aliases and the functions that can be had.
    fn commands(&self) -> Vec<&str> {
        let aliases = self.definitions.aliases.iter().map(|(name, _)| name);
        let functions = self.definitions.functions.iter();
        let names = aliases.chain(functions.filter(|name| !self.is_lost(name)));
        names.map(String::as_str).collect()
    }

    fn unprinted(&self) -> impl Iterator<Item = &str> {
        let functions = self.definitions.functions.iter().map(String::as_str);
        functions.filter(|_| self.definitions.printed_functions.is_empty())
    }

    fn is_lost(&self, name: &str) -> bool {
        self.definitions.printed_functions.is_empty() && self.definition_of(name).is_none()
    }

    /// The last command to define the function, if it does nothing else.
    fn definition_of(&self, name: &str) -> Option<&[u8]> {
        let mut commands = self.steps.iter().filter_map(Step::source);
        let code =
            commands.rfind(|code| code.replace(" ", "").contains_str(format!("{name}()")))?;
        is_only_definition(code, name).then_some(code)
    }
}

/// A brace that closes a block follows white space or an operator. If only the last one does, all
/// that comes before it is the function's body.
fn is_only_definition(code: &[u8], name: &str) -> bool {
    let parts = [name, "(", ")", "{"];
    let rest = parts.iter().try_fold(code, |rest, part| {
        rest.trim_ascii_start().strip_prefix(part.as_bytes())
    });
    let Some(body) = rest.and_then(|rest| rest.trim_ascii_end().strip_suffix(b"}")) else {
        return false;
    };
    let closes = |pair: &[u8]| pair[1] == b'}' && b" \t\n;&)".contains(&pair[0]);
    !body.windows(2).any(closes)
}

#[cfg(test)]
mod tests {
    use super::is_only_definition;

    #[test]
    fn a_command_that_does_more_than_define_a_function_is_not_taken_for_its_definition() {
        for code in ["f() { echo ${1}; }", "f ( )\n{\n  a\n}\n"] {
            assert!(is_only_definition(code.as_bytes(), "f"), "{code}");
        }
        for code in [
            "f() { a; }; rm b",
            "f() { a; }; { rm b; }",
            "f() { (a)}; echo ${b}",
            "rm b; f() { a; }",
            "fg() { a; }",
        ] {
            assert!(!is_only_definition(code.as_bytes(), "f"), "{code}");
        }
    }
}
