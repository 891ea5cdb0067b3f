//! What a step finds when it starts, which nothing but the case may decide.

use crate::support::Project;

const FIXTURE: (&str, &str) = (
    "git-fixture.json",
    r#"{"files": {"a": "1", "d/b": "2"}, "initWorktree": true}"#,
);

#[test]
fn no_descriptor_of_the_caller_reaches_a_step() {
    let project = Project::new();
    let looks = "for n in $(seq 3 250); do test ! -e /dev/fd/$n || echo $n is open; done";
    for number in 1..=8 {
        let silent = ("expected/stdout", r"\A\z");
        project.case(&format!("00{number}-looks"), &[looks], &[silent]);
    }
    project
        .shell(r#"bash -c '"$0" -j 4 3>>log 9<log 200>>log' "$0""#)
        .exits(0)
        .prints("8 passed");
}

#[test]
#[cfg(target_os = "linux")]
fn casebook_itself_can_still_be_given_a_descriptor() {
    let project = Project::new();
    project.case("001-fails", &["true"], &[]);
    project.script("tool", "echo it ran; exit 1");
    project
        .shell(r#""$0" --bin /dev/fd/3 3<tool"#)
        .exits(1)
        .prints("| it ran");
    project.write("known", "001-fails\n");
    project
        .shell(r#""$0" --bin ./tool --known-failures /dev/fd/4 4<known"#)
        .exits(0);
}

#[test]
fn the_whole_initial_tree_has_one_recent_date_and_a_new_file_is_newer() {
    let project = Project::new();
    let looks = r#"
        set -e
        : > "$TMPDIR/new"
        for path in $(find .); do
            test ! "$path" -nt a.out && test ! "$path" -ot a.out || echo "$path differs"
        done
        test "$TMPDIR/new" -nt a.out
        test -n "$(find a.out -mmin -10)""#;
    let mut files = vec![
        ("expected/stdout", r"\A\z"),
        ("manifest/a.out", ""),
        ("manifest/deep/er/z.src", "<ROOT>"),
    ];
    project.case("001-plain", &[looks], &files);
    files.push(FIXTURE);
    project.case("002-makes-the-fixture", &[looks], &files);
    project.case("003-copies-the-fixture", &[looks], &files);
    for number in 0..300 {
        project.write(&format!("cases/001-plain/manifest/m{number}"), "x");
    }
    project.run("-j 1").exits(0).prints("3 passed");
}

#[test]
fn the_index_of_a_fixture_is_true_to_its_files() {
    let project = Project::new();
    let enter = "cd .git-a2a/.conformance-git/source";
    // Unlike `git status`, `git diff-files` trusts the dates in the index.
    let is_clean = format!("{enter} && git diff-files --quiet");
    let sees_an_edit = format!("{enter} && printf 3 > a && ! git diff-files --quiet");
    for name in ["001-makes-it", "002-copies-it"] {
        project.case(name, &[&is_clean, &sees_an_edit], &[FIXTURE]);
    }
    project.run("-j 1").exits(0);
}

#[test]
fn the_umask_changes_no_mode_in_the_initial_tree() {
    let project = Project::new();
    let modes = r"\Adrwxr-xr-x\ndrwxr-xr-x\n-rw-rw-rw-\n-rw-r--r--\n\z";
    project.case(
        "001-looks",
        &["ls -ld . d d/open d/plain | cut -c 1-10"],
        &[
            ("manifest/d/open", ""),
            ("manifest/d/plain", ""),
            ("expected/stdout", modes),
        ],
    );
    project
        .shell("cd cases/*/manifest/d && chmod 666 open && chmod 644 plain")
        .exits(0);
    for umask in ["000", "022", "077"] {
        project.shell(&format!(r#"umask {umask}; "$0""#)).exits(0);
    }
}
