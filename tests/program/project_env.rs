//! The table `[env]` of the project file, and the file that `new` writes.

use crate::support::{Finished, Project};

fn run_with(project: &Project, variables: &str, arguments: &str) -> Finished {
    let finished = project.shell(&format!(r#"{variables} "$0" {arguments}"#));
    project.assert_tidy();
    finished
}

#[test]
fn set_applies_in_every_mode_and_the_case_wins_over_it() {
    let project = Project::new();
    let set = r#"set = { A = "file", B = "<ROOT>", C = "file", COVERAGE_FILE = "out" }"#;
    project.write("casebook.toml", format!("[env]\npass = [\"A\"]\n{set}"));
    let step = r#"test "$A $B $C" = "file $PWD case" && echo >> "$COVERAGE_FILE""#;
    project.case("001-set", &[step], &[("env.json", r#"{"C": "case"}"#)]);
    for flag in ["", "--clean-env", "--inherit-env"] {
        run_with(&project, "cd cases; A=caller", &format!("run {flag}")).exits(0);
    }
    assert_eq!(project.read("out"), "\n\n\n");
}

#[test]
fn a_wildcard_passes_nothing_that_would_expose_the_user() {
    let project = Project::new();
    project.write("casebook.toml", "[env]\nclean = true\npass = [\"*\"]");
    let step = r#"test "$TZ,$GIT_DIR" = EST5, && touch ~/a "$TMPDIR/a" "$XDG_DATA_HOME/a""#;
    project.case("001-all", &[step], &[]);
    run_with(&project, "TZ=EST5 GIT_DIR=x XDG_DATA_HOME=$HOME", "run").exits(0);
    assert!(!project.path("home/a").exists());
}

#[test]
fn the_real_home_and_a_folder_in_it_can_be_passed_by_name() {
    let project = Project::new();
    project.write("home/.gitconfig", "[user]\nname = Mine\n");
    project.write("home/.rustup/default", "");
    project.case("001-rustup", &[r#"test -f "$RUSTUP_HOME/default""#], &[]);
    let step = r#"test -f ~/.gitconfig && test -z "$XDG_CONFIG_HOME" && ! git config user.name"#;
    project.case("002-home", &[step], &[]);
    for (name, verdicts) in [
        ("RUSTUP_HOME", ["PASS 001-rustup", "FAIL 002-home"]),
        ("HOME", ["FAIL 001-rustup", "PASS 002-home"]),
    ] {
        let file = format!("[env]\nclean = true\npass = [\"{name}\"]");
        project.write("casebook.toml", file);
        assert_eq!(project.run("run").verdicts(), verdicts);
    }
}

#[test]
fn no_value_of_the_callers_is_stored() {
    let project = Project::new();
    project.write("casebook.toml", "[env]\npass = [\"API_TOKEN\"]");
    let step = r#"test -n "$API_TOKEN" && echo got it; false"#;
    let files = [("env.json", r#"{"PATH": "<ROOT>/bin:"}"#)];
    project.case("001-secret", &[step], &files);
    for flag in ["", "--clean-env", "--inherit-env"] {
        let variables = "API_TOKEN=s3cr3t OTHER=s3cr3t PATH=$PATH:/s3cr3t";
        let arguments = format!("run {flag} --record r --junit j --format json > out");
        run_with(&project, variables, &arguments).exits(1);
        assert!(project.read("r").contains(r#""name":"API_TOKEN"}"#));
        assert!(project.read("out").contains(r"got it\n"));
        project.shell("grep -r s3cr3t .").exits(1);
    }
}

#[test]
fn the_binary_is_clean_wherever_it_runs() {
    let project = Project::new();
    let log = project.path("log");
    let spy = format!(
        r#"echo "$1 $MARK $TZ" >> '{}'; touch ~/touched; exec sh "$@""#,
        log.display()
    );
    project.script("spy", &spy);
    let file = "[env]\nclean = true\nset = { MARK = \"set\" }";
    project.write("casebook.toml", file);
    project.case("001-a", &["true", "echo a"], &[("expected/stdout", "b")]);
    for command in [
        "run --bin ./spy --format json",
        "run --reference ./spy",
        "compare --bin ./spy --bin sh",
        "check --run --bin ./spy",
        "shell 1 --bin ./spy",
        "bless 1 --bin ./spy",
        "new b --bin ./spy -- -c pwd",
    ] {
        project.write("log", "");
        project.run(command);
        let log = project.read("log");
        let is_clean = |line: &str| line.ends_with(" set UTC");
        assert!(
            !log.is_empty() && log.lines().all(is_clean),
            "{command}\n{log}"
        );
    }
    assert!(!project.path("home/touched").exists());
}

#[test]
fn new_starts_a_corpus_that_is_clean_and_needs_no_flags() {
    let project = Project::new();
    project.write("build/my tool", "echo set > ~/.toolrc; echo $1 $TZ");
    project.write("home/.toolrc", "mine");
    let first = "new init --bin './build/my tool' --wrapper sh --cases tests/cli -- init";
    project.run(first).exits(0).notes("wrote ./casebook.toml");
    let file = project.read("casebook.toml");
    let settings = "bin = \"build/my tool\"\nwrapper = [\"sh\"]\ncases = \"tests/cli\"\n";
    assert!(
        file.contains(settings) && file.ends_with("\nclean = true\n"),
        "{file}"
    );

    run_with(&project, "CONFORMANCE_BIN=", "new again -- again").exits(0);
    run_with(&project, "cd build; CONFORMANCE_BIN= TZ=EST5", "run")
        .exits(0)
        .prints("2 passed");
    assert_eq!(project.read("casebook.toml"), file);
    assert_eq!(project.read("home/.toolrc"), "mine");
}

#[test]
fn new_changes_nothing_for_cases_or_a_file_that_were_there() {
    let new = "new home -- -c 'echo $PROJECT.'";
    let with_case = Project::new();
    with_case.case("001-old", &[r#"test -n "$PROJECT""#], &[]);
    let with_file = Project::new();
    with_file.write("casebook.toml", "# mine\n");
    for project in [&with_case, &with_file] {
        project.run(new).exits(0).prints("<CORPUS_ROOT>");
    }
    assert_eq!(with_file.read("casebook.toml"), "# mine\n");

    let second = "new x --cases more/cli -- -c 'echo $PROJECT.'";
    with_case
        .run(second)
        .notes("wrote ./more/cli/casebook.toml");
    with_case.run("run").exits(0).prints("2 passed");
    with_case.run("run --cases more/cli").exits(0);
    assert!(!with_case.path("casebook.toml").exists());
}

#[test]
fn new_leaves_no_file_if_it_fails_or_is_told_to_inherit() {
    let project = Project::new();
    project.run("new silent -- -c true").exits(2);
    project.run("new x --inherit-env -- -c pwd").exits(0);
    assert_eq!(project.list("."), ["cases", "home", "tmp"]);
}

#[test]
fn in_the_home_folder_the_file_goes_among_the_cases_and_is_found_there() {
    let project = Project::new();
    let new = "new x -- -c 'echo $PROJECT.'";
    run_with(&project, "cd;", new).notes("wrote ./cases/casebook.toml");
    run_with(&project, "cd;", "run")
        .exits(0)
        .notes("using ./cases/casebook.toml");
}

#[test]
fn the_line_that_new_suggests_for_a_shim_is_all_that_it_takes() {
    let project = Project::new();
    project.script("shim", r#"cat "${RUSTUP_HOME:-$HOME/.rustup}/version""#);
    project.write("home/.rustup/version", "1.0\n");
    let new = "new version --bin ./shim -- --version";
    let refused = project.run(new);
    let (_, line) = refused.exits(2).stderr.rsplit_once(": ").unwrap();
    project.write("casebook.toml", project.read("casebook.toml") + line);
    project.run(new).exits(0).prints(r"1\.0");
}
