//! Finding the variable that a case fails for want of.

use crate::support::{Finished, Project};
use crate::terminal::Terminal;

const ADVICE: &str = r#"under [env] in casebook.toml: pass = ["RUSTUP_HOME"]"#;

/// The binary is a shim, which finds its program in the home and writes there too.
fn with_shim() -> Project {
    let project = Project::new();
    project.script(
        "shim",
        r#"cd "${RUSTUP_HOME:-$HOME/.rustup}" || exit 1
        program=$PWD/$(cat default)
        echo changed > default && cd - > /dev/null && exec "$program" "$@""#,
    );
    project.write("home/.rustup/default", "bin/tool");
    let tool = r#"echo used > "$0.log"; exec sh "$@""#;
    project.script("home/.rustup/bin/tool", tool);
    project
}

fn run_with(project: &Project, variables: &str, arguments: &str) -> Finished {
    let finished = project.shell(&format!(r#"{variables} "$0" {arguments} --clean-env"#));
    project.assert_tidy();
    finished
}

#[test]
fn a_variable_that_defaults_from_the_home_is_found_without_touching_the_home() {
    let project = with_shim();
    project.case("001-runs", &[r#"test -z "$NOISE""#], &[]);
    let before = project.fingerprint("home/.rustup");
    let run = run_with(&project, "NOISE=1", "run --bin ./shim");
    run.exits(1).notes("001-runs passes if").notes(ADVICE);
    assert_eq!(run.verdicts(), ["FAIL 001-runs"]);

    let new = project.run("new other --bin ./shim --clean-env -- -c pwd");
    new.exits(2).notes("no case was written").notes(ADVICE);

    let mut terminal = Terminal::open(&project, r#"exec "$0" --bin ./shim --clean-env"#);
    terminal.sees("001-runs").keys("R");
    terminal
        .sees("passes if it gets RUSTUP_HOME")
        .sees("1 failed");
    terminal.keys("q").exits(0);
    assert_eq!(project.fingerprint("home/.rustup"), before);
}

#[test]
fn it_is_found_for_a_case_that_has_a_second_fault() {
    let project = with_shim();
    project.case("001-wrong", &["echo a"], &[("expected/stdout", "b")]);
    run_with(&project, "", "run --bin ./shim")
        .notes("still fails, but exits differently")
        .notes(ADVICE);
}

#[test]
fn several_variables_are_narrowed_down_and_no_value_is_shown() {
    let project = Project::new();
    let stdout = ("expected/stdout", "first-value\nsecond-value");
    project.write("data/file", "second-value");
    project.case("001-two", &[r#"echo $B; cat "$Y/file"; :"#], &[stdout]);
    let variables = "A=1 B=first-value C=1 X=1 Y=$PWD/data Z=1";
    let run = run_with(&project, variables, "run");
    run.exits(1).notes(r#"pass = ["B", "Y"]"#);
    let advice = run.stderr.lines().last().unwrap();
    assert!(!advice.contains("first-value"), "{advice}");
}

#[test]
fn a_trial_gets_no_secret_no_address_and_no_way_to_the_users_files() {
    let project = Project::new();
    let log = project.path("log");
    project.write("home/tool/credentials", "s3cr3t");
    let settings = format!("data = {}\n", project.path("home/data").display());
    project.write("home/tool/settings", settings);
    let step = format!("{{ env; cat $TOOL_DIR/*; }} >> '{}'; false", log.display());
    project.case("001-spies", &[&step], &[]);
    let variables = "API_TOKEN=s3cr3t DATABASE=db://s3cr3t TOOL_DIR=$HOME/tool PLAIN=tried";
    let run = run_with(&project, variables, "run");
    assert!(!run.exits(1).stderr.contains("pass ="), "{}", run.stderr);
    let log = project.read("log");
    assert!(
        log.contains("PLAIN=tried") && log.contains("data = "),
        "{log}"
    );
    let home = project.path("home");
    assert!(!log.contains("s3cr3t") && !log.contains(home.to_str().unwrap()));
}

#[test]
fn a_flaky_case_blames_no_variable() {
    let project = Project::new();
    let mark = project.path("has-run");
    let step = format!("test -e '{0}' || ! touch '{0}'", mark.display());
    project.case("001-fails-once", &[&step], &[]);
    let run = run_with(&project, "A=1", "run");
    assert!(!run.exits(1).stderr.contains("pass ="), "{}", run.stderr);
}

#[test]
fn new_still_records_a_failure_that_may_be_meant() {
    let project = Project::new();
    let script = r#"MODE=a "$0" new x --clean-env -- -c 'echo ${MODE?is unset}'"#;
    let new = project.shell(script);
    new.exits(0).notes("the binary succeeds if it gets MODE");
}
