//! `casebook.toml`: which file is taken, what wins over it, and what it may not run.

use crate::support::{Finished, Project, finish};
use crate::terminal::Terminal;

/// `tool` notes each call in `calls`, and runs its arguments as `sh` does.
fn project(settings: &str) -> Project {
    let project = Project::new();
    project.script("bin/tool", r#"echo tool >> "$PROJECT/calls"; exec sh "$@""#);
    project.case("001-a", &["true"], &[]);
    project
        .shell("mkdir -p tests src && mv cases tests/cli")
        .exits(0);
    project.write("casebook.toml", settings);
    project
}

const SETTINGS: &str = "bin = 'bin/tool'\ncases = 'tests/cli'\n";

fn run_in(project: &Project, folder: &str, line: &str) -> Finished {
    let mut command = project.casebook(line);
    command.env_remove("CONFORMANCE_BIN");
    finish(command.current_dir(project.path(folder)))
}

#[test]
fn a_bare_casebook_is_enough_anywhere_in_the_project() {
    let project = project(SETTINGS);
    let run = run_in(&project, "", "");
    run.exits(0)
        .notes("using ./casebook.toml")
        .notes("bin/tool");
    let below = run_in(&project, "src", "");
    let file = project.path("casebook.toml");
    below.exits(0).notes(&format!("using {}", file.display()));
    assert_eq!(below.verdicts(), ["PASS 001-a"]);
}

#[test]
fn the_search_stops_at_the_root_of_a_repository() {
    let project = project(SETTINGS);
    project.write("src/.git", "gitdir: elsewhere");
    let run = run_in(&project, "src", "--list 001");
    assert!(!run.exits(0).stderr.contains("casebook.toml"));
    assert!(!run.stdout.contains("001-a\n"));
}

#[test]
fn a_named_corpus_brings_its_own_file_and_no_other() {
    let project = project(SETTINGS);
    project.write("src/casebook.toml", "bin = 'missing'");
    for words in [
        "--cases ../tests/cli",
        "../tests/cli/001-a",
        "../tests/cli/",
        "../",
    ] {
        let run = run_in(&project, "src", words);
        assert_eq!(run.exits(0).verdicts(), ["PASS 001-a"], "{words}");
    }
}

#[test]
fn flags_and_the_variable_win_over_the_file() {
    let more = "timeout = 0.01\nknown-failures = 'known.txt'\nwrapper = ['false']\n";
    let project = project(&format!("{SETTINGS}{more}"));
    project.write("known.txt", "001-a: why\n");
    project.write("tests/cli/001-a/command", r#"[["-c", "sleep 0.1"]]"#);
    run_in(&project, "", "--wrapper ''").exits(1).prints("10ms");
    run_in(&project, "", "--timeout 30")
        .exits(0)
        .prints("XFAIL 001-a: why");
    let flags = "--timeout 30 --wrapper '' --no-known-failures";
    run_in(&project, "", flags).exits(0).prints("PASS 001-a");
    project.run(flags).notes("testing /bin/sh");
    run_in(&project, "", "--bin /bin/sh").notes("testing /bin/sh through");
}

#[test]
fn a_project_that_gets_the_bundled_cases_is_told_of_its_own() {
    let run = project("").run("--list 020");
    run.exits(0)
        .notes("has no `cases`; to run your own, such as tests/cli/001-a");
}

#[test]
fn its_variables_reach_the_case() {
    let project = project(&format!("{SETTINGS}[env]\nset = {{ A = 'b' }}"));
    project.write("tests/cli/001-a/command", r#"[["-c", "test $A = b"]]"#);
    run_in(&project, "", "").exits(0);
}

#[test]
fn a_mistake_exits_2_with_its_line_and_the_nearest_valid_text() {
    for (settings, message) in [
        (
            "\ntimeot = 1",
            ":2: `timeot` is not a key here; did you mean `timeout`?",
        ),
        (
            "\ncases = 'test/cli'",
            ":2: there is no `test/cli`; did you mean `tests/cli`?",
        ),
        (
            "cases = 'tests/cli'\nbin = 'bin/tol'",
            ":2: cannot find the binary `bin/tol`; build it, or did you mean `bin/tool`?",
        ),
        (
            "bin = 'sh tool.sh'",
            ":1: cannot find the binary `sh tool.sh`; name its interpreter",
        ),
        (
            "cases = 'tests/cli'\nwrapper = ['no-such']",
            ":2: cannot find or run the wrapper",
        ),
        (
            "cases = 'tests/cli'\nknown-failures = 'k'",
            ":2: there is no `k`",
        ),
    ] {
        let project = project(settings);
        run_in(&project, "", "")
            .exits(2)
            .notes(&format!("./casebook.toml{message}"));
    }
}

#[test]
fn its_list_of_known_failures_can_be_written_before_it_exists() {
    let project = project(&format!("{SETTINGS}known-failures = 'known.txt'"));
    project.write("tests/cli/001-a/expected/exit-code", "1");
    run_in(&project, "src", "--write-known-failures ../known.txt").exits(1);
    run_in(&project, "src", "").exits(0).prints("XFAIL 001-a");
}

#[test]
fn no_report_overwrites_the_file_or_what_it_names() {
    let settings = format!("{SETTINGS}known-failures = 'known.txt'");
    let project = project(&settings);
    project.write("known.txt", "");
    for path in ["casebook.toml", "known.txt", "bin/tool"] {
        project
            .run(&format!("--junit {path}"))
            .exits(2)
            .notes("the same file");
    }
    assert_eq!(project.read("casebook.toml"), settings);
}

#[test]
fn reading_cases_runs_nothing_that_the_file_names() {
    let more = "wrapper = ['bin/tool']\nreference = 'bin/tool'\n";
    let project = project(&format!("{SETTINGS}{more}"));
    project.write("tests/cli/known/a.txt", "release: 1\n");
    project.write("tests/cli/001-a/expected/exit-code", "1");
    project
        .run("run --record r --wrapper '' --reference sh")
        .exits(1);
    for words in [
        "show",
        "--list",
        "--list --failed",
        "check",
        "tags",
        "open r",
    ] {
        let run = run_in(&project, "", words);
        assert_ne!(run.code, Some(2), "{words}: {}", run.stderr);
        assert!(!project.path("calls").exists(), "{words}");
    }
    run_in(&project, "", "run").notes("the reference, tool,");
    assert!(project.path("calls").exists());
}

#[test]
fn a_missing_reference_changes_no_exit_code() {
    let project = project(&format!("{SETTINGS}reference = 'old/tool'"));
    assert!(
        !run_in(&project, "", "")
            .exits(0)
            .stderr
            .contains("reference")
    );
    project.write("tests/cli/001-a/expected/exit-code", "1");
    run_in(&project, "", "")
        .exits(1)
        .notes("casebook.toml:3: cannot find the reference");
}

#[test]
fn git_a2a_is_named_only_where_the_cases_are_about_it() {
    let project = project("cases = 'tests/cli'");
    project.write(
        "tests/cli/add/plain/command",
        "\u{feff}[[\"-c\", \"true\"]]",
    );
    project.write("tests/cli/add/plain/expected/exit-code", "0");
    let all_words = || {
        let runs = ["check", "run", "run --bin ./none"].map(|words| {
            let mut command = project.casebook(words);
            finish(
                command
                    .env_remove("CONFORMANCE_BIN")
                    .env("PATH", "/usr/bin:/bin"),
            )
        });
        runs.map(|run| run.stdout + &run.stderr)
    };
    for words in all_words() {
        assert!(
            !words.contains("git-a2a") && !words.contains("upstream"),
            "{words}"
        );
    }
    project.write("tests/cli/001-a/manifest/a2amodule.yml", "");
    for words in all_words() {
        assert!(words.contains("git-a2a"), "{words}");
    }
    let check = project.run("check");
    check
        .prints("byte order mark")
        .prints("skips this case")
        .prints("needs manifest/");
}

fn explore(project: &Project) -> Terminal {
    let mut terminal = Terminal::open(project, r#"unset CONFORMANCE_BIN; exec "$0""#);
    terminal.sees("001-a");
    terminal
}

#[test]
fn browsing_runs_nothing_until_a_case_or_the_reference_is_asked_for() {
    let project = project(&format!("{SETTINGS}reference = 'bin/old'\nwatch = ['src']"));
    project.script(
        "bin/old",
        r#"echo old >> "$PROJECT/old-calls"; echo from-old"#,
    );
    project.write("tests/cli/known/a.txt", "release: 1\n");
    explore(&project)
        .sees("Using ./casebook.toml")
        .sees("-c true")
        .quit()
        .exits(0);
    assert!(!project.path("calls").exists());

    let mut terminal = explore(&project);
    terminal.run_all().sees("✓ 001-a");
    assert!(project.path("calls").exists() && !project.path("old-calls").exists());
    terminal.keys("b");
    project.wait_for("old-calls");
    terminal.quit().exits(0);
}

#[test]
fn the_cases_can_be_browsed_before_the_binary_is_built() {
    let project = project("bin = 'out/tool'\ncases = 'tests/cli'");
    let mut terminal = explore(&project);
    terminal.sees("casebook.toml:1: cannot find the binary");
    project.script("out/tool", r#"exec sh "$@""#);
    terminal.run_all().sees("✓ 001-a").quit().exits(0);
}

#[test]
fn watching_follows_a_wrapped_binary_the_files_paths_and_nested_cases() {
    let project =
        project("bin = 'tool.sh'\nwrapper = ['sh']\ncases = 'tests/cli'\nwatch = ['src']");
    project.write("tool.sh", "echo first-$((1+1))");
    let mut terminal = Terminal::open(&project, r#"unset CONFORMANCE_BIN; exec "$0" --watch"#);
    terminal.sees("first-2");
    project.write("src/lib.sh", "echo second-$((1+1))");
    project.write("tool.sh", r#". "$PROJECT/src/lib.sh""#);
    terminal.sees("second-2");
    project.write("src/lib.sh", "echo third-$((1+1))");
    terminal.sees("third-2");
    project.case("group/moved", &["true"], &[]);
    project.shell("mv cases/group tests/cli/").exits(0);
    terminal.sees("✓ moved");
    project.write("tests/cli/group/moved/expected/exit-code", "1");
    terminal.sees("✗ moved").quit().exits(0);
}

#[test]
fn a_new_project_never_tests_an_installed_namesake_of_its_binary() {
    let project = Project::new();
    project.script("p/echo", r#"echo "$@""#);
    let new = run_in(&project, "p", "new a --bin ./echo --timeout 5 -- said");
    new.exits(0)
        .prints("casebook run 001-a --timeout=5 --bin ./echo");
    run_in(&project, "p", "").exits(0);
    std::fs::remove_file(project.path("p/echo")).unwrap();
    run_in(&project, "p", "")
        .exits(2)
        .notes("cannot find the binary `./echo`");
}

#[test]
fn its_list_is_never_applied_to_the_shorter_names_of_a_subfolder() {
    let project = project(&format!("{SETTINGS}known-failures = 'known.txt'"));
    project.write("known.txt", "001-a: only the one at the top\n");
    project.case("001-a", &["false"], &[]);
    project.shell("mv cases tests/cli/sub").exits(0);
    for words in ["run", "bless 1 --yes"] {
        let run = project.run(&format!("{words} --cases tests/cli/sub"));
        run.exits(2).notes("name the subfolder without --cases");
    }
    project
        .run("run tests/cli/sub")
        .exits(1)
        .prints("FAIL sub/001-a");
    project
        .run("run --cases tests/cli 001-a")
        .prints("XPASS 001-a");
}

#[test]
fn a_project_without_cases_is_told_whose_cases_and_whose_home_it_gets() {
    let project = Project::new();
    project.write("casebook.toml", "");
    project.run("--list").notes("the bundled cases for git-a2a");
    project
        .run("new a -- -c 'echo a'")
        .exits(0)
        .notes("your real home");
}
