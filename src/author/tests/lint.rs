use crate::author::lint;
use crate::testing::case;

#[test]
fn lint_finds_each_kind_and_tells_mistakes_from_notes() {
    let findings = |files: &[(&str, &str)]| lint(&case(&[&[("manifest/f", "")], files].concat()));
    assert_eq!(
        findings(&[
            ("expected/stdout", "(?m)^ok$\n!panic\n^$\n^one\\n$"),
            ("README.md", "Why this case is here."),
            ("manifest/x.xml", "<root>{{ name }}</root>")
        ]),
        []
    );
    for (files, is_mistake, said) in [
        (&[("expected/stdout", ".*")][..], true, "cannot fail"),
        (
            &[("expected/stdout", "!{{GIT_COMMIT}}")],
            true,
            "cannot fail",
        ),
        (&[("expected/stderr", "!a$b")], true, "can never match"),
        (&[("expected/stdout", "a\n!a")], true, "cannot both hold"),
        (
            &[("expected/absent", "d"), ("expected/files/d/f", "")],
            true,
            "cannot both hold",
        ),
        (
            &[
                ("expected/files/f", "1"),
                ("expected/file-patterns.json", r#"{"f": ["2"]}"#),
            ],
            true,
            "cannot both hold",
        ),
        (&[("expected/absent", "*.tmp")], true, "no wildcards"),
        (&[("expected/stdout.txt", "a")], true, "not an expectation"),
        (&[("expected/stdout", "^ok$")], false, "whole text"),
        (&[("case.json", r#"{"tag": []}"#)], false, "unknown key"),
        (
            &[("command", r#"[["{{GIT_ULR}}"]]"#)],
            false,
            "unknown token",
        ),
        (&[("command", r#"[["{{GIT_URL}}"]]"#)], false, "no fixture"),
        (&[("stdout", "a")], false, "is ignored"),
        (&[("stdin", "a")], false, "stdin is always empty"),
        (&[("setup.sh", "a")], false, "is ignored"),
        (&[("expected/stdout", "[1,2,3]")], false, "character class"),
        (&[("expected/stdout", "#1 open\n")], false, "no patterns"),
        (&[("expected/stderr", "")], false, "no patterns"),
        (&[("expected/absent", "# f\n")], false, "no paths"),
        (&[("expected/absent", "<ROOT>/f")], true, "is not replaced"),
        (&[("manifest/.git/config", "")], false, "named .git"),
        (&[("manifest/F", "")], false, "letter case"),
    ] {
        let found = findings(files);
        let [only] = &found[..] else {
            panic!("{files:?}: {found:?}");
        };
        assert_eq!(only.kind.is_mistake(), is_mistake, "{files:?}");
        assert!(only.kind.message().contains(said), "{files:?}: {found:?}");
    }
}
