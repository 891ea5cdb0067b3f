//! Finding the cases that are single files, and running them without a binary.

use crate::support::{Finished, Project, finish};
use crate::terminal::Terminal;

pub const TRANSCRIPT: &str = "Prose.\n\n  $ echo hello\n  hello\n";
pub const FAILING: &str = "  $ echo hello\n  goodbye\n";
pub const ARCHIVE: &str = "exec cat in\nstdout hello\n-- in --\nhello\n";

impl Project {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        for (path, content) in files {
            project.write(path, content);
        }
        project
    }

    /// As [`run`](Self::run), but from this folder, and with no binary unless `line` names one.
    pub fn run_in(&self, folder: &str, line: &str) -> Finished {
        let mut command = self.casebook(line);
        command.current_dir(self.path(folder));
        let finished = finish(command.env_remove("CONFORMANCE_BIN"));
        self.assert_tidy();
        finished
    }

    pub fn run_bare(&self, line: &str) -> Finished {
        self.run_in("", line)
    }

    pub fn explore_bare(&self, flags: &str) -> Terminal {
        Terminal::open(
            self,
            &format!(r#"unset CONFORMANCE_BIN; exec "$0" {flags}"#),
        )
    }

    #[track_caller]
    fn listed(&self, folder: &str, selectors: &str) -> String {
        let list = self.run_in(folder, &format!("--list {selectors}"));
        list.exits(0).stdout.trim_end().replace('\n', " ")
    }
}

fn suite() -> Project {
    Project::with_files(&[
        ("tests/a.t", TRANSCRIPT),
        ("tests/sub/b.txtar", ARCHIVE),
        ("tests/sub/c.txt", ARCHIVE),
        ("more/d.t", TRANSCRIPT),
    ])
}

#[test]
fn files_are_found_however_their_paths_are_spelled() {
    let project = suite();
    let all = "a.t sub/b.txtar sub/c.txt";
    let absolute = project.path("tests").display().to_string();
    for (folder, selectors, names) in [
        ("", "tests/", all),
        ("", "tests", all),
        ("", "--cases tests", all),
        ("", &absolute, all),
        ("tests", ".", all),
        ("tests", "", all),
        ("tests/sub", "..", all),
        ("more", "../tests", all),
        ("", "tests/a.t tests/sub/b.txtar", "a.t sub/b.txtar"),
        ("", "tests/a.t tests tests/a.t", all),
        ("tests", "a.t", "a.t"),
        ("tests", "sub", "sub/b.txtar sub/c.txt"),
        ("tests", "sub/c.txt", "sub/c.txt"),
        ("tests", "'*.txt*'", "sub/b.txtar sub/c.txt"),
        ("", "--cases tests sub/c.txt tests/a.t", "a.t sub/c.txt"),
        (
            "",
            "tests/sub more",
            "more/d.t tests/sub/b.txtar tests/sub/c.txt",
        ),
        ("", "tests --shard 2/3", "sub/b.txtar"),
    ] {
        assert_eq!(project.listed(folder, selectors), names, "{selectors}");
    }
}

#[test]
fn a_project_file_keeps_the_names_the_same() {
    let project = suite();
    project.write("casebook.toml", "");
    assert_eq!(project.listed("", "").split(' ').count(), 4);
    assert_eq!(project.listed("tests/sub", "b.txtar"), "tests/sub/b.txtar");
    project.write("casebook.toml", "cases = 'tests'");
    project.write("tests/sub/a.t", TRANSCRIPT);
    assert_eq!(project.listed("", "a.t"), "a.t");
    assert_eq!(project.listed("tests/sub", "a.t"), "sub/a.t");
    assert_eq!(project.listed("", "tests/sub/b.txtar"), "sub/b.txtar");
    assert_eq!(project.listed("", "more"), "d.t");
}

#[test]
fn a_path_is_never_taken_for_a_name_further_down() {
    let project = Project::with_files(&[("tests/a.t", TRANSCRIPT), ("tests/tests/a.t", FAILING)]);
    assert_eq!(project.listed("", "tests"), "a.t tests/a.t");
    assert_eq!(project.listed("", "tests/a.t tests/tests"), "a.t tests/a.t");
}

#[test]
fn the_bundled_cases_come_with_a_hint_where_there_are_scripts() {
    let project = Project::with_files(&[("tests/a.t", TRANSCRIPT)]);
    let list = project.run_bare("--list");
    list.notes("such as ./tests/a.t, name their folder: casebook ./tests");
    let typo = project.run_bare("run tests/b.t");
    typo.exits(2).notes("there is no file `tests/b.t`");
}

