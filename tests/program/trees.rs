//! Whatever a binary may leave in its working directory.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use crate::support::{Project, finish};

const WANTS_F: (&str, &str) = ("expected/files/f", "");

#[test]
fn odd_results_get_the_right_verdict_with_and_without_snapshots() {
    let project = Project::new();
    project.write("outside/precious", "mine");
    project.case("001-fifo", &["mkfifo f"], &[WANTS_F]);
    project.case("002-device", &["ln -s /dev/zero f"], &[WANTS_F]);
    project.case(
        "003-loop",
        &["ln -s f f"],
        &[WANTS_F, ("expected/absent", "f/below")],
    );
    project.case(
        "004-huge",
        &["dd if=/dev/null of=f bs=1048576 seek=100000"],
        &[WANTS_F],
    );
    // No expectation names these, so only a snapshot looks at them.
    let odd_files = r#"
        set -e
        mkfifo p
        ln -s /dev/zero z
        ln -s . loop
        ln -s "$PROJECT/outside" out
        dd if=/dev/null of=big bs=1048576 seek=100000
        touch "$(printf 'bad\377')" f"#;
    project.case("005-unnamed", &[odd_files], &[WANTS_F]);
    project.case(
        "006-deleted",
        &[r#"rm -rf "$PWD""#],
        &[("expected/absent", "f")],
    );
    project.case("007-deleted-early", &[r#"rm -rf "$PWD""#, "true"], &[]);
    let swap_for_links = r#"
        set -e
        work=$PWD
        cd ..
        rm -rf "$work" "$TMPDIR"
        ln -s "$PROJECT/outside" "$work"
        ln -s "$PROJECT/outside" "$TMPDIR""#;
    project.case("008-swapped-for-a-link", &[swap_for_links], &[]);
    // The tree grows from the top, because its paths become too long to use.
    let deep_tree = "
        set -e
        rounds=$(seq 200)
        d=0123456789/0123456789/0123456789
        mkdir a
        for i in $rounds; do mkdir -p b/$d; mv a b/$d; mv b a; done";
    project.case("009-deep", &[deep_tree], &[]);
    for flags in ["-j 1", "-j 1 --record r"] {
        project
            .run(flags)
            .prints("001-fifo: expected/files/f wants f to be a file, but it is a pipe")
            .prints("002-device: expected/files/f wants f to be a file")
            .prints("wants f/below absent, but it is unreadable")
            .prints(
                "004-huge: expected/files/f wants f, which is a file of 97.7 GiB: past the limit",
            )
            .prints(
                "FAIL 007-deleted-early: could not start the binary: \
                 an earlier step removed the working directory",
            )
            .prints("conformance: 4 passed, 5 failed");
    }
    assert_eq!(project.read("outside/precious"), "mine");
    assert!(!project.read("r").contains("precious"));
}

#[test]
fn locked_folders_are_judged_and_removed_without_root() {
    let project = Project::new();
    project.case(
        "001-read-only",
        &["mkdir -p d/e; touch d/e/f f; chmod 500 d/e d ."],
        &[WANTS_F],
    );
    project.case(
        "002-unreadable",
        &[r#"mkdir -p d/e "$TMPDIR/t"; touch d/e/f; chmod 0 d/e d "$TMPDIR""#],
        &[("expected/absent", "d/e/f")],
    );
    project.case("003-locks-its-parent", &["chmod 0 .."], &[]);
    project.case("004-after", &[r#"touch "$TMPDIR/x""#], &[]);
    // Copied, because another user may not be allowed into the build folder.
    project
        .shell(r#"cp "$0" casebook; chmod -R a+rwX .; chmod 500 home"#)
        .exits(0);
    let mut command = project.program(project.path("casebook"));
    // Root ignores permissions, so it hands the run to the user `nobody`.
    if project.root.metadata().unwrap().uid() == 0 {
        command.uid(65534).gid(65534);
    }
    let run = finish(command.args(["-j", "1", "--record", "r"]));
    assert_eq!(
        run.verdicts(),
        [
            "PASS 001-read-only",
            "FAIL 002-unreadable",
            "PASS 003-locks-its-parent",
            "PASS 004-after"
        ]
    );
    project.assert_tidy();
}

#[test]
fn one_case_leaves_nothing_for_the_next() {
    let project = Project::new();
    let is_clean = r#"
        pwd >> "$PROJECT/roots"
        test -z "$(ls -A "$TMPDIR")$(ls -A)$(git config user.name)" && test ! -e ../beside"#;
    let changes = [
        "touch f",
        r#"touch "$TMPDIR/f""#,
        "git config --global user.name x",
        "touch ../beside",
        "true",
    ];
    for (number, change) in changes.into_iter().enumerate() {
        project.case(&format!("00{number}-changes"), &[is_clean, change], &[]);
    }
    project.run("-j 1").exits(0);
    let roots = project.read("roots");
    assert_eq!(roots.lines().collect::<HashSet<_>>().len(), changes.len());
}

#[test]
#[cfg(target_os = "linux")]
fn oversized_input_is_refused_under_a_memory_cap() {
    let project = Project::new();
    let make_huge = |path: &str| {
        let sparse_file = std::fs::File::create(project.path(path)).unwrap();
        sparse_file.set_len(50 << 30).unwrap();
    };
    project.case("001-control", &["true"], &[]);
    make_huge("cases/001-control/expected/stdout");
    project.case("002-manifest", &["true"], &[("manifest/big", "")]);
    make_huge("cases/002-manifest/manifest/big");
    project.case(
        "003-nested",
        &["true"],
        &[("expected/stdout", &"(".repeat(50_000))],
    );
    project.case(
        "004-long",
        &["true"],
        &[("expected/stdout", &"a".repeat(200_000))],
    );
    project.case(
        "005-json",
        &["true"],
        &[("env.json", &"[".repeat(1_000_000))],
    );
    project.case(
        "006-automaton",
        &["true"],
        &[("expected/stdout", &format!("!{}", r"\pL{1000}".repeat(100)))],
    );
    project.case("007-endless", &["cat /dev/zero"], &[]);
    make_huge("huge.record");
    let capped = |words: &str| project.shell(&format!(r#"ulimit -v 1000000 && exec "$0" {words}"#));
    capped("-j 2")
        .exits(1)
        .prints("expected/stdout is past the limit of 16 MiB")
        .prints("manifest/big is past the limit of 256 MiB")
        .prints("0 passed, 7 failed")
        .prints("006-automaton: expected/stdout:1 could not be judged: it is too large");
    capped("open huge.record")
        .exits(2)
        .notes("past the limit of 1 GiB");
}

#[test]
fn a_folder_that_the_next_case_also_has_arrives_as_new() {
    let project = Project::new();
    project.write("outside/precious", "mine");
    let as_new = r#"
        test "$(find . | grep -v git-a2a | sort | xargs)" = '. ./d ./d/e ./d/e/f' &&
        ls -ld . d d/e | grep -c ^drwxr-xr-x | grep 3 &&
        test "$(cat d/e/f)" = 1 &&
        git -C .git-a2a/.conformance-git/acme-lib.git fsck &&
        git ls-remote '{{GIT_URL}}' | wc -l | grep 2"#;
    let changes = [
        "echo 2 > d/e/f; mkdir d/more; touch d/e/more",
        "chmod 700 . d/e",
        r#"rm -r d/e; ln -s "$PROJECT/outside" d/e"#,
        "rm -r d/e/f; mkdir d/e/f",
        "cd .git-a2a/.conformance-git/acme-lib.git; git branch more; git gc",
        "true",
    ];
    for (number, change) in changes.into_iter().enumerate() {
        project.case(
            &format!("00{number}-changes"),
            &[as_new, &format!("set -e; {change}")],
            &[
                ("manifest/d/e/f", "1"),
                ("git-fixture.json", r#"{"files": {"a": ""}}"#),
            ],
        );
    }
    project.run("-j 1").exits(0);
    assert_eq!(project.read("outside/precious"), "mine");
}

#[test]
fn a_case_finds_its_folders_as_new_whatever_the_last_one_did_to_them() {
    let project = Project::new();
    let look = r#"changed=$(find . .. "$TMPDIR" -mtime +100 -o -perm -002) && test -z "$changed""#;
    let changes = ["touch -t 200101010000", "chmod 777"];
    for (number, change) in changes.into_iter().enumerate() {
        project.case(
            &format!("0{number}0-changes"),
            &[&format!(r#"{change} . .. d "$TMPDIR" ../*"#)],
            &[],
        );
        project.case(&format!("0{number}1-looks"), &[look], &[]);
    }
    project
        .shell("for case in cases/*; do mkdir -p $case/manifest/d; done")
        .exits(0);
    project.run("-j 1").exits(0).prints("4 passed");
}
