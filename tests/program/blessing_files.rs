//! `bless` and `check` for transcripts and scripts.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::Project;

fn project_with(name: &str, content: &str) -> Project {
    let project = Project::new();
    project.write("casebook.toml", "");
    project.write(&format!("cases/{name}"), content);
    project
}

#[test]
fn commands_without_output_become_a_transcript_that_passes_elsewhere() {
    let commands = [
        "echo plain; false",
        "echo \"in $PWD, $TESTDIR/data and $HOME\"",
        "mktemp; date +%F; echo \"pid $$ at $(date +%s)\"",
    ];
    let content = commands.map(|command| format!("  $ {command}\n")).concat();
    let project = project_with("group/new.t", &content);
    let file = project.path("cases/group/new.t");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    project
        .run("bless group/new.t")
        .exits(1)
        .prints("cases/group/new.t:\n");
    assert_eq!(project.read("cases/group/new.t"), content);

    project
        .run("bless --yes group/new.t")
        .exits(0)
        .notes(r"so the case has the wildcard `\d+`");
    let written = project.read("cases/group/new.t");
    let output: Vec<&str> = written
        .lines()
        .filter(|line| !line.starts_with("  $"))
        .collect();
    let wanted = [
        "  plain",
        "  [1]",
        r"  in .+/new\.t, .+/data and .+ (re)",
        r"  .+/tmp\.\w+ (re)",
        r"  \d{4}-\d\d-\d\d (re)",
        r"  pid \d+ at \d+ (re)",
    ];
    assert_eq!(output, wanted);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(project.list("cases/group"), ["new.t"]);
    fs::rename(project.path("cases"), project.path("moved")).unwrap();
    project.run("run --cases moved").exits(0);
}

#[test]
fn a_skipped_case_is_nothing_to_bless_and_a_link_is_not_written_through() {
    let project = project_with("skips.t", "  $ echo a\n  $ exit 80\n");
    project
        .run("bless --yes skips.t")
        .exits(0)
        .prints("SKIP skips.t");
    project.write("common", "  $ echo a\n");
    symlink("../common", project.path("cases/link.t")).unwrap();
    project
        .run("bless --yes link.t")
        .exits(1)
        .notes("through a link");
    assert_eq!(project.read("common"), "  $ echo a\n");
}

#[test]
fn a_script_is_mended_one_file_after_another_until_it_passes() {
    let script = "exec echo one\ncmp stdout out\ncd sub\nunquote quoted\n\
                  ! exec sh -c 'pwd >&2; echo -- a -- > made; false'\n\
                  cmpenv stderr ../err\ncmp made quoted\nstop\nexec false\n";
    let archive = |[out, err, quoted]: [&str; 3]| {
        format!("{script}-- out --\n{out}-- err --\n{err}-- sub/quoted --\n{quoted}")
    };
    let project = project_with("a.txtar", &archive(["old\n", "", ""]));
    project
        .run("bless --yes a.txtar")
        .exits(0)
        .prints("PASS a.txtar");
    assert_eq!(
        project.read("cases/a.txtar"),
        archive(["one\n", "$WORK/sub\n", ">-- a --\n"])
    );
}

#[test]
fn what_was_mended_before_a_refusal_is_kept_unless_it_breaks_a_later_line() {
    let start = "exec echo a\ncmp stdout first\nexec echo b\ncmp stdout second\n";
    for (end, second, said) in [
        ("exec false\n", "b", "a.txtar:5 is not blessed: a command"),
        (
            "exec echo c\ncmp stdout second\n",
            "old",
            "a.txtar:4 is not blessed: line 6 compares",
        ),
        (
            "exec cat second\nstdout old\n",
            "old",
            "changes what line 6 does",
        ),
    ] {
        let archive =
            |first, second| format!("{start}{end}-- first --\n{first}\n-- second --\n{second}\n");
        let project = project_with("a.txtar", &archive("old", "old"));
        project.run("bless --yes a.txtar").exits(1).prints(said);
        assert_eq!(project.read("cases/a.txtar"), archive("a", second));
    }
}

