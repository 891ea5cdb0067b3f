//! Running cram transcripts: what each step shows, and the rules that hold for any case.

use crate::support::Project;

pub fn project_with(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    project.write("casebook.toml", "cases = \"t\"\n");
    for (name, content) in files {
        project.write(&format!("t/{name}"), content);
    }
    project
}

#[test]
fn a_mismatch_is_a_diff_in_which_patterns_count_as_equal() {
    let transcript = "  $ printf 'new\\nid 7\\nc\\n'; false\n  id \\d (re)\n  d\n  [1]\n  $ nope\n";
    project_with(&[("a.t", transcript)])
        .run("run")
        .exits(1)
        .prints("FAIL a.t: a.t:1 prints something else: line 1 is extra: `new`")
        .prints("1 changed line and 1 extra line")
        .prints("  2 | id 7\n")
        .prints("a.t:5 wants exit code 0, but exited 127");
}

#[test]
fn each_step_has_its_own_output_and_file_changes_also_in_a_record() {
    let steps =
        (1..=40).map(|number| format!("  $ echo {number} | tee f{number} >&2\n  {number}\n"));
    let project = project_with(&[("a.t", &steps.collect::<String>())]);
    project.run("run --record r").exits(0);

    let record = project.read("r");
    assert!(record.starts_with(r#"{"casebook_record":2,"#));
    let result: serde_json::Value = serde_json::from_str(record.lines().nth(1).unwrap()).unwrap();
    let changes = &result["result"]["observation"]["history"]["steps"];
    let report = project.run("open r --format json").exits(0).json();
    for (step, number) in (0..40).zip(1..) {
        assert_eq!(changes[step].as_array().unwrap().len(), 1);
        assert_eq!(changes[step][0]["path"], format!("f{number}"));
        let step = &report["cases"][0]["steps"][step];
        assert_eq!(step["stdout"], format!("{number}\n"));
        assert_eq!(step["line"], 2 * number - 1);
    }
}

#[test]
fn looking_at_the_files_between_steps_changes_no_verdict() {
    let project = project_with(&[
        ("hides-marks.t", "  $ exec >/dev/null\n  $ true\n  $ true\n"),
        ("loop.t", "  $ for i in 1 2; do\n  $ true\n  $ done\n"),
        (
            "strict.t",
            "  $ set -eu; IFS=0; PATH=\n  $ rm() { :; }; alias echo=:\n  $ :\n",
        ),
        (
            "tidy.t",
            "  $ rm -rf \"$CRAMTMP\"/../transcript/.[eo]*\n  $ true\n  $ true\n",
        ),
    ]);
    let wanted = [
        "FAIL hides-marks.t",
        "FAIL loop.t",
        "PASS strict.t",
        "PASS tidy.t",
    ];
    assert_eq!(project.run("run").verdicts(), wanted);
    assert_eq!(project.run("run --record r").verdicts(), wanted);
}

#[test]
fn stdin_is_an_empty_pipe() {
    let transcript = "  $ test -p /dev/stdin\n  $ cat; read line\n  [1]\n  $ echo left\n  left\n";
    let project = project_with(&[("a.t", transcript)]);
    project.run("run").exits(0);
    project.run("run --clean-env").exits(0);
}

#[test]
fn limits_end_the_shell_and_all_that_it_started() {
    let child = "  $ sleep 600 >/dev/null 2>&1 &\n  > echo $! $$ >> \"$PROJECT/pids\"\n";
    let project = project_with(&[
        ("daemon.t", child),
        (
            "flood.t",
            "  $ yes | tr -d '\\n' | head -c 70000000\n  .* (re)\n",
        ),
        (
            "slow.t",
            &format!("{child}  $ echo so far; sleep 600\n  so far\n"),
        ),
    ]);
    project
        .run("run daemon.t flood.t")
        .prints("PASS daemon.t")
        .prints("FAIL flood.t: flood.t:1: passed the output limit");
    project
        .run("run slow.t --timeout 1")
        .prints("FAIL slow.t: slow.t:3: timed out after 1s")
        .prints("output | so far");
    assert_eq!(project.read("pids").split_whitespace().count(), 4);
}

#[test]
fn a_pattern_that_backtracks_without_end_fails_even_as_a_known_failure() {
    let transcript = format!("  $ echo {}\n  (a+)+\\1b (re)\n", "a".repeat(60));
    let project = project_with(&[("a.t", &transcript)]);
    project.write("known", "a.t: slow\n");
    project
        .run("run --known-failures known")
        .exits(1)
        .prints("FAIL a.t: a.t:1 could not be judged");
}

#[test]
fn git_reads_the_home_that_a_transcript_chooses_and_never_the_users() {
    let transcript = "  $ git config --global user.name\n  [1]\n\
        \x20 $ git config --global user.name Other\n\
        \x20 $ printf '[user]\\nname = Own\\n' > .gitconfig\n\
        \x20 $ HOME=$PWD git config user.name\n  Own\n\
        \x20 $ git config user.name\n  Other\n";
    let project = project_with(&[("a.t", transcript)]);
    let config = "[user]\nname = User\n";
    project.write("home/.gitconfig", config);
    project.run("run").exits(0);
    assert_eq!(project.read("home/.gitconfig"), config);
}

#[test]
fn the_binary_is_first_on_path_and_goes_through_its_wrapper() {
    let project = project_with(&[
        ("a.t", "  $ cat x\n  mine x, beside helper\n"),
        ("b.txtar", "exec cat x\nstdout '^mine x, beside helper$'\n"),
    ]);
    project.script(
        "bin/cat",
        r#". "${0%/*}/helper"; echo "mine $1, beside $NAME""#,
    );
    project.write("bin/helper", "NAME=helper\n");
    project.run("run --bin bin/cat").exits(0);
    project.script("wrap", r#"echo >> "${0%/*}/calls"; exec "$@""#);
    project.run("run --bin bin/cat --wrapper ./wrap").exits(0);
    assert_eq!(project.read("calls"), "\n\n");
}

#[test]
fn every_report_tells_a_skip_from_a_pass_and_names_the_file() {
    let project = project_with(&[
        ("sub/bad.t", "Prose.\n  $ false\n"),
        ("skip.t", "  $ printf 'no \\033[2Jtool\\n'; exit 80\n"),
    ]);
    let reason = "no ‹ESC›[2Jtool";
    let text = project.run("run --record r --junit j.xml");
    text.prints(&format!("SKIP skip.t: {reason}\n"))
        .prints("0 passed, 1 failed, 1 skipped");
    assert!(project.read("j.xml").contains("<skipped "));
    assert_eq!(project.run("open r --format text").stdout, text.stdout);
    project
        .run("open r --format tap")
        .prints(&format!("ok 1 - skip.t # SKIP {reason}"));
    project
        .run("open r --format markdown")
        .prints("| 0 | 1 | 0 | 0 | 1 |");
    project
        .run("open r --format github")
        .prints("::error file=t/sub/bad.t,line=2,");
    let report = project.run("open r --format json").json();
    assert_eq!(report["summary"]["skipped"], 1);
    assert_eq!(report["summary"]["unfinished"], 0);
    assert_eq!(report["cases"][0]["status"], "skipped");
    assert_eq!(report["cases"][1]["format"], "cram");
}

#[test]
fn failures_with_one_cause_are_grouped_across_files_and_formats() {
    let project = project_with(&[
        ("a.t", "  $ echo x | tool a\n  ok\n"),
        ("b.t", "  $ true\n  $ tool b\n  ok\n"),
        ("c.txtar", "exec tool c\nstdout ok\n"),
    ]);
    project.write("t/d.txtar", "! exec absent d\nstderr usage\n");
    project.write("t/e.txtar", "exec absent\n");
    project.script("tool", "echo 'error: no license' >&2; exit 3");
    project
        .run("run --bin ./tool")
        .notes("3 tool exits 3: error: no license")
        .notes("2 absent exits 127: not found on PATH");
}

#[test]
fn show_lists_each_command_with_what_it_expects() {
    let project = project_with(&[
        ("a.t", "Counts.\n  $ wc \\\n  > -l\n  0\n"),
        (
            "b.txtar",
            "exec wc in\n[unix] stdout -count=1 0\n-- in --\nx\n",
        ),
    ]);
    insta::assert_snapshot!(project.run("show").exits(0).stdout);
}
