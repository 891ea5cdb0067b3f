//! The machine's own set-up changes no verdict, and is not changed by a run.

use crate::support::{Project, finish};

fn git_project() -> Project {
    let project = Project::new();
    let steps = [
        "git clone -q '{{GIT_URL}}' deps/lib && rm -rf deps/lib/.git &&
        git add deps && git ls-files",
        "pwd; tr -d a < deps/lib/a.txt | wc -c",
    ];
    project.case(
        "001-fixture",
        &steps,
        &[
            (
                "git-fixture.json",
                r#"{"files": {"a.txt": "a\n"}, "initWorktree": true}"#,
            ),
            ("expected/stdout", r"^deps/lib/a\.txt\n<ROOT>\n *1\n$"),
        ],
    );
    project.case("002-no-repository", &["! git rev-parse --git-dir"], &[]);
    project
}

#[test]
fn git_variables_and_config_reach_neither_the_fixture_nor_the_case() {
    let project = git_project();
    project.shell("git init -q mine").exits(0);
    project.write(
        "home/.gitconfig",
        "[protocol \"file\"]\nallow = never\n[core]\nautocrlf = true\n[commit]\ngpgsign = true\n",
    );
    project.write("home/.config/git/ignore", "deps/\n*.txt\n");
    project.write("home/.config/git/attributes", "* text eol=crlf\n");
    let before = project.fingerprint("mine");
    let run_with_git_variables = |words: &str| {
        let mut command = project.casebook(words);
        command
            .env("GIT_DIR", project.path("mine/.git"))
            .env("GIT_WORK_TREE", project.path("mine"))
            .env("GIT_INDEX_FILE", project.path("mine/index"))
            .env("GIT_ALLOW_PROTOCOL", "https")
            .env("GIT_DEFAULT_HASH", "sha256")
            .env("GIT_CONFIG_COUNT", "broken");
        finish(&mut command)
    };
    run_with_git_variables("").exits(0);

    let inherits = r#"
        test "$GIT_ALLOW_PROTOCOL" = https &&
        test "$TMPDIR" = "$PROJECT/tmp" &&
        test $(printf {{GIT_COMMIT}} | wc -c) = 40"#;
    let fixture = ("git-fixture.json", r#"{"files": {"a.txt": ""}}"#);
    project.case("003-inherits", &[inherits], &[fixture]);
    run_with_git_variables("3 --inherit-env").exits(0);
    assert_eq!(project.fingerprint("mine"), before);
}

#[test]
fn a_case_may_bring_its_own_git_settings() {
    let project = Project::new();
    let files = [
        ("env.json", r#"{"HOME": "<ROOT>"}"#),
        ("manifest/.gitconfig", "[user]\nname = Own\n"),
        ("expected/stdout", "Own"),
    ];
    project.case("001-home", &["git config user.name"], &files);
    project.case("002-not-gits", &[r#"test "$GIT_A2A_FLAG" = 1"#], &[]);
    let files = [
        ("env.json", r#"{"XDG_CONFIG_HOME": "<ROOT>"}"#),
        ("manifest/git/config", "[user]\nname = Own\n"),
    ];
    project.case(
        "003-xdg",
        &[r#"git config user.name && test -z "$EMAIL""#],
        &files,
    );
    let mut command = project.casebook("");
    command.env("GIT_A2A_FLAG", "1");
    command.env("EMAIL", "me@example.invalid");
    finish(&mut command).exits(0);
}

#[test]
fn a_git_file_cannot_send_the_fixture_to_another_repository() {
    let project = Project::new();
    project.case(
        "001-redirect",
        &["true"],
        &[(
            "git-fixture.json",
            r#"{"files": {"a": "", ".git": "gitdir: /elsewhere"}}"#,
        )],
    );
    project.case(
        "002-shared",
        &["true"],
        &[(
            "git-fixture.json",
            r#"{"files": {"a": "", ".git/commondir": "/elsewhere"}}"#,
        )],
    );
    let run = project.run("");
    let refusal = "source/.git must be a folder, with no commondir";
    assert_eq!(run.stdout.matches(refusal).count(), 2);
}

#[test]
fn the_temporary_folder_may_be_linked_oddly_named_and_inside_a_repository() {
    let project = git_project();
    project
        .shell("git init -q repo && mkdir 'repo/dé jà#1' && ln -s 'repo/dé jà#1' link")
        .exits(0);
    let mut command = project.casebook("");
    command.env("TMPDIR", project.path("link")).env("LANG", "C");
    finish(&mut command).exits(0);
    assert!(project.list("link").is_empty());
}

#[test]
fn an_empty_tmpdir_counts_as_unset() {
    finish(git_project().casebook("").env("TMPDIR", ""))
        .exits(0)
        .prints("2 passed");
}

#[test]
fn a_run_needs_no_home() {
    let project = git_project();
    // Without HOME, the home in the user database is used. The test must not write there, so the
    // state goes to a path that cannot exist.
    let mut run = project.casebook("");
    run.env_remove("HOME");
    run.env("XDG_STATE_HOME", "/dev/null/state");
    finish(&mut run).exits(0);

    let mut list = project.casebook("--list --cases=../cases");
    list.current_dir(project.path("home"));
    list.env("XDG_CACHE_HOME", "/dev/null/cache");
    finish(&mut list).exits(0);
}

#[test]
fn a_strict_umask_and_few_open_files_change_nothing() {
    let project = Project::new();
    for number in 0..40 {
        project.case(
            &format!("{number:03}-modes"),
            &["ls -ld d d/f"],
            &[
                ("manifest/d/f", ""),
                ("expected/stdout", "drwxr-xr-x\n-rw-r--r--"),
            ],
        );
    }
    project
        .shell(r#"chmod 644 cases/*/manifest/d/f && umask 077 && ulimit -n 32 && exec "$0" -j 32"#)
        .exits(0)
        .prints("40 passed");
}

#[test]
fn parallel_cases_can_run_the_executables_that_they_bring() {
    let project = Project::new();
    for number in 0..120 {
        project.case(
            &format!("{number:03}-tool"),
            &["./tool"],
            &[("manifest/tool", "#!/bin/sh\n")],
        );
    }
    project
        .shell(r#"chmod +x cases/*/manifest/tool && exec "$0" -j 16"#)
        .exits(0)
        .prints("120 passed");
}
