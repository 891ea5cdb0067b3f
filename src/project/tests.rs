use std::time::Duration;

use proptest::prelude::*;

use super::Project;
use super::error::Mistake;

fn parse(content: &[u8]) -> Result<Project, Mistake> {
    super::parse::parse(content, "/project/casebook.toml".as_ref())
}

const EVERYTHING: &str = r#"bin = "target/debug/tool"
wrapper = ["valgrind", "-q", ""]
reference = "git-a2a@2.0.0"
cases = "tests/cli"
known-failures = "known.txt"
timeout = 1_0.5
watch = [
  "src",
]

[env]
clean = true
pass = ["RUSTUP_HOME"]
set = { NO_COLOR = "1", EMPTY = "" }

[cram]
shell = "bash -e"
indent = 4
"#;

#[test]
fn every_key_is_read_with_its_line() {
    let project = parse(EVERYTHING.as_bytes()).unwrap();
    assert_eq!(project.bin.unwrap().value, "target/debug/tool");
    assert_eq!(project.wrapper.unwrap().value, ["valgrind", "-q", ""]);
    assert_eq!(project.reference.unwrap().line, 3);
    assert_eq!(project.cases.unwrap().value, "tests/cli");
    assert_eq!(project.known_failures.unwrap().value, "known.txt");
    assert_eq!(project.timeout, Some(Duration::from_millis(10_500)));
    assert_eq!(project.watch[0].line, 8);
    assert_eq!(project.cram.indent, Some(4));
    assert_eq!(project.cram.shell.unwrap().words, ["bash", "-e"]);
    assert!(project.env.clean);
    assert_eq!(project.env.pass, ["RUSTUP_HOME"]);
    let set: Vec<_> = project.env.set.iter().map(|one| &one.value).collect();
    assert_eq!(set, ["1", ""]);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse(text.as_bytes()), parse(EVERYTHING.as_bytes()));
    assert_eq!(parse(&wide), parse(EVERYTHING.as_bytes()));
}

#[test]
fn a_mistake_has_its_line_and_what_to_write() {
    for (text, line, ending) in [
        ("\ntimout = 3", 2, "did you mean `timeout`?"),
        ("binary = 'a'", 1, "did you mean `bin`?"),
        ("known_failures = 'a'", 1, "did you mean `known-failures`?"),
        ("\n\n[evn]\nclean = true", 3, "did you mean `env`?"),
        ("[env]\nclaen = true", 2, "did you mean `clean`?"),
        ("clean = true", 1, "`clean` belongs below [env]"),
        ("[env]\ntimeout = 3", 2, "`timeout` belongs above [env]"),
        ("[env]\nzzz = 3", 2, "the keys are clean, pass and set"),
        ("zz = 1\naa = 1", 1, "env and cram"),
        ("shell = 'bash'", 1, "`shell` belongs below [cram]"),
        ("[cram]\nshell-opts = '-e'", 2, "did you mean `shell`?"),
        ("[cram]\ntimeout = 3", 2, "`timeout` belongs above [cram]"),
        ("[cram]\nshell = ' '", 2, r#"write shell = "bash -e""#),
        ("[cram]\nshell = bash", 2, r#"write shell = "bash""#),
        ("[cram]\nindent = '3'", 2, "write indent = 3"),
        ("[cram]\nindent = 0", 2, "write indent = 4"),
        ("[cram]\nindent = 256", 2, "write indent = 4"),
        ("timeout = '45s'", 1, "write timeout = 45"),
        ("timeout = 2m", 1, "write timeout = 120"),
        ("timeout = 0", 1, "write timeout = 30"),
        ("timeout = -1", 1, "write timeout = 30"),
        ("timeout = nan", 1, "write timeout = 30"),
        ("[env]\nclean = 'flase'", 2, "write clean = false"),
        ("[env]\nclean = ture", 2, "write clean = true"),
        ("[env]\nclean = no # why", 2, "write clean = false"),
        ("wrapper = 'a -q'", 1, r#"write wrapper = ["a", "-q"]"#),
        ("wrapper = ['']", 1, r#"["valgrind", "-q"]"#),
        ("watch = ['a',\n 2]", 2, r#"write watch = ["src"]"#),
        ("bin = ./tool", 1, r#"write bin = "./tool""#),
        ("bin: tool", 1, r#"write bin = "tool""#),
        ("bin = ''", 1, r#"write bin = "target/debug/tool""#),
        (r#"bin = "C:\work\a.exe""#, 1, "'single quotes'"),
        (r#"bin = "C:\Users\a.exe""#, 1, "'single quotes'"),
        ("bin = 'a'\nbin = 'b'", 2, "keep only one of them"),
        ("env = 1", 1, "and its keys below that"),
        ("env.pass = ['A=1']", 1, r#"write pass = ["RUSTUP_HOME"]"#),
        ("env.pass = ['$A']", 1, r#"write pass = ["RUSTUP_HOME"]"#),
        ("env.pass = ['A,B']", 1, r#"write pass = ["RUSTUP_HOME"]"#),
        ("[env.set]\nA = 1", 2, r#"write A = "1""#),
        ("[env.set]\n'A=' = ''", 2, r#"{ NO_COLOR = "1" }"#),
    ] {
        let mistake = parse(text.as_bytes()).unwrap_err();
        let message = mistake.kind.to_string();
        assert!(message.ends_with(ending), "{text}: {message}");
        assert_eq!(mistake.line, line, "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn a_damaged_file_is_read_or_blamed_on_one_of_its_lines(
        at in 0..EVERYTHING.len(),
        length in 0..8usize,
        inserted in r#"([\[\]{}"'=,.#\\\n\r\x00é]|[a-z0-9]){0,4}"#,
    ) {
        let rest = EVERYTHING.get(at + length..).unwrap_or_default();
        let text = format!("{}{inserted}{rest}", &EVERYTHING[..at]);
        if let Err(mistake) = parse(text.as_bytes()) {
            prop_assert!((1..=text.split('\n').count()).contains(&mistake.line));
        }
    }
}
