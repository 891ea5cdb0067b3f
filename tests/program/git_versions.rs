//! Git before 2.32, and Git with the defaults of 3.0. A script in front of the real Git plays each.

use crate::support::{Finished, Project};

const FIXTURE: (&str, &str) = ("git-fixture.json", r#"{"files": {"a.txt": "a\n"}}"#);

/// `before` runs ahead of each Git command.
fn with_git(before: &str) -> Project {
    let project = Project::new();
    let git = which::which("git").unwrap();
    let script = format!("{before}\nexec '{}' \"$@\"", git.display());
    project.script("bin/git", &script);
    project
}

fn with_old_git(version: &str) -> Project {
    let project = with_git(&format!(
        r#"[ "$1" = --version ] && echo git version {version} && exit
        unset GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM"#
    ));
    project.case("001-clones", &["git clone -q {{GIT_URL}} lib"], &[FIXTURE]);
    project
}

fn run(project: &Project, arguments: &str) -> Finished {
    project.shell(&format!(r#"PATH="$PWD/bin:$PATH" "$0" {arguments}"#))
}

#[test]
fn the_fixture_has_the_released_commit_and_plain_refs_under_new_defaults() {
    let project = with_git(
        r#"export GIT_DEFAULT_HASH="${GIT_DEFAULT_HASH:-sha256}"
        export GIT_DEFAULT_REF_FORMAT="${GIT_DEFAULT_REF_FORMAT:-reftable}""#,
    );
    let step = "cat .git-a2a/.conformance-git/source/.git/refs/heads/main";
    let commit = (
        "expected/stdout",
        r"\A33922c15b6fb4e7c9b3c6eabdf48fe6e44209815\n\z",
    );
    project.case("001-commit", &[step], &[FIXTURE, commit]);
    run(&project, "run").exits(0);
}

#[test]
fn an_old_git_never_runs_the_users_hooks() {
    let project = with_old_git("2.30.2");
    run(&project, "run").exits(0);

    let hook = format!("touch '{}'", project.path("hooked").display());
    project.script("hooks/pre-commit", &hook);
    project.script("hooks/post-checkout", &hook);
    let config = format!("[core]\nhooksPath = {}\n", project.path("hooks").display());
    for file in ["home/.config/git/config", "home/.gitconfig"] {
        project.write(file, &config);
        run(&project, "run").exits(2).notes(file).notes("Git 2.32");
        let new = "new x --fixture cases/001-clones/git-fixture.json -- -c pwd";
        run(&project, new).exits(2).notes("Git 2.32");
        run(&project, "run --clean-env").exits(0);
        assert!(!project.path("hooked").exists());
    }
    project.case("002-no-fixture", &["true"], &[]);
    run(&project, "run 2").exits(0);
}

#[test]
fn a_git_that_cannot_make_a_fixture_is_refused() {
    run(&with_old_git("2.25.1"), "run --clean-env")
        .exits(2)
        .notes("needs Git 2.28 or newer, and this is Git 2.25");
}

#[test]
fn the_system_config_is_off_unless_the_case_brings_one() {
    let project = Project::new();
    project.write("home/.config/git/ignore", "*.txt\n");
    project.case("001-off", &["test $GIT_CONFIG_NOSYSTEM = 1"], &[]);
    let step = "git config user.name && git init -q && git add a.txt";
    for (name, variable) in [("002-system", "SYSTEM"), ("003-global", "GLOBAL")] {
        let env = format!(r#"{{"GIT_CONFIG_{variable}": "<ROOT>/a.txt"}}"#);
        let config = ("manifest/a.txt", "[user]\nname = Own\n");
        project.case(name, &[step], &[("env.json", &env), config]);
    }
    project.run("run").exits(0);
    project.run("run --clean-env").exits(0);
}
