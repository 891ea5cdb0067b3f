//! `new`, `bless` and `check`.

use crate::support::{Project, finish};

#[test]
fn a_new_case_passes_elsewhere_and_fails_against_a_wrong_binary() {
    let project = Project::new();
    project.write("start/in.txt", "b\na\n");
    project.write("start/old", "");
    project.write("fixture.json", r#"{"files": {"a": "1"}}"#);
    let varying = concat!(
        r#"echo "pid $$ in $PWD at $(date +%s) on $(date +%F), {{GIT_COMMIT}} (a+b)"; "#,
        r#"echo "$PWD {{GIT_COMMIT}} $$" > where; "#,
        "mktemp >&2",
    );
    let mut command = project.casebook(
        "new sorts --from start --fixture fixture.json \
         -- -c 'sort in.txt | tee out; rm old' --then -c",
    );
    finish(command.arg(varying))
        .exits(0)
        .prints("wrote cases/001-sorts");
    assert_eq!(project.read("cases/001-sorts/expected/files/out"), "a\nb\n");
    assert_eq!(project.read("cases/001-sorts/expected/absent"), "old\n");
    let stdout = project.read("cases/001-sorts/expected/stdout");
    let general = r"(?m)^pid \d+ in <ROOT> at \d+ on \d{4}-\d\d-\d\d, ";
    assert!(stdout.contains(general), "{stdout}");
    let patterns = project.read("cases/001-sorts/expected/file-patterns.json");
    assert!(
        patterns.contains(r"<ROOT> {{GIT_COMMIT}} \\d+"),
        "{patterns}"
    );
    assert_eq!(
        project.run("check --run").exits(0).stdout,
        "check: 1 case, 0 mistakes, 0 notes\n"
    );

    project
        .shell("mkdir -p 'far away/tmp' && mv cases 'far away'")
        .exits(0);
    let mut elsewhere = project.casebook("--cases 'far away/cases'");
    elsewhere.env("TMPDIR", project.path("far away/tmp"));
    finish(&mut elsewhere).exits(0);
    project.script("idle", "");
    project
        .run("--cases 'far away/cases' --bin ./idle")
        .exits(1);
}

#[test]
fn a_new_case_checks_the_order_of_lines() {
    let project = Project::new();
    project.write("start/in", "b\na\n");
    project
        .run("new sorts --bin sort --from start -- in")
        .exits(0);
    project.run("--bin sort").exits(0);
    project.run("--bin cat").exits(1);
}

#[test]
fn new_says_when_a_word_varies() {
    let project = Project::new();
    let flips = r#"if mkdir "<CORPUS_ROOT>/once" 2>/dev/null; then echo ok; else echo FAILED; fi"#;
    finish(project.casebook("new flips -- -c").arg(flips))
        .exits(0)
        .notes("one run gave `ok` and the next `FAILED`");
}

#[test]
fn new_numbers_its_cases_and_writes_nothing_that_is_wrong() {
    let project = Project::new();
    project
        .run("new silent -- -c true")
        .exits(2)
        .notes("a binary that does nothing would pass");
    project
        .run("new early -- -c false --then -c true")
        .exits(2)
        .notes("never ran");
    project
        .run("new crash -- -c 'kill -9 $$'")
        .exits(2)
        .notes("killed by a signal");
    project
        .run("new ../out -- -c true")
        .exits(2)
        .notes("cannot be a case's name");
    assert!(!project.path("cases").exists());

    project.case("041-first", &["true"], &[]);
    project
        .run("new 041-first -- -c 'echo x'")
        .exits(2)
        .notes("exists already");
    project
        .run("new first -- -c 'echo x'")
        .exits(2)
        .notes("exists already");
    project.run("new second -- -c 'echo x; exit 3'").exits(0);
    assert_eq!(project.read("cases/042-second/expected/exit-code"), "3\n");
}

#[test]
fn bless_previews_then_changes_only_what_failed_and_then_nothing() {
    let project = Project::new();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    project.case(
        "001-a",
        &["echo keep; echo took 12 s by $$; echo new > f; exit 3"],
        &[
            ("expected/exit-code", " 0\r\n"),
            ("expected/files/f", "old\n"),
        ],
    );
    project.write(
        "cases/001-a/expected/stdout",
        utf16("# é\r\nke+p\r\ntook \\d+ ms\r\n!panic"),
    );
    let stdout = || std::fs::read(project.path("cases/001-a/expected/stdout")).unwrap();

    project
        .run("bless 1")
        .exits(1)
        .prints(r"+ 3 | took \d+ s")
        .notes("nothing was written");
    assert_eq!(project.read("cases/001-a/expected/files/f"), "old\n");
    project.run("bless 1 --yes").exits(0).prints("PASS 001-a");
    assert_eq!(
        stdout(),
        utf16("# é\r\nke+p\r\ntook \\d+ s by \\d+\r\n!panic")
    );
    assert_eq!(project.read("cases/001-a/expected/exit-code"), " 3\r\n");
    assert_eq!(project.read("cases/001-a/expected/files/f"), "new\n");
    assert_eq!(project.run("bless 1 --yes").exits(0).stdout, "PASS 001-a\n");
}

#[test]
fn bless_says_why_it_leaves_a_failure() {
    let project = Project::new();
    project.case(
        "001-never",
        &["echo panic; touch f"],
        &[("expected/stdout", "!panic"), ("expected/absent", "f")],
    );
    project.case(
        "002-hangs",
        &["sleep 600"],
        &[("case.json", r#"{"timeout": 0.2}"#)],
    );
    project.case("003-crashes", &["kill -9 $$"], &[]);
    project.case("004-broken", &["false"], &[("expected/stdout", "(")]);
    project.case("005-ends-early", &["false", "true"], &[]);
    let before = project.fingerprint("cases");
    let run = project.run("bless '*' --yes");
    run.exits(1)
        .prints("a negation says")
        .prints("an absent path says")
        .prints("timed out")
        .prints("killed by a signal")
        .prints("is broken")
        .prints("later steps never ran");
    assert_eq!(project.fingerprint("cases"), before);
}

#[test]
fn check_exits_1_for_mistakes_and_0_for_notes_without_a_binary() {
    let project = Project::new();
    project.case(
        "001-mistaken",
        &["true"],
        &[("manifest/f", ""), ("expected/stdout", "ok\n.*")],
    );
    project.case(
        "02-noted",
        &["true"],
        &[
            ("manifest/.gitignore", "hidden"),
            ("manifest/hidden", ""),
            ("expected/stdout", "^ok$"),
        ],
    );
    project.case("unnumbered", &["true"], &[]);
    project
        .shell("git init -q; mkdir cases/02-noted/manifest/empty")
        .exits(0);
    insta::assert_snapshot!(project.run("check --bin /none").exits(1).stdout);
    project.run("check 2").exits(0);
}

#[test]
fn check_run_finds_cases_that_check_too_little() {
    let project = Project::new();
    project.case(
        "001-weak",
        &["touch made; exit 1", "true"],
        &[("manifest/f", ""), ("expected/exit-code", "1")],
    );
    let run = project.run("check --run");
    run.exits(0)
        .prints("does nothing but exit 1")
        .prints("later steps never run")
        .prints("nothing checks 1 changed file: made");
}

#[test]
fn bless_ends_by_naming_each_case_that_it_changed_and_that_still_fails() {
    let project = Project::new();
    let patterns = [("expected/stdout", "count 1\nwrote 3 files\n")];
    project.case("001-partly", &["echo count 2"], &patterns);
    project.case(
        "002-wholly",
        &["echo count 2; echo wrote 3 files"],
        &patterns,
    );
    let run = project.run("bless '*' --yes");
    run.exits(1).prints("no line of the result resembles");
    let last_lines = "PASS 002-wholly\nbless changed 001-partly, but it still fails\n";
    assert!(run.stdout.ends_with(last_lines), "{}", run.stdout);
    let kept = project.read("cases/001-partly/expected/stdout");
    assert_eq!(kept, "count 2\nwrote 3 files\n");
}

#[test]
fn bless_writes_nothing_through_a_link_or_from_runs_that_disagree() {
    let project = Project::new();
    project.case("001-linked", &["echo new > f"], &[("manifest/f", "old\n")]);
    project
        .shell("cd cases/001-linked/expected; mkdir files; ln -s ../../manifest/f files/f")
        .exits(0);
    project.case(
        "002-varies",
        &["echo $$ > f"],
        &[("expected/files/f", "old\n")],
    );
    project.case(
        "003-dies-later",
        &[r#"mkdir "$PROJECT/once" || kill $$; echo one two"#],
        &[("expected/stdout", "old\n")],
    );
    project
        .run("bless '*' --yes")
        .exits(1)
        .notes("through a link")
        .prints("differs from run to run")
        .prints("a second run ended differently");
    for file in [
        "001-linked/manifest/f",
        "002-varies/expected/files/f",
        "003-dies-later/expected/stdout",
    ] {
        assert_eq!(project.read(&format!("cases/{file}")), "old\n");
    }
}