#[test]
fn what_is_no_case_is_left_out_and_says_why_when_it_is_named() {
    let perl = "use strict;\n\n=head1 USE\n\n  $ prove t\n\n=cut\n";
    let others = [
        ("perl.t", perl, "it is a Perl test"),
        ("prose.t", "Words.\n", "it has no command"),
        (".hidden.t", TRANSCRIPT, "it is hidden"),
        ("a.t.err", TRANSCRIPT, "only a file whose name ends in .t,"),
        ("data.txtar", "-- a --\n", "it has no command before"),
        ("notes.txt", "rm everything\n", "it does not read as"),
        (
            "own/manifest/x.t",
            TRANSCRIPT,
            "it is a part of the protocol 2",
        ),
    ];
    let project = Project::with_files(&[("tests/a.t", TRANSCRIPT), ("tests/own/command", "[]")]);
    project.write("tests/node_modules/theirs/x.t", TRANSCRIPT);
    for (name, content, _) in others {
        project.write(&format!("tests/{name}"), content);
    }
    project.shell("mkfifo tests/pipe.t tests/pipe.txt").exits(0);
    assert_eq!(project.listed("", "tests"), "a.t own");
    for (name, _, why) in others
        .into_iter()
        .chain([("pipe.t", "", "it is not a regular")])
    {
        for line in [
            format!("run tests/{name}"),
            format!("run --cases tests {name}"),
        ] {
            let run = project.run_bare(&line);
            run.exits(2).notes(&format!("{name}` is not a case: {why}"));
        }
    }
    for folder in ["tests/own", "tests/own/manifest"] {
        let run = project.run_bare(&format!("run --cases {folder}"));
        run.exits(2).notes("holds no case");
    }
}

#[test]
fn a_file_that_is_nearly_a_case_is_named_with_the_fix() {
    let project = Project::with_files(&[("tests/wide.t", "    $ true\n")]);
    project.write("tests/tab.t", "\t$ true\n");
    project.write("tests/utf16.t", b"\xff\xfe \0 \0$\0 \0:\0\n\0");
    for exit in [2, 0] {
        let run = project.run_bare("run tests");
        run.exits(exit)
            .notes("wide.t is not a case: its commands are indented by 4; pass --indent 4")
            .notes("tab.t is not a case: its commands are not indented with spaces")
            .notes("utf16.t is not a case: it is UTF-16; save it as UTF-8");
        project.write("tests/a.t", TRANSCRIPT);
    }
    let check = project.run_bare("check --cases tests");
    check.notes("wide.t is not a case");
}

#[test]
fn a_named_text_file_needs_less_proof() {
    let project = Project::with_files(&[("tests/a.t", TRANSCRIPT), ("tests/b.txt", "exec true\n")]);
    assert_eq!(project.listed("", "tests"), "a.t");
    assert_eq!(project.listed("", "tests/b.txt"), "b.txt");
    assert_eq!(project.listed("", "--cases tests b.txt"), "b.txt");
    project
        .run("--list tests")
        .notes("b.txt is not a case: it may be a testscript");
}

#[test]
fn a_link_that_leads_nowhere_fails_under_its_own_name() {
    let project = Project::with_files(&[("tests/a.t", TRANSCRIPT)]);
    std::os::unix::fs::symlink("gone", project.path("tests/d.t")).unwrap();
    project
        .run_bare("run tests")
        .exits(1)
        .prints("FAIL d.t: d.t is unreadable");
}

#[test]
fn beside_a_script_a_doubtful_text_file_is_one_too() {
    let project = Project::with_files(&[
        ("tests/a.txt", "exec echo a\nstdout a\n"),
        ("tests/b.txt", "exec false\n"),
        ("tests/c.txt", "tool a\ntool b\n! tool c\nstderr usage\n"),
        ("tests/notes.txt", "rm old\ngrep word file\n"),
    ]);
    assert_eq!(project.listed("", "tests"), "a.txt b.txt c.txt");
}

