//! The shells that Casebook knows, and how each quotes a command.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::Path;

use crate::text::{shell_line, visible};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Bash,
    Zsh,
    Fish,
    /// One that reads the file which `ENV` names.
    Sh,
    Other,
}

impl Dialect {
    pub fn of(shell: &Path) -> Self {
        match shell.file_name().and_then(OsStr::to_str) {
            Some("bash") => Self::Bash,
            Some("zsh") => Self::Zsh,
            Some("fish") => Self::Fish,
            Some("sh" | "dash" | "ash" | "ksh" | "mksh") => Self::Sh,
            _ => Self::Other,
        }
    }

    /// A shell that reads its commands from a pipe has no prompt, and reads no startup file.
    pub fn has_prompt(self) -> bool {
        matches!(self, Self::Bash | Self::Zsh | Self::Fish) && is_interactive()
    }

    /// The end of a sentence about the command that is ready.
    pub fn where_command_is(self) -> &'static str {
        match self {
            _ if !self.has_prompt() => "",
            Self::Zsh => ", which is typed at the prompt",
            _ => ", which the Up key brings to the prompt",
        }
    }

    /// One line that the shell reads as these words, and that is safe to print.
    pub fn line(self, words: &[String]) -> String {
        match self {
            Self::Fish => Vec::from_iter(words.iter().map(|word| fish_word(word))).join(" "),
            _ => shell_line(words),
        }
    }
}

pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// In fish a backslash acts even between single quotes, and there is no `$'...'`.
fn fish_word(word: &str) -> String {
    let is_plain = |one: char| one.is_ascii_alphanumeric() || "@+=:,./_-".contains(one);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if visible(word) == word {
        format!("'{}'", word.replace('\\', r"\\").replace('\'', r"\'"))
    } else if word.contains('\n') {
        Vec::from_iter(word.split('\n').map(fish_word)).join(r"\n")
    } else {
        let escape = |one: char| match u32::from(one) {
            _ if is_plain(one) => one.to_string(),
            code @ ..0x80 => format!("\\x{code:02x}"),
            code => format!("\\U{code:08x}"),
        };
        word.chars().map(escape).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_can_end_its_quotes_in_fish() {
        let words = ["a", "", r"\", "';rm x #", "%self", "(é)\x1b", "a\nb c"].map(str::to_owned);
        let line = r"a '' '\\' '\';rm x #' '%self' \x28\U000000e9\x29\x1b a\n'b c'";
        assert_eq!(Dialect::Fish.line(&words), line);
    }
}