#[test]
fn what_a_pipeline_hides_of_a_missing_program_or_a_crash_is_not_blessed() {
    for command in ["nope | sort", "sh -c 'kill -SEGV $$' | cat"] {
        let transcript = format!("  $ {command}\n  a\n");
        let project = project_with("a.t", &transcript);
        project
            .run("bless --yes a.t")
            .exits(1)
            .prints("the shell says");
        assert_eq!(project.read("cases/a.t"), transcript);
    }
}

#[test]
fn a_line_that_is_only_a_path_gets_a_pattern_that_no_error_matches() {
    let project = project_with("a.t", "  $ echo $TESTDIR\n");
    project.run("bless --yes a.t").exits(0);
    assert_eq!(
        project.read("cases/a.t"),
        "  $ echo $TESTDIR\n  /[^:]* (re)\n"
    );
}

#[test]
fn a_script_that_cannot_be_mended_is_left_as_it_is_with_the_reason() {
    let refusals = [
        (
            "exec printf a\ncmp stdout want",
            "does not end in a line break",
        ),
        ("exec echo '-- a --'\ncmp stdout want", "put `unquote want`"),
        (
            "exec sh -c 'echo $$'\ncmp stdout want",
            "differs from run to run",
        ),
        ("exec pwd\ncmp stdout want", "change `cmp` to `cmpenv`"),
        ("exec echo old\n! cmp stdout want", "a negation"),
        ("! exists want", "an absent path"),
        ("! exec nope\ncmp stderr want", "could not be run"),
        ("exec echo a\nstdout b", "edit this line by hand"),
        ("cmp missing want", "no such file in the result"),
        (
            "exec echo a\ncmp stdout other",
            "not one of the archive's files",
        ),
        ("exec echo a\ncp stdout got\ncmp want got", "swap the two"),
        (
            "unix2dos want\nexec echo a\ncmp stdout want",
            "changed want before",
        ),
        ("exec sed s/^/x/ want\ncmp stdout want", "is also an input"),
        (
            "cp want f\nexec sh -c 'echo a > f'\ncmp f want",
            "is also an input",
        ),
        (
            "exec echo old\ncmp stdout want\nexec echo a\ncmp stdout want",
            "line 2 compares",
        ),
        (
            "! exec sh -c 'echo a; kill -KILL $$'\ncmp stdout want",
            "a crash",
        ),
    ];
    std::thread::scope(|scope| {
        for (script, said) in refusals {
            scope.spawn(move || {
                let archive = format!("{script}\n-- want --\nold\n");
                let project = project_with("a.txtar", &archive);
                project.run("bless --yes a.txtar").exits(1).prints(said);
                assert_eq!(project.read("cases/a.txtar"), archive);
            });
        }
    });
}

#[test]
fn check_names_the_file_and_gives_no_advice_that_is_for_protocol_2() {
    let project = project_with("group/a.t", "  $ touch f; tool\n  ^a (re)\n");
    project.write("cases/b.txtar", "exec tool\n! stderr .\n");
    project.write(
        "cases/c.txtar",
        "exec tool\nstdout a\nexec false\nexec tool\n",
    );
    project.write("cases/d.txtar", "[!exec:no-such-tool] skip 'needs it'\n");
    project.script("tool", "echo a");
    project.shell("git init -q").exits(0);
    project
        .run("check --run --bin ./tool")
        .exits(1)
        .prints("cases/group/a.t:2: error: this pattern can never match")
        .prints("cases/b.txtar: note: this case passes against a binary that does nothing")
        .prints("cases/d.txtar: note: this case is skipped here, so it checks nothing: needs it")
        .prints("check: 4 cases, 1 mistake, 2 notes\n");
}

#[test]
fn a_file_with_bare_cr_line_ends_is_said_to_have_them() {
    for (name, content) in [("a.t", "A\r  $ true\r"), ("a.txtar", "# A\rexec true\r")] {
        let project = project_with(name, content);
        project
            .run(&format!("check cases/{name}"))
            .exits(2)
            .notes("bare CR");
    }
}