#[test]
fn a_flat_corpus_keeps_its_meaning_and_names_what_it_passes_over() {
    let project = Project::with_files(&[("cases/a.t", TRANSCRIPT), ("tests/b.t", TRANSCRIPT)]);
    project.case("001-one", &["true"], &[]);
    project.write("cases/002-lost/manifest/x.t", TRANSCRIPT);
    for selectors in ["", "cases/", "."] {
        assert_eq!(project.listed("", selectors), "001-one 002-lost");
        let list = project.run(&format!("--list {selectors}"));
        list.notes("skipped files such as ./cases/a.t; beside numbered cases");
    }
    assert_eq!(project.listed("", "cases/a.t cases/001-one"), "001-one a.t");
    project
        .run("run cases/ tests/")
        .exits(2)
        .notes("run them apart");
    project.shell("rm cases/a.t").exits(0);
    let list = project.run("--list .");
    list.notes("./tests/b.t; they lie outside the folder of cases");
}

#[test]
fn numbered_folders_among_scripts_are_groups_or_data() {
    let project = Project::with_files(&[
        ("tests/001-a.t", TRANSCRIPT),
        ("tests/002-group/b.t", TRANSCRIPT),
        ("tests/003-data/input", ""),
    ]);
    assert_eq!(project.listed("", "tests"), "001-a.t 002-group/b.t");
    assert_eq!(project.listed("tests", "1-1"), "001-a.t");
    project.shell("rm -r tests/003-data").exits(0);
    project.run("new b --cases tests -- -c 'echo b'").exits(0);
    let names = project.listed("", "tests");
    assert_eq!(names, "001-a.t 002-group/b.t b");
}

#[test]
fn a_linked_case_finds_its_helpers_beside_the_link() {
    let project = Project::with_files(&[
        (
            "store/real.t",
            "  $ cat \"$TESTDIR/helper\"; echo $TESTFILE\n  beside link.t\n",
        ),
        ("tests/sub/helper", "beside "),
        ("tests/a.t", TRANSCRIPT),
    ]);
    let link = "ln -s ../../store/real.t tests/sub/link.t && ln -s tests linked";
    project.shell(link).exits(0);
    for paths in ["tests", "tests/sub/link.t", "linked/a.t linked/sub/link.t"] {
        let run = project.run_bare(&format!("run {paths}"));
        run.exits(0).prints("link.t");
    }
}

#[test]
fn odd_names_can_be_listed_as_known_failures_and_rerun() {
    let project = Project::with_files(&[("tests/a b.t", FAILING), ("tests/#c.t", FAILING)]);
    project.write("tests/good.t", TRANSCRIPT);
    project
        .run_bare("run tests --write-known-failures known")
        .exits(1);
    assert_eq!(project.listed("", "tests --failed"), "#c.t a b.t");
    let run = project.run_bare("run 'tests/a b.t' --known-failures known");
    assert_eq!(run.exits(0).verdicts(), ["XFAIL a b.t"]);
    assert!(!run.stderr.contains("no longer exists"), "{}", run.stderr);
}

#[test]
fn no_binary_is_looked_for_unless_a_selected_case_needs_one() {
    let project = suite();
    project.script("bin/git-a2a", r#"echo ran > "$PROJECT/ran""#);
    let run = project.shell(
        r#"unset CONFORMANCE_BIN; PATH=$PROJECT/bin:$PATH
        "$0" run tests --record r --junit j && "$0" open r && "$0" check tests --run &&
        "$0" bless tests/a.t && "$0" show tests && "$0" tags tests"#,
    );
    run.exits(0)
        .prints("3 passed")
        .notes("recorded with no binary");
    assert!(!run.stderr.contains("git-a2a"), "{}", run.stderr);
    assert!(!project.path("ran").exists());
}

fn mixed() -> Project {
    let project = Project::with_files(&[("cases/a.t", TRANSCRIPT)]);
    project.case("folder", &["true"], &[]);
    project
}

#[test]
fn a_mixed_corpus_needs_a_binary_only_for_its_folders() {
    let project = mixed();
    project.run_bare("run").exits(2).notes("there is no binary");
    project.run_bare("run a.t").exits(0);
    project.run("run").exits(0).prints("2 passed");
}

#[test]
fn the_explorer_runs_the_files_of_a_mixed_corpus_and_asks_for_a_binary_for_the_rest() {
    let project = mixed();
    let mut terminal = project.explore_bare("");
    terminal.sees("a.t").run_all().sees("✓ a.t");
    terminal.sees("1 case cannot run without a binary");
    terminal
        .keys("j")
        .run_case()
        .sees("Which binary")
        .enter("/bin/sh");
    terminal.sees("✓ folder").quit().exits(0);
}
