//! Keeping text from being taken for a command by a CI service that reads the log.

/// GitHub Actions, Azure Pipelines and TeamCity obey these anywhere in a line, if `[` follows.
const COMMAND_STARTS: [&str; 3] = ["##", "##vso", "##teamcity"];

/// Whether a `[` after this text would start a command.
pub fn awaits_bracket(text: &str) -> bool {
    COMMAND_STARTS.iter().any(|start| text.ends_with(start))
}

/// Writes `bracket` for each `[` that would start a command.
pub fn replace_brackets(text: &str, bracket: &str) -> String {
    let replace = |text: String, start: &&str| {
        text.replace(&format!("{start}["), &format!("{start}{bracket}"))
    };
    COMMAND_STARTS.iter().fold(text.to_owned(), replace)
}

/// For lines that are commands of Casebook's own, and must not hold others.
pub fn inert_brackets(text: &str) -> String {
    replace_brackets(text, "‹[›")
}

/// The same text, with a stand-in for one sign of each command.
pub fn inert(text: &str) -> String {
    let mut harmless = String::with_capacity(text.len());
    for line in inert_brackets(text).split_inclusive('\n') {
        // GitHub also obeys a line that starts with `::`, however far it is indented.
        if line.trim_start().starts_with("::") {
            harmless += &line.replacen(':', "‹:›", 1);
        } else {
            harmless += line;
        }
    }
    harmless
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_are_changed_and_only_once() {
        let text = "a ###[b] ##vso[c] ##teamcity[d] #[e] f::g\n  :::h";
        let harmless = "a ###‹[›b] ##vso‹[›c] ##teamcity‹[›d] #[e] f::g\n  ‹:›::h";
        assert_eq!(inert(text), harmless);
        assert_eq!(inert(harmless), harmless);
    }
}
